"""The hooks that Claude Code is given: installing them, removing them, and checking them.

`python -m selfsense.hosts.claude_code.installer` prints hooks/hooks.json.
"""

from __future__ import annotations

import json
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from selfsense.base import files
from selfsense.base.console import Unusable, agrees, say
from selfsense.base.record import mapping, mappings, string
from selfsense.hosts import installing
from selfsense.hosts.claude_code import environment
from selfsense.hosts.claude_code.environment import (
    CHANGING_TOOLS,
    EXTENSION,
    SUCCESSES,
    config_folder,
)
from selfsense.hosts.installing import (
    FIND_SESSION,
    MARK,
    OR_SAY_IT_IS_OFF,
    REMOVED,
    Note,
    SettingsChange,
    direct_command,
    groups_of,
    in_front_of,
    installed_launcher,
    our_hooks,
    read_settings,
    skill_texts,
    wiring_note,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


PLUGIN_LAUNCHER = '/bin/sh "${CLAUDE_PLUGIN_ROOT}/hooks/selfsense" hook'
SHARED_LAUNCHER = "selfsense-hook"

# Quotes inside a JSON string are escaped, so grep finds only real keys. The session's comes first.
NOTE_SUCCESS = (
    """exec 2>/dev/null; p=$(LC_ALL=C grep -oE '"(session|tool_use)_id": ?"[^"]+"'); """
    's=${p#*:*\\"}; umask 077; '
    f"{FIND_SESSION}"
    f'[ -e "$f.gate" ] && printf %s "${{s#*tool_use_id}}" >>"$f.{SUCCESSES}"'
)


def hooks_for(launcher: str) -> dict[str, list[Json]]:
    """Only events that Claude Code 2.1.150 knows: there, one unknown name disables them all."""

    def run(name: str) -> str:
        return f"{launcher} {name} 2>/dev/null"

    changing = "|".join(CHANGING_TOOLS)
    return groups_of(
        [
            ("SessionStart", "", run("start") + OR_SAY_IT_IS_OFF, 20),
            ("InstructionsLoaded", "", run("loaded"), 20),
            ("UserPromptExpansion", "", run("command"), 300),  # `setup` downloads the libraries
            ("UserPromptSubmit", "", run("prompt"), 20),
            # The host's own `if` would need a handler for each pattern, and starts them all for any
            # command with a heredoc or a `$(...)`. It also misses `git -C x push`.
            ("PreToolUse", changing, in_front_of(run("guard")), 20),
            # A batch has no error flag, and the transcript lags. This starts no Python.
            ("PostToolUse", f"{changing}|{EXTENSION}.*", NOTE_SUCCESS, 20),
            ("PostToolUseFailure", "", run("tools"), 20),  # an MCP error need not look like one
            # Unlike PostToolUse, it sees failed edits, and which calls were made together.
            ("PostToolBatch", "", run("tools"), 20),
            ("Stop", "", run("turn"), 20),
            ("Stop", "", run("reservoir"), 20),
            ("SessionEnd", "", run("end"), 20),
        ]
    )


def wrapped_status_line(line: object) -> str:
    """The user's own command, if they have put ours after it."""
    try:
        words = shlex.split(string(mapping(line).get("command")), comments=True)
    except ValueError:
        return ""
    is_wrapped = words[-3:-1] == ["statusline", "--after"] and "selfsense" in " ".join(words[:-3])
    return words[-1] if is_wrapped else ""


def is_trusted(command: str) -> bool:
    """Whether `doctor` may run it. A cloned project's settings can put our mark on anything."""
    launcher = command.removesuffix(f" tools 2>/dev/null; exit 0 {MARK}")
    return launcher in (PLUGIN_LAUNCHER, SHARED_LAUNCHER, installed_launcher())


PLUGIN = {"hooks": hooks_for(PLUGIN_LAUNCHER), "modules": ["./module.js"]}

if __name__ == "__main__":
    print(json.dumps(PLUGIN, indent=2))


def install(scope: str, only_print: bool, statusline: bool | None, yes: bool) -> None:
    """Merge the hooks into settings.json, and place the skills and agents."""
    change = SettingsChange(Path(environment.settings_paths(os.getcwd())[scope]), scope)
    # A project's files are shared, so they hold no path of one machine.
    launcher = SHARED_LAUNCHER if scope == "project" else installing.installed_launcher()
    is_shared = "project" in (scope, *change.placed.scopes)
    change.after = installing.rewired(change.before, hooks_for(launcher))
    theirs = _their_status_line()
    if not theirs and _wants_status_line(change.before, statusline, not yes and not only_print):
        command = f"{launcher} statusline {installing.MARK}"
        change.after["statusLine"] = {"type": "command", "command": command}
    if only_print:
        change.print()
        return
    texts = skill_texts("selfsense" if is_shared else direct_command())
    change.install(texts, yes, "New sessions have the hooks; `selfsense doctor` checks them.")
    _offer_status_line(change.after.get("statusLine"), theirs, launcher)


def _their_status_line() -> str:
    """From any scope: ours, in a narrower one, would hide it."""
    lines = [each.get("statusLine") for each in environment.by_scope(os.getcwd()).values()]
    theirs = [line for line in lines if line and not installing.is_ours(line)]
    return str(mapping(theirs[-1]).get("command", theirs[-1])) if theirs else ""


def _wants_status_line(settings: Json, asked_for: bool | None, may_ask: bool) -> bool:
    if asked_for or "statusLine" in settings:
        return True
    may_ask = may_ask and asked_for is None and sys.stdin.isatty()
    return may_ask and agrees("Show selfsense in the status line too?")


def _offer_status_line(line: object, theirs: str, launcher: str) -> None:
    if installing.is_ours(line) or wrapped_status_line(line):
        return
    if theirs:
        say("Your status line is kept. To append ours, set its command to:")
        say(f"  {launcher} statusline --after {shlex.quote(theirs)}")
    else:
        say("For a status line too, run this again with --statusline.")


def uninstall(scope: str | None, yes: bool) -> None:
    """Remove our hooks, skills and agents, and nothing else."""
    found = (
        {Path(environment.settings_paths(os.getcwd())[scope]): scope} if scope else settings_files()
    )
    removed = [_remove_from(SettingsChange(path, each), yes) for path, each in found.items()]
    say(REMOVED if any(removed) else "selfsense is not in these settings.")


def _remove_from(change: SettingsChange, yes: bool) -> bool:
    change.after = installing.rewired(change.before, {})
    line = change.after.get("statusLine")
    if theirs := wrapped_status_line(line):
        change.after["statusLine"] = mapping(line) | {"command": theirs}
    elif installing.is_ours(line):
        del change.after["statusLine"]
    return change.uninstall(yes)


def settings_files() -> dict[Path, str]:
    """Each file once: in the home folder, the project's settings are the user's."""
    return {Path(path): scope for scope, path in environment.settings_paths(os.getcwd()).items()}


def skill_folders() -> list[Path]:
    config = Path(environment.config_folder())
    return [Path(".claude/skills"), config / "skills", config / "plugins/cache"]


def workspaces() -> list[Path]:
    return []  # a session works wherever it is started


# Is Claude Code wired, and does the command that it was given really run?

EVENTS = ["PostToolBatch", *hooks_for("")]


def notes() -> Iterator[Note]:
    for path, scope in settings_files().items():
        subject = f"Claude Code ({scope})"
        try:
            settings = read_settings(path)[1]
        except Unusable as error:
            yield Note(subject, str(error), "Correct the file; Claude Code ignores it too.")
            continue
        if settings.get("disableAllHooks"):
            yield Note(
                subject, f"{path} sets disableAllHooks, so every rule is blind", "Remove that key."
            )
        if our_hooks(settings):
            yield _wiring(subject, scope, settings)
        plugins = mapping(settings.get("enabledPlugins"))
        yield from (
            _plugin(name) for name in plugins if name.startswith("selfsense@") and plugins[name]
        )


def _wiring(subject: str, scope: str, settings: Json) -> Note:
    mend = f"Run `selfsense install claude-code --scope {scope}`."
    tried = our_hooks(settings).get(EVENTS[0], [])[:1]
    if scope != "user" and not all(map(is_trusted, tried)):
        return Note(
            subject, "its hook command is not this installation's, so it was not tried", mend
        )
    if scope == "project":
        mend += f" Put the folder that holds `{SHARED_LAUNCHER}` on PATH."
    return wiring_note(subject, settings, EVENTS, "", mend)


def _plugin(name: str) -> Note:
    subject = "Claude Code (plugin)"
    mend = f"Install Python 3.9 or later, then run `claude plugin install {name}`."
    registry = files.read_object(os.path.join(config_folder(), "plugins", "installed_plugins.json"))
    try:
        root = string(mappings(registry["plugins"][name])[0]["installPath"])
        settings = json.loads(Path(root, "hooks", "hooks.json").read_bytes())
    except (OSError, ValueError, LookupError, TypeError):
        return Note(subject, f"{name} is enabled, but its files were not found", mend)
    return wiring_note(subject, settings, EVENTS, root, mend)
