"""The two append-only logs, in JSON Lines: findings, and our own faults."""

from __future__ import annotations

import os
import time

from selfsense import files
from selfsense.system import folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from selfsense.engine.records import Finding
    from selfsense.engine.session import Session

VERSION = 1
LARGEST = 4 * 1024 * 1024  # then it becomes the `.1` file, in place of the one before


def findings(session: Session, raised: list[Finding]) -> None:
    where = {"session": session.id, "agent": session.agent, "host": session.host, "project": session.project}
    rows = [
        {"state": f["rule"], "severity": f["severity"], "spoken": f["spoken"], "signal": f["signal"], **where}
        for f in raised
    ]
    _append("findings.jsonl", rows)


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
            if isinstance(row := files.from_json(line), dict):
                yield row
        except ValueError:
            continue


def _append(name: str, added: list[dict[str, Any]]) -> None:
    path, now = os.path.join(folder("state"), name), time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    with open(path, "ab", opener=files.private) as file:
        file.write(b"".join(files.to_json({"version": VERSION, "ts": now, **row}) + b"\n" for row in added))
        full = file.tell() > LARGEST
    if full:
        os.replace(path, f"{path}.1")
