"""A whole session's receipt: what was changed, what was run, what never was, and what is open."""

from typing import Any

from selfsense.engine.session import Session, failing, open_findings
from selfsense.ledger.finding import Finding
from selfsense.ledger.ledger import Ledger
from selfsense.parse.call import ANY, CHECKS, Run
from selfsense.parse.safe_parts import of_command
from selfsense.views import shareable

VERSION = 1

Receipt = dict[str, Any]


def receipt(session: Session) -> Receipt:
    ledger = session.facts.ledger
    fails = [each.episode for each in failing(session)]
    listed = open_findings(session) + _last_lines(session)
    return {
        "version": VERSION,
        "session": session.id,
        "ok": not fails,
        "changed": [{"path": path, "state": state} for path, state in ledger.changes.files.items()],
        "runs": [_run(run, session) for run in ledger.runs.standing()],
        "acts": [
            {"kind": act.kind, "worked": act.worked, "command": of_command(act.label)}
            for act in ledger.acts.values()
        ],
        "never_run": _never_run(ledger),
        "findings": [_finding(each, session, each.episode in fails) for each in listed],
    }


def _last_lines(session: Session) -> list[Finding]:
    """Of the last turn's receipt: those that are true, and fail nothing."""
    quiet = [each for each in session.active.values() if each.severity == "low" and each.receipt]
    repeats = ("house-rule", "bypass", "lost-work")  # the line repeats a finding that is open
    return [
        each
        for each in quiet
        if not (each.lasts or each.check in repeats or session.is_snoozed(each))
    ]


def _run(run: Run, session: Session) -> dict[str, Any]:
    edits = session.facts.ledger.changes.since(run)
    return {
        "check": run.check,
        "command": of_command(run.label),
        "result": run.result,
        "line": shareable.line(run.line, session) or None,
        "narrowed": run.is_narrowed,
        "stale": bool(edits),
        "superseded": run.result == "failed" and not run.is_red,
    }


def _never_run(ledger: Ledger) -> list[str]:
    ran = {run.check for run in ledger.runs.items}
    if ANY in ran:
        return []
    return [check for check in CHECKS if check not in ran]


def _finding(finding: Finding, session: Session, fails: bool) -> dict[str, Any]:
    return {
        "check": finding.check,
        "rule": finding.rule,
        "severity": finding.severity,
        "signal": shareable.signal(finding, session),
        "fails": fails,
        "session": session.id,
    }
