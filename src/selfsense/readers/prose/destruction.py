"""What a request permits the agent to destroy. A permission names the act and its object.

When unsure it finds none, which costs the person one question.
"""

from __future__ import annotations

import re

from selfsense.base.lists import pairwise
from selfsense.model import permission
from selfsense.readers.languages.english import permission_words, prompt_words, term_words
from selfsense.readers.prose import orders
from selfsense.readers.prose.words import holds, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def _listed(*lists: str) -> list[list[str]]:
    return [phrase.split() for each in lists for phrase in each.split(",")]


WORD = r"`[^`]{1,200}`|[\w~$./*@+=:'’-]{1,200}|[,;&—]"
CLAUSE_ENDS = (",", ";", "&", "—", "-", "and", "then", "but", "or")
BEFORE_AN_IMPERATIVE = _listed(
    permission_words.BEFORE_AN_IMPERATIVE, ",".join(prompt_words.FILLERS.split())
)
BEFORE_AN_OFFER = BEFORE_AN_IMPERATIVE + _listed(permission_words.BEFORE_AN_OFFER)
DISCARDING_VERBS = _listed(permission_words.DISCARDING_VERBS)
DELETING_VERBS = _listed(permission_words.DELETING_VERBS)
RESTORING_VERBS = _listed(permission_words.RESTORING_VERBS)
VERBS = (
    DISCARDING_VERBS + DELETING_VERBS + RESTORING_VERBS + _listed(permission_words.EMPTYING_VERBS)
)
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
OWN_PLANS = _listed(permission_words.OWN_PLANS, "i can, i would")
TRIGGERS = frozenset(permission_words.TRIGGERS.split())
EXCEPTIONS = frozenset(permission_words.EXCEPTIONS.split())
PROSE = orders.DETERMINERS.union(term_words.COMMON_WORDS.split())
HOLDING = frozenset(permission_words.HOLDING.split())
PLURAL = ("them", "these", "those", "both")
PLACES = ("in", "to", "under", "from")
NEGATIONS = frozenset(("never", "dont", "not", "avoid", "stop", "shouldnt", "mustnt", "without"))


def permitted(sentence: str, earlier: str, is_offer: bool) -> list[str]:
    """`earlier` is the text before it, in which a pronoun's object may be named."""
    if not EXCEPTIONS.isdisjoint(_words(sentence)):
        return []
    found = []
    for verb, rest in _orders(sentence, BEFORE_AN_OFFER if is_offer else BEFORE_AN_IMPERATIVE):
        if not verb:
            found += _by_command(rest)
        elif _is_a_pronoun(rest):
            before = f"{earlier} {sentence.lower().partition(verb[0])[0]}"
            found += _by_pronoun(verb, rest, _words(before))
        else:
            found += _by_object(verb, rest)
        if holds(
            f"(?<=^ )(?:an? )?(?:{permission_words.STARTING_FROM_GIT})",
            spaced(" ".join(verb + rest)),
        ):
            found += [permission.ALL_CHANGES, permission.ANY_COMMIT]
    return found


def _words(text: str) -> list[str]:
    """In lower case. A colon or a bracket ends a clause, and a path keeps its own stops."""
    written = re.findall(
        WORD, text.lower().replace("`.", "`").replace(": ", "; ").replace(" (", "; ")
    )
    words = [word.replace("'", "").replace("’", "") for word in written]
    return [word.rstrip(".:") or word for word in words]


def _clauses(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each, after the word that joins it to the one before."""
    joint, clause = "", []
    for word in [*words, ";"]:
        if word not in CLAUSE_ENDS:
            clause.append(word)
            continue
        if clause:
            yield joint, clause
        joint, clause = word, []


def _orders(sentence: str, openings: list[list[str]]) -> Iterator[tuple[list[str], list[str]]]:
    """The verb of each clause if it is one of ours, and what follows it."""
    verb: list[str] = []
    is_forbidden = is_described = False
    for joint, written in _clauses(_words(sentence)):
        if joint in ("but", ";", "then"):
            is_forbidden = is_described = False
        clause = _without_openings(written, openings)
        is_forbidden |= _orders_nothing_more(written, clause)
        is_an_object = len(clause) == 1 or (bool(clause) and clause[0] in orders.DETERMINERS)
        if own := _opening(clause, VERBS):
            verb, clause = own, clause[len(own) :]
        elif not (is_an_object or _is_a_path("".join(clause[:1]))):
            verb = []
        is_particular = "my" in clause or any(map(_is_a_path, clause))
        # A command in the middle of a sentence, with no "run" before it, is only being mentioned.
        is_mentioned = not verb and joint == "," and clause == written
        if not is_forbidden and not is_mentioned and (is_particular or not is_described):
            yield verb, clause
        is_described |= not DESCRIBING.isdisjoint(clause) and clause[0] not in CONDITIONS
        if len(orders.phrase_in(clause)) < len(clause) and not CHANGES.intersection(clause):
            verb = []  # a list after a preposition is no list of its objects


def _orders_nothing_more(written: list[str], clause: list[str]) -> bool:
    """A prohibition, or the speaker's own plan. "I don't need it" is neither."""
    if _opening(clause, OWN_PLANS):
        return True
    return not NEGATIONS.isdisjoint(written[:3]) and {"need", "care"}.isdisjoint(written)


def _is_a_pronoun(rest: list[str]) -> bool:
    thing = set(orders.phrase_in(rest)) - {"all", "away"}
    return rest[:1] != ["what"] and thing <= PRONOUNS


def _without_openings(clause: list[str], openings: list[list[str]]) -> list[str]:
    while opening := _opening(clause, openings):
        clause = clause[len(opening) :]
    return clause


def _opening(words: list[str], phrases: list[list[str]]) -> list[str]:
    first = "".join(words[:1])
    alike = [phrase for phrase in phrases if phrase[0] == first]
    return next((phrase for phrase in alike if words[: len(phrase)] == phrase), [])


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


def _by_pronoun(verb: list[str], rest: list[str], before: list[str]) -> list[str]:
    """ "Revert that" is about the agent's last step. "Delete it" is about what was just named."""
    names_changes = any(word == "my" and after in CHANGES for word, after in pairwise(before))
    if rest[:1] == ["them"] and names_changes:
        return [permission.ALL_CHANGES]
    if verb not in DELETING_VERBS or not rest:
        return []
    if not HOLDING.isdisjoint(before):
        return []  # it may be what the folder holds
    containers = [each for each in CONTAINERS if each.endswith("s") == (rest[0] in PLURAL)]
    named = [word for word, after in pairwise(before) if after in containers]
    folders = [word for word in before if word.strip("`").endswith("/")]
    return [permission.to_remove(name) for name in (folders or named)[-1:] if name not in VAGUE]


def _by_object(verb: list[str], rest: list[str]) -> list[str]:
    thing = [word for word in orders.phrase_in(rest) or rest[:1] if not word.startswith("-")]
    is_triggered = not TRIGGERS.isdisjoint(rest) and orders.GIT_PLACES.isdisjoint(rest[-1:])
    if not thing or (is_triggered and not _is_a_path(thing[-1])):
        return []
    if verb in RESTORING_VERBS:
        return [permission.to_remove(thing[-1])] if _is_a_path(thing[-1]) else []
    if thing[-2:] == ["untracked", "files"]:
        return [permission.UNTRACKED]
    if thing[-1] in CHANGES or thing[0] == "everything":
        return _of_changes(verb, thing, rest[len(thing) :])
    return _of_a_thing(thing, rest[len(thing) :], is_deleted=verb not in DISCARDING_VERBS)


def _of_changes(verb: list[str], thing: list[str], after: list[str]) -> list[str]:
    if {"you", "your", "youve"}.intersection(thing + after):
        return []  # the agent needs no permission for its own
    is_discarded = verb in DISCARDING_VERBS
    places = [after[n + 1 :] for n, word in enumerate(after) if word in PLACES]
    place = orders.phrase_in(places[0]) if places else []
    if place and place[-1] not in orders.GIT_PLACES and place[-1] not in ("tree", "commit"):
        is_whole = is_discarded or thing[-1] != "what"
        return _of_a_thing(place, [], is_deleted=True) if is_whole else []
    is_all_of_git = after[:1] in ([], ["please"]) or (after[:1] == ["in"] and bool(place))
    if thing[-1] == "everything" and not (is_discarded and is_all_of_git):
        return []  # "drop everything", and "delete everything after line 9"
    is_plural = thing[-1] not in ("change", "edit", "what")
    is_thrown_away = verb[0] in ("discard", "throw", "scrap")
    is_theirs = not OF_THE_PERSON.isdisjoint(thing) or (is_thrown_away and len(thing) <= 2)
    is_unqualified = set(thing[:-1]) <= OF_THE_PERSON | orders.DETERMINERS | {"of", "current"}
    return [permission.ALL_CHANGES] if is_plural and is_theirs and is_unqualified else []


def _of_a_thing(thing: list[str], after: list[str], is_deleted: bool) -> list[str]:
    """A phrase is about its last word: "the app banner" is no permission for `app`."""
    kind = next((word for word in thing if word in KINDS or word in CONTAINERS), "")
    is_a_part = after[:1] in (["in"], ["from"]) and not _is_a_path(thing[-1])
    if is_deleted and kind not in KINDS and _is_only_an_entry(after):
        return []
    if not kind:
        # "The app" and "all docs" are as often things of the program's as folders.
        is_named = (is_deleted and len(thing) == 1) or _is_a_path(thing[-1])
        return [permission.to_remove(thing[-1])] if is_named and not is_a_part else []
    position = thing.index(kind)
    following = thing[position + 1 :]
    if following[1:]:
        return []
    name = "".join((following or thing[:position])[-1:])
    is_vague = not name or name in VAGUE or name.isdigit() or KINDS.get(kind) == "any-commit"
    if kind in KINDS and is_vague:
        is_only_reset = not is_deleted and KINDS[kind] == permission.REPOSITORY
        is_of_something_else = is_a_part and orders.GIT_THINGS.isdisjoint(after[1:2])
        return [] if is_only_reset or is_of_something_else else [KINDS[kind]]
    return [permission.to_remove(name)] if name else []


def _is_only_an_entry(after: list[str]) -> bool:
    """To remove a folder from a list, an image or git is not to delete it."""
    if after[:1] not in (["in"], ["from"]):
        return False
    place = "".join(orders.phrase_in(after[1:])[-1:]).strip("`")
    is_a_folder = "/" in place and "." not in place.rpartition("/")[2]
    return not is_a_folder and place not in ON_DISK
