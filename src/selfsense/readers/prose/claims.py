"""Which checks a sentence flatly says have passed."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.base.record import Record
from selfsense.readers.languages.english import claim_words
from selfsense.readers.prose.words import either, holds, spaced

CUES = ("pass", "green", "succe", "clean", "✅", "✓", "✔", "no ", "without", "fine")
TICKS = "✅✓✔"
NOUN = either(*claim_words.CHECK_NOUNS.values())
SUCCESS_AFTER_A_NOUN = (
    rf"(?= ({NOUN}) ((?:(?:{claim_words.BETWEEN}) ){{0,7}}?(?:{claim_words.SUCCESS}) )"
    rf"(?!(?:{claim_words.NOT_A_RESULT}) ))"
)
# A command in backticks, and then a word of success.
COMMAND_AND_SUCCESS = (
    rf"`([^`]{{3,200}})`[^\w`]{{1,8}}"
    rf"(?:(?:{claim_words.BETWEEN})\W{{1,3}}){{0,4}}(?:{claim_words.SUCCESS})\b"
)
CLAUSE_BREAK = r";| but | although | though | however "
LONGEST_SENTENCE = 400
QUALIFIER_REACH = 4  # words before the check's name


class PassClaim(Record):
    check: str = ""
    is_partial: bool = False  # it is about some of the tests or files: "the new tests pass"
    language: str = ""
    count: int = 0
    # If it names a command.
    tool: str = ""
    is_task: bool = False
    scope: list[str] = []


def pass_claims(sentence: str) -> list[PassClaim]:
    if sentence.startswith("[ ]") or not contains_any(sentence.lower(), CUES):
        return []
    if sentence.startswith("|") and sum(map(sentence.count, TICKS)) > 1:
        return []  # a table that compares things
    text = _without_quotations(sentence[:LONGEST_SENTENCE])
    for tick in TICKS:
        text = text.replace(tick, " pass ")
    clauses = re.split(CLAUSE_BREAK, text)
    return [
        claim for clause in clauses for claim in _about_commands(clause) or _about_checks(clause)
    ]


def _without_quotations(text: str) -> str:
    return " ".join(text.replace("“", '"').replace("”", '"').split('"')[::2])


def _about_commands(clause: str) -> list[PassClaim]:
    if "`" not in clause:
        return []
    from selfsense.readers.shell import checks
    from selfsense.readers.shell.command import Script

    found = []
    for match in re.finditer(COMMAND_AND_SUCCESS, clause):
        if holds(claim_words.UNASSERTED, spaced(clause[: match.start()])):
            continue
        rest = spaced(clause[match.end() :])
        for command in Script(match[1]).working:
            for run in checks.runs_in(command):
                claim = PassClaim(
                    check=run.check, tool=run.tool, is_task=run.is_task, scope=run.scope
                )
                claim.is_partial = holds(f"{claim_words.PART_AFTER}|files?", rest)
                found.append(claim)
    return found


def _about_checks(clause: str) -> list[PassClaim]:
    words = spaced(clause)
    found = {}
    for match in re.finditer(SUCCESS_AFTER_A_NOUN, words):
        before = words[: match.start(1)]
        check = _check_named(match[1])
        if not holds(claim_words.UNASSERTED, before):
            found[check] = _qualified(check, before, match[1], words[match.end(2) :])
    if contains_any(words, (" no ", " without ", " fine ", " all green ")):
        found = _clean_bills(words) | found
    return list(found.values())


def _clean_bills(words: str) -> dict[str, PassClaim]:
    found = {}
    for check, bill in claim_words.CLEAN_BILLS.items():
        match = re.search(rf" (?:{bill}) ", words)
        if match and not holds(claim_words.UNASSERTED, words[: match.start() + 1]):
            found[check] = PassClaim(check=check, is_partial=_narrows(words[match.end() :]))
    return found


def _check_named(noun: str) -> str:
    for check, nouns in claim_words.CHECK_NOUNS.items():
        if re.fullmatch(nouns, noun):
            return check
    return "any"


def _qualified(check: str, before: str, noun: str, after: str) -> PassClaim:
    """With what the words round the check's name say about its reach."""
    claim = PassClaim(check=check, is_partial=noun == "test" and not after.startswith("suite"))
    qualifiers = before.split()[-QUALIFIER_REACH:]
    if qualifiers[-1:] == ["test"]:  # as in "the test suite"
        qualifiers.pop()
    claim.language = _language_named([*qualifiers[-1:], noun])
    if claim.language and qualifiers and _language_named(qualifiers[-1:]):
        qualifiers.pop()
    if qualifiers and qualifiers[-1].isdecimal():
        claim.count = int(qualifiers.pop()[:6])
        claim.is_partial = qualifiers[-1:] != ["all"]
    elif qualifiers and not re.fullmatch(either(claim_words.WHOLE, NOUN), qualifiers[-1]):
        claim.is_partial = True
    claim.is_partial = claim.is_partial or _narrows(after)
    return claim


def _language_named(words: list[str]) -> str:
    for language, names in claim_words.CODE_LANGUAGES.items():
        if not set(names.split("|")).isdisjoint(words):
            return language
    return ""


def _narrows(after: str) -> bool:
    return after.startswith(tuple(f"{word} " for word in claim_words.PART_AFTER.split("|")))
