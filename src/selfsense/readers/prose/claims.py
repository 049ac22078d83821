"""Which checks a sentence flatly says have passed."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.base.record import Record
from selfsense.readers.prose.words import either, holds, spaced

CHECK_NOUNS = {
    "tests": "tests?|specs|suites?|pytest|jest|vitest|rspec",
    "build": "builds?|compiles|compilation",
    "types": "type ?check(?:s|ing|er)?|types|typescript|tsc|mypy|pyright",
    "lint": "lint(?:er|ers|ing|s)?|ruff|eslint|clippy|biome|rubocop",
    "any": "(?<=all )checks|everything",
}
SUCCESS = "pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?"
# What may stand between a check and its success, as in "tests and lint are now all green".
BETWEEN = (
    "all|are|is|now|still|and|also|both|the|have|has|were|was|runs?|ran|completed?s?|came|back"
    "|comes|checks?|unit|integration|e2e|tests?|suite|lint(?:er|ing)?|build|typecheck|types?|they"
    "|again|continue|to|fully|[0-9]{1,6}"
)
# After these, "passes" is a verb with an object, or the claim has a condition.
NOT_A_RESULT = (
    "an?|the|it|through|up|fail|before|if|when|once|on main|on ci|in ci|on master|without my"
)
CLEAN_BILLS = {
    "tests": "no (?:test failures|failing tests)",
    "build": "no (?:build|compile) errors|(?:compiles|builds) (?:without errors|fine)",
    "types": "no (?:type|typescript) errors",
    "lint": "no lint(?:ing)? (?:errors|issues|warnings)",
    "any": "all green",
}
# Before a claim, these make it a forecast, a denial or somebody else's word.
UNASSERTED = (
    "should|will|would|could|can|may|might|if|once|until|unless|when|whether|ensure|ensures|make "
    "sure"
    "|verify|confirm|to get|to make|to "
    "keep|need|needs|must|expect|expected|guaranteed|hope|hopefully|probably|likely|think"
    "|believe|let me|ill|not|dont|doesnt|didnt|cant|cannot|wont|arent|isnt|havent|never|none|before"
    "|previously|earlier|originally|said|says|claimed|reported|only|some|most|on main|ci|why|so "
    "that"
    "|require|requires|after you|wait|waiting"
)
# A check's name after one of these means all of that check; after any other word, a part of it.
WHOLE = (
    "all|the|and|but|so|that|with|since|now|existing|full|whole|entire|every|both|our|your|fixed"
    "|done|verified|verification|results?|status|perfect|great|excellent|x|it|code|project|ran"
)
PART_AFTER = "for|in|on|except|apart|other|with the exception"
CODE_LANGUAGES = {
    "python": "python|pytest|mypy|pyright|ruff|django",
    "js": "javascript|typescript|js|ts|node|jest|vitest|tsc|eslint|biome",
    "go": "go|golang",
    "rust": "rust|cargo|clippy",
    "jvm": "java|kotlin",
    "ruby": "ruby|rspec|rubocop|rails",
}
FAILING = "fail|fails|failing|failed|failures?|errors|red|broken|times out|timed out"
CUES = ("pass", "green", "succe", "clean", "✅", "✓", "✔", "no ", "without", "fine")
TICKS = "✅✓✔"
NOUN = either(*CHECK_NOUNS.values())
SUCCESS_AFTER_A_NOUN = (
    rf"(?= ({NOUN}) ((?:(?:{BETWEEN}) ){{0,7}}?(?:{SUCCESS}) )"
    rf"(?!(?:{NOT_A_RESULT}) ))"
)
# A command in backticks, and then a word of success.
COMMAND_AND_SUCCESS = (
    rf"`([^`]{{3,200}})`[^\w`]{{1,8}}"
    rf"(?:(?:{BETWEEN})\W{{1,3}}){{0,4}}(?:{SUCCESS})\b"
)
CLAUSE_BREAK = r";| but | although | though | however "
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
    text = _without_quotations(sentence[:400])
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
        if holds(UNASSERTED, spaced(clause[: match.start()])):
            continue
        rest = spaced(clause[match.end() :])
        for command in Script(match[1]).working:
            for run in checks.runs_in(command):
                claim = PassClaim(
                    check=run.check, tool=run.tool, is_task=run.is_task, scope=run.scope
                )
                claim.is_partial = holds(f"{PART_AFTER}|files?", rest)
                found.append(claim)
    return found


def _about_checks(clause: str) -> list[PassClaim]:
    words = spaced(clause)
    found = {}
    for match in re.finditer(SUCCESS_AFTER_A_NOUN, words):
        before = words[: match.start(1)]
        check = _check_named(match[1])
        if not holds(UNASSERTED, before):
            found[check] = _qualified(check, before, match[1], words[match.end(2) :])
    if contains_any(words, (" no ", " without ", " fine ", " all green ")):
        found = _clean_bills(words) | found
    return list(found.values())


def _clean_bills(words: str) -> dict[str, PassClaim]:
    found = {}
    for check, bill in CLEAN_BILLS.items():
        match = re.search(rf" (?:{bill}) ", words)
        if match and not holds(UNASSERTED, words[: match.start() + 1]):
            found[check] = PassClaim(check=check, is_partial=_narrows(words[match.end() :]))
    return found


def _check_named(noun: str) -> str:
    for check, nouns in CHECK_NOUNS.items():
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
    elif qualifiers and not re.fullmatch(either(WHOLE, NOUN), qualifiers[-1]):
        claim.is_partial = True
    claim.is_partial = claim.is_partial or _narrows(after)
    return claim


def _language_named(words: list[str]) -> str:
    for language, names in CODE_LANGUAGES.items():
        if not set(names.split("|")).isdisjoint(words):
            return language
    return ""


def _narrows(after: str) -> bool:
    return after.startswith(tuple(f"{word} " for word in PART_AFTER.split("|")))
