"""The rules in the prose of a Markdown file: an instruction file, or a plan."""

from __future__ import annotations

import re

from selfsense.base import markdown
from selfsense.base.markdown import Block
from selfsense.base.masking import excerpt, mask
from selfsense.parse.permissions import hazards_prescribed
from selfsense.parse.text import in_english, sentences, with_antecedents
from selfsense.rules import prose
from selfsense.rules.explicit import letters
from selfsense.rules.prose import counterexample, is_path
from selfsense.rules.rule import HouseRule, Reading, Sentence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
# A heading under which rules hold only on some machines, or in one kind of work.
LIMITING_HEADING = (
    r"(?:on|in|for) (?:windows|macos|linux|wsl|ci|docker|production)\b|if\b"
    r"|(?:when|while|during) (?:\w{1,10} )?(?:review|plan|releas|deploy|debug)"
)
LONGEST_TEXT = 160
# People mean these as items, where Markdown sees none.
LOOSE_ITEM = r"(?:[-*+•]|\d{1,3}[.)]) {1,4}"
TICK_BOX = r"^\[.\] "
TAG = r"</?[\w-]{1,40}(?: [^<>]{0,200})?>"
# A heading or a lead-in that makes each item under it a prohibition.
FORBIDDING_LEAD = (
    r"(?:files |things )?(?:you must |you should |to )?(?:never|not|do not|don'?ts?|forbidden"
    r"|prohibited|banned)"
    r"(?: ever)?(?P<verb> (?:run|use|edit|modify|touch|commit))?(?: do)?"
    r"(?: (?:these|this|the following|commands|files|actions))*"
)
COUNTEREXAMPLE = r"([^#]{1,200})# (?i:not|never):? ([\w./ -]{2,100})"


def read_prose(text: str, name: str, reading: Reading) -> None:
    blocks = list(_blocks(text))
    for block in blocks:
        _read_counterexamples(block, name, reading)
        if block.is_left_open and any(map(prose.is_prohibition, block.lines)):
            line = block.line - (block.kind == "fence")
            problem = f"this {block.kind} is never closed, so no rule after it is read"
            reading.problems.append(f"{name}:{line}: {problem}")
    for number, paragraph, opening, is_item, limit, heading in _with_their_openings(blocks):
        for position, sentence in enumerate(with_antecedents(sentences(paragraph))):
            whole = f"{opening} {sentence}" if opening and not position else sentence
            read = Sentence(text=whole, source=f"{name}:{number}", heading=heading)
            read.is_item = is_item and not position
            _read_sentence(read, limit, reading)


def _with_their_openings(
    blocks: list[Block],
) -> Iterator[tuple[int, str, str, bool, str, str]]:
    """An item takes the words that lead in to its list, and "this file" is the one last named."""
    lead = ""
    last_path = ""
    for number, paragraph, is_item, limit, heading in _limited_paragraphs(blocks):
        if not is_item:
            lead = _lead_in(paragraph)
        opening = lead if is_item and not prose.is_prohibition(paragraph) else ""
        if last_path:
            paragraph = paragraph.replace("this file", last_path)
        last_path = _path_named(paragraph) or (last_path if is_item else "")
        if paragraph.startswith("❌"):
            paragraph, opening = paragraph.lstrip("❌ "), "never"
        yield number, paragraph, opening, is_item, limit, heading


def _blocks(text: str) -> Iterator[Block]:
    """The model reads indented text as it reads any other."""
    for block in markdown.blocks(text):
        if block.kind == "code":
            yield from markdown.blocks("\n".join(map(str.strip, block.lines)), block.line)
        else:
            yield block


def _limited_paragraphs(blocks: list[Block]) -> Iterator[tuple[int, str, bool, str, str]]:
    """With each, whether it is limited to a `condition` or a `folder`; and its heading."""
    limit, level, heading = "", 0, ""
    for block in blocks:
        if block.kind == "heading":
            heading = block.lines[-1].lstrip("* ").lower()
            if not limit or block.level <= level:
                limit, level = _limit_of(heading), block.level
        for number, paragraph, is_item in _paragraphs(block):
            yield number, paragraph, is_item, limit, heading


def _limit_of(heading: str) -> str:
    if re.match(LIMITING_HEADING, heading):
        return "condition"
    return "folder" if re.search(r"\w/(?:[`)]|$)", heading) else ""


def _holds_anyway(rule: HouseRule, limit: str) -> bool:
    """One folder's choice of tools says nothing about another's."""
    chooses_a_tool = rule.kind == "command" and not rule.pattern.startswith(("git", "--"))
    chooses_a_tool |= rule.kind == "before"
    return not limit or (limit == "folder" and not chooses_a_tool)


def _read_counterexamples(block: Block, name: str, reading: Reading) -> None:
    for number, line in block.numbered() if block.kind == "fence" else []:
        if match := re.fullmatch(COUNTEREXAMPLE, line.strip()):
            shown = excerpt(line, LONGEST_TEXT)
            rules = counterexample(mask(match[1]), mask(match[2]))
            reading.rules += [rule.replace(text=shown, source=f"{name}:{number}") for rule in rules]


def _path_named(paragraph: str) -> str:
    """The file that an item or a heading is about, if it opens with one."""
    opening = re.match(r"\W{0,2}?(?:\*\*|`){1,2}([\w./-]{2,120})(?:\*\*|`)", paragraph)
    return f"`{opening[1]}`" if opening and is_path(opening[1]) else ""


def _read_sentence(sentence: Sentence, limit: str, reading: Reading) -> None:
    found = [rule for rule in prose.rules_in(sentence.text) if rule.lasts != "request"]
    found = [rule for rule in found if _holds_anyway(rule, limit)]
    if not found and not prose.is_prohibition(sentence.text):
        hazards = hazards_prescribed(sentence.text)
        found = [HouseRule(kind="permission", pattern=hazard) for hazard in hazards]
    if not found:
        reading.unread.append(sentence)
    for rule in found:
        text = excerpt(sentence.text, LONGEST_TEXT)
        reading.rules.append(rule.replace(text=text, source=sentence.source, lasts="always"))


def _lead_in(paragraph: str) -> str:
    words = " ".join(re.findall(r"[a-z']{1,20}", in_english(paragraph[:100]).lower()))
    match = re.fullmatch(FORBIDDING_LEAD, words)
    return f"Never{match['verb'] or ''}" if match else ""


def _paragraphs(block: Block) -> list[tuple[int, str, bool]]:
    """With the first line of each, and whether it is an item of a list."""
    if block.kind != "fence":
        return _paragraphs_of_prose(block)
    comments = [(number, line.partition("# ")[2]) for number, line in block.numbered()]
    return [(number, text, False) for number, text in comments if prose.is_prohibition(text)]


def _paragraphs_of_prose(block: Block) -> list[tuple[int, str, bool]]:
    found: list[tuple[int, str, bool]] = []
    is_open = False
    for number, line in block.numbered():
        line = _without_tags(line.strip())
        if line.startswith("|"):
            found += [(number, cell.strip(), True) for cell in line.split("|")[1:-1]]
        elif is_open and _goes_on(line):
            first, before, is_item = found.pop()
            found.append((first, f"{before} {line}", is_item))
        elif line:
            found.append((number, *_without_marker(line, block.opens_item and not found)))
        is_open = bool(line) and not line.startswith("|")
    return found


def _without_tags(line: str) -> str:
    """Those round it. One inside it is more often a placeholder."""
    return re.sub(f"^{TAG}|</[\\w-]{{1,40}}>$", "", line).strip() if line.startswith("<") else line


# Which sentences that gave no rule are instructions. One too many is better than one lost.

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


def _goes_on(line: str) -> bool:
    return bool(line) and not re.match(LOOSE_ITEM, line) and not line.startswith("**")


def _without_marker(line: str, opens_item: bool) -> tuple[str, bool]:
    item = re.match(LOOSE_ITEM, line)
    return re.sub(TICK_BOX, "", line[item.end() :] if item else line), bool(item) or opens_item
