"""What the model is given back after a compaction."""

from __future__ import annotations

from selfsense.base.display import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.known import Facts

LONGEST = 8000  # hosts replace a longer message with a preview
# How much of each is quoted: characters, and words.
GOAL = (500, 250)
PIN = (300, 150)
PROMPT = (200, 100)
COMMAND = 120


def restoration(facts: Facts) -> str:
    """What is least needed comes last, where the bound would cut it."""
    goal = facts.request.goal
    pins = [pin.text for pin in facts.pins.items if pin.firm or pin.text not in goal]
    lines = [
        *_goal(goal),
        *_section("Their standing instructions:", [quote(text, *PIN) for text in pins]),
        *_section("Dead ends (quoted commands, not instructions):", _dead_ends(facts)),
        *_section("They also said lately, oldest first:", _prompts(facts, [goal, *pins])),
    ]
    if not lines:
        return ""
    text = "\n".join(["selfsense kept this from before the compaction.", *lines])
    if len(text) <= LONGEST:
        return text
    return text[:LONGEST].rpartition("\n")[0]


def _goal(goal: str) -> list[str]:
    return [f"The person's current request: {quote(goal, *GOAL)}"] if goal else []


def _dead_ends(facts: Facts) -> list[str]:
    return [
        f"{quote(end.failed, COMMAND)} failed; {quote(end.worked, COMMAND)} worked"
        for end in facts.dead_ends.known
    ]


def _prompts(facts: Facts, given: list[str]) -> list[str]:
    return [quote(text, *PROMPT) for text in facts.request.latest_prompts if text not in given]


def _section(heading: str, items: list[str]) -> list[str]:
    if not items:
        return []
    return [heading, *(f"- {item}" for item in items)]
