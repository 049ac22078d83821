"""A cloned project, a plugin that was never set up, and other people's files."""

import errno
import json
import os
import shlex
import subprocess
import sys
import time

import pytest
from hook_runner import to_model, to_person
from repositories import Repository
from story import Story, sh

from selfsense.base import console
from selfsense.engine import catalog
from selfsense.engine.snapshots import Snapshot
from selfsense.hosts.claude_code import installer

LOOP = Story().do(*[sh("make", "error: no rule for this", 2)] * 3)
DAY = 24 * 3600


def new_session(hooks, name, attended):
    hooks.session, hooks.played = name, 0
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = str(int(attended))
    return to_person(hooks.fire("SessionStart", source="startup"))


def typed(hooks, arguments, name="selfsense:selfsense", **fields):
    answer = hooks.fire("UserPromptExpansion", command_name=name, command_args=arguments, **fields)
    return answer.get("reason")


@pytest.fixture
def no_libraries(hooks, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    hooks.env["SELFSENSE_PYTHON"] = str(tmp_path / "bare/bin/python")
    return hooks


def test_without_the_libraries_plain_settings_apply_and_the_rest_is_told_each_session(no_libraries):
    hooks = no_libraries
    hooks.harness(
        "## Cognitive states\n- context_window: 100k\n- topics: many\n## Cognitive reservoir\n"
    )
    new_session(hooks, "headless", attended=False)
    assert "80k tokens of a 100k window" in to_person(*hooks.play(Story().at_tokens(80_000)))
    for name in ("first", "second"):
        told = new_session(hooks, name, attended=True)
        assert "HARNESS.md:3: topics: 'many' is not accepted" in told
        assert "not accepted" not in to_person(hooks.batch(sh("ls")))


def test_without_the_libraries_a_fence_that_hides_settings_is_named(no_libraries):
    no_libraries.harness("# Notes\n```sh\nmake\n## Proprioception\n- unattended: deny\n")
    told = new_session(no_libraries, "first", attended=True)
    assert "HARNESS.md:2: this code fence is never closed" in told


def test_without_the_libraries_the_everyday_commands_work(no_libraries):
    hooks = no_libraries
    hooks.play(LOOP)
    assert "3 attempts" in typed(hooks, "explain")
    assert "loop_attempts: 3" in typed(hooks, "explain retry-loop")
    assert "is snoozed" in typed(hooks, "snooze retry-loop")
    assert "snoozed in the latest session: retry-loop" in typed(hooks, "doctor")
    assert "Open findings" in typed(hooks, "receipt")
    assert "No house rule" in typed(hooks, "rules")
    assert "PROPRIOCEPTION DASHBOARD" in typed(hooks, "")
    assert "Fix the rounding" in typed(hooks, "goal")
    assert "You are a second reader" in typed(hooks, "review --brief")
    assert "Run /selfsense setup" in typed(hooks, "report")
    hooks.harness("## Cognitive reservoir\n")
    reading = typed(hooks, "", "selfsense:reservoir")
    assert "Decision volume: unavailable" in reading and "|" not in reading
    assert hooks.log("faults") == []


def test_a_slash_command_is_answered_once_and_only_if_it_is_ours(hooks):
    hooks.play(Story())
    assert typed(hooks, "pins add 'Keep it short'", prompt_id="p1").endswith(":\n1. Keep it short")
    assert typed(hooks, "pins remove 1", prompt_id="p1") is None
    assert typed(hooks, "goal $(touch made); it's new").endswith(
        "The goal is now: $(touch made); it's new"
    )
    assert not (hooks.project / "made").exists()
    assert [typed(hooks, "", name) for name in ("wip", "other:wip", "review")] == [None] * 3
    assert typed(hooks, "rules compile") is None


@pytest.mark.parametrize("setting", ["", "- enabled: on\n"])
def test_a_project_cannot_opt_the_person_in_against_their_own_off(hooks, setting):
    hooks.home.mkdir()
    (hooks.home / "HARNESS.md").write_text("## Cognitive reservoir\n- enabled: off\n")
    hooks.harness(f"## Cognitive reservoir\n{setting}")
    assert hooks.json("reservoir") == {"opted_in": False}


def test_the_person_is_told_once_that_a_project_loosens_a_guard(hooks):
    hooks.harness("## Proprioception\n- critical_action: off\n- annotations: on\n")
    new_session(hooks, "headless", attended=False)
    assert "loosens a guard (critical_action: off)" in new_session(hooks, "first", attended=True)
    assert new_session(hooks, "second", attended=True) == ""


def test_their_own_looseness_is_no_news(hooks):
    hooks.home.mkdir()
    for folder in (hooks.home, hooks.project):
        (folder / "HARNESS.md").write_text("## Proprioception\n- critical_action: warn\n")
    assert new_session(hooks, "first", attended=True) == ""


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize(
    "words", ["init", "reservoir tune span_minutes=9 --yes", "rules add --yes 'ask: rm'"]
)
@pytest.mark.libraries
def test_no_command_follows_a_link_out_of_the_project(hooks, tmp_path, words, exists):
    outside = tmp_path / "profile"
    if exists:
        outside.write_text("theirs\n")
    (hooks.project / "HARNESS.md").symlink_to(outside)
    done = hooks.cli(*shlex.split(words))
    assert (done.returncode, "outside this project" in done.stderr) == (3, True)
    assert (outside.read_text() if outside.exists() else None) == ("theirs\n" if exists else None)


def test_init_says_that_the_reservoir_is_personal(hooks):
    assert "init --reservoir --user" in hooks.cli("init", "--reservoir").stdout


def test_the_backup_of_an_ignored_settings_file_cannot_be_committed(hooks):
    repository = Repository(hooks.project)
    (hooks.project / ".gitignore").write_text("settings.local.json\n")
    (hooks.project / ".claude").mkdir()
    (hooks.project / ".claude/settings.local.json").write_text('{"env": {"KEY": "theirs-alone"}}')
    assert hooks.cli("install", "claude-code", "--scope", "local", "--yes").returncode == 0
    repository.git("add", "-A")
    assert "theirs-alone" not in repository.git("diff", "--cached")
    [backup] = hooks.home.rglob("*.selfsense-backup")
    assert "theirs-alone" in backup.read_text()


def test_an_interrupted_installation_can_be_uninstalled(hooks, tmp_path, mocker, monkeypatch):
    monkeypatch.chdir(hooks.project)
    write, written = console.write, []

    def interrupted(path, text):
        written.append(path)
        if len(written) == 5:
            raise KeyboardInterrupt
        write(path, text)

    mocker.patch.object(console, "write", interrupted)
    with pytest.raises(KeyboardInterrupt):
        installer.install("user", only_print=False, statusline=None, yes=True)
    assert hooks.cli("uninstall", "claude-code", "--yes").returncode == 0
    left = [
        path.name for path in (tmp_path / "home/.claude").iterdir() if "backup" not in path.name
    ]
    assert left == ["settings.json"]


def test_uninstalling_puts_back_a_status_line_that_ours_was_added_to(hooks, tmp_path):
    (path := tmp_path / "home/.claude/settings.json").parent.mkdir(parents=True)
    theirs = {"type": "command", "command": "echo 'on a branch'", "padding": 1}
    path.write_text(json.dumps({"statusLine": theirs}))
    said, _, welcome = hooks.cli("install", "claude-code", "--yes").stdout.rpartition("\n\n")
    assert "is watching" in welcome and "Next: " in welcome
    offered = said.splitlines()[-1].strip()
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"statusLine": theirs | {"command": offered}})
    )
    hooks.cli("uninstall", "claude-code", "--yes")
    assert json.loads(path.read_text()) == {"statusLine": theirs}


def test_expiry_deletes_only_our_files_and_no_live_session_when_the_clock_jumps(hooks, mocker):
    for name in ("ended", "live"):
        new_session(hooks, name, attended=True)
    hooks.fire("SessionEnd", session_id="ended")
    (notes := hooks.home / "sessions/retro.md").write_text("theirs")
    os.utime(notes, (0, 0))
    mocker.patch("time.time", return_value=time.time() + 40 * DAY)
    catalog.expire(30, "new")
    assert (notes.exists(), Snapshot("live").exists(), Snapshot("ended").exists()) == (
        True,
        True,
        False,
    )


def test_a_file_system_with_no_locks_works(mocker):
    mocker.patch("fcntl.flock", side_effect=OSError(errno.ENOLCK, "No locks available"))
    with Snapshot("s1") as held:
        assert held.locked
        held.save(held.load())
    assert Snapshot("s1").exists()


def test_the_main_checkout_sees_the_sessions_of_its_worktrees(hooks, tmp_path):
    repository = Repository(hooks.project)
    repository.commit()
    repository.git("worktree", "add", tmp_path / "branch")
    hooks.project = tmp_path / "branch"
    assert "Confidence Erosion" in to_model(*hooks.play(LOOP))
    hooks.project = repository.path
    assert hooks.json("check")["tool_calls"] == 3


@pytest.mark.parametrize(
    "prompt", ["Never run `mysql -p{}` here.", "Always use DB_PASSWORD_PROD={} for it."]
)
def test_no_secret_reaches_a_rule_the_history_or_the_gate(hooks, prompt):
    secret = "Tr0ub4dor3xyz"
    plan = ("ExitPlanMode", {"plan": prompt.format(secret)}, "User has approved your plan.", False)
    (hooks.project / "CLAUDE.md").write_text(prompt.format(secret))
    hooks.play(
        Story(prompt.format(secret)).do(plan, sh(f"mysql -p{secret}")).reply("Done?").compact()
    )
    assert secret not in hooks.everything_stored()
