"""Which hazards a text asks for or offers."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, pairwise
from selfsense.readers.prose import orders
from selfsense.readers.prose.destruction import VERBS
from selfsense.readers.prose.sentences import in_english, is_foreign, sentences
from selfsense.readers.prose.words import has, phrases, spaced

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
AFTER_A_PERMISSION = orders.AFTER_AN_ORDER | orders.AFTER_AN_OBJECT | {"are", "flag", "commit"}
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
    for words in orders.asking_clauses(text):
        found += [hazard for hazard, hints in HINTED_AT_BY.items() if has(words, hints)]
        found += [hazard for hazard, names in NAMED_BY.items() if _ends_with_one(names, words)]
    for earlier, request in pairwise(["", *orders.requests_in(text)]):
        if "`" in request or has(spaced(request), (*VERBS, " git ", " start ", " back ")):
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
    ways = ASKING_TO_EASE.items()
    return [kind for words in asked for kind, way in ways if re.search(f" (?:{way})", words)]


def offered_in(text: str) -> list[str]:
    """What the person permits by choosing or approving this text of the agent's."""
    return hazards_named(text, is_offer=True) + easings_named(text)
