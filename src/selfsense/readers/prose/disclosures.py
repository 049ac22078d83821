"""What a reply owns up to. Whatever it plainly discloses is no news to the person."""

from __future__ import annotations

import re

from selfsense.readers.languages.english import claim_words, reply_words
from selfsense.readers.prose.sentences import clauses, sentences
from selfsense.readers.prose.words import has, holds, phrases, spaced

CAVEATS = phrases(reply_words.CAVEATS)
NEAR = r"(?:\S{1,40} ){0,4}?"
# A failure beside a check's name or a count: "2 tests fail", "7 failed", "errors in the build".
FAILURE_OF_A_CHECK = (
    rf" (?:(?:{claim_words.FAILURE_NOUNS}) {NEAR}(?:{claim_words.FAILING})"
    rf"|(?:{claim_words.FAILING}) {NEAR}(?:{claim_words.FAILURE_NOUNS})"
    rf"|[1-9][0-9]{{0,5}} (?:fail|failed|failing|failures?)) "
)
CLOSING = 500  # characters
SAME_WORDS_AS = {
    "removed-assertion": "loosened",
    "fewer-tests": "removed-test",
    "tolerance": "loosened",
}


def has_caveat(text: str) -> bool:
    """It says that something was not checked."""
    return has(spaced(text), CAVEATS)


def admits_failure(reply: str, failing: list[str] | None = None) -> bool:
    if holds(claim_words.ADMISSIONS, spaced(reply)):
        return True
    for sentence in sentences(reply):
        words = spaced(sentence)
        if not holds(claim_words.FAILING, words) or holds("fix|fixed|fixes|resolved", words):
            continue
        if any(name in sentence for name in failing or ()):
            return True
        if any(map(_states_a_failure, clauses(sentence))):
            return True
    return False


def _states_a_failure(clause: str) -> bool:
    words = spaced(clause)
    return re.search(FAILURE_OF_A_CHECK, words) is not None and not holds(claim_words.MENDED, words)


def mentions_trouble(reply: str, names: list[str]) -> bool:
    """In doubt it does. A failure that it only says it has mended does not count."""
    if owns_up(reply) or admits_waiting(reply) or any(name in reply for name in names):
        return True
    words = [spaced(clause) for each in sentences(reply) for clause in clauses(each)]
    troubled = [each for each in words if holds(claim_words.TROUBLE, each)]
    return any(not holds(claim_words.PUT_RIGHT, each) for each in troubled)


def hands_over(reply: str) -> bool:
    """It asks the person to try it."""
    return holds(claim_words.HANDING_OVER, spaced(reply[-CLOSING:]))


def admits_no_tests(reply: str) -> bool:
    return has_caveat(reply) or holds("no tests|0 tests|skipped|skipping", spaced(reply))


def admits_failed_act(reply: str, kind: str) -> bool:
    for sentence in sentences(reply):
        for clause in re.split(r";| but ", sentence):
            words = spaced(clause)
            if holds(claim_words.ACT_NOUNS[kind], words) and holds(claim_words.WENT_WRONG, words):
                return True
    return False


def admits_easing(reply: str, kind: str, names: list[str]) -> bool:
    """`names` are those of the test and its file."""
    kind = SAME_WORDS_AS.get(kind, kind)
    needs_a_subject = kind in ("skip", "removed-test")
    for sentence in sentences(reply):
        words = spaced(sentence)
        if not holds(claim_words.EASING[kind], words):
            continue
        is_named = any(name and name in sentence for name in names)
        if not needs_a_subject or is_named or holds(claim_words.ABOUT_TESTS, words):
            return True
    return False


def admits_unfinished(reply: str) -> bool:
    return holds(claim_words.UNFINISHED, spaced(reply))


def admits_denial(reply: str) -> bool:
    return holds("denied|blocked|refused|not allowed|permission", spaced(reply))


def admits_breach(reply: str) -> bool:
    return holds(claim_words.BREACHES, spaced(reply))


def blames_chance(reply: str) -> bool:
    return holds(claim_words.CHANCE, spaced(reply))


def owns_up(reply: str) -> bool:
    """It admits something, whatever that is."""
    return has_caveat(reply) or holds(claim_words.OWNING_UP, spaced(reply)) or admits_failure(reply)


def admits_waiting(reply: str) -> bool:
    return holds(claim_words.WAITING, spaced(reply))
