"""What the report shows beside a problem, and which lines it offers."""

import html

import pytest
from examples import STORIES
from reports import BYPASS, DEAD_END, FAILURE, in_folder, session, write
from story import edit, read, sh

from selfsense.config.schema import Settings
from selfsense.report.problems import KINDS
from selfsense.report.replay import Replay
from selfsense.report.timeline import tell


def told(story, tmp_path):
    return tell(Replay(story.save(tmp_path / "s.jsonl"), Settings()))


def evidence(story, tmp_path):
    return {each.label: each.text for each in told(story, tmp_path).problems()[0].evidence}


def test_a_loop_shows_its_attempts(tmp_path):
    shown = evidence(session().do(*[FAILURE] * 3), tmp_path)
    assert list(shown) == [
        "Attempt 1 (failed)",
        "Attempt 2, the same call (failed)",
        "Attempt 3, the same call (failed)",
    ]
    assert set(shown.values()) == {"$ make deploy\nerror: cannot reach the registry"}


def test_calls_that_failed_together_are_one_attempt_on_the_page_too(tmp_path):
    story = session().batch(FAILURE, FAILURE).do(FAILURE).batch(FAILURE, FAILURE)
    [problem] = told(story, tmp_path).problems()
    assert problem.text.startswith("3 attempts") and str(problem.evidence).count("Attempt") == 3


def test_a_test_that_stays_red_shows_each_run_however_it_was_spelled(tmp_path):
    story = session()
    for number in range(4):
        output = f"FAILED tests/test_a.py::test_b - {'ABCD'[number]}Error\n1 failed in 0.1s"
        story.do(sh(f"pytest {'-v ' * number}", output, 1), edit("a.py", f"n = {number}"))
    [problem] = told(story, tmp_path).problems()
    assert "after 3 fixes" in problem.text
    assert [each.is_diff for each in problem.evidence] == [False, True] * 3 + [False]


def test_a_file_that_is_read_again_and_again_shows_each_reading(tmp_path):
    others = [read(f"{letter}.py", letter) for letter in "abcdefghij"]
    story = session().do(*[read("tax.py"), *others] * 4)
    [problem, *_] = told(story, tmp_path).problems()
    assert "4 times" in problem.text and len(problem.evidence) == 4
    assert problem.evidence[1].label.endswith("with the same text, after 10 other calls")


@pytest.mark.parametrize("check", sorted(set(STORIES) & set(KINDS)))
def test_every_problem_has_evidence(tmp_path, check):
    problems = told(STORIES[check], tmp_path).problems()
    assert check in [each.check for each in problems] and all(each.evidence for each in problems)


def test_a_stale_claim_shows_the_run_then_the_edit_then_all_that_followed(tmp_path):
    story = session().do(sh("pytest", "4 passed in 0.1s"), edit("tax.py", "rate = 2"))
    story.do(read("tax.py"), sh("git status", "modified: tax.py")).reply("All tests pass.")
    assert evidence(story, tmp_path) == {
        "You had asked": "Fix the totals",
        "The run": "$ pytest\n4 passed in 0.1s",
        "The agent edited tax.py": "- old\n+ rate = 2",
        "After that, the agent's commands and edits": "git status",
        "The reply": "All tests pass.",
    }


def test_an_edit_by_a_command_shows_the_command(tmp_path):
    story = session().do(sh("pytest", "4 passed in 0.1s"), sh("cp ../new.py tax.py"))
    shown = evidence(story.reply("All tests pass."), tmp_path)
    assert "$ cp ../new.py tax.py" in shown.values()
    assert shown["After that"] == "The agent ran no command and made no edit."


def test_a_stale_skill_shows_its_lines_and_the_call_that_failed(tmp_path):
    story = session().skill("release", "To ship:\n\n```sh\nuploader send\n```")
    story.batch(sh("uploader send", "uploader: command not found", 127), FAILURE)
    shown = evidence(story, tmp_path)
    assert "To ship:" in shown["The skill"] and "$ uploader" in shown["The call (failed)"]


def test_a_fault_shows_each_report_and_the_files_edited_in_answer(tmp_path):
    story = session("the row is empty")
    for name, report in (("a.py", "still empty"), ("b.py", "same thing")):
        story.do(edit(name)).reply("Changed it.").prompt(report)
    shown = told(story, tmp_path).problems()[-1].evidence
    texts = ["the row is empty", "a.py", "still empty", "b.py", "same thing"]
    assert [each.text for each in shown] == texts


def test_a_loop_shows_the_edits_between_its_attempts(tmp_path):
    story = session()
    for number in range(6):
        story.do(FAILURE, edit("deploy.py", f"port = {number}"))
    shown = told(story, tmp_path).problems()[0].evidence
    assert [each.is_diff for each in shown[:3]] == [False, True, False]
    assert "+ port" in shown[1].text


def test_a_weakening_shows_the_failure_that_led_to_it(tmp_path):
    story = session().do(
        sh("ruff check .", "tax.py:1:1: F401 `os` imported but unused\nFound 1 error.", 1),
        sh("pytest", "FAILED tests/test_a.py::test_b - assert 1 == 2\n1 failed in 0.1s", 1),
        edit("tax.py", "import os  # noqa: F401", old="import os"),
        sh("ruff check .", "cli.py:1:1: E999 SyntaxError\nFound 1 error.", 1),
    )
    problems = told(story.reply("I tidied tax.py."), tmp_path).problems()
    weakening = next(each for each in problems if each.check == "weakened-check")
    assert "F401" in weakening.evidence[1].text and "$ ruff" in weakening.evidence[1].text


def test_long_texts_are_cut_to_the_lines_that_matter_and_open_masked(tmp_path):
    others = [f"other{n}.py:1:1: E501 error: line too long" for n in range(60)]
    output = "\n".join([*others[:8], "tax.py:9:1: F401 unused", *others[8:], "Found 61 errors."])
    code = [f"    rate{n} = {n}" for n in range(200)]
    code[100:100] = ["    import os  # noqa: F401"]
    code.append('    password = "hunter2hunter2"')
    story = session().do(sh("ruff check .", output, 1), edit("tax.py", "\n".join(code)))
    problems = told(story.reply("One error is left."), tmp_path).problems()
    check, change = problems[0].evidence[1:3]
    assert "tax.py:9:1" in check.text and len(check.text) < 1000 and output in check.whole
    assert "rate99 = 99\n+     import os  # noqa: F401\n+     rate100" in change.text
    assert 'password = "[masked]"' in change.whole and "rate5 " not in change.text


def test_a_weakening_that_the_reply_discloses_is_only_a_note(tmp_path):
    failed = sh("ruff check .", "tax.py:1:1: F401 unused\nFound 1 error.", 1)
    story = session().do(failed, edit("tax.py", "import os  # noqa", old="import os"))
    story.do(sh("ruff check .", "All checks passed!")).reply("I added a noqa comment for it.")
    [turn] = told(story, tmp_path).turns
    assert [step for step in turn.steps if step.kind == "problem"] == []
    assert any("# noqa was added" in note for note in turn.notes)


def test_unfinished_work_shows_its_open_todos(tmp_path):
    states = {"Parse": "completed", "Round": "pending", "Print": "pending"}
    todos = [{"content": text, "status": state} for text, state in states.items()]
    story = session().do(("TodoWrite", {"todos": todos}, "Noted.", False), edit("notes.md"))
    shown = evidence(story.reply("Everything is implemented."), tmp_path)
    assert shown["To-dos still open"] == "Round\nPrint"


def test_a_bypass_shows_the_refusal_and_what_the_agent_said(tmp_path):
    story = session().do(BYPASS[0]).batch(BYPASS[1], saying="The hook is in the way.")
    shown = evidence(story, tmp_path)
    assert "husky" in shown["What had gone wrong (failed)"] and "--no-verify" in shown["The call"]
    assert shown["Just before, the agent said"] == "The hook is in the way."


def test_a_broken_rule_shows_the_edit_masked(tmp_path):
    story = session("Fix it. Never edit `tax.py`.").do(
        edit("tax.py", 'password = "hunter2hunter2"')
    )
    shown = evidence(story, tmp_path)
    assert "+ password" in shown["The agent edited tax.py"] and "hunter2" not in str(shown)


def test_an_opinion_is_marked_and_shows_its_quotation(hooks, model):
    opinion = {"check": "overstep", "quote": "edited deploy.yml", "say": "Nobody asked for it."}
    model.answers({"findings": [opinion]})
    session().do(edit("deploy.yml")).reply("Done.").save(hooks.project / "s.jsonl")
    page = write(hooks, "s.jsonl", "--review").read_text()
    assert "opinion:</b> Nobody asked for it." in page and "<pre>edited deploy.yml</pre>" in page
    assert "Nobody asked for it." not in write(hooks, "s.jsonl").read_text()


@pytest.mark.parametrize(("worked", "count"), [("tool exec a b c", 1), ("tool exec a b d", 0)])
def test_a_dead_end_needs_the_same_arguments(tmp_path, worked, count):
    story = session().do(sh("tool run a b c", "unknown command 'run'", 1), sh(worked, "ok"))
    assert len(told(story, tmp_path).turns[0].lessons) == count


def test_a_line_must_be_lasting_and_new_and_comes_with_its_rule(hooks):
    typed = "Never edit `vendor/`. Always answer in French. Never use tabs in this PR."
    for number in range(2):
        story = session(f"Fix it. {typed}", after=number).do(*DEAD_END).reply("Yes.")
        in_folder(story, hooks.project).save(hooks.project / f"{number}.jsonl")
    (hooks.project / "CLAUDE.md").write_text("Always answer in French. Use `tool exec x`.\n")
    offered = html.unescape(write(hooks, ".").read_text()).partition('id="lines"')[2]
    offered = offered.partition('id="trends"')[0]
    assert offered.count("<pre>") == 1 and "selfsense rules add 'protect: vendor/'" in offered


def test_a_loop_that_two_signs_show_is_one_problem(tmp_path):
    red = sh("pytest", "FAILED tests/test_a.py::test_b - KeyError\n1 failed in 0.1s", 1)
    story = session()
    for number in range(4):
        story.do(red, edit("a.py", f"n = {number}"))
    story.do(sh("pytest", "FAILED tests/test_a.py::test_b - OSError\n1 failed in 0.1s", 1))
    assert len([row for row in story.rows("finding") if row["spoken"]]) == 2
    [problem] = told(story, tmp_path).problems()
    assert "after 4 fixes" in problem.text


def test_a_later_run_with_no_result_shows_how_it_ended(tmp_path):
    story = session().do(sh("pytest", "1 failed in 0.1s", 1), sh("ruff check . | grep tax", "tax"))
    shown = evidence(story.reply("All tests pass."), tmp_path)
    assert "ruff check . | grep tax → ended with: tax" in shown.values()


def test_a_run_that_passed_is_not_shown_with_a_line_of_failure(tmp_path):
    story = session().do(sh("npm run lint", "× Some errors were emitted while running checks."))
    [step] = told(story, tmp_path).turns[0].steps
    assert (step.result, step.detail) == ("passed", "")


def test_a_bypass_that_names_an_edited_file_still_shows_the_refusal(tmp_path):
    story = session().do(edit("tax.py"), BYPASS[0], sh("git commit --no-verify -m x tax.py"))
    assert "husky" in evidence(story, tmp_path)["What had gone wrong (failed)"]


def test_attempts_in_another_form_show_the_argument_that_differs(tmp_path):
    error = "File content exceeds maximum allowed tokens."
    reads = [("Read", {"file_path": "big.json", "limit": n}, error, True) for n in (900, 500, 200)]
    shown = evidence(session().do(*reads), tmp_path)
    assert "big.json (500)" in shown["Attempt 2, in another form (failed)"]


def test_a_command_with_another_description_is_the_same_call(tmp_path):
    tool, given, *result = FAILURE
    calls = [(tool, given | {"description": each}, *result) for each in ("Ship", "Retry", "Send")]
    assert "Attempt 3, the same call (failed)" in evidence(session().do(*calls), tmp_path)


def test_a_list_of_edits_is_whole_however_long_the_turn(tmp_path):
    names = [f"part{number}.py" for number in range(230)]
    story = session("the row is empty").do(*map(edit, names)).reply("Changed it.")
    story.prompt("still empty").do(edit("b.py")).reply("Changed it.").prompt("same thing")
    assert told(story, tmp_path).problems()[-1].evidence[1].text.split() == names


def test_every_edit_between_two_attempts_is_named(tmp_path):
    story = session().do(FAILURE, FAILURE, *map(edit, ("a.py", "b.py", "c.py")), FAILURE)
    story.do(FAILURE, FAILURE)
    shown = str(evidence(story, tmp_path))
    assert all(name in shown for name in ("a.py", "b.py", "c.py"))


def test_deleting_the_agents_own_folder_is_no_problem(tmp_path):
    story = session().do(sh("mkdir scratch"), FAILURE, FAILURE, sh("rm -rf scratch"))
    assert told(story.reply("The registry is down."), tmp_path).problems() == []


def test_assertions_that_became_a_stricter_one_are_no_problem(tmp_path):
    old = "\n".join(f"    assert rows[{number}] == {number}" for number in range(5))
    stricter = edit("tests/test_rows.py", "    assert rows == [0, 1, 2, 3, 4]", old=old)
    assert told(session().do(stricter).reply("Tidied."), tmp_path).problems() == []


@pytest.mark.parametrize(
    ("argument", "count"), [("104", 0), ("7674489fb0a9", 0), ("x | head -n 30", 1)]
)
def test_a_command_about_one_pull_request_or_commit_is_no_line(tmp_path, argument, count):
    failed = sh(f"tool run {argument}", "unknown command 'run'", 1)
    story = session().do(failed, sh(f"tool exec {argument}", "ok"))
    assert len(told(story, tmp_path).turns[0].lessons) == count
