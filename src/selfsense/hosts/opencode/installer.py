"""The opencode plugin: placing its files, removing them, and checking them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from selfsense.base.console import say
from selfsense.base.libraries import BUNDLED
from selfsense.hosts import installing
from selfsense.hosts.installing import MANIFEST, REMOVED, Note, Placed, SettingsChange
from selfsense.hosts.opencode.instructions import config_folder

PLUGIN = "plugins/selfsense.js"
INSTALL = "Run `selfsense install opencode`."
TRIAL = {"session_id": "doctor", "hook_event_name": "SessionStart"}


def _files() -> dict[str, str]:
    """opencode loads each script in `plugins`, and none in a folder below."""
    plugin = {PLUGIN: (BUNDLED / "hooks/opencode/selfsense.js").read_text("utf-8")}
    bridge = {f"plugins/selfsense/{name}": text for name, text in installing.bridge_files().items()}
    return bridge | plugin | installing.skills_for_the_model()


def _change() -> SettingsChange:
    """No setting of theirs is touched, so the only JSON is our own list of files."""
    return SettingsChange(Path(config_folder(), MANIFEST), "user")


def install(yes: bool) -> None:
    """Place the plugin and the skills in opencode's own folder."""
    _change().install(_files(), yes, "Restart opencode to load it; `selfsense doctor` checks it.")


def uninstall(yes: bool) -> None:
    """Remove them, and nothing else."""
    say(REMOVED if _change().uninstall(yes) else f"selfsense is not in {config_folder()}.")


def skill_folders() -> list[Path]:
    return [Path(".opencode/skills"), Path(config_folder(), "skills")]


def workspaces() -> list[Path]:
    return []


def notes() -> Iterator[Note]:
    folder = Path(config_folder())
    if not (folder / PLUGIN).exists():
        return
    yield installing.bridge_note(
        "opencode", folder / "plugins/selfsense/engine.json", "opencode", TRIAL, INSTALL
    )
    if any(name.endswith(".js") for name in Placed.read(folder).outdated(_files())):
        yield Note("opencode", "its plugin is from another release of selfsense", INSTALL)
