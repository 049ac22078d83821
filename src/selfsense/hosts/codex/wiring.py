"""The hooks that Codex is given.

The person's trust is tied to the text of each entry and to its position, so changing one switches
that hook off until they review it again. Whatever may change belongs in the scripts.

`python -m selfsense.hosts.codex.wiring` prints hooks/codex/hooks.json.
"""

from __future__ import annotations

import json
import shlex
from typing import Any

from selfsense.base import bundle
from selfsense.base.system import portable
from selfsense.hosts.settings_file import OR_SAY_IT_IS_OFF, groups_of, installed_launcher

Groups = dict[str, list[dict[str, Any]]]

FOLDER = "hooks/codex"
PLUGIN_LAUNCHER = '/bin/sh "${PLUGIN_ROOT}/hooks/selfsense" hook'
PLUGIN_GATE = f'/bin/sh "${{PLUGIN_ROOT}}/{FOLDER}/gate"'


def for_plugin() -> Groups:
    return _hooks(PLUGIN_LAUNCHER, PLUGIN_GATE)


def for_this_installation() -> Groups:
    gate = shlex.join(["/bin/sh", portable(str(bundle.ROOT / FOLDER / "gate"))])
    return _hooks(installed_launcher(), gate)


def _hooks(launcher: str, gate: str) -> Groups:
    """The person's own shell runs them, so they keep to what all shells understand."""
    watch = f"{launcher} codex 2>/dev/null"
    return groups_of(
        [
            ("SessionStart", "", watch + OR_SAY_IT_IS_OFF, 20),
            ("UserPromptSubmit", "", watch, 300),  # it answers our commands, such as `setup`
            ("PreToolUse", "Bash|apply_patch", f"{gate} {watch}", 20),
            ("PostToolUse", "", watch, 20),
            ("SubagentStart", "", watch, 20),
            ("SubagentStop", "", watch, 20),
            ("Stop", "", watch, 20),
            ("Stop", "", f"{launcher} codex-reservoir 2>/dev/null", 20),
            ("SessionEnd", "", watch, 3),  # Codex warns at every start about a longer one
        ]
    )


if __name__ == "__main__":
    print(json.dumps({"hooks": for_plugin()}, indent=2))
