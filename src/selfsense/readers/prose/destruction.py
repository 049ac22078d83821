"""What a request permits the agent to destroy. A permission names the act and its object.

When unsure it finds none, which costs the person one question.
"""

from __future__ import annotations

import re

from selfsense.base.lists import pairwise
from selfsense.model import permission
from selfsense.readers.languages.english import permission_words, prompt_words, term_words
from selfsense.readers.prose import orders
from selfsense.readers.prose.words import joined, phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


BEFORE_AN_IMPERATIVE = phrases(permission_words.BEFORE_AN_IMPERATIVE) + phrases(
    ",".join(prompt_words.FILLERS.split())
)
BEFORE_AN_OFFER = BEFORE_AN_IMPERATIVE + phrases(permission_words.BEFORE_AN_OFFER)
DISCARDING_VERBS = phrases(permission_words.DISCARDING_VERBS)
DELETING_VERBS = phrases(permission_words.DELETING_VERBS)
# "Restore" is said of a path; "restore my changes" means the opposite.
VERBS = (*DISCARDING_VERBS, *DELETING_VERBS, *phrases(permission_words.EMPTYING_VERBS), " restore ")
ON_DISK = frozenset(permission_words.ON_DISK.split())
DESCRIBING = frozenset(permission_words.DESCRIBING.split())
CONTAINERS = frozenset(permission_words.CONTAINERS.split())
CHANGES = frozenset(permission_words.CHANGES.split())
OF_THE_PERSON = frozenset(permission_words.OF_THE_PERSON.split())
PRONOUNS = frozenset(permission_words.PRONOUN_OBJECTS.split())
VAGUE = orders.DETERMINERS.union(permission_words.VAGUE_QUALIFIERS.split())
KINDS = {
    noun: kind for kind, nouns in permission_words.KINDS_OF_THING.items() for noun in nouns.split()
}
CONDITIONS = ("if", "when", "once", "after")
TRIGGERS = frozenset(permission_words.TRIGGERS.split())
EXCEPTIONS = frozenset(permission_words.EXCEPTIONS.split())
PROSE = orders.DETERMINERS.union(term_words.COMMON_WORDS.split())
HOLDING = frozenset(permission_words.HOLDING.split())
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
        if re.match(permission_words.STARTING_FROM_GIT, spaced(verb + " ".join(rest))):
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
