"""`selfsense pins`."""

from enum import Enum
from typing import Annotated

import typer

from selfsense.cli.common import AsJson, SessionId, changing, refuse, require_session, say, say_json
from selfsense.engine.session import Session
from selfsense.text.instructions import LONGEST
from selfsense.tracking.pins import MOST_PINS, add


class Action(str, Enum):
    list = "list"
    add = "add"
    remove = "remove"
    clear = "clear"


def pins(
    action: Annotated[Action, typer.Argument()] = Action.list,
    words: Annotated[list[str] | None, typer.Argument(help="The text to add, or the number to remove.")] = None,
    as_json: AsJson = False,
    session: SessionId = None,
) -> None:
    """Show or change the pinned instructions and dead ends that come back after a compaction."""
    if action is Action.list:
        current = require_session(session)
    else:
        with changing(session) as current:
            _change(current, action, " ".join(words or ()).strip())
    ends = [{"failed": end["failed"], "worked": end["worked"]} for end in current.dead_ends]
    if as_json:
        return say_json(
            {"pins": [{"text": pin["text"], "saved": pin["saved"]} for pin in current.pins], "dead_ends": ends}
        )
    lines = [pin["text"] + " (saved to memory)" * pin["saved"] for pin in current.pins]
    lines += [f"Dead end: `{end['failed']}` failed; `{end['worked']}` worked" for end in ends]
    return say("\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1)) or "Nothing is pinned.")


def _change(session: Session, action: Action, text: str) -> None:
    if action is Action.clear:
        session.pins, session.dead_ends = [], []
    elif action is Action.add:
        if not 0 < len(text) <= LONGEST or len(session.pins) >= MOST_PINS:
            refuse(f"a pin is 1 to {LONGEST} characters, and a session holds {MOST_PINS} of them.")
        add(session, text)
    elif not text.isdecimal() or not 0 < int(text) <= len(session.pins) + len(session.dead_ends):
        refuse("give a number from `selfsense pins`.")
    elif int(text) <= len(session.pins):
        del session.pins[int(text) - 1]
    else:
        del session.dead_ends[int(text) - 1 - len(session.pins)]
