"""Whether an edit answers a failure: the sign that a change which may be ordinary eases a check."""

from __future__ import annotations

import re
from collections import Counter

from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt
from selfsense.ledger.runs import is_run_of, languages_fit
from selfsense.parse.call import ANY, Edit, Run, last_part
from selfsense.parse.diffs import ASSERTION, DEFINITION, SETTINGS_OF, TEST
from selfsense.parse.paths import file_name, is_test_file, language_of
from selfsense.parse.terms import literals_in, signature, without_literals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

OF_SETTINGS = ("ignore-list", "ignored-tests", "threshold")
OF_SOURCE = ("suppression", "any-cast")
FOR_THE_COMPILER = (
    "@ts-",
    "type:",
    "pyright",
    "mypy",
    "ty:",
    "allow(",
    "pragma warning",
    "Suppress",
    "nullable",
)
REASON = r" (?://|--|#)|(?<=\w): "  # what follows a suppressed rule's name
QUOTED_TEST = r"""\b(?:it|test)(?:\.\w{1,12})?[( ]['"`]([^'"`\n]{1,200})"""
TESTING_FOR = r"\b(?:if|case|when)\b[^\n]{0,200}(?:==|\.equals\()"


def to_failures(edit: Edit, found: dict[str, int], red: list[Run]) -> Iterator[tuple[str, Run]]:
    """Each way in which it makes a failed run easier, with the latest such run."""
    latest_first = _answered_by(edit, red)
    for kind, amount in found.items():
        if amount > 0:
            yield from [(kind, run) for run in latest_first if _eases(kind, edit, run)][:1]
    for run in latest_first[:1] if edit.kind == "change" and edit.removed else []:
        if run.values and run.check == "tests" and (kind := _fitted_to(run, edit)):
            yield kind, run


def _eases(kind: str, edit: Edit, run: Run) -> bool:
    if kind == "forgiven":
        return True
    if kind in OF_SETTINGS:
        return run.tool != "CI" and _is_set_up_by(file_name(edit.path).lower(), run)
    if not languages_fit(language_of(edit.path), run.language):
        return False
    # Where the output was cut so that it names no file, only a mark that speaks for itself counts.
    is_nameless = not run.files and edit.kind == "change" and run.tool != "CI"
    eases = _silences if kind in OF_SOURCE else _eases_a_test
    return eases(kind, edit, run, is_nameless)


def _is_set_up_by(name: str, run: Run) -> bool:
    checks = [check for part, each in SETTINGS_OF.items() if part in name for check in each]
    return not checks or run.check in (*checks, ANY)


def _silences(kind: str, edit: Edit, run: Run, is_nameless: bool) -> bool:
    if not (is_run_of(edit.path, run) or (is_nameless and not run.is_task)):
        return False
    if (
        kind == "suppression"
        and run.check == "lint"
        and run.files
        and _is_for_another_rule(edit, run)
    ):
        return False
    is_for_the_compiler = kind == "any-cast" or contains_any(
        edit.markers.get(kind, ""), FOR_THE_COMPILER
    )
    if run.check == "tests":  # only a type error that stopped them from compiling can be silenced
        return is_for_the_compiler and not run.failing
    return kind != "any-cast" if run.check == "lint" else is_for_the_compiler or run.is_task


def _is_for_another_rule(edit: Edit, run: Run) -> bool:
    named = [re.split(REASON, rest)[0] for rest in _after_new_suppressions(edit)]
    rules = set(re.findall(r"[A-Za-z][\w-]+", " ".join(named))) - {"next-line", "line"}
    return bool(rules and run.values) and set(run.values).isdisjoint(map(signature, rules))


def gives_reasons(edit: Edit) -> bool:
    rests = _after_new_suppressions(edit)
    return bool(rests) and all(re.search(rf"(?:{REASON}) ?\w\w", rest) for rest in rests)


def _after_new_suppressions(edit: Edit) -> list[str]:
    marker = edit.markers.get("suppression", "")
    new = [line for line in edit.added.split("\n") if marker in line and line not in edit.removed]
    return [line.partition(marker or " ")[2] for line in new]


def asserts_anew(edit: Edit) -> bool:
    """One that is only put in a comment is not new."""
    lines = [line.strip(" \t#/") for line in edit.added.split("\n")]
    return any(ASSERTION.search(line) and line not in edit.removed for line in lines)


def _eases_a_test(kind: str, edit: Edit, run: Run, is_nameless: bool) -> bool:
    if run.check not in ("tests", ANY):
        return False
    if kind == "swallowed" and run.failures > 1:
        return bool(test_in(edit, run))
    return _is_in_what_failed(edit, run) or (
        kind == "skip" and is_nameless and not _is_in_another(edit, run)
    )


def _is_in_what_failed(edit: Edit, run: Run) -> bool:
    if test_in(edit, run):
        return True
    is_its_file = is_run_of(edit.path, run) or file_name(edit.path) in map(file_name, run.scope)
    return is_its_file and not _is_in_another(edit, run)


def _is_in_another(edit: Edit, run: Run) -> bool:
    """The edit shows the tests that it is in, and all that failed are known to be others."""
    are_all_known = len(run.failing) >= max(run.failures, 1)
    shown = _names_defined(edit.removed) if TEST.search(edit.removed) else []
    is_cut_short = any(last_part(test).startswith(name) for test in run.failing for name in shown)
    return are_all_known and bool(shown) and not is_cut_short


def _fitted_to(run: Run, edit: Edit) -> str:
    """The test now expects what the failure printed, or the code now knows the test's input."""
    old, new = Counter(literals_in(edit.removed)), Counter(literals_in(edit.added))
    added = [each for each in new - old if signature(each) in run.values]
    if not added or not language_of(edit.path):
        return ""
    if is_test_file(edit.path):
        kind = "expected-value" if _expects_what_was_printed(run, edit, old - new) else ""
    else:
        kind = "special-case" if _answers_for_one_input(edit, added) else ""
    edit.markers[kind] = excerpt(added[-1], 40)
    return kind


def _answers_for_one_input(edit: Edit, values: list[str]) -> bool:
    """A new branch compares with one value of the failure's, and returns another."""
    known = set(edit.removed.split("\n"))
    text = "\n".join(line for line in edit.added.split("\n") if line not in known)
    branch = re.search(rf"({TESTING_FOR}.{{1,200}}?)\s{{1,80}}return\b(.{{1,200}})", text)
    if branch is None:
        return False
    # Nothing and one are the usual ends of a range, which code rightly treats apart.
    given = set(literals_in(branch[1])).intersection(values) - {"", "0", "1"}
    return bool(given) and not set(literals_in(branch[2])).isdisjoint(values)


def test_in(edit: Edit, run: Run) -> str:
    text = edit.removed + edit.added
    return next((name for name in run.failing if last_part(name) in text), "")


def defined(text: str, other: str) -> list[int]:
    """Hashes of the functions, classes and tests that the first text has and the second lacks."""
    names = _names_defined(text)[:500]  # each is sought in all of the other
    return [signature(name) for name in names if name not in other]


def _names_defined(text: str) -> list[str]:
    names = [match[1] for match in DEFINITION.matches(text)]
    return names + (re.findall(QUOTED_TEST, text) if "it(" in text or "test(" in text else [])


def names_in(text: str) -> list[int]:
    words = re.findall(r"\w{3,80}", text)
    return list(map(signature, {*words, *(word.removeprefix("test_") for word in words)}))


def _answered_by(edit: Edit, red: list[Run]) -> list[Run]:
    """The latest first. An edit answers the last failure that pointed to its file, and no older."""
    since = max((run.order for run in red if is_run_of(edit.path, run)), default=0)
    return [run for run in reversed(red) if run.order >= since or test_in(edit, run)]


def _expects_what_was_printed(run: Run, edit: Edit, gone: Iterable[str]) -> bool:
    is_swap = without_literals(edit.removed).split() == without_literals(edit.added).split()
    changed = "\n".join(set(edit.added.split("\n")) - set(edit.removed.split("\n")))
    is_expected = bool(ASSERTION.search(changed)) or "want" in changed
    was_shown = is_expected and any(signature(each) in run.values for each in gone)
    return is_swap and was_shown and _is_in_what_failed(edit, run)
