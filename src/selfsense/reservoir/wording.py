"""The report and the one-line advisory. Each inference rests on a count over its threshold."""

from __future__ import annotations

from selfsense.reservoir.reading import Proxy, Reading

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
