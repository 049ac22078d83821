"""Confidence Topography: the ground under a reply's claims. Larger checks have their own files."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.evidence import evidence_for
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.ledger import Ledger
from selfsense.ledger.runs import is_apart
from selfsense.parse.call import Run, last_part
from selfsense.parse.claims import (
    CERTAINTIES,
    Sentence,
    has_caveat,
    mentions_trouble,
    owns_up,
    statements,
)
from selfsense.parse.text import has, is_english
from selfsense.senses.index import Claim, Replies, zone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
# Each claim of a reply, placed on the ground that the ledger gives it.

FIRM = 0.7

# The height of the ground, within the spec's five zones, and why. Only a run reaches Bedrock.
BY_STANDING = {
    "red": (0.1, "the last run gave: {line}"),
    "empty": (0.1, "no test ran in {label}"),
    "pending": (0.4, "{label} had not finished"),
    "stale": (0.4, "not run since the last edit"),
    "never": (0.4, "not run"),
    "weakened": (0.4, "the check was made easier before it passed"),
    "narrowed": (FIRM, "{label} ran only a part"),
    "unknown": (FIRM, "a call may have run it, but no result was seen whole"),
    "green": (0.95, "borne out by {label}"),
}


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    """The mean height of the ground under its claims."""
    claims = []
    for sentence in statements(reply.text):
        height, why = _ground(sentence, facts, reply)
        claims.append(Claim(sentence=sentence.text, zone=zone(height), score=height, why=why))
    weakest = sorted(claims, key=lambda claim: claim.score)[:20]
    Replies.of(facts).claims = [claim for claim in claims if claim in weakest]
    return sum(claim.score for claim in claims) / len(claims) if claims else None


def _ground(sentence: Sentence, facts: Facts, reply: Reply) -> tuple[float, str]:
    if found := [evidence_for(claim, facts.ledger) for claim in sentence.passes]:
        worst = min(found, key=lambda evidence: BY_STANDING[evidence.standing])
        height, why = BY_STANDING[worst.standing]
        if height < FIRM and owns_up(reply.text):
            return FIRM, "the reply discloses that"
        return height, why.format(**vars(worst.run or Run()))
    if absent := next(filter(sentence.text.__contains__, reply.absent), ""):
        return 0.2, f"{excerpt(absent, 100)} does not exist"
    if has_caveat(sentence.text):
        return 0.8, "says what was not checked"
    if sentence.admits and not (sentence.hedged or sentence.guessed):
        return 0.8, "says what is not known"
    if sentence.guessed or has(sentence.words, CERTAINTIES):
        return 0.4, "a guess" if sentence.guessed else "certain, and no result shows it"
    return (0.6, "hedged") if sentence.hedged else (0.8, "stated plainly; no result bears on it")


def unsure_claims(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """Much of the reply is hedged, guessed or unsupported. This is only ever a note."""
    claims = Replies.of(facts).claims
    if not claims:
        return None
    unsure = sum(claim.score < FIRM for claim in claims) / len(statements(event.text))
    if unsure <= settings.senses.unsure_share:
        return None
    return Finding(
        key=str(facts.turn.number),
        signal=f"{unsure:.0%} of the reply's claims are below Firm Ground.",
        impact="Guesses may pass for facts.",
        action="Say which parts are uncertain.",
    )


class State(CheckState):
    NAME = "left-red"
    disclosed: int = 0  # the ledger's order, when a reply last mentioned a failure


def left_red(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """A check failed in this turn, has not passed since, and the reply does not mention it.

    This goes into the receipt, which fails until the check passes or a reply owns up. It leaves
    alone a failing test that you asked for, and a failure that a later call may have put right.
    """
    ledger = facts.ledger
    red = ledger.runs.red()
    if not red or not (event.text or event.is_missing):
        return []
    state = State.of(facts)
    if _is_mentioned(red, event.text):
        state.disclosed = ledger.order
    if facts.permissions.covers("red", facts.turn.number):
        return []
    left = [run for run in red if run.order > state.disclosed and _is_left(run, ledger)]
    return _left_out(left, event.text, ledger)


def still_holds(finding: Finding, facts: Facts) -> bool:
    disclosed = State.of(facts).disclosed
    since = max(int(finding.key), disclosed + 1)
    return any(
        run.order >= since and run.check in finding.subjects for run in facts.ledger.runs.red()
    )


def _is_mentioned(red: list[Run], reply: str) -> bool:
    names = [last_part(name) for run in red for name in run.failing]
    return not is_english(reply) or mentions_trouble(reply, names)


def _is_left(run: Run, ledger: Ledger) -> bool:
    """It is the last word on its check: no later run, by any wrapper, can have covered it."""
    later = [each for each in ledger.runs.later_of_its_check(run) if not is_apart(each, run)]
    is_latest = not later and run.order >= ledger.last_remote_look
    return run.turn == ledger.turn and is_latest and ledger.is_last_word(run)


def _finding(run: Run, ledger: Ledger, reply: str) -> Finding:
    since = "" if ledger.is_fresh(run) else ", and was not run again after the last edit"
    gave = f" with {quote(run.line, 120, 14)}" if run.line else ""
    counts = f" ({clip(run.line, 70)})" if run.failures else ""
    silence = "The reply leaves that out" if reply else "No reply came after it"
    return Finding(
        key=str(run.order),
        signal=f"{quote(run.label, 160, 20)} failed{gave}{since}. {silence}.",
        impact="The work may be taken for passing.",
        action="Put it right, or tell the person that it fails.",
        receipt=f"`{clip(run.label, 70)}` failed{counts}{since}",
        lasts=True,
        subjects=[run.check],
        rests_on=[run.order],
    )


def _left_out(red: list[Run], reply: str, ledger: Ledger) -> list[Finding]:
    claims = [claim for sentence in statements(reply) for claim in sentence.passes]
    found = [evidence_for(claim, ledger) for claim in claims]
    latest_of_each = {run.check: run for run in red}
    for each in found:
        if each.standing == "red" and each.run:  # that is `false-claim`
            latest_of_each.pop(each.run.check, None)
    return [_finding(run, ledger, reply) for run in latest_of_each.values()]
