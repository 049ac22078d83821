"""The hooks that Claude Code is given. `python -m selfsense.hosts.claude_code.wiring` prints hooks/hooks.json."""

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

# (event, entrypoint, matcher). Only events that Claude Code 2.1.150 knows: one unknown name disables them all there.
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
# The shell starts Python for a command only if it matches one of these. The host's own `if` would need a handler for
# each, and starts every one of them for any command with a heredoc or a `$(...)`.
HAZARD_GLOBS = (
    *(
        "--force",
        "--hard",
        "--no-verify",
        "--recursive",
        "HUSKY=0",
        "LEFTHOOK=0",
        "SKIP=",
        "hooksPath",
    ),
    *(
        "rm\\ -[rR]",
        "rm\\ -?[rR]",
        "rm\\ -?\\ -[rR]",
        "clean\\ -",
        "add\\ -f",
        "add\\ -?f",
        "commit\\ -n",
        "commit\\ -?n",
    ),
    *(
        "push*\\ -f",
        "push\\ -?f",
        "push\\ *\\ +",
        "db:reset",
        "db\\ reset",
        "migrate\\ reset",
        "destroy",
        "volume\\ [pr]",
    ),
    *("[Dd][Rr][Oo][Pp]", "TRUNCATE", "truncate\\ t", "FLUSH", "flush[ad]"),
)
# Globs are slow on long text. A hazard in a command that long is still noticed, once it has run.
READ_PAYLOAD = "p=$(cat 2>/dev/null); [ ${#p} -lt 20000 ] || exit 0"


def installed_launcher() -> str:
    return f"{shlex.join([portable(sys.executable), '-I', '-S', portable(RUN)])} hook"


def hooks(launcher: str) -> dict[str, list[dict[str, Any]]]:
    wired: dict[str, list[dict[str, Any]]] = {}
    for event, entrypoint, matcher in HOOKS:
        command = f"{launcher} {entrypoint} 2>/dev/null"
        if entrypoint == "guard":
            globs = "|".join(f"*{glob}*" for glob in HAZARD_GLOBS)
            command = f'{READ_PAYLOAD}; case $p in {globs}) printf %s "$p" | {command};; esac'
        group = wired.setdefault(
            event, [{**({"matcher": matcher} if matcher else {}), "hooks": []}]
        )[0]
        group["hooks"].append(
            {"type": "command", "command": f"{command}; exit 0 {MARK}", "timeout": TIMEOUT}
        )
    return wired


def is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and str(handler.get("command")).endswith(MARK)


def is_trusted(command: str) -> bool:
    """Whether `doctor` may run it. A project's settings come with a clone, and can put our mark on anything."""
    launcher = command.removesuffix(f" tools 2>/dev/null; exit 0 {MARK}")
    return launcher in (PLUGIN_LAUNCHER, SHARED_LAUNCHER, installed_launcher())


if __name__ == "__main__":
    print(json.dumps({"hooks": hooks(PLUGIN_LAUNCHER)}, indent=2))
