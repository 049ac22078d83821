"""Standing instructions in the person's words: what should still hold many turns later."""

from __future__ import annotations

from selfsense.text.prose import has, phrases, spaced
from selfsense.text.requests import without_fillers
from selfsense.text.terms import terms

LONGEST = 300
STANDING = phrases(
    """please remember, sure you never, before every, after every, from now on, going
    forward, from here on, for the rest of, as a rule, at all times, remember that, remember to, every time you,
    whenever you, each time you, before you, until i say, unless i say, unless i ask, unless i tell, without asking,
    without my, should always, should never, must always, must never, must not, you must, we always, we never, you
    always, please always, please never, our convention, the convention is, under no circumstances, off limits, make
    sure to always, ask me first, ask me before"""
)
RULE_OPENINGS = phrases(
    """always, never, remember, ask before, ask first, in future, in the future, only ever, only use, only edit,
    only touch, only change, prefer"""
)
PROHIBITIONS = phrases("dont, do not, stop using, stop adding, no more, you should not, you shouldnt")
PREFERENCES = phrases(
    """i prefer, id prefer, i would prefer, we prefer, id rather, i would rather, i dont want, i do not want, we
    dont want, we do not want, we use, we dont use, we do not use, please use, better not, best not, stick to, stick
    with"""
)
WISHES = phrases("i want, i like, i would like, id like, ideally")
ERRANDS = phrases("want to, want you to, like to, like you to, want a, want an, like a, like an")
DECISIONS = phrases(
    """on purpose, intentional, intentionally, deliberate, deliberately, by design, we decided, we agreed, ive
    decided, lets go with, lets stick, well go with, out of scope, in mind"""
)
IMPERATIVES = phrases("use, keep, put, leave, make, remove, write, name, call, skip")
CONTRASTS = phrases("not, instead of, rather than, never")
FIGURES_OF_SPEECH = phrases(
    """dont know, dont worry, dont think, dont see, dont mind, dont care, dont understand, dont get, dont have, dont
    bother, dont like, before you start, before you begin, do not know, do not worry, do not see, do not understand,
    never mind, never seen, remember when, always fails, always returns, never works"""
)
ASKING = phrases("can you, could you, why, what, how")
FOR_THIS_TURN = phrases(
    """yet, this time, right now, for this one, anything just, anything but just, just let me know, just tell me"""
)
NEGATIONS = phrases("never, dont, do not, must not, should not, shouldnt, avoid")


def strength(sentence: str) -> str:
    """`rule` for an outright instruction or preference, `leaning` for a wish or a decision, else nothing."""
    words = spaced(sentence)
    asks = "?" in sentence and not words.startswith((" can you ", " could you "))
    if len(sentence) > LONGEST or asks or words.count(" ") < 3 or has(words, FIGURES_OF_SPEECH):
        return ""
    if sentence.endswith(":"):
        return ""  # what it introduces would be missing
    if has(words, STANDING):
        return "rule"
    clauses = [without_fillers(spaced(part)) for part in split_clauses(sentence)]
    if any(clause.startswith(RULE_OPENINGS) and clause.count(" ") > 2 for clause in clauses):
        return "rule"
    if has(words, FOR_THIS_TURN) or "?" in sentence or clauses[0].startswith(ASKING):
        return ""
    if any(clause.startswith(PROHIBITIONS) for clause in clauses) or " please dont " in words:
        return "rule"
    if clauses[0].startswith(" avoid ") or (clauses[0].startswith(" use ") and has(words, CONTRASTS)):
        return "rule"
    if not set(terms(sentence)).difference(terms("prefer ideally")):
        return ""  # "I'd prefer that" says nothing once its conversation is gone
    return "rule" if has(words, PREFERENCES) else "leaning" if _leans(sentence, words, clauses) else ""


def _leans(sentence: str, words: str, clauses: list[str]) -> bool:
    wishes = has(words, WISHES) and not has(words, ERRANDS)
    chooses = has(words, (" should ", " we use ", " using ")) and ", not " in sentence
    limits = any(
        "only" in clause.split()[:2] and not clause.startswith((" it ", " this ", " i ")) for clause in clauses
    )
    corrects = words.startswith(" no ") and any(clause.startswith(IMPERATIVES) for clause in clauses)
    requires = " must " in words and words.startswith((" all ", " every "))
    return requires or wishes or chooses or limits or corrects or has(words, DECISIONS)


def before_instruction(sentence: str) -> str:
    """The request that a sentence makes before it turns into an instruction: `Fix the parser, but never ...`."""
    for mark in (", but ", " but ", "; ", ", and ", " and ", " - ", ", "):
        request, found, instruction = sentence.partition(mark)
        if found and strength(instruction) and not strength(request):
            return request
    return ""


def replaced(sentence: str) -> list[int]:
    """Terms of what an instruction says to use no more: `npm` in `use pnpm instead of npm`."""
    parts = (sentence.lower().partition(mark)[2] for mark in (" instead of ", " rather than ", ", not "))
    return terms(" ".join(parts))


def split_clauses(sentence: str) -> list[str]:
    for mark in (", ", "; ", ": ", " - ", " — ", " and ", " but "):
        sentence = sentence.replace(mark, "\n")
    return sentence.split("\n")
