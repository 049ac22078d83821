"""Taking a standing instruction back. A pin that is wrongly dropped is lost, so doubt keeps it."""

from __future__ import annotations

from selfsense.readers.languages.english import instruction_words, permission_words
from selfsense.readers.prose.requests import without_fillers
from selfsense.readers.prose.words import has, phrases, spaced
from selfsense.readers.terms import terms

WITHDRAWALS = phrases(instruction_words.WITHDRAWALS)
INVITATIONS = phrases(instruction_words.INVITATIONS)
LASTING = phrases(instruction_words.LASTING)
BLANKET_WITHDRAWALS = phrases(instruction_words.BLANKET_WITHDRAWALS)
PROHIBITION_OPENINGS = phrases(instruction_words.PROHIBITION_OPENINGS)
FOR_THE_SESSION = phrases(permission_words.FOR_THE_SESSION)
CONDITIONS = phrases("before, until, unless, if, only")
RELEASES = phrases(instruction_words.RELEASES)
MOST_BLANKET_TERMS = 2  # with more, the sentence is about something in particular


def withdraws(sentence: str, instruction: str) -> bool:
    if not _is_a_withdrawal(sentence):
        return False
    of_withdrawing = terms(f"{instruction_words.WITHDRAWALS} {instruction_words.ABOUT_THE_RULE}")
    about = set(terms(sentence)).difference(of_withdrawing)
    subject = set(terms(instruction))
    shared = len(about & subject)
    covers_the_subject = shared >= max(1, len(subject) / 2)
    return covers_the_subject and (shared > 1 or shared == len(about))


def _is_a_withdrawal(sentence: str) -> bool:
    words = spaced(sentence)
    if not has(words, WITHDRAWALS) or sentence.endswith("?"):
        return False
    forbids = without_fillers(words).startswith(PROHIBITION_OPENINGS) and not has(words, RELEASES)
    is_for_once = has(words, INVITATIONS) and not has(words, LASTING)  # "go ahead and push"
    return not forbids and not is_for_once


def gives_lasting_permission(sentence: str) -> bool:
    """ "You can edit tests again", or "from now on, commit after each step"."""
    words = spaced(sentence)
    if sentence.endswith("?") or has(words, CONDITIONS):
        return False
    if has(words, INVITATIONS):
        return has(words, (*FOR_THE_SESSION, " again "))
    return without_fillers(words).startswith(FOR_THE_SESSION)


def withdraws_the_last(sentence: str) -> bool:
    if not without_fillers(spaced(sentence)).startswith(BLANKET_WITHDRAWALS):
        return False
    return len(terms(sentence)) <= MOST_BLANKET_TERMS
