"""A whole session's receipt: what was changed, what was run, what never was, and what is open."""

import re
from typing import Any

from selfsense.base.display import clip, printable
from selfsense.checks.table import lasting_checks
from selfsense.engine.session import Session
from selfsense.facts.ledger.changes import MOST_FILES
from selfsense.facts.ledger.ledger import Ledger
from selfsense.model.finding import Finding
from selfsense.model.run import ANY, CHECKS, Run
from selfsense.readers.safe_parts import of_command
from selfsense.views import shareable

VERSION = 1
RESULTS = {
    "passed": "passed",
    "failed": "FAILED",
    "empty": "no test ran",
    "pending": "did not finish",
    "unknown": "result not seen",
}
ACT_RESULTS = {True: "worked", False: "FAILED", None: "result not seen"}
SHOWN_COMMAND = 100
MARKDOWN_SPECIALS = r"([\\`*_{}\[\]<>()#+!|~&@$:])"

Receipt = dict[str, Any]


def receipt(session: Session) -> Receipt:
    ledger = session.facts.ledger
    lasting = _lasting(session)
    others = [each for each in session.active.values() if _is_worth_listing(each, session)]
    return {
        "version": VERSION,
        "session": session.id,
        "ok": not lasting,
        "changed": [{"path": path, "state": state} for path, state in ledger.changes.files.items()],
        "runs": [_run(run, session) for run in ledger.runs.standing()],
        "acts": [
            {"kind": act.kind, "worked": act.worked, "command": of_command(act.label)}
            for act in ledger.acts.values()
        ],
        "never_run": _never_run(ledger),
        "findings": [
            *(_finding(each, session, fails=True) for each in lasting),
            *(_finding(each, session, fails=False) for each in others),
        ],
    }


def _lasting(session: Session) -> list[Finding]:
    checks = lasting_checks()
    known = [each for each in session.lasting if each.check in checks]
    holding = [each for each in known if checks[each.check].still_holds(each, session.facts)]
    return [each for each in holding if not session.is_snoozed(each)]


def _is_worth_listing(finding: Finding, session: Session) -> bool:
    if finding.check in lasting_checks() or session.is_snoozed(finding):
        return False
    return bool(finding.receipt) or (finding.check == "retry-loop" and finding.severity != "low")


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
    }


def as_text(data: Receipt) -> str:
    lines = []
    for heading, items in _sections(data):
        lines += [heading, *(f"  {_plain(*item)}" for item in items), ""]
    return "\n".join(lines).rstrip()


def as_markdown(data: Receipt) -> str:
    lines = ["### selfsense receipt", ""]
    for heading, items in _sections(data):
        lines += [f"**{heading}**", "", *(f"- {_marked_up(*item)}" for item in items), ""]
    return "\n".join(lines).rstrip()


def _sections(data: Receipt) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each item is some code, and words about it."""
    findings = [(each["check"], each["signal"]) for each in data["findings"]]
    changed = [(each["path"], _state(each["state"])) for each in data["changed"]]
    if len(changed) >= MOST_FILES:
        changed.append(("", f"These are the latest {MOST_FILES} files."))
    ran = [(run["command"], _outcome(run)) for run in data["runs"]]
    ran += [
        (act["command"], f"{act['kind']}: {ACT_RESULTS[act['worked']]}") for act in data["acts"]
    ]
    sections = [
        ("Open findings", findings or [("", "None.")]),
        ("Changed", changed or [("", "No edit was seen.")]),
        ("Run", ran or [("", "No check was seen to run.")]),
    ]
    if data["never_run"]:
        sections.append(("Never seen to run", [("", ", ".join(data["never_run"]))]))
    return sections


def _state(state: str) -> str:
    return "deleted" if state == "deleted" else ""


def _outcome(run: dict[str, Any]) -> str:
    check = "checks" if run["check"] == ANY else run["check"]
    parts = [f"{check}: {RESULTS[run['result']]}"]
    if run["line"]:
        parts[0] += f" ({run['line']})"
    if run["superseded"]:
        parts.append("a later run may have covered it")
    elif run["stale"]:
        parts.append("code was edited since")
    if run["narrowed"]:
        parts.append("only a part")
    return "; ".join(parts)


def _plain(code: str, words: str) -> str:
    return " - ".join(filter(None, (clip(code, SHOWN_COMMAND), printable(words))))


def _marked_up(code: str, words: str) -> str:
    """Nothing in it may become a link, a mention or markup."""
    parts = [re.sub(MARKDOWN_SPECIALS, r"\\\1", printable(words))]
    if code:
        parts.insert(0, "`" + clip(code, SHOWN_COMMAND).replace("`", "'") + "`")
    return " - ".join(filter(None, parts))
