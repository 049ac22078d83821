"""The `House rules` block of a HARNESS.md. A line that gives no rule is reported."""

from __future__ import annotations

from selfsense.config import sections, syntax
from selfsense.house_rules.forms import FORMS, NotARule, rules_of
from selfsense.house_rules.origins import Origin, origin_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.markdown import Block
    from selfsense.house_rules.rule import HouseRule, Reading

# Of a rule that is wrapped onto a second line.
CONTINUATIONS = ("-", "in ", "on ", "unless ", "before ", "after editing ")
NO_RULE = f"this is no house rule; each begins with one of {', '.join(FORMS)}, and a colon"


class Entry:
    """One rule as it is written, with the `from:` under it."""

    def __init__(self, number: int, written: str, rules: list[HouseRule]) -> None:
        self.number = number  # of its line
        self.written = written
        self.rules = rules
        self.origin: Origin | None = None


def read(text: str, name: str, reading: Reading) -> list[Entry]:
    entries: list[Entry] = []
    found = sections.sections(text)
    for section in found:
        for block in section.blocks:
            if section.name == syntax.RULES:
                _read_block(block, name, entries, reading)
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
    reading.rules += [rule for entry in entries for rule in entry.rules]
    return entries


def _is_meant_as_one(line: str) -> bool:
    """Other tools keep a HARNESS.md too, where "Never:" may begin a sentence."""
    key, value = rule_entry(line.strip())
    return bool(value) and key in FORMS and key in line


def rule_entry(line: str) -> tuple[str, str]:
    key, value = syntax.key_and_value(line)
    return key.replace("_", "-"), value


def _read_block(block: Block, name: str, entries: list[Entry], reading: Reading) -> None:
    for number, line in _unwrapped(block):
        source = f"{name}:{number}"
        key, value = rule_entry(line)
        if key in FORMS:
            entries.append(Entry(number, f"{key}: {value}", []))
            try:
                entries[-1].rules = [rule.replace(source=source) for rule in rules_of(key, value)]
            except NotARule as cause:
                reading.problems.append(f"{source}: this rule is not enforced: {cause}")
        elif key == "from" and entries:
            entries[-1].origin = origin = origin_in(value, number)
            for rule in entries[-1].rules:
                origin.mark(rule)
        elif line and ((block.opens_item and number == block.line) or _is_a_misspelling(key)):
            reading.problems.append(f"{source}: {NO_RULE}")


def _is_a_misspelling(key: str) -> bool:
    return key.startswith(("never-", "ask-", "avoid-", "protect", "require"))


def _unwrapped(block: Block) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    for number, line in block.numbered():
        if lines and block.opens_item and line.startswith(CONTINUATIONS):
            number, start = lines.pop()
            line = f"{start} {line}"
        lines.append((number, line.strip()))
    return lines
