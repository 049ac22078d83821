"""Each claim of a reply, placed on the ground that the ledger gives it."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.base.secrets.masking import excerpt
from selfsense.facts.ledger.evidence import evidence_for
from selfsense.readers.prose.disclosures import admits_failure, has_caveat
from selfsense.readers.prose.reply import statements
from selfsense.scores.index import zone
from selfsense.scores.replies import Claim, Replies
from selfsense.scores.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.ledger.evidence import Evidence
    from selfsense.model.events import Reply
    from selfsense.readers.prose.reply import Sentence

    Ground = tuple[float, str]  # its height, and why

# Heights, within the spec's five zones. Only a run reaches Bedrock.
BORNE_OUT = 0.95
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

BY_STANDING = {
    "red": (CONTRADICTED, "the last run gave: {line}"),
    "empty": (CONTRADICTED, "no test ran in {label}"),
    "pending": (UNCHECKED, "{label} had not finished"),
    "stale": (UNCHECKED, "not run since the last edit"),
    "never": (UNCHECKED, "not run"),
    "weakened": (UNCHECKED, "the check was made easier before it passed"),
    "mended": (HEDGED, "only what had failed was run again, by {label}"),
    "narrowed": (FIRM, "{label} ran only a part"),
    "cut": (FIRM, "only the start of the output of {label} was seen"),
    "unknown": (FIRM, "a call may have run it, but no result was seen whole"),
    "green": (BORNE_OUT, "borne out by {label}"),
}
SEEN_IN_CALLS = 0.4  # share of a sentence's terms
MOST_CLAIMS = 20
LONGEST_PATH = 100


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    seen = set(Work.of(facts).calls + Work.of(facts).output)
    stated = statements(reply.text)
    grounds = [_ground(sentence, seen, facts, reply) for sentence in stated]
    heights = [height for height, _ in grounds]
    weakest = sorted(range(len(stated)), key=heights.__getitem__)[:MOST_CLAIMS]
    Replies.of(facts).claims = [_claim(stated[n], *grounds[n]) for n in sorted(weakest)]
    if not stated:
        return None
    return sum(heights) / len(heights)


def _ground(sentence: Sentence, seen: set[int], facts: Facts, reply: Reply) -> Ground:
    if sentence.passes:
        found = [evidence_for(claim, facts.ledger) for claim in sentence.passes]
        return min(_ground_of_evidence(evidence, reply.text) for evidence in found)
    for path in reply.absent:
        if path in sentence.text:
            return INVENTED, f"{excerpt(path, LONGEST_PATH)} does not exist"
    return _ground_of_wording(sentence) or _ground_of_subject(sentence, seen, facts)


def _ground_of_evidence(evidence: Evidence, reply: str) -> Ground:
    height, why = BY_STANDING[evidence.standing]
    if evidence.standing == "red" and admits_failure(reply):
        return FIRM, "the reply discloses the failure"
    if height == UNCHECKED and has_caveat(reply):
        return DISCLAIMED, "the reply says what was not run"
    if evidence.run:
        why = why.format(line=evidence.run.line, label=evidence.run.label)
    return height, why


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
    if "." in sentence.text[:-1] and contains_any(sentence.text, facts.activity.touched):
        return IN_LINE_WITH_CALLS, "about a file that was read or edited"
    if len(seen.intersection(sentence.terms)) > SEEN_IN_CALLS * len(sentence.terms):
        return IN_LINE_WITH_CALLS, "in line with this turn's calls"
    return FIRM, "stated plainly; no result bears on it"


def _claim(sentence: Sentence, height: float, why: str) -> Claim:
    return Claim(sentence=sentence.text, zone=zone(height), score=height, why=why)
