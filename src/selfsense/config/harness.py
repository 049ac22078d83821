"""The one parser of HARNESS.md: its blocks, their keys and values, and what was not applied."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import Any

from selfsense.base import files, markdown
from selfsense.base.display import clip
from selfsense.base.lists import distinct
from selfsense.base.markdown import Block
from selfsense.base.masking import excerpt
from selfsense.config import locate
from selfsense.config.locate import BLOCKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Values = dict[str, dict[str, Any]]
    Changes = dict[str, dict[str, Any]]

# Headings and key lines of a HARNESS.md, for all of its readers.

KEY_LINE = (
    r"[\s>]{0,20}(?:[-+•–·]\s{0,9}|(?:\*|\d{1,3}[.)])\s{1,9})?(?:\[.\] )?"  # a bullet, a box
    r"(?P<opening>[`*\"]{0,3})(?P<key>[A-Za-z][\w\s\\-]{0,40})(?P<closing>[`*\"]{0,3})"
    r"\s{0,20}[:=：](?P<value>.*)"
)
TABLE_ROW = r"\s{0,9}\|([^|]{1,60})\|([^|]{0,200})(?:\|.*)?"
HEADING_REMARK = r"[(<{]|\s[-–—]\s"  # as in "Session WIP (selfsense)"
# All that comes before a comment. A `#` inside quotation marks begins none.
BEFORE_A_COMMENT = r"""(?:"[^"]*"|'[^']*'|[^#]|(?<=[^\s`])#)*"""
SETTINGS_FENCES = ("", "yaml", "yml", "ini", "toml", "text", "txt", "properties")
RULES = "rules"  # the block that holds no settings
TITLES = BLOCKS | {RULES: "House rules"}
RULE_KEYS = (
    *("never", "ask", "protect", "never-edit", "avoid-commit", "never-commit"),
    *("avoid", "never-add", "require"),
)


def block_named(heading: str) -> str | None:
    without_remark = re.split(HEADING_REMARK, heading.lower())[0]
    words = " ".join(re.findall(r"[a-z]+", without_remark)).removeprefix("selfsense ")
    for name, title in TITLES.items():
        if words.removesuffix("s") == title.lower().removesuffix("s"):
            return name
    return None


def key_and_value(line: str) -> tuple[str, str]:
    """Of a setting or a rule; nothing if the line is neither."""
    if row := re.fullmatch(TABLE_ROW, line):
        line = f"{row[1].strip()}: {row[2]}"
    entry = re.fullmatch(KEY_LINE, line)
    if entry is None:
        return "", ""
    value = entry["value"].strip()
    marks = "" if entry["closing"] else entry["opening"]  # they close after the colon, or the value
    value = value.removeprefix(marks) if value.startswith(marks) else value.removesuffix(marks)
    return normal_key(entry["key"]), value.strip()


def bare_value(written: str) -> str:
    """Without a comment, backticks, bold or quotes."""
    value = re.findall(BEFORE_A_COMMENT, written)[0].strip()
    marked = re.fullmatch(r"""`([^`]*)`.*|\*\*(.*)\*\*|"([^"]*)"|'([^']*)'""", value)
    return marked[marked.lastindex or 0].strip() if marked else value.rstrip("`")


def normal_key(written: str) -> str:
    return "_".join(written.lower().replace("\\", "").replace("-", " ").split())


# A HARNESS.md, divided into our blocks. The readers of settings and of rules all begin here.

KEYS_FILE = os.path.join(os.path.dirname(__file__), "keys.json")
OUTSIDE = ""  # the name of the sections that are none of ours


class Section:
    def __init__(self, name: str, level: int = 0, heading_end: int = 0) -> None:
        self.name = name
        self.level = level
        self.heading_end = heading_end  # the number of the heading's last line
        self.blocks: list[Block] = []


@cache
def keys() -> dict[str, dict[str, dict[str, Any]]]:
    """For each block, each key's JSON Schema."""
    known: dict[str, dict[str, dict[str, Any]]] = files.read_json(KEYS_FILE)
    return known


def sections(text: str) -> list[Section]:
    found = [Section(OUTSIDE)]
    blocks = [part for block in markdown.blocks(text) for part in _as_meant(block)]
    for block, following in zip(blocks, [*blocks[1:], None]):
        if block.kind != "heading":
            found[-1].blocks.append(block)
        elif name := block_named(block.lines[0]):
            found.append(Section(name, block.level, block.line + block.is_underlined))
        elif block.level <= found[-1].level and not _is_a_comment(block, following):
            found.append(Section(OUTSIDE))
    return found


def left_open(found: list[Section]) -> Block | None:
    """The code fence or comment that is never closed, if there is one."""
    return next((block for block in found[-1].blocks[-1:] if block.is_left_open), None)


def _as_meant(block: Block) -> list[Block]:
    """Markdown takes all the lines above a `---` for a heading, and a key after a `#` too."""
    if block.kind != "heading":
        return [block]
    *above, title = block.lines
    if _is_an_entry(title):
        block.kind = "paragraph"
        return [block] if block.is_underlined else []
    paragraph = Block("paragraph", block.line, above)
    block.line, block.lines = block.line + len(above), [title]
    return [paragraph, block] if above else [block]


def _is_an_entry(line: str) -> bool:
    key, _ = key_and_value(line)
    return key.replace("_", "-") in RULE_KEYS or any(
        key in each for name, each in keys().items() if name != "checks"
    )


def _is_a_comment(heading: Block, following: Block | None) -> bool:
    """`# a remark` directly above a setting or a rule."""
    if heading.level != 1 or heading.is_underlined or following is None:
        return False
    return following.line == heading.line + 1 and _is_an_entry("".join(following.lines[:1]))


# A setting's value as people write it, and as it is shown back to them.

UNSET = ("", "null", "none", "unset", "~")
SYNONYMS = {"lark": "early", "morning": "early", "owl": "late", "evening": "late"}
# By a unit's first letter, which is also that of the key's last word.
SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
TIME_KEYS = ("_seconds", "_minutes", "_hours", "_days")
TOKENS_IN = {"": 1, "k": 1000, "m": 1_000_000}
NUMBER = r"\d{1,12}(?:\.\d{1,6})?|\.\d{1,6}"
DURATION = (
    rf"({NUMBER}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z]) ?"
)


def normalised(key: str, written: str) -> str:
    """Without units or synonyms. What is not understood is left as it is, to be refused."""
    text = " ".join(written.lower().split())
    if text[:1].isalpha():
        return SYNONYMS.get(text, text)
    text = re.sub(r"(?<=\d)[,_ ](?=\d{3}\b)", "", text) if key == "context_window" else text
    text = re.sub(r"^(\d{1,3}),(\d{1,2})\b", r"\1.\2", text)  # a decimal comma
    amount = _amount(key, text)
    return text if amount is None else f"{amount:.10g}"


def _amount(key: str, text: str) -> float | None:
    if percent := re.fullmatch(rf"({NUMBER}) ?%", text):
        return float(percent[1]) / 100
    if key == "context_window" and (
        size := re.fullmatch(rf"({NUMBER}) ?([km]?)(?: tokens)?", text)
    ):
        return float(size[1]) * TOKENS_IN[size[2]]
    if key.endswith(TIME_KEYS) and re.fullmatch(rf"(?:{DURATION}){{1,3}}", text):
        seconds = sum(float(n) * SECONDS_IN[unit[0]] for n, unit in re.findall(DURATION, text))
        return seconds / SECONDS_IN[key.rpartition("_")[2][0]]
    return None


def shown(value: object) -> str:
    if value is None:
        return "unset"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:g}"
    return str(value)


# A project's HARNESS.md comes with a clone, so it is trusted less than the person's own.

# It must not be able to run a command, or to delete what other projects have stored.
PERSONAL_KEYS = ("notify_command", "keep_days")
PERSONAL_BLOCK = "review"  # nor to send a session anywhere
# The keys on which a guard depends, each with its values from the loosest to the strictest.
SWITCH = (False, True)
GUARDS: dict[str, dict[str, tuple[object, ...]]] = {
    "states": {
        **dict.fromkeys(("enabled", "attention_drift", "house_rule"), SWITCH),
        "mode": ("log", "silent"),
    },
    "senses": {
        **dict.fromkeys(
            ("enabled", "confidence_topography", "lost_work", "bypass", "bad_commit"), SWITCH
        ),
        **dict.fromkeys(
            ("false_claim", "left_red", "weakened_check", "receipt", "restore_points"), SWITCH
        ),
        "critical_action": ("off", "warn", "ask"),
        "unattended": ("warn", "refuse-once", "deny"),
    },
}


def is_personal(block: str, key: str) -> bool:
    return block == PERSONAL_BLOCK or key in PERSONAL_KEYS


def loosened(own: Values, with_project: Values) -> list[str]:
    """The settings in which the project is laxer than the person, as `key: value`."""
    found = []
    for block, keys in GUARDS.items():
        for key, order in keys.items():
            before, after = own[block][key], with_project[block][key]
            if after in order[:-1] and (
                before not in order or order.index(after) < order.index(before)
            ):
                found.append(f"{key}: {shown(after)}")
    failures = with_project["senses"]["critical_failures"]
    if failures > own["senses"]["critical_failures"]:
        found.append(f"critical_failures: {failures}")
    return found


# From the user's and the project's HARNESS.md to settings, and what was not applied.

SWITCHES = {
    **dict.fromkeys(("on", "true", "yes", "y", "t", "1"), True),
    **dict.fromkeys(("off", "false", "no", "n", "f", "0"), False),
}
# A list, an anchor, a tag, a text of several lines, or an escape.
FANCY_YAML = r"""[\[&*!|>]|"[^#]*\\|'.*''"""


def from_files(user: str, project: str) -> tuple[Changes, list[str]]:
    """The project's overrides the person's own, key by key. Either path may be empty."""
    changes: Changes = {}
    problems = []
    for path in distinct(filter(None, (user, project))):
        try:
            found = apply(locate.read(path), changes, personal=path == user)
        except (OSError, ValueError) as error:
            problems.append(f"{clip(path, 300)}: not read: {error}")
        else:
            problems += [f"{clip(path, 300)}:{line}: {problem}" for line, problem in found]
    return changes, problems[:50]  # every hook reads them back


def apply(text: str, changes: Changes, personal: bool) -> list[tuple[int, str]]:
    """Add what the text sets. Returns each problem with its line."""
    has_opted_out = changes.get("reservoir", {}).get("enabled") is False
    found = sections(text)
    problems = []
    for section in found:
        if section.name in locate.OPT_IN_BLOCKS:
            changes.setdefault(section.name, {})["enabled"] = True
        for number, key, written in entries(section):
            problems.append((number, _apply_entry(key, written, section.name, changes, personal)))
    if has_opted_out:
        changes["reservoir"]["enabled"] = False
    last = left_open(found)
    if last and last.kind == "fence":
        problem = "this code fence is never closed, so no heading after it is read"
        problems.append((last.line - 1, problem))
    return [(number, problem) for number, problem in problems if problem]


def entries(section: Section) -> Iterator[tuple[int, str, str]]:
    """The line, key and value of each. YAML that is not read has no key."""
    is_ours = section.name in locate.BLOCKS
    for block in section.blocks:
        if is_ours and block.language in ("yaml", "yml"):
            yield from _yaml_entries(block)
        # Outside our blocks, code is only an example.
        elif block.language in SETTINGS_FENCES if is_ours else block.kind == "paragraph":
            for number, line in block.numbered():
                key, written = key_and_value(line[:2000])
                yield from [(number, key, bare_value(written))] if key else []


def _yaml_entries(fence: Block) -> Iterator[tuple[int, str, str]]:
    for number, line in fence.numbered():
        line = re.findall(BEFORE_A_COMMENT, line[:2000])[0].strip()
        is_inline = re.fullmatch(r"(?:[\w -]+:)? *\{.*\}", line)
        for part in re.split("[{},]", line) if is_inline else [line]:
            key, written = key_and_value(part)
            if key and not re.match(FANCY_YAML, written):
                yield number, key, bare_value(written)
            elif part.strip(" -."):
                yield number, "", ""


def _apply_entry(key: str, written: str, block: str, changes: Changes, personal: bool) -> str:
    if not key:
        return "this YAML is ignored: only plain `key: value` lines are read"
    if key not in keys().get(block, {}):
        return _about_an_unknown_key(key, written, block)
    if is_personal(block, key) and not personal:
        return f"{key} is ignored: only your own HARNESS.md may set it"
    try:
        if written.lower() not in UNSET:
            changes.setdefault(block, {})[key] = value_of(block, key, written)
    except ValueError as error:
        stays = changes.get(block, {}).get(key, keys()[block][key]["default"])
        return f"{error}; it stays {shown(stays)}"
    return ""


def _about_an_unknown_key(key: str, written: str, block: str) -> str:
    """Prose has colons too, so only what looks meant as a setting is reported."""
    for name, known in keys().items():
        if key in known and name != "checks" and (block in locate.BLOCKS or "_" in key):
            return f"{key} is ignored: it belongs under the heading {locate.BLOCKS[name]}"
    if block not in locate.BLOCKS:
        return ""
    import difflib

    if close := difflib.get_close_matches(key, keys()[block], cutoff=0.8):
        return f"{key} is not a setting; did you mean {close[0]}?"
    return f"{key} is not a setting" if "_" in key and re.fullmatch(r"(?!//)\S+", written) else ""


def value_of(block: str, key: str, written: str) -> object:
    """Raises ValueError, with what the schema wants."""
    schema = keys()[block][key]
    text = normalised(key, written)
    choices = (
        SWITCHES if schema["type"] == "boolean" else {each: each for each in schema.get("enum", ())}
    )
    if choices:
        value, wanted = (
            choices.get(text.lower()),
            f"one of {', '.join(schema.get('enum', ('on', 'off')))}",
        )
    elif schema["type"] == "string":
        value, wanted = written if re.match(schema.get("pattern", ""), written) else None, "a name"
    else:
        value, wanted = _number(text, schema)
    if value is None:
        raise ValueError(f"{key}: {excerpt(written, 40)!r} is not accepted (it must be {wanted})")
    return value


def _number(text: str, schema: dict[str, Any]) -> tuple[float | None, str]:
    is_whole = schema["type"] == "integer"
    least, most = schema.get("minimum", 0), schema.get("maximum", 10**12)
    wanted = f"a {'whole ' * is_whole}number from {least:,} to {most:,}"
    if not re.fullmatch(r"\d{1,15}(?:\.0{1,9})?" if is_whole else r"\d{0,15}\.?\d{1,12}", text):
        return None, wanted
    number = int(float(text)) if is_whole else float(text)
    is_within = least <= number <= most and number != schema.get("exclusiveMinimum")
    return number if is_within else None, wanted
