"""A tool's arguments, however a host spells them. Each host adds its tools' names and results."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.lists import contains_any
from selfsense.base.record import all_text, mapping, mappings, string
from selfsense.ledger.events import SkillLoad
from selfsense.parse.call import Edit
from selfsense.parse.paths import is_code_folder
from selfsense.parse.tool_use import ToolUse, in_its_folder, todo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.parse.call import Kind


COMMAND = ("cmd", "command")
FOLDER = ("workdir", "dir_path")
PATH = ("file_path", "filePath", "notebook_path", "absolute_path", "path")
REMOVED = ("old_string", "oldText", "oldString")
ADDED = ("new_source", "new_string", "newText", "newString")
PATCH = ("input", "command", "patchText")
SOUGHT = ("pattern", "query", "url", "glob")
JOB = ("task_id", "bash_id", "sessionId")
PART = ("offset", "limit", "start_line", "end_line")
TODOS = ("todos", "plan")  # a whole list
TODO = ("content", "step", "description")


def use_of(name: str, given: Json, kinds: dict[Kind, str], root: str) -> ToolUse:
    """`kinds` has the names of the host's own tools. Those of an extension begin with `mcp__`."""
    tool = name.rpartition("__")[2][:80]
    known = next((kind for kind, names in kinds.items() if name in names.split()), None)
    use = ToolUse(
        tool=tool, kind=known or _kind_of_extension(name.lower(), given), target=all_text(given)
    )
    # Where there is room for a secret under a name of its own.
    if not known or (known != "edit" and any(isinstance(each, dict) for each in given.values())):
        use.arguments = given
    if use.kind in READERS:
        READERS[use.kind](use, given, root)
    return use


def command_in(given: Json) -> str:
    """A line, or the words of one."""
    words = given.get("command")
    if not isinstance(words, list):
        return _first(given, COMMAND)
    if words[-2:-1] in (["-c"], ["-lc"], ["-Command"]):
        return string(words[-1])
    import shlex

    return shlex.join(map(string, words))


def _first(given: Json, spellings: tuple[str, ...]) -> str:
    return next(filter(None, map(string, map(given.get, spellings))), "")


def _kind_of_extension(name: str, given: Json) -> Kind:
    if "memor" in name and contains_any(
        name, ("add", "create", "save", "store", "write", "update")
    ):
        return "remember"
    if contains_any(name.rpartition("__")[2], ("search", "query", "list_")):
        return "search"
    return "shell" if isinstance(given.get("command"), str) else "other"


def _command(use: ToolUse, given: Json, root: str) -> None:
    use.target = in_its_folder(command_in(given), _first(given, FOLDER), root)
    use.detail = string(given.get("description"))


def _read(use: ToolUse, given: Json, root: str) -> None:
    use.target = _first(given, PATH)
    use.detail = all_text([given[name] for name in PART if name in given])


def _edit(use: ToolUse, given: Json, root: str) -> None:
    changes = mappings(given.get("edits")) or [given]
    removed, added = (
        "\n".join(_first(each, side) for each in changes) for side in (REMOVED, ADDED)
    )
    if "content" in given:
        use.edits = [Edit(path=_first(given, PATH), kind="write", added=string(given["content"]))]
    elif path := _first(given, PATH):
        use.edits = [Edit(path=path, removed=removed, added=added)]
    else:
        use.edits = _patched(given, _first(given, FOLDER) or root)
    use.target = use.edits[0].path if use.edits else ""
    use.detail = all_text([edit.added for edit in use.edits])


def _patched(given: Json, folder: str) -> list[Edit]:
    from selfsense.parse.diffs import edits_by_change, edits_in

    edits = edits_in(_first(given, PATCH))
    for path, change in mapping(given.get("changes")).items():
        edits += edits_by_change(path, mapping(change))
    return [edit.replace(path=os.path.normpath(os.path.join(folder, edit.path))) for edit in edits]


def _search(use: ToolUse, given: Json, root: str) -> None:
    place = _first(given, ("path", "dir_path"))
    sought = [*map(given.get, SOUGHT), "" if is_code_folder(place) else place]
    use.target = " ".join(filter(None, map(string, sought))) or use.target
    use.detail = f"{place.removeprefix(root)} {all_text(given.get('offset'))}"


def _wait(use: ToolUse, given: Json, root: str) -> None:
    use.target = use.job = _first(given, JOB)


def _plan(use: ToolUse, given: Json, root: str) -> None:
    use.detail = use.target
    for items in [given[name] for name in TODOS if isinstance(given.get(name), list)]:
        use.replaces_todos = True
        use.todos = [
            todo(str(number), _first(item, TODO), item.get("status"))
            for number, item in enumerate(mappings(items)[:30])
        ]


READERS = {
    "shell": _command,
    "read": _read,
    "edit": _edit,
    "search": _search,
    "wait": _wait,
    "plan": _plan,
}


# Finding a loaded skill's text in its file, so that a finding can name the line.

LARGEST = 100_000


def load(name: str, path: str, body: str | None = None) -> SkillLoad | None:
    """With no `body`, the whole file; None if there is neither."""
    text = text_of(path)
    if body is not None:
        body = body[:LARGEST].lstrip("\r\n")
        return SkillLoad(name=name, path=path, text=body, first_line=_first_line(body, text))
    if text:
        return SkillLoad(name=name, path=path, text=text, first_line=1)
    return None


def text_of(path: str) -> str:
    data = files.read(path, LARGEST) if os.path.isfile(path) else b""
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _first_line(body: str, text: str) -> int:
    lines = text.split("\n")
    opening = body.partition("\n")[0].rstrip("\r")
    if opening and opening in lines:
        return lines.index(opening) + 1
    return 0
