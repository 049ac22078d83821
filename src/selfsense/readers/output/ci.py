"""CI's verdict, as `gh` and `glab` print it."""

from __future__ import annotations

import re

from selfsense.model.act import Act
from selfsense.readers.output import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command

STATES = {
    **dict.fromkeys("fail failure failed error timed_out startup_failure x".split(), "failed"),
    **dict.fromkeys("pending queued in_progress running waiting created *".split(), "pending"),
    **dict.fromkeys("pass success passed ✓".split(), "passed"),
}
# A line that sums up the whole. With `--watch`, the last one counts.
SUMMARIES = (
    (r"^Some checks were not successful", "failed"),
    (r"^Some checks are still pending", "pending"),
    (r"^All checks were successful", "passed"),
)
SUMMARY_WITH_A_STATE = (
    r"(?i)^(?:pipeline state: (\w+)|.{1,200} completed with '(\w+)'|([X*✓]) \S.{0,200} · \d{5,}$)"
)
JSON_STATE = r'"(?:bucket|conclusion|state|status)": ?"(\w+)"'
NEWEST_RUN = r"^(?:completed\t(\w+)|(\w+))\t|^\((\w+)\) • "


def verdict(command: Command, lines: list[str]) -> Act:
    """`worked` is None unless the output shows that all passed, or that something failed."""
    found = (
        _newest(lines) if "list" in command.operands else _summed_up(lines) or _each_check(lines)
    )
    state, line = found or ("", "")
    worked = {"passed": True, "failed": False}.get(state)
    line = errors.excerpt_line(line.partition("http")[0])
    return Act(kind="ci", worked=worked, is_pending=state == "pending", line=line)


def _newest(lines: list[str]) -> tuple[str, str] | None:
    """A list of runs begins with the latest."""
    for line in lines:
        if match := re.match(NEWEST_RUN, line):
            return _state_in(match), line
    return None


def _summed_up(lines: list[str]) -> tuple[str, str] | None:
    for line in reversed(lines):
        for pattern, state in SUMMARIES:
            if re.match(pattern, line):
                return state, line
        if match := re.match(SUMMARY_WITH_A_STATE, line):
            return _state_in(match), line
    return None


def _each_check(lines: list[str]) -> tuple[str, str] | None:
    """The worst of them. With `--watch`, a later line about one check replaces an earlier."""
    rows = [(line.split("\t"), line) for line in lines]
    latest = {cells[0]: (STATES.get(cells[1], ""), line) for cells, line in rows if cells[1:]}
    found = list(latest.values())
    for match in re.finditer(JSON_STATE, "\n".join(lines)):
        found.append((_state_in(match), match[0]))
    worst_first = [
        pair for state in ("failed", "pending", "passed") for pair in found if pair[0] == state
    ]
    return next(iter(worst_first), None)


def _state_in(match: re.Match[str]) -> str:
    return STATES.get(match[match.lastindex or 0].lower(), "")
