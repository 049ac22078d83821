"""One firing of a hook, whichever host fired it, and the files that it shares with its shell."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.record import Record
from selfsense.base.system import folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal

    from selfsense.config.schema import Settings
    from selfsense.engine.session import Session
    from selfsense.ledger.events import Event
    from selfsense.ledger.finding import Outcome
    from selfsense.rules.instruction_files import Loading


# How a session reaches its model, so that a brief can go the same way or not at all.

OTHER_VARIABLES = "it had other variables for its provider than are set here"


class Route(Record):
    """It holds no address and no key."""

    project: str = ""
    program: str = ""  # the host's own file, if that is known
    provider: str = ""  # the host's name for it
    profile: str = ""
    model: str = ""
    environment: str = ""  # a hash of the variables that choose a provider; empty if not known
    obstacle: str = ""  # why the provider cannot be established


LONGEST_ID = 200
MOST_CALLS = 200
LONGEST_NARRATION = 4000
CHARACTERS_PER_TOKEN = 4
# A host shows a hook's answer to a command as if the hook had blocked something.
AN_ANSWER = "Nothing went wrong. This is selfsense's answer, which the agent does not see:"


def _no_events(cursor: dict[str, Any]) -> list[Event]:
    return []


def _no_instructions(project: str) -> Loading:
    raise LookupError("the hook has no host")


class Hook(Record):
    job: Literal["watch", "reservoir", "status", "command", "nothing"] = "watch"
    host: str = ""  # the entrypoint fills this in
    session: str = ""
    agent: str = ""  # the subagent, if it is one
    project: str = ""
    folder: str = ""  # in which a command would run, if that is not the project's
    keeps_folder: bool = False  # a `cd` lasts from one call to the next
    transcript: str = ""
    memory_folder: str = ""  # where the agent keeps its notes for later sessions
    forked_at: int | None = None  # the tokens in the conversation that this session is a copy of
    forked_from: str = ""  # that conversation's session, if the host names it
    process: int = 0  # the host's own, if it says
    serves_many: bool = False  # the project's other sessions may be other people's
    sees_tools: bool = True  # False if calls may be made unseen; the first one seen settles it
    is_before_call: bool = False  # the host waits to hear whether the call may run
    is_trial: bool = False  # it only asks whether a reply would be sent back; nothing is kept
    is_in_plan_mode: bool = False
    has_gate: bool = False  # a shell decides which calls reach Python before they run
    # Called under the session's lock, with the adapter's own notes there, which it may change.
    events: Callable[[dict[str, Any]], list[Event]] = _no_events

    # The entrypoint fills these in: how the host finds instruction files, and the second reader.
    instructions: Callable[[str], Loading] = _no_instructions
    take_notes: Callable[[list[Event], Outcome, Hook, Session, Settings], None] | None = None
    # The instruction files that the host says it has loaded. None, if it has named none.
    loaded: Callable[[], list[str]] = list
    # Called when a turn is due to be read. True if the host will fetch it, and ask its own model.
    lends_its_model: Callable[[], bool] = bool
    # Called when a session starts. None if only the host itself can ask its model.
    route: Callable[[], Route] | None = None
    changes_route: bool = False  # so it is called at each prompt too
    # All prompts and results, if the transcript is no file.
    heard: Callable[[], bytes] | None = None
    person_hears: bool = True  # what this hook says to the person can reach them
    attended: bool | None = None  # a person is there; None if the host does not say
    can_ask: bool = True  # the host can put a call to that person
    run_by_machine: bool = False  # a schedule or another agent runs the whole session
    opens_session: bool | None = False  # None if the host has no such hook: the first one does
    slash_command: tuple[str, str, str] = ("", "", "")  # its name, its arguments, and an id
    setup_command: str = ""  # what installs the libraries, if this installation came without


def shell_file(session: str, ending: str) -> str | None:
    """A shell finds such a file by the session's id alone. None if the id is no fit name."""
    if len(session) > 100 or not all(map(is_safe_in_a_name, session)):
        return None
    return os.path.join(sessions_folder(), f"{session}.{ending}")


def open_gate(session: str) -> None:
    """An empty gate file lets every call through to Python, which writes it anew."""
    if (path := shell_file(session, "gate")) and os.path.exists(path):
        files.replace(path, b"")


def is_safe_in_a_name(letter: str) -> bool:
    return letter.isascii() and (letter.isalnum() or letter == "-")


def sessions_folder() -> str:
    return os.path.join(folder("state"), "sessions")
