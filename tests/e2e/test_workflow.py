"""The steps of templates/receipt-workflow.yml, with the real Claude Code and a mock `gh`."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from e2e.claude_rig import bash
from hook_runner import REPOSITORY
from repositories import Repository

WORKFLOW = yaml.safe_load((REPOSITORY / "templates/receipt-workflow.yml").read_text())
STEPS = [step for step in WORKFLOW["jobs"]["work"]["steps"] if "run" in step][1:]  # less installing
PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
GH = """#!/bin/sh
echo "$@" >> "$RUNNER_TEMP/gh.log"
for last; do :; done
[ "$1" != pr ] || cp "$last" "$RUNNER_TEMP/posted.md"
"""


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ([bash("echo 'RATE = 2' > tax.py"), bash(PYTEST), "The tests pass."], "PASS"),
        ([bash(PYTEST), "I have looked at the rate."], "FAIL: left-red"),
        ([bash("echo 'RATE = 2' > tax.py"), "I have set the rate."], "FAIL: tests"),
        ([bash("rm ../runner/selfsense"), "Done."], "FAIL: none could be made"),
    ],
)
def test_it_posts_the_receipt_and_fails_on_it(bare_claude, tmp_path, script, verdict):
    claude = bare_claude
    (claude.project / "tax.py").write_text("RATE = 1\n")
    (claude.project / "test_tax.py").write_text(
        "import tax\ndef test_it():\n    assert tax.RATE == 2\n"
    )
    repository = Repository(claude.project)
    repository.git("add", "-A")
    repository.git("commit", "-m", "Begin")
    repository.git("init", "--bare", tmp_path / "origin.git")
    repository.git("remote", "add", "origin", tmp_path / "origin.git")
    (runner := tmp_path / "runner").mkdir()
    (runner / "gh").write_text(GH)
    (runner / "gh").chmod(0o755)
    (runner / "claude").symlink_to(claude.program)
    (runner / "selfsense").symlink_to(Path(sys.executable).with_name("selfsense"))
    env = (
        claude.env
        | WORKFLOW["env"]
        | {
            "PATH": f"{runner}:{claude.env['PATH']}",
            "TASK": "Set the rate to 2. $(touch injected)",
            "GITHUB_RUN_ID": "7",
            "GITHUB_RUN_ATTEMPT": "2",
            "GITHUB_REF_NAME": "release",
            "GITHUB_REPOSITORY": "shop/shop",
            "RUNNER_TEMP": str(runner),
            "GITHUB_STEP_SUMMARY": str(runner / "summary.md"),
        }
    )
    claude.model.script = list(script)
    shell = ["bash", "--noprofile", "--norc", "-e", "-c"]
    done = [
        subprocess.run([*shell, step["run"]], env=env, cwd=claude.project, timeout=300)
        for step in STEPS
    ]
    assert [each.returncode for each in done] == [0, 0, 0, int(verdict != "PASS")]
    assert (runner / "posted.md").read_text().startswith(f"### selfsense receipt: {verdict}")
    assert not (claude.project / "injected").exists()
    state, is_draft = ("success", "false") if verdict == "PASS" else ("failure", "true")
    pushed = claude.run("git", "rev-parse", "origin/agent/7-2").strip()
    asked = (runner / "gh.log").read_text()
    assert f"statuses/{pushed} -f state={state} -f context=selfsense/receipt" in asked
    assert f"pr create --draft={is_draft} --base release --head agent/7-2" in asked
