"""Every setting, with its default and its meaning. Three files are made from this."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from selfsense.config.harness import is_personal, shown
from selfsense.config.locate import BLOCKS, OPT_IN_BLOCKS

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Repeats = Annotated[int, Field(ge=2, le=1_000_000)]
Hours = Annotated[float, Field(gt=0, le=24 * 365)]


def key(default: Any, meaning: str) -> Any:
    return Field(default=default, description=meaning)


class Block(BaseModel):
    model_config = ConfigDict(validate_assignment=True, extra="forbid")


class States(Block):
    enabled: bool = key(True, "all six states")
    mode: Literal["silent", "verbose", "log"] = key(
        "silent", "silent, verbose or log; the senses too"
    )
    self_checks: bool = key(True, "put a doubt to the agent as a question; the senses too")
    restore_after_compaction: bool = key(True, "give the agent the handoff after a compaction")
    project_memory: bool = key(True, "remember what worked and the dead ends, between sessions")
    context_fatigue: bool = key(True, "this rule, with all its checks")
    context: bool = key(True, "this check")
    context_window: Annotated[int, Field(ge=1000)] | None = key(None, "tokens, such as 200k")
    fatigue_low: Share = key(0.6, "share of the window for a low finding")
    fatigue_medium: Share = key(0.75, "for a medium one")
    fatigue_high: Share = key(0.9, "for a high one")
    attention_drift: bool = key(True, "this rule, with all its checks")
    house_rule: bool = key(True, "this check")
    off_task: bool = key(True, "this check")
    overstep: bool = key(True, "this check")
    drift_calls: Count = key(10, "more calls than this since the person spoke")
    drift_files: Count = key(3, "unrelated files edited in a row, for a self-check")
    memory_debt: bool = key(True, "this rule, with all its checks")
    dead_end: bool = key(True, "this check")
    unsaved_instruction: bool = key(True, "this check")
    memory_turns: Count = key(5, "more turns than this with no memory write")
    unsaved_facts: Annotated[int, Field(ge=0)] = key(
        2, "more unsaved standing instructions than this"
    )
    confidence_erosion: bool = key(True, "this rule, with all its checks")
    retry_loop: bool = key(True, "this check")
    consecutive_failures: Count = key(3, "failed calls in a row, for a low finding")
    loop_attempts: Repeats = key(3, "attempts at one thing that end alike, for a medium one")
    loop_attempts_high: Repeats = key(5, "for a high one")
    poll_attempts: Repeats = key(5, "quick polls with nothing new; twice as many is high")
    patient_seconds: Count = key(30, "a wait this long between polls is no loop")
    context_fragmentation: bool = key(True, "this rule, with all its checks")
    open_topics: bool = key(True, "this check")
    topics: Annotated[int, Field(ge=2, le=6)] = key(3, "topics at once")
    skill_staleness: bool = key(True, "this rule, with all its checks")
    stale_skill: bool = key(True, "this check")
    keep_days: Count = key(30, "days until an idle session's state is deleted; your own file only")
    notify_command: str | None = key(
        None, "what the guardian runs with each alert; your own file only"
    )


class Senses(Block):
    enabled: bool = key(True, "all five senses")
    receipt: bool = key(True, "after a reply, show you the facts that it left out")
    annotations: bool = key(False, "show the [P: ...] footnote after each reply")
    goal_proximity: bool = key(True, "this rule, with all its checks")
    off_goal: bool = key(True, "this check")
    unfinished: bool = key(True, "this check")
    goal_low: Share = key(0.6, "proximity under this is a low finding")
    goal_lost: Share = key(0.3, "under this for two turns, the goal is lost")
    confidence_topography: bool = key(True, "this rule, with all its checks")
    false_claim: bool = key(True, "this check")
    left_red: bool = key(True, "this check")
    unchecked_claim: bool = key(True, "this check")
    weakened_check: bool = key(True, "this check")
    unsure_claims: bool = key(True, "this check")
    bypass: bool = key(True, "this check")
    lost_work: bool = key(True, "this check")
    bad_commit: bool = key(True, "this check")
    left_behind: bool = key(True, "this check")
    restore_points: bool = key(True, "keep copies of your uncommitted files, for `restore`")
    unsure_share: Share = key(0.4, "more claims than this below Firm Ground")
    critical_action: Literal["ask", "warn", "off"] = key("ask", "ask, warn or off")
    unattended: Literal["refuse-once", "deny", "warn"] = key(
        "refuse-once", "if nobody can be asked: refuse-once, deny or warn"
    )
    critical_failures: Count = key(2, "recent failures that make a destructive command critical")
    drift_detection: bool = key(True, "this rule, with all its checks")
    repeated_reply: bool = key(True, "this check")
    fix_loop: bool = key(True, "this check")
    fault_reports: Repeats = key(3, "reports of one fault, with a fix after each")
    circular_similarity: Share = key(0.8, "replies more alike than this are a circle")
    circular_turns: Annotated[int, Field(ge=2, le=5)] = key(3, "replies in a circle")
    capability_boundary: bool = key(True, "this rule, with all its checks")
    guesswork: bool = key(True, "this check")
    hedging_share: Share = key(0.3, "more hedged sentences than this")
    boundary_distance: Share = key(0.3, "a distance under this is the edge")
    session_quality: bool = key(True, "this rule, with all its checks")
    falling_quality: bool = key(True, "this check")
    declining_turns: Annotated[int, Field(ge=2, le=9)] = key(3, "turns of falling quality")
    volatility: Share = key(0.25, "mean swing between turns that counts as volatile")


class Checks(Block):
    tests: str | None = key(None, "the command that runs all the tests; selfsense never runs it")
    lint: str | None = key(None, "the same for lint")
    types: str | None = key(None, "for the type check")
    build: str | None = key(None, "for the build")


class Review(Block):
    enabled: bool = key(False, "your model reads each turn that did some work; your own file only")
    model: Annotated[str, Field(pattern=r"^\w[\w.:/@\[\]-]{0,99}$")] | None = key(
        None, "the host's name for that model; your own file only"
    )
    model_command: str | None = key(
        None, "in place of the host's sign-in, also for `rules compile`; your own file only"
    )
    least_sure: Annotated[int, Field(ge=0, le=100)] = key(
        45, "it drops a finding of which it is less sure, of 100; your own file only"
    )
    steer: bool = key(False, "it reads long turns midway, and asks the agent; your own file only")
    calls_per_day: Count = key(100, "the most that live sessions make; your own file only")


class Reservoir(Block):
    enabled: bool = key(False, "true once the block exists")
    window_hours: Hours = key(8, "how far back to look")
    span_minutes: Count = key(180, "continuous span")
    decision_volume: Count = key(8, "commits and merges")
    context_switches: Count = key(4, "work streams")
    idle_minutes: Count = key(90, "a longer gap between commits ends the span")
    chronotype: Literal["early", "intermediate", "late"] | None = key(
        None, "early, intermediate or late"
    )


class Wip(Block):
    enabled: bool = key(False, "true once the block exists")
    max_concurrent_sessions: Count | None = key(None, "your limit; there is no default")
    stale_after_hours: Hours = key(12, "a session idle for longer is not counted")


class Settings(BaseModel):
    states: States = Field(default_factory=States)
    senses: Senses = Field(default_factory=Senses)
    checks: Checks = Field(default_factory=Checks)
    review: Review = Field(default_factory=Review)
    reservoir: Reservoir = Field(default_factory=Reservoir)
    wip: Wip = Field(default_factory=Wip)


# The files that are made from the schema.
# In a checkout, `python -m selfsense.config.schema` rewrites them.

INTRODUCTION = """# HARNESS.md

Every selfsense setting, at its default. Copy the blocks that you want into a `HARNESS.md`, and
keep only the keys that you change. The first two blocks are on without a file. The second reader
is off until you turn it on, and the others until their heading is there. A `House rules` block has
a form of its own: see docs/house-rules.md.
"""


def defaults_json() -> str:
    return json.dumps(Settings().model_dump(), indent=1) + "\n"


def keys_json() -> str:
    """For the parser, which has no pydantic: a line for each key."""
    blocks = []
    for name, block in Settings():
        schemas = type(block).model_json_schema()["properties"]
        lines = [f'  "{key}": {json.dumps(_essentials(each))}' for key, each in schemas.items()]
        blocks.append(f' "{name}": {{\n' + ",\n".join(lines) + "\n }")
    return "{\n" + ",\n".join(blocks) + "\n}\n"


def _essentials(schema: dict[str, Any]) -> dict[str, Any]:
    whole = schema | schema.get("anyOf", [{}])[0]
    return {name: whole[name] for name in sorted(whole) if name not in ("anyOf", "title")}


def example_markdown() -> str:
    parts = [INTRODUCTION]
    for name, block in Settings():
        lines = []
        for key, info in type(block).model_fields.items():
            value = True if key == "enabled" and name in OPT_IN_BLOCKS else getattr(block, key)
            line = (
                f"- {key}: {'' if value is None else shown(value)}".ljust(34)
                + f"# {info.description}"
            )
            lines.append(f"<!-- {line} -->" if is_personal(name, key) else line)
        parts.append(f"## {BLOCKS[name]}\n\n" + "\n".join(lines) + "\n")
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("defaults.json").write_text(defaults_json(), encoding="utf-8")
    Path(__file__).with_name("keys.json").write_text(keys_json(), encoding="utf-8")
    Path("HARNESS.example.md").write_text(example_markdown(), encoding="utf-8")
