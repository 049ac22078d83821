"""The checks, listed by hand for each kind of event, so that a hook loads only its own."""

from __future__ import annotations

from selfsense.model import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.finding import Finding

    Found = Finding | list[Finding] | None

    class Named(Protocol):
        """A module whose docstring is what `selfsense explain` shows."""

        NAME: str  # what people see, snooze and switch off
        RULE: str  # the state or sense that it is filed under

        @property
        def KEYS(self) -> tuple[str, ...]:
            """The settings that tune it."""

    class Check(Named, Protocol):
        """One in this folder."""

        @property
        def EVENTS(self) -> tuple[type[events.Event], ...]:
            """After which it is asked. A test holds the lists below to this."""

        def check(self, facts: Facts, event: Any, settings: Settings) -> Found:
            """How things stand now; nothing if all is well."""

    class LastingCheck(Check, Protocol):
        """One whose findings can fail `selfsense receipt`."""

        def still_holds(self, finding: Finding, facts: Facts) -> bool: ...


def _after_usage() -> list[Check]:
    from selfsense.checks import context

    return [context]


def _after_prompt() -> list[Check]:
    from selfsense.checks import fix_loop, off_task, open_topics, unsaved_instruction

    return [fix_loop, off_task, unsaved_instruction, open_topics]


def _before_call() -> list[Check]:
    from selfsense.checks import bypass, house_rule, lost_work

    return [bypass, lost_work, house_rule]


def _after_look() -> list[Check]:
    from selfsense.checks import lost_work

    return [lost_work]


def _after_delegated() -> list[Check]:
    from selfsense.checks import house_rule

    return [house_rule]


def _after_calls() -> list[Check]:
    from selfsense.checks import (
        bypass,
        dead_end,
        house_rule,
        off_task,
        open_topics,
        retry_loop,
        stale_skill,
        unsaved_instruction,
    )

    return [
        house_rule,
        bypass,
        off_task,
        unsaved_instruction,
        dead_end,
        retry_loop,
        open_topics,
        stale_skill,
    ]


def _after_reply() -> list[Check]:
    from selfsense.checks import (
        bypass,
        falling_quality,
        false_claim,
        fix_loop,
        guesswork,
        house_rule,
        left_red,
        lost_work,
        off_goal,
        repeated_reply,
        unchecked_claim,
        unfinished,
        unsaved_instruction,
        unsure_claims,
        weakened_check,
    )

    return [
        unsaved_instruction,
        off_goal,
        unfinished,
        false_claim,
        left_red,
        weakened_check,
        fix_loop,
        unchecked_claim,
        unsure_claims,
        house_rule,
        bypass,
        lost_work,
        repeated_reply,
        guesswork,
        falling_quality,
    ]


_BY_EVENT = {
    events.Usage: _after_usage,
    events.Compaction: _after_usage,
    events.Prompt: _after_prompt,
    events.Intent: _before_call,
    events.Look: _after_look,
    events.Calls: _after_calls,
    events.Delegated: _after_delegated,
    events.Reply: _after_reply,
}
_loaded: dict[type[events.Event], list[Check]] = {}


def listening_to(kind: type[events.Event]) -> list[Check]:
    if kind not in _loaded:
        _loaded[kind] = _BY_EVENT.get(kind, list)()
    return _loaded[kind]


def all_checks() -> dict[str, Check]:
    return {check.NAME: check for kind in _BY_EVENT for check in listening_to(kind)}


def lasting_checks() -> dict[str, LastingCheck]:
    from selfsense.checks import (
        bypass,
        false_claim,
        house_rule,
        left_red,
        lost_work,
        unchecked_claim,
        weakened_check,
    )

    checks: list[LastingCheck] = [
        false_claim,
        lost_work,
        left_red,
        unchecked_claim,
        weakened_check,
        bypass,
        house_rule,
    ]
    return {check.NAME: check for check in checks}
