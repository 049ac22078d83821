"""What a hook imports, once its first runs have packed the bytecode. Each module costs time."""

import subprocess

import pytest
from codex_runner import CodexHooks
from hook_runner import PYTHON, tool_calls
from story import Story, read, sh

ALLOWED = "import __future__, errno, fcntl, gc, itertools, json, os, re, zlib; os._exit(0)"
LIST_AT_EXIT = "import os, sys; os._exit = lambda code: print(*sys.modules, file=sys.stderr)"
RUNS = 3  # the first ones add to the pack


def imported(hooks, code, *words, payload=b""):
    command = [PYTHON, "-I", "-S", "-c", f"{LIST_AT_EXIT}\n{code}", *words]
    done = subprocess.run(command, input=payload, env=hooks.env, capture_output=True, check=True)
    return set(done.stderr.decode().split())


def imported_by_hook(hooks, plugin, name, payload):
    script = f"__file__ = {str(plugin / 'src/selfsense/run.py')!r}"
    loader = "import encodings; __loader__ = encodings.__loader__"
    code = f"{script}; {loader}; exec(open(__file__, 'rb').read())"
    return imported(hooks, code, "hook", name, payload=payload)


def not_allowed(hooks, modules):
    return {name for name in modules - imported(hooks, ALLOWED) if not name.startswith("selfsense")}


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        ("PostToolBatch", {"tool_calls": tool_calls(sh("pytest", "1 failed", 1), read("a.py"))}),
        ("UserPromptSubmit", {"prompt": "Fix it. Never push to main."}),
        ("Stop", {"last_assistant_message": "All tests pass."}),
    ],
)
def test_claude_codes_hooks_keep_to_the_list(hooks, tmp_path, event, fields):
    plugin = hooks.copy_plugin(tmp_path / "plugin")
    hooks.harness("## Cognitive states\n- drift_calls: 20\n")
    hooks.play(Story().do(*[sh("make", "error: no rule for this", 2)] * 3))
    for attempt in range(RUNS):
        payload = hooks.payload(event, attempt=attempt, **fields)
        modules = imported_by_hook(hooks, plugin, "tools", payload)
    assert "selfsense.engine.step" in modules
    assert not_allowed(hooks, modules) == set()
    prose = {"selfsense.parse.prompt", "selfsense.parse.claims"}
    assert prose.isdisjoint(modules) == (event == "PostToolBatch")
    assert hooks.log("faults") == []


def test_a_call_in_codex_keeps_to_the_list(tmp_path):
    codex = CodexHooks(tmp_path)
    plugin = codex.copy_plugin(tmp_path / "plugin")
    codex.begin()
    for _ in range(RUNS):
        for event, fields in codex.command_hooks("pytest", "42 passed in 1.20s"):
            modules = imported_by_hook(codex, plugin, "codex", codex.payload(event, **fields))
    assert "selfsense.parse.shell_calls" in modules
    assert not_allowed(codex, modules) == set()
    assert codex.log("faults") == []
