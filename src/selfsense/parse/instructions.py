"""Standing instructions in the person's words: what should still hold many turns later."""

from __future__ import annotations

import re

from selfsense.parse.terms import likeness, share, terms
from selfsense.parse.text import (
    clauses,
    has,
    in_english,
    is_foreign,
    phrases,
    sentences,
    spaced,
    without_fillers,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # A rule is an outright instruction or preference. A leaning is a wish or a decision.
    Strength = Literal["rule", "leaning", ""]

STANDING = phrases("""
    please remember, sure you never, before every, after every, from now on, going forward,
    from here on, for the rest of, as a rule, at all times, remember that, remember to,
    every time you, whenever you, each time you, before you, until i say, unless i say,
    unless i ask, unless i tell, without asking, without my, should always, should never,
    must always, must never, must not, you must, we always, we never, you always, please always,
    please never, our convention, the convention is, under no circumstances, off limits,
    make sure to always, ask me first, ask me before
""")
RULE_OPENINGS = phrases("""
    always, never, remember, ask before, ask first, in future, in the future, only ever, only use,
    only edit, only touch, only change, prefer
""")
PROHIBITIONS = phrases(
    "dont, do not, stop using, stop adding, no more, you should not, you shouldnt"
)
PREFERENCES = phrases("""
    i prefer, id prefer, i would prefer, we prefer, id rather, i would rather, i dont want,
    i do not want, we dont want, we do not want, we use, we dont use, we do not use, please use,
    better not, best not, stick to, stick with
""")
WISHES = phrases("i want, i like, i would like, id like, ideally")
ERRANDS = phrases("want to, want you to, like to, like you to, want a, want an, like a, like an")
DECISIONS = phrases("""
    on purpose, intentional, intentionally, deliberate, deliberately, by design, we decided,
    we agreed, ive decided, lets go with, lets stick, well go with, out of scope, in mind
""")
IMPERATIVES = phrases("use, keep, put, leave, make, remove, write, name, call, skip")
CONTRASTS = phrases("not, instead of, rather than, never")
FIGURES_OF_SPEECH = phrases("""
    dont know, dont worry, dont think, dont see, dont mind, dont care, dont understand, dont get,
    dont have, dont bother, dont like, before you start, before you begin, do not know,
    do not worry, do not see, do not understand, never mind, never seen, remember when,
    always fails, always returns, never works, dont always, do not always, never have, always have,
    says, said that
""")
FOR_THIS_TURN = phrases("""
    yet, this time, right now, for this one, anything just, anything but just, just let me know,
    just tell me
""")
# An instruction with one of these is meant to outlast the work in hand, unless it is limited to it.
FOR_GOOD = phrases("""
    always, never, from now on, going forward, in future, in the future, remember that, remember
    this, remember i, remember we, as a rule, every time, each time, whenever, before every, after
    every, our convention, without my, without asking, unless i
""")
FOR_THIS_WORK = phrases("""
    this issue, this task, this pr, this ticket, this change, this plan, this phase, this run,
    this review, this session, this one, this case, this story, this fix, for now, here
""")
QUESTION_OPENINGS = phrases("can you, could you, why, what, how")
POLITE_REQUESTS = phrases("can you, could you")
CHOICES = phrases("should, we use, using")
PRONOUNS = phrases("it, this, i")
FORBIDDING = phrases("never, dont, do not, must not, should not, shouldnt, avoid")
ORDERING = RULE_OPENINGS + PROHIBITIONS
BEFORE_AN_INSTRUCTION = (", but ", " but ", "; ", ", and ", " and ", " - ", ", ")
BEFORE_THE_REPLACED = (" instead of ", " rather than ", ", not ")

LONGEST = 300


def strength(sentence: str) -> Strength:
    if is_foreign(sentence) and re.search(r"Never [\w`]", in_english(sentence)):
        return "rule"
    words = spaced(sentence)
    if not _may_instruct(sentence, words):
        return ""
    parts = [without_fillers(spaced(clause)) for clause in clauses(sentence)]
    if has(words, STANDING) or any(map(_opens_a_rule, parts)):
        return "rule"
    if has(words, FOR_THIS_TURN) or "?" in sentence or parts[0].startswith(QUESTION_OPENINGS):
        return ""
    if _forbids(words, parts):
        return "rule"
    return _strength_of_preference(sentence, words, parts)


def _may_instruct(sentence: str, words: str) -> bool:
    if len(sentence) > LONGEST or len(words.split()) <= 1:
        return False
    if "?" in sentence and not words.startswith(POLITE_REQUESTS):
        return False
    # What a colon introduces would be missing from the pin.
    return not sentence.endswith(":") and not has(words, FIGURES_OF_SPEECH)


def _opens_a_rule(clause: str) -> bool:
    return clause.startswith(RULE_OPENINGS) and len(clause.split()) > 1


def _forbids(words: str, parts: list[str]) -> bool:
    if any(clause.startswith(PROHIBITIONS) for clause in parts):
        return True
    if parts[0].startswith(" use "):
        return has(words, CONTRASTS)
    return parts[0].startswith(" avoid ")


def _strength_of_preference(sentence: str, words: str, parts: list[str]) -> Strength:
    if not set(terms(sentence)).difference(terms("prefer ideally")):
        return ""  # "I'd prefer that" says nothing once its conversation is gone
    if has(words, PREFERENCES):
        return "rule"
    if _wishes_or_decides(sentence, words) or _limits_or_corrects(words, parts):
        return "leaning"
    return ""


def _wishes_or_decides(sentence: str, words: str) -> bool:
    wishes = has(words, WISHES) and not has(words, ERRANDS)
    chooses = has(words, CHOICES) and ", not " in sentence
    return wishes or chooses or has(words, DECISIONS)


def _limits_or_corrects(words: str, parts: list[str]) -> bool:
    if any("only" in clause.split()[:2] and not clause.startswith(PRONOUNS) for clause in parts):
        return True
    return words.startswith(" no ") and any(clause.startswith(IMPERATIVES) for clause in parts)


def is_for_good(sentence: str) -> bool:
    """It says that it is to last, and is about something in particular."""
    words = spaced(sentence)
    if not has(words, FOR_GOOD) or has(words, FOR_THIS_WORK):
        return False
    opens_a_clause = any(
        without_fillers(spaced(each)).startswith(ORDERING) for each in clauses(sentence)
    )
    return (opens_a_clause or has(words, STANDING)) and len(terms(sentence)) > 1


def weight(prompt: str) -> int:
    """How likely a prompt is to hold a lasting instruction, as a rank."""
    words = spaced(prompt)
    corrects = has(words, CONTRASTS) or has(words, FORBIDDING) or has(words, WISHES)
    directs = has(words, IMPERATIVES) or has(words, CHOICES) or has(words, FOR_GOOD)
    return int(corrects) + int(directs) - int(prompt.rstrip().endswith("?"))


def request_before(sentence: str) -> str:
    """What a sentence asks for before it turns into an instruction: `Fix it, but never ...`."""
    if is_foreign(sentence):
        only_forbids = all(each.startswith("Never") for each in sentences(in_english(sentence)))
        return "" if only_forbids else sentence
    for mark in BEFORE_AN_INSTRUCTION:
        request, found, instruction = sentence.partition(mark)
        if found and strength(instruction) and not strength(request):
            return request
    return ""


def restates(newer: str, older: str) -> bool:
    """The same subject again, perhaps reversed."""
    if spaced(newer) == spaced(older):
        return True
    if share(terms(older), _replaced_by(newer)) == 1 and not has(spaced(older), FORBIDDING):
        return True
    same_figures = _figures(newer) == _figures(older)
    return same_figures and likeness(terms(newer), terms(older)) >= 0.9


def _replaced_by(sentence: str) -> list[int]:
    """Terms of what an instruction says to use no more: `npm` in `use pnpm instead of npm`."""
    return terms(" ".join(sentence.lower().partition(mark)[2] for mark in BEFORE_THE_REPLACED))


def _figures(text: str) -> list[str]:
    return [word for word in spaced(text).split() if not word.isalpha()]


# Taking a standing instruction back. A pin that is wrongly dropped is lost, so doubt keeps it.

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
