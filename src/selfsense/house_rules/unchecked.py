"""Which sentences that gave no rule are instructions. One too many is better than one lost."""

from __future__ import annotations

import re

from selfsense.house_rules import prose
from selfsense.house_rules.origins import letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.rule import Reading, Sentence

# What makes a sentence of an instruction file an instruction, whether or not it can be checked.
DIRECTING = (
    r"\b(?:must|should|shall|always|never|do not|don't|prefer(?:red)?|avoid|make sure|ensure"
    r"|required?"
    r"|needs?|ha(?:s|ve) to|instead of|rather than|not allowed|mandatory|please)\b|^(?:no"
    r"|only|all|every)\b"
)
HEADING_OF_RULES = (
    r"rule|convention|guideline|style|standard|instruction|practice|polic|principle|important"
)
LABEL = r"[^:]{1,40}: "
# An item that opens with a name or a link, and goes on to say what that is.
ENTRY_OF_A_LIST = r"\[|(?:`[^`]+`|\S+/\S*)(?: ?[-–—:]|$)"
VERBS = frozenset(
    """
    add answer ask be build bump call catch check choose comment commit create declare define
    delete describe document explain export fail favor favour fix follow format give handle import
    include keep leave let limit log make mark match mock name open pass pin place push put raise
    read rebase remove reply respond return reuse review run show sort split squash start stay
    stick stop store tell test think throw treat try type update use validate verify wait work wrap
    write
""".split()
)


def is_an_instruction(sentence: Sentence, has_headings: bool) -> bool:
    text = sentence.text.replace("*", "").replace("’", "'").lower().strip()
    if prose.is_prohibition(sentence.text):
        return True
    if len(text.split()) < 2 or text.endswith(":") or text == sentence.heading.strip("* "):
        return False
    after_label = re.sub(f"^{LABEL}", "", text)
    if any(re.search(DIRECTING, each) for each in (text, after_label)):
        return True
    if any(each.partition(" ")[0] in VERBS for each in (after_label, text.partition(", ")[2])):
        return True
    is_among_rules = not has_headings or re.search(HEADING_OF_RULES, sentence.heading)
    return sentence.is_item and bool(is_among_rules) and not re.match(ENTRY_OF_A_LIST, text)


def left_over(reading: Reading) -> list[Sentence]:
    """The instructions from which no rule has come, read or compiled."""
    headings: dict[str, set[str]] = {}
    for each in reading.unread:
        headings.setdefault(file_of(each.source), set()).add(each.heading)
    quoted = [letters(rule.text) for rule in reading.rules if rule.base is not None]
    # A title alone is no heading: the list under it may be all that the file is.
    found = [
        each
        for each in reading.unread
        if is_an_instruction(each, len(headings[file_of(each.source)]) > 1)
    ]
    return [each for each in found if not _is_among(letters(each.text), quoted)]


def _is_among(sentence: str, quoted: list[str]) -> bool:
    """A rule may quote one line of a sentence that is wrapped."""
    return any(
        sentence in each or (each in sentence and len(each) > len(sentence) / 2) for each in quoted
    )


def file_of(source: str) -> str:
    return source.rpartition(":")[0]
