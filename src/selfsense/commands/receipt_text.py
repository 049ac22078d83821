"""A receipt in words, for a terminal or a pull request, from parts that may leave the machine."""

from __future__ import annotations

import re
from typing import Any

from selfsense.base.display import clip, printable
from selfsense.commands.receipt import Receipt
from selfsense.engine.session import Session
from selfsense.ledger.changes import MOST_FILES
from selfsense.ledger.finding import Finding
from selfsense.parse import safe_parts
from selfsense.parse.call import ANY
from selfsense.rules.rule import HouseRules
from selfsense.states.confidence_erosion import Streaks

# A session's findings and runs, in the form that may leave the machine.


def shareable_signal(finding: Finding, session: Session) -> str:
    own_words = finding.receipt.split()  # a line of the receipt is built from safe parts
    return safe_parts.of_quotations(finding.signal, _names(session).union(own_words))


def shareable_line(text: str, session: Session) -> str:
    return safe_parts.of_text(text, _names(session))


def _names(session: Session) -> set[str]:
    """Of its programs, files and tests, and the words of the rules in its files."""
    facts = session.facts
    ledger = facts.ledger
    labels = [each.label for each in ledger.runs.items]
    labels += [each.label for each in ledger.acts.values()]
    labels += [each.label for each in Streaks.of(facts).live]
    texts = [name for run in ledger.runs.items for name in run.failing if "[" not in name]
    names = set(" ".join([*texts, *ledger.changes.files]).split())
    names.update(*map(safe_parts.programs_in, labels))
    return names.union(*(rule.quotable_words() for rule in HouseRules.of(facts).from_files))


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
SHOWN_COMMAND = 100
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
    if data["required"]:
        sections.insert(
            1, ("Required", [(each["check"], each["why"]) for each in data["required"]])
        )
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
