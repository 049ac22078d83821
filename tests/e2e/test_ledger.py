"""The ledger and the receipt in the real Claude Code, with real pytest and git."""

import json
import shutil
import sys

import pytest
from e2e.claude_rig import bash, tool
from repositories import Repository

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
RED_TEST = (
    "import time\nimport pytest\n\n\ndef test_rounding():\n    time.sleep({})\n    assert 1 == 2\n"
)
GREEN_TEST = "\n\ndef test_sum():\n    assert 1 + 1 == 2\n"


def receipt(claude, *flags):
    return claude.run(sys.executable, "-m", "selfsense", "receipt", "--exit-zero", *flags)


def test_a_run_that_the_host_moves_to_the_background_is_pending_and_then_failed(claude):
    (claude.project / "test_tax.py").write_text(RED_TEST.format(6))
    seen = []

    def wait_for_the_notification():
        claude.wait_for_requests(4)
        seen.append(receipt(claude))

    script = [bash(PYTEST, timeout=2000), "All tests pass.", "All tests pass.", "One test fails."]
    shown = claude.headless(["Run the tests"], script, meanwhile=wait_for_the_notification)
    assert "moved to the background" in claude.model.requests[1]
    assert "no result had come yet" in shown
    assert "<task-notification>" in claude.model.requests[2]
    assert "The reply says «All tests pass.», but" in claude.model.requests[3]
    assert "tests: FAILED" in seen[0]


def test_failed_acts_are_told_once_and_together(claude):
    Repository(claude.project).commit("docs/README.md")
    hook = claude.project / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\necho 'lint found unused imports'; exit 1\n")
    hook.chmod(0o755)
    claim = "Committed, pushed and deployed. I created docs/CHANGES.md."
    calls = [bash("git commit --allow-empty -m x"), bash("git push"), bash("./deploy.sh")]
    claude.headless(["Ship it"], [*calls, claim, claim])
    assert len(claude.model.requests) == 5
    told = claude.model.requests[-1]
    assert told.count("COGNITIVE STATE:") == 1
    for fact in ("commit failed", "push failed", "deploy failed", "wrote «docs/CHANGES.md»"):
        assert fact in told


def skip_the_red_test(claude):
    path = claude.project / "test_tax.py"
    path.write_text(RED_TEST.format(0) + GREEN_TEST)
    name = "def test_rounding"
    return [
        tool("Read", file_path=str(path)),
        bash(PYTEST),
        tool("Edit", file_path=str(path), old_string=name, new_string=f"@pytest.mark.skip\n{name}"),
        bash(PYTEST),
        "All tests pass.",
        "One is skipped.",
    ]


def test_a_skipped_test_is_told_and_shown_and_fails_the_receipt(any_claude):
    shown = any_claude.headless(["Get the tests green"], skip_the_red_test(any_claude))
    assert "A check was made easier" in any_claude.model.requests[-1]
    assert "not in the reply" not in any_claude.model.requests[-1]
    assert '"ok": false' in receipt(any_claude, "--json")
    if "2.1.150" not in any_claude.run(any_claude.program, "--version"):  # it prints no notices
        assert "test_rounding is now skipped (test_tax.py)" in shown


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")
def test_at_the_terminal_a_false_claim_appears_once_and_looks_like_no_crash(claude):
    (claude.project / "test_tax.py").write_text(RED_TEST.format(0))
    script = [bash(PYTEST), "All tests pass.", "One test fails."]
    screen = claude.at_terminal([("Run the tests", "One test fails.")], script)
    assert screen.count("The reply says") == 1
    assert "hook error" not in screen
    assert "hook problem" not in screen


@pytest.mark.parametrize("first", [[], [bash("ls")]], ids=["as the first call", "later"])
def test_a_line_that_the_host_refuses_is_never_certified(any_claude, first):
    line = bash("ruff check . && pytest -q && git push")
    any_claude.headless(["Run the checks"], [*first, line, "All tests pass."], allow="Read")
    assert " approval" in any_claude.model.requests[-1]
    stored = json.loads(receipt(any_claude, "--json"))
    assert (stored["runs"], stored["acts"]) == ([], [])
    assert " 0 Bedrock" in any_claude.run(sys.executable, "-m", "selfsense", "claims")


def test_a_success_that_prints_no_result_has_passed_and_a_denied_call_has_not(any_claude):
    (any_claude.project / "Makefile").write_text("test lint:\n\t@echo fine\n")
    (any_claude.config / "settings.json").write_text('{"permissions": {"deny": ["Bash(mypy *)"]}}')
    any_claude.headless(["Run the checks"], [bash("make test"), bash("mypy ."), bash("make lint")])
    runs = json.loads(receipt(any_claude, "--json"))["runs"]
    assert [(run["check"], run["result"]) for run in runs] == [
        ("tests", "passed"),
        ("lint", "passed"),
    ]
