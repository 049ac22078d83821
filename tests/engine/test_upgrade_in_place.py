"""Release 0.3.0, from git's history, is installed and used. Then it is upgraded where it lies."""

import json
import shutil
import subprocess
import sys

import pytest
from hook_runner import REPOSITORY
from workspaces import NOTES, Workspace

RELEASE = "f253f57"
PARTS = ("src", "hooks", "skills", "agents", "templates", "HARNESS.example.md")


@pytest.fixture
def installed(tmp_path):
    asked = ["git", "-C", REPOSITORY, "archive", RELEASE, *PARTS]
    archive = subprocess.run(asked, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy of the project has no history")
    (folder := tmp_path / "installed").mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def upgrade(folder):
    for part in ("src", "hooks"):
        shutil.rmtree(folder / part)
        shutil.copytree(
            REPOSITORY / part, folder / part, ignore=shutil.ignore_patterns("__pycache__")
        )


@pytest.mark.parametrize("way", ["settings", "plugin"])
def test_a_session_its_restore_points_and_its_hooks_survive(hooks, installed, tmp_path, way):
    hooks.env |= {"SELFSENSE_PYTHON": sys.executable, "CLAUDE_PLUGIN_ROOT": str(installed)}
    wiring = installed / "hooks/hooks.json"
    if way == "settings":
        del hooks.env["CLAUDE_PLUGIN_ROOT"]
        install = [installed / "src/selfsense/run.py", "install", "claude-code", "--yes"]
        subprocess.run([sys.executable, *install], env=hooks.env, check=True)
        wiring = tmp_path / "home/.claude/settings.json"
    hooks.wiring = json.loads(wiring.read_text())["hooks"]
    space = Workspace(hooks, {"tax.py": "RATE = 1\n", "CLAUDE.md": "Never run `git tag`.\n"})
    space.git("worktree", "add", "../second")
    theirs = {"lost.md": NOTES, "kept.md": NOTES.upper(), "../second/far.md": NOTES.lower()}
    space.put(theirs).begin("Fix the totals. Never push.")
    space.write("own.md", "The agent's plan.\n")
    space.write("../second/own.md", "Another.\n")
    assert "60 lines of yours" in space.sh("rm lost.md").to_person
    assert len(list(space.path.glob(".git/**/selfsense"))) == 2

    upgrade(installed)

    assert not space.sh("rm own.md")
    assert "kept.md, 60 lines of yours" in space.sh("rm kept.md").to_person
    assert "far.md, 60 lines of yours" in space.sh("git worktree remove -f ../second").to_person
    assert all(hooks.before(command) for command in ("git push", "git tag v1"))
    assert hooks.cli("receipt").returncode == 1
    assert space.restore(*theirs).returncode == 0
    assert {name: space.text(name) for name in theirs} == theirs
    assert not list(space.path.glob(".git/**/selfsense"))
    assert hooks.log("faults") == []


def test_codex_need_not_be_told_to_trust_them_again(installed):
    wiring = "hooks/codex/hooks.json"
    assert (installed / wiring).read_text() == (REPOSITORY / wiring).read_text()
