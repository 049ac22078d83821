"""From the user's and the project's HARNESS.md to settings, and what was not applied."""

from __future__ import annotations

import re
from typing import Any

from selfsense.base.display import clip
from selfsense.base.lists import distinct
from selfsense.base.secrets.masking import excerpt
from selfsense.config import locate, sections, syntax, trust, values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.base.markdown import Block

    Changes = dict[str, dict[str, Any]]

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
    found = sections.sections(text)
    problems = []
    for section in found:
        if section.name in locate.OPT_IN_BLOCKS:
            changes.setdefault(section.name, {})["enabled"] = True
        for number, key, written in entries(section):
            problems.append((number, _apply_entry(key, written, section.name, changes, personal)))
    if has_opted_out:
        changes["reservoir"]["enabled"] = False
    last = sections.left_open(found)
    if last and last.kind == "fence":
        problem = "this code fence is never closed, so no heading after it is read"
        problems.append((last.line - 1, problem))
    return [(number, problem) for number, problem in problems if problem]


def entries(section: sections.Section) -> Iterator[tuple[int, str, str]]:
    """The line, key and value of each. YAML that is not read has no key."""
    is_ours = section.name in locate.BLOCKS
    for block in section.blocks:
        if is_ours and block.language in ("yaml", "yml"):
            yield from _yaml_entries(block)
        # Outside our blocks, code is only an example.
        elif block.language in syntax.SETTINGS_FENCES if is_ours else block.kind == "paragraph":
            for number, line in block.numbered():
                key, written = syntax.key_and_value(line[:2000])
                yield from [(number, key, syntax.bare_value(written))] if key else []


def _yaml_entries(fence: Block) -> Iterator[tuple[int, str, str]]:
    for number, line in fence.numbered():
        line = re.findall(syntax.BEFORE_A_COMMENT, line[:2000])[0].strip()
        is_inline = re.fullmatch(r"(?:[\w -]+:)? *\{.*\}", line)
        for part in re.split("[{},]", line) if is_inline else [line]:
            key, written = syntax.key_and_value(part)
            if key and not re.match(FANCY_YAML, written):
                yield number, key, syntax.bare_value(written)
            elif part.strip(" -."):
                yield number, "", ""


def _apply_entry(key: str, written: str, block: str, changes: Changes, personal: bool) -> str:
    if not key:
        return "this YAML is ignored: only plain `key: value` lines are read"
    if key not in sections.keys().get(block, {}):
        return _about_an_unknown_key(key, written, block)
    if trust.is_personal(block, key) and not personal:
        return f"{key} is ignored: only your own HARNESS.md may set it"
    try:
        if written.lower() not in values.UNSET:
            changes.setdefault(block, {})[key] = value_of(block, key, written)
    except ValueError as error:
        stays = changes.get(block, {}).get(key, sections.keys()[block][key]["default"])
        return f"{error}; it stays {values.shown(stays)}"
    return ""


def _about_an_unknown_key(key: str, written: str, block: str) -> str:
    """Prose has colons too, so only what looks meant as a setting is reported."""
    for name, known in sections.keys().items():
        if key in known and (block in locate.BLOCKS or "_" in key):
            return f"{key} is ignored: it belongs under the heading {locate.BLOCKS[name]}"
    if block not in locate.BLOCKS:
        return ""
    import difflib

    if close := difflib.get_close_matches(key, sections.keys()[block], cutoff=0.8):
        return f"{key} is not a setting; did you mean {close[0]}?"
    return f"{key} is not a setting" if "_" in key and re.fullmatch(r"(?!//)\S+", written) else ""


def value_of(block: str, key: str, written: str) -> object:
    """Raises ValueError, with what the schema wants."""
    schema = sections.keys()[block][key]
    text = values.normalised(key, written)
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
