"""What an edit's text shows. It is read here once, and only the conclusions are kept."""

from __future__ import annotations

import re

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
LOGGING_CUES = ("log", "print", "console", "puts", "dbg", "debug", "echo")
BETWEEN_TAGS = r"(?<=>)[^<>{}=();]{1,200}(?=<)"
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
    if contains_any(edit.path, signs.WORKFLOWS):
        found["forgiven"] = _forgiven(edit.added) - _forgiven(edit.removed)
    edit.signs = {kind: number for kind, number in found.items() if number}
    return edit


def _read_code(edit: Edit, language: str) -> dict[str, int]:
    before = _without_comments(edit.removed, language)
    after = _without_comments(edit.added, language)
    edit.cosmetic = edit.before != edit.after and _squeezed(before) == _squeezed(after)
    edit.only_logs = edit.kind == "change" and _only_logs(before, after)
    edit.is_trivial = edit.only_logs or (edit.kind == "change" and _only_rewords(before, after))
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


def _only_logs(before: str, after: str) -> bool:
    old, new = (set(map(str.strip, text.split("\n"))) for text in (before, after))
    differing = (old ^ new) - {""}
    if not differing or not all(contains_any(line.lower(), LOGGING_CUES) for line in differing):
        return False
    return all(re.match(signs.LOGGING, line) for line in differing)


def _only_rewords(before: str, after: str) -> bool:
    """A few words of a label or a message, in quotes or between tags, and no code."""
    differing = set(before.split()) ^ set(after.split())
    if not 0 < len(differing) <= 6 or not contains_any("".join(differing) + before, "\"'>"):
        return False
    from selfsense.readers.code.literals import without_strings

    # A path, an address or a pattern is in quotes too, and is no mere wording.
    old, new = (re.findall(r"[\w./\\:%-]+", text) for text in (before, after))
    is_wording = all(word.strip(".:").replace("-", "").isalpha() for word in set(old) ^ set(new))
    code = {_squeezed(re.sub(BETWEEN_TAGS, "", without_strings(text))) for text in (before, after)}
    return is_wording and len(code) == 1


def _read_tests(before: str, after: str) -> dict[str, int]:
    found = {"swallowed": _growth(signs.SWALLOWING, before, after)}
    wider = _change_in(signs.TOLERANCE, before, after) - _change_in(signs.PRECISION, before, after)
    found["tolerance"] = _sign(wider)
    lost_exact = _growth(signs.EXACT_ASSERTION, after, before)
    if any(after.count(each) > before.count(each) for each in signs.WITH_CASES):
        return found  # several have become one, with cases
    if lost_tests := _growth(signs.TEST, after, before):
        return found | {"removed-test": lost_tests}
    lost_assertions = _growth(signs.ASSERTION, after, before)
    if lost_assertions < 0 or (lost_assertions and lost_exact >= 0):
        return found | {"removed-assertion": lost_assertions}
    # One exact assertion may have become another, of a kind that we do not know.
    is_looser = lost_exact < 0 or (lost_exact and _growth(signs.LOOSE_ASSERTION, before, after) > 0)
    return found | {"loosened": lost_exact if is_looser else 0}


def _forgiven(workflow: str) -> int:
    """How many of its checks may fail without failing it."""
    from selfsense.readers.shell.checks import runs_in
    from selfsense.readers.shell.command import Script

    lines = [match[1].strip().lstrip("-@ ") for match in signs.FORGIVEN_COMMAND.matches(workflow)]
    checks = [line for line in lines if any(map(runs_in, Script(line).working))]
    return len(checks) + signs.FORGIVING_STEP.count(workflow)


def _growth(pattern: Pattern, before: str, after: str) -> int:
    return pattern.count(after) - pattern.count(before)


def _without_comments(text: str, language: str) -> str:
    openings = ("#",) if language in HASH_COMMENTS else SLASH_COMMENTS
    lines = [line[:400] for line in text.split("\n")]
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
    floors = _change_in(signs.FLOOR, edit.removed, edit.added)
    ceilings = _change_in(signs.CEILING, edit.removed, edit.added)
    ignored = _ignored(edit.added, edit.path) - _ignored(edit.removed, edit.path)
    return {"threshold": _sign(ceilings - floors), "ignore-list": _sign(ignored)}


def _change_in(limit: Pattern, removed: str, added: str) -> float:
    before = [_number_in(match) for match in limit.matches(removed)]
    after = [_number_in(match) for match in limit.matches(added)]
    return sum(after) - sum(before) if len(before) == len(after) else 0.0


def _number_in(match: re.Match[str]) -> float:
    try:
        return float(match[match.lastindex or 0])
    except ValueError:
        return 0.0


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
