"""The hooks that Claude Code is given.

`python -m selfsense.hosts.claude_code.wiring` prints hooks/hooks.json.
"""

import json
import shlex
import sys
from typing import Any

from selfsense.base.libraries import RUN
from selfsense.base.system import portable

MARK = "# selfsense"
PLUGIN_LAUNCHER = '/bin/sh "${CLAUDE_PLUGIN_ROOT}/hooks/selfsense" hook'
SHARED_LAUNCHER = "selfsense-hook"
TIMEOUT = 20  # seconds

# (event, entrypoint, matcher). Only events that Claude Code 2.1.150 knows:
# there, one unknown name disables them all.
HOOKS = (
    ("SessionStart", "start", None),
    ("UserPromptSubmit", "prompt", None),
    ("PreToolUse", "guard", "Bash"),
    ("PostToolUseFailure", "tools", None),
    ("PostToolBatch", "tools", None),
    ("Stop", "turn", None),
    ("Stop", "reservoir", None),
    ("SessionEnd", "end", None),
)
# The shell starts Python for a command only if it matches one of these. The host's own `if` would
# need a handler for each, and starts them all for any command with a heredoc or a `$(...)`.
HAZARD_GLOBS = (
    "--force",
    "--hard",
    "--no-verify",
    "--recursive",
    "HUSKY=0",
    "LEFTHOOK=0",
    "SKIP=",
    "hooksPath",
    r"rm\ -[rR]",
    r"rm\ -?[rR]",
    r"rm\ -?\ -[rR]",
    r"clean\ -",
    r"add\ -f",
    r"add\ -?f",
    r"commit\ -n",
    r"commit\ -?n",
    r"push*\ -f",
    r"push\ -?f",
    r"push\ *\ +",
    "db:reset",
    r"db\ reset",
    r"migrate\ reset",
    "destroy",
    r"volume\ [pr]",
    "[Dd][Rr][Oo][Pp]",
    "TRUNCATE",
    r"truncate\ t",
    "FLUSH",
    "flush[ad]",
)
# Globs are slow on long text. A hazard in a command that long is still noticed, once it has run.
READ_PAYLOAD = "p=$(cat 2>/dev/null); [ ${#p} -lt 20000 ] || exit 0"


def installed_launcher() -> str:
    return shlex.join([portable(sys.executable), "-I", "-S", portable(RUN), "hook"])


def hooks(launcher: str) -> dict[str, list[dict[str, Any]]]:
    """One group of handlers for each event."""
    groups: dict[str, dict[str, Any]] = {}
    for event, entrypoint, matcher in HOOKS:
        group = groups.setdefault(event, {})
        if matcher:
            group["matcher"] = matcher
        handler = {"type": "command", "command": _command(launcher, entrypoint), "timeout": TIMEOUT}
        group.setdefault("hooks", []).append(handler)
    return {event: [group] for event, group in groups.items()}


def _command(launcher: str, entrypoint: str) -> str:
    command = f"{launcher} {entrypoint} 2>/dev/null"
    if entrypoint == "guard":
        globs = "|".join(f"*{glob}*" for glob in HAZARD_GLOBS)
        command = f'{READ_PAYLOAD}; case $p in {globs}) printf %s "$p" | {command};; esac'
    return f"{command}; exit 0 {MARK}"


def is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and str(handler.get("command")).endswith(MARK)


def is_trusted(command: str) -> bool:
    """Whether `doctor` may run it. A cloned project's settings can put our mark on anything."""
    launcher = command.removesuffix(f" tools 2>/dev/null; exit 0 {MARK}")
    return launcher in (PLUGIN_LAUNCHER, SHARED_LAUNCHER, installed_launcher())


if __name__ == "__main__":
    print(json.dumps({"hooks": hooks(PLUGIN_LAUNCHER)}, indent=2))
