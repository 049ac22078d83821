"""Is Codex wired, does the command that it was given run, and will Codex run it?"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from selfsense.base.fields import mapping
from selfsense.base.lists import distinct
from selfsense.base.user_files import Unusable
from selfsense.hosts import diagnosis, settings_file
from selfsense.hosts.codex import hooks_file, places, trust, wiring
from selfsense.hosts.diagnosis import Note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


PLUGIN_HOOKS = f"{wiring.FOLDER}/hooks.json"
HOOK_SWITCHES = ("hooks", "codex_hooks")  # under [features]; the second is the older name
INSTALL = "Run `selfsense install codex`."
REVIEW = "Start `codex`, type /hooks, and trust and enable those of selfsense."
EVENTS = ["PostToolUse", *wiring.for_plugin()]


def notes() -> Iterator[Note]:
    if not any(map(_mentions_us, (hooks_file.path(), trust.config_path()))):
        return
    try:
        config = trust.read_config()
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
        text = f"{trust.config_path()} switches hooks off, so every rule is blind"
        yield Note("Codex", text, "Remove that line under [features].")


def _mentions_us(path: Path) -> bool:
    """The files of a Codex without selfsense are none of our business."""
    return path.is_file() and b"selfsense" in path.read_bytes()


def _installed(config: Json) -> Iterator[Note]:
    path = hooks_file.path()
    _, settings = settings_file.read(path)
    if not settings_file.our_hooks(settings):
        return
    if cause := hooks_file.why_ignored(settings):
        yield Note("Codex", cause, "Remove that from the file.")
        return
    yield diagnosis.of_wiring("Codex", settings, EVENTS, "", INSTALL)
    yield from _trust("Codex", str(path), settings, config)


def _plugins(config: Json) -> Iterator[Note]:
    for name, state in mapping(config.get("plugins")).items():
        if name.startswith("selfsense@") and mapping(state).get("enabled", True):
            yield from _plugin(name, config)


def _plugin(name: str, config: Json) -> Iterator[Note]:
    subject = "Codex (plugin)"
    mend = f"Update the marketplace, then run `codex plugin add {name}`."
    copies = Path(places.home(), "plugins", "cache", name.partition("@")[2], "selfsense").glob("*/")
    root = max(copies, key=lambda copy: copy.stat().st_mtime, default=None)
    if root is None:
        yield Note(subject, f"{name} is enabled, but its files were not found", mend)
    elif not (root / PLUGIN_HOOKS).exists():
        yield Note(subject, f"{name} has only Claude Code's hooks, so it sees no tool call", mend)
    else:
        _, settings = settings_file.read(root / PLUGIN_HOOKS)
        mend = f"Install Python 3.9 or later. {mend}"
        yield diagnosis.of_wiring(subject, settings, EVENTS, str(root), mend)
        yield from _trust(subject, f"{name}:{PLUGIN_HOOKS}", settings, config)


def _trust(subject: str, source: str, settings: Json, config: Json) -> Iterator[Note]:
    found = trust.obstacles(source, settings, config)
    for obstacle, events in found.items():
        text = (
            f"our hooks for {', '.join(distinct(events))} are {obstacle}. "
            "Codex skips such hooks, and `codex exec` does not say so"
        )
        yield Note(subject, text, REVIEW)
    if not found:
        yield Note(subject, "you have trusted its hooks")
