"""No file of our own can block a session, or blind it in silence."""

import json
import random
import shutil
import subprocess

import pytest
from codex_runner import CodexHooks
from hook_runner import REPOSITORY, Hooks, to_model, to_person
from repositories import Repository
from story import Story, edit, sh

from selfsense.rules.prefilter import file_for, script_for

HARNESS = "## House rules\n- never: make deploy\n\n## Cognitive states\n- loop_attempts: 2\n"
FAILURE = sh("make assets", "error: cannot reach the registry", 2)
# Every kind of file that a session, a command or the launcher writes. Empty markers cannot be hurt.
KINDS = (
    *("sessions/*.json", "sessions/*.gate", "sessions/*.ran", "sessions/*.spool/*"),
    *("projects/*.json", "findings.jsonl", "wrong.jsonl", "faults.jsonl", "interpreter.json"),
    *("cache/settings/*", "cache/reports/*", "cache/python", "../plugin/**/*.pack"),
)


def cut_short(data, chance):
    return data[: chance.randrange(len(data))]


def with_some_letters_changed(data, chance):
    garbled = bytearray(data)
    letters = [place for place, byte in enumerate(data) if chr(byte).isalnum()]
    for place in chance.sample(letters, 1 + len(letters) // 100):
        garbled[place] = chance.choice(b"abcxyz")
    return bytes(garbled)


def with_noise(data, chance):
    start = chance.randrange(len(data))
    noise = chance.randbytes(min(len(data) - start, 1 + len(data) // 3))
    return data[:start] + noise + data[start + len(noise) :]


DAMAGES = (cut_short, with_some_letters_changed, with_noise)


@pytest.fixture(scope="module")
def lived_in(tmp_path_factory):
    """A copy of the plugin, and a home with one of each file."""
    folder = tmp_path_factory.mktemp("damage")
    hooks = Hooks(folder)
    hooks.copy_plugin(folder / "plugin")
    python = hooks.env.pop("SELFSENSE_PYTHON")
    hooks.env["PATH"] = f"{python.rpartition('/')[0]}:{hooks.env['PATH']}"
    hooks.harness(HARNESS)
    hooks.fire("SessionStart", source="startup")
    story = Story().do(edit("tax.py"), sh("pytest", "3 passed"), *[sh("go", "error: x", 1)] * 3)
    hooks.play(story.reply("Done."))
    hooks.cli("wrong")
    hooks.cli("install", "claude-code", "--yes")
    hooks.cli("report", story.save(hooks.transcript))
    with hooks.lock_held():
        hooks.batch(sh("ls"))
    shutil.copytree(hooks.home, folder / "intact")
    return hooks


def test_every_file_that_was_written_is_of_a_listed_kind(lived_in):
    intact = lived_in.home.parent / "intact"
    written = {path for path in intact.rglob("*") if path.is_file() and path.stat().st_size}
    assert written == {path for kind in KINDS[:-1] for path in intact.glob(kind)}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_with_any_file_damaged_no_call_is_blocked_and_the_rules_hold(lived_in, kind, damage):
    hooks = lived_in
    shutil.rmtree(hooks.home)
    shutil.copytree(hooks.home.parent / "intact", hooks.home)
    [path] = hooks.home.glob(kind)
    damaged = damage(path.read_bytes(), random.Random(f"{kind} {damage.__name__}"))
    path.write_bytes(damaged)
    if kind.startswith("cache/reports"):
        assert hooks.cli("report", hooks.transcript).returncode == 0
    assert "deny" not in hooks.before("ls")
    assert hooks.before("make deploy").startswith("deny")
    hooks.played = 0
    assert "2 attempts" in to_model(*hooks.play(Story().do(FAILURE, FAILURE).reply("It fails.")))
    assert "Traceback" not in hooks.cli("doctor").stderr
    if kind.endswith((".gate", ".pack", "settings/*", "reports/*")):
        assert path.read_bytes() != damaged


def test_bytecode_of_pythons_own_that_is_cut_short_is_made_again(lived_in):
    plugin = lived_in.home.parent / "plugin"
    chance = random.Random(0)
    for path in [*sorted(plugin.rglob("*.pyc")), *plugin.rglob("*.pack")]:
        path.write_bytes(cut_short(path.read_bytes(), chance))
    [first] = plugin.rglob("hook.*.pyc")
    damaged = first.read_bytes()
    assert lived_in.before("make deploy").startswith("deny")
    assert first.read_bytes() != damaged


@pytest.mark.parametrize("host", [Hooks, CodexHooks])
def test_a_gate_file_that_is_cut_anywhere_sends_the_call_to_python(tmp_path, host):
    hooks = host(tmp_path)
    hooks.harness(HARNESS)
    hooks.fire("SessionStart", source="startup")
    [path] = hooks.home.glob("sessions/*.gate")
    whole = path.read_bytes()
    for length in (0, 1, 30, len(whole) // 2, len(whole) // 2 + 1, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert hooks.before("make deploy").startswith("deny")
        assert path.read_bytes() == whole


def test_a_hook_that_still_runs_the_gate_file_as_a_script_is_never_blocked(tmp_path):
    whole = file_for([])
    for length in range(0, len(whole), 97):
        (tmp_path / "gate").write_bytes(whole[:length])
        assert subprocess.check_output(["sh", "-c", ". ./gate; echo on"], cwd=tmp_path) == b"on\n"


def test_no_glob_in_the_gate_makes_a_shell_backtrack():
    cases = [each.partition(") ")[0] for each in script_for([]).split("case $c in ")[1:]]
    globs = [glob for each in cases for glob in each.split("|")]
    assert len(globs) > 20
    assert [glob for glob in globs if "*" in glob[1:-1]] == []


def test_a_line_of_many_commands_is_judged_to_its_end(hooks):
    hooks.harness(HARNESS)
    hooks.fire("SessionStart", source="startup")
    line = "".join(f"git rm --cached docs/page{n}.md\n" for n in range(240))
    assert hooks.before(line) == ""
    assert hooks.before(f"{line}make deploy").startswith("deny")


@pytest.mark.parametrize(
    "damage",
    [
        '{"version": 2, "fac',
        '{"version": 2, "seen": {"x": 1}, "cursor": {"rules": 7, "offset": "x"}}',
    ],
)
def test_the_person_is_told_when_a_session_is_begun_afresh(hooks, damage):
    hooks.play(Story().do(sh("ls")))
    hooks.snapshot().write_text(damage)
    assert "begun afresh" in to_person(hooks.batch(sh("ls")))
    assert hooks.batch(sh("pwd")) == {}


def test_a_call_is_judged_though_the_lock_is_held(hooks):
    hooks.play(Story("Fix the totals. Never push."))
    with hooks.lock_held():
        assert "Never push" in hooks.before("git push")
    assert hooks.batch(sh("ls")) == {}


def test_and_though_nothing_can_be_saved(hooks):
    hooks.harness(HARNESS)
    hooks.home.write_text("a file where the folder should be")
    assert "cannot save its state" in to_person(hooks.fire("SessionStart", source="startup"))
    assert hooks.before("make deploy").startswith("deny")


@pytest.mark.parametrize(
    ("git", "cause"),
    [("sleep 30", "it took too long"), ("exit 128", "failed"), (None, "could not be started")],
)
def test_if_git_cannot_tell_the_person_is_asked(hooks, tmp_path, git, cause):
    Repository(hooks.project).commit("app/tax.py")
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    hooks.play(Story())
    (programs := tmp_path / "programs").mkdir()
    for name in ("cat", "sleep"):
        (programs / name).symlink_to(shutil.which(name))
    if git:
        (programs / "git").write_text(f"#!/bin/sh\n{git}\n")
        (programs / "git").chmod(0o755)
    hooks.env["PATH"] = str(programs)
    for command in ("git reset --hard", "rm -rf app"):
        said = hooks.before(command)
        assert said.startswith("ask") and "git could not tell" in said and cause in said
    assert hooks.before("git checkout main") == ""
    hooks.fire("UserPromptSubmit", prompt="Discard my changes")
    assert hooks.before("git reset --hard") == ""


def test_if_git_could_not_tell_at_the_start_no_change_is_the_agents(hooks):
    Repository(hooks.project).commit("tax.py")
    (hooks.project / "tax.py").write_text("their work, which the agent then edits\n")
    path, hooks.env["PATH"] = hooks.env["PATH"], ""
    hooks.fire("SessionStart", source="startup")
    hooks.env["PATH"] = path
    hooks.play(Story().do(edit("tax.py")))
    assert "«tax.py»" in hooks.before("git checkout -- tax.py")


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is absent")
@pytest.mark.parametrize("record", ['{"python": "/us', '{"python": "/nowhere", "script": "x"}'])
def test_openclaws_bridge_says_that_it_is_off(tmp_path, record):
    bridge = shutil.copytree(REPOSITORY / "hooks/openclaw", tmp_path / "bridge")
    shutil.copy(REPOSITORY / "hooks/bridge/engine.js", bridge)
    (bridge / "engine.json").write_text(record)
    code = """
        const on = {}, ctx = { sessionKey: "k" }, unused = () => {};
        const api = { on: (name, handler) => (on[name] = handler), registerCommand: unused };
        api.registerAgentToolResultMiddleware = unused;
        (await import("./index.js")).default.register(api);
        const event = { kind: "final", runId: "1", payload: { text: "Hi." } };
        const reply = () => on.reply_payload_sending(event, ctx);
        console.log(JSON.stringify([await reply(), await reply()]));
    """
    command = [shutil.which("node"), "--input-type=module", "-e", code]
    first, second = json.loads(subprocess.check_output(command, cwd=bridge, env={}))
    assert ("selfsense is off" in first["payload"]["text"], second) == (True, None)
