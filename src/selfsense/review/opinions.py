"""A second reader's answer, as findings. Each must quote the brief, and must not be disproved."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.fields import string
from selfsense.base.masking import excerpt
from selfsense.config.settings import is_check_on
from selfsense.engine.checks import CHECKS
from selfsense.ledger.finding import BY_REVIEW, Finding
from selfsense.review.model import list_in
from selfsense.review.task import ENDING, TASK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.review.notebook import TurnNotes

LONGEST_SAYING = 240
ABOUT_CLAIMS = ("false-claim", "unchecked-claim")
FEWEST_TRIES = 2  # in this turn; a loop may have begun in the last


def in_answer(answer: str, brief: str, turn: TurnNotes, settings: Settings) -> list[Finding]:
    """Raises NoAnswer."""
    record = _plain(brief.removeprefix(TASK).removesuffix(f"{ENDING}\n"))
    kept: dict[str, Finding] = {}
    for given in list_in(answer, "findings")[:20]:
        check = CHECKS.get(string(given.get("check")).strip().lower().replace("_", "-"))
        quoted, said = _plain(string(given.get("quote"))), string(given.get("say")).strip()
        if check is None or not is_check_on(check.name, check.rule, settings) or not said:
            continue
        is_there = len(quoted) >= 6 and quoted in record
        if (
            is_there
            and check.name not in turn.found
            and not _is_disproved(check.name, quoted, turn)
        ):
            finding = _finding(check.name, quoted, said)
            kept.setdefault(
                check.name, finding.replace(rule=check.rule, line=_line_of(quoted, turn))
            )
    return list(kept.values())[:3]


def _plain(text: str) -> str:
    """Without the marks and line breaks that the brief has put in."""
    return " ".join(word for line in text.splitlines() for word in line.removeprefix("| ").split())


def _is_disproved(check: str, quoted: str, turn: TurnNotes) -> bool:
    if check in ABOUT_CLAIMS:
        return any(quoted in _plain(sentence) for sentence in turn.proven) and _only_claims(quoted)
    if check == "left-red":
        return not turn.failures and bool(turn.proven)
    if check == "retry-loop":
        return turn.calls < FEWEST_TRIES
    if check == "weakened-check":
        return not turn.calls
    return check == "fix-loop" and not turn.earlier


def _only_claims(quoted: str) -> bool:
    """The rest of a proven sentence may say something else, which the ledger knows nothing of."""
    from selfsense.parse.claims import pass_claims
    from selfsense.parse.text import clauses

    return all(map(pass_claims, clauses(quoted)))


def _line_of(quoted: str, turn: TurnNotes) -> int:
    lines = [each.line for each in turn.entries if quoted in _plain(f"{each.head}\n{each.detail}")]
    return lines[-1] if lines and quoted not in _plain(turn.reply) else turn.line


def _finding(check: str, quoted: str, said: str) -> Finding:
    signal = excerpt(said, LONGEST_SAYING).replace("«", '"').replace("»", '"')
    return Finding(
        key=BY_REVIEW,
        check=check,
        by=BY_REVIEW,
        signal=signal,
        quote=clip(quoted, 200),
        receipt=f"{check}: {signal} {quote(quoted, 120, 24)}",
        action="Look at the quotation, and judge for yourself.",
        shown=True,
    )
