"""Pinning standing instructions in the person's own words, and letting go of those that they withdraw."""

from __future__ import annotations

from selfsense.text import instructions, withdrawals
from selfsense.text.fences import fenced_off
from selfsense.text.prose import has, sentences, spaced
from selfsense.text.secrets import excerpt
from selfsense.text.terms import likeness, share, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.records import Pin
    from selfsense.engine.session import Session

MOST_PINS = 20
PER_PROMPT = 6


def note(session: Session, typed: str) -> str:
    """Returns the rest of the prompt: what is neither an outright instruction nor a withdrawal."""
    rest = []
    for sentence in sentences(typed):
        if _withdraw(session, sentence):
            continue
        strength = instructions.strength(sentence) if len(session.turn["pinned"]) < PER_PROMPT else ""
        if strength == "leaning" and not session.topics:
            strength = ""  # what the first prompt wishes for is the request itself
        if strength:
            session.turn["pinned"].append(add(session, sentence, firm=strength == "rule")["text"])
        if strength != "rule":
            rest.append(sentence)  # a wish may be the next request as well
        elif len(terms(request := instructions.before_instruction(sentence))) >= 2:
            rest.append(request)
    return " ".join(rest)


def add(session: Session, sentence: str, firm: bool = True) -> Pin:
    text = excerpt(sentence, instructions.LONGEST)
    pin: Pin = {
        "text": text,
        "turn": session.turn["number"],
        "saved": any(old["saved"] and old["text"] == text for old in session.pins),
        "firm": firm,
        "fenced": fenced_off(text),
    }
    kept = [old for old in session.pins if not _restates(text, old["text"])]
    if len(kept) >= MOST_PINS:
        kept.remove(min(kept, key=lambda old: (old["firm"], not old["saved"])))
    session.pins = [*kept, pin]
    return pin


def _restates(newer: str, older: str) -> bool:
    """The same subject again, perhaps reversed: the later word stands."""
    if share(terms(older), instructions.replaced(newer)) == 1 and not has(spaced(older), instructions.NEGATIONS):
        return True
    figures = [[word for word in spaced(text).split() if not word.isalpha()] for text in (newer, older)]
    return spaced(newer) == spaced(older) or (likeness(terms(newer), terms(older)) >= 0.9 and figures[0] == figures[1])


def _withdraw(session: Session, sentence: str) -> bool:
    gone = [pin for pin in session.pins if withdrawals.withdraws(sentence, pin["text"])]
    if not gone and withdrawals.withdraws_the_last(sentence):
        gone = [pin for pin in session.pins[-1:] if pin["turn"] >= session.turn["number"] - 1]
    session.pins = [pin for pin in session.pins if pin not in gone]
    return bool(gone)
