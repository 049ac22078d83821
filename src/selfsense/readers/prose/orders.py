"""Telling a sentence that asks for an act from one that only mentions it."""

from __future__ import annotations

import re
from itertools import groupby, takewhile

from selfsense.readers.prose.requests import FILLERS
from selfsense.readers.prose.sentences import in_english, sentences
from selfsense.readers.prose.words import has, joined, phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

BEFORE_A_VERB = "to you can may lets git force do free first finally always it this them be get n"
ENQUIRIES = phrases("""
    did you, did it, did we, have you, has it, what, whats, why, how does, how do, where, who,
    should we, was, were, is, are, does
""")
SUGGESTIONS = phrases("why dont you, why not, what about, what if")
OWN_PLANS = phrases("ill, i will, im going to, i am going to, myself, let me do, let me handle")
OWN_PURPOSES = phrases("so i, so that i, for me to")
FALSE_PROHIBITIONS = phrases("""
    dont forget to, do not forget to, dont hesitate to, do not hesitate to, why dont you, why not,
    dont ask me, dont ask, no need to ask, without asking me, without asking
""")
BEFORE_AN_ORDER = FILLERS.union(BEFORE_A_VERB.split())
AFTER_AN_ORDER = frozenset(
    """
    a after again all also and anyway as before directly each every everything f first for force
    from if in into is it main master my now on once origin our please so that the them then these
    this those to too u up what when with your
""".split()
)
# The object of a verb ends at any of these.
AFTER_AN_OBJECT = frozenset(
    """
    after afterwards again against already also and anyway as at because before but by completely
    directly entirely f first for force from hard here i if in instead now on once or please since
    so straight then too u under using via what when whatever where which while with without
    yourself
""".split()
)
DETERMINERS = frozenset(
    "a all an any both each every my our that the these this those your".split()
)
DESTINATIONS = frozenset("into onto to".split())
GIT_PLACES = frozenset(
    """
    branch branches dev develop fork git github gitlab head main master origin pr prod production
    prs remote repo repository request staging trunk upstream
""".split()
)
GIT_THINGS = GIT_PLACES.union(
    """
    all both change changes code commit commits edits everything files fix fixes it release result
    tag tags that them these this those update updates version work
""".split()
)
BRANCH_PREFIXES = frozenset("bugfix chore feat feature fix hotfix release".split())
PURPOSES = frozenset("check deploy get kick make run see test trigger update verify".split())
TRIGGERS = frozenset("after before if on once upon when whenever while".split())
OPENING_AN_OBJECT = (DETERMINERS | GIT_THINGS | DESTINATIONS | {"up"}) - {"commit"}
BEFORE_A_NOUN = ("a", "the", "new", "one", "last", "latest", "previous")
BEFORE_AN_EVENT = ("on", "after", "before", "each", "every", "per", "i")  # as in "runs on push"
BEFORE_WE = ("can", "could", "shall", "please")
MAKING = ("add", "do", "make", "create")  # before "a commit" or "commits"
PUTTING = ("as", "in", "into")
WORD = r"`[^`]{1,200}`|[\w~$./*@+=:'’-]{1,200}|[,;&—]"
CLAUSE_ENDS = (",", ";", "&", "—", "-", "and", "then", "but", "or")
NEGATIONS = phrases(
    "never, dont, not, no, avoid, stop, shouldnt, mustnt, alone, untouched, read only, off limits, "
    "ask before, ask me"
)
# What follows one of these does not deny what came before it.
ASIDES = r" (?:that|which|if|because|since|so|when|unless) "
WITHOUT_HOOKS = r"((?:commit|push) (?:\S{1,30} ){0,4})without (?:\S{1,9} ){0,4}hooks?"


def orders(forms: list[str], words: str) -> bool:
    """Whether one of these stands as a verb, and not as in "add push notifications"."""
    return any(True for _ in _after_the_verb(forms, words))


def orders_of_git(forms: list[str], words: str) -> bool:
    """The same, with git's meaning: not as in "push the button"."""
    return any(_is_gits(rest, forms[0]) for rest in _after_the_verb(forms, words))


def _after_the_verb(forms: list[str], words: str) -> Iterator[list[str]]:
    padded = ["please", "please", "please", *words.split(), "please"]
    for n, word in enumerate(padded):
        if word in forms and padded[n - 2] != "how" and _is_a_verb(padded[:n], word, padded[n + 1]):
            yield padded[n + 1 :]


def _is_a_verb(before: list[str], word: str, after: str) -> bool:
    if before[-1] in BEFORE_A_NOUN:
        return not set(before[-3:]).isdisjoint(MAKING + PUTTING)
    if word == "commits":
        return not set(before[-3:]).isdisjoint(MAKING)
    if before[-1] in (*BEFORE_AN_EVENT, "we"):
        return before[-1] == "we" and before[-2] in BEFORE_WE
    if word.endswith("ed"):
        return not {"get", "be", "want"}.isdisjoint(before)
    return before[-1] in BEFORE_AN_ORDER or after in OPENING_AN_OBJECT


def phrase_in(words: list[str]) -> list[str]:
    """The noun phrase that they begin with."""
    ends = AFTER_AN_OBJECT | DESTINATIONS
    return list(takewhile(lambda word: word not in ends, words))


def _is_gits(rest: list[str], verb: str) -> bool:
    thing = [word for word in phrase_in(rest) if word != "up"]
    joint, *after = rest[len(phrase_in(rest)) :]
    place = phrase_in(after) if joint in DESTINATIONS else []
    if _names_one_of(place, GIT_PLACES) or BRANCH_PREFIXES.intersection(place[:1]):
        return True
    is_gits = _names_one_of(thing or ["it"], GIT_THINGS)
    if verb != "commit":
        return is_gits and PURPOSES.issuperset(place[:1])
    # Any file may be committed. But "commit the row when" says what a program is to do.
    return is_gits or not ("transaction" in thing or joint in TRIGGERS)


def _names_one_of(phrase: list[str], nouns: frozenset[str]) -> bool:
    """By its last word, or by its first, as in "origin my-fix"."""
    return bool(phrase) and (phrase[-1] in nouns or phrase[0] in GIT_PLACES)


def requests_in(text: str) -> list[str]:
    """Its sentences, in English."""
    return sentences("\n".join(in_english(each, text) for each in sentences(text[:4000])))


def asking(sentence: str) -> Iterator[tuple[str, list[str]]]:
    """The clauses that ask for something, each after the word that joins it to the one before.

    A prohibition, a question or the speaker's own plan reaches to the next "but", "then" or ";".
    """
    is_within_reach = False
    for joint, clause in _clauses(sentence):
        is_within_reach &= joint not in ("but", "then", ";")
        enquires = clause.startswith(ENQUIRIES) and not clause.startswith(SUGGESTIONS)
        is_own_plan = has(clause, OWN_PLANS) and " you " not in clause
        is_within_reach |= is_own_plan or _forbids(clause) or (enquires and "?" in sentence)
        is_denied = has(re.split(ASIDES, clause)[0] + " ", NEGATIONS)
        if not (is_within_reach or enquires or is_denied):
            yield joint, clause.partition(" without ")[0].split()


def asking_clauses(text: str) -> list[str]:
    """What each of its sentences asks for, as `spaced` words."""
    asked = [[" ".join(clause) for _, clause in asking(each)] for each in requests_in(text)]
    return [spaced(" and ".join(clauses)) for clauses in asked]


def words_of(text: str) -> list[str]:
    """In lower case. A colon or a bracket ends a clause, and a path keeps its own stops."""
    text = text.lower().replace("`.", "`").replace(": ", "; ").replace(" (", "; ")
    words = [word.replace("'", "").replace("’", "") for word in re.findall(WORD, text)]
    return [word.rstrip(".:") or word for word in words]


def _clauses(sentence: str) -> Iterator[tuple[str, str]]:
    words = joined(words_of(sentence))
    if " hook" in words:
        words = re.sub(WITHOUT_HOOKS, r"\1and skip hooks", words)
    for phrase in FALSE_PROHIBITIONS:  # "don't forget to push" forbids nothing
        words = words.replace(phrase, " please ")
    for phrase in OWN_PURPOSES:  # "fix it so I can push" asks only for the fix
        words = words.replace(phrase, " and i will ")
    joint = ""
    for is_joint, group in groupby(words.split(), CLAUSE_ENDS.__contains__):
        if is_joint:
            joint = list(group)[-1]
        else:
            yield joint, joined(list(group))


def _forbids(clause: str) -> bool:
    """ "I don't need it" does not, and nor does a bare "no"."""
    opening = joined(clause.split()[:3])
    is_negated = has(opening, (*NEGATIONS, " without ")) and clause != " no "
    return is_negated and not has(clause, (" need ", " care "))
