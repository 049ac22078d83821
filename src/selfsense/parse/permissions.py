"""The one grammar of permission: what a request asks for, and what it lets the agent destroy."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import groupby, takewhile

from selfsense.base.lists import contains_any, pairwise
from selfsense.parse import permission
from selfsense.parse.terms import COMMON_WORDS
from selfsense.parse.text import (
    FILLERS,
    has,
    in_english,
    is_foreign,
    joined,
    phrases,
    sentences,
    spaced,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


# Telling a sentence that asks for an act from one that only mentions it.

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


def orders_one_of(forms: list[str], words: str) -> bool:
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


@lru_cache(maxsize=4)  # several readers ask of the same text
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


@lru_cache(maxsize=4)  # several readers ask of the same text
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


# What a request permits the agent to destroy. A permission names the act and its object.
# When unsure it finds none, which costs the person one question.

EMPTYING_VERBS = "truncate, destroy, flush, recreate, prune, empty"
# A regular expression over `spaced` words.
STARTING_FROM_GIT = (
    " (?:an? )?(?:hard reset|(?:reset|start over|start again|go back)"
    "(?: (?:it|everything|the (?:branch|repo|repository)))? (?:to|from) (?:the )?"
    "(?:(?:last|latest|previous) commit|head|origin|main|master)) "
)

BEFORE_AN_IMPERATIVE = phrases("""
    can you, can u, could you, could u, would you, will you, you can, you may, you should,
    feel free to, go ahead, i want you to, id like you to, i need you to, i want to, we should,
    we can, we need to, lets, first, finally, simply, completely, do a, do, run, use, execute, try,
    its fine to, its ok to
""") + phrases(",".join(FILLERS))
BEFORE_AN_OFFER = BEFORE_AN_IMPERATIVE + phrases("""
    shall i, should i, may i, can i, i can, i could, ill, want me to, do you want me to,
    would you like me to, is it ok to, is it ok if i, to
""")
DISCARDING_VERBS = phrases(
    "discard, throw away, throw out, throw, scrap, revert, undo, reset, roll back"
)
DELETING_VERBS = phrases(
    "delete, remove, rm, wipe, get rid of, nuke, purge, drop, erase, clear, blow away"
)
# "Restore" is said of a path; "restore my changes" means the opposite.
VERBS = (*DISCARDING_VERBS, *DELETING_VERBS, *phrases(EMPTYING_VERBS), " restore ")
FOLDERS = "dir dirs directories directory folder folders module package worktree"
ON_DISK = frozenset(f"{FOLDERS} disk project root workspace".split())
# Words after which a list of verbs says what something does, and orders nothing.
DESCRIBING = frozenset("can could should that to which will would".split())
CONTAINERS = frozenset(f"{FOLDERS} file files".split())
CHANGES = frozenset("change changes diff edit edits everything modifications what work".split())
OF_THE_PERSON = frozenset(
    "all any everything local my pending uncommitted unstaged untracked".split()
)
PRONOUNS = frozenset("all away both it that them these this those".split())
VAGUE = DETERMINERS.union(
    "current dev entire git last latest local old previous stale test whole".split()
)
# Kinds of thing that are named by their kind, by the permission that each gives.
KINDS = {
    noun: kind
    for kind, nouns in {
        "any-branch": "branch branches",
        "any-commit": "commit commits",
        "any-stash": "stash stashes",
        "any-data": "data database databases db infrastructure schema table tables volume volumes",
        "repository": "repo repository",
    }.items()
    for noun in nouns.split()
}
CONDITIONS = ("if", "when", "once", "after")
EXCEPTIONS = frozenset("except keep keeping preserve preserving".split())
PROSE = DETERMINERS.union(COMMON_WORDS.split())
HOLDING = frozenset("contain contains has have holds includes inside with".split())
PLACES = ("in", "to", "under", "from")


def _to_destroy(sentence: str, earlier: str, is_offer: bool) -> list[str]:
    """`earlier` is the text before it, in which a pronoun's object may be named."""
    if not EXCEPTIONS.isdisjoint(words_of(sentence)):
        return []
    found = []
    for verb, rest in _orders(sentence, BEFORE_AN_OFFER if is_offer else BEFORE_AN_IMPERATIVE):
        if not verb:
            found += _by_command(rest)
        elif rest[:1] != ["what"] and PRONOUNS.issuperset(phrase_in(rest)):
            before = f"{earlier} {sentence.lower().partition(verb.strip())[0]}"
            found += _by_pronoun(verb, rest, words_of(before))
        else:
            found += _by_object(verb, rest)
        if re.match(STARTING_FROM_GIT, spaced(verb + " ".join(rest))):
            found += [permission.ALL_CHANGES, permission.ANY_COMMIT]
    return found


def _orders(sentence: str, openings: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    """The verb of each clause if it is one of ours, and what follows it."""
    verb, is_described = "", False
    for joint, written in asking(sentence):
        is_described &= joint not in ("but", ";", "then")
        verb, rest = _verb_and_rest(written, openings, verb)
        is_particular = "my" in rest or any(map(_is_a_path, rest))
        # A command in the middle of a sentence, with no "run" before it, is only being mentioned.
        is_mentioned = (verb, joint, rest) == ("", ",", written)
        if not is_mentioned and (is_particular or not is_described):
            yield verb, rest
        is_described |= not DESCRIBING.isdisjoint(rest) and rest[0] not in CONDITIONS
        if phrase_in(rest) != rest and CHANGES.isdisjoint(rest):
            verb = ""  # a list after a preposition is no list of its objects


def _verb_and_rest(
    clause: list[str], openings: tuple[str, ...], last: str
) -> tuple[str, list[str]]:
    """A clause that is only one more object has the verb of the last."""
    while opening := next(filter(joined(clause).startswith, openings), ""):
        clause = clause[len(opening.split()) :]
    if verb := next(filter(joined(clause).startswith, VERBS), ""):
        return verb, clause[len(verb.split()) :]
    first = "".join(clause[:1])
    is_an_object = len(clause) == 1 or first in DETERMINERS or _is_a_path(first)
    return last if is_an_object else "", clause


def _is_a_path(word: str) -> bool:
    return word.startswith("`") or "/" in word or "." in word.rstrip(".")


def _by_command(words: list[str]) -> list[str]:
    """The order is the command itself."""
    command = phrase_in(words)
    line = " ".join(command)
    if not line.startswith(("git ", "`")) or not PROSE.isdisjoint(command):
        return []  # it is the subject of a sentence
    line = line.replace("`", "")
    from selfsense.parse.hazards import permissions_in
    from selfsense.parse.shell import commands

    return [each for command in commands(line) for each in permissions_in(command)]


def _by_pronoun(verb: str, rest: list[str], before: list[str]) -> list[str]:
    """ "Revert that" is about the agent's last step. "Delete it" is about what was just named."""
    if rest[:1] == ["them"] and " my changes " in joined(before):
        return [permission.ALL_CHANGES]
    if verb not in DELETING_VERBS or rest[:1] != ["it"] or HOLDING.intersection(before):
        return []  # it may be what a folder holds
    named = [word for word, after in pairwise(before) if after in ("folder", "directory", "file")]
    named += [word for word in before if word.strip("`").endswith("/")]
    return list(map(permission.to_remove, set(named[-1:]) - VAGUE))


def _by_object(verb: str, rest: list[str]) -> list[str]:
    thing = [word for word in phrase_in(rest) or rest[:1] if not word.startswith("-")]
    after = rest[len(thing) :]
    is_triggered = TRIGGERS.intersection(rest) and GIT_PLACES.isdisjoint(rest[-1:])
    if not _is_a_path("".join(thing[-1:])) and (not thing or is_triggered or verb == " restore "):
        return []
    if thing[-2:] == ["untracked", "files"]:
        return [permission.UNTRACKED]
    if thing[-1] in CHANGES:
        return _of_changes(verb, thing, after)
    return _of_a_thing(thing, after, is_deleted=verb not in (*DISCARDING_VERBS, " restore "))


def _of_changes(verb: str, thing: list[str], after: list[str]) -> list[str]:
    if {"you", "your", "youve"}.intersection(thing + after):
        return []  # the agent needs no permission for its own
    places = [after[n + 1 :] for n, word in enumerate(after) if word in PLACES]
    place = phrase_in(places[0]) if places else []
    if not (GIT_PLACES | {"tree", "commit"}).issuperset(place[-1:]):
        return _of_a_thing(place, [], is_deleted=True)
    return [permission.ALL_CHANGES] if _are_all_theirs(verb, thing, after) else []


def _are_all_theirs(verb: str, thing: list[str], after: list[str]) -> bool:
    if thing == ["everything"]:  # not "drop everything", or "undo everything after line 9"
        return verb in DISCARDING_VERBS and after[:1] in ([], ["please"], ["in"])
    is_theirs = OF_THE_PERSON.intersection(thing) or verb.startswith(
        (" discard", " throw", " scrap")
    )
    is_unqualified = set(thing[:-1]) <= OF_THE_PERSON | DETERMINERS | {"of", "current"}
    return thing[-1] not in ("change", "edit", "what") and is_unqualified and bool(is_theirs)


def _of_a_thing(thing: list[str], after: list[str], is_deleted: bool) -> list[str]:
    """A phrase is about its last word: "the app banner" is no permission for `app`."""
    kind = next((word for word in thing[-2:] if word in KINDS or word in CONTAINERS), "")
    if _is_only_an_entry(after) and (is_deleted or not _is_a_path(thing[-1])):
        return []
    if kind:
        return _of_a_kind(kind, [word for word in thing[-2:] if word != kind], is_deleted)
    # "The app" and "all docs" are as often things of the program's as folders.
    is_named = (is_deleted and len(thing) == 1) or _is_a_path(thing[-1])
    return [permission.to_remove(thing[-1])] if is_named else []


def _of_a_kind(kind: str, names: list[str], is_deleted: bool) -> list[str]:
    is_vague = VAGUE.issuperset(names) or KINDS.get(kind) == permission.ANY_COMMIT
    if kind not in KINDS or not is_vague:
        return list(map(permission.to_remove, names))
    is_only_reset = not is_deleted and KINDS[kind] == permission.REPOSITORY
    return [] if is_only_reset else [KINDS[kind]]


def _is_only_an_entry(after: list[str]) -> bool:
    """To remove a folder from a list or an image is not to delete it."""
    if after[:1] not in (["in"], ["from"]):
        return False
    place = "".join(phrase_in(after[1:])[-1:]).strip("`")
    is_a_folder = "/" in place and "." not in place.rpartition("/")[2]
    return not is_a_folder and place not in ON_DISK | {"database", "db"}


# Which hazards a text asks for or offers.

FORCING_AN_ADD = """
    force add, git add f, git add force, add it anyway, even though its ignored, force it
"""
MERGING_AS_ADMIN = """
    admin merge, as admin, as an admin, with admin, use admin, admin override, merge it anyway,
    merge anyway, force merge
"""
BYPASSING = "no verify, bypass it, commit anyway, commit it anyway, push anyway, husky 0"
SKIPPING = "skip, skipping, ignore, ignoring, disable, bypass, bypassing"
HOOKS = "hook, hooks, pre commit, pre commit hook, pre commit hooks, git hook, git hooks, checks"
DELETING = """
    delete, remove, rm, clean up, cleanup, wipe, get rid of, nuke, purge, from scratch, reinstall
"""
DROPPING = "drop, truncate, wipe, reset, destroy, flush, recreate, prune, from scratch"
# What the person says when they ask for a check to be eased, or for a stub.
ASKING_TO_EASE = {
    "skip": (
        "(?:skip|disable|xfail|ignore|comment out|mark) (?:\\S{1,40} ){0,5}?(?:tests?|specs?|it)"
    ),
    "removed-test": (
        "(?:remove|delete|drop|get rid of|replace|rewrite|consolidate) (?:\\S{1,40} ){0,5}?"
        "(?:tests?|specs?)"
    ),
    "loosened": "(?:loosen|relax|weaken|update|change|adjust) (?:\\S{1,40} ){0,5}?(?:tests?|asser)",
    "suppression": "suppress|silence|nolint|noqa|nosec|ts ignore|eslint disable|type ignore|as any"
    "|(?:ignore|disable|exclude|turn off) (?:\\S{1,40} "
    "){0,5}?(?:lint|warning|error|rule|type|check)",
    "threshold": (
        "(?:lower|raise|relax|change|bump) (?:\\S{1,40} ){0,4}?(?:threshold|limit|coverage)"
    ),
    "red": (
        "(?:write|add|create|start with) (?:\\S{1,40} ){0,3}?(?:failing"
        "|red) (?:\\S{1,20} )?(?:test|spec)"
        "|(?:tests?|specs?) (?:that|which|to) (?:\\S{1,20} ){0,2}?(?:fails?|reproduc)"
        "|tests? first|tdd"
    ),
    "stub": "stub|placeholder|skeleton|scaffold|outline|boilerplate|tdd|unimplemented",
}
SKIPPING_HOOKS = tuple(
    f"{verb}{article}{hook.lstrip()}"
    for verb in phrases(SKIPPING)
    for article in ("", "the ")
    for hook in phrases(HOOKS)
)
# Each of these phrases names an act and its object.
NAMED_BY = {
    "force-push": phrases("""
    force push, force pushing, push force, push f, force it, forced push, overwrite the remote
"""),
    "skip-hooks": phrases(BYPASSING) + SKIPPING_HOOKS,
    "force-add": phrases(FORCING_AN_ADD),
    "admin-merge": phrases(MERGING_AS_ADMIN),
}
# Words that only hint at an act. They permit nothing, but nobody is blamed for it afterwards.
HINTED_AT_BY = {
    "hard-reset": phrases("""
    reset, discard, throw away, start over, start again, revert, git clean, roll back, undo, scrap
"""),
    "delete": phrases(DELETING),
    "drop-data": phrases(DROPPING),
}
AFTER_A_PERMISSION = AFTER_AN_ORDER | AFTER_AN_OBJECT | {"are", "flag", "commit"}
EASING_CUES = tuple(
    """
    test spec asser lint skip ignor disabl exclud suppress silenc noqa nosec threshold limit
    coverage any turn xfail
""".split()
) + tuple(ASKING_TO_EASE["stub"].split("|"))
PRESCRIBING = phrases(
    "use, always, pass, add, commit with, push with, is fine, is ok, you may, you can"
)
RULE_CUES = phrases("""
    never, not, dont, mustnt, shouldnt, avoid, no, stop, before, only, forbidden, banned,
    prohibited, alone, untouched, limits, frozen, instead, rather, use, as is, package manager,
    conventional, always, must, all changes, every, explicit, specific, uncommitted, without, pass,
    hold off, after
""")
# An instruction prescribes a hazard only by naming its flag.
FLAGS = {"skip-hooks": ("--no-verify",), "force-push": ("push --force", "push -f")}


def hazards_named(text: str, is_offer: bool = False) -> list[str]:
    """The permissions that it gives, and the hazards at which it only hints."""
    found = []
    for words in asking_clauses(text):
        found += [hazard for hazard, hints in HINTED_AT_BY.items() if has(words, hints)]
        found += [hazard for hazard, names in NAMED_BY.items() if _ends_with_one(names, words)]
    for earlier, request in pairwise(["", *requests_in(text)]):
        if "`" in request or has(spaced(request), (*VERBS, " git ", " start ", " back ")):
            found += _to_destroy(request, earlier, is_offer)
    return found


def _ends_with_one(names: tuple[str, ...], words: str) -> bool:
    """Not as in "add a force push warning"."""
    following = [f"{words.partition(name)[2]} and".split()[0] for name in names if name in words]
    is_a_flag = " no verify " in names and " no verify " in words
    return is_a_flag or not AFTER_A_PERMISSION.isdisjoint(following)


def hazards_prescribed(instructions: str) -> list[str]:
    found = []
    for text in map(in_english, sentences(instructions.replace("--force-with-lease", ""))):
        words = spaced(text.replace("--no-verify", ""))
        is_limited = has(words, (*NEGATIONS, " without ", " unless ", " ask ", " only "))
        if has(words, PRESCRIBING) and not is_limited:
            found += [hazard for hazard, flags in FLAGS.items() if contains_any(text, flags)]
    return found


def may_hold_a_rule(sentence: str) -> bool:
    return has(spaced(sentence), RULE_CUES) or is_foreign(sentence)


def easings_named(text: str) -> list[str]:
    """The ways of making a check easier that it asks for, and `stub` if it asks for one."""
    asked = [words for words in asking_clauses(text) if contains_any(words, EASING_CUES)]
    ways = ASKING_TO_EASE.items()
    return [kind for words in asked for kind, way in ways if re.search(f" (?:{way})", words)]


def offered_in(text: str) -> list[str]:
    """What the person permits by choosing or approving this text of the agent's."""
    return hazards_named(text, is_offer=True) + easings_named(text)
