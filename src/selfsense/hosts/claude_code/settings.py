"""Claude Code's settings, as a hook reads them."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.fields import mapping
from selfsense.hosts.claude_code import environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

OUR_GUARD = " guard 2>/dev/null"
OUTDATED_GUARD = (
    "the hooks in these settings are those of release 0.1.0, so most house rules are noticed only "
    "after the call. Run `selfsense install claude-code --scope {}`, and start a new session."
)


def by_scope(project: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The narrowest first."""
    paths = {
        "local": os.path.join(project, ".claude", "settings.local.json"),
        "project": os.path.join(project, ".claude", "settings.json"),
        "user": os.path.join(environment.config_folder(), "settings.json"),
    }
    for scope, path in paths.items():
        try:
            yield scope, mapping(files.read_json(path))
        except (OSError, ValueError):
            continue


def blind_spots(project: str) -> list[str]:
    """A guard that reads no gate file passes on only the hazards that its release knew."""
    guards = {
        scope: str(mapping(each.get("hooks")).get("PreToolUse"))
        for scope, each in by_scope(project)
    }
    ours = {scope: guard for scope, guard in guards.items() if OUR_GUARD in guard}
    if any(".gate" in guard for guard in ours.values()):
        return []
    return [OUTDATED_GUARD.format(scope) for scope in ours]
