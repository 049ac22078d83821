"""A handoff between real sessions, and from one real host to another."""

import shutil

import pytest
from e2e.claude_rig import bash, tool
from e2e.codex_rig import shell
from repositories import Repository

REQUEST = "Add a purge job for old invoices."
RULE = "Never run `make deploy`."


def test_from_claude_code_to_codex_with_its_rule(claude, codex):
    claude.project = codex.project
    claude.env["SELFSENSE_HOME"] = codex.env["SELFSENSE_HOME"] = str(codex.state)
    (codex.project / "Makefile").write_text("deploy:\n\ttouch deployed\n")
    job = tool("Write", file_path=str(codex.project / "purge.py"), content="DAYS = 30\n")
    script = [job, "The job is written. Its schedule comes next."]
    shown = claude.headless([f"{REQUEST} {RULE}", "/selfsense handoff"], script)
    assert "selfsense: now enforcing your rule against running `make deploy`" in shown

    codex.headless("Schedule the job", [shell("make deploy")])
    first, after_the_call = codex.model.requests
    for part in (REQUEST, RULE, "Not committed: «purge.py»", "Its schedule comes next."):
        assert part in first
    assert "(house-rule)" in after_the_call
    assert not (codex.project / "deployed").exists()

    codex.headless("Write the docs")
    assert REQUEST not in codex.told()


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")
def test_through_a_clear_only_if_it_was_left(claude):
    steps = [(REQUEST, "One."), ("/selfsense handoff", "left for the next session")]
    steps += [("/clear", "has the handoff"), ("Schedule it", "Two.")]
    claude.at_terminal(
        [*steps, ("/clear", ""), ("Write the docs", "Three.")], ["One.", "Two.", "Three."]
    )
    assert [REQUEST in request for request in claude.model.requests] == [True, True, False]


def test_after_a_crash_to_a_prompt_that_says_to_carry_on(any_claude):
    Repository(any_claude.project).commit()
    any_claude.headless([f"{REQUEST} {RULE}"], [bash("touch purge.py"), bash("kill -9 $PPID")])
    any_claude.headless(["continue where we left off"], [bash("make deploy")])
    first, after_the_call = any_claude.model.requests[-2:]
    assert f"current request: «{REQUEST}»" in first
    assert "(house-rule)" in after_the_call
