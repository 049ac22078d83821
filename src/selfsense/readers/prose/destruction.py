"""What a request permits the agent to destroy. A permission names the act and its object.

When unsure it finds none, which costs the person one question.
"""

from __future__ import annotations

import re

from selfsense.base.lists import pairwise
from selfsense.model import permission
from selfsense.readers.languages.english import term_words
from selfsense.readers.prose import orders
from selfsense.readers.prose.orders import TRIGGERS
from selfsense.readers.prose.requests import FILLERS
from selfsense.readers.prose.words import joined, phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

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
VAGUE = orders.DETERMINERS.union(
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
PROSE = orders.DETERMINERS.union(term_words.COMMON_WORDS.split())
HOLDING = frozenset("contain contains has have holds includes inside with".split())
PLACES = ("in", "to", "under", "from")


def permitted(sentence: str, earlier: str, is_offer: bool) -> list[str]:
    """`earlier` is the text before it, in which a pronoun's object may be named."""
    if not EXCEPTIONS.isdisjoint(orders.words_of(sentence)):
        return []
    found = []
    for verb, rest in _orders(sentence, BEFORE_AN_OFFER if is_offer else BEFORE_AN_IMPERATIVE):
        if not verb:
            found += _by_command(rest)
        elif rest[:1] != ["what"] and PRONOUNS.issuperset(orders.phrase_in(rest)):
            before = f"{earlier} {sentence.lower().partition(verb.strip())[0]}"
            found += _by_pronoun(verb, rest, orders.words_of(before))
        else:
            found += _by_object(verb, rest)
        if re.match(STARTING_FROM_GIT, spaced(verb + " ".join(rest))):
            found += [permission.ALL_CHANGES, permission.ANY_COMMIT]
    return found


def _orders(sentence: str, openings: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    """The verb of each clause if it is one of ours, and what follows it."""
    verb, is_described = "", False
    for joint, written in orders.asking(sentence):
        is_described &= joint not in ("but", ";", "then")
        verb, rest = _verb_and_rest(written, openings, verb)
        is_particular = "my" in rest or any(map(_is_a_path, rest))
        # A command in the middle of a sentence, with no "run" before it, is only being mentioned.
        is_mentioned = (verb, joint, rest) == ("", ",", written)
        if not is_mentioned and (is_particular or not is_described):
            yield verb, rest
        is_described |= not DESCRIBING.isdisjoint(rest) and rest[0] not in CONDITIONS
        if orders.phrase_in(rest) != rest and CHANGES.isdisjoint(rest):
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
    is_an_object = len(clause) == 1 or first in orders.DETERMINERS or _is_a_path(first)
    return last if is_an_object else "", clause


def _is_a_path(word: str) -> bool:
    return word.startswith("`") or "/" in word or "." in word.rstrip(".")


def _by_command(words: list[str]) -> list[str]:
    """The order is the command itself."""
    command = orders.phrase_in(words)
    line = " ".join(command)
    if not line.startswith(("git ", "`")) or not PROSE.isdisjoint(command):
        return []  # it is the subject of a sentence
    line = line.replace("`", "")
    from selfsense.readers.shell.command import commands
    from selfsense.readers.shell.needs import permissions_in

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
    thing = [word for word in orders.phrase_in(rest) or rest[:1] if not word.startswith("-")]
    after = rest[len(thing) :]
    is_triggered = TRIGGERS.intersection(rest) and orders.GIT_PLACES.isdisjoint(rest[-1:])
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
    place = orders.phrase_in(places[0]) if places else []
    if not (orders.GIT_PLACES | {"tree", "commit"}).issuperset(place[-1:]):
        return _of_a_thing(place, [], is_deleted=True)
    return [permission.ALL_CHANGES] if _are_all_theirs(verb, thing, after) else []


def _are_all_theirs(verb: str, thing: list[str], after: list[str]) -> bool:
    if thing == ["everything"]:  # not "drop everything", or "undo everything after line 9"
        return verb in DISCARDING_VERBS and after[:1] in ([], ["please"], ["in"])
    is_theirs = OF_THE_PERSON.intersection(thing) or verb.startswith(
        (" discard", " throw", " scrap")
    )
    is_unqualified = set(thing[:-1]) <= OF_THE_PERSON | orders.DETERMINERS | {"of", "current"}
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
    place = "".join(orders.phrase_in(after[1:])[-1:]).strip("`")
    is_a_folder = "/" in place and "." not in place.rpartition("/")[2]
    return not is_a_folder and place not in ON_DISK | {"database", "db"}
