"""Opening what releases 0.1.0 and 0.2.0 stored. The old names here must never change.

The names on the left of these tables are on people's disks. They must never change.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Stored = dict[str, Any]

# Opening the snapshots and spool files of release 0.1.0, which were version 1.

# That release filed a finding under the module that raised it. Some are now several checks.
SOURCES = {
    "states.context_fatigue": ("context",),
    "states.attention_drift": ("off-task", "house-rule"),
    "states.memory_debt": ("unsaved-instruction",),
    "states.dead_end": ("dead-end",),
    "states.confidence_erosion": ("retry-loop",),
    "states.context_fragmentation": ("open-topics",),
    "states.skill_staleness": ("stale-skill",),
    "senses.goal_proximity": ("off-goal",),
    "senses.confidence_topography": ("unsure-claims", "unchecked-claim", "false-claim"),
    "senses.critical_action": ("lost-work", "bypass"),
    "senses.drift_detection": ("repeated-reply",),
    "senses.capability_boundary": ("guesswork",),
    "senses.session_quality": ("falling-quality",),
}
RESULTS = {True: "passed", False: "failed", None: "unknown"}
CLAIM_CHECKS = {"low": "unsure-claims", "medium": "unchecked-claim", "high": "false-claim"}

# Where each field of the flat snapshot stood under `facts` in version 2. Others stay at the top.
FACTS = {
    "tokens": "context.tokens",
    "measured": "context.measured",
    "host_window": "context.host_window",
    "compacted_at": "context.compacted_at",
    "compactions": "context.compactions",
    "calls": "activity.calls",
    "calls_since_prompt": "activity.calls_since_prompt",
    "batches": "activity.batches",
    "changes": "activity.changes",
    "failures": "activity.failures",
    "failed_calls": "activity.failed_calls",
    "failed_in_a_row": "activity.failed_in_a_row",
    "refusal": "activity.refusal",
    "jobs": "activity.jobs",
    "order": "ledger.order",
    "last_edit": "ledger.changes.to_code",
    "unwatched": "ledger.last_opaque",
    "runs": "ledger.runs.items",
    "sees_tools": "ledger.sees_tools",
    "streaks": "streaks.live",
    "slept": "streaks.seconds_slept",
    "stumbles": "dead_ends.candidates",
    "dead_ends": "dead_ends.known",
    "skills": "skills.loaded",
    "skill_order": "skills.order",
    "goal": "request.goal",
    "latest_prompts": "history.prompts",
    "request": "request.terms",
    "background": "request.background",
    "english": "request.english",
    "follows_on": "request.follows_on",
    "pins": "pins.items",
    "topics": "topics.items",
    "topic_episode": "topics.episode",
    "permitted": "leave.given",
    "offered": "leave.offered",
    "memory_writes": "memory.writes",
    "requests_since_memory": "memory.requests",
    "decisions": "memory.decisions",
    "turn": "turns.current",
    "turns": "turns.earlier",
    "aside": "turns.housekeeping",
    "plan": "work.plan",
    "acted": "work.calls",
    "narrated": "work.narration",
    "shown": "work.output",
    "errors": "work.errors",
    "named": "work.files_named",
    "touched": "work.touched",
    "strays": "work.unrelated_edits",
    "retries": "remarks.retries",
    "claims": "replies.claims",
    "statements": "replies.statements",
    "conflict": "replies.conflict",
    "circle_start": "checks.repeated-reply.circle_start",
    "decline_start": "checks.falling-quality.decline_start",
}
# Streaks use these names too.
CALL_FIELDS = {
    "head": "program",
    "exact": "identity",
    "aim": "subject",
    "errors": "error_lines",
    "shown": "output_terms",
    "named": "files_named",
    "asks": "is_query",
    "probes": "is_probe",
    "reports": "own_output",
    "remembers": "saves_memory",
    "slept": "seconds_slept",
}


def from_version_1(stored: Stored) -> Stored:
    """Raises ValueError if it is damaged."""
    try:
        return _snapshot(stored)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("it is no version 1 snapshot") from error


def event_from_version_1(stored: Stored) -> Stored:
    """An event of a spool file."""
    if "calls" in stored:
        stored["calls"] = list(map(_call, stored["calls"]))
    if "call" in stored:
        stored["call"] = _call(stored["call"])
    return _renamed(stored, {"aside": "housekeeping"})


def source_of(check: str) -> str:
    """The name that the guardian's markers have for a check."""
    return next((source for source, checks in SOURCES.items() if check in checks), check)


def _snapshot(stored: Stored) -> Stored:
    session: Stored = {"facts": {}}
    for name, value in stored.items():
        if name in CONVERSIONS:
            value = CONVERSIONS[name](value)
        if name in FACTS:
            _put(session["facts"], FACTS[name], value)
        else:
            session[name] = value
    active = {source: _finding(each) for source, each in stored.get("active", {}).items()}
    session["active"] = {finding["check"]: finding for finding in active.values()}
    waiting = [source for source in stored.get("waiting", []) if source in active]
    session["waiting"] = [active[source]["check"] for source in waiting]
    _put(session["facts"], "ledger.turn", stored.get("turn", {}).get("number", 0))
    _put(session["facts"], "house_rules.given", _typed_rules(stored.get("pins", [])))
    session["unattended"] = session.get("cursor", {}).pop("unattended", False)
    return session


def _typed_rules(pins: list[Stored]) -> list[Stored]:
    """Protected paths were a field of the pin. Any other rule was only its words."""
    from selfsense.rules.prose import typed_rules

    read = [rule for pin in pins for rule in typed_rules(pin["text"])]
    return [rule.stored() for rule in read if rule.kind != "path"] + [
        {"kind": "path", "pattern": path, "text": pin["text"]}
        for pin in pins
        for path in pin.pop("fenced", [])
    ]


def _put(tree: Stored, path: str, value: object) -> None:
    *branches, leaf = path.split(".")
    for name in branches:
        tree = tree.setdefault(name, {})
    tree[leaf] = value


def _renamed(stored: Stored, names: dict[str, str]) -> Stored:
    return {names.get(name, name): value for name, value in stored.items()}


def _call(stored: Stored) -> Stored:
    call = _renamed(stored, CALL_FIELDS)
    call["missing"] = _missing(call.get("missing"))
    call["edits"] = [{"path": path} for path in call.pop("edited", [])]
    call["runs"] = [_run(check, *verdict) for check, verdict in call.pop("checks", {}).items()]
    return call


def _runs(stored: dict[str, Stored]) -> list[Stored]:
    runs = [
        _run(check, run["passed"], run["line"]) | {"label": run["label"], "order": run["call"]}
        for check, run in stored.items()
    ]
    return sorted(runs, key=lambda run: run["order"])


def _run(check: str, passed: bool | None, line: str) -> Stored:
    """Its tool and scope were not kept, so any later run of its check may cover it."""
    return {"check": check, "result": RESULTS[passed], "line": line, "is_task": True}


def _missing(stored: list[str] | None) -> Stored | None:
    if not stored:
        return None
    return dict(zip(("kind", "word", "program"), stored))


def _dead_ends(stored: list[Stored]) -> list[Stored]:
    return [end | {"missing": _missing(end.get("missing")) or {}} for end in stored]


def _refusal(stored: list[Any]) -> Stored | None:
    return dict(zip(("guard", "call", "said"), stored)) or None


def _finding(stored: Stored) -> Stored:
    finding = dict(stored)
    checks = SOURCES[finding.pop("source")]
    finding["check"] = checks[0]
    if "false-claim" in checks:
        finding["check"] = CLAIM_CHECKS[finding["severity"]]
    elif "house-rule" in checks and finding["key"].startswith("pin "):
        finding["check"] = "house-rule"
    elif "bypass" in checks and "steps round a guard" in finding["signal"]:
        finding["check"] = "bypass"
    return finding


def _episodes(stored: dict[str, int]) -> dict[str, int]:
    episodes: dict[str, int] = {}
    for episode, rank in stored.items():
        source, _, key = episode.partition(":")
        episodes |= {f"{check}:{key}": rank for check in SOURCES[source]}
    return episodes


CONVERSIONS: dict[str, Any] = {
    "cursor": lambda cursor: _renamed(cursor, {"seam": "checksum"}),
    "refusal": _refusal,
    "latest_prompts": lambda texts: [{"text": text} for text in texts],
    "jobs": lambda jobs: {job: _call(call) for job, call in jobs.items()},
    "runs": _runs,
    "last_edit": lambda order: [{"path": "a source file", "order": order}] if order else [],
    "streaks": lambda streaks: [_renamed(streak, CALL_FIELDS) for streak in streaks],
    "stumbles": _dead_ends,
    "dead_ends": _dead_ends,
    "spoken": lambda findings: list(map(_finding, findings)),
    "episodes": _episodes,
}


RENAMED_FACTS = {"circles": "repetitions", "leave": "permissions", "remarks": "narration"}
KEPT_BY_THE_SCORES = ("work", "replies")


def from_version_2(stored: Stored) -> Stored:
    """Raises ValueError if it is damaged."""
    try:
        return stored | {"facts": _facts(stored.get("facts", {}))}
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("it is no version 2 snapshot") from error


def _facts(stored: Stored) -> Stored:
    facts = {RENAMED_FACTS.get(name, name): value for name, value in stored.items()}
    facts.setdefault("activity", {})["touched"] = facts.get("work", {}).pop("touched", [])
    # Whose files are whose is now found by looking. Until then, they are all the person's.
    facts.pop("ownership", None)  # looks know that better
    for name in KEPT_BY_THE_SCORES:
        facts.setdefault("checks", {})[name] = facts.pop(name, {})
    rules = facts.get("house_rules", {})
    for rule in rules.get("from_files", []) + rules.get("given", []):
        if rule.get("kind") == "leave":
            rule["kind"] = "permission"
        if rule.get("lasts") == "until leave":
            rule["lasts"] = "until permitted"
    return facts
