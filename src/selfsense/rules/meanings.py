"""What a rule forbids, in words."""

from __future__ import annotations

from selfsense.base.lists import distinct
from selfsense.base.masking import excerpt
from selfsense.rules.matching import ALL_FILES, TEST_FILES
from selfsense.rules.rule import HouseRule, is_pattern

MEANINGS = {
    "command": "running {}",
    "path": "changing {}",
    "stage": "adding {} to git",
    "dependency": "adding a dependency",
    "content": "adding the text {}",
    "message": "{} in the message of a commit or a pull request",
    "subject": "a commit whose subject does not follow Conventional Commits",
    "before": "running {} when {} has not passed since the last change",
    "after": "changing {} and not then running {}",
    "permission": "{}",
}
PLAIN_NAMES = {ALL_FILES: "any file", TEST_FILES: "a test file"}


def meaning_of(rule: HouseRule) -> str:
    steps = " or ".join(map(_as_code, rule.steps))
    meaning = MEANINGS[rule.kind].format(
        PLAIN_NAMES.get(rule.pattern, _as_code(rule.pattern)), steps
    )
    if rule.unless:
        meaning += f" without {' '.join(rule.unless)}"
    if rule.files != "any":
        meaning += f" ({rule.files} files only)"
    if rule.branches:
        meaning += f" on {' or '.join(rule.branches)}"
    if rule.within:
        meaning += f" in {rule.within}"
    excepted = [*map(_as_code, rule.exceptions), *(f"in {glob}" for glob in rule.outside)]
    return f"{meaning}, unless {' or '.join(excepted)}" if excepted else meaning


def _as_code(written: str) -> str:
    return written if is_pattern(written) else f"`{written}`"


def acknowledgement(typed: list[HouseRule]) -> str:
    """It says what was understood, which may be less than was meant."""
    meanings = distinct(meaning_of(rule) for rule in typed if rule.kind != "permission")
    against = excerpt("; ".join(meanings), 200)
    rules = "your rule" if len({rule.text for rule in typed}) == 1 else "your rules"
    return against and f"selfsense: now enforcing {rules} against {against}"
