"""The hooks that Codex is given: installing them, removing them, and checking them.

The person's trust is tied to the text of each entry and to its position, so changing one switches
that hook off until they review it again. Whatever may change belongs in the scripts.

`python -m selfsense.hosts.codex.installer` prints hooks/codex/hooks.json.
"""

from __future__ import annotations

import codecs
import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from selfsense.base.console import Unusable, say
from selfsense.base.libraries import BUNDLED
from selfsense.base.lists import distinct
from selfsense.base.record import mapping, mappings
from selfsense.hosts import installing
from selfsense.hosts.codex.rollout import codex_home
from selfsense.hosts.installing import (
    OR_SAY_IT_IS_OFF,
    REMOVED,
    Note,
    SettingsChange,
    direct_command,
    groups_of,
    installed_launcher,
    is_ours,
    our_hooks,
    read_settings,
    wiring_note,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


Groups = dict[str, list[dict[str, Any]]]

HOOKS_FOLDER = "hooks/codex"
PLUGIN_LAUNCHER = '/bin/sh "${PLUGIN_ROOT}/hooks/selfsense" hook'
PLUGIN_GATE = f'/bin/sh "${{PLUGIN_ROOT}}/{HOOKS_FOLDER}/gate"'


def for_plugin() -> Groups:
    return _hooks(PLUGIN_LAUNCHER, PLUGIN_GATE)


def for_this_installation() -> Groups:
    return _hooks(installed_launcher(), installing.installed_gate())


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


# Where Codex's hooks.json is, and what would make Codex ignore it.

KNOWN_KEYS = ("hooks", "description")


def hooks_path() -> Path:
    return Path(codex_home(), "hooks.json")


def why_ignored(settings: Json) -> str:
    """What would make Codex drop the whole file, though it is sound JSON."""
    if hooks_path().exists() and hooks_path().read_bytes().startswith(codecs.BOM_UTF8):
        return f"Codex ignores {hooks_path()}, because it begins with a byte-order mark"
    for key in settings:
        if key not in KNOWN_KEYS:
            return f"Codex ignores {hooks_path()}, because it does not know the key {key!r}"
    return ""


# How the plugin's skills name its launcher: Codex fills in no variable in a skill.
PLUGIN_COMMAND = "`sh DIR/../../../selfsense`, where DIR is the folder of this file"
TRUST = (
    "Codex runs no hook until you trust it. Start `codex` and accept when it asks, or use /hooks "
    "there. `selfsense doctor` checks them."
)


def _change(ours: Groups) -> SettingsChange:
    change = SettingsChange(hooks_path(), "user")
    change.after = installing.rewired(change.before, ours, keeps_places=True)
    return change


def install(only_print: bool, yes: bool) -> None:
    """Merge the hooks into Codex's hooks.json, and place the skills."""
    change = _change(for_this_installation())
    if cause := why_ignored(change.after):
        raise Unusable(f"{cause}; remove that, and run this again")
    if only_print:
        change.print()
    else:
        change.install(_skills(), yes, TRUST)


def _skills() -> dict[str, str]:
    """Each file by its path under Codex's folder, calling this installation."""
    folder = BUNDLED / HOOKS_FOLDER
    command = f"`{direct_command()}`"
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8").replace(
            PLUGIN_COMMAND, command
        )
        for path in sorted((folder / "skills").rglob("*"))
        if path.is_file()
    }


def uninstall(yes: bool) -> None:
    """Remove our hooks and skills, and nothing else."""
    change = _change({})
    if change.uninstall(yes):
        say(REMOVED)
    else:
        say(f"selfsense is not in {change.path}. `codex plugin remove` removes the plugin.")


def skill_folders() -> list[Path]:
    home = Path(codex_home())
    shared = Path(".agents/skills")
    return [shared, Path.home() / shared, home / "skills", home / "plugins/cache"]


def workspaces() -> list[Path]:
    return []  # a session works wherever it is started


# Which of our hooks the person has trusted, from Codex's config.toml.


def config_path() -> Path:
    return Path(codex_home(), "config.toml")


def read_config() -> Json:
    path = config_path()
    if not path.exists():
        return {}
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except ValueError as error:
        raise Unusable(f"{path} is not valid TOML: {error}") from error


def obstacles(source: str, settings: Json, config: Json) -> dict[str, list[str]]:
    """Why Codex skips some of our hooks, with their events. `source` is its name for the file."""
    states = mapping(mapping(config.get("hooks")).get("state"))
    found: dict[str, list[str]] = {}
    for event, position, digest in _our_hooks(settings):
        state = mapping(states.get(f"{source}:{position}"))
        if obstacle := _obstacle(state, digest):
            found.setdefault(obstacle, []).append(event)
    return found


def _obstacle(state: Json, digest: str) -> str:
    if state.get("enabled") is False:
        return "switched off"
    if "trusted_hash" not in state:
        return "not trusted yet"
    if state["trusted_hash"] != digest:
        return "changed since you trusted them"
    return ""


def _our_hooks(settings: Json) -> Iterator[tuple[str, str, str]]:
    """The event of each, and its position and hash as Codex writes them."""
    for event, groups in settings.get("hooks", {}).items():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for group_number, group in enumerate(map(mapping, groups)):
            for number, handler in enumerate(mappings(group.get("hooks"))):
                if is_ours(handler):
                    yield event, f"{name}:{group_number}:{number}", _digest(name, group, handler)


def _digest(event: str, group: Json, handler: Json) -> str:
    whole_handler = {"async": False, "timeout": 600} | handler
    identity = group | {"event_name": event, "hooks": [whole_handler]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


# Is Codex wired, does the command that it was given run, and will Codex run it?

PLUGIN_HOOKS = f"{HOOKS_FOLDER}/hooks.json"
HOOK_SWITCHES = ("hooks", "codex_hooks")  # under [features]; the second is the older name
INSTALL = "Run `selfsense install codex`."
REVIEW = "Start `codex`, type /hooks, and trust and enable those of selfsense."
EVENTS = ["PostToolUse", *for_plugin()]


def notes() -> Iterator[Note]:
    if not any(map(_mentions_us, (hooks_path(), config_path()))):
        return
    try:
        config = read_config()
        found = [*_installed(config), *_plugins(config)]
    except Unusable as error:
        yield Note("Codex", str(error), "Correct the file; Codex cannot read it either.")
        return
    except ImportError:  # before Python 3.11, only a library reads TOML
        yield Note("Codex", "this Python cannot read its settings; /hooks shows whether ours run")
        return
    yield from found
    features = mapping(config.get("features"))
    if found and any(features.get(name) is False for name in HOOK_SWITCHES):
        text = f"{config_path()} switches hooks off, so every rule is blind"
        yield Note("Codex", text, "Remove that line under [features].")


def _mentions_us(path: Path) -> bool:
    """The files of a Codex without selfsense are none of our business."""
    return path.is_file() and b"selfsense" in path.read_bytes()


def _installed(config: Json) -> Iterator[Note]:
    path = hooks_path()
    _, settings = read_settings(path)
    if not our_hooks(settings):
        return
    if cause := why_ignored(settings):
        yield Note("Codex", cause, "Remove that from the file.")
        return
    yield wiring_note("Codex", settings, EVENTS, "", INSTALL)
    yield from _trust("Codex", str(path), settings, config)


def _plugins(config: Json) -> Iterator[Note]:
    for name, state in mapping(config.get("plugins")).items():
        if name.startswith("selfsense@") and mapping(state).get("enabled", True):
            yield from _plugin(name, config)


def _plugin(name: str, config: Json) -> Iterator[Note]:
    subject = "Codex (plugin)"
    mend = f"Update the marketplace, then run `codex plugin add {name}`."
    copies = Path(codex_home(), "plugins", "cache", name.partition("@")[2], "selfsense").glob("*/")
    root = max(copies, key=lambda copy: copy.stat().st_mtime, default=None)
    if root is None:
        yield Note(subject, f"{name} is enabled, but its files were not found", mend)
    elif not (root / PLUGIN_HOOKS).exists():
        yield Note(subject, f"{name} has only Claude Code's hooks, so it sees no tool call", mend)
    else:
        _, settings = read_settings(root / PLUGIN_HOOKS)
        mend = f"Install Python 3.9 or later. {mend}"
        yield wiring_note(subject, settings, EVENTS, str(root), mend)
        yield from _trust(subject, f"{name}:{PLUGIN_HOOKS}", settings, config)


def _trust(subject: str, source: str, settings: Json, config: Json) -> Iterator[Note]:
    found = obstacles(source, settings, config)
    for obstacle, events in found.items():
        text = (
            f"our hooks for {', '.join(distinct(events))} are {obstacle}. "
            "Codex skips such hooks, and `codex exec` does not say so"
        )
        yield Note(subject, text, REVIEW)
    if not found:
        yield Note(subject, "you have trusted its hooks")
