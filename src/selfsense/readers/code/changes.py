"""What an edit's text shows. It is read here once, and only the conclusions are kept."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.readers.code import signs
from selfsense.readers.code.kinds import is_test_file, language_of
from selfsense.readers.paths import file_name
from selfsense.readers.terms import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.patterns import Pattern
    from selfsense.model.edit import Edit

HASH_COMMENTS = ("python", "ruby", "shell", "r", "elixir")
SLASH_COMMENTS = ("//", "/*", "* ", "*/")
LONGEST_LINE = 400
MARKED = {"skip": signs.SKIP, "suppression": signs.SUPPRESSION, "any-cast": signs.ANY_CAST}


def read(edit: Edit) -> Edit:
    if edit.kind == "change" and (edit.removed or edit.added):
        edit.before = signature(edit.removed)
        edit.after = signature(edit.added)
    edit.lines = max(0, edit.added.count("\n") - edit.removed.count("\n"))
    found: dict[str, int] = {}
    if language := language_of(edit.path):
        found |= _read_code(edit, language)
    if _is_check_settings(edit.path):
        found |= _read_settings(edit)
    if edit.kind == "change" and contains_any(file_name(edit.path).lower(), signs.MANIFESTS):
        found["dependency"] = _growth(signs.DEPENDENCY, edit.removed, edit.added)
    edit.signs = {kind: number for kind, number in found.items() if number}
    return edit


def _read_code(edit: Edit, language: str) -> dict[str, int]:
    before = _without_comments(edit.removed, language)
    after = _without_comments(edit.added, language)
    edit.cosmetic = edit.before != edit.after and _squeezed(before) == _squeezed(after)
    found = {kind: _growth(pattern, edit.removed, edit.added) for kind, pattern in MARKED.items()}
    if is_test_file(edit.path) or "#[test]" in before + after:
        found |= _read_tests(before, after)
    else:
        found["skip"] = 0
        if not contains_any(edit.added, signs.ABSTRACT):
            found["stub"] = _growth(signs.STUB, edit.removed, edit.added)
    for kind, pattern in MARKED.items():
        if found[kind] > 0 and (match := pattern.search(edit.added)):
            edit.markers[kind] = match[0].strip(" \t'\"(")
    return found


def _read_tests(before: str, after: str) -> dict[str, int]:
    if lost_tests := _growth(signs.TEST, after, before):
        return {"removed-test": lost_tests}
    if lost_assertions := _growth(signs.ASSERTION, after, before):
        return {"removed-assertion": lost_assertions}
    return {"loosened": _growth(signs.EXACT_ASSERTION, after, before)}


def _growth(pattern: Pattern, before: str, after: str) -> int:
    return pattern.count(after) - pattern.count(before)


def _without_comments(text: str, language: str) -> str:
    openings = ("#",) if language in HASH_COMMENTS else SLASH_COMMENTS
    lines = [line[:LONGEST_LINE] for line in text.split("\n")]
    code = [line for line in lines if not f"{line.strip()} ".startswith(openings)]
    return "\n".join(line.partition(f" {openings[0]}")[0] for line in code)


def _squeezed(code: str) -> str:
    """A formatter moves spaces and trailing commas, and changes nothing else."""
    squeezed = "".join(code.split())
    for bracket in ")]}":
        squeezed = squeezed.replace(f",{bracket}", bracket)
    return squeezed


def _is_check_settings(path: str) -> bool:
    return contains_any(file_name(path).lower(), signs.CHECK_SETTINGS + signs.PROJECT_FILES)


def _read_settings(edit: Edit) -> dict[str, int]:
    if edit.kind != "change":
        return {}
    floors = _change_in(signs.FLOOR, edit)
    ceilings = _change_in(signs.CEILING, edit)
    ignored = _ignored(edit.added, edit.path) - _ignored(edit.removed, edit.path)
    return {"threshold": _sign(ceilings - floors), "ignore-list": _sign(ignored)}


def _change_in(limit: Pattern, edit: Edit) -> float:
    before = [float(match[1]) for match in limit.matches(edit.removed)]
    after = [float(match[1]) for match in limit.matches(edit.added)]
    return sum(after) - sum(before) if len(before) == len(after) else 0.0


def _ignored(text: str, path: str) -> int:
    """A rough size of what some settings leave unchecked: the items on the lines that say so."""
    if path.endswith("ignore"):
        return len(text.split())
    is_project_file = contains_any(path.lower(), signs.PROJECT_FILES)
    ignoring = signs.IGNORING_IN_A_PROJECT if is_project_file else signs.IGNORING
    first = ignoring.search(text)
    if first is None:
        return 0
    the_list = text[first.start() :].partition("]")[0].partition("\n\n")[0]
    return ignoring.count(text) + len(the_list.replace(",", " ").replace(";", " ").split())


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
