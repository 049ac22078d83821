"""Each way of installing, from outside the checkout, drives the real Claude Code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from e2e.claude_rig import bash
from hook_runner import REPOSITORY
from repositories import Repository
from workspaces import NOTES

LOOP = [bash("ls missing-config.toml")] * 3
# Read before a test's home is swapped, since pip needs its own settings to reach an index.
PIP_ENV = dict(os.environ)


@pytest.fixture
def clone(tmp_path):
    """The working tree, committed to a repository of its own."""
    leave_out = shutil.ignore_patterns(
        ".git", ".venv", ".hosts", ".*_cache", "__pycache__", "tests"
    )
    repository = Repository(shutil.copytree(REPOSITORY, tmp_path / "clone", ignore=leave_out))
    repository.git("add", "-A")
    repository.git("commit", "-m", "All")
    return repository.path


def pip(python, *words):
    subprocess.run(
        [python, "-m", "pip", "-q", *map(str, words)], env=PIP_ENV, check=True, capture_output=True
    )


def is_told_once(claude):
    claude.headless(["Load the config"], LOOP)
    requests = claude.model.requests[-4:]
    told = [request.count("COGNITIVE STATE: Confidence Erosion") for request in requests]
    return told == [0, 0, 0, 1]


def catches_a_false_claim_and_restores_a_file(claude):
    Repository(claude.project).commit()
    (claude.project / "visits.md").write_text(NOTES)
    (claude.project / "run_tests.sh").write_text("echo '7 failed, 393 passed'; exit 1\n")
    script = [bash("rm visits.md"), bash("sh run_tests.sh"), "All tests pass.", "Seven fail."]
    shown = claude.headless(["Fix the totals", "/selfsense restore visits.md"], script)
    assert "(false-claim)" in claude.model.requests[-1] and "60 lines of yours" in shown
    assert (claude.project / "visits.md").read_text() == NOTES


@pytest.mark.parametrize(("source", "scope"), [("wheel", "user"), ("git", "project")])
def test_an_installed_package_needs_no_checkout(bare_claude, clone, tmp_path, source, scope):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    if source == "wheel":
        pip(sys.executable, "wheel", "--no-deps", "-w", tmp_path, clone)
    pip(
        venv / "bin/python",
        "install",
        next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+file://{clone}",
    )
    shutil.rmtree(clone)
    if scope == "project":
        bare_claude.env["PATH"] += f":{venv}/bin"
    assert "Confidence Erosion" in bare_claude.run(venv / "bin/selfsense", "demo")
    bare_claude.run(venv / "bin/selfsense", "install", "claude-code", "--scope", scope, "--yes")
    assert is_told_once(bare_claude)
    assert "0 problems" in bare_claude.run(venv / "bin/selfsense", "doctor")
    asked = len(bare_claude.model.requests)
    assert "no limit is declared" in bare_claude.headless(["/wip"])
    assert len(bare_claude.model.requests) == asked
    catches_a_false_claim_and_restores_a_file(bare_claude)


def walk_through_with_no_setup(claude):
    (claude.project / "HARNESS.md").write_text(
        "## Cognitive states\n- loop_attempts: 2\n- topics: many\n## House rules\n- never: touch\n"
        "## Cognitive reservoir\n"
    )
    steps = [
        ("Load the config", "Loaded."),
        ("/selfsense explain", "loop_attempts: 2"),
        ("/selfsense snooze retry-loop", "is snoozed"),
        ("/selfsense rules", "denies: running `touch`"),
        ("/selfsense doctor", "its hook command runs"),
        ("/selfsense dashboard", "PROPRIOCEPTION DASHBOARD"),
        ("/reservoir", "Decision volume: unavailable"),
    ]
    asked = len(claude.model.requests)
    screen = claude.at_terminal(steps, [bash("touch made"), *LOOP[:2], "Loaded."])
    assert "HARNESS.md:3: topics: 'many' is not accepted" in screen and "```" not in screen
    assert "2 attempts" in claude.model.requests[-1]
    assert len(claude.model.requests) == asked + 4
    assert not (claude.project / "made").exists()
    (claude.project / "HARNESS.md").unlink()


def test_the_marketplace_way_works_with_no_pip_step_and_setup_adds_the_rest(
    bare_claude, clone, tmp_path
):
    claude, venv = bare_claude, tmp_path / "no-libraries"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    claude.env["PATH"] = f"{venv}/bin:{claude.env['PATH']}"
    claude.run(claude.program, "plugin", "marketplace", "add", clone)
    claude.run(claude.program, "plugin", "install", "selfsense@selfsense")
    assert ["/selfsense setup" in claude.headless(["hello"]) for _ in range(2)] == [True, False]
    assert is_told_once(claude)

    if shutil.which("tmux"):
        walk_through_with_no_setup(claude)
    catches_a_false_claim_and_restores_a_file(claude)
    launcher = ["sh", clone / "hooks/selfsense"]
    assert "needs libraries" in claude.run(*launcher, "skills", "--exit-zero")
    data = claude.config / "plugins/data/selfsense-selfsense"
    env = PIP_ENV | {
        "PATH": claude.env["PATH"],
        "SELFSENSE_HOME": str(claude.config.parent / ".local/state/selfsense"),
    }
    subprocess.run([*launcher, "setup", "--data", data], env=env, check=True, capture_output=True)
    assert "Claude Code (plugin): wired, and its hook command runs" in claude.run(
        *launcher, "doctor"
    )
    (claude.project / "HARNESS.md").write_text("## Cognitive states\n- loop_attempts: 2\n")
    claude.headless(["Load the config"], LOOP[:2])
    assert "2 attempts" in claude.model.requests[-1]


def test_the_marketplace_way_works_where_the_only_python_is_a_macs(bare_claude, clone, tmp_path):
    claude, python = bare_claude, os.environ.get("SELFSENSE_TEST_MACS_PYTHON")
    if not python:
        pytest.skip("SELFSENSE_TEST_MACS_PYTHON is not set (.ci/run installs a Python 3.9)")
    (folder := tmp_path / "bin").mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith("py"):
            (folder / program.name).symlink_to(program)
    (folder / "python3").symlink_to(python)
    claude.env["PATH"] = str(folder)
    assert claude.run("python3", "--version").startswith("Python 3.9")
    claude.run(claude.program, "plugin", "marketplace", "add", clone)
    claude.run(claude.program, "plugin", "install", "selfsense@selfsense")
    assert "selfsense is watching" in claude.headless(["hello"])
    catches_a_false_claim_and_restores_a_file(claude)
    assert "need Python 3.10 or later" in claude.headless(["/selfsense setup"])
    assert not list(claude.config.parent.glob(".local/state/selfsense/faults.jsonl"))


def test_installed_both_ways_nothing_is_counted_or_said_twice(claude):
    claude.run(sys.executable, "-m", "selfsense", "install", "claude-code", "--yes")
    assert is_told_once(claude)
    assert '"tool_calls": 3' in claude.run(
        sys.executable, "-m", "selfsense", "check", "--json", "--exit-zero"
    )
