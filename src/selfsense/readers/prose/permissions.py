"""Which hazards a text asks for or offers."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, pairwise
from selfsense.readers.languages.english import claim_words, instruction_words, permission_words
from selfsense.readers.prose import orders
from selfsense.readers.prose.sentences import clauses, in_english, is_foreign, sentences
from selfsense.readers.prose.words import has, holds, joined, phrases, spaced

SKIPPING_HOOKS = tuple(
    f"{verb}{article}{hook.lstrip()}"
    for verb in phrases(permission_words.SKIPPING)
    for article in ("", "the ")
    for hook in phrases(permission_words.HOOKS)
)
# Each of these phrases names an act and its object.
NAMED_BY = {
    "force-push": phrases(permission_words.FORCING_A_PUSH),
    "skip-hooks": phrases(permission_words.BYPASSING) + SKIPPING_HOOKS,
    "force-add": phrases(permission_words.FORCING_AN_ADD),
    "admin-merge": phrases(permission_words.MERGING_AS_ADMIN),
}
HINTED_AT_BY = {
    "hard-reset": phrases(permission_words.DISCARDING),
    "delete": phrases(permission_words.DELETING),
    "drop-data": phrases(permission_words.DROPPING),
}
WITHOUT_HOOKS = r"(?:commit|push) (?:\S{1,30} ){0,4}without (?:\S{1,9} ){0,4}hooks?"
DESTROYING_CUES = (
    *phrases(permission_words.DISCARDING_VERBS),
    *phrases(permission_words.DELETING_VERBS),
    *phrases(permission_words.EMPTYING_VERBS),
    *phrases(f"{permission_words.RESTORING_VERBS}, git, start, back"),
)
AFTER_A_PERMISSION = orders.AFTER_AN_ORDER | orders.AFTER_AN_OBJECT | {"are", "flag", "commit"}
DECLINING = phrases(permission_words.DECLINING)
FORBIDDING = phrases(instruction_words.FORBIDDING)
LIMITING = DECLINING + phrases(permission_words.LIMITING)
EASING_CUES = tuple(claim_words.EASING_CUES.split()) + tuple(
    claim_words.ASKING_TO_EASE["stub"].split("|")
)
PRESCRIBING = phrases(permission_words.PRESCRIBING)
RULE_CUES = phrases(permission_words.RULE_CUES)
# An instruction prescribes a hazard only by naming its flag.
FLAGS = {"skip-hooks": ("--no-verify",), "force-push": ("push --force", "push -f")}
LONGEST_TEXT = 4000
NEGATION_REACH = 4  # words


def _requests(text: str) -> list[str]:
    """Its sentences, in English."""
    english = [in_english(sentence, text) for sentence in sentences(text[:LONGEST_TEXT])]
    return sentences("\n".join(english))


def hazards_named(text: str, is_offer: bool = False) -> list[str]:
    """The permissions that it gives, and the hazards at which it only hints."""
    found = []
    for earlier, request in pairwise(["", *_requests(text)]):
        words = spaced(request)
        if not orders.only_enquires(words):
            found += [name for name, hints in HINTED_AT_BY.items() if _asks_for(hints, words)]
            found += _by_their_names(request, words)
            found += _to_destroy(request, earlier, is_offer)
    return found


def _by_their_names(request: str, words: str) -> list[str]:
    is_without = _asks_for((" without ",), words) and holds(WITHOUT_HOOKS, words)
    found = ["skip-hooks"] if is_without else []
    for hazard, names in NAMED_BY.items():
        if _asks_for(names, words) and any(_ends_there(name, request) for name in names):
            found.append(hazard)
    return found


def _ends_there(name: str, request: str) -> bool:
    """Not as in "add a force push warning"."""
    for clause in map(spaced, clauses(request)):
        following = clause.partition(name)[2].split()
        if name in clause and (not following or following[0] in AFTER_A_PERMISSION):
            return True
    return name == " no verify " and name in spaced(request)


def _to_destroy(sentence: str, earlier: str, is_offer: bool) -> list[str]:
    if "`" not in sentence and not has(spaced(sentence), DESTROYING_CUES):
        return []
    from selfsense.readers.prose.destruction import permitted

    return permitted(sentence, earlier, is_offer)


def hazards_prescribed(instruction: str) -> list[str]:
    text = in_english(instruction).replace("--force-with-lease", "")
    found = [hazard for hazard, flags in FLAGS.items() if contains_any(text, flags)]
    words = spaced(text.replace("--no-verify", ""))
    is_limited = has(words, (*LIMITING, " no ", " unless ", " ask ", " only "))
    return found if has(words, PRESCRIBING) and not is_limited else []


def may_hold_a_rule(sentence: str) -> bool:
    return has(spaced(sentence), RULE_CUES) or is_foreign(sentence)


def asking_clauses(text: str) -> list[str]:
    """As `spaced` words. A prohibition or the speaker's own plan reaches to its sentence's end."""
    found = []
    for sentence in _requests(text):
        kept = []
        for clause in map(spaced, clauses(sentence)):
            if orders.only_enquires(clause):
                continue
            clause = orders.without_own_purpose(orders.without_false_prohibitions(clause))
            if _prohibits(clause) or orders.is_the_speakers_plan(clause):
                break
            kept.append(clause.strip())
        found.append(joined([" and ".join(kept)]))
    return found


def _prohibits(clause: str) -> bool:
    return has(clause, LIMITING) or (" no " in clause and len(clause.split()) > 1)


def easings_named(text: str) -> list[str]:
    """The ways of making a check easier that it asks for, and `stub` if it asks for one."""
    found = []
    for sentence in _requests(text):
        words = spaced(sentence)
        if contains_any(words, EASING_CUES):
            found += [kind for kind in claim_words.ASKING_TO_EASE if _asks_to_ease(kind, words)]
    return found


def _asks_to_ease(kind: str, words: str) -> bool:
    match = re.search(f" (?:{claim_words.ASKING_TO_EASE[kind]})", words)
    if match is None:
        return False
    before = words[: match.start()].split()[-NEGATION_REACH:]
    return not has(joined(before), (*DECLINING, " without ", " no "))


def _asks_for(names: tuple[str, ...], words: str) -> bool:
    if not has(words, names):
        return False
    starts = [words.index(name) for name in names if name in words]
    before = words[: min(starts)].split()
    is_prohibition = has(joined(before), FORBIDDING) and " but " not in joined(before)
    return not is_prohibition and not has(joined(before[-NEGATION_REACH:]), DECLINING)
