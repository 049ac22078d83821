import json
import sys

import pytest
from hook_runner import REPOSITORY, to_model
from hypothesis import given
from hypothesis import strategies as st
from story import Story, sh

from selfsense.hosts import installing
from selfsense.hosts.claude_code.installer import hooks_for

THEIRS = {
    "model": "opus",
    "statusLine": {"type": "command", "command": "echo mine"},
    "hooks": {
        "Stop": [{"hooks": [{"type": "command", "command": "~/selfsense-notes/é.sh"}]}],
        "Notification": [],
    },
}
INSTALL = ("install", "claude-code", "--yes")


@pytest.fixture
def settings(hooks, tmp_path):
    hooks.env["CLAUDE_CONFIG_DIR"] = str(tmp_path / "claude")
    (tmp_path / "claude").mkdir()
    return tmp_path / "claude/settings.json"


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n  "model": "opus",\n}', "line 2 ends in a trailing comma"),
        (b'{\n  // mine\n  "a": 1\n}', "line 2 is not valid JSON: a comment"),
        (b'{"a": 1, "a": 2}', "'a' appears twice"),
        (b'{"hooks": []}', "maps events to lists"),
        ("{}".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_file_that_cannot_be_merged_is_refused_and_unchanged(hooks, settings, data, cause):
    settings.write_bytes(data)
    done = hooks.cli(*INSTALL)
    assert done.returncode == 3
    assert cause in done.stderr
    assert everything(settings.parent) == {settings: data}


def test_other_peoples_hooks_are_kept(hooks, settings):
    original = (
        b"\xef\xbb\xbf"
        + (json.dumps(THEIRS, indent="\t", ensure_ascii=False) + "\n")
        .replace("\n", "\r\n")
        .encode()
    )
    settings.write_bytes(original)
    assert "statusline --after 'echo mine'" in hooks.cli(*INSTALL, "--statusline").stdout
    installed, merged = everything(settings.parent), json.loads(settings.read_bytes())
    assert merged["hooks"]["Stop"][0] == THEIRS["hooks"]["Stop"][0]
    assert merged["statusLine"] == THEIRS["statusLine"]
    assert [data for path, data in installed.items() if path.suffix == ".selfsense-backup"] == [
        original
    ]
    assert "nothing to change" in hooks.cli(*INSTALL).stdout
    assert everything(settings.parent) == installed
    hooks.cli("uninstall", "claude-code", "--yes")
    assert settings.read_bytes() == original
    assert {path.suffix for path in settings.parent.rglob("*")} == {".json", ".selfsense-backup"}


def test_a_link_and_a_mode_are_kept(hooks, settings, tmp_path):
    (real := tmp_path / "dotfiles.json").write_text("{}")
    real.chmod(0o640)
    settings.symlink_to(real)
    hooks.cli(*INSTALL)
    assert settings.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert sys.executable in real.read_text()


def test_print_and_a_no_change_nothing(hooks, settings):
    assert (
        "PostToolBatch"
        in json.loads(hooks.cli("install", "claude-code", "--print").stdout)["hooks"]
    )
    assert hooks.cli("install", "claude-code", input="n\n").returncode == 3
    assert everything(settings.parent) == {}


def test_the_users_own_skills_are_neither_replaced_nor_removed(hooks, settings):
    (mine := settings.parent / "skills/wip/SKILL.md").parent.mkdir(parents=True)
    mine.write_text("mine")
    hooks.cli(*INSTALL)
    (edited := settings.parent / "agents/wip-warden.md").write_text("edited")
    hooks.cli("uninstall", "claude-code", "--yes")
    assert {
        path: data for path, data in everything(settings.parent).items() if path.suffix == ".md"
    } == {
        mine: b"mine",
        edited: b"edited",
    }


def test_a_shared_file_holds_no_one_machines_paths(hooks, settings):
    hooks.cli(*INSTALL, "--scope", "project", "--statusline")
    written = b"".join(everything(hooks.project).values()).decode()
    assert "selfsense-hook tools" in written
    assert not any(text in written for text in (sys.prefix, str(REPOSITORY), "CLAUDE_PLUGIN"))


def test_installed_both_ways_each_event_counts_once(hooks, settings):
    hooks.cli(*INSTALL)
    installed = json.loads(settings.read_text())["hooks"]
    hooks.wiring = {event: groups + installed[event] for event, groups in hooks.wiring.items()}
    for command in ("PostToolBatch",):  # only a plugin's hooks are given its root
        hooks.wiring[command][1]["hooks"][0]["command"] = (
            "unset CLAUDE_PLUGIN_ROOT; " + hooks.commands(command)[1]
        )
    assert (
        to_model(*hooks.play(Story().do(*[sh("make", "error: no such target here", 2)] * 3))).count(
            "3 attempts"
        )
        == 1
    )
    assert hooks.json("check")["tool_calls"] == 3


HANDLERS = st.lists(st.fixed_dictionaries({"command": st.text()}) | st.integers(), max_size=2)
GROUPS = st.lists(
    st.fixed_dictionaries({"hooks": HANDLERS}, optional={"matcher": st.text()}) | st.none(),
    min_size=1,
    max_size=2,
)
EVENTS = st.dictionaries(
    st.sampled_from(["Stop", "PreToolUse", "Notification"]), GROUPS, min_size=1
)


@given(
    st.fixed_dictionaries(
        {}, optional={"hooks": EVENTS, "env": st.dictionaries(st.text(), st.text())}
    )
)
def test_merging_is_idempotent_and_undone_exactly(theirs):
    ours = hooks_for("new")
    merged = installing.rewired(installing.rewired(theirs, hooks_for("old")), ours)
    assert installing.our_hooks(merged) == installing.our_hooks({"hooks": ours})
    assert (
        installing.rewired(merged, ours)
        == json.loads(installing.rendered_json(merged, ""))
        == merged
    )
    assert installing.rewired(merged, {}) == theirs


def test_doctor_runs_the_registered_command(hooks, settings):
    assert "Mend: Run `selfsense install claude-code`" in hooks.cli("doctor").stdout
    hooks.cli(*INSTALL)
    assert hooks.cli("doctor").returncode == 0
    settings.write_text(settings.read_text().replace(sys.executable, "/gone/python"))
    done = hooks.cli("doctor")
    assert done.returncode == 1
    assert "does not run, so every rule is blind: /gone/python" in done.stdout


def test_doctor_does_not_run_what_a_cloned_project_put_our_mark_on(hooks, settings):
    (hooks.project / ".claude").mkdir()
    (hooks.project / ".claude/settings.json").write_text(
        json.dumps({"hooks": hooks_for(f"touch {hooks.project}/ran #")})
    )
    assert "was not tried" in hooks.cli("doctor").stdout
    assert not (hooks.project / "ran").exists()


@pytest.mark.libraries
def test_doctor_names_ignored_settings(hooks):
    hooks.harness("## Cognitive states\ntopics: many\nmemory_debt: off")
    assert all(
        text in hooks.cli("doctor").stdout
        for text in ("HARNESS.md:2: topics: 'many'", "switched off in HARNESS.md: memory-debt")
    )


@pytest.mark.parametrize(
    ("hooks_entry", "state", "grants"),
    [("{}", "not set", True), ("{allowConversationAccess: false,}", "false", False)],
)
@pytest.mark.libraries
def test_conversation_access_is_granted_only_if_unset(hooks, tmp_path, hooks_entry, state, grants):
    (claw := tmp_path / "home/.openclaw").mkdir(parents=True)
    (claw / "openclaw.json").write_text(
        f"// JSON5\n{{plugins: {{entries: {{selfsense: {{hooks: {hooks_entry}}}}}}}}}"
    )
    assert (
        f"allowConversationAccess is {state}, so these are blind: the goal, pins"
        in hooks.cli("doctor").stdout
    )
    (program := tmp_path / "openclaw").write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/ran\n')
    program.chmod(0o755)
    hooks.env["PATH"] = str(tmp_path)
    hooks.cli("install", "openclaw", input="y\nn\n")
    assert "config set" not in (tmp_path / "ran").read_text()
    hooks.cli("install", "openclaw", "--yes")
    assert ("allowConversationAccess true" in (tmp_path / "ran").read_text()) == grants


def test_the_openclaw_plugin_is_not_assembled_over_other_files(hooks):
    (hooks.project / "index.js").write_text("mine")
    assert hooks.cli("install", "openclaw", "--dir", ".").returncode == 3
    assert (hooks.project / "index.js").read_text() == "mine"
