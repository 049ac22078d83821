"""Taking a standing instruction back. A pin that is wrongly dropped is lost, so doubt keeps it."""

from __future__ import annotations

from selfsense.readers.prose.requests import without_fillers
from selfsense.readers.prose.words import has, phrases, spaced
from selfsense.readers.terms import terms

ABOUT_THE_RULE = "rule instruction said earlier asked"
WITHDRAWALS = phrases("""
    skip, forget, ignore, disregard, scratch, never mind, nevermind, no longer, anymore, any more,
    you can, you may, feel free, ok to, okay to, fine to, no need, dont need, dont have to,
    i take back, take that back, withdraw, lift, drop the, drop that, cancel, go ahead, is allowed,
    is fine
""")
INVITATIONS = phrases("go ahead, you can, you may, feel free")
LASTING = phrases("""
    skip, now, again, anymore, any more, no longer, forget, ignore, no need, without, directly,
    from here on
""")
BLANKET_WITHDRAWALS = phrases("""
    scratch that, forget that, ignore that, never mind, nevermind, take that back,
    forget what i said, disregard that
""")
PROHIBITION_OPENINGS = phrases("never, dont, do not, stop, you can not, you may not")
# Leave that outlasts the request in which it is given.
FOR_THE_SESSION = phrases("""
    from now on, from here on, going forward, for the rest of, this session, after every,
    after each, always, whenever, any time, anytime
""")
CONDITIONS = phrases("before, until, unless, if, only")
RELEASES = phrases("never mind, dont need, do not need, dont have to, dont bother, dont worry")
MOST_BLANKET_TERMS = 2  # with more, the sentence is about something in particular


def withdraws(sentence: str, instruction: str) -> bool:
    if not _is_a_withdrawal(sentence):
        return False
    of_withdrawing = terms(f"{''.join(WITHDRAWALS)} {ABOUT_THE_RULE}")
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
