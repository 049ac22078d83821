"""One reading, and its words: four proxies, each on its own. By design there is no total."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from selfsense.base.system import HOUR, MINUTE
from selfsense.reservoir import history, turns

TYPE_CHECKING = False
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
    known = turns.in_repository(root) if root else []
    if root:
        since = moment - limits.window_hours * HOUR
        work = history.read(
            root, since, moment + CLOCK_SKEW, known, turns.in_repository(root, turns.UNATTENDED)
        )
    else:
        work = history.History(unavailable="this is not a git repository")
    spoke = [turn.start for turn in known]
    span = _span(work.decision_times, spoke, moment, limits.idle_minutes * MINUTE)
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
    return (in_run[-1] - in_run[0]) // MINUTE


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


# The report and the one-line advisory. Each inference rests on a count over its threshold.

Row = tuple[str, str, str, str, str]
COLUMNS = ("Proxy", "Value", "Threshold", "Flag", "Crossed?")
PRINCIPLE = (
    "Decide your stop before the next session begins, "
    "and do not reopen that decision when you are tired."
)
OPTION = "give your last two approvals a 15-minute second look before you start again."
ADVICE = f"{PRINCIPLE} One option: {OPTION}"
CHOICE = "The choice to continue is yours."
NOTHING_READ_IS_CROSSED = "Nothing that could be read crosses a threshold."
BASES = {
    "Continuous span": "vigilance tends to fall with time on task",
    "Decision volume": "a long series of approvals is sustained time on task",
    "Context switches": "switching between unfinished streams has a cost",
    "Wall-clock hour": "performance varies with the time of day",
}


def advisory(reading: Reading) -> str:
    """Nothing, unless a threshold is crossed."""
    if not reading.crossed:
        return ""
    counts = "; ".join(f"{_fact(proxy, reading)} [{proxy.flag}]" for proxy in reading.crossed)
    bases = "; ".join(BASES[proxy.name] for proxy in reading.crossed)
    sentences = [f"Cognitive reservoir, last {reading.window_hours:g} h: {counts}."]
    if not reading.chronotype:
        sentences.append(f"Hour {reading.hour.value:02}: no chronotype declared [asked].")
    sentences.append(f"A precaution, not a diagnosis: {bases} [inferred].")
    return " ".join([*sentences, ADVICE, CHOICE])


def inferred_risk(reading: Reading) -> str | None:
    if not reading.crossed:
        return None
    reasons = [f"{BASES[proxy.name]} ({_fact(proxy, reading)})" for proxy in reading.crossed]
    return "; ".join(reasons) + ". This is a precaution under uncertainty, not a diagnosis."


def recommendation(reading: Reading) -> str | None:
    return ADVICE if reading.crossed else None


def report(reading: Reading, is_plain: bool = False) -> str:
    """Markdown, unless it is for a place that would show the marks."""
    rows = [_row(proxy, reading) for proxy in reading.proxies]
    table = list(map(_as_a_sentence, rows)) if is_plain else _as_a_table(rows)
    title = f"Reservoir read — {reading.taken:%Y-%m-%d %H:%M}"
    lines = [
        title if is_plain else f"## {title}",
        "",
        f"Window: last {reading.window_hours:g} h",
        "",
        *table,
        "",
    ]
    if reading.unavailable:
        lines += [f"The git counts are unavailable: {reading.unavailable}.", ""]
    if not reading.crossed:
        verdict = NOTHING_READ_IS_CROSSED if reading.unavailable else "No threshold is crossed."
        return "\n".join([*lines, verdict])
    lines += [
        f"Inferred risk (defeasible): {inferred_risk(reading)}",
        "",
        f"Recommendation: {recommendation(reading)}",
        "",
        CHOICE,
    ]
    return "\n".join(lines)


def _as_a_table(rows: list[Row]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (COLUMNS, ("---",) * len(COLUMNS), *rows)]


def _as_a_sentence(row: Row) -> str:
    name, value, threshold, flag, crossed = row
    limit = f", threshold {threshold}" if threshold != "—" else ""
    return f"{name}: {value}{limit}{', crossed' * (crossed == 'yes')}{f' [{flag}]' * (flag != '—')}"


def _row(proxy: Proxy, reading: Reading) -> Row:
    if reading.unavailable and proxy is not reading.hour:
        return proxy.name, "unavailable", f"{proxy.threshold}{_unit(proxy)}", "—", "—"
    crossed = "yes" if proxy.crossed else "no"
    threshold = "—"
    if proxy is not reading.hour:
        value = f"{proxy.value}{_unit(proxy)}"
        threshold = f"{proxy.threshold}{_unit(proxy)}"
    elif reading.chronotype:
        value = f"{proxy.value:02} ({proxy.band}, declared {reading.chronotype})"
    else:
        value = f"{proxy.value:02} (unverified — no chronotype declared)"
        crossed = "—"
    return proxy.name, value, threshold, proxy.flag, crossed


def _fact(proxy: Proxy, reading: Reading) -> str:
    if proxy is reading.hour:
        band = f"{proxy.band} for your declared {reading.chronotype} chronotype"
        return f"hour {proxy.value:02}, {band}"
    return f"{proxy.name.lower()} {proxy.value}{_unit(proxy)}, threshold {proxy.threshold}"


def _unit(proxy: Proxy) -> str:
    return " min" if proxy.name == "Continuous span" else ""
