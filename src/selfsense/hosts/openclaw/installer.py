"""The OpenClaw plugin: assembling it, installing it, and checking it."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import json5

from selfsense.base.console import Unusable, agrees, confirm, say
from selfsense.base.libraries import BUNDLED
from selfsense.base.record import mapping
from selfsense.base.system import folder
from selfsense.hosts.installing import (
    Note,
    bridge_files,
    bridge_note,
    skills_for_the_model,
)
from selfsense.hosts.openclaw.instructions import (
    expanded,
    settings_path,
    skill_places,
    state_folder,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


# Running the `openclaw` command.

NOT_ON_PATH = (
    "openclaw is not on PATH. "
    "`selfsense install openclaw --dir DIR` assembles the plugin without it"
)
LONGEST_OUTPUT = 2000  # characters, from the end, where the cause is


def _run(*words: str) -> None:
    done = _attempt(*words)
    if done.returncode:
        output = (done.stdout + done.stderr).strip()[-LONGEST_OUTPUT:]
        raise Unusable(f"`openclaw {' '.join(words)}` failed:\n{output}")


def _attempt(*words: str, timeout: float | None = None) -> subprocess.CompletedProcess[str]:
    program = shutil.which("openclaw")
    if program is None:
        raise Unusable(NOT_ON_PATH)
    return subprocess.run(
        [program, *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
    )


def assemble(target: Path) -> None:
    if target.exists() and any(target.iterdir()) and not (target / "engine.json").exists():
        raise Unusable(f"{target} is not empty, and is not an earlier copy of this plugin")
    shutil.copytree(BUNDLED / "hooks" / "openclaw", target, dirs_exist_ok=True)
    for name, text in (bridge_files() | skills_for_the_model()).items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_text(text, encoding="utf-8")


# The `plugins` part of OpenClaw's settings.
# Any part of openclaw.json may come from another file, by rules that only the host knows for sure.

ACCESS_KEY = "plugins.entries.selfsense.hooks.allowConversationAccess"
GRANT = f"openclaw config set {ACCESS_KEY} true"
BLIND_WITHOUT_ACCESS = (
    "the goal, pins, topics, attention drift, unsaved instructions and all five senses"
)
INCLUDE = "$include"
IS_UNSET = "is valid but unset"  # how the host says that there is no such part
PATIENCE = 120  # seconds


def from_host() -> Json | None:
    """None if it cannot be asked, or gives no answer."""
    try:
        done = _attempt("config", "get", "plugins", "--json", timeout=PATIENCE)
        if done.returncode:
            return {} if IS_UNSET in done.stdout else None
        return mapping(json.loads(done.stdout))
    except (Unusable, OSError, ValueError, subprocess.TimeoutExpired):
        return None


def from_file() -> Json | None:
    """None if some of it may be in another file."""
    path = Path(settings_path())
    if not path.exists():
        return {}
    try:
        whole = mapping(json5.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise Unusable(f"{path} cannot be read: {error}") from error
    plugins = mapping(whole.get("plugins"))
    if INCLUDE in whole or _includes(plugins):
        return None
    return plugins


def our_entry(plugins: Json) -> Json:
    return mapping(mapping(plugins.get("entries")).get("selfsense"))


def conversation_access(plugins: Json) -> object:
    return mapping(our_entry(plugins).get("hooks")).get("allowConversationAccess")


def _includes(part: Json) -> bool:
    return INCLUDE in part or any(_includes(mapping(value)) for value in part.values())


def install(directory: Path | None, yes: bool) -> None:
    """Assemble the native plugin and install it."""
    if directory:
        assemble(directory)
        say(f"Assembled in {directory}. Once it is installed, it needs: {GRANT}")
        return
    target = Path(folder("cache"), "openclaw", "selfsense")
    confirm("Install the selfsense plugin in OpenClaw?", yes)
    plugins = from_host()
    if plugins is None:
        plugins = from_file()
    assemble(target)
    _run("plugins", "install", str(target), "--force", "--accept-capabilities")
    _settle_access(plugins, yes)
    say("Installed. Restart the gateway to load it; `selfsense doctor` checks it.")


def _settle_access(plugins: Json | None, yes: bool) -> None:
    why = f"Without allowConversationAccess these are blind: {BLIND_WITHOUT_ACCESS}."
    if plugins is None:  # it may be false, so it must not be overwritten
        say(f"OpenClaw did not give its settings, so they stay as they are. {why}")
        say(f"To grant it, run: {GRANT}")
        return
    access = conversation_access(plugins)
    if access is False:
        say(f"You have set allowConversationAccess to false, and it stays so. {why}")
    elif access is None:
        say(f"{why} With it, selfsense reads prompts and replies, on this machine only.")
        if yes or agrees("Grant allowConversationAccess?"):
            _run("config", "set", ACCESS_KEY, "true")


def uninstall(yes: bool) -> None:
    """Remove the OpenClaw plugin."""
    confirm("Remove the selfsense plugin from OpenClaw?", yes)
    _run("plugins", "uninstall", "selfsense", "--force")
    say("Removed. `selfsense forget` deletes what was stored.")


def skill_folders() -> list[Path]:
    [workspace] = workspaces()
    return [Path("skills"), *map(Path, skill_places(str(workspace)))]


def workspaces() -> list[Path]:
    return [Path(state_folder(), "workspace")]


# Is the OpenClaw plugin installed, is it allowed to see, and does its engine really run?

SUBJECT = "OpenClaw"
INSTALL = "Run `selfsense install openclaw`."
TRIAL = {"ctx": {"sessionKey": "doctor"}}


def notes() -> Iterator[Note]:
    try:
        plugins = _plugin_settings()
    except Unusable as error:
        yield Note(SUBJECT, str(error), "Correct the file.")
        return
    if plugins is None:
        yield from _without_settings()
        return
    entry = our_entry(plugins)
    engine = _engine_file(plugins)
    is_disabled = entry.get("enabled") is False
    if not engine and (not entry or is_disabled):  # uninstalling leaves a disabled entry
        return
    if is_disabled or "selfsense" not in (plugins.get("allow") or ["selfsense"]):
        text = "the plugin is disabled, or not in plugins.allow"
        yield Note(SUBJECT, text, "Run `openclaw plugins enable selfsense`.")
    yield from _permissions(plugins)
    yield bridge_note(SUBJECT, engine, "openclaw", TRIAL, INSTALL)


def _plugin_settings() -> dict[str, Any] | None:
    """The host takes seconds to start, so it is asked only if the file does not say."""
    plugins = from_file()
    return from_host() if plugins is None else plugins


def _without_settings() -> Iterator[Note]:
    if engine := _engine_file({}):
        text = "its settings include other files, and `openclaw config get plugins` gave no answer"
        yield Note(SUBJECT, text, "Put openclaw on PATH, and run `openclaw config validate`.")
        yield bridge_note(SUBJECT, engine, "openclaw", TRIAL, INSTALL)


def _engine_file(plugins: dict[str, Any]) -> Path | None:
    loaded = mapping(plugins.get("load")).get("paths") or []
    places = [Path(state_folder(), "extensions", "selfsense")]
    places += [Path(expanded(str(path))) for path in loaded]
    return next(filter(Path.is_file, (place / "engine.json" for place in places)), None)


def _permissions(plugins: dict[str, Any]) -> Iterator[Note]:
    access = conversation_access(plugins)
    if access is not True:
        state = "false" if access is False else "not set"
        blind = BLIND_WITHOUT_ACCESS
        text = f"allowConversationAccess is {state}, so these are blind: {blind}"
        yield Note(SUBJECT, text, f"If you want them, run `{GRANT}`.")
    if mapping(our_entry(plugins).get("hooks")).get("allowPromptInjection") is False:
        text = "allowPromptInjection is false, so prompts are not seen, and nothing is said at one"
        yield Note(SUBJECT, text, "Remove it from plugins.entries.selfsense.hooks.")
