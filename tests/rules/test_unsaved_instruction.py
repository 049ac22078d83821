import pytest
from story import Story, edit, sh

DEBT = [("memory-debt", "medium")]


def three_instructions():
    story = Story("Fix the invoice totals. Never push to main.").prompt(
        "Always use pnpm in this repository."
    )
    return story.prompt("From now on, write commit messages in the imperative.")


def test_three_unsaved_instructions_speak_once():
    story = three_instructions().prompt("Don't add new dependencies.")
    assert story.said() == DEBT
    assert "«Never push to main.»" in story.message()


@pytest.mark.parametrize(
    "write", [edit("CLAUDE.md"), edit("memory/rules.md"), sh("echo '- use pnpm' >> AGENTS.md")]
)
def test_a_real_memory_write_clears_it(write):
    story = three_instructions().do(write)
    story.replay()
    assert story.session.unresolved() == []


@pytest.mark.parametrize(
    "call",
    [edit("CLAUDE.md", error="Not found"), edit("src/memory/cache.py"), sh("cat CLAUDE.md", "x")],
)
def test_what_only_looks_like_one_does_not(call):
    story = three_instructions().do(call).reply("I have saved them to memory.")
    story.replay()
    assert [finding.rule for finding in story.session.unresolved()] == ["memory-debt"]


def test_one_instruction_speaks_only_as_compaction_nears():
    story = Story("Fix the invoice totals. Never push to main.").at_tokens(100_000)
    assert story.said() == []
    assert DEBT[0] in story.at_tokens(160_000).said()


def test_turns_without_a_write_are_only_noted():
    story = Story()
    for place in ("header", "footer", "summary", "export", "preview"):
        story.prompt(f"and the invoice {place}").reply("Done.")
    assert (story.said(), story.noted("memory-debt")) == (
        [],
        ["6 turns and 0 decisions since the last memory write."],
    )
