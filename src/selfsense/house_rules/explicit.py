"""The `House rules` block of a HARNESS.md. A line that gives no rule is reported."""

from __future__ import annotations

import re

from selfsense.base.display import clip
from selfsense.base.secrets.masking import MASK, mask
from selfsense.base.system import portable
from selfsense.config import sections, syntax
from selfsense.house_rules.rule import HouseRule
from selfsense.readers.shell import lexer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.markdown import Block
    from selfsense.house_rules.rule import Reading

FORMS = {
    "never": HouseRule(denies=True),
    "ask": HouseRule(),
    "protect": HouseRule(kind="path"),
    "never-edit": HouseRule(kind="path", denies=True),
    "never-commit": HouseRule(kind="stage", denies=True),
    "never-add": HouseRule(kind="content", denies=True),
}
ENTRY = (
    r"(?:[-*+•–·] {1,4}|\d{1,3}[.)] {1,4})?(?:\[.\] )?"  # a bullet, and a box to tick
    r"(?P<opening>[`*]{0,3})(?P<key>[\w -]{1,20}?)(?P<closing>[`*]{0,3}) ?[:：](?P<value>.*)"
)
QUOTED = r"""`[^`]+`|"[^"]+"|'[^']+'"""
REMARK = r" \(| [-–—] "  # after a command or a path
CONTINUATIONS = ("-", "in ", "on ")  # of a rule that is wrapped onto a second line
# Letters and digits in one long word may be a credential that no pattern knows.
OPAQUE_WORD = r"(?=[A-Za-z]*\d)(?=\d*[A-Za-z])(?!(?:\d*[A-Z][a-z]{3,}){2})\b[A-Za-z\d]{10,}"
LONGEST_VALUE = 400
LONGEST_TEXT = 160
NO_RULE = f"this is no house rule; each begins with one of {', '.join(FORMS)}, and a colon"


class NotARule(Exception):
    """The message says why."""


def read(text: str, name: str, reading: Reading) -> None:
    found = sections.sections(text)
    for section in found:
        for block in section.blocks:
            if section.name == syntax.RULES:
                _read_block(block, name, reading)
            elif block.kind != "fence":
                problem = "this rule is not enforced: it belongs under the heading House rules"
                strays = [number for number, line in block.numbered() if _is_meant_as_one(line)]
                reading.problems += [f"{name}:{number}: {problem}" for number in strays]
    last = sections.left_open(found)
    is_read = last is not None and last.kind == "fence" and found[-1].name == syntax.RULES
    if last and not is_read and any(map(_is_meant_as_one, last.lines)):
        line = last.line - (last.kind == "fence")
        problem = f"this {last.kind} is never closed, so the rules after it are not enforced"
        reading.problems.append(f"{name}:{line}: {problem}")


def _is_meant_as_one(line: str) -> bool:
    """Other tools keep a HARNESS.md too, where "Never:" may begin a sentence."""
    entry = re.fullmatch(ENTRY, line.strip()) if ":" in line else None
    return entry is not None and entry["key"] in FORMS and bool(entry["value"].strip())


def _read_block(block: Block, name: str, reading: Reading) -> None:
    for number, line in _unwrapped(block):
        source = f"{name}:{number}"
        key, value = _key_and_value(line)
        if key in FORMS:
            try:
                reading.rules += [rule.replace(source=source) for rule in _rules(key, value)]
            except NotARule as cause:
                reading.problems.append(f"{source}: this rule is not enforced: {cause}")
        elif line and ((block.opens_item and number == block.line) or _is_a_misspelling(key)):
            reading.problems.append(f"{source}: {NO_RULE}")


def _is_a_misspelling(key: str) -> bool:
    return key.startswith(("never-", "ask-", "protect"))


def _unwrapped(block: Block) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    for number, line in block.numbered():
        if lines and block.opens_item and line.startswith(CONTINUATIONS):
            number, start = lines.pop()
            line = f"{start} {line}"
        lines.append((number, line.strip()))
    return lines


def _key_and_value(line: str) -> tuple[str, str]:
    if line.startswith("|") and (row := re.fullmatch(syntax.TABLE_ROW, line)):
        line = f"{row[1].strip()}: {row[2]}"
    entry = re.fullmatch(ENTRY, line)
    if entry is None:
        return "", ""
    value = entry["value"].strip()
    marks = "" if entry["closing"] else entry["opening"]  # they close after the colon, or the value
    value = value.removeprefix(marks) if value.startswith(marks) else value.removesuffix(marks)
    return entry["key"].lower().replace("_", "-").replace(" ", "-"), value.strip()


def _rules(key: str, value: str) -> list[HouseRule]:
    if len(value) > LONGEST_VALUE:
        raise NotARule(f"it is over {LONGEST_VALUE} characters")
    form = FORMS[key].replace(base="")
    value = _without_remarks(value, is_text=form.kind == "content")
    if not value.strip("`\"' "):
        raise NotARule("nothing follows its colon")
    if form.kind == "content":
        rules = _about_text(form, value)
    elif form.kind == "command":
        rules = _about_commands(form, value)
    else:
        rules = [form.replace(pattern=glob) for glob in _globs(value)]
    return [_masked(rule, f"{key}: {value.replace('`', '')}") for rule in rules]


def _hidden(value: str) -> str:
    """With each quoted part blanked out, so that a mark is sought only outside them."""
    return re.sub(QUOTED, lambda match: "_" * len(match[0]), value)


def _without_remarks(value: str, is_text: bool) -> str:
    """Text may hold a `#`, as in `TODO #12`. There a comment's has a space after it."""
    remark = re.search(r"\s#(?:\s|$)" if is_text else rf"\s#|{REMARK}", _hidden(value))
    value = value[: remark.start()].rstrip() if remark else value
    ends_a_sentence = re.search(r"`\.$" if is_text else r"[\w`]\.$", value)
    return value[:-1] if ends_a_sentence else value


def _parted(value: str, word: str) -> tuple[str, str]:
    """What stands before and after the last such word."""
    position = _hidden(value).rfind(f" {word} ")
    if position < 0:
        return value, ""
    return value[:position].strip(), value[position + len(word) + 2 :].strip()


def _listed(value: str) -> list[str]:
    commas = [match.span() for match in re.finditer(r",\s(?:or |and )?| or ", _hidden(value))]
    starts = [0, *(end for _, end in commas)]
    ends = [*(start for start, _ in commas), len(value)]
    return [_unquoted(value[start:end].strip()) for start, end in zip(starts, ends, strict=True)]


def _unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(QUOTED, value) else value


def _about_text(form: HouseRule, value: str) -> list[HouseRule]:
    if re.fullmatch(r"`[^`]+ in [^` ]*[*/][^` ]*`", value):
        value = value.strip("`")  # the marks are round the glob too
    text, places = _parted(value, "in")
    if not places or any(" " in place for place in _listed(places)):
        return [form.replace(pattern=_unquoted(value))]
    return [form.replace(pattern=_unquoted(text), within=glob) for glob in _globs(places)]


def _about_commands(form: HouseRule, value: str) -> list[HouseRule]:
    value = _unquoted(value)
    if value.lower() == "new dependencies":
        return [form.replace(kind="dependency")]
    commands, places = _parted(value, "on")
    branches = [name for each in _listed(places) for name in each.replace(",", " ").split()]
    return [form.replace(pattern=_command(each), branches=branches) for each in _listed(commands)]


def _command(written: str) -> str:
    if re.search(r"\s[–—]\w", written):
        raise NotARule("a flag in it begins with a long dash, in place of `-` or `--`")
    simple = lexer.split(written.replace("`", ""))
    if len(simple) != 1:
        raise NotARule("it must be one command, with no `|`, `;`, `&` or brackets")
    return " ".join(simple[0][0])


def _globs(value: str) -> list[str]:
    globs = [portable(each) for written in _listed(value) for each in _without_braces(written)]
    if any(not glob or glob.startswith("!") or "{" in glob for glob in globs):
        raise NotARule("a glob can have `*`, `**`, `?`, `[ab]` and one `{a,b}`, and no `!`")
    return globs


def _without_braces(glob: str) -> list[str]:
    before, _, rest = glob.partition("{")
    choices, closed, after = rest.partition("}")
    return [before + choice + after for choice in choices.split(",")] if closed else [glob]


def _masked(rule: HouseRule, text: str) -> HouseRule:
    pattern, text = mask(rule.pattern), mask(text)
    if rule.kind in ("command", "content"):
        pattern, text = (re.sub(OPAQUE_WORD, MASK, each) for each in (pattern, text))
    rule.text = clip(text, LONGEST_TEXT)
    if pattern == rule.pattern and MASK not in text:
        return rule
    # Without its quotes, a secret may no longer look like one.
    words = [word if word in text else MASK for word in pattern.split()]
    return rule.replace(pattern=" ".join(words), has_secret=True, unmasked=rule.pattern)
