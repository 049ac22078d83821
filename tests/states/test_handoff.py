"""The handoff: what it says, and which session gets it."""

import os

import pytest
from hook_runner import to_model, to_person
from repositories import Repository
from story import Story, edit, sh, write

REQUEST = "Add a purge job for old invoices"
RULE = "Never push to main."
RED = sh("pytest -q", "FAILED tests/test_purge.py::test_age\n1 failed, 41 passed in 1.38s", 1)
TODOS = (
    "TodoWrite",
    {
        "todos": [
            {"content": "Write the purge job", "status": "completed"},
            {"content": "Schedule it nightly", "status": "pending"},
        ]
    },
    "ok",
    False,
)
QUESTION = "How long should invoices be kept?"
DIALOG = (
    "AskUserQuestion",
    {"questions": [{"question": QUESTION, "options": [{"label": "30 days"}]}]},
    f'User has answered your questions: "{QUESTION}"="30 days". You can now continue.',
    False,
)


def mid_task(request=REQUEST):
    story = Story(f"{request}. {RULE}").do(DIALOG, TODOS, edit("purge.py"))
    return story.batch(RED, saying="The job is written, so I will try it.")


def begin(hooks, name, source="startup"):
    hooks.session, hooks.played = name, 0
    hooks.transcript = hooks.transcript.with_name(f"{name}.jsonl")
    return hooks.fire("SessionStart", source=source)


def say(hooks, prompt):
    return hooks.fire("UserPromptSubmit", prompt=prompt)


def leave(hooks):
    typed = {"command_name": "selfsense:selfsense", "command_args": "handoff"}
    return hooks.fire("UserPromptExpansion", **typed)["reason"]


def end(hooks):
    hooks.fire("SessionEnd", reason="clear")


@pytest.fixture
def left_open(hooks):
    begin(hooks, "first")
    hooks.play(mid_task())
    return hooks


def test_it_says_where_a_crashed_session_stands(left_open):
    printed = left_open.cli("handoff").stdout
    for part in (
        f"current request: «{REQUEST}.»",
        f"decisions:\n- «{RULE}»",
        "Changed by the agent: «purge.py»",
        "«pytest -q» is red: «1 failed, 41 passed in 1.38s», on «test_age»",
        "Open to-dos:\n- «Schedule it nightly»",
        "Closed to-dos:\n- «Write the purge job»",
        "«The job is written, so I will try it.»",
        f"asked «{QUESTION}», they answered «30 days»",
    ):
        assert part in printed


def test_the_same_text_comes_back_after_a_compaction(left_open):
    printed = left_open.cli("handoff").stdout.strip()
    given_back = to_model(left_open.fire("SessionStart", source="compact"))
    assert given_back.splitlines()[1:] == printed.splitlines()[1:]
    assert mid_task().compact().restored() == given_back


def test_a_short_answer_comes_with_the_question_in_the_reply():
    story = Story().reply("Shall I round half up, or half to even?").prompt("to even")
    assert "asked «Shall I round half up, or half to even?», they answered «to even»" in (
        story.compact().restored()
    )


def test_every_part_keeps_its_place_however_long_the_others_are():
    long = "with the very long winded thing " * 9
    story = Story()
    for n in range(30):
        story.prompt(f"Never touch part {n} {long}").do(edit(f"{'deep/' * 30}{n}.py"))
    plan = ("ExitPlanMode", {"plan": long * 30}, "User has approved your plan.", False)
    story.reply(long * 40).prompt(f"Rebuild the export {long * 20}").do(plan, TODOS, RED)
    given_back = story.compact().restored()
    assert 8000 < len(given_back) < 9000
    assert given_back.count("«") == given_back.count("»")
    for part in ("Rebuild the export", "part 29", "approved", "is red", "Schedule it", "reply"):
        assert part in given_back


def test_git_says_what_is_committed_and_what_has_moved_since(hooks):
    repository = Repository(hooks.project)
    repository.commit()
    begin(hooks, "first")
    story = Story(REQUEST)
    for name in ("done.py", "open.py", "undone.py"):
        hooks.play(story)
        (hooks.project / name).write_text("x = 1\n")
        hooks.play(story.do(write(name, "x = 1\n")))
    repository.git("add", "done.py")
    repository.git("commit", "-m", "Add the job")
    hooks.play(story.do(sh("git commit -m 'Add the job' done.py", "[main 1a2b3c4] Add the job")))
    assert "Moved since" not in leave(hooks)

    (hooks.project / "undone.py").unlink()
    (hooks.project / "theirs.py").write_text("y = 2\n")
    repository.git("commit", "--allow-empty", "-m", "A later commit")
    moved, changed = to_model(begin(hooks, "second")).split("What has changed")
    assert "A later commit»" in moved
    assert "Changed on disk: «theirs.py», «undone.py»" in moved
    assert "- Committed: «done.py»" in changed
    assert "- Not committed: «open.py»" in changed
    assert "- No longer different from HEAD: «undone.py»" in changed
    assert "not by this session's calls: «theirs.py»" in changed


def test_what_is_left_goes_to_the_next_session_once_with_its_rules(left_open):
    assert "left for the next session" in leave(left_open)
    end(left_open)
    answer = begin(left_open, "second", "clear")
    assert REQUEST in to_model(answer)
    assert "Still enforced: 1 rule" in to_person(answer)
    assert to_model(say(left_open, "continue")) == ""
    assert RULE in left_open.before("git push origin main")
    assert RULE in to_model(left_open.fire("SessionStart", source="compact"))
    assert to_model(begin(left_open, "third")) == ""


def test_a_session_that_is_closed_without_a_prompt_does_not_use_it_up(left_open):
    leave(left_open)
    begin(left_open, "second")
    end(left_open)
    assert REQUEST in to_model(begin(left_open, "third"))


def test_it_can_be_left_from_the_new_session_after_a_crash(left_open):
    begin(left_open, "second")
    assert REQUEST in leave(left_open)
    assert REQUEST in to_model(begin(left_open, "third", "clear"))


@pytest.mark.parametrize(
    "prompt",
    ["continue where we left off", "Carry on.", "Let's pick up from last time", "続けて"],
)
def test_a_first_prompt_that_only_says_to_carry_on_gets_it(left_open, prompt):
    assert to_model(begin(left_open, "second")) == ""
    assert REQUEST in to_model(say(left_open, prompt))
    assert RULE in left_open.before("git push origin main")
    assert left_open.cli("goal").stdout == f"{REQUEST}.\n"


@pytest.mark.parametrize("prompt", ["Write the docs", "continue the migration to Rust", "hi", "ok"])
def test_any_other_gets_nothing_and_you_get_one_line(left_open, prompt):
    end(left_open)
    answers = [begin(left_open, "second", "clear"), say(left_open, prompt)]
    assert to_model(*answers, say(left_open, "continue")) == ""
    [line] = to_person(*answers).splitlines()
    assert REQUEST in line
    assert left_open.before("git push origin main") == ""


def test_finished_work_gets_no_line(hooks):
    hooks.play(Story().reply("Done."))
    assert begin(hooks, "second") == {}


def test_carrying_on_approves_nothing(hooks):
    hooks.play(Story("Plan the export. Do not change any code until I approve."))
    begin(hooks, "second")
    say(hooks, "continue")
    assert "until I approve" in to_model(*hooks.play(Story(None).do(edit("export.py"))))


def test_a_session_that_was_already_open_does_not_get_what_is_left(left_open):
    begin(left_open, "beside")
    left_open.session = "first"
    leave(left_open)
    left_open.session = "beside"
    assert to_model(say(left_open, "Write the docs")) == ""


def test_of_two_sessions_that_ran_side_by_side_neither_is_guessed(left_open):
    begin(left_open, "beside")
    left_open.play(mid_task("Translate the emails"))
    left_open.session = "first"
    left_open.batch(sh("ls", "a"))
    begin(left_open, "third")
    answer = say(left_open, "continue")
    assert to_model(answer) == ""
    assert all(part in to_person(answer) for part in (REQUEST, "Translate", "--session ID"))


def test_a_session_whose_host_still_runs_is_not_taken_over(hooks):
    hooks.env["CLAUDE_PID"] = str(os.getpid())
    hooks.play(mid_task())
    del hooks.env["CLAUDE_PID"]
    assert begin(hooks, "second") == {}
    answer = say(hooks, "continue")
    assert (to_model(answer), "still open" in to_person(answer)) == ("", True)


def test_a_chain_of_sessions_hands_on_the_latest(left_open):
    begin(left_open, "second")
    say(left_open, "continue")
    say(left_open, "Always use tabs.")
    left_open.session = "first"
    begin(left_open, "third")
    given = to_model(say(left_open, "continue"))
    assert all(part in given for part in (REQUEST, RULE, "Always use tabs."))


def test_another_worktree_gets_nothing(hooks, tmp_path):
    repository = Repository(hooks.project)
    repository.commit()
    repository.git("worktree", "add", str(tmp_path / "other"))
    hooks.play(mid_task())
    leave(hooks)
    hooks.project = tmp_path / "other"
    assert [begin(hooks, "second"), say(hooks, "continue")] == [{}, {}]


def test_a_secret_in_the_last_reply_is_masked(hooks):
    token = "ghp_" + "a1B2c3D4e5" * 4
    hooks.play(Story().reply(f"{'Some words. ' * 200} The token is {token}."))
    assert token not in hooks.everything_stored() + hooks.cli("handoff").stdout


def test_with_no_session_the_command_says_so(hooks):
    done = hooks.cli("handoff")
    assert (done.returncode, "no handoff" in done.stderr) == (3, True)


def test_in_a_long_session_the_persons_words_come_before_what_can_be_looked_up():
    wishes = [f"Region {n} bills in its own currency, {'as agreed ' * 14}" for n in range(31)]
    plan = (
        "ExitPlanMode",
        {"plan": "One more step. " * 200},
        "User has approved your plan.",
        False,
    )
    story = Story(REQUEST).do(plan)
    for wish in wishes:
        story.reply("Done. " + "It has many details. " * 100).prompt(wish)
    given_back = story.reply("Done. " + "It has many details. " * 100).compact().restored()
    assert all(f"Region {n} " in given_back for n in range(len(wishes)))
    assert "approved earlier" in given_back
    assert "It has many details" in given_back
