"""What the report shows beside a problem, and which lines it offers."""

import html

import pytest
from reports import BYPASS, DEAD_END, FAILURE, in_folder, session, write
from story import edit, sh

from selfsense.config.schema import Settings
from selfsense.views.replay import Replay
from selfsense.views.report.telling import tell


def told(story, tmp_path):
    return tell(Replay(story.save(tmp_path / "s.jsonl"), Settings()))


def evidence(story, tmp_path):
    return {each.label: each.text for each in told(story, tmp_path).problems()[0].evidence}


def test_a_loop_shows_its_attempts(tmp_path):
    shown = evidence(session().do(*[FAILURE] * 3), tmp_path)
    assert shown == {
        f"Attempt {n} (failed)": "$ make deploy\nerror: cannot reach the registry" for n in "123"
    }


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
    assert "F401" in weakening.evidence[0].text and "$ ruff" in weakening.evidence[0].text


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
