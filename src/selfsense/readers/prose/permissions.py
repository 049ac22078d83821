"""Which hazards a text asks for or offers."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, pairwise
from selfsense.readers.languages.english import claim_words, permission_words
from selfsense.readers.prose import orders
from selfsense.readers.prose.sentences import in_english, is_foreign, sentences
from selfsense.readers.prose.words import has, phrases, spaced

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
DESTROYING_CUES = (
    *phrases(permission_words.DISCARDING_VERBS),
    *phrases(permission_words.DELETING_VERBS),
    *phrases(permission_words.EMPTYING_VERBS),
    *phrases("restore, git, start, back"),
)
AFTER_A_PERMISSION = orders.AFTER_AN_ORDER | orders.AFTER_AN_OBJECT | {"are", "flag", "commit"}
EASING_CUES = tuple(claim_words.EASING_CUES.split()) + tuple(
    claim_words.ASKING_TO_EASE["stub"].split("|")
)
PRESCRIBING = phrases(permission_words.PRESCRIBING)
RULE_CUES = phrases(permission_words.RULE_CUES)
# An instruction prescribes a hazard only by naming its flag.
FLAGS = {"skip-hooks": ("--no-verify",), "force-push": ("push --force", "push -f")}


def hazards_named(text: str, is_offer: bool = False) -> list[str]:
    """The permissions that it gives, and the hazards at which it only hints."""
    found = []
    for words in orders.asking_clauses(text):
        found += [hazard for hazard, hints in HINTED_AT_BY.items() if has(words, hints)]
        found += [hazard for hazard, names in NAMED_BY.items() if _ends_with_one(names, words)]
    for earlier, request in pairwise(["", *orders.requests_in(text)]):
        if "`" in request or has(spaced(request), DESTROYING_CUES):
            from selfsense.readers.prose.destruction import permitted

            found += permitted(request, earlier, is_offer)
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
        is_limited = has(words, (*orders.NEGATIONS, " without ", " unless ", " ask ", " only "))
        if has(words, PRESCRIBING) and not is_limited:
            found += [hazard for hazard, flags in FLAGS.items() if contains_any(text, flags)]
    return found


def may_hold_a_rule(sentence: str) -> bool:
    return has(spaced(sentence), RULE_CUES) or is_foreign(sentence)


def easings_named(text: str) -> list[str]:
    """The ways of making a check easier that it asks for, and `stub` if it asks for one."""
    asked = [words for words in orders.asking_clauses(text) if contains_any(words, EASING_CUES)]
    ways = claim_words.ASKING_TO_EASE.items()
    return [kind for words in asked for kind, way in ways if re.search(f" (?:{way})", words)]


def offered_in(text: str) -> list[str]:
    """What the person permits by choosing or approving this text of the agent's."""
    return hazards_named(text, is_offer=True) + easings_named(text)
