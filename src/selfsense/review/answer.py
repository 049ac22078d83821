"""The second reader's answer. A finding must quote the brief, be sure, and not be disproved."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.masking import excerpt
from selfsense.base.record import mappings, string
from selfsense.config.settings import is_check_on
from selfsense.engine.checks import CHECKS
from selfsense.hosts.models import object_with
from selfsense.ledger.finding import BY_REVIEW, Finding
from selfsense.ledger.reading import OF_A_CLAIM, OF_A_REQUEST, Item, Reading
from selfsense.parse.claims import pass_claims
from selfsense.parse.text import clauses
from selfsense.review.brief import ENDING, TASK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.config.schema import Settings
    from selfsense.review.notebook import TurnNotes

LONGEST_SAYING = 240
ABOUT_CLAIMS = ("false-claim", "unchecked-claim")
FEWEST_TRIES = 2  # in this turn; a loop may have begun in the last


def in_answer(answer: str, brief: str, turn: TurnNotes, settings: Settings) -> Reading:
    """Raises NoAnswer."""
    given = object_with(answer, "findings")
    record = _plain(brief.removeprefix(TASK).removesuffix(f"{ENDING}\n"))
    found = [_kept(each, record, turn, settings) for each in given["findings"][:20]]
    surest_first = sorted(filter(None, found), key=lambda each: -each.sure)
    of_each_check: dict[str, Finding] = {}
    for finding in surest_first:
        of_each_check.setdefault(finding.check, finding)
    return Reading(
        turn=turn.number,
        asked=_items(given.get("asked"), OF_A_REQUEST),
        claims=_items(given.get("claims"), OF_A_CLAIM),
        objection=_percent(given.get("objection")),
        findings=list(of_each_check.values())[:3],
    )


def _items(given: object, statuses: dict[str, float]) -> list[Item]:
    items = [
        Item(what=excerpt(string(each.get("what")), 100), status=string(each.get("status")).lower())
        for each in mappings(given)[:10]
    ]
    return [item for item in items if item.what and item.status in statuses]


def _percent(given: object) -> int | None:
    """A model may write 70, "70%" or 0.7."""
    try:
        number = float(str(given).removesuffix("%"))
    except ValueError:
        return None
    return round(number * 100 if 0 < number < 1 else number) if 0 <= number <= 100 else None


def _kept(given: Json, record: str, turn: TurnNotes, settings: Settings) -> Finding | None:
    check = CHECKS.get(string(given.get("check")).strip().lower().replace("_", "-"))
    quoted, said = _plain(string(given.get("quote"))), string(given.get("say")).strip()
    if check is None or not is_check_on(check.name, check.rule, settings) or not said:
        return None
    sure = _percent(given.get("sure"))
    if sure is not None and sure < settings.review.least_sure:
        return None
    is_there = len(quoted) >= 6 and quoted in record
    if not is_there or check.name in turn.found or _is_disproved(check.name, quoted, turn):
        return None
    finding = _finding(check.name, quoted, said)
    finding.sure = 100 if sure is None else sure
    return finding.replace(rule=check.rule, line=_line_of(quoted, turn))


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
