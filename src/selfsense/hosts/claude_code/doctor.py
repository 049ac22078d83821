"""Is Claude Code wired, and does the command that it was given really run?"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path

from selfsense.base import files
from selfsense.base.fields import mapping, mappings, string
from selfsense.base.user_files import Unusable
from selfsense.hosts import diagnosis, settings_file
from selfsense.hosts.claude_code import wiring
from selfsense.hosts.claude_code.environment import config_folder
from selfsense.hosts.claude_code.installer import settings_files
from selfsense.hosts.diagnosis import Note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json

EVENTS = ["PostToolBatch", *wiring.hooks("")]


def notes() -> Iterator[Note]:
    for path, scope in settings_files().items():
        subject = f"Claude Code ({scope})"
        try:
            settings = settings_file.read(path)[1]
        except Unusable as error:
            yield Note(subject, str(error), "Correct the file; Claude Code ignores it too.")
            continue
        if settings.get("disableAllHooks"):
            yield Note(
                subject, f"{path} sets disableAllHooks, so every rule is blind", "Remove that key."
            )
        if settings_file.our_hooks(settings):
            yield _wiring(subject, scope, settings)
        plugins = mapping(settings.get("enabledPlugins"))
        yield from (
            _plugin(name) for name in plugins if name.startswith("selfsense@") and plugins[name]
        )


def _wiring(subject: str, scope: str, settings: Json) -> Note:
    mend = f"Run `selfsense install claude-code --scope {scope}`."
    tried = settings_file.our_hooks(settings).get(EVENTS[0], [])[:1]
    if scope != "user" and not all(map(wiring.is_trusted, tried)):
        return Note(
            subject, "its hook command is not this installation's, so it was not tried", mend
        )
    if scope == "project":
        mend += f" Put the folder that holds `{wiring.SHARED_LAUNCHER}` on PATH."
    return diagnosis.of_wiring(subject, settings, EVENTS, "", mend)


def _plugin(name: str) -> Note:
    subject = "Claude Code (plugin)"
    mend = f"Install Python 3.9 or later, then run `claude plugin install {name}`."
    registry = files.read_object(os.path.join(config_folder(), "plugins", "installed_plugins.json"))
    try:
        root = string(mappings(registry["plugins"][name])[0]["installPath"])
        settings = json.loads(Path(root, "hooks", "hooks.json").read_bytes())
    except (OSError, ValueError, LookupError, TypeError):
        return Note(subject, f"{name} is enabled, but its files were not found", mend)
    return diagnosis.of_wiring(subject, settings, EVENTS, root, mend)
