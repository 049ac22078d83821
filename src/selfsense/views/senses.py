"""The five senses' scores and alerts, as `scan` and `dashboard` both print them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from selfsense.engine.session import Session, open_and_noted
from selfsense.ledger.finding import SENSES, Finding
from selfsense.senses import index
from selfsense.senses.index import Replies
from selfsense.senses.session_quality import trend

if TYPE_CHECKING:
    from selfsense.config.schema import Settings


def summary(session: Session, settings: Settings) -> dict[str, Any]:
    turn = session.facts.turns.last_replied()
    overall = index.overall(turn.scores)
    zones = [claim.zone for claim in Replies.of(session.facts).claims]
    return {
        "scores": turn.scores,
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
