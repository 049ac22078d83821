"""Searching with a rule's regular expression, which may be one that never ends."""

from __future__ import annotations

import re
import sys

from selfsense.house_rules.rule import PATTERN_OPENING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.rule import HouseRule

PATIENCE = 0.25  # seconds


def expression_in(pattern: str) -> str:
    return pattern[len(PATTERN_OPENING) : -1]


def may_match(rule: HouseRule, pattern: str, text: str) -> bool:
    if "(?" in pattern:
        from selfsense.house_rules.cues import ignores_case

        text = text.lower() if ignores_case(pattern) else text
    return any(all(map(text.__contains__, way)) for way in rule.cues.get(pattern, [[]]))


def matching(rule: HouseRule, pattern: str, texts: list[str]) -> list[str]:
    """Those in which it is found. Raises TimeoutError."""
    if not texts or not may_match(rule, pattern, "\n".join(texts)):
        return []
    return _found_in(re.compile(expression_in(pattern)), texts)


if sys.platform == "win32":  # it has no timer that can stop a search

    def _found_in(expression: re.Pattern[str], texts: list[str]) -> list[str]:
        return list(filter(expression.search, texts))

else:

    def _found_in(expression: re.Pattern[str], texts: list[str]) -> list[str]:
        import signal

        usual = signal.signal(signal.SIGALRM, _give_up)
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        try:
            return list(filter(expression.search, texts))
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, usual)

    def _give_up(*_: object) -> None:
        raise TimeoutError
