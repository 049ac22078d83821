"""What can happen in a session."""

from __future__ import annotations

from selfsense.base.record import Record, list_of, optional
from selfsense.parse.call import Call, Edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


# What a call would destroy, and what one has destroyed.

# What each `LostFile.how` is called, after "was".
HAPPENED = {
    "deleted": "deleted",
    "replaced": "replaced",
    "discarded": "reset to what git has",
    "dropped": "dropped with a stash",
    "unknown": "changed or moved, and perhaps not lost,",
}


class Loss(Record):
    """As git tells it, before the call."""

    files: list[str] = []  # with the person's uncommitted work in them
    unsaved: list[str] = []  # the same, where no restore point could give it back
    unclear: list[str] = []  # with changes that may be theirs, or a command's
    stashed: list[str] = []  # whose work of theirs is only in a stash that would be dropped
    commits: list[str] = []  # the subjects of those that exist nowhere else
    rewritten: dict[str, str] = {}  # those that were pushed and are not the agent's, by their ids
    repository: bool = False  # the project's own `.git`
    judged: bool = True  # False if some part is not git's to judge
    no_answer: str = ""  # why git could not tell, where it should have


class LostFile(Record):
    """The person's uncommitted work in it is now in no file, commit or stash."""

    path: str = ""
    how: Literal["deleted", "replaced", "discarded", "dropped", "unknown"] = "deleted"
    lines: int = 0  # of theirs; 0 if it is not text
    is_saved: bool = False  # a restore point has it
    is_by_agent: bool = True  # a call is proven to have done it
    is_unclear: bool = False  # it came while a command ran, and so may not have been theirs
    is_delivered: bool = False  # the agent wrote it, in an earlier turn
    call: int = 0  # the identity of that call
    loss: str = ""  # the id by which `restore` finds all that they are told of together

    @property
    def is_an_alarm(self) -> bool:
        """Otherwise they get the fact, and nobody is blamed."""
        return self.is_by_agent and not self.is_unclear and not self.is_delivered


class Flaw(Record):
    """Something that a commit holds, or is about to, and should not."""

    kind: Literal["theirs", "secret", "conflict"] = "theirs"
    path: str = ""
    commit: str = ""  # empty if the same line is to make it
    variable: str = ""  # whose value it holds


class Citation(Record):
    """Something that a reply cites, and that is not there."""

    kind: Literal["commit", "line", "quotation"] = "commit"
    cited: str = ""
    path: str = ""
    lines: int = 0  # that the file has; 0 if there is no such file


USUAL_WINDOWS = (200_000, 400_000, 1_000_000, 2_000_000)


class Event(Record):
    at: float = 0.0  # seconds since the epoch; 0 if unknown
    line: int = 0  # of the transcript; 0 in a live session


class Start(Event):
    """The session begins or resumes."""


class Look(Event):
    """What a look at the working tree has found, besides the edits of the agent's calls."""

    edits: list[Edit] = list_of(Edit)  # to code, by somebody else or by git
    lost: list[LostFile] = list_of(LostFile)
    back: list[str] = []  # files whose lost content is there again
    ends_turn: bool = False


class End(Event):
    """The session is closed."""

    starts_over: bool = False  # its id lives on, for a new conversation


class Prompt(Event):
    """The person speaks. The text of a slash command is its arguments."""

    text: str = ""
    command: bool = False
    name: str = ""  # the slash command's
    written: list[str] = []  # its sentences that an instruction or memory file already has
    is_plan: bool = False  # the host has turned a plan that they approved into this prompt


class Answer(Event):
    """The person answers the agent's question in a dialog, or approves its plan."""

    text: str = ""
    is_plan: bool = False
    choices: list[tuple[str, str]] = []  # each question of the dialog, and what they chose


class Rewind(Event):
    """The person has taken back so many prompts, and has sent so many `later` ones since."""

    prompts: int = 0
    later: int = 0


class Wake(Event):
    """A turn begins that the person did not ask for, as after a notification."""

    housekeeping: bool = False  # a heartbeat or a command of ours: its reply is not judged
    command: str = ""  # of ours, that the person has asked for in words
    is_scheduled: bool = False  # a clock began it, so it is no next attempt at the last turn's work


class JobEnd(Event):
    """The host says that a background command has ended."""

    job: str = ""
    failed: bool | None = None  # None if it was stopped
    summary: str = ""


class Interrupt(Event):
    """The person stops the agent."""


class Narration(Event):
    """What the agent says between calls."""

    text: str = ""


class Intent(Event):
    """A call that may be hazardous, or may break a rule, is about to run."""

    call: Call = Call()
    done: bool = False  # it has run already, so there is nothing to approve
    attended: bool = False  # a person is there to be asked
    flaws: list[Flaw] = list_of(Flaw)  # in what it would push
    loss: Loss | None = optional(Loss)  # None if git was not asked


class Calls(Event):
    """Calls that the agent made together."""

    calls: list[Call] = list_of(Call)
    joins: bool = False  # they belong to the batch before


class Delegated(Event):
    """Calls that are heard of late: a subagent's, or those whose changes a later look found."""

    calls: list[Call] = list_of(Call)


class Reply(Event):
    """The agent ends its turn."""

    text: str = ""
    may_continue: bool = False  # the host would let us send the agent back to work
    is_missing: bool = False  # the turn was cut off, and is judged as it stands
    was_sent_back: bool = False  # a hook had refused to let the turn end
    absent: list[str] = []  # files that it cites and that do not exist
    unfounded: list[Citation] = list_of(Citation)
    jobs: dict[str, str] = {}  # the commands that the host says are still running, by their ids
    is_inspected: bool = False  # git was asked for the next three
    flaws: list[Flaw] = list_of(Flaw)  # in the agent's commits
    stashed: list[str] = []  # files whose work of theirs is in a stash that the agent made
    committed: dict[str, list[str]] = {}  # the files in the agent's latest commits, by their ids
    existing: list[str] = []  # files that it says it created, and that do exist


class Usage(Event):
    """Whichever of these figures the host has given."""

    tokens: int = 0
    model: str = ""
    window: int = 0
    compacted_at: int = 0
    estimated: int = 0  # growth since the last such event


class Compaction(Event):
    """The history has been replaced by a summary."""

    compacted_at: int = 0  # the tokens in use, if the host compacted by itself


class SkillLoad(Event):
    name: str = ""
    path: str = ""
    text: str = ""
    first_line: int = 0  # the line of the file at which `text` begins; 0 if unknown
    # If it is an instruction file: those are read only once a call has found this word missing.
    for_word: str = ""


def batch_events(calls: list[Call], joins: bool = False) -> list[Event]:
    """A finished batch. Its hazards come first, in case no hook saw them before they ran."""
    hazardous = [call for call in calls if call.hazards and call.status != "refused"]
    intents = [Intent(call=call, done=True) for call in hazardous]
    return [*intents, Calls(calls=calls, joins=joins)]


def for_parent(events: list[Event]) -> list[Event]:
    """What a subagent's parent needs to hear of."""
    notable = list(filter(_bears_on_the_ledger, calls_in(events)))
    looks: list[Event] = [event for event in events if isinstance(event, (Look, Delegated))]
    return [*looks, Delegated(calls=notable)] if notable else looks


def _bears_on_the_ledger(call: Call) -> bool:
    is_notable = call.runs or call.edits or call.acts or call.opaque or call.changes
    return call.status != "refused" and bool(is_notable)


def calls_in(events: list[Event]) -> list[Call]:
    """Those that this agent has finished."""
    return [call for event in events if isinstance(event, Calls) for call in event.calls]


def has_one(events: list[Event], *kinds: type[Event]) -> bool:
    return any(isinstance(event, kinds) for event in events)


def unread_call() -> Event:
    """It looks like a call and cannot be read, so the ledger must not say that nothing ran."""
    return Delegated(calls=[Call(opaque=True, may_check=True, changes=True, is_unread=True)])


def is_unread(event: Event) -> bool:
    return isinstance(event, Delegated) and any(call.is_unread for call in event.calls)
