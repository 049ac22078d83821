"""Starting up, wherever the plugin is and whatever Python there is."""

import json
import shutil
import subprocess
import sys

import pytest
from hook_runner import HOOKS, PYTHON, REPOSITORY, to_model, to_person
from repositories import Repository
from story import Story, sh

from selfsense.base import libraries
from selfsense.commands.main import WITH_LIBRARIES, main
from selfsense.hosts.claude_code.installer import PLUGIN_LAUNCHER, hooks_for
from selfsense.hosts.installing import AS_A_FILE, CANNOT_START

LOOP = Story().do(*[sh("make", "error: no rule for this", 2)] * 3)


def only_programs(hooks, folder, **scripts):
    folder.mkdir()
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    hooks.env["PATH"] = str(folder)
    del hooks.env["SELFSENSE_PYTHON"]


def test_hooks_json_is_what_the_installer_would_write():
    assert hooks_for(PLUGIN_LAUNCHER) == HOOKS


def test_codexs_gate_file_is_the_one_gate():
    assert (REPOSITORY / "hooks/codex/gate").read_text() == AS_A_FILE


def test_an_awkward_path_and_a_python3_that_is_a_stub(hooks, tmp_path):
    hooks.copy_plugin(tmp_path / "Ann O'Neil/my plugins")
    stub, shim = (
        "echo Get it from the store; read x; exit 9",
        f'echo >>"{tmp_path}/shim"; exec "{sys.executable}" "$@"',
    )
    only_programs(hooks, tmp_path / "bin", python3=stub, python=shim)
    assert "Confidence Erosion" in to_model(*hooks.play(LOOP))
    assert len((tmp_path / "shim").read_text()) == 2  # only the first hook goes through the shim


def test_the_plugin_is_deleted_or_there_is_no_python(hooks, tmp_path):
    shutil.rmtree(hooks.copy_plugin(tmp_path / "plugin") / "src")
    assert hooks.play(LOOP) == []
    shutil.rmtree(tmp_path / "plugin")
    told = [{"systemMessage": CANNOT_START}] + [{}] * (len(HOOKS) - 1)
    assert [hooks.fire(event, tool_input={"command": "rm -rf x"}) for event in HOOKS] == told
    hooks.env["CLAUDE_PLUGIN_ROOT"] = str(REPOSITORY)
    only_programs(hooks, tmp_path / "bin")
    assert [hooks.fire(event) for event in HOOKS] == told


def test_the_projects_own_modules_and_no_git(hooks, tmp_path):
    for name in ("json", "os", "yaml", "selfsense"):
        (hooks.project / f"{name}.py").write_text("raise SystemExit(2)")
    (hooks.project / ".git").mkdir()
    hooks.harness("## Cognitive states\n- loop_attempts: 2\n## Cognitive reservoir\n")
    hooks.env |= {"PATH": str(tmp_path), "PYTHONPATH": str(hooks.project)}
    assert "2 attempts" in to_model(*hooks.play(LOOP))
    assert (hooks.fire("Stop"), hooks.log("faults")) == ({}, [])
    launcher = ["/bin/sh", REPOSITORY / "hooks/selfsense", "reservoir"]
    assert "git is not on PATH" in subprocess.check_output(
        launcher, env=hooks.env, cwd=hooks.project, encoding="utf-8"
    )


def test_a_newer_python_is_found_behind_an_old_python3(hooks, tmp_path):
    only_programs(
        hooks, tmp_path / "bin", python3="exit 1", **{"python3.12": f'exec "{sys.executable}" "$@"'}
    )
    assert "Confidence Erosion" in to_model(*hooks.play(LOOP))


def test_with_no_python_there_is_one_search_a_session(hooks, tmp_path):
    tries = tmp_path / "tries"
    only_programs(hooks, tmp_path / "bin", python3=f'echo >>"{tries}"; exit 1')
    assert "selfsense is off" in to_person(hooks.fire("SessionStart", source="startup"))
    assert (hooks.play(LOOP), tries.read_text()) == ([], "\n")
    (tmp_path / "bin/python3").write_text(f'#!/bin/sh\nexec "{PYTHON}" "$@"\n')
    hooks.session, hooks.played = "s2", 0
    assert hooks.fire("SessionStart", source="startup") == {}
    assert "Confidence Erosion" in to_model(*hooks.play(LOOP))


@pytest.mark.parametrize("has_tools", [False, True])
def test_apples_python_is_started_only_if_the_developer_tools_are_there(hooks, tmp_path, has_tools):
    started = tmp_path / "started"
    select = f"echo {tmp_path}" if has_tools else "exit 2"
    stub = f'echo >>"{started}"; exec "{PYTHON}" "$@"'
    only_programs(hooks, tmp_path / "bin", python3=stub, **{"xcode-select": select})
    told = to_person(hooks.fire("SessionStart", source="startup"))
    assert (started.exists(), "selfsense is off" in told) == (has_tools, not has_tools)


def test_every_module_of_a_session_can_be_imported_with_no_libraries():
    package = REPOSITORY / "src/selfsense"
    folders = "base parse ledger workspace rules states senses reservoir engine review commands"
    paths = [
        path.relative_to(package.parent).with_suffix("")
        for folder in folders.split()
        for path in (package / folder).glob("*.py")
        if folder != "commands" or path.stem not in WITH_LIBRARIES
    ]
    imports = "".join(f"import {'.'.join(path.parts)}\n" for path in paths)
    subprocess.run([PYTHON, "-E", "-S", "-c", imports], cwd=package.parent, check=True)


def test_setup_on_a_python_that_is_too_old_says_so(mocker, capsys):
    mocker.patch.object(libraries, "OLDEST_PYTHON", (4, 0))
    mocker.patch("shutil.which", return_value=None)
    assert main(["setup"]) == 3
    assert "need Python 3.10 or later" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("is_repository", "harness", "said", "unsaid"),
    [
        (True, "", "can restore your uncommitted work. It calls no model", "second reader"),
        (False, "", "It calls no model", "restore"),
        (True, "## Proprioception\n- restore_points: off\n", "It calls no model", "restore"),
        (True, "## Second reader\n- enabled: on\n", "your model is asked", "calls no model"),
    ],
)
def test_the_greeting_promises_only_what_holds(hooks, is_repository, harness, said, unsaid):
    if is_repository:
        Repository(hooks.project)
    hooks.own_harness(harness)
    hooks.env["CLAUDE_PLUGIN_DATA"] = str(hooks.home / "data")
    greeting = to_person(hooks.fire("SessionStart", source="startup"))
    assert (said in greeting, unsaid in greeting) == (True, False)


def test_an_installed_interpreter_that_has_gone_is_told_at_start_up(hooks):
    hooks.wiring = hooks_for("/gone/python -I -S /gone/run.py hook")
    assert "selfsense is off" in to_person(hooks.fire("SessionStart", source="startup"))


def test_the_status_line_and_setup_start_without_the_libraries(hooks):
    del hooks.env["SELFSENSE_HOME"]
    hooks.batch(sh("ls"))
    bare = [sys.executable, "-I", "-S", REPOSITORY / "src/selfsense/run.py"]
    line = subprocess.check_output([*bare, "statusline"], input=hooks.payload(""), env=hooks.env)
    assert line.strip()
    assert b"usage: selfsense setup" in subprocess.check_output(
        [*bare, "setup", "-h"], env=hooks.env
    )


def test_a_changed_module_or_a_damaged_pack_is_never_run_from_the_pack(hooks, tmp_path):
    plugin = hooks.copy_plugin(tmp_path / "plugin")
    assert "Step back." in to_model(*hooks.play(LOOP))
    rule = plugin / "src/selfsense/states/confidence_erosion.py"
    rule.write_text(rule.read_text().replace("Step back.", "Pause here first."))
    [pack] = plugin.rglob("*.pack")
    for session, data in (("s2", pack.read_bytes()), ("s3", pack.read_bytes()[:999])):
        pack.write_bytes(data)
        hooks.session, hooks.played = session, 0
        assert "Pause here first." in to_model(*hooks.play(LOOP))


def test_bytecode_is_cached_though_the_plugin_cannot_hold_it(hooks, tmp_path):
    plugin = hooks.copy_plugin(tmp_path / "plugin")
    (plugin / "src/selfsense/__pycache__").touch()  # unlike a mode, this stops root too
    hooks.batch(sh("ls"))
    assert list((hooks.home / "cache/bytecode").rglob("confidence_erosion.*.pyc"))


def test_the_manifests_carry_the_packages_version():
    from selfsense import __version__

    for path in (".claude-plugin/plugin.json", "hooks/openclaw/package.json"):
        assert json.loads((REPOSITORY / path).read_text())["version"] == __version__
