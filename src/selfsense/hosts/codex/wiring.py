"""The hooks that Codex is given.

The person's trust is tied to the text of each entry and to its position, so changing one switches
that hook off until they review it again. Whatever may change belongs in the scripts.

`python -m selfsense.hosts.codex.wiring` prints hooks/codex/hooks.json.
"""

import json
import shlex
from typing import Any

from selfsense.base import bundle
from selfsense.base.system import portable
from selfsense.hosts.settings_file import MARK, OR_SAY_IT_IS_OFF, installed_launcher

Groups = dict[str, list[dict[str, Any]]]

FOLDER = "hooks/codex"
PLUGIN_LAUNCHER = '/bin/sh "${PLUGIN_ROOT}/hooks/selfsense" hook'
PLUGIN_GATE = f'/bin/sh "${{PLUGIN_ROOT}}/{FOLDER}/gate"'
TIMEOUT = 20  # seconds
PROMPT_TIMEOUT = 300  # it answers our commands, and `setup` downloads the libraries
END_TIMEOUT = 3  # Codex warns at every start about a longer one


def for_plugin() -> Groups:
    return _hooks(PLUGIN_LAUNCHER, PLUGIN_GATE)


def for_this_installation() -> Groups:
    gate = shlex.join(["/bin/sh", portable(str(bundle.ROOT / FOLDER / "gate"))])
    return _hooks(installed_launcher(), gate)


def _hooks(launcher: str, gate: str) -> Groups:
    watch = f"{launcher} codex"
    return {
        "SessionStart": [{"hooks": [_handler(watch, otherwise=OR_SAY_IT_IS_OFF)]}],
        "UserPromptSubmit": [{"hooks": [_handler(watch, PROMPT_TIMEOUT)]}],
        "PreToolUse": [{"matcher": "Bash|apply_patch", "hooks": [_handler(f"{gate} {watch}")]}],
        "PostToolUse": [{"hooks": [_handler(watch)]}],
        "SubagentStart": [{"hooks": [_handler(watch)]}],
        "SubagentStop": [{"hooks": [_handler(watch)]}],
        "Stop": [{"hooks": [_handler(watch), _handler(f"{launcher} codex-reservoir")]}],
        "SessionEnd": [{"hooks": [_handler(watch, END_TIMEOUT)]}],
    }


def _handler(command: str, timeout: int = TIMEOUT, otherwise: str = "") -> dict[str, Any]:
    """The person's own shell runs it, so it keeps to what all shells understand."""
    line = f"{command} 2>/dev/null{otherwise}; exit 0 {MARK}"
    return {"type": "command", "command": line, "timeout": timeout}


if __name__ == "__main__":
    print(json.dumps({"hooks": for_plugin()}, indent=2))
