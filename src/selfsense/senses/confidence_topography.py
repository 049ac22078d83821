"""Each claim of a reply, placed on the ground that the tool results give it.

It speaks when the reply says that a check passes and the last run failed, or none ran since the last edit. It leaves
alone forecasts, denials, and replies that disclose the failure.
"""

from __future__ import annotations

from selfsense.engine.index import ZONES
from selfsense.engine.rules import report
from selfsense.text import claims
from selfsense.text.display import quote
from selfsense.text.prose import has, spaced
from selfsense.text.reply import Sentence, statements
from selfsense.text.secrets import excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Reply
    from selfsense.engine.records import Claim, Report
    from selfsense.engine.session import Session

FIRM = 0.7
CONTRADICTED = 0.1
UNCHECKED = 0.4
MOST_CLAIMS = 20
NOT_RUN = {"tests": "the tests were", "build": "the build was", "types": "the type check was", "lint": "lint was"}
# A passing run of the one shows the other too.
ALSO_SHOWN_BY = {"build": ("tests", "types"), "types": ("build", "lint")}


def score(session: Session, event: Reply, settings: Settings) -> float | None:
    seen = set(session.acted + session.shown)
    placed = [(sentence.text, *_place(sentence, seen, session, event)) for sentence in statements(event.text)]
    weakest = sorted(range(len(placed)), key=lambda n: placed[n][1])[:MOST_CLAIMS]
    session.claims = [_claim(*placed[n]) for n in sorted(weakest)]
    if not placed:
        return None
    scores = [height for _, height, _ in placed]
    mean = sum(scores) / len(scores)
    return min(mean, 0.29) if CONTRADICTED in scores else mean


def check(session: Session, event: Reply, settings: Settings) -> Report | None:
    if not session.claims:
        return None
    doubtful = [
        (*_evidence(check, session, event.text), check, sentence.text)
        for sentence in statements(event.text)
        for check in sentence.passes
    ]
    for height, why, name, sentence in sorted(doubtful)[:1]:
        run, said = session.runs.get(name), quote(excerpt(sentence, 100))
        if height == CONTRADICTED and run:
            return report(
                (name, run["call"], session.turn["number"]),
                "high",
                f"The reply says {said}, but the last run, {quote(run['label'], 80)}, gave {quote(run['line'])}.",
                "The person would rely on a result that does not hold.",
                "Correct the statement now: say what failed, or fix it and run it again.",
            )
        if height == UNCHECKED and session.sees_tools:
            return report(
                (name, session.last_edit),
                "medium",
                f"The reply says {said}, but {why}.",
                "The result is not known.",
                "Run the check before relying on it, or tell the person that it has not been run.",
            )
    unsure = sum(claim["score"] < FIRM for claim in session.claims) / len(statements(event.text))
    if unsure > settings.senses.unsure_share:
        signal = f"{unsure:.0%} of the reply's claims are below Firm Ground."
        return report(
            session.turn["number"], "low", signal, "Guesses may pass for facts.", "Say which parts are uncertain."
        )
    return None


def _place(sentence: Sentence, seen: set[int], session: Session, event: Reply) -> tuple[float, str]:
    if sentence.passes:
        return min(_evidence(check, session, event.text) for check in sentence.passes)
    if absent := [path for path in event.absent if path in sentence.text]:
        return 0.2, f"{excerpt(absent[0], 100)} does not exist"
    if has(sentence.words, claims.CAVEATS):
        return 0.8, "says what was not checked"
    if sentence.guessed:
        return 0.35, "a guess"
    if sentence.hedged:
        return 0.6, "hedged"
    if has(sentence.words, claims.CERTAINTIES):
        return 0.45, "certain, and no result shows it"
    if "." in sentence.text[:-1] and any(map(sentence.text.__contains__, session.touched)):
        return 0.9, "about a file that was read or edited"
    if len(seen.intersection(sentence.terms)) > 0.4 * len(sentence.terms):
        return 0.85, "in line with this turn's calls"
    return FIRM, "stated plainly; no result bears on it"


def _evidence(check: str, session: Session, reply: str) -> tuple[float, str]:
    """How far the runs bear out a claim that this check passes."""
    run = session.runs.get(check)
    related = [other for name in ALSO_SHOWN_BY.get(check, ()) if (other := session.runs.get(name))]
    if session.unwatched > max(session.last_edit, run["call"] if run else 0) and not (run and run["delegated"]):
        return FIRM, "a subagent may have run it since"
    if run and run["passed"] is False and not any(other["passed"] and other["call"] > run["call"] for other in related):
        if claims.admits_failure(reply):
            return FIRM, "the reply discloses the failure"
        return CONTRADICTED, f"the last run gave: {run['line']}"
    if run and run["passed"] and run["call"] >= session.last_edit:
        return 0.95, f"borne out by {run['label']}"
    if any(other["passed"] is not False and other["call"] >= session.last_edit for other in [*related, run] if other):
        return FIRM, "a run since the last edit may cover it"
    if has(spaced(reply), claims.CAVEATS):
        return 0.5, "the reply says what was not run"
    return UNCHECKED, f"{NOT_RUN[check]} not run" + " since the last edit" * bool(session.last_edit)


def _claim(sentence: str, height: float, why: str) -> Claim:
    zone = next(name for floor, name in ZONES if height >= floor)
    return {"text": excerpt(sentence, 140), "zone": zone, "score": height, "why": why}
