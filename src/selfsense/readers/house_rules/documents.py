"""The rules in a Markdown file: an instruction file, a plan, or HARNESS.md's `House rules` block.

This runs in a hook, so it reads lines and needs no Markdown library.
"""

from __future__ import annotations

import re

from selfsense.base.secrets import excerpt, mask
from selfsense.model.house_rule import HouseRule
from selfsense.readers.house_rules import conventions, prose, spans
from selfsense.readers.languages import english
from selfsense.readers.languages.table import languages_of
from selfsense.readers.prose.permissions import hazards_prescribed
from selfsense.readers.prose.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

LONGEST_TEXT = 160
LIST_ITEM = r"(?:[-*+•]|\d{1,3}[.)]) {1,4}(?:\[.\] )?"
# A heading or a lead-in that makes each item under it a prohibition.
FORBIDDING_LEAD = (
    r"(?:files |things )?(?:you must |you should |to )?(?:never|not|do not|don'?ts?|forbidden"
    r"|prohibited|banned)"
    r"(?: ever)?(?P<verb> (?:run|use|edit|modify|touch|commit))?(?: do)?"
    r"(?: (?:these|this|the following|commands|files|actions))*"
)
COUNTEREXAMPLE = r"([^#]{1,200})# (?i:not|never):? ([\w./ -]{2,100})"
BLOCK_HEADING = "house rules"
EXPLICIT = {
    "never": HouseRule(denies=True),
    "ask": HouseRule(),
    "protect": HouseRule(kind="path"),
    "never-edit": HouseRule(kind="path", denies=True),
    "never-commit": HouseRule(kind="stage", denies=True),
    "never-add": HouseRule(kind="content", denies=True),
}


class Reading:
    def __init__(self) -> None:
        self.rules: list[HouseRule] = []
        self.unread: list[tuple[str, str]] = []  # (where, a prohibition that gave no rule)
        self.problems: list[str] = []


def read_prose(text: str, name: str, reading: Reading) -> None:
    _read_counterexamples(text, name, reading)
    lead = ""
    last_path = ""
    limits = _limits_by_line(text)
    for number, paragraph, is_item in _paragraphs(text):
        if not is_item:
            lead = _lead_in(paragraph)
        opening = lead if is_item and not prose.is_prohibition(paragraph) else ""
        if last_path:
            paragraph = paragraph.replace("this file", last_path)
        last_path = _path_named(paragraph) or (last_path if is_item else "")
        if paragraph.startswith("❌"):
            paragraph, opening = paragraph.lstrip("❌ "), "never"
        for position, sentence in enumerate(sentences(paragraph)):
            whole = f"{opening} {sentence}" if opening and not position else sentence
            _read_sentence(whole, f"{name}:{number}", limits.get(number, ""), reading)


def _limits_by_line(text: str) -> dict[int, str]:
    """The lines under a heading that limits them to a `condition` or to a `folder`."""
    limits = {}
    limit, level = "", 0
    for number, line, in_fence in _visible_lines(text):
        depth = 0 if in_fence else len(line) - len(line.lstrip("#"))
        if depth and (not limit or depth <= level):
            limit, level = _limit_of(line.lstrip("#* ").lower()), depth
        if limit:
            limits[number] = limit
    return limits


def _limit_of(heading: str) -> str:
    if re.match(english.LIMITING_HEADING, heading):
        return "condition"
    return "folder" if re.search(r"\w/(?:[`)]|$)", heading) else ""


def _holds_anyway(rule: HouseRule, limit: str) -> bool:
    """One folder's choice of tools says nothing about another's."""
    chooses_a_tool = rule.kind == "command" and not rule.pattern.startswith(("git", "--"))
    return not limit or (limit == "folder" and not chooses_a_tool)


def _read_counterexamples(text: str, name: str, reading: Reading) -> None:
    for number, line, in_fence in _visible_lines(text):
        if in_fence and (match := re.fullmatch(COUNTEREXAMPLE, line)):
            shown = excerpt(line, LONGEST_TEXT)
            rules = conventions.counterexample(mask(match[1]), mask(match[2]))
            reading.rules += [rule.replace(text=shown, source=f"{name}:{number}") for rule in rules]


def _path_named(paragraph: str) -> str:
    """The file that an item or a heading is about, if it opens with one."""
    opening = re.match(r"\W{0,2}?(?:\*\*|`){1,2}([\w./-]{2,120})(?:\*\*|`)", paragraph)
    return f"`{opening[1]}`" if opening and spans.is_path(opening[1]) else ""


def _read_sentence(sentence: str, source: str, limit: str, reading: Reading) -> None:
    found = [rule for rule in prose.rules_in(sentence) if rule.lasts != "request"]
    found = [rule for rule in found if _holds_anyway(rule, limit)]
    if not found and prose.is_prohibition(sentence):
        reading.unread.append((source, excerpt(sentence, 2 * LONGEST_TEXT)))
    elif not found:
        found = [HouseRule(kind="leave", pattern=hazard) for hazard in hazards_prescribed(sentence)]
    for rule in found:
        text = excerpt(sentence, LONGEST_TEXT)
        reading.rules.append(rule.replace(text=text, source=source, lasts="always"))


def _lead_in(paragraph: str) -> str:
    for language in languages_of(paragraph):
        from selfsense.readers.house_rules.foreign import is_forbidding_lead

        if is_forbidding_lead(paragraph, language):
            return "Never"
    words = " ".join(re.findall(r"[a-z']{1,20}", paragraph[:100].lower()))
    match = re.fullmatch(FORBIDDING_LEAD, words)
    return f"Never{match['verb'] or ''}" if match else ""


def _visible_lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Outside comments: each line's number, its text, and whether it is in a code fence."""
    in_fence = in_comment = False
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        line = line.replace("\u00a0", " ").strip()
        if in_comment or (line.startswith("<!--") and not in_fence):
            in_comment = "-->" not in line
        elif line.startswith(("```", "~~~")):
            in_fence = not in_fence
        else:
            yield number, line, in_fence


def _paragraphs(text: str) -> list[tuple[int, str, bool]]:
    """With the first line of each, and whether it is an item of a list."""
    found: list[tuple[int, str, bool]] = []
    is_open = False
    for number, line, in_fence in _visible_lines(text):
        line = line.lstrip("> ")
        item = re.match(LIST_ITEM, line)
        if in_fence:
            found += _in_fence(number, line)
        elif line and is_open and not item and not line.startswith(("#", "|", "**")):
            first, before, is_item = found.pop()
            found.append((first, f"{before} {line}", is_item))
        elif line.startswith("|"):
            found += [(number, cell.strip(), True) for cell in line.split("|")[1:-1]]
        elif line:
            found.append((number, line[item.end() :] if item else line.lstrip("# "), bool(item)))
        is_open = bool(line) and not in_fence and not line.startswith(("#", "|"))
    return found


def _in_fence(number: int, line: str) -> list[tuple[int, str, bool]]:
    """A comment in a code block may hold a rule."""
    comment = line.partition("# ")[2]
    return [(number, comment, False)] if prose.is_prohibition(comment) else []


def read_block(text: str, name: str, reading: Reading) -> None:
    level = 0
    for number, line, in_fence in _visible_lines(text):
        heading = None if in_fence else re.fullmatch(r"(#{1,6}) {1,9}(.{1,200})", line)
        if heading and " ".join(re.findall("[a-z]{1,20}", heading[2].lower())) == BLOCK_HEADING:
            level = len(heading[1])
        elif heading and len(heading[1]) <= level:
            level = 0
        elif level and line and not heading:
            _read_entry(line, f"{name}:{number}", reading)


def _read_entry(line: str, source: str, reading: Reading) -> None:
    entry = re.fullmatch(
        rf"({LIST_ITEM})?[`*]{{0,3}}([\w -]{{1,20}}?)[`*]{{0,3}} ?:\*{{0,2}} ?(.{{0,400}})", line
    )
    key = entry[2].lower().replace("_", "-").replace(" ", "-") if entry else ""
    value = entry[3].partition(" #")[0].replace("`", "").strip() if entry else ""
    if key in EXPLICIT and value:
        text = excerpt(f"{key}: {value}", LONGEST_TEXT)
        reading.rules.append(_explicit(key, value).replace(text=text, source=source))
    elif re.match(LIST_ITEM, line) or key in EXPLICIT:
        reading.problems.append(
            f"{source}: this is no house rule; each begins with one of {', '.join(EXPLICIT)}, "
            "and a colon"
        )


def _explicit(key: str, value: str) -> HouseRule:
    rule = EXPLICIT[key].replace(pattern=value.strip("\"'"))
    if rule.kind == "content" and " in " in value:
        pattern, _, rule.within = value.rpartition(" in ")
        rule.pattern = pattern.strip("\"'")
    elif rule.kind == "command" and value.lower() == "new dependencies":
        return rule.replace(kind="dependency", pattern="")
    elif rule.kind == "command" and " on " in value:
        rule.pattern, _, branches = value.rpartition(" on ")
        rule.branches = branches.replace(",", " ").split()
    return rule
