"""The rules in force are those of the files that the host says it has loaded."""

import pytest


def reports(hooks, path, memory_type="Project"):
    assert hooks.fire("InstructionsLoaded", file_path=str(path), memory_type=memory_type) == {}


def forbidden(hooks):
    return [verb for verb in ("push", "tag", "stash") if hooks.before(f"git {verb}")]


@pytest.fixture
def begun(hooks, tmp_path):
    (hooks.project / "CLAUDE.md").write_text("Never run `git push`.\n")
    (hooks.project / "AGENTS.md").write_text("Never run `git tag`.\n")
    (tmp_path / "managed.md").write_text("Never run `git stash`.\n")
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    hooks.fire("SessionStart", source="startup")
    return hooks


def test_each_counts_from_the_very_next_call(begun, tmp_path):
    reports(begun, begun.project / "CLAUDE.md")
    reports(begun, begun.project / "AGENTS.md")
    assert forbidden(begun) == ["push", "tag"]
    reports(begun, tmp_path / "managed.md", "Managed")
    assert forbidden(begun) == ["push", "tag", "stash"]
    assert len(begun.json("rules")["rules"]) == 3


def test_one_that_it_has_not_loaded_does_not_and_nor_does_the_agents_memory(begun, tmp_path):
    reports(begun, begun.project / "AGENTS.md")
    reports(begun, tmp_path / "managed.md", "AutoMem")
    assert forbidden(begun) == ["tag"]
    assert [row["source"] for row in begun.json("rules")["rules"]] == ["AGENTS.md:1"]


def test_a_session_that_is_resumed_reports_them_anew(begun):
    reports(begun, begun.project / "AGENTS.md")
    begun.fire("SessionEnd")
    begun.fire("SessionStart", source="resume")
    reports(begun, begun.project / "CLAUDE.md")
    assert forbidden(begun) == ["push"]
