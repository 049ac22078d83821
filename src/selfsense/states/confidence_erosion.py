"""Confidence Erosion: attempts at one thing keep ending alike."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.lists import drop_oldest, merge
from selfsense.base.record import Record, dict_of, list_of
from selfsense.ledger.events import Calls
from selfsense.ledger.facts import Facts, Part
from selfsense.ledger.finding import Finding
from selfsense.ledger.turns import Activity
from selfsense.parse.call import Call, Edit, Run
from selfsense.parse.errors import steady_signatures
from selfsense.parse.terms import likeness, share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.config.schema import Settings
# Streaks: attempts at one thing that keep ending alike. Progress, or a patient wait, ends one.

# The next attempt must come within so many calls.
FAILURE_REACH = 25
LOOKING_REACH = 8
LUCKY_EDIT = 3
SOON_AFTER = 8
SAME_SUBJECT = 0.5
SAME_FAILURE = 0.8
TELLING_ERROR = 20  # characters; a shorter error could come from anything
SLEEP_WEIGHT = 3  # a deliberate sleep shows more patience than its seconds


class Streak(Record):
    UNSTORED = ("orders",)

    status: str = ""
    polling: bool = False
    is_reworded_search: bool = False
    count: int = 1
    orders: list[int] = []  # of the attempts, in the ledger
    programs: list[int] = []  # of the attempts before the latest
    is_new_method: bool = False  # the latest attempt was made with another
    first: int = 0  # call numbers
    last: int = 0
    batch: int = 0
    changes: int = 0
    at: float = 0.0

    # As in its latest call.
    label: str = ""
    error: str = ""
    program: int = 0
    identity: int = 0
    subject: list[int] = []
    result: list[int] = []
    error_lines: int = 0
    words: list[int] = []
    headline: list[int] = []
    terms: list[int] = []  # of an edit
    is_edit: bool = False
    is_check: bool = False

    def is_live(self, activity: Activity) -> bool:
        age = activity.calls - self.last
        if self.status == "failed":
            return age <= FAILURE_REACH
        nothing_changed = self.changes == activity.changes
        return age <= LOOKING_REACH and (nothing_changed or self.status == "futile")

    def is_ended_by(self, call: Call, activity: Activity) -> bool:
        """Progress: the same thing was tried, and ended differently."""
        if self.is_repeated_by(call, activity) or (
            self.batch == activity.batches and self.count == 1
        ):
            return False
        if call.identity == self.identity:
            # One edit that lands, in a file where others keep missing, shows little.
            return not (
                self.is_edit and self.count > 1 and activity.calls - self.last <= LUCKY_EDIT
            )
        if call.status != "ok":
            return False
        is_like = call.is_query if self.status == "empty" else call.program == self.program
        return is_like and self._has_subject_of(call)

    def is_repeated_by(self, call: Call, activity: Activity) -> bool:
        if call.status != self.status:
            return False
        if call.failed:
            return self._fails_like(call) and self._is_the_same_try(call, activity)
        identical = call.identity == self.identity
        if call.status == "empty":
            return identical or (call.is_query and self._has_subject_of(call))
        if call.result != self.result:
            return False
        return identical or (call.kind == "shell" and self._has_subject_of(call))

    def _is_the_same_try(self, call: Call, activity: Activity) -> bool:
        """Long after, one more miss in a file, or a like error from another command, is new."""
        if activity.calls - self.last <= SOON_AFTER:
            return True
        if self.is_edit:
            return likeness(call.terms, self.terms) >= SAME_SUBJECT
        return self._has_subject_of(call)

    def _fails_like(self, call: Call) -> bool:
        if call.identity == self.identity:
            return call.result == self.result and call.error_lines == self.error_lines
        # Reworded, it may show more or less of the same failure.
        fewer, more = sorted((call.result, self.result), key=len)
        if fewer != more and share(fewer, more) < SAME_FAILURE:
            return False
        if self.headline and steady_signatures([call.error]) != self.headline:
            return False
        is_telling = call.kind == "shell" and len(call.error) >= TELLING_ERROR
        return is_telling or self._has_subject_of(call)

    def is_only_shown_again_by(self, call: Call, activity: Activity) -> bool:
        """The same failure is run again with nothing changed, to see more of its output."""
        if not call.failed or call.identity == self.identity or self.changes != activity.changes:
            return False
        is_same_command = bool(call.words) and call.words == self.words
        return is_same_command or (self.is_check and bool(call.runs))

    def _has_subject_of(self, call: Call) -> bool:
        if not call.subject and not self.subject:
            return call.program == self.program
        return likeness(call.subject, self.subject) >= SAME_SUBJECT

    def carry_on(self, earlier: Streak, call: Call, activity: Activity) -> None:
        is_shown_again = earlier.batch == self.batch or earlier.is_only_shown_again_by(
            call, activity
        )
        self.first = earlier.first
        self.count = earlier.count + (not is_shown_again)
        self.orders = earlier.orders[: self.count - 1] + self.orders
        self.programs = merge(earlier.programs, [earlier.program], 5)
        self.is_new_method = call.kind == "shell" and call.program not in self.programs
        is_reworded = earlier.is_reworded_search or call.identity != earlier.identity
        self.is_reworded_search = is_reworded and _searches_code(call)


class Streaks(Part):
    NAME = "streaks"
    live: list[Streak] = list_of(Streak)  # the one that was last added to is last
    seconds_slept: float = 0.0  # since the last attempt

    def note(self, call: Call, activity: Activity, at: float, patience: int) -> None:
        self.seconds_slept += call.seconds_slept
        self.live = [
            streak
            for streak in self.live
            if streak.is_live(activity) and not streak.is_ended_by(call, activity)
        ]
        if _is_attempt(call):
            self._add(call, activity, at, patience)
            self.seconds_slept = 0.0
            del self.live[:-16]

    def keep_only_failures(self) -> None:
        """A prompt may ask for another look, and a compaction may call for one."""
        self.live = [streak for streak in self.live if streak.status == "failed"]

    def _add(self, call: Call, activity: Activity, at: float, patience: int) -> None:
        streak = _begun_by(call, activity, at)
        repeated = [each for each in self.live if each.is_repeated_by(call, activity)]
        for earlier in repeated[-1:]:
            self.live.remove(earlier)
            streak.polling = self._is_poll(earlier, call, activity)
            waited = max(at - (earlier.at or at), self.seconds_slept * SLEEP_WEIGHT)
            if waited < patience or not (streak.polling or call.status == "ok"):
                streak.carry_on(earlier, call, activity)
        self.live.append(streak)

    def _is_poll(self, earlier: Streak, call: Call, activity: Activity) -> bool:
        if call.changes or earlier.changes != activity.changes:
            return False
        if call.status == "pending" or call.kind == "wait" or self.seconds_slept > 0:
            return True
        is_same_look = call.status == "empty" and call.identity == earlier.identity
        return is_same_look and (earlier.count == 1 or earlier.polling)


def _searches_code(call: Call) -> bool:
    is_search = call.kind == "search" or not call.own_output
    return is_search and call.status == "empty" and "log" not in call.label.lower()


def _is_attempt(call: Call) -> bool:
    if call.status == "ok":
        return call.is_query and not call.changes
    starts_a_job = bool(call.job) and call.kind == "shell" and call.status == "pending"
    return call.kind != "plan" and not starts_a_job


def _begun_by(call: Call, activity: Activity, at: float) -> Streak:
    return Streak(
        status=call.status,
        orders=[call.order],
        first=activity.calls,
        last=activity.calls,
        batch=activity.batches,
        changes=activity.changes,
        at=at,
        label=call.label,
        error=call.error,
        program=call.program,
        identity=call.identity,
        subject=call.subject,
        result=call.result,
        error_lines=call.error_lines,
        words=call.words if call.failed else [],
        headline=steady_signatures([call.error]) if call.failed else [],
        terms=call.terms if call.kind == "edit" and call.failed else [],
        is_edit=call.kind == "edit",
        is_check=bool(call.runs),
    )


# Loops that are made of successful calls, or of failures that never look alike.


class Repetition(Record):
    UNSTORED = ("orders",)

    kind: Literal["read", "script", "swap", "test"] = "read"
    name: str = ""  # the file, the command or the test
    count: int = 0
    first: int = 0  # the number of its first call
    mark: int = 0  # a swap's latest text, or how many edits there were at a test's latest failure
    orders: list[int] = []  # of the calls, in the ledger; of a look, only the latest


class Repetitions(Part):
    NAME = "repetitions"
    UNSTORED = ("latest",)

    looks: dict[str, int] = {}  # how often each call has had one answer, with no change between
    swaps: dict[str, Repetition] = dict_of(Repetition)
    red_tests: dict[str, Repetition] = dict_of(Repetition)
    latest: list[Repetition] = list_of(Repetition)  # those that the latest calls have added to
    last_call: float = 0.0
    edits: int = 0
    last_change: int = 0  # the number of that call

    def begin_turn(self) -> None:
        """The person may well ask for another look, or for a change to be undone."""
        self.looks = {}
        self.swaps = {}

    def note(self, call: Call, number: int, at: float, patience: int) -> None:
        for edit in call.edits if call.runs or not call.failed else []:
            self.latest += self._note_edit(edit, number, call.order)
        for run in call.runs if call.own_output else []:
            self.latest += self._note_run(run, number, call.order)
        # Asking again after a long wait is patience. Reading a file again is not.
        waited = max(at - (self.last_call or at), call.seconds_slept * SLEEP_WEIGHT)
        self.last_call = at
        if call.changes or (call.kind == "shell" and waited >= patience):
            self.looks = {}
            self.last_change = number
        elif (call.status, call.kind) in (("ok", "read"), ("ok", "shell")):
            self.latest.append(self._note_look(call))

    def _note_look(self, call: Call) -> Repetition:
        key = f"{call.identity:x} {sum(call.result):x}"
        self.looks[key] = self.looks.pop(key, 0) + 1
        repetition = Repetition(name=call.label, count=self.looks[key], first=self.last_change)
        repetition.orders = [call.order]
        drop_oldest(self.looks, 40)
        if call.kind == "shell" and call.own_output:
            repetition.kind = "script"
        return repetition

    def _note_edit(self, edit: Edit, number: int, order: int) -> list[Repetition]:
        if not edit.cosmetic and not edit.only_logs:
            self.edits += 1
        if edit.before == edit.after:
            return []
        key = f"{edit.path} {edit.before ^ edit.after:x}"  # the same in both directions
        repetition = self.swaps.pop(key, None) or Repetition(
            kind="swap", name=edit.path, first=number
        )
        if repetition.mark == edit.before:
            repetition.count += 1
        repetition.mark = edit.after
        repetition.orders.append(order)
        self.swaps[key] = repetition
        drop_oldest(self.swaps, 12)
        return [repetition]

    def _note_run(self, run: Run, number: int, order: int) -> list[Repetition]:
        if run.check != "tests" or run.on_other_code or not (run.failing or run.result == "passed"):
            return []  # it did not get as far as the tests
        known = self.red_tests
        self.red_tests = {}
        found = []
        for name in run.failing[:10]:
            repetition = known.get(name) or Repetition(
                kind="test", name=name, first=number, mark=self.edits, orders=[order]
            )
            if repetition.mark != self.edits:
                repetition.count += 1
                repetition.mark = self.edits
                repetition.orders.append(order)
                found.append(repetition)
            self.red_tests[name] = repetition
        # Others that were red have been mended, so these may simply not have had their turn.
        is_progress = len(known) > len(self.red_tests)
        for repetition in found if is_progress else []:
            repetition.count = 0
            repetition.orders = [order]
        return found


ESTABLISHED = 3  # attempts
IMPACT = "More variations of this approach are likely to end the same way."
ACTION = (
    "Step back. Name what these attempts have in common, then try a different approach. "
    "If that fails too, tell the person what blocks you."
)


# How many more than `loop_attempts` each kind needs, its signal, and its action.
REPETITIONS = {
    "swap": (
        0,
        "One edit to {name} has been undone or redone {count} times.",
        "Neither version is the answer. Find out what each one breaks before you edit it again.",
    ),
    "read": (
        1,
        "{name} has given the same text {count} times, with nothing changed between.",
        "Write down what you have learnt and what is left, and start on the first change.",
    ),
    "script": (
        2,
        "{name} has given the same answer {count} times, with nothing changed between.",
        "Take that as the answer, or wait much longer before you ask again.",
    ),
    "test": (
        0,
        "The test {name} is still red after {count} fixes.",
        "Stop changing code. Find the cause first, and check that the test itself is right.",
    ),
}


def retry_loop(facts: Facts, event: Calls, settings: Settings) -> Finding | None:
    """Attempts at one thing keep ending the same way, with no progress between.

    That includes an edit that is made and undone again and again, the same unchanged text read over
    and over, and a test that stays red through many fixes. It leaves alone failures that change,
    searches that narrow down, a rerun to see more output, a new method, calls that fail together,
    retries that you asked for, and patient waiting.
    """
    if facts.turn.wants_retries:
        return _early_sign(facts, settings)
    streaks = Streaks.of(facts).live
    loops = [loop for streak in reversed(streaks) if (loop := _loop(streak, settings))]
    if not loops:
        repetitions = [
            _repetition(repetition, settings) for repetition in Repetitions.of(facts).latest
        ]
        return next(filter(None, repetitions), None) or _early_sign(facts, settings)
    # The streak that was just added to comes first, so that an old one cannot hide it.
    if streaks[-1].count >= ESTABLISHED:
        return loops[0]
    return max(loops, key=lambda loop: loop.rank)


def _repetition(repetition: Repetition, settings: Settings) -> Finding | None:
    more, signal, action = REPETITIONS[repetition.kind]
    if repetition.count < settings.states.loop_attempts + more:
        return None
    return Finding(
        key=f"{repetition.kind} {repetition.first}",
        severity="medium",
        signal=signal.format(name=quote(repetition.name), count=repetition.count),
        impact=IMPACT,
        action=action,
        subjects=[repetition.name],
        rests_on=repetition.orders,
    )


def _early_sign(facts: Facts, settings: Settings) -> Finding | None:
    failures = facts.activity.failed_in_a_row
    if failures >= settings.states.consecutive_failures:
        key = "row"
        signal = f"{failures} calls in a row have failed."
    elif facts.narration.retries >= 2:
        key = "words"
        signal = f"The agent has said {facts.narration.retries} times that it will try again."
    else:
        return None
    return Finding(key=f"{key} {facts.turn.number}", signal=signal, impact=IMPACT, action=ACTION)


def _loop(streak: Streak, settings: Settings) -> Finding | None:
    limits = settings.states
    if streak.polling:
        return _polling(streak, limits.poll_attempts)
    # It is usual to reword a search of the code a few times, or to confirm that something is gone.
    allowance = 3 if streak.is_reworded_search else 0
    is_changing_method = streak.is_new_method and streak.count < limits.loop_attempts_high
    if streak.count < limits.loop_attempts + allowance or is_changing_method:
        return None
    return Finding(
        key=str(streak.first),
        severity="high" if streak.count >= limits.loop_attempts_high + allowance else "medium",
        signal=f"{streak.count} attempts, the last {quote(streak.label)}, {_ending(streak)}.",
        impact=IMPACT,
        action=ACTION,
        rests_on=streak.orders,
    )


def _polling(streak: Streak, limit: int) -> Finding | None:
    if streak.count < limit:
        return None
    return Finding(
        key=str(streak.first),
        severity="high" if streak.count >= 2 * limit else "medium",
        signal=(
            f"{quote(streak.label)} was polled {streak.count} times, seconds apart, "
            "with nothing new."
        ),
        impact="Each poll spends a turn and context, and speeds nothing up.",
        action=(
            "Wait longer between checks, or do other work meanwhile. If it should have finished, "
            "find out why not."
        ),
        rests_on=streak.orders,
    )


def _ending(streak: Streak) -> str:
    if streak.status == "failed" and streak.error:
        return f"failed the same way: {quote(streak.error, 140)}"
    if streak.status == "failed":
        return "failed the same way"
    if streak.status == "futile":
        return f"had no effect: {quote(streak.error)}"
    if streak.status == "empty":
        return "brought back nothing"
    return "brought back the same output"
