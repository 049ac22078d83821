"""From the user's and the project's HARNESS.md to valid settings, and what was ignored."""

from __future__ import annotations

import difflib
from pathlib import Path

from pydantic import ValidationError

from selfsense.base.display import clip
from selfsense.base.lists import distinct
from selfsense.base.secrets.masking import excerpt
from selfsense.config import harness, locate
from selfsense.config.schema import Block, Settings
from selfsense.config.trust import is_personal
from selfsense.config.values import UNSET, normalised, shown

TYPO_LIKENESS = 0.8  # an unknown key this like a real one is taken for a misspelling
# How much of the person's own text a message repeats.
LONGEST_PATH = 300
LONGEST_WORD = 40


def for_project(project: str | Path) -> tuple[Settings, list[str]]:
    return from_files(locate.user_file(), locate.project_file(str(project)))


def from_files(user: str | None, project: str | None) -> tuple[Settings, list[str]]:
    settings = Settings()
    problems = []
    for path in distinct(filter(None, (user, project))):
        name = clip(path, LONGEST_PATH)
        try:
            found = apply(locate.read(path), settings, personal=path == user)
        except (OSError, ValueError) as error:
            problems.append(f"{name}: not read: {error}")
        else:
            problems += [f"{name}:{line}: {problem}" for line, problem in found]
    return settings, problems


def apply(text: str, settings: Settings, personal: bool) -> list[tuple[int, str]]:
    """Set what the text sets. Returns each problem with its line."""
    parsed = harness.parse(text)
    problems = parsed.problems
    has_opted_out = (
        "enabled" in settings.reservoir.model_fields_set and not settings.reservoir.enabled
    )
    for section in parsed.sections:
        block = getattr(settings, section.name)
        if section.name in locate.OPT_IN_BLOCKS:
            block.enabled = True
        for entry in section.entries:
            if problem := _apply_entry(entry, section.name, block, personal):
                problems.append((entry.line, problem))
    if has_opted_out and not personal:
        settings.reservoir.enabled = False
    return sorted(problems)


def assign(block: Block, key: str, value: str) -> str | None:
    """Set a key, or say why not."""
    try:
        setattr(block, key, normalised(key, value))
    except ValidationError as error:
        cause = error.errors()[0]["msg"].lower()
        return f"{key}: {excerpt(value, LONGEST_WORD)!r} is not accepted ({cause})"
    return None


def _apply_entry(entry: harness.Entry, block_name: str, block: Block, personal: bool) -> str | None:
    if is_personal(block_name, entry.key) and not personal:
        return f"{entry.key} is ignored: only your own HARNESS.md may set it"
    if entry.key not in harness.KEYS[block_name]:
        return _unknown_key_problem(entry, block_name)
    if entry.value.lower() in UNSET:
        return None
    if problem := assign(block, entry.key, entry.value):
        return f"{problem}; it stays {shown(getattr(block, entry.key))}"
    return None


def _unknown_key_problem(entry: harness.Entry, block_name: str) -> str | None:
    """Prose has colons too, so only what looks meant as a setting is reported."""
    for name, keys in harness.KEYS.items():
        if entry.key in keys:
            return f"{entry.key} is ignored: it belongs under the heading {locate.BLOCKS[name]}"
    problem = f"{clip(entry.key, LONGEST_WORD)} is not a setting"
    known = harness.KEYS[block_name]
    if close := difflib.get_close_matches(entry.key, known, n=1, cutoff=TYPO_LIKENESS):
        return f"{problem}; did you mean {close[0]}?"
    if _looks_like_a_setting(entry):
        return problem
    return None


def _looks_like_a_setting(entry: harness.Entry) -> bool:
    is_one_word = bool(entry.value) and " " not in entry.value
    is_url = entry.value.startswith("//")
    return "_" in entry.key and is_one_word and not is_url
