"""What the page knows of one session. All its text is masked. Times are 0 where unknown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from selfsense.base.display import clip, without_controls
from selfsense.base.masking import READ_AHEAD, mask
from selfsense.base.record import both_ends
from selfsense.ledger.events import Prompt
from selfsense.parse.call import Call

SHORTEST_TITLE = 13  # "yes, go on" does not say what a session was about


@dataclass(slots=True)
class Exhibit:
    """A piece of what a problem rests on."""

    label: str
    text: str
    whole: str = ""  # if `text` has been cut short
    is_diff: bool = False


@dataclass(slots=True)
class Step:
    """Something in a turn that is worth a line."""

    kind: Literal["call", "edit", "reply", "compaction", "context", "problem"]
    at: float
    line: int
    text: str = ""
    whole: str = ""  # if `text` has been cut short
    result: str = ""  # of a call: passed, failed, committed and so on
    detail: str = ""  # the line of a call's output that shows its result
    times: int = 1
    claims: list[str] = field(default_factory=list)  # of a reply
    check: str = ""  # that found a problem
    severe: bool = False
    is_opinion: bool = False  # the second reader found it
    evidence: list[Exhibit] = field(default_factory=list)
    subagent: bool = False


@dataclass(slots=True)
class Lesson:
    """A candidate line for the project's instruction file."""

    kind: Literal["dead-end", "instruction", "sentence", "rule", "skill"]
    subject: str  # lessons of one kind and subject are the same lesson
    line: str  # Markdown
    at: float = 0.0
    disproof: int = 0  # the dead end is none once a command with this mark has worked
    error: str = ""


@dataclass(slots=True)
class Turn:
    at: float
    asked: str = ""
    whole: str = ""  # if `asked` has been cut short
    calls: int = 0
    failures: int = 0
    changed: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # low findings
    scores: dict[str, float | None] = field(default_factory=dict)
    opinions: list[str] = field(default_factory=list)  # the scores that are the second reader's
    objection: int | None = None  # the chance of one, in its opinion
    lessons: list[Lesson] = field(default_factory=list)


@dataclass(slots=True)
class Story:
    file: str = ""
    folder: str = ""
    session: str = ""
    is_subagent: bool = False
    started: float = 0.0
    ended: float = 0.0
    turns: list[Turn] = field(default_factory=list)
    context: list[tuple[int, int]] = field(default_factory=list)  # time, and percent used
    window: int = 0
    window_is_assumed: bool = False
    tokens_are_estimated: bool = False
    damaged: int = 0
    unread_calls: int = 0
    worked: dict[int, float] = field(default_factory=dict)  # when each command's mark last did

    # These depend on the other sessions, so the cache does not have them.
    number: int = 0
    project: str = ""
    subagents: int = 0
    copied_turns: int = 0
    is_shortened: bool = False  # its long replies and commands cannot be opened

    @property
    def title(self) -> str:
        asked = [turn.asked for turn in self.turns if turn.asked]
        telling = [text for text in asked if _says_enough(text)]
        return next(iter(telling + asked), "A session with no typed request")

    @property
    def calls(self) -> int:
        return sum(turn.calls for turn in self.turns)

    @property
    def peak(self) -> int | None:
        return max((percent for _, percent in self.context), default=None)

    @property
    def objection(self) -> int:
        """That of the turn which the second reader doubts most."""
        return max((turn.objection or 0 for turn in self.turns), default=0)

    @property
    def is_stub(self) -> bool:
        """The agent never did or said anything."""
        has_replied = any(step.kind == "reply" for step in self.steps())
        return not (self.calls or self.unread_calls or has_replied)

    def shorten(self) -> None:
        """Requests stay whole, for the search."""
        self.is_shortened = True
        for step in self.steps():
            step.whole = ""

    def steps(self) -> Iterator[Step]:
        for turn in self.turns:
            yield from turn.steps

    def problems(self) -> list[Step]:
        return [step for step in self.steps() if step.kind == "problem"]


def _says_enough(prompt: str) -> bool:
    is_bare_command = prompt.startswith("/") and " " not in prompt
    return len(prompt) >= SHORTEST_TITLE and not is_bare_command


AS_JSON = TypeAdapter(Story)


# A text as the page holds it: masked, with its lines kept, and in short for a timeline.

LONGEST_COMMAND = 1500
NO_MOVE = re.compile(r"""^cd +(["']?)\./?\1(?: *2>/dev/null)? *(?:&&|;|\n)\s*""")
CUT = "\n[The rest is in the transcript.]"
CUT_WITHIN = "\n[More is in the transcript.]\n"


def whole_text(text: str, most: int) -> str:
    """It is masked beyond the cut, which may fall inside a secret."""
    masked = mask(text[: most + 2 * READ_AHEAD])
    is_cut = len(text) > most + 2 * READ_AHEAD
    kept = masked[: min(most, max(0, len(masked) - READ_AHEAD))] + CUT if is_cut else masked
    return _as_text(kept.strip())


def whole_at_both_ends(masked: str, most: int) -> str:
    return _as_text(both_ends(masked, most, CUT_WITHIN).strip("\n"))


def _as_text(masked: str) -> str:
    return "\n".join(map(without_controls, masked.splitlines()))


def as_typed(prompt: Prompt) -> str:
    return f"/{prompt.name} {prompt.text}" if prompt.command else prompt.text


def short_and_whole(text: str, short: int, most: int) -> tuple[str, str]:
    """The second is empty if the first says it all."""
    in_full = whole_text(text, most)
    opening = clip(in_full, short)
    return opening, in_full if opening.endswith("…") else ""


def command_of(call: Call) -> str:
    """Or else the tool, with all of its path."""
    if call.command:
        return whole_text(NO_MOVE.sub("", call.command), LONGEST_COMMAND)
    if call.path and call.label.endswith("…"):
        return whole_text(f"{call.label.split()[0]} {call.path}", LONGEST_COMMAND)
    return call.label
