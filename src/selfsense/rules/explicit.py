"""The `House rules` block of a HARNESS.md, and the sentence that each rule came from."""

from __future__ import annotations

import os
import re

from selfsense.base import files
from selfsense.base.display import quote
from selfsense.base.markdown import Block
from selfsense.base.masking import excerpt, mask
from selfsense.base.record import Record
from selfsense.base.secret_values import MASK
from selfsense.config import harness
from selfsense.config.harness import RULES, key_and_value
from selfsense.rules.forms import FORMS, NotARule, rules_of
from selfsense.rules.instruction_files import text_of
from selfsense.rules.rule import HouseRule, Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
# The sentence that a rule came from: its `from:` line, and finding it in its file.

FROM = r"""(?P<place>[^"]*?) ?(?:"(?P<sentence>.*)")?(?: \(compiled (?P<seal>\w+)\))?"""
SENTENCE_END = r"[.!?][*_)\"']{0,3}(?=\s)|[。\n]"
BEFORE_THE_WORDS = r"^(?:[\s>|#]|[-*+] |\d{1,3}[.)] |\[.\] )+"
PROSE_FILES = (".md", ".mdc", ".mdx", ".txt")
LONGEST_SENTENCE = 300
SHORTEST_QUOTATION = 6  # letters
REACH = 2000  # characters, within which a sentence begins
MOST_PLACES = 20  # at which one quotation is sought
SEAL_LENGTH = 4


class Origin(Record):
    file: str = ""  # from the folder of the HARNESS.md; or any other name for the place
    line: int = 0
    sentence: str = ""
    seal: str = ""  # of the rule as `compile` wrote it, so that the person's change is known
    number: int = 0  # of the `from:` line itself

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def names_a_sentence(self) -> bool:
        """In a file, where it can be looked for."""
        return (
            self.file.lower().endswith(PROSE_FILES)
            and len(letters(self.sentence)) >= SHORTEST_QUOTATION
        )

    def mark(self, rule: HouseRule) -> None:
        rule.text = excerpt(self.sentence, LONGEST_SENTENCE) or rule.text
        rule.source = excerpt(self.place, LONGEST_SENTENCE) or rule.source

    def written(self) -> str:
        return f'from: {self.place} "{self.sentence}" (compiled {self.seal})'


def origin_in(value: str, number: int) -> Origin:
    parts = re.fullmatch(FROM, value[: 2 * REACH])
    if parts is None:
        return Origin(file=value, number=number)
    file, _, line = parts["place"].strip("`, :").rpartition(":")
    if not line.isdecimal() or len(line) > SEAL_LENGTH * 2:
        file, line = parts["place"].strip("`, :"), "0"
    sentence, seal = parts["sentence"] or "", parts["seal"] or ""
    return Origin(file=file, line=int(line), sentence=sentence, seal=seal, number=number)


def outdated_note(rule: HouseRule) -> str:
    return (
        f"{rule.source}: the sentence behind this rule has changed or gone: {quote(rule.text)}. "
        "It holds until you change it or run `selfsense rules compile`."
    )


def seal_of(written: str) -> str:
    return files.digest(written)[:SEAL_LENGTH]


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


class Document:
    """An instruction file, in which a quotation is found whatever its marks and line breaks."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offsets = [offset for offset, each in enumerate(text) if each.isalnum()]
        self.letters = letters(text)

    def sentences_with(self, quotation: str) -> Iterator[tuple[int, str]]:
        """The line, and the whole sentence as one line of text."""
        sought = letters(quotation)
        position = -1
        for _ in range(MOST_PLACES if len(sought) >= SHORTEST_QUOTATION else 0):
            position = self.letters.find(sought, position + 1)
            if position < 0:
                return
            start, end = self.offsets[position], self.offsets[position + len(sought) - 1]
            yield self.text.count("\n", 0, start) + 1, self._sentence_round(start, end)

    def line_of(self, origin: Origin) -> int:
        """0 if the sentence has changed or gone. The person may have quoted only a part."""
        for line, sentence in self.sentences_with(origin.sentence):
            if not origin.seal or letters(sentence) == letters(origin.sentence):
                return line
        return 0

    def _sentence_round(self, start: int, end: int) -> str:
        before = re.split(SENTENCE_END, self.text[max(0, start - REACH) : start])[-1]
        after = f"{self.text[end : end + REACH]}\n"
        ending = re.search(SENTENCE_END, after)
        whole = before + self.text[start:end] + after[: ending.end() if ending else None]
        words = re.sub(BEFORE_THE_WORDS, "", whole).replace("**", "").strip("| \r\n")
        # Neither mark may open or close a comment in the file to which this is written.
        return excerpt(words.replace("<!--", "<!-").replace("-->", "->"), LONGEST_SENTENCE)


class Documents:
    """Those that the rules of one HARNESS.md quote, each read once."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.read: dict[tuple[str, bool], Document] = {}

    def path_of(self, origin: Origin) -> str:
        return os.path.normpath(os.path.join(self.folder, os.path.expanduser(origin.file)))

    def line_of(self, origin: Origin) -> int:
        path, is_masked = key = (self.path_of(origin), MASK in origin.sentence)
        if key not in self.read:
            text = text_of(path, "", []) if os.path.isfile(path) else ""
            self.read[key] = Document(masked(text) if is_masked else text)
        return self.read[key].line_of(origin)


def masked(text: str) -> str:
    """With its lines where they were, unless a secret ran over several."""
    by_line = "\n".join(map(mask, text.split("\n")))
    return mask(by_line)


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
    found = harness.sections(text)
    for section in found:
        for block in section.blocks:
            if section.name == RULES:
                _read_block(block, name, entries, reading)
            elif block.kind != "fence":
                reading.problems += _strays_in(block, name)
    reading.problems += _left_open(found, name)
    reading.rules += [rule for entry in entries for rule in entry.rules]
    return entries


def _strays_in(block: Block, name: str) -> list[str]:
    problem = "this rule is not enforced: it belongs under the heading House rules"
    strays = [number for number, line in block.numbered() if _is_meant_as_one(line)]
    return [f"{name}:{number}: {problem}" for number in strays]


def _left_open(sections: list[harness.Section], name: str) -> Iterator[str]:
    last = harness.left_open(sections)
    is_read = last is not None and last.kind == "fence" and sections[-1].name == RULES
    if last and not is_read and any(map(_is_meant_as_one, last.lines)):
        line = last.line - (last.kind == "fence")
        problem = f"this {last.kind} is never closed, so the rules after it are not enforced"
        yield f"{name}:{line}: {problem}"


def _is_meant_as_one(line: str) -> bool:
    """Other tools keep a HARNESS.md too, where "Never:" may begin a sentence."""
    key, value = rule_entry(line.strip())
    return bool(value) and key in FORMS and key in line


def rule_entry(line: str) -> tuple[str, str]:
    key, value = key_and_value(line)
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
