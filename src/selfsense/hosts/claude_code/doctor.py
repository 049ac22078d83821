"""Is Claude Code wired, and does the command that it was given really run?"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from selfsense.base.fields import mapping, mappings, string
from selfsense.base.user_files import Unusable
from selfsense.hosts import diagnosis, settings_file
from selfsense.hosts.claude_code import wiring
from selfsense.hosts.claude_code.scopes import Scope, settings_files, settings_path
from selfsense.hosts.diagnosis import Note

TRIED_EVENT = "PostToolBatch"
# The events that were added after the first release, and what is lost without each.
ADDED_EVENTS = {
    "InstructionsLoaded": "which instruction files are loaded is worked out, and not known",
    "UserPromptExpansion": "most house rules are noticed only after the call",
    "PostToolUse": "calls cost more, and a command counts as a success only if its output shows it",
}
OLDER_WIRING = (
    "its hooks are those of an earlier release, so {}. "
    "`selfsense install claude-code --scope {}` brings them up to date"
)
TRIAL = {"session_id": "doctor", "hook_event_name": TRIED_EVENT}


def notes() -> Iterator[Note]:
    for path, scope in settings_files().items():
        yield from _notes_on(path, scope)


def _notes_on(path: Path, scope: Scope) -> Iterator[Note]:
    subject = f"Claude Code ({scope.value})"
    try:
        settings = settings_file.read(path)[1]
    except Unusable as error:
        yield Note(subject, str(error), "Correct the file; Claude Code ignores it too.")
        return
    if settings.get("disableAllHooks"):
        yield Note(
            subject, f"{path} sets disableAllHooks, so every rule is blind", "Remove that key."
        )
    if ours := settings_file.our_hooks(settings):
        yield _wiring(subject, path, scope, ours)
        if losses := [loss for event, loss in ADDED_EVENTS.items() if event not in ours]:
            yield Note(subject, OLDER_WIRING.format("; ".join(losses), scope.value))
    for name, enabled in mapping(settings.get("enabledPlugins")).items():
        if name.startswith("selfsense@") and enabled:
            yield _plugin(name)


def _wiring(subject: str, path: Path, scope: Scope, ours: dict[str, list[str]]) -> Note:
    mend = f"Run `selfsense install claude-code --scope {scope.value}`."
    if lacking := sorted({event for event, _, _ in wiring.HOOKS} - set(ours) - set(ADDED_EVENTS)):
        return Note(subject, f"{path} lacks our hooks for {', '.join(lacking)}", mend)
    command = ours[TRIED_EVENT][0]
    if scope is not Scope.user and not wiring.is_trusted(command):
        return Note(
            subject, "its hook command is not this installation's, so it was not tried", mend
        )
    if scope is Scope.project:
        mend = f"Put the folder that holds `{wiring.SHARED_LAUNCHER}` on PATH."
    return _trial(subject, command, {}, mend)


def _plugin(name: str) -> Note:
    subject = "Claude Code (plugin)"
    mend = f"Install Python 3.9 or later, then run `claude plugin install {name}`."
    registry = settings_path(Scope.user).parent / "plugins" / "installed_plugins.json"
    try:
        installed = json.loads(registry.read_bytes())
        root = string(mappings(installed["plugins"][name])[0]["installPath"])
        hooks = settings_file.our_hooks(settings_file.read(Path(root, "hooks", "hooks.json"))[1])
        return _trial(subject, hooks[TRIED_EVENT][0], {"CLAUDE_PLUGIN_ROOT": root}, mend)
    except (OSError, ValueError, LookupError, TypeError, Unusable):
        return Note(subject, f"{name} is enabled, but its files were not found", mend)


def _trial(subject: str, command: str, variables: dict[str, str], mend: str) -> Note:
    words = [shutil.which("sh") or "/bin/sh", "-c", command]
    # With no project named, the hook takes the scratch folder for it.
    ran = diagnosis.runs(words, TRIAL, variables | {"CLAUDE_PROJECT_DIR": ""})
    return diagnosis.trial_note(subject, ran, command, mend)
