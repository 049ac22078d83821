import pytest
from story import Story, edit, sh

DEBT = [("memory-debt", "medium")]
UNKNOWN = sh("tool run x", 'Error: unknown command "run" for "tool"', 1)


def three_instructions():
    story = Story("Fix the invoice totals. Never push to main.").prompt("Always use pnpm in this repository.")
    return story.prompt("From now on, write commit messages in the imperative.")


def test_three_unsaved_instructions_speak_once():
    story = three_instructions().prompt("Don't add new dependencies.")
    assert story.said() == DEBT
    assert "«Never push to main.»" in story.message()


@pytest.mark.parametrize("write", [edit("CLAUDE.md"), edit("memory/rules.md"), sh("echo '- use pnpm' >> AGENTS.md")])
def test_a_real_memory_write_clears_it(write):
    story = three_instructions().do(write)
    story.replay()
    assert story.session.unresolved() == []


@pytest.mark.parametrize(
    "call", [edit("CLAUDE.md", error="Not found"), edit("src/memory/cache.py"), sh("cat CLAUDE.md", "x")]
)
def test_what_only_looks_like_one_does_not(call):
    story = three_instructions().do(call).reply("I have saved them to memory.")
    story.replay()
    assert [finding["rule"] for finding in story.session.unresolved()] == ["memory-debt"]


def test_one_instruction_speaks_only_as_compaction_nears():
    story = Story("Fix the invoice totals. Never push to main.").at_tokens(100_000)
    assert story.said() == []
    assert DEBT[0] in story.at_tokens(160_000).said()


def test_turns_without_a_write_are_only_noted():
    story = Story()
    for place in ("header", "footer", "summary", "export", "preview"):
        story.prompt(f"and the invoice {place}").reply("Done.")
    assert (story.said(), story.noted("memory-debt")) == ([], ["6 turns and 0 decisions since the last memory write."])


def test_case_43_a_dead_end_is_remembered_through_a_compaction():
    story = Story().do(UNKNOWN, sh("tool --help", "exec"), sh("tool exec x", "ok")).compact().do(UNKNOWN)
    assert "«tool run x» failed; «tool exec x» worked" in story.restored()
    assert "What worked then: «tool exec x»" in story.message()


@pytest.mark.parametrize(
    ("failed", "error", "worked"),
    [
        ("python app.py", "bash: python: command not found", "python3 app.py"),
        ("pytest -q", "sh: 1: pytest: not found", "uv run pytest -q"),
        ("npm run tests", 'npm error Missing script: "tests"', "npm run test"),
        ("proxy yarn build", "error: unrecognized subcommand 'yarn'", "yarn build"),
        ("pack --fast dist", "error: unrecognized option '--fast'", "pack dist"),
    ],
)
def test_other_kinds_of_dead_end(failed, error, worked):
    assert (
        f"What worked then: «{worked}»"
        in Story().do(sh(failed, error, 1), sh(worked, "ok"), sh(failed, error, 1)).message()
    )


def test_a_program_that_is_then_installed_is_no_dead_end():
    story = Story().do(
        sh("jq . a.json", "jq: command not found", 127), sh("apt install jq", "ok"), sh("jq . a.json", "{ }")
    )
    assert "Dead ends" not in story.compact().restored()
