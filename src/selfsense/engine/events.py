"""What can happen in a session, in terms that belong to no host."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.records import Call


class Event:
    at = 0.0  # seconds since the epoch; 0 if unknown


class Start(Event):
    """The session begins or resumes."""


class End(Event):
    """The session is closed."""


class Prompt(Event):
    """The person speaks. The text of a slash command is its arguments."""

    def __init__(self, text: str, command: bool = False) -> None:
        self.text, self.command = text, command


class Wake(Event):
    """A turn begins that is not a request: a notification, a heartbeat, or (`aside`) a command of ours."""

    def __init__(self, aside: bool = False) -> None:
        self.aside = aside


class Interrupt(Event):
    """The person stops the agent."""


class Narration(Event):
    """What the agent says between calls."""

    def __init__(self, text: str) -> None:
        self.text = text


class Intent(Event):
    """A hazardous command is about to run, or (`done`) just has."""

    def __init__(self, call: Call, done: bool = False) -> None:
        self.call, self.done = call, done


class Calls(Event):
    """Calls that the agent made together. `joins` adds them to the batch before."""

    def __init__(self, calls: list[Call], joins: bool = False) -> None:
        self.calls, self.joins = calls, joins


class Delegated(Event):
    """A subagent's edits and check runs, as its parent hears of them."""

    def __init__(self, calls: list[Call]) -> None:
        self.calls = calls


class Reply(Event):
    """The agent ends its turn. `absent` are files that it cites and that do not exist."""

    def __init__(self, text: str, may_continue: bool = False, absent: list[str] | None = None) -> None:
        self.text, self.may_continue, self.absent = text, may_continue, absent or []


class Usage(Event):
    """Whichever of these the host has told us; `estimated` is growth since the last such event."""

    def __init__(self, tokens: int = 0, window: int = 0, compacted_at: int = 0, estimated: int = 0) -> None:
        self.tokens, self.window, self.compacted_at, self.estimated = tokens, window, compacted_at, estimated


class Compaction(Event):
    """The history has been replaced by a summary; at `compacted_at` tokens, if the host did so by itself."""

    def __init__(self, compacted_at: int = 0) -> None:
        self.compacted_at = compacted_at


class SkillLoad(Event):
    """`first_line` is the line of the file at which `text` begins, or 0 if that is unknown."""

    def __init__(self, name: str, path: str, text: str, first_line: int) -> None:
        self.name, self.path, self.text, self.first_line = name, path, text, first_line
