"""`selfsense dashboard`, with `claims` and `annotate`: the five senses of the current session."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from typing import Any

from selfsense.base.console import say, say_json
from selfsense.commands import check
from selfsense.commands.current import changing, find_session, require_session
from selfsense.commands.options import JSON, SESSION, command, option, settings_for
from selfsense.engine.messages import figure
from selfsense.engine.session import Session, open_and_noted
from selfsense.ledger.finding import BY_REVIEW, SENSES, TITLES, Finding
from selfsense.ledger.reading import OF_A_CLAIM
from selfsense.senses import index
from selfsense.senses.index import NAMES, ZONES, Claim, Replies
from selfsense.senses.session_quality import trend

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

# The five senses' scores and alerts, as `scan` and `dashboard` both print them.


def summary(session: Session, settings: Settings) -> dict[str, Any]:
    turn = session.facts.turns.last_replied()
    opinion = session.opinion_of_the_last_reply()
    scores = turn.scores | opinion.scores()
    overall = index.overall(scores)
    zones = [claim.zone for claim in _claims(session)]
    return {
        "scores": scores,
        "opinion": {"scores": list(opinion.scores()), "objection": opinion.objection},
        "index": overall,
        "status": index.status(overall),
        "alerts": [_alert(each) for each in open_and_noted(session) if _is_an_alert(each)],
        "topography": {zone: zones.count(zone) for _, zone in index.ZONES},
        "arc": turn.stage if turn.replied else None,
        "quality": turn.axes,
        "trend": trend(session.facts, settings),
    }


def _is_an_alert(finding: Finding) -> bool:
    """A state's note is in the list of states."""
    return finding.rule in SENSES or finding.severity != "low"


def _alert(finding: Finding) -> dict[str, str]:
    return {
        "rule": finding.rule,
        "check": finding.check,
        "severity": finding.severity,
        "signal": finding.signal,
        "action": finding.action,
    }


# In characters.
WIDTH = 45
NAME_WIDTH = 24
BAR_WIDTH = 10
TITLE = "        PROPRIOCEPTION DASHBOARD"


@command("dashboard", JSON, SESSION)
def run(options: Namespace) -> None:
    """Show the five senses and the six states of the current session."""
    found = find_session(options.session)
    settings = settings_for(found.project if found else ".")
    shown = found or Session()
    fields = check.describe(shown, settings) | summary(shown, settings)
    if options.json:
        say_json(fields)
    elif found:
        say(f"{box(fields)}\n\nCognitive states\n{check.listing(fields)}")
    else:
        say(check.NO_SESSION)


def box(senses: dict[str, Any]) -> str:
    by_reader = senses["opinion"]["scores"]
    bars = [
        _score_line(name, score) + " *" * (name in by_reader)
        for name, score in senses["scores"].items()
    ]
    totals = [
        f"Overall Proprioceptive Index:     {figure(senses['index'])}",
        f"Status: {senses['status'] or 'UNKNOWN'}",
        *_alert_lines(senses["alerts"]),
    ]
    rule = "─" * WIDTH
    lines = [
        f"┌{rule}┐",
        _framed(TITLE),
        f"├{rule}┤",
        *map(_framed, bars),
        f"├{rule}┤",
        *map(_framed, totals),
        f"└{rule}┘",
    ]
    lines += _opinion_lines(senses["opinion"])
    if senses["arc"]:
        trend = senses["trend"] or "too early for a trend"
        lines.append(f"Arc: {senses['arc']}. Quality: {trend}.")
    lines += [f"{alert['check']}: {alert['signal']}" for alert in senses["alerts"]]
    return "\n".join(lines)


def _framed(line: str) -> str:
    return "│" + f" {line}".ljust(WIDTH) + "│"


def _opinion_lines(opinion: dict[str, Any]) -> list[str]:
    lines = ["* The second reader's opinion: see `selfsense claims`."] if opinion["scores"] else []
    if opinion["objection"] is not None:
        lines.append(
            f"In the second reader's opinion, you are {opinion['objection']}% likely to object."
        )
    return lines


def _score_line(name: str, score: float | None) -> str:
    return f"{NAMES[name]:{NAME_WIDTH}}{_bar(score)}  {figure(score)}"


def _bar(score: float | None) -> str:
    if score is None:
        return " " * BAR_WIDTH
    filled = "█" * round(score * BAR_WIDTH)
    return filled.ljust(BAR_WIDTH, "░")


def _alert_lines(alerts: list[dict[str, Any]]) -> list[str]:
    label = "Alerts: "
    if not alerts:
        return [f"{label}None"]
    first, *rest = [f"{TITLES[alert['rule']]} ({alert['severity']})" for alert in alerts]
    indent = " " * len(label)
    return [label + first, *(indent + alert for alert in rest)]


ZONE_WIDTH = 12
TEXT_COLUMN = ZONE_WIDTH + len("0.00  ")


@command("claims", JSON, SESSION)
def run_claims(options: Namespace) -> None:
    """Check the last reply, claim by claim."""
    session = require_session(options.session)
    opinion = session.opinion_of_the_last_reply()
    made = [claim.stored() for claim in _claims(session)]
    if options.json:
        asked = [item.stored() for item in opinion.asked]
        say_json({"claims": made, "asked": asked, "by": BY_REVIEW if opinion.claims else None})
        return
    if opinion.asked:
        say("What you asked for, in the second reader's opinion:")
        say("".join(f"{item.status:{TEXT_COLUMN}}{item.what}\n" for item in opinion.asked))
    if not made:
        say("The last reply holds no claims that can be read.")
        return
    for claim in made:
        zone_and_score = f"{claim['zone']:{ZONE_WIDTH}}{claim['score']:.2f}  "
        say(f"{zone_and_score}{claim['text']}")
        say(f"{'':{TEXT_COLUMN}}({claim['why']})")
    zones = Counter(claim["zone"] for claim in made)
    say("Signature: " + ", ".join(f"{zones[zone]} {zone}" for _, zone in ZONES))


def _claims(session: Session) -> list[Claim]:
    by_reader = [
        Claim(
            text=item.what,
            zone=index.zone(OF_A_CLAIM[item.status]),
            score=OF_A_CLAIM[item.status],
            why=f"{item.status}, in the second reader's opinion",
        )
        for item in session.opinion_of_the_last_reply().claims
    ]
    return by_reader or Replies.of(session.facts).claims


@command("annotate", option("switch", nargs="?", choices=("on", "off"), default="on"), SESSION)
def run_annotate(options: Namespace) -> None:
    """Show the five scores after each reply in this session, or stop."""
    with changing(options.session) as current:
        current.annotate = options.switch == "on"
    say(f"Annotations are {options.switch} for this session.")
