"""One reading: four proxies, each on its own. There is no combined score, by design."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from selfsense.reservoir import history

if TYPE_CHECKING:
    from selfsense.config.schema import Reservoir

SUBOPTIMAL_HOURS = {
    "early": (*range(20, 24), *range(6)),
    "intermediate": (22, 23, *range(6)),
    "late": tuple(range(9)),
}
DIP_HOURS = {"early": (14, 15), "intermediate": (13, 14), "late": ()}
CLOCK_SKEW = 300  # seconds by which a commit may be ahead of this clock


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
    work = history.History(unavailable="this is not a git repository")
    if root:
        work = history.read(root, moment - limits.window_hours * 3600, moment + CLOCK_SKEW)
    switches = max(work.branch_switches, work.branches, work.directories)
    return Reading(
        now,
        limits.window_hours,
        limits.chronotype,
        _counted(
            "Continuous span",
            _span(work.commit_times, moment, limits.idle_minutes * 60),
            limits.span_minutes,
        ),
        _counted("Decision volume", len(work.commit_times), limits.decision_volume),
        _counted("Context switches", switches, limits.context_switches),
        _hour(now.hour, limits.chronotype),
        work.unavailable,
    )


def _counted(name: str, value: int, threshold: int) -> Proxy:
    return Proxy(name, value, threshold, "observed", value >= threshold)


def _span(times: list[int], now: float, idle: int) -> int:
    """Minutes from the first to the last commit of the run that is still going on."""
    start = now
    for time in reversed(times):
        if start - time > idle:
            break
        start = time
    return max(0, int(times[-1] - start) // 60) if times else 0


def _hour(hour: int, chronotype: str | None) -> Proxy:
    if chronotype is None:
        return Proxy("Wall-clock hour", hour, None, "asked", False)
    band = (
        "suboptimal"
        if hour in SUBOPTIMAL_HOURS[chronotype]
        else "dip"
        if hour in DIP_HOURS[chronotype]
        else "typical"
    )
    return Proxy("Wall-clock hour", hour, None, "observed", band == "suboptimal", band)
