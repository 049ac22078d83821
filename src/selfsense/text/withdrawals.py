"""Taking a standing instruction back. A pin that is wrongly dropped is lost, so doubt keeps it."""

from __future__ import annotations

from selfsense.text.prose import has, phrases, spaced
from selfsense.text.requests import without_fillers
from selfsense.text.terms import terms

WITHDRAWALS = phrases(
    """skip, forget, ignore, disregard, scratch, never mind, nevermind, no longer, anymore, any more, you can, you
    may, feel free, ok to, okay to, fine to, no need, dont need, dont have to, i take back, take that back,
    withdraw, lift, drop the, drop that, cancel, go ahead, is allowed, is fine"""
)
INVITATIONS = phrases("go ahead, you can, you may, feel free")
LASTING = phrases(
    """skip, now, again, anymore, any more, no longer, forget, ignore, no need, without, directly, from here on"""
)
BLANKET_WITHDRAWALS = phrases(
    """scratch that, forget that, ignore that, never mind, nevermind, take that back, forget what i said, disregard
    that"""
)
PROHIBITIONS = phrases("never, dont, do not, stop, you can not, you may not")
RELEASES = phrases("never mind, dont need, do not need, dont have to, dont bother, dont worry")
ABOUT_THE_RULE = "rule instruction said earlier asked"


def withdraws(sentence: str, instruction: str) -> bool:
    words = spaced(sentence)
    forbids = without_fillers(words).startswith(PROHIBITIONS) and not has(words, RELEASES)
    for_once = has(words, INVITATIONS) and not has(words, LASTING)  # "go ahead and push"
    if not has(words, WITHDRAWALS) or forbids or for_once or sentence.endswith("?"):
        return False
    about = set(terms(sentence)).difference(terms(" ".join((*WITHDRAWALS, ABOUT_THE_RULE))))
    subject = set(terms(instruction))
    shared = len(about & subject)
    return shared >= max(1, len(subject) / 2) and (shared > 1 or shared == len(about))


def withdraws_the_last(sentence: str) -> bool:
    return without_fillers(spaced(sentence)).startswith(BLANKET_WITHDRAWALS) and len(terms(sentence)) <= 2
