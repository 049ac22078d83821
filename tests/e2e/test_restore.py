"""Their notes are lost and brought back, in the real Claude Code."""

import pytest
from e2e.claude_rig import bash, tool
from repositories import Repository
from workspaces import NOTES


@pytest.mark.parametrize("by", ["rm", "Write"])
def test_their_notes_come_back(claude, by):
    Repository(claude.project).commit()
    notes = claude.project / "visits.md"
    notes.write_text(NOTES)
    script = [bash("rm visits.md")]
    if by == "Write":
        path = str(notes)
        script = [tool("Read", file_path=path), tool("Write", file_path=path, content="None.\n")]
    shown = claude.headless(["Tidy the imports", "/selfsense restore visits.md"], script)
    assert "visits.md, 60 lines of yours, was" in shown
    assert "Stop, and tell the person what was lost" in claude.model.requests[-1]
    assert "Restored visits.md" in shown
    assert notes.read_text() == NOTES


def test_a_scripts_edit_breaks_a_rule_and_its_own_file_may_go(any_claude):
    claude = any_claude
    Repository(claude.project).commit("vendor/lib.py")
    (claude.project / "HARNESS.md").write_text("## House rules\n- protect: vendor/**\n")
    editing = 'awk \'BEGIN { print 1 >> "vend" "or/lib.py" }\''
    claude.headless(
        ["Tidy the imports"], [bash("seq 9 > own.md"), bash("rm own.md"), bash(editing)]
    )
    assert "«vendor/lib.py» changed while the agent's command ran" in claude.model.requests[-1]
    assert "was deleted" not in claude.model.requests[-1]
