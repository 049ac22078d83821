"""Streaks: attempts at one thing that keep ending alike. Progress, or a patient wait, ends one."""

from __future__ import annotations

from selfsense.base.lists import merge
from selfsense.base.record import Record, list_of
from selfsense.facts.known import Part
from selfsense.readers.output.errors import steady_signatures
from selfsense.readers.terms import likeness, share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.activity import Activity
    from selfsense.model.call import Call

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
