"""The hooks that Claude Code is given.

`python -m selfsense.hosts.claude_code.wiring` prints hooks/hooks.json.
"""

import json
import shlex
from typing import Any

from selfsense.base.fields import mapping, string
from selfsense.hosts import gate
from selfsense.hosts.claude_code import verdicts
from selfsense.hosts.settings_file import MARK, OR_SAY_IT_IS_OFF, installed_launcher

PLUGIN_LAUNCHER = '/bin/sh "${CLAUDE_PLUGIN_ROOT}/hooks/selfsense" hook'
SHARED_LAUNCHER = "selfsense-hook"
TIMEOUT = 20  # seconds
COMMAND_TIMEOUT = 300  # `/selfsense setup` downloads the libraries

# (event, entrypoint, matcher). Only events that Claude Code 2.1.150 knows:
# there, one unknown name disables them all.
HOOKS = (
    ("SessionStart", "start", None),
    ("InstructionsLoaded", "loaded", None),
    ("UserPromptExpansion", "command", None),
    ("UserPromptSubmit", "prompt", None),
    ("PreToolUse", "guard", "|".join(verdicts.CHANGING_TOOLS)),
    ("PostToolUse", "success", "|".join([*verdicts.CHANGING_TOOLS, f"{verdicts.EXTENSION}.*"])),
    ("PostToolUseFailure", "tools", None),
    ("PostToolBatch", "tools", None),
    ("Stop", "turn", None),
    ("Stop", "reservoir", None),
    ("SessionEnd", "end", None),
)
# Quotes inside a JSON string are escaped, so grep finds only real keys. The session's comes first.
NOTE_SUCCESS = (
    """exec 2>/dev/null; p=$(LC_ALL=C grep -oE '"(session|tool_use)_id": ?"[^"]+"'); """
    's=${p#*:*\\"}; umask 077; '
    f"{gate.FIND_SESSION}"
    f'[ -e "$f.gate" ] && printf %s "${{s#*tool_use_id}}" >>"$f.{verdicts.ENDING}"'
)


def hooks(launcher: str) -> dict[str, list[dict[str, Any]]]:
    """One group of handlers for each event."""
    groups: dict[str, dict[str, Any]] = {}
    for event, entrypoint, matcher in HOOKS:
        group = groups.setdefault(event, {})
        if matcher:
            group["matcher"] = matcher
        handler = {
            "type": "command",
            "command": _command(launcher, entrypoint),
            "timeout": COMMAND_TIMEOUT if entrypoint == "command" else TIMEOUT,
        }
        group.setdefault("hooks", []).append(handler)
    return {event: [group] for event, group in groups.items()}


def _command(launcher: str, entrypoint: str) -> str:
    if entrypoint == "success":
        return f"{NOTE_SUCCESS}; exit 0 {MARK}"
    command = f"{launcher} {entrypoint} 2>/dev/null"
    if entrypoint == "start":
        command += OR_SAY_IT_IS_OFF
    elif entrypoint == "guard":
        # The host's own `if` would need a handler for each pattern, and starts them all for any
        # command with a heredoc or a `$(...)`.
        command = gate.in_front_of(command)
    return f"{command}; exit 0 {MARK}"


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


PLUGIN = {"hooks": hooks(PLUGIN_LAUNCHER), "modules": ["./module.js"]}

if __name__ == "__main__":
    print(json.dumps(PLUGIN, indent=2))
