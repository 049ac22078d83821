"""The logs, in JSON Lines: findings, those marked wrong, calls to a model, and our own faults."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.masking import excerpt, without_env_values
from selfsense.base.record import number, string
from selfsense.base.system import folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from selfsense.engine.session import Session
    from selfsense.ledger.finding import Finding


# Describing a failure of our own, so that it can be reported without giving anything away.


def describe_fault(error: BaseException) -> str:
    """Its kind, its masked message, and the file and line that raised it."""
    text = f"{type(error).__name__}: {excerpt(str(error), 200)}"
    trace = error.__traceback__
    if trace is None:
        return text
    while trace.tb_next:
        trace = trace.tb_next
    return f"{text} ({os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno})"


VERSION = 1
LARGEST = 4 * 1024 * 1024  # then it becomes the `.1` file, in place of the one before
LATEST = 512 * 1024  # bytes, which hold the findings of the sessions that are going on
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


class Contained:
    """`with Contained(place):` logs a fault in that part of a hook, and lets the rest go on."""

    def __init__(self, place: str) -> None:
        self.place = place

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, Exception):
            return False
        fault(self.place, describe_fault(error))
        return True


def findings(session: Session, raised: list[Finding]) -> None:
    _append("findings.jsonl", [_finding_row(session, finding) for finding in raised])


def mask_findings_again(session: Session) -> None:
    """A value may since have gone into `.env`. Other hooks append, so no line may move."""
    path = os.path.join(folder("state"), "findings.jsonl")
    if not os.path.exists(path):
        return
    with open(path, "r+b") as file:
        place = file.seek(max(0, os.path.getsize(path) - LATEST))
        own = files.to_json(session.id)
        for line in file.read().split(b"\n"):
            if own in line and (masked := _masked_again(line)):
                file.seek(place)
                file.write(masked.ljust(len(line)))
            place += len(line) + 1


def _masked_again(line: bytes) -> bytes:
    """Nothing, if it holds no such value."""
    row = files.object_in(line)
    signal = without_env_values(string(row.get("signal")))
    if signal == string(row.get("signal")):
        return b""
    while len(masked := files.to_json(row | {"signal": signal})) > len(line):
        signal = signal[:-1]
    return masked


def wrong(session: Session, finding: Finding, reason: str) -> None:
    _append("wrong.jsonl", [_finding_row(session, finding) | {"reason": reason}])


def review(calls: int, tokens: int, is_live: bool = True) -> None:
    """A call to the second reader is noted when it begins, and its tokens when it ends."""
    _append("reviews.jsonl", [{"calls": calls, "tokens": tokens, "live": is_live}])


def reviews_since(moment: float, only_live: bool = False) -> tuple[int, int]:
    """Calls and tokens."""
    since = time.strftime(TIME_FORMAT, time.gmtime(moment))
    recent = [row for row in rows("reviews.jsonl") if str(row.get("ts")) >= since]
    recent = [row for row in recent if row.get("live") or not only_live]
    return sum(number(row.get("calls")) for row in recent), sum(
        number(row.get("tokens")) for row in recent
    )


def fault(where: str, what: str) -> None:
    try:
        _append("faults.jsonl", [{"where": where, "what": what}])
    except OSError:
        pass  # `doctor` finds an unwritable folder by itself


def rows(name: str) -> Iterator[dict[str, Any]]:
    try:
        with open(os.path.join(folder("state"), name), "rb") as file:
            lines = file.readlines()
    except OSError:
        return
    for line in lines:
        try:
            row = files.from_json(line)
        except ValueError:
            continue
        if isinstance(row, dict):
            yield row


def _finding_row(session: Session, finding: Finding) -> dict[str, Any]:
    return {
        "state": finding.rule,
        "check": finding.check,
        "severity": finding.severity,
        "spoken": finding.spoken,
        "self_check": finding.self_check and finding.spoken,
        "signal": finding.signal,
        "by": finding.by or None,
        "sure": finding.sure if finding.by else None,
        "session": session.id,
        "agent": session.agent,
        "host": session.host,
        "project": session.project,
    }


def _append(name: str, added: list[dict[str, Any]]) -> None:
    path = os.path.join(folder("state"), name)
    stamp = {"version": VERSION, "ts": time.strftime(TIME_FORMAT, time.gmtime())}
    with open(path, "ab", opener=files.private) as file:
        file.write(b"".join(files.to_json(stamp | row) + b"\n" for row in added))
        is_full = file.tell() > LARGEST
    if is_full:
        os.replace(path, f"{path}.1")
