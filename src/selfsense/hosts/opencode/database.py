"""opencode's sessions, read from its database while it may be writing there.

A session is named by a path: the database's, and then its id.
"""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from selfsense.base import files
from selfsense.hosts.moments import NotATranscript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


def sessions_in(database: Path) -> list[Path]:
    return [
        database / row[0] for row in _rows(database, "SELECT id FROM session ORDER BY time_created")
    ]


def size_and_time(session: Path) -> tuple[int, int]:
    """In bytes and nanoseconds."""
    asked = (
        "SELECT total(length(CAST(data AS BLOB))), max(time_updated) FROM part WHERE session_id = ?"
    )
    [(size, milliseconds)] = _rows(session.parent, asked, session.name)
    return int(size), int(milliseconds or 0) * 1_000_000


def records_of(session: Path) -> list[Json]:
    """As its export would have them: the session's own, and then its messages."""
    database, identity = session.parent, session.name
    about = _rows(database, "SELECT directory, parent_id FROM session WHERE id = ?", identity)
    if not about:
        raise NotATranscript("the database has no such session")
    asked = (
        "SELECT id, CAST(data AS BLOB) FROM message WHERE session_id = ? ORDER BY time_created, id"
    )
    messages: dict[str, Json] = {
        message: {"info": files.object_in(data), "parts": []}
        for message, data in _rows(database, asked, identity)
    }
    asked = "SELECT message_id, CAST(data AS BLOB) FROM part WHERE session_id = ? ORDER BY id"
    for message, data in _rows(database, asked, identity):
        if message in messages:  # or it has only just been written
            messages[message]["parts"].append(files.object_in(data) or {"type": "tool"})
    header = {"id": identity, "projectID": "", "directory": about[0][0], "parentID": about[0][1]}
    return [header, *messages.values()]


def all_heard(session: str) -> bytes:
    """What the person and the tools have given its model."""
    try:
        messages = records_of(Path(session))[1:]
    except NotATranscript:
        return b""
    prompts = [each["parts"] for each in messages if each["info"].get("role") == "user"]
    results = [part.get("state") for each in messages for part in each["parts"]]
    return files.to_json([prompts, results])


def _rows(database: Path, asked: str, *given: str) -> list[Any]:
    try:
        address = f"{database.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as connection:
            return connection.execute(asked, given).fetchall()
    except sqlite3.Error as error:
        raise NotATranscript(
            f"{database} cannot be read as opencode's database: {error}"
        ) from error
