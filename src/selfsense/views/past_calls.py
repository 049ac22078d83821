"""How often some rules would have fired in a project's recorded sessions."""

from __future__ import annotations

import time
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING

from selfsense.base.repository import main_checkout
from selfsense.config.settings import load
from selfsense.engine.step import record
from selfsense.hosts.moments import NotATranscript
from selfsense.hosts.table import HOSTS
from selfsense.hosts.transcripts import Transcript, origin_of
from selfsense.ledger.events import Calls, Event, Reply
from selfsense.ledger.facts import Facts
from selfsense.parse.call import Call
from selfsense.rules.matching import breach
from selfsense.rules.rule import HouseRule, HouseRules
from selfsense.rules.steps import Steps

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from selfsense.config.schema import Settings
PATIENCE = 20  # seconds


def firings(rules: list[HouseRule], project: str) -> tuple[Counter[str], int]:
    """By each rule's `source`; and how many sessions were read, the latest first."""
    times: Counter[str] = Counter()
    sessions = 0
    settings, _ = load(project)
    deadline = time.monotonic() + PATIENCE
    for path in _transcripts(project, deadline):
        with suppress(OSError, NotATranscript):
            times.update(_fired_in(path, rules, settings, deadline))
            sessions += 1
        if sessions == 50:
            break
    return times, sessions


def _transcripts(project: str, deadline: float) -> Iterator[Path]:
    folders = [folder for host in HOSTS for folder in host.transcripts().folders()]
    paths = [path for folder in folders for path in folder.rglob("*.jsonl") if path.is_file()]
    here = main_checkout(project)
    for path in sorted(paths, key=lambda each: -each.stat().st_mtime):
        if time.monotonic() > deadline:
            return
        if (folder := origin_of(path).folder) and main_checkout(folder) == here:
            yield path


def _fired_in(path: Path, rules: list[HouseRule], settings: Settings, deadline: float) -> list[str]:
    facts = Facts()
    HouseRules.of(facts).from_files = rules
    fired: list[str] = []
    for moment in Transcript(path).moments():
        for event in moment.events:
            fired += _fired_at(event, facts)
            record(facts, event, settings)
        if time.monotonic() > deadline:
            break
    return fired


def _fired_at(event: Event, facts: Facts) -> Iterator[str]:
    rules = [
        rule for rule in HouseRules.of(facts).in_force() if rule in HouseRules.of(facts).from_files
    ]
    if isinstance(event, Reply):
        for rule in rules:
            if rule.kind == "after" and Steps.of(facts).for_rule(rule).changed:
                Steps.of(facts).for_rule(rule).changed = []
                yield rule.source
    for call in event.calls if isinstance(event, Calls) else []:
        yield from {rule.source for rule in rules if _fires(rule, call, facts)}


def _fires(rule: HouseRule, call: Call, facts: Facts) -> bool:
    subject = HouseRules.of(facts).tried(breach, rule, call)
    if not subject or rule.kind == "after":
        return False
    return rule.kind != "before" or bool(Steps.of(facts).why_due(rule, facts.ledger))
