"""Counting calls, and what they touched, ran and saved."""

from __future__ import annotations

from selfsense.text.paths import is_source, tail
from selfsense.text.terms import merge, share, signature, terms
from selfsense.tracking import dead_ends, streaks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Calls, Delegated
    from selfsense.engine.records import Call
    from selfsense.engine.session import Session

ON_GOAL_SHARE = 0.15


def calls(session: Session, event: Calls, settings: Settings) -> None:
    session.batches += not event.joins
    session.ended = False
    statuses = set()
    for call in event.calls:
        session.calls += 1
        if call["kind"] == "own":
            continue
        session.calls_since_prompt += 1
        session.turn["calls"] += 1
        if call["status"] != "refused":
            call = _with_its_job(session, call)
            statuses.add(call["status"])
            _note_result(session, call)
            _note_work(session, call)
            _note_checks(session, call, delegated=False)
            streaks.note(session, call, event.at, settings)
            dead_ends.note(session, call)
    if "failed" in statuses:
        session.failed_in_a_row += not event.joins or not session.failed_in_a_row
    elif statuses:
        session.failed_in_a_row = 0


def delegated(session: Session, event: Delegated, settings: Settings) -> None:
    for call in event.calls:
        session.changes += call["changes"]
        _note_checks(session, call, delegated=True)


def _with_its_job(session: Session, call: Call) -> Call:
    """The look that finds a background command finished stands for that command."""
    if call["job"] and call["kind"] == "shell":
        session.jobs[call["job"]] = {**call, "terms": [], "shown": []}
        session.jobs = dict(list(session.jobs.items())[-4:])
    elif call["job"] in session.jobs and call["status"] != "pending":
        started = session.jobs.pop(call["job"])
        verdict = False if call["status"] == "failed" and len(started["checks"]) == 1 else None
        return {
            **started,
            "status": call["status"],
            "result": call["result"],
            "errors": call["errors"],
            "error": call["error"],
            "checks": dict.fromkeys(started["checks"], (verdict, call["error"])) | call["checks"],
        }
    return call


def _note_result(session: Session, call: Call) -> None:
    session.shown = merge(session.shown, call["shown"], 300)
    session.named = merge(session.named, call["named"], 100)
    if call["guard"]:
        session.refusal = [call["guard"], session.calls, call["error"]]
    if call["status"] == "failed":
        session.failures += 1
        session.turn["failures"] += 1
        session.failed_calls = [*session.failed_calls, session.calls][-8:]
        session.errors = merge(session.errors, call["shown"], 100)
        return
    if call["remembers"]:
        session.memory_writes += 1
        session.requests_since_memory = session.decisions = 0
        for pin in session.pins:
            pin["saved"] = True
    if call["commits"] and not call["guard"]:
        session.refusal = []
        if session.topics:
            session.topics[-1]["open"] = False


def _note_work(session: Session, call: Call) -> None:
    session.acted = merge(session.acted, call["terms"], 400)
    if call["kind"] == "plan":
        session.plan = merge(session.plan, call["terms"], 300)
    if call["status"] == "failed":
        return
    session.changes += call["changes"]
    for path in call["edited"]:
        session.turn["edits"] += 1
        _note_direction(session, path, call)
    if paths := call["edited"] or [call["path"]] * (call["kind"] == "read"):
        session.touched = merge(session.touched, [tail(path, 1)[:60] for path in paths if "." in path], 40)
        if session.topics:
            session.topics[-1]["files"] = merge(session.topics[-1]["files"], list(map(signature, paths)), 40)


def _note_direction(session: Session, path: str, call: Call) -> None:
    """Keep the unbroken run of edited files that have nothing to do with what was asked, planned or broken."""
    if not is_source(path):
        return
    earlier = [term for topic in session.topics[-2:] for term in topic["terms"]]
    wanted = session.request + earlier + session.plan + session.errors
    named = terms(tail(path, 2).rpartition(".")[0] or path)
    pointed_to = signature(tail(path, 1)) in session.named
    if pointed_to or share(named, wanted) >= 0.5 or share(call["terms"], wanted) >= ON_GOAL_SHARE:
        session.strays = []
    elif tail(path) not in session.strays:
        session.strays = [*session.strays, tail(path)][-12:]


def _note_checks(session: Session, call: Call, delegated: bool) -> None:
    session.order += 1
    if call["kind"] == "delegate":
        session.unwatched = session.order
    if call["status"] != "failed" and any(map(is_source, call["edited"])):
        session.last_edit = session.order
    for check, (passed, line) in call["checks"].items():
        session.runs[check] = {
            "passed": passed,
            "call": session.order,
            "label": call["label"],
            "line": line,
            "delegated": delegated,
        }
