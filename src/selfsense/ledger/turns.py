"""How a session has gone so far: its requests, turns, context, calls and to-do list."""

from __future__ import annotations

from selfsense.base.display import printable
from selfsense.base.lists import appended, contains_any, drop_oldest, merge
from selfsense.base.masking import excerpt, mask
from selfsense.base.record import Record, both_ends, dict_of, list_of, optional
from selfsense.ledger.events import USUAL_WINDOWS, Compaction, Usage
from selfsense.parse.call import Call, Refusal
from selfsense.parse.paths import file_name
from selfsense.parse.terms import share, terms
from selfsense.parse.text import spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.config.schema import Settings
    from selfsense.parse.prompt import PromptReading

    Scores = dict[str, float | None]
    WindowSource = Literal["setting", "transcript", "compaction", "host", "assumed"]

# The current turn and the last few. A turn runs from one of the person's prompts to the next.

SCORE_NAMES = ("gpr", "ct", "dd", "cbs", "sqp")
MOST_TURNS = 10
REPLIES_KEPT = 4  # older turns keep their scores, but not their replies' terms


class Turn(Record):
    number: int = 0
    topic: Literal["first", "same", "new"] = "same"
    pinned: list[str] = []
    asking: bool = False  # the prompt is neither assent nor a sign-off
    only_asks: bool = False  # it is a bare question, and asks for no work
    objection: bool = False
    revises: bool = False  # the prompt asks for a change to what the last reply gave
    wants_retries: bool = False  # as many as it takes
    interrupted: bool = False
    tokens: int = 0  # in context when it began
    calls: int = 0
    failures: int = 0
    edits: int = 0
    replied: bool = False
    reply: list[int] = []  # its terms
    stage: str = "Opening"
    quality: float | None = None
    axes: Scores = {}
    scores: Scores = dict.fromkeys(SCORE_NAMES)

    def is_under(self, proximity: float) -> bool:
        """Whether it is known to be further from the goal than that."""
        return self.scores["gpr"] is not None and self.scores["gpr"] < proximity


class Turns(Record):
    current: Turn = Turn()
    earlier: list[Turn] = list_of(Turn)
    housekeeping: bool = False  # what is going on is a heartbeat, or a command of ours

    def begin(self, tokens: int) -> None:
        if self.current.number:
            self.earlier = appended(self.earlier, self.current, MOST_TURNS)
            for old in self.earlier[:-REPLIES_KEPT]:
                old.reply = []
        self.current = Turn(number=self.current.number + 1, tokens=tokens)
        self.housekeeping = False

    def replied(self) -> list[Turn]:
        """The turns that have had a reply, oldest first."""
        return [turn for turn in (*self.earlier, self.current) if turn.replied]

    def last_replied(self) -> Turn:
        return (self.replied() or [self.current])[-1]

    def previous(self) -> Turn:
        return (self.earlier or [self.current])[-1]


# How large the working window is, and how much of it is used.

OVERSHOOT = 1.05  # a host compacts a little after its limit


class Context(Record):
    tokens: int = 0
    measured: bool = False  # the host reports usage, so `tokens` is no estimate
    model: str = ""
    host_window: int = 0
    compacted_at: int = 0
    whole_session: int = 0  # the one window of a recorded session, learnt from all of it
    compactions: int = 0

    def note_usage(self, event: Usage) -> None:
        is_resized = event.window and self.host_window not in (0, event.window)
        if is_resized or (event.model and self.model not in ("", event.model)):
            self.compacted_at = 0  # which says nothing of another model's window
        self.model = event.model or self.model
        self.host_window = event.window or self.host_window
        self.compacted_at = event.compacted_at or self.compacted_at
        if event.tokens:
            self.tokens = event.tokens
            self.measured = True
        elif not self.measured:
            self.tokens += event.estimated

    def note_compaction(self, event: Compaction) -> None:
        self.compactions += 1
        self.tokens = 0
        self.compacted_at = event.compacted_at or self.compacted_at

    def window(self, settings: Settings) -> tuple[int, WindowSource]:
        """The size, and how it is known. A size that the session has outgrown is passed over."""
        if settings.states.context_window:
            return settings.states.context_window, "setting"
        if self._fits(self.whole_session):
            return self.whole_session, "transcript"
        if self._fits(self.compacted_at):
            return self.compacted_at, "compaction"
        if self._fits(self.host_window):
            return self.host_window, "host"
        large_enough = [size for size in USUAL_WINDOWS if size >= self.tokens]
        return min(large_enough, default=self.tokens), "assumed"

    @property
    def is_just_compacted(self) -> bool:
        return self.compactions > 0 and self.tokens == 0

    def is_assumed(self, settings: Settings) -> bool:
        size, source = self.window(settings)
        return source == "assumed" or (source == "transcript" and size in USUAL_WINDOWS)

    def used_share(self, settings: Settings) -> float:
        return min(1.0, self.tokens / self.window(settings)[0])

    def describe(self, settings: Settings) -> str:
        tokens = _thousands(self.tokens)
        if not self.measured:
            tokens = f"an estimated {tokens}"
        article = "an assumed" if self.is_assumed(settings) else "a"
        window = f"{article} {_thousands(self.window(settings)[0])} window"
        return (
            f"{self.used_share(settings):.0%} of the context is used ({tokens} tokens of {window})."
        )

    def _fits(self, size: int) -> bool:
        return size > 0 and self.tokens <= size * OVERSHOOT


def _thousands(tokens: int) -> str:
    return f"{round(tokens / 1000)}k"


# What the agent has said between its calls.


class Narrated(Record):
    retries: int = 0  # times in this turn that it said it would try again
    excused_at: int = 0  # the ledger's order, when it last called a failure not its own


# What the agent last said and did, for whoever takes the work over.

LONGEST_REPLY = 1600


class Trail(Record):
    reply: str = ""
    # Since that reply.
    remarks: list[str] = []
    calls: list[str] = []

    def note_reply(self, text: str) -> None:
        if text:
            ends = excerpt(text, LONGEST_REPLY) if len(text) <= LONGEST_REPLY else _ends_of(text)
            self.reply, self.remarks, self.calls = ends, [], []

    def note_remark(self, text: str) -> None:
        self.remarks = appended(self.remarks, excerpt(text, 300), 5)

    def note_call(self, call: Call) -> None:
        if call.kind != "plan":
            self.calls = appended(self.calls, call.label + " (failed)" * call.failed, 5)


def _ends_of(reply: str) -> str:
    """It is masked before it is cut, or the cut could part a secret from its name."""
    return both_ends(printable(mask(reply)), LONGEST_REPLY, " … ")


# The agent's own to-do list.


class Todos(Record):
    open: dict[str, str] = {}  # their texts, by id
    closed: list[str] = []
    turn: int = 0  # when the list was last changed

    def note(self, call: Call, turn: int) -> None:
        if not call.todos and not call.replaces_todos:
            return
        self.turn = turn
        if call.replaces_todos:
            self.open, self.closed = {}, []
        for todo in call.todos:
            if not todo.open:
                known = self.open.pop(todo.id, "")
                self.closed = appended(self.closed, todo.text or known, 12)
            elif todo.text:
                self.open[todo.id] = todo.text
        drop_oldest(self.open, 30)


# Counts of calls and of failures, and the background jobs that are running.

REWRITING = ("git rebase", "--amend", "git reset")


class Activity(Record):
    UNSTORED = ("latest",)

    calls: int = 0
    calls_since_prompt: int = 0
    batches: int = 0
    changes: int = 0  # calls that may have changed something
    failures: int = 0
    failed_calls: list[int] = []  # the numbers of the latest
    failed_in_a_row: int = 0  # batches
    has_rewritten: bool = False  # the history of a branch
    refusal: Refusal | None = optional(Refusal)
    jobs: dict[str, Call] = dict_of(Call)
    touched: list[str] = []  # names of files that were read or edited, in any turn
    latest: list[Call] = list_of(Call)  # those of the last batch that ran

    def note_result(self, call: Call) -> None:
        self._note_refusal(call)
        if call.failed:
            self.failures += 1
            self.failed_calls = appended(self.failed_calls, self.calls, 8)
        else:
            self.changes += call.changes

    def _note_refusal(self, call: Call) -> None:
        """One guard is one obstacle, until a command has passed it."""
        new, old = call.refusal, self.refusal
        self.has_rewritten |= call.command != "" and contains_any(call.command, REWRITING)
        if new:
            is_same = old and (old.guard, old.verb, old.paths) == (new.guard, new.verb, new.paths)
            new.call = old.call if old and is_same else self.calls
            new.last_call = self.calls
            self.refusal = new
        elif old and "skip-hooks" not in call.hazards:
            has_passed = any(act.worked and act.kind == (old.verb or "push") for act in call.acts)
            self.refusal = None if has_passed else old

    def note_files(self, paths: list[str]) -> None:
        names = [file_name(path)[:60] for path in paths if "." in path]
        self.touched = merge(self.touched, names, 40)

    def end_batch(self, made: list[Call], joins: bool) -> None:
        self.latest = made
        if not made:
            return
        if not any(call.failed for call in made):
            self.failed_in_a_row = 0
        elif not joins or not self.failed_in_a_row:
            self.failed_in_a_row += 1

    def failures_within(self, calls: int) -> int:
        return sum(self.calls - number < calls for number in self.failed_calls)

    def with_its_job(self, call: Call) -> Call:
        """The look that finds a background command finished stands for that command."""
        if call.job and call.kind == "shell" and call.own_output:
            self.jobs[call.job] = call.replace(
                command="", terms=[], output_terms=[], edits=[], runs=[]
            )
            drop_oldest(self.jobs, 4)
        elif call.job in self.jobs and call.kind == "wait" and call.status != "pending":
            return _finished(self.jobs.pop(call.job), call)
        return call


def _finished(started: Call, look: Call) -> Call:
    return started.replace(
        status=look.status,
        result=look.result,
        error_lines=look.error_lines,
        error=look.error,
        order=look.order,
    )


# What the person has asked for, and what they have permitted.

# What the person has asked for.

LONGEST_GOAL = 500
SHORT_PROMPT = 200
LONGEST_REQUEST = 3000
GOAL_TERMS = 3  # with fewer, a prompt steers the request rather than replacing it


class Request(Record):
    goal: str = ""
    whole: str = ""  # the prompt that set the goal, if the goal is only a part of it
    plan: str = ""  # that the person approved for it
    plan_turn: int = 0
    latest: str = ""  # how their last prompt begins, be it a request or not
    files: list[str] = []  # that the request lists, and that no call has named yet
    is_list_begun: bool = False  # one of those has been edited
    turn: int = 0  # in which it was set
    is_open: bool = True  # no reply has come since, or the person has said to go on
    terms: list[int] = []
    background: list[int] = []  # terms of the topic before this turn
    english: bool = True
    follows_on: bool = False  # the prompt points to something else, so its own words say little

    def note_wording(self, prompt: PromptReading, is_first: bool) -> None:
        self.latest = excerpt(prompt.typed, SHORT_PROMPT)
        self.files, self.is_list_begun = list(map(mask, prompt.listed_files)), False
        self.terms = prompt.terms
        self.follows_on = prompt.follows_on and not is_first
        if not prompt.is_assent:
            self.english = prompt.is_english

    def note_goal(self, prompt: PromptReading, rest: str, turn: Turn, topic: list[int]) -> None:
        """`rest` is the prompt without its instructions, and `topic` the terms of its topic."""
        self.background = topic if turn.topic == "same" else []
        if turn.topic == "new" or prompt.signs_off:
            self.plan = ""
        text = _goal_in(prompt, rest, turn)
        self.is_open = self.is_open or prompt.goes_on
        if text and (len(terms(text)) >= GOAL_TERMS or turn.topic != "same" or not self.goal):
            self.goal = excerpt(text, LONGEST_GOAL)
            is_long = len(prompt.text) > SHORT_PROMPT
            self.whole = excerpt(prompt.text, LONGEST_REQUEST) if is_long else ""
            self.turn = turn.number
            self.is_open = True

    def note_plan(self, text: str) -> None:
        self.plan, self.plan_turn = excerpt(text, 4000), self.turn
        if self.whole[:SHORT_PROMPT] == self.plan[:SHORT_PROMPT]:  # the prompt was the plan
            self.whole = self.goal[:SHORT_PROMPT]

    def note_call(self, call: Call) -> None:
        named = " ".join([call.command or call.label, *call.edited])
        self.is_list_begun |= any(file_name(path) in " ".join(call.edited) for path in self.files)
        self.files = [path for path in self.files if file_name(path) not in named]

    def says(self, words: tuple[str, ...]) -> bool:
        """In their last prompt, or in the request that it goes on with."""
        return contains_any(spaced(f"{self.latest} {self.whole or self.goal}"), words)

    def set_goal(self, text: str) -> None:
        self.goal = excerpt(text, LONGEST_GOAL)
        self.whole = ""
        self.is_open = True
        self.terms = terms(text, 150)


def _goal_in(prompt: PromptReading, rest: str, turn: Turn) -> str:
    only_instructs = bool(prompt.typed) and not rest
    if prompt.is_assent or only_instructs:
        return ""
    if len(prompt.text) > 1200 and not turn.pinned:
        return prompt.text
    return rest


# What the person has asked for or agreed to: hazardous commands, and ways to ease a check.

LONGEST_AGREEMENT = 5  # terms; a longer answer to an offer is about something else


class Permissions(Record):
    UNSTORED = ("prescribed",)

    given: dict[str, int] = {}  # the turn for which each was given
    prescribed: list[str] = []  # by an instruction; it is found before a hazardous call
    offered: list[str] = []  # what the last reply asked about
    question: str = ""  # in its own words
    options: dict[str, str] = {}  # that it numbered

    def note_prompt(self, prompt: PromptReading, turn: Turn) -> None:
        # A permission is for one request. "Go on" and "try again" belong to the request before.
        carried = self.current(turn.number - 1) if prompt.is_assent else []
        self.given = {}
        self.give(carried + prompt.hazards, turn.number)
        if prompt.typed.strip(" .)") in self.options:
            from selfsense.parse.permissions import offered_in

            self.give(offered_in(self.agreed_to(prompt, turn)), turn.number)
        elif self.is_agreement(prompt, turn):
            self.give(self.offered, turn.number)

    def is_agreement(self, prompt: PromptReading, turn: Turn) -> bool:
        """A yes, or the question's own words. Another short request is none."""
        if len(prompt.terms) > LONGEST_AGREEMENT or turn.objection or prompt.declines:
            return False
        return prompt.says_yes or share(prompt.terms, terms(self.question)) == 1

    def agreed_to(self, prompt: PromptReading, turn: Turn) -> str:
        if not self.is_agreement(prompt, turn):
            return ""
        return self.options.get(prompt.typed.strip(" .)"), self.question)

    def give(self, hazards: list[str], turn: int) -> None:
        self.given |= dict.fromkeys(hazards, turn)
        drop_oldest(self.given, 100)

    def current(self, turn: int) -> list[str]:
        return [hazard for hazard, given_for in self.given.items() if given_for == turn]

    def covers(self, hazard: str, turn: int) -> bool:
        return self.given.get(hazard) == turn

    def covers_any(self, permissions: list[str], turn: int) -> bool:
        return any(self.covers(each, turn) for each in permissions)
