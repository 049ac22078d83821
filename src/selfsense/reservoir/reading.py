"""One reading: four proxies, each on its own. There is no combined score, by design."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from selfsense.reservoir import history, turns

if TYPE_CHECKING:
    from selfsense.config.schema import Reservoir

SUBOPTIMAL_HOURS = {
    "early": (*range(20, 24), *range(6)),
    "intermediate": (22, 23, *range(6)),
    "late": tuple(range(9)),
}
DIP_HOURS = {"early": (14, 15), "intermediate": (13, 14), "late": ()}
CLOCK_SKEW = 300  # seconds by which a commit may be ahead of this clock
SECONDS_PER_MINUTE = 60
SECONDS_PER_HOUR = 60 * SECONDS_PER_MINUTE


@dataclass(frozen=True)
class Proxy:
    name: str
    value: int
    threshold: int | None
    flag: str
    crossed: bool
    band: str | None = None


@dataclass(frozen=True)
class Reading:
    taken: datetime
    window_hours: float
    chronotype: str | None
    span: Proxy
    decisions: Proxy
    switches: Proxy
    hour: Proxy
    unavailable: str

    @property
    def proxies(self) -> tuple[Proxy, ...]:
        return self.span, self.decisions, self.switches, self.hour

    @property
    def crossed(self) -> list[Proxy]:
        return [proxy for proxy in self.proxies if proxy.crossed]


def take(root: str | None, limits: Reservoir, now: datetime | None = None) -> Reading:
    now = now or datetime.now()
    moment = now.timestamp()
    known = turns.in_repository(root) if root else []
    if root:
        since = moment - limits.window_hours * SECONDS_PER_HOUR
        work = history.read(
            root, since, moment + CLOCK_SKEW, known, turns.in_repository(root, turns.UNATTENDED)
        )
    else:
        work = history.History(unavailable="this is not a git repository")
    spoke = [turn.start for turn in known]
    span = _span(work.decision_times, spoke, moment, limits.idle_minutes * SECONDS_PER_MINUTE)
    switches = max(work.branch_switches, work.branches, work.directories)
    return Reading(
        taken=now,
        window_hours=limits.window_hours,
        chronotype=limits.chronotype,
        span=_counted("Continuous span", span, limits.span_minutes),
        decisions=_counted("Decision volume", len(work.decision_times), limits.decision_volume),
        switches=_counted("Context switches", switches, limits.context_switches),
        hour=_hour(now.hour, limits.chronotype),
        unavailable=work.unavailable,
    )


def _counted(name: str, value: int, threshold: int) -> Proxy:
    return Proxy(name, value, threshold, flag="observed", crossed=value >= threshold)


def _span(decided: list[int], spoke: list[int], now: float, idle_seconds: int) -> int:
    """Minutes from the first to the last decision of the run that is still going on."""
    start = now
    for time in sorted(decided + spoke, reverse=True):
        if start - time > idle_seconds:
            break
        start = time
    in_run = [time for time in decided if time >= start]
    if not in_run:
        return 0
    return (in_run[-1] - in_run[0]) // SECONDS_PER_MINUTE


def _hour(hour: int, chronotype: str | None) -> Proxy:
    name = "Wall-clock hour"
    if chronotype is None:
        return Proxy(name, hour, None, flag="asked", crossed=False)
    band = _band(hour, chronotype)
    return Proxy(name, hour, None, flag="observed", crossed=band == "suboptimal", band=band)


def _band(hour: int, chronotype: str) -> str:
    if hour in SUBOPTIMAL_HOURS[chronotype]:
        return "suboptimal"
    if hour in DIP_HOURS[chronotype]:
        return "dip"
    return "typical"
