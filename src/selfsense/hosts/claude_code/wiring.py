"""The hooks that Claude Code is given.

`python -m selfsense.hosts.claude_code.wiring` prints hooks/hooks.json.
"""

from __future__ import annotations

import json
import shlex

from selfsense.base.fields import mapping, string
from selfsense.hosts import gate
from selfsense.hosts.claude_code import verdicts
from selfsense.hosts.settings_file import MARK, OR_SAY_IT_IS_OFF, groups_of, installed_launcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json

PLUGIN_LAUNCHER = '/bin/sh "${CLAUDE_PLUGIN_ROOT}/hooks/selfsense" hook'
SHARED_LAUNCHER = "selfsense-hook"

# Quotes inside a JSON string are escaped, so grep finds only real keys. The session's comes first.
NOTE_SUCCESS = (
    """exec 2>/dev/null; p=$(LC_ALL=C grep -oE '"(session|tool_use)_id": ?"[^"]+"'); """
    's=${p#*:*\\"}; umask 077; '
    f"{gate.FIND_SESSION}"
    f'[ -e "$f.gate" ] && printf %s "${{s#*tool_use_id}}" >>"$f.{verdicts.ENDING}"'
)


def hooks(launcher: str) -> dict[str, list[Json]]:
    """Only events that Claude Code 2.1.150 knows: there, one unknown name disables them all."""

    def run(name: str) -> str:
        return f"{launcher} {name} 2>/dev/null"

    changing = "|".join(verdicts.CHANGING_TOOLS)
    return groups_of(
        [
            ("SessionStart", "", run("start") + OR_SAY_IT_IS_OFF, 20),
            ("InstructionsLoaded", "", run("loaded"), 20),
            ("UserPromptExpansion", "", run("command"), 300),  # `setup` downloads the libraries
            ("UserPromptSubmit", "", run("prompt"), 20),
            # The host's own `if` would need a handler for each pattern, and starts them all for any
            # command with a heredoc or a `$(...)`.
            ("PreToolUse", changing, gate.in_front_of(run("guard")), 20),
            ("PostToolUse", f"{changing}|{verdicts.EXTENSION}.*", NOTE_SUCCESS, 20),
            ("PostToolUseFailure", "", run("tools"), 20),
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


PLUGIN = {"hooks": hooks(PLUGIN_LAUNCHER), "modules": ["./module.js"]}

if __name__ == "__main__":
    print(json.dumps(PLUGIN, indent=2))
