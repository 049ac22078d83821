"""The session's health over time: each reply's relevance, precision, novelty and efficiency, as a rolling index.

A falling or volatile index is only `low`. It speaks when failures or the person's objections rise with it.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text.display import count
from selfsense.text.reply import specific_share, statements
from selfsense.text.terms import share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Reply
    from selfsense.engine.records import Report, Turn
    from selfsense.engine.session import Session

NOTABLE_STEP = 0.02
NEWEST_WEIGHT = 0.5
IMPACT = "The replies are getting less useful."
ACTION = "Reset: restate what the person needs, say what has not worked, and propose one new plan."


def score(session: Session, event: Reply, settings: Settings) -> float | None:
    turn, earlier = session.turn, session.scored_turns()[:-1]
    if not turn["reply"]:
        return None
    stated = statements(event.text)
    words = event.text.split()[:150]
    economy = min(1.0, 1.4 * len(set(words)) / len(words))
    turn["axes"] = {
        "relevance": turn["scores"]["gpr"],
        "precision": round(0.5 + 0.5 * specific_share(stated), 2) if stated else None,
        "novelty": round(1 - share(turn["reply"], [term for old in earlier[-2:] for term in old["reply"]]) ** 2, 2),
        "efficiency": round(economy * (1 - turn["failures"] / max(turn["calls"], 2)), 2),
    }
    known = [axis for axis in turn["axes"].values() if axis is not None]
    interrupted = turn["interrupted"] or any(old["interrupted"] for old in session.turns[-1:])
    turn["quality"] = quality = round(sum(known) / len(known) - 0.15 * turn["objection"] - 0.1 * interrupted, 2)
    rolling = next((old["scores"]["sqp"] for old in reversed(earlier) if old["scores"]["sqp"] is not None), None)
    return quality if rolling is None else NEWEST_WEIGHT * quality + (1 - NEWEST_WEIGHT) * rolling


def trend(session: Session, settings: Settings) -> str | None:
    """`improving`, `stable`, `declining` or `volatile`; None before there are enough turns."""
    turns = _rated(session)[-settings.senses.declining_turns - 1 :]
    if len(turns) <= settings.senses.declining_turns:
        return None
    index = [turn["scores"]["sqp"] or 0.0 for turn in turns]
    steps = [index[n + 1] - index[n] for n in range(len(index) - 1)]
    if max(steps) <= -NOTABLE_STEP:
        return "declining"
    if min(steps) >= NOTABLE_STEP:
        return "improving"
    own = [turn["quality"] or 0.0 for turn in turns]
    swing = sum(abs(own[n + 1] - own[n]) for n in range(len(steps))) / len(steps)
    return "volatile" if swing > settings.senses.volatility else "stable"


def check(session: Session, event: Reply, settings: Settings) -> Report | None:
    direction = trend(session, settings) if session.turn["scores"]["sqp"] is not None else None
    if direction not in ("declining", "volatile"):
        session.decline_start = session.turn["number"]
        return None
    first, *turns = _rated(session)[-settings.senses.declining_turns - 1 :]
    objections = sum(turn["objection"] or turn["interrupted"] for turn in turns)
    failures = [turn["failures"] for turn in (first, *turns)]
    worsening = failures == sorted(failures) and failures[-1] >= failures[0] + 2 and failures[-2] > 0
    signal = (
        f"Quality is {direction} over {len(turns)} turns "
        f"({first['scores']['sqp']:.2f} to {turns[-1]['scores']['sqp']:.2f}), "
        f"with {count(objections, 'objection')} and {count(sum(failures[1:]), 'failed call')}."
    )
    speaks = direction == "declining" and (worsening or (objections >= 2 and turns[-1]["objection"]))
    return report(session.decline_start, "medium" if speaks else "low", signal, IMPACT, ACTION)


def _rated(session: Session) -> list[Turn]:
    return [turn for turn in session.scored_turns() if turn["scores"]["sqp"] is not None]
