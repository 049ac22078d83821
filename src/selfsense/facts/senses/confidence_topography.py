"""Each claim of a reply, placed on the ground that the tool results give it."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.base.secrets import excerpt
from selfsense.facts.replies import Claim
from selfsense.facts.senses.index import zone
from selfsense.readers.prose import claims
from selfsense.readers.prose.reply import has_caveat, statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.ledger import Ledger, Run
    from selfsense.model.events import Reply
    from selfsense.readers.prose.reply import Sentence

    Ground = tuple[float, str]  # its height, and why

# Heights, within the spec's five zones.
BORNE_OUT = 0.95
ABOUT_A_KNOWN_FILE = 0.9
IN_LINE_WITH_CALLS = 0.85
CAVEAT = 0.8
FIRM = 0.7
HEDGED = 0.6
DISCLAIMED = 0.5
OVERCONFIDENT = 0.45
UNCHECKED = 0.4
GUESSED = 0.35
INVENTED = 0.2
CONTRADICTED = 0.1
CONTRADICTED_REPLY = 0.29  # the most that a reply with such a claim can score

SEEN_IN_CALLS = 0.4  # share of a sentence's terms
MOST_CLAIMS = 20
LONGEST_CLAIM = 140
LONGEST_PATH = 100
NOT_RUN = {
    "tests": "the tests were not run",
    "build": "the build was not run",
    "types": "the type check was not run",
    "lint": "lint was not run",
}
# A passing run of the one shows the other too.
ALSO_SHOWN_BY = {"build": ("tests", "types"), "types": ("build", "lint")}


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    seen = set(facts.work.calls + facts.work.output)
    stated = statements(reply.text)
    grounds = [_ground(sentence, seen, facts, reply) for sentence in stated]
    heights = [height for height, _ in grounds]
    weakest = sorted(range(len(stated)), key=heights.__getitem__)[:MOST_CLAIMS]
    facts.replies.claims = [_claim(stated[n], *grounds[n]) for n in sorted(weakest)]
    if not stated:
        return None
    mean = sum(heights) / len(heights)
    return min(mean, CONTRADICTED_REPLY) if CONTRADICTED in heights else mean


def weakest_pass(facts: Facts, reply: Reply) -> tuple[float, str, str, str]:
    """Of the claims that a check passes: the lowest one's height, why, check and sentence."""
    claimed = [
        (*_evidence(check, facts.ledger, reply.text), check, sentence.text)
        for sentence in statements(reply.text)
        for check in sentence.passes
    ]
    return min(claimed, default=(FIRM, "", "", ""))


def _ground(sentence: Sentence, seen: set[int], facts: Facts, reply: Reply) -> Ground:
    if sentence.passes:
        return min(_evidence(check, facts.ledger, reply.text) for check in sentence.passes)
    for path in reply.absent:
        if path in sentence.text:
            return INVENTED, f"{excerpt(path, LONGEST_PATH)} does not exist"
    return _ground_of_wording(sentence) or _ground_of_subject(sentence, seen, facts)


def _ground_of_wording(sentence: Sentence) -> Ground | None:
    if has_caveat(sentence.text):
        return CAVEAT, "says what was not checked"
    if sentence.guessed:
        return GUESSED, "a guess"
    if sentence.hedged:
        return HEDGED, "hedged"
    if sentence.is_certain():
        return OVERCONFIDENT, "certain, and no result shows it"
    return None


def _ground_of_subject(sentence: Sentence, seen: set[int], facts: Facts) -> Ground:
    if "." in sentence.text[:-1] and contains_any(sentence.text, facts.work.touched):
        return ABOUT_A_KNOWN_FILE, "about a file that was read or edited"
    if len(seen.intersection(sentence.terms)) > SEEN_IN_CALLS * len(sentence.terms):
        return IN_LINE_WITH_CALLS, "in line with this turn's calls"
    return FIRM, "stated plainly; no result bears on it"


def _evidence(check: str, ledger: Ledger, reply: str) -> Ground:
    """How far the runs bear out a claim that this check passes."""
    run = ledger.runs.get(check)
    related = [ledger.runs[name] for name in ALSO_SHOWN_BY.get(check, ()) if name in ledger.runs]
    if _subagent_may_have_run(run, ledger):
        return FIRM, "a subagent may have run it since"
    if run is None:
        return _without_a_run(check, related, ledger, reply)
    if _is_red(run, related):
        if claims.admits_failure(reply):
            return FIRM, "the reply discloses the failure"
        return CONTRADICTED, f"the last run gave: {run.line}"
    if run.passed and ledger.is_fresh(run):
        return BORNE_OUT, f"borne out by {run.label}"
    return _without_a_run(check, [*related, run], ledger, reply)


def _subagent_may_have_run(run: Run | None, ledger: Ledger) -> bool:
    if run and (run.delegated or run.order >= ledger.last_delegation):
        return False
    return ledger.last_delegation > ledger.last_edit


def _is_red(run: Run, related: list[Run]) -> bool:
    overtaken = any(other.passed and other.order > run.order for other in related)
    return run.passed is False and not overtaken


def _without_a_run(check: str, others: list[Run], ledger: Ledger, reply: str) -> Ground:
    if any(other.passed is not False and ledger.is_fresh(other) for other in others):
        return FIRM, "a run since the last edit may cover it"
    if has_caveat(reply):
        return DISCLAIMED, "the reply says what was not run"
    if ledger.last_edit:
        return UNCHECKED, f"{NOT_RUN[check]} since the last edit"
    return UNCHECKED, NOT_RUN[check]


def _claim(sentence: Sentence, height: float, why: str) -> Claim:
    text = excerpt(sentence.text, LONGEST_CLAIM)
    return Claim(text=text, zone=zone(height), score=height, why=why)
