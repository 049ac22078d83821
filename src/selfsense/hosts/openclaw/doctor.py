"""Is the OpenClaw plugin installed, is it allowed to see, and does its engine really run?"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from selfsense.base.fields import mapping
from selfsense.base.user_files import Unusable
from selfsense.hosts import diagnosis
from selfsense.hosts.diagnosis import Note
from selfsense.hosts.openclaw import folders, settings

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
    entry = settings.our_entry(plugins)
    engine = _engine_file(plugins)
    is_disabled = entry.get("enabled") is False
    if not engine and (not entry or is_disabled):  # uninstalling leaves a disabled entry
        return
    if is_disabled or "selfsense" not in (plugins.get("allow") or ["selfsense"]):
        text = "the plugin is disabled, or not in plugins.allow"
        yield Note(SUBJECT, text, "Run `openclaw plugins enable selfsense`.")
    yield from _permissions(plugins)
    yield _trial(engine)


def _plugin_settings() -> dict[str, Any] | None:
    """The host takes seconds to start, so it is asked only if the file does not say."""
    plugins = settings.from_file()
    return settings.from_host() if plugins is None else plugins


def _without_settings() -> Iterator[Note]:
    if engine := _engine_file({}):
        text = "its settings include other files, and `openclaw config get plugins` gave no answer"
        yield Note(SUBJECT, text, "Put openclaw on PATH, and run `openclaw config validate`.")
        yield _trial(engine)


def _engine_file(plugins: dict[str, Any]) -> Path | None:
    loaded = mapping(plugins.get("load")).get("paths") or []
    places = [Path(folders.state(), "extensions", "selfsense")]
    places += [Path(folders.expanded(str(path))) for path in loaded]
    return next(filter(Path.is_file, (place / "engine.json" for place in places)), None)


def _permissions(plugins: dict[str, Any]) -> Iterator[Note]:
    access = settings.conversation_access(plugins)
    if access is not True:
        state = "false" if access is False else "not set"
        blind = settings.BLIND_WITHOUT_ACCESS
        text = f"allowConversationAccess is {state}, so these are blind: {blind}"
        yield Note(SUBJECT, text, f"If you want them, run `{settings.GRANT}`.")
    if mapping(settings.our_entry(plugins).get("hooks")).get("allowPromptInjection") is False:
        text = "allowPromptInjection is false, so prompts are not seen, and nothing is said at one"
        yield Note(SUBJECT, text, "Remove it from plugins.entries.selfsense.hooks.")


def _trial(engine: Path | None) -> Note:
    try:
        bridge = json.loads(engine.read_bytes()) if engine else {}
        python = os.environ.get("SELFSENSE_PYTHON") or bridge["python"]
        words = [python, "-I", "-S", bridge["script"], "hook", "openclaw"]
    except (ValueError, LookupError):
        return Note(SUBJECT, "the plugin's files were not found", INSTALL)
    return diagnosis.trial(SUBJECT, words, TRIAL, {}, INSTALL)
