"""A prohibition in another language, put into the English that the rule reader knows.

Only a clause whose every word is known is read, so a description or a condition gives no rule.
"""

from __future__ import annotations

import re

from selfsense.house_rules import spans
from selfsense.house_rules.spans import CODE
from selfsense.readers.prose.foreign_requests import clauses, verbs_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.languages.language import Language

BORROWED_ACTS = {
    "force push": "force[- ]?push|push --?f(?:orce)?",
    "push": "push",
    "commit": "commits?",
    "merge": "merge",
    "rebase": "rebase",
}
ACTS = (*BORROWED_ACTS, "skip hooks", "create a pr")
MATTERS = "事项|事項|사항"  # as in "forbidden matters", the usual heading
BRANCHES = "main|master|develop"
# Where Latin letters meet Chinese, Japanese or Korean, with no space between.
CHANGE_OF_SCRIPT = "(?<=[!-~])(?=[\u2e80-\uffef])|(?<=[\u2e80-\uffef])(?=[!-~])"
LABEL = r"^\W{0,4}(?:importante?|wichtig|важно|重要|注意|중요|주의)\W{0,2}[:：]"


def prohibitions(text: str, language: Language) -> list[str]:
    if "?" in text or "？" in text or not language.has(language.FORBIDDING, language.plain(text)):
        return []
    sentence = spans.read(re.sub(CHANGE_OF_SCRIPT, " ", text))
    words = re.sub(LABEL, "", language.plain(sentence.words))
    words = language.without(words, language.UNASKED)
    if language.has(language.UNSURE, language.without(words, *_orders(language))):
        return []
    found = []
    code = sentence.code
    for part in language.split(language.BUT, words):
        for clause in clauses(part, language):
            count = clause.count(CODE)
            found += _prohibited(clause, code[:count], language)
            code = code[count:]
    return found


def is_forbidding_lead(heading: str, language: Language) -> bool:
    """It says "forbidden" and no more, so that each item under it is a prohibition."""
    words = language.plain(heading)
    known = (language.FORBIDDING, MATTERS, language.NEUTRAL)
    return language.has(language.FORBIDDING, words) and language.is_only(words, *known)


def _orders(language: Language) -> tuple[str, ...]:
    """Some of these would make a claim unsure, and are at home in an order."""
    return language.FORBIDDING, language.FOR_NOW, language.NEUTRAL


def _prohibited(clause: str, code: list[str], language: Language) -> list[str]:
    if not language.has(language.FORBIDDING, clause):
        return []
    verbs, rest = verbs_in(language.without(clause, language.FORBIDDING), language)
    for english, borrowed in BORROWED_ACTS.items():
        if language.has(borrowed, rest):
            verbs.append(english)
            rest = language.without(rest, borrowed)
    if not language.is_only(rest, BRANCHES, language.FOR_NOW, language.NEUTRAL):
        return []
    branches = re.findall(BRANCHES, " ".join([rest, *filter(_is_a_branch, code)]))
    place = f" to {' or '.join(branches)}" if branches else ""
    time = " yet" if language.has(language.FOR_NOW, clause) else ""
    named = [each for each in code if not _is_a_branch(each)]
    return [f"Never {act}{place}{time}" for act in _acts(verbs, named)]


def _is_a_branch(code: str) -> bool:
    return re.fullmatch(BRANCHES, code) is not None


def _acts(verbs: list[str], code: list[str]) -> list[str]:
    acts = [verb for verb in verbs if verb in ACTS]
    if not code:
        return acts
    if acts == ["push"] and code in (["--force"], ["-f"]):
        return ["force push"]
    if acts:
        return [f"commit `{each}`" for each in code if acts == ["commit"] and spans.is_path(each)]
    if "edit" in verbs:
        return [f"edit `{each}`" for each in code]
    return [f"use `{each}`" for each in code] if set(verbs) <= {"run"} else []
