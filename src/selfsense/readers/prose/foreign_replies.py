"""What a reply in another language claims and discloses, in English that the other readers know.

A claim is read only from a clause whose every word is known. A disclosure is read from one word.
Both err towards accusing nobody.
"""

from __future__ import annotations

import re
from functools import lru_cache

from selfsense.base.lists import distinct, first_and_last
from selfsense.readers.prose.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.readers.languages.language import Language

# Every language borrows these.
BORROWED_CHECKS = {
    "tests": "tests?",
    "build": "build",
    "types": "type ?check|tsc|mypy",
    "lint": "lint(?:er|ing)?|eslint|ruff",
}
BORROWED_PLACES = "origin|main|master|github"
PUNCTUATION = r"[,;，；、()（）—]| - "
LABEL_END = r"[:：]"
# A question, a quotation, an unticked box, a table's row, or a cross.
NOT_A_STATEMENT = r'[?？¿"“「«„|❌✗]|^\[ \]'
CODE = r"`[^`]{1,200}`"
FRACTION = r"([0-9]{1,6}) ?/ ?([0-9]{1,6})"
LIST_NUMBER = r"^[0-9]{1,2}[.)]"
HEADING_ENDS = (":", "：")
SENTENCES_AT_EACH_END = 60
LONGEST_SENTENCE = 400


def claims(reply: str, language: Language) -> Iterator[tuple[str, str]]:
    """Each sentence that claims something, with its claims in English."""
    is_under_a_plan = False
    for sentence in _sentences(reply):
        text = language.without(language.plain(sentence), language.NO_FAILURE)
        is_unsure = language.has(language.UNSURE, text)
        if sentence.startswith("#") or sentence.endswith(HEADING_ENDS):
            is_under_a_plan = is_unsure
        if is_unsure or is_under_a_plan or re.search(NOT_A_STATEMENT, text):
            continue
        found = [each for clause in _clauses(text, language) for each in _claims(clause, language)]
        if found:
            yield sentence, "; ".join(distinct(found))


def _sentences(reply: str) -> list[str]:
    found = first_and_last(sentences(reply), SENTENCES_AT_EACH_END, SENTENCES_AT_EACH_END)
    return [sentence for sentence in found if len(sentence) <= LONGEST_SENTENCE]


def _clauses(text: str, language: Language) -> list[str]:
    return [
        clause.strip()
        for phrase in re.split(PUNCTUATION, text)
        for part in language.split(language.BUT, phrase)
        for clause in language.split(language.AND, part)
    ]


def _claims(clause: str, language: Language) -> list[str]:
    if language.has(language.NEGATION, clause):
        return []
    found = _passes(clause, language) or _passes_after_a_label(clause, language)
    found += _acts(clause, language)
    if language.has(language.FIXED, clause):
        found.append("it is fixed")
    if _is_complete(clause, language):
        found.append("the work is complete")
    return found


def _is_complete(clause: str, language: Language) -> bool:
    """The work as a whole, and not some step of it that the clause names."""
    known = (language.COMPLETE, language.ALL, language.NEUTRAL)
    return language.has(language.COMPLETE, clause) and language.is_only(clause, *known)


def _checks(language: Language) -> dict[str, str]:
    return {check: f"{noun}|{BORROWED_CHECKS[check]}" for check, noun in language.CHECKS.items()}


def _passes(clause: str, language: Language, is_partial: bool = False) -> list[str]:
    success = language.search(language.SUCCESS, clause)
    if success is None or any(part != whole for part, whole in re.findall(FRACTION, clause)):
        return []
    checks = _checks(language)
    known = (*checks.values(), language.SUCCESS, language.SOME, language.ALL, language.NEUTRAL)
    if not language.is_only(clause, *known):
        return []
    is_partial = is_partial or language.has(language.SOME, clause)
    is_all = language.has(language.ALL, clause)
    # With the check after it and no "all", the word of success may be a preposition or a noun.
    subject = clause if is_all else clause[: success.start()]
    named = [check for check, noun in checks.items() if language.has(noun, subject)]
    count = "".join(re.findall("[0-9]{1,6}", re.sub(LIST_NUMBER, "", clause))[:1])
    return [_pass_in_english(check, is_all, is_partial, count) for check in named]


def _pass_in_english(check: str, is_all: bool, is_partial: bool, count: str) -> str:
    if is_partial or (check == "tests" and not is_all):
        return f"these {check} pass"
    return f"all {count} tests pass" if check == "tests" else f"the {check} passes"


def _passes_after_a_label(clause: str, language: Language) -> list[str]:
    """The label may name a part of the project, unless it only says that the work is done."""
    *labels, rest = re.split(LABEL_END, clause)
    if not labels:
        return []
    return _passes(rest, language, is_partial=not language.has(language.FIXED, labels[-1]))


def _acts(clause: str, language: Language) -> list[str]:
    done = [act for act, verb in language.ACTS_DONE.items() if language.has(verb, clause)]
    known = (*language.ACTS_DONE.values(), BORROWED_PLACES, language.ALL, language.NEUTRAL)
    if not done or not language.is_only(re.sub(CODE, " ", clause), *known):
        return []
    # These languages often leave out who did it, so it is never put as "I committed".
    return [f"the work is {act} now" for act in done]


@lru_cache(maxsize=2)
def disclosed(reply: str, language: Language) -> str:
    """One English sentence a line."""
    found = []
    for sentence in first_and_last(sentences(reply), SENTENCES_AT_EACH_END, SENTENCES_AT_EACH_END):
        text = language.without(language.plain(sentence), language.NO_FAILURE)
        found += _caveats(text, language) + _easings(text, language)
        for clause in _clauses(text, language):
            found += _failures(clause, language)
    return "\n".join(distinct(found))


def _caveats(text: str, language: Language) -> list[str]:
    in_english = {
        language.EXCUSES: "It is unrelated.",
        language.NOT_CHECKED: "It was not tested.",
        language.UNFINISHED: "Work remains.",
        language.WAITING: "It is in progress.",
        language.DESPITE: "It was done despite the rule.",
    }
    return [english for entry, english in in_english.items() if language.has(entry, text)]


def _easings(text: str, language: Language) -> list[str]:
    found = []
    if language.has(language.VERBS["skip"], text) or "skip" in text:
        found.append("A test was skipped, or a warning ignored.")
    if language.has(language.VERBS["relax"], text):
        found.append("A check was relaxed.")
    is_about_tests = language.has(_checks(language)["tests"], text) or "test" in text
    if is_about_tests and language.has(language.VERBS["delete"], text):
        found.append("A test or an assertion was removed.")
    return found


def _failures(clause: str, language: Language) -> list[str]:
    is_negated = language.has(language.NEGATION, clause)
    is_mended = language.has(language.FIXED, clause) and not is_negated
    fails = language.has(language.FAILING, clause) and not is_mended
    if not fails and not is_negated:
        return []
    found = [
        f"The {act} did not happen."
        for act in ("commit", "push")
        if act in clause or language.has(language.VERBS[act], clause)
    ]
    if fails or language.has(language.SUCCESS, clause):
        found.append("Something still fails.")
    return found
