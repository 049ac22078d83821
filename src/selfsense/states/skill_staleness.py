"""Skill Staleness: a skill or an instruction file names what is not there any more."""

from __future__ import annotations

import re

from selfsense.base.display import quote
from selfsense.base.lists import appended, contains_any, distinct
from selfsense.base.masking import excerpt, mask
from selfsense.base.record import Record, list_of
from selfsense.base.system import portable
from selfsense.ledger.events import Calls, SkillLoad
from selfsense.ledger.facts import Facts, Part
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Missing
from selfsense.parse.terms import signature
from selfsense.parse.text import has, phrases, spaced
from selfsense.states.memory_debt import DeadEnd, DeadEnds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.config.schema import Settings
# The commands and paths that a Markdown text holds.


def code_snippets(text: str) -> Iterator[tuple[int, str]]:
    """(line number, code): fenced and indented lines, spans in backticks, and lines with a path."""
    in_fence = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip().startswith(("```", "~~~")):
            in_fence = not in_fence
            continue
        for code in _code_in(line, in_fence):
            yield number, code


def _code_in(line: str, in_fence: bool) -> list[str]:
    bare = line.strip()
    if "`" in bare and not in_fence:
        return list(filter(str.strip, bare.split("`")[1::2]))
    if not bare or bare.startswith("#"):
        return []
    if in_fence or line.startswith("    ") or any(map(_is_flag_or_path, bare.split())):
        return [bare.removeprefix("$ ")]
    return []


def _is_flag_or_path(word: str) -> bool:
    if word.startswith("--") and word[2:3].isalpha():
        return True
    return "/" in word and "." in word[:-1]


# The commands and paths that loaded skills tell the agent to use.

MOST_SKILLS = 4
MOST_NAMED = 40
NAME = r"[a-zA-Z][\w:-]{1,60}"
# As a command, alone in backticks, or beside the word for it.
SKILL_NAME = (
    rf"(?<![\w/.:])/({NAME})(?![\w/])|`({NAME})`"
    rf"|({NAME})(?=\W{{1,3}}[Ss]kill\b)|(?<=[Ss]kill)\W{{1,4}}({NAME})"
)
AGAINST = phrases("never, not, dont, no, avoid, instead, rather than, removed, deprecated")
BYTES_AROUND_A_SNIPPET = 8  # its line number and punctuation, once stored


class Skill(Record):
    name: str = ""
    path: str = ""
    call: int = 0  # how many calls had been made when it was loaded
    code: list[tuple[int, str]] = []  # with line numbers
    skills: dict[str, int] = {}  # the others that it names, each with its line
    is_instructions: bool = False  # it is a file such as CLAUDE.md
    numbered: bool = False  # the numbers are the file's, not just those of the loaded text


class Skills(Part):
    NAME = "skills"
    loaded: list[Skill] = list_of(Skill)
    instructions: list[Skill] = list_of(Skill)  # only their lines about what was found missing
    order: list[str] = []  # the latest names, with none twice in a row
    prescribed: list[str] = []  # hazards that a skill tells the agent to use

    def note(self, event: SkillLoad, calls: int) -> None:
        skill = Skill(
            name=excerpt(event.name, 60),
            path=event.path[-300:],
            call=calls,
            code=_code_of(event),
            skills=_skills_named(event),
            numbered=event.first_line > 0,
        )
        if "--no-verify" in event.text or "push -" in event.text:
            from selfsense.parse.permissions import hazards_prescribed

            self.prescribed = distinct(self.prescribed + hazards_prescribed(event.text))
        others = [known for known in self.loaded if known.path != skill.path]
        self.loaded = appended(others, skill, MOST_SKILLS)
        if self.order[-1:] != [skill.name]:
            self.order = appended(self.order, skill.name, MOST_SKILLS)

    def note_instructions(self, event: SkillLoad) -> None:
        file = Skill(name=excerpt(event.name, 100), path=event.path[-300:], numbered=True)
        file.is_instructions = True
        file.code, file.skills = _code_of(event), _skills_named(event)
        self.instructions = appended(self.instructions, file, MOST_SKILLS)


def _skills_named(event: SkillLoad) -> dict[str, int]:
    named: dict[str, int] = {}
    for number, line in enumerate(event.text.split("\n"), max(event.first_line, 1)):
        if event.for_word in line and ("skill" in line.lower() or "/" in line or "`" in line):
            for match in re.finditer(SKILL_NAME, line[:1000]):
                named.setdefault(mask(match[match.lastindex or 0]), number)
    return dict(list(named.items())[:MOST_NAMED])


def _code_of(event: SkillLoad) -> list[tuple[int, str]]:
    code = []
    room = 6000
    lines_before = max(event.first_line - 1, 0)
    lines = event.text.split("\n")
    for line, snippet in code_snippets(event.text):
        # Instructions name many a command only to forbid it.
        if event.for_word and (
            event.for_word not in snippet or has(spaced(lines[line - 1]), AGAINST)
        ):
            continue
        kept = excerpt(snippet, 140)
        room -= len(kept.encode()) + BYTES_AROUND_A_SNIPPET
        if room < 0:
            break
        code.append((lines_before + line, kept))
    return code


LOOKING = ("cd", "ls", "find")
SOON = 5  # calls
# An update would overwrite a correction in these.
NOT_THEIRS = ("/plugins/cache/", "/plugins/marketplaces/", "/plugin-skills/", "/node_modules/")


def stale_skill(facts: Facts, event: Calls, settings: Settings) -> Finding | None:
    """A skill or an instruction file names a command, flag, path or skill that is not there.

    Any other failure soon after a skill loads is only a note.
    """
    skills = Skills.of(facts)
    for failure in reversed(DeadEnds.of(facts).candidates):
        only_looked = failure.only_looked or failure.missing.program in LOOKING
        if failure.missing.kind == "path" and only_looked:
            continue  # a skill may well look for what need not be there
        earlier = [skill for skill in skills.loaded if skill.call < failure.call]
        for skill in reversed(skills.instructions + earlier):
            for line, code in _lines_behind(failure, skill):
                return _stale(skill, line, code, failure)
    return _failed_soon_after(facts)


def _lines_behind(failure: DeadEnd, skill: Skill) -> list[tuple[int, str]]:
    missing = failure.missing
    if missing.kind == "skill":
        return [(line, name) for name, line in skill.skills.items() if name == missing.word]
    found = [(line, code) for line, code in skill.code if _stands_in(code, missing)]
    if skill.is_instructions and missing.kind != "path":
        return [(line, code) for line, code in found if _was_followed(code, failure)]
    return found


def _was_followed(code: str, failure: DeadEnd) -> bool:
    """An instruction file is about everything, so a word in common is not enough."""
    words = [word for word in code.partition(" #")[0].split() if word[0] not in "<[{$"]
    return len(words) > 1 and all(signature(word) in failure.words for word in words[:2])


def _stands_in(code: str, missing: Missing) -> bool:
    words = [each.strip("\"'(),;").partition("=")[0].rstrip(".") for each in code.split()]
    if missing.kind == "path":
        return any(_is_that_path(word, missing.word) for word in words)
    if missing.word not in words:
        return False
    if missing.kind == "program" or len(words) == 1:
        return True
    return any(word.endswith(missing.program) for word in words)


def _is_that_path(word: str, missing: str) -> bool:
    if "/" not in word and "." not in word:
        return False
    path = word.removeprefix("./").rpartition("}")[2].lstrip("/")  # less a folder's variable
    return len(path) >= 4 and f"/{missing.removeprefix('./')}".endswith(f"/{path}")


def _stale(skill: Skill, line: int, code: str, failure: DeadEnd) -> Finding:
    place = f"{quote(skill.path, 320, 8)}, line {line}{'' if skill.numbered else ' of its body'}"
    source = f"The skill {quote(skill.name, 60, 3)} ({place})"
    if skill.is_instructions:
        source = f"{quote(skill.name, 100, 8)}, line {line},"
    mending = "correct that line if it is out of date, tell the person,"
    if contains_any(portable(skill.path), NOT_THEIRS):
        mending = (
            "tell the person, who can report it to the plugin's author, leave its files alone,"
        )
    return Finding(
        key=f"{skill.name}\t{failure.missing.word}",
        severity="medium",
        signal=f"{source} says {quote(code)}, but {quote(failure.error)}.",
        impact="Whoever follows it next will fail at the same step.",
        action=f"Find the form that works, {mending} then carry on.",
        subjects=[failure.missing.word, skill.path],
        rests_on=failure.orders,
    )


def _failed_soon_after(facts: Facts) -> Finding | None:
    if not Skills.of(facts).loaded:
        return None
    skill = Skills.of(facts).loaded[-1]
    recent = [call for call in facts.activity.failed_calls if facts.activity.calls - call <= SOON]
    if not any(0 < call - skill.call <= SOON for call in recent):
        return None
    return Finding(
        key=skill.name,
        signal=f"A call failed soon after the skill {quote(skill.name)} was loaded.",
        impact="The skill may be out of date.",
        action="Compare the skill with the error.",
    )
