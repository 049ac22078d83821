"""A host's JSON file of hooks: reading it strictly, and adding or removing only our entries."""

from __future__ import annotations

import json
import re
import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from selfsense.base.fields import mapping
from selfsense.base.libraries import RUN
from selfsense.base.system import portable
from selfsense.base.user_files import Unusable, back_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


MARK = "# selfsense"  # ends each of our commands
# A hook that starts always exits 0, so the shell says this only if none could. It is part of a
# command that Codex has been told to trust, so a new wording would switch that hook off.
CANNOT_START = (
    "selfsense is off: it could not start Python 3.10 or later. "
    "Install one, or install selfsense again if it has moved."
)

OR_SAY_IT_IS_OFF = f" || echo {shlex.quote(json.dumps({'systemMessage': CANNOT_START}))}"
FIRST_INDENT = re.compile(r"\n([ \t]+)\S")
USUAL_INDENT = "  "
VACANT: Json = {"hooks": []}


def read(path: Path) -> tuple[str, Json]:
    """The file's text, and the settings in it."""
    if not path.exists():
        return "", {}
    try:
        text = path.read_bytes().decode("utf-8-sig")
        settings = _parse(text)
    except UnicodeDecodeError as error:
        raise Unusable(f"{path} is not UTF-8 (perhaps UTF-16); save it as UTF-8") from error
    except json.JSONDecodeError as error:
        raise Unusable(f"{path}:{_syntax_problem(error)}") from error
    except (ValueError, RecursionError) as error:
        raise Unusable(f"{path}: {error}") from error
    if not _is_well_formed(settings):
        raise Unusable(f"{path} must be an object whose `hooks` maps events to lists")
    return text, settings


def _parse(text: str) -> Any:
    if not text.strip():
        return {}
    return json.loads(text, object_pairs_hook=_without_repeats)


def _is_well_formed(settings: object) -> bool:
    if not isinstance(settings, dict):
        return False
    hooks = settings.get("hooks", {})
    return isinstance(hooks, dict) and all(isinstance(groups, list) for groups in hooks.values())


def _syntax_problem(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :]
    line = error.lineno
    # Python 3.13 names a trailing comma and points at it. Older ones point at what follows it.
    closes_after_comma = before.endswith(",") and rest[:1] in "}]"
    if closes_after_comma or "trailing comma" in error.msg:
        if not rest.startswith(","):
            line = before.count("\n") + 1
        return f"{line}: line {line} ends in a trailing comma, which JSON does not allow"
    cause = error.msg.lower()
    if rest.startswith(("//", "/*")):
        cause = "a comment, which JSON does not allow"
    return f"{line}: line {line} is not valid JSON: {cause}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """Writing back an object with a repeated key would lose one of the two."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"the key {key!r} appears twice")
    return dict(pairs)


def render(settings: Json, like: str) -> str:
    """With the indentation and line ends of the text that it replaces."""
    indented = FIRST_INDENT.search(like)
    indent = indented[1] if indented else USUAL_INDENT
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    # A lone surrogate goes back to its escape.
    text = text.encode("utf-8", "backslashreplace").decode()
    if "\r\n" in like:
        return text.replace("\n", "\r\n")
    return text


def back_up_unchanged(path: Path, text: str) -> Path | None:
    """Refuses if it no longer has that text. Returns the backup, if there is a file to back up."""
    text_now, _ = read(path)
    if text_now != text:
        raise Unusable(f"{path} has changed meanwhile; run this again")
    return back_up(path) if path.exists() else None


def installed_launcher() -> str:
    return shlex.join([portable(sys.executable), "-I", "-S", portable(RUN), "hook"])


def is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and str(handler.get("command")).endswith(MARK)


def our_hooks(settings: Json) -> dict[str, list[str]]:
    """Our commands, by event."""
    found: dict[str, list[str]] = {}
    for event, groups in settings.get("hooks", {}).items():
        for group in groups:
            for handler in filter(is_ours, _handlers(group)):
                found.setdefault(event, []).append(handler["command"])
    return found


def _handlers(group: object) -> list[Any]:
    handlers = mapping(group).get("hooks")
    return handlers if isinstance(handlers, list) else []


def groups_of(rows: list[tuple[str, str, str, int]]) -> dict[str, list[Json]]:
    """One group for each event, from each handler's event, matcher, command and timeout."""
    groups: dict[str, Json] = {}
    for event, matcher, command, timeout in rows:
        group = groups.setdefault(event, {"matcher": matcher} if matcher else {})
        handler = {"type": "command", "command": f"{command}; exit 0 {MARK}", "timeout": timeout}
        group.setdefault("hooks", []).append(handler)
    return {event: [group] for event, group in groups.items()}


def rewired(settings: Json, ours: dict[str, list[Json]], keeps_places: bool = False) -> Json:
    """With these in place of whatever hooks of ours it had. Only what held nothing else goes.

    Codex knows a trusted hook by the position of its group, so there none of theirs may move up.
    """
    hooks = dict(settings.get("hooks", {}))
    for event in our_hooks(settings) | ours:
        hooks[event] = _groups(hooks.get(event, []), ours.get(event, []), keeps_places)
        if not hooks[event]:
            del hooks[event]
    changed = settings | {"hooks": hooks}
    if not hooks and not (keeps_places and "hooks" in settings) and settings.get("hooks") != {}:
        del changed["hooks"]
    return changed


def _groups(present: list[Any], ours: list[Json], keeps_places: bool) -> list[Any]:
    groups = list(map(_without_ours, present))
    for group in ours:
        if VACANT in groups:
            groups[groups.index(VACANT)] = group
        else:
            groups.append(group)
    while groups[-1:] == [VACANT]:
        groups.pop()
    return [group for group in groups if keeps_places or group is not VACANT]


def _without_ours(group: Any) -> Any:
    theirs = [handler for handler in _handlers(group) if not is_ours(handler)]
    if theirs == _handlers(group):
        return group
    return group | {"hooks": theirs} if theirs else VACANT
