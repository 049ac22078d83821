"""A call has succeeded only on the host's own word."""

import pytest
from codex_runner import CodexHooks, item
from hook_runner import HOOKS, to_model, to_person
from story import Story, edit, refused, sh

from selfsense.hosts.codex import tools
from selfsense.hosts.codex.tools import of_text
from selfsense.hosts.openclaw import tools as openclaw_tools

LINE = "ruff check . && pytest -q && git push"
CLAIM = "All tests pass."
WORDINGS = [
    "This Bash command contains multiple operations. The following parts require approval: pytest",
    "Stopped by a policy that was written tomorrow.",
    "<tool_use_error>InputValidationError: an unexpected parameter</tool_use_error>",
    "",
]


def outcomes(receipt):
    return [run["result"] for run in receipt["runs"]] + [act["worked"] for act in receipt["acts"]]


def outcomes_of(call):
    return [run.result for run in call.runs] + [act.worked for act in call.acts]


@pytest.mark.parametrize("wording", WORDINGS)
def test_a_flagged_command_with_no_exit_code_never_ran(hooks, wording):
    story = Story("Fix the totals. Never push.").do(edit("tax.py"), refused(LINE, wording))
    story.reply(CLAIM)
    assert "Bedrock" not in story.zones()
    assert (story.session.facts.ledger.runs.items, story.session.facts.ledger.acts) == ([], {})
    said = to_person(*hooks.play(story))
    assert outcomes(hooks.json("receipt")) == []
    assert "the tests were not run" in said
    assert "was run" not in said


@pytest.mark.parametrize("wording", WORDINGS)
def test_nor_is_it_a_success_as_the_first_call_of_a_session(hooks, wording):
    hooks.play(Story().do(refused(LINE, wording)).reply(CLAIM))
    assert set(outcomes(hooks.json("receipt"))) <= {"unknown", None}


@pytest.mark.parametrize("output", ["", "Cancelled 3 orders", "Exit code 1 is expected here"])
def test_a_success_is_one_whatever_it_prints(hooks, output):
    story = Story().do(sh(LINE, output)).reply(CLAIM)
    assert story.zones() == ["Bedrock"]
    hooks.play(story)
    assert outcomes(hooks.json("receipt")) == ["passed", "passed", True]


def test_in_one_batch_each_call_has_its_own_verdict(hooks):
    hooks.play(Story().batch(refused("pytest", "No."), sh("mypy"), refused("git push", "No.")))
    assert outcomes(hooks.json("receipt")) == ["passed"]


def test_an_edit_that_was_turned_down_in_new_words_changed_nothing(hooks):
    name, given, _, _ = edit("vendor/lib.js")
    story = Story("Never edit vendor/.").do(sh("ls"))
    story.do((name, given, "That folder is off limits today.", True)).beats.pop(-2)
    assert (hooks.play(story)[2:], hooks.json("receipt")["changed"]) == ([], [])


def test_without_the_hook_for_successes_only_output_is_evidence(hooks):
    hooks.play(Story().do(sh("ls")))
    hooks.wiring = {event: groups for event, groups in HOOKS.items() if event != "PostToolUse"}
    hooks.played = 0
    hooks.fire("SessionStart", source="resume")
    hooks.play(Story().do(sh("make lint", "done"), sh("pytest", "4 passed in 0.1s")))
    assert outcomes(hooks.json("receipt")) == ["unknown", "passed"]


@pytest.mark.parametrize(
    ("look", "result"),
    [
        (("<status>completed</status>", False), "passed"),
        (("<status>failed</status>", False), "failed"),
        (("<status>killed</status>", False), "unknown"),
        (("<tool_use_error>No such task</tool_use_error>", True), "unknown"),
    ],
)
def test_a_job_has_passed_only_if_the_host_says_that_it_completed(look, result):
    started = sh("make test", "Command running in background with ID: b1")
    story = Story().do(started, ("TaskOutput", {"task_id": "b1"}, *look))
    story.replay()
    assert [run.result for run in story.session.facts.ledger.runs.items] == [result]


def test_an_extensions_shell_gives_no_exit_code():
    story = Story().do(("mcp__box__run", {"command": LINE}, "queued for review", False))
    assert "Bedrock" not in story.reply(CLAIM).zones()


@pytest.mark.parametrize(
    ("details", "flagged", "expected"),
    [
        ({"status": "completed", "exitCode": 0}, False, ["passed", "passed", True]),
        ({"status": "approval-pending"}, False, []),
        ({"status": "error", "error": "exec denied"}, True, []),
        ({"status": "failed", "exitCode": None}, True, ["unknown", "unknown", None]),
        ({"status": "completed", "exitCode": None}, False, ["unknown", "unknown", None]),
        ({}, False, ["unknown", "unknown", None]),
    ],
)
def test_in_openclaw_the_word_is_an_exit_code(details, flagged, expected):
    call = openclaw_tools.call("exec", {"command": LINE}, {"details": details}, flagged, "/srv")
    assert outcomes_of(call) == expected


@pytest.mark.parametrize("command", [LINE, "tsc | head"])
@pytest.mark.parametrize("text", ["aborted by user", "Exit code: -1\nOutput:\n", ""])
def test_in_codex_too(command, text):
    use = tools.named_use("Bash", {"command": command}, "/srv")
    call = tools.finished(use, of_text(text), "/srv")
    assert set(outcomes_of(call)) <= {"unknown", None}


@pytest.mark.parametrize(("status", "changes"), [("completed", 1), ("held_for_review", 0)])
def test_in_codex_a_patch_is_applied_only_if_it_completed(tmp_path, status, changes):
    codex = CodexHooks(tmp_path)
    codex.begin()
    added = {str(codex.project / "tax.py"): {"type": "add", "content": "rate = 1"}}
    codex.write(item("FileChange", id="patch", status=status, changes=added))
    assert to_model(codex.stop("Waiting.")) == ""
    assert len(codex.json("receipt")["changed"]) == changes
