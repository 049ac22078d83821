"""Standing instructions in the person's words: what should still hold many turns later, and its withdrawal."""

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
KEEP_OUT = phrases("touch, edit, modify, change, alter, rewrite, write to, editing, touching, modifying, changing")
NEGATIONS = phrases("never, dont, do not, must not, should not, shouldnt, avoid")


def strength(sentence: str) -> str:
    """`rule` for an outright instruction or preference, `leaning` for a wish or a decision, else nothing."""
    words = spaced(sentence)
    if len(sentence) > LONGEST or "?" in sentence or words.count(" ") < 3 or has(words, FIGURES_OF_SPEECH):
        return ""
    if sentence.endswith(":"):
        return ""  # what it introduces would be missing
    if has(words, STANDING):
        return "rule"
    clauses = [without_fillers(spaced(part)) for part in _clauses(sentence)]
    if any(clause.startswith(RULE_OPENINGS) and clause.count(" ") > 2 for clause in clauses):
        return "rule"
    if has(words, FOR_THIS_TURN) or clauses[0].startswith(ASKING):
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


def withdraws(sentence: str) -> bool:
    words = spaced(sentence)
    affirmed = has(words, (" dont forget ", " never forget ", " not forget ", " dont ignore ", " you can not "))
    return has(words, WITHDRAWALS) and not affirmed and not sentence.endswith("?")


def withdraws_the_last(sentence: str) -> bool:
    return without_fillers(spaced(sentence)).startswith(BLANKET_WITHDRAWALS)


def fenced_off(sentence: str) -> list[str]:
    """The files and folders that an instruction says to leave alone, as lower-case names."""
    for clause in _clauses(sentence):
        words = clause.lower().split()
        for n in range(len(words)):
            if spaced(" ".join(words[n : n + 2])).startswith(KEEP_OUT) and has(
                spaced(" ".join(words[:n][-3:])), NEGATIONS
            ):
                return _names(words[n + 1 :])
        if words[-1:] and words[-1].strip(".!") in ("alone", "untouched") and "leave" in words:
            return _names(words[words.index("leave") + 1 : -1])
    return []


def _names(words: list[str]) -> list[str]:
    if not {"unless", "except", "outside", "without", "other", "but", "else"}.isdisjoint(words):
        return []
    bare = [word.strip("`'\"@,!").rstrip(".") for word in words]
    paths = [word.removeprefix("./").strip("/*") for word in bare if "/" in word or "." in word]
    padding = "the any anything in under inside our my files file folder directory dir to existing or and".split()
    nouns = [word for word in bare if word not in padding]
    return [name[:80] for name in paths or (nouns if len(nouns) == 1 else []) if len(name) > 2][:4]


def _clauses(sentence: str) -> list[str]:
    for mark in (", ", "; ", ": ", " - ", " — ", " and ", " but "):
        sentence = sentence.replace(mark, "\n")
    return sentence.split("\n")
