import pytest
from hook_runner import to_model
from story import Story, edit, sh

from selfsense.engine.session import open_findings

DEBT = [("memory-debt", "medium")]


def three_instructions():
    story = Story("Fix the invoice totals. Never push to main.").prompt(
        "Always use pnpm in this repository."
    )
    return story.prompt("From now on, write commit messages in the imperative.")


def test_three_unsaved_instructions_speak_once():
    story = three_instructions().prompt("Never add new dependencies.")
    assert story.said() == DEBT
    assert "«Never push to main.»" in story.message()


@pytest.mark.parametrize(
    "write", [edit("CLAUDE.md"), edit("memory/rules.md"), sh("echo '- use pnpm' >> AGENTS.md")]
)
def test_a_real_memory_write_clears_it(write):
    story = three_instructions().do(write)
    story.replay()
    assert open_findings(story.session) == []


@pytest.mark.parametrize(
    "call",
    [edit("CLAUDE.md", error="Not found"), edit("src/memory/cache.py"), sh("cat CLAUDE.md", "x")],
)
def test_what_only_looks_like_one_does_not(call):
    story = three_instructions().do(call).reply("I have saved them to memory.")
    story.replay()
    assert [finding.rule for finding in open_findings(story.session)] == ["memory-debt"]


def test_one_instruction_speaks_only_as_compaction_nears():
    story = Story("Fix the invoice totals. Never push to main.").at_tokens(100_000)
    assert story.said() == []
    assert DEBT[0] in story.at_tokens(160_000).said()


@pytest.mark.parametrize(
    "prompt",
    ["Don't over-plan this issue", "DO NOT HALLUCINATE", "Never mock the clock in this PR"],
)
def test_what_is_not_meant_to_last_is_no_debt(prompt):
    assert "unsaved-instruction" not in Story(prompt).at_tokens(160_000).told()


@pytest.mark.parametrize("name", ["project/CLAUDE.md", "memory/habits.md"])
def test_what_a_file_already_says_is_no_debt(hooks, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(
        "- Do not push to `main`.\n- This repository uses pnpm.\n"
        "- Write commit messages in the imperative mood.\n"
    )
    assert to_model(*hooks.play(three_instructions())) == ""
    (tmp_path / name).write_text("- Indent with tabs.\n")
    hooks.session, hooks.played = "s2", 0
    assert to_model(*hooks.play(three_instructions())).count("Memory Debt") == 1


def test_turns_without_a_write_are_only_noted():
    story = Story()
    for place in ("header", "footer", "summary", "export", "preview"):
        story.prompt(f"and the invoice {place}").reply("Done.")
    assert (story.said(), story.noted("memory-debt")) == (
        [],
        ["6 turns and 0 decisions since the last memory write."],
    )


@pytest.mark.parametrize("ending", ["after this one", "afterwards"])
def test_a_reminder_is_no_standing_instruction(ending):
    story = Story(f"Fix the totals. Remember to restart the worker {ending}.")
    assert story.at_tokens(160_000).told() == ["context"]
