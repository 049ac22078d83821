"""The check `stale-skill`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.facts.dead_ends import DeadEnds
from selfsense.facts.skills import Skills
from selfsense.model.events import Calls
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.dead_ends import DeadEnd
    from selfsense.facts.known import Facts
    from selfsense.facts.skills import Skill
    from selfsense.model.call import Missing


LOOKING = ("cd", "ls", "find")
SOON = 5  # calls


def stale_skill(facts: Facts, event: Calls, settings: Settings) -> Finding | None:
    """A skill names a command, flag or path that is not there any more.

    Any other failure soon after a skill loads is only a note.
    """
    for failure in reversed(DeadEnds.of(facts).candidates):
        only_looked = failure.only_looked or failure.missing.program in LOOKING
        if failure.missing.kind == "path" and only_looked:
            continue  # a skill may well look for what need not be there
        earlier = [skill for skill in Skills.of(facts).loaded if skill.call < failure.call]
        for skill in reversed(earlier):
            for line, code in skill.code:
                if _stands_in(code, failure.missing):
                    return _stale(skill, line, code, failure)
    return _failed_soon_after(facts)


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
    place = f"{quote(skill.path, 320, 8)}, line {line}"
    if not skill.numbered:
        place += " of its body"
    return Finding(
        key=f"{skill.name}\t{failure.missing.word}",
        severity="medium",
        signal=(
            f"The skill {quote(skill.name, 60, 3)} ({place}) says {quote(code)}, "
            f"but {quote(failure.error)}."
        ),
        impact="Whoever follows this skill next will fail at the same step.",
        action=(
            "Find the form that works, correct that line of the skill, tell the person, "
            "then carry on."
        ),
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
