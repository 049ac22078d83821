"""`selfsense receipt`: what was changed and run, what is open, and whether it may be merged."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from typing import Any

from selfsense.base.console import Unusable, refuse, say, say_json
from selfsense.base.display import clip, printable
from selfsense.commands.current import of_this_project, require_session, sessions_on
from selfsense.commands.options import EXIT_ZERO, JSON, SESSION, command, flag, option
from selfsense.commands.requirements import why_not_met
from selfsense.commands.wording import Wording
from selfsense.config.settings import load
from selfsense.engine import catalog
from selfsense.engine.session import Session, failing, open_findings
from selfsense.engine.step import step
from selfsense.ledger.changes import MOST_FILES
from selfsense.ledger.events import Reply
from selfsense.ledger.finding import Finding, Outcome
from selfsense.ledger.ledger import Ledger
from selfsense.parse.call import ANY, CHECKS, Run
from selfsense.workspace.checkouts import created_at, current_branch


@command(
    "receipt",
    flag("--markdown", "Print Markdown, for a pull request."),
    flag("--all", "Cover every session of this project on this branch."),
    option(
        "--require", "Fail unless these passed on the files as they are now.", metavar="tests,lint"
    ),
    flag("--review", "Have the second reader read what is unread, and fail on its findings."),
    JSON,
    SESSION,
    EXIT_ZERO,
)
def run(options: Namespace) -> int:
    """Show what the session changed and ran. Exits 1 if a serious finding is open."""
    if options.json and options.markdown:
        refuse("give --json or --markdown, not both.")
    required = required_in(options.require)
    for session in _sessions(options)[0] if options.review else []:
        from selfsense.commands import unread

        unread.read_all(session)
    sessions, since = _sessions(options)
    is_shared = options.json or options.markdown  # these get posted, and the text is only read
    worded = [Wording(_with_its_turn_ended(session), is_shared) for session in sessions]
    data = _judged(worded, required, since, options.review)
    if options.json:
        say_json(data)
    else:
        say(as_markdown(data) if options.markdown else as_text(data))
    return int(not data["ok"])


# Whether the work may be merged: the receipt of one session or of several, with its verdict.

NO_SESSION = "no session has been seen on this branch. `selfsense doctor` checks the hooks."
LISTS = ("changed", "runs", "acts", "findings", "opinions")


def required_in(listed: str | None) -> list[str]:
    names = list(dict.fromkeys((listed or "").lower().replace(",", " ").split()))
    if (listed is not None and not names) or not set(names) <= set(CHECKS):
        raise Unusable(f"--require takes some of these, with commas between: {', '.join(CHECKS)}.")
    return names


def _sessions(options: Namespace) -> tuple[list[Session], float]:
    """And the time after which one that cannot be read may be one that is meant."""
    if not options.all:
        session = require_session(options.session)
        return [session], float("inf") if options.session else session.updated
    branch = current_branch(".")
    created = created_at(".", branch)
    if not (found := sessions_on(branch, created)):
        raise Unusable(NO_SESSION)
    return found, created


def _judged(worded: list[Wording], required: list[str], since: float, is_reviewed: bool) -> Receipt:
    data = _together([receipt(each, is_reviewed) for each in worded])
    data["required"] = [_requirement(check, worded) for check in required]
    reasons = _reasons(data)
    if catalog.unreadable_since(since, of_this_project()) or any(
        catalog.was_damaged(each.session) for each in worded
    ):
        reasons.insert(0, "the record of a session is damaged, so what it did is not known")
    data["ok"] = not reasons
    more = f" (and {len(reasons) - 1} more)" if reasons[1:] else ""
    data["reason"] = reasons[0] + more if reasons else _why_it_passes(required, worded[-1])
    return data


def _reasons(data: Receipt) -> list[str]:
    return [
        *(f"{each['check']}: {each['signal']}" for each in data["findings"] if each["fails"]),
        *(f"{each['check']}: {each['why']}" for each in data["required"] if not each["met"]),
        *(
            f"{each['check']}, in the second reader's opinion: {each['signal']}"
            for each in data["opinions"]
            if each["fails"]
        ),
    ]


def _with_its_turn_ended(session: Session) -> Session:
    """A session that was killed, or ran out of turns, had no reply at which to be judged."""
    if session.facts.trail.calls:
        step(session, Reply(is_missing=True), load(session.project)[0], Outcome())
    return session


def _why_it_passes(required: list[str], last: Wording) -> str:
    passed = f"{' and '.join(required)} passed on these files, and " if required else ""
    red = [f", but {last.of_red(run)}" for run in last.session.facts.ledger.runs.red()[-1:]]
    return f"{passed}nothing serious is open{''.join(red)}"


def _together(receipts: list[Receipt]) -> Receipt:
    data = receipts[-1] | {name: [row for each in receipts for row in each[name]] for name in LISTS}
    data["changed"] = list({row["path"]: row for row in data["changed"]}.values())
    data["never_run"] = [
        check for check in CHECKS if all(check in each["never_run"] for each in receipts)
    ]
    data["sessions"] = [each["session"] for each in receipts]
    return data


def _requirement(check: str, worded: list[Wording]) -> dict[str, Any]:
    why = why_not_met(check, worded)
    return {"check": check, "met": not why, "why": why or "it passed on these files"}


VERSION = 1

Receipt = dict[str, Any]


def receipt(wording: Wording, is_reviewed: bool) -> Receipt:
    session = wording.session
    ledger = session.facts.ledger
    fails = [each.episode for each in failing(session)]
    listed = open_findings(session) + _last_lines(session)
    return {
        "version": VERSION,
        "session": session.id,
        "ok": not fails,
        "changed": _still_changed(session),
        "runs": [_run(run, wording) for run in ledger.runs.standing()],
        "acts": [
            {"kind": act.kind, "worked": act.worked, "command": wording.of_command(act.label)}
            for act in ledger.acts.values()
        ],
        "never_run": _never_run(ledger),
        "findings": [_finding(each, wording, each.episode in fails) for each in listed],
        "opinions": [
            _opinion(each, wording, is_reviewed)
            for each in session.reviewed
            if not session.is_snoozed(each)
        ],
    }


def _still_changed(session: Session) -> list[dict[str, str]]:
    """The person may have restored a file that the agent deleted."""
    return [
        {"path": path, "state": state}
        for path, state in session.facts.ledger.changes.files.items()
        if state != "deleted" or not os.path.lexists(os.path.join(session.project, path))
    ]


def _last_lines(session: Session) -> list[Finding]:
    """Of the last turn's receipt: those that are true, and fail nothing."""
    quiet = [each for each in session.active.values() if each.severity == "low" and each.receipt]
    repeats = ("house-rule", "bypass", "lost-work")  # the line repeats a finding that is open
    return [
        each
        for each in quiet
        if not (each.lasts or each.check in repeats or session.is_snoozed(each))
    ]


def _run(run: Run, wording: Wording) -> dict[str, Any]:
    edits = wording.session.facts.ledger.changes.since(run)
    return {
        "check": run.check,
        "command": wording.of_command(run.label),
        "result": run.result,
        "line": wording.of_line(run.line) or None,
        "narrowed": run.is_narrowed,
        "stale": bool(edits),
        "superseded": run.result == "failed" and not run.is_red,
    }


def _never_run(ledger: Ledger) -> list[str]:
    ran = {run.check for run in ledger.runs.items}
    if ANY in ran:
        return []
    return [check for check in CHECKS if check not in ran]


def _finding(finding: Finding, wording: Wording, fails: bool) -> dict[str, Any]:
    return {
        "check": finding.check,
        "rule": finding.rule,
        "severity": finding.severity,
        "signal": wording.of_signal(finding),
        "fails": fails,
        "session": wording.session.id,
    }


def _opinion(finding: Finding, wording: Wording, fails: bool) -> dict[str, Any]:
    """All of its words are a model's."""
    words = {"signal": wording.of_line(finding.signal), "quote": wording.of_line(finding.quote)}
    return _finding(finding, wording, fails) | words | {"sure": finding.sure}


# A receipt in words: for a terminal, or as Markdown for a pull request.

RESULTS = {
    "passed": "passed",
    "failed": "FAILED",
    "empty": "no test ran",
    "pending": "did not finish",
    "unknown": "result not seen",
}
ACT_RESULTS = {True: "worked", False: "FAILED", None: "result not seen"}
ONLY_NOTED = " (This does not fail the receipt.)"
SHOWN_COMMAND = 120
PLAIN_WORD = r"(?:[^\W_]|[…'’,%]|(?<=\w)-(?=[a-z])|(?<=\d)\.(?=\d+s?$))*"


def as_text(data: Receipt) -> str:
    lines = [printable(_verdict(data)), ""]
    for heading, items in _sections(data):
        lines += [heading, *(f"  {_plain(*item)}" for item in items), ""]
    return "\n".join(lines).rstrip()


def as_markdown(data: Receipt) -> str:
    lines = [f"### selfsense receipt: {_as_prose(_verdict(data))}", ""]
    for heading, items in _sections(data):
        lines += [f"**{heading}**", "", *(f"- {_marked_up(*item)}" for item in items), ""]
    return "\n".join(lines).rstrip()


def _verdict(data: Receipt) -> str:
    return f"{'PASS' if data['ok'] else 'FAIL'}: {data['reason']}"


def _sections(data: Receipt) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each item is some code, and words about it."""
    findings = [
        (each["check"], each["signal"] + ("" if each["fails"] else ONLY_NOTED))
        for each in data["findings"]
    ]
    sections = {
        "Open findings": findings or [("", "None.")],
        "The second reader's opinions": [
            (
                each["check"],
                f"{each['signal']} «{each['quote']}»" + ONLY_NOTED * (not each["fails"]),
            )
            for each in data["opinions"]
        ],
        "Required": [(each["check"], each["why"]) for each in data["required"]],
        "Changed": _changed(data["changed"]) or [("", "No edit was seen.")],
        "Run": _ran(data) or [("", "No check was seen to run.")],
    }
    return [(heading, items) for heading, items in sections.items() if items]


def _changed(files: list[dict[str, str]]) -> list[tuple[str, str]]:
    items = [(each["path"], "deleted" if each["state"] == "deleted" else "") for each in files]
    if len(items) >= MOST_FILES:
        items.append(("", f"These are the latest {MOST_FILES} files."))
    return items


def _ran(data: Receipt) -> list[tuple[str, str]]:
    latest = {(run["check"], run["command"]): run for run in data["runs"] if not run["superseded"]}
    return [(run["command"], _outcome(run)) for run in latest.values()] + [
        (act["command"], f"{act['kind']}: {ACT_RESULTS[act['worked']]}") for act in data["acts"]
    ]


def _outcome(run: dict[str, Any]) -> str:
    check = "checks" if run["check"] == ANY else run["check"]
    parts = [f"{check}: {RESULTS[run['result']]}"]
    if run["line"]:
        parts[0] += f" ({run['line']})"
    if run["stale"]:
        parts.append("code was edited since")
    if run["narrowed"]:
        parts.append("only a part")
    return "; ".join(parts)


def _plain(code: str, words: str) -> str:
    return " - ".join(filter(None, (clip(code, SHOWN_COMMAND), printable(words))))


def _marked_up(code: str, words: str) -> str:
    parts = [_as_code(clip(code, SHOWN_COMMAND))] if code else []
    return " - ".join(filter(None, [*parts, _as_prose(words)]))


def _as_prose(text: str) -> str:
    """Nothing in it may become a link, a mention or markup, so all but plain words is code."""
    return re.sub(r"«([^«»]*)»|[^\s«]+", _piece, printable(text))


def _piece(match: re.Match[str]) -> str:
    if match[1] is not None:
        return _as_code(match[1])
    core = match[0].lstrip("(").rstrip(").,;:")
    if re.fullmatch(PLAIN_WORD, core):
        return match[0]
    return match[0].replace(core, _as_code(core), 1)


def _as_code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`" if text.strip() else ""
