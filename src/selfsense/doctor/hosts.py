"""Is each host wired, and does the command that it was given really run?"""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from selfsense.doctor import Note
from selfsense.hosts.fields import mapping, mappings, string
from selfsense.install import openclaw, settings_file, wiring
from selfsense.install.claude_code import Scope, settings_files, settings_path
from selfsense.user_files import Unusable

TRIAL = {"session_id": "doctor", "hook_event_name": "PostToolBatch", "ctx": {"sessionKey": "doctor"}}


def notes() -> list[Note]:
    found = [*claude_code(), *open_claw()]
    if not found:
        mend = "Run `selfsense install claude-code` or `selfsense install openclaw`."
        return [Note("Hosts", "neither Claude Code nor OpenClaw is wired (a --plugin-dir does not show here)", mend)]
    return found


def claude_code() -> Iterator[Note]:
    for path, scope in settings_files().items():
        subject, mend = f"Claude Code ({scope.value})", f"Run `selfsense install claude-code --scope {scope.value}`."
        try:
            settings = settings_file.read(path)[1]
        except Unusable as error:
            yield Note(subject, str(error), "Correct the file; Claude Code ignores it too.")
            continue
        if settings.get("disableAllHooks"):
            yield Note(subject, f"{path} sets disableAllHooks, so every rule is blind", "Remove that key.")
        if ours := settings_file.our_hooks(settings):
            if lacking := sorted({event for event, _, _ in wiring.HOOKS} - set(ours)):
                yield Note(subject, f"{path} lacks our hooks for {', '.join(lacking)}", mend)
            elif scope is not Scope.user and not wiring.is_trusted(ours["PostToolBatch"][0]):
                yield Note(subject, "its hook command is not this installation's, so it was not tried", mend)
            else:
                if scope is Scope.project:
                    mend = f"Put the folder that holds `{wiring.SHARED_LAUNCHER}` on PATH."
                yield _trial(subject, ours["PostToolBatch"][0], {}, mend)
        for name, enabled in mapping(settings.get("enabledPlugins")).items():
            if name.startswith("selfsense@") and enabled:
                yield _plugin(name)


def _plugin(name: str) -> Note:
    subject, mend = "Claude Code (plugin)", f"Install Python 3.10 or later, then run `claude plugin install {name}`."
    try:
        installed = json.loads((settings_path(Scope.user).parent / "plugins" / "installed_plugins.json").read_bytes())
        root = string(mappings(installed["plugins"][name])[0]["installPath"])
        hooks = settings_file.our_hooks(settings_file.read(Path(root, "hooks", "hooks.json"))[1])
        return _trial(subject, hooks["PostToolBatch"][0], {"CLAUDE_PLUGIN_ROOT": root}, mend)
    except (OSError, ValueError, LookupError, TypeError, Unusable):
        return Note(subject, f"{name} is enabled, but its files were not found", mend)


def open_claw() -> Iterator[Note]:
    subject, install = "OpenClaw", "Run `selfsense install openclaw`."
    try:
        plugins, entry = openclaw.plugin_settings(), openclaw.our_entry()
    except Unusable as error:
        yield Note(subject, str(error), "Correct the file.")
        return
    paths = mapping(plugins.get("load")).get("paths") or []
    places = [openclaw.state_folder() / "extensions" / "selfsense", *(Path(str(path)).expanduser() for path in paths)]
    engine = next((place / "engine.json" for place in places if (place / "engine.json").is_file()), None)
    if not engine and (not entry or entry.get("enabled") is False):  # uninstalling leaves a disabled entry
        return
    if entry.get("enabled") is False or "selfsense" not in (plugins.get("allow") or ["selfsense"]):
        yield Note(
            subject, "the plugin is disabled, or not in plugins.allow", "Run `openclaw plugins enable selfsense`."
        )
    if (access := openclaw.conversation_access()) is not True:
        state = "false" if access is False else "not set"
        text = f"allowConversationAccess is {state}, so these are blind: {openclaw.BLIND_WITHOUT_ACCESS}"
        yield Note(subject, text, f"If you want them, run `{openclaw.GRANT}`.")
    if mapping(entry.get("hooks")).get("allowPromptInjection") is False:
        text = "allowPromptInjection is false, so prompts are not seen, and nothing is said at one"
        yield Note(subject, text, "Remove it from plugins.entries.selfsense.hooks.")
    try:
        bridge = json.loads(engine.read_bytes()) if engine else {}
        python = os.environ.get("SELFSENSE_PYTHON") or bridge["python"]
        yield _trial(subject, [python, "-I", "-S", bridge["script"], "hook", "openclaw"], {}, install)
    except (ValueError, LookupError):
        yield Note(subject, "the plugin's files were not found", install)


def _trial(subject: str, command: str | list[str], extra: dict[str, str], mend: str) -> Note:
    """A hook always exits 0, so the proof that it ran is the state that it leaves in a scratch home."""
    words = [shutil.which("sh") or "/bin/sh", "-c", command] if isinstance(command, str) else command
    with tempfile.TemporaryDirectory() as home:
        try:
            env = os.environ | extra | {"SELFSENSE_HOME": home, "CLAUDE_PROJECT_DIR": home}
            subprocess.run(words, input=json.dumps(TRIAL).encode(), env=env, cwd=home, capture_output=True, timeout=20)
        except (OSError, subprocess.TimeoutExpired):
            pass
        ran = any(Path(home).glob("sessions/*.json"))
    if ran:
        return Note(subject, "wired, and its hook command runs")
    return Note(
        subject,
        f"its hook command does not run, so every rule is blind: {words[-1] if isinstance(command, str) else words[0]}",
        mend,
    )
