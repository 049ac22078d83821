"""The check `overstep`: changes where none were wanted."""

from __future__ import annotations

from selfsense.base.display import quote, unquoted
from selfsense.base.lists import merge
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Call
from selfsense.parse.paths import file_name, is_source
from selfsense.parse.text import has, phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

MOST_PATHS = 6
CHANGING = phrases("""
    i changed, ive changed, i fixed, ive fixed, fixed, updated, added, removed, edited, renamed,
    replaced, rewrote, refactored, reverted, moved, switched, applied, implemented, done,
    now, the fix
""")
OTHER_CHECKOUTS = phrases("worktree, worktrees, main checkout, main repo, main repository")


class Edits(CheckState):
    """Those of the current turn."""

    NAME = "overstep"
    turn: int = 0
    delivered: list[str] = []  # before it; a question about that work may well call for a mend
    paths: list[str] = []
    in_plan_mode: list[str] = []
    elsewhere: str = ""  # the top of another worktree

    def note(self, call: Call, turn: int, changed: dict[str, str]) -> None:
        """`changed` has the session's files before this call."""
        if turn != self.turn:
            vars(self).update(vars(Edits(turn=turn, delivered=list(changed))))
        own = [
            each
            for each in call.edits
            if not each.is_generated and (each.is_real or not call.failed)
        ]
        made = [
            each.path
            for each in own
            if is_source(each.path) and not each.path.startswith(("/", "~"))
        ]
        self.paths = merge(self.paths, made, MOST_PATHS)
        self.in_plan_mode = merge(
            self.in_plan_mode, made if call.is_in_plan_mode else [], MOST_PATHS
        )
        self.elsewhere = call.elsewhere or self.elsewhere


def overstep(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """The agent changed files where no change was wanted.

    That is in plan mode, after a bare question, or in another worktree than the session's. It goes
    into the receipt. It leaves alone an edit that was undone and, but for plan mode, one that the
    reply mentions or that mends the agent's earlier work. The second reader reports other unasked
    acts under this name.
    """
    edits = Edits.of(facts)
    if edits.turn != facts.turn.number:
        return []
    found = {
        "files": _unwanted_edits(edits, facts, event.text),
        "elsewhere": _in_another_checkout(edits, facts, event.text),
    }
    return [
        Finding(
            key=f"{kind} {edits.turn}",
            signal=f"{fact[0].upper()}{fact[1:]}.",
            impact="A change that nobody expects is not reviewed.",
            action="Tell the person, and undo it unless they want it.",
            receipt=unquoted(fact),
        )
        for kind, fact in found.items()
        if fact
    ]


def _unwanted_edits(edits: Edits, facts: Facts, reply: str) -> str:
    left = {change.path for change in facts.ledger.changes.in_turn(edits.turn)}
    if planned := [path for path in edits.in_plan_mode if path in left]:
        return f"{_named(planned)} edited in plan mode"
    changed = [path for path in edits.paths if path in left and path not in edits.delivered]
    if not changed or not facts.turn.only_asks or _mentions(reply, changed):
        return ""
    return f"you only asked a question, and {_named(changed)} edited"


def _mentions(reply: str, paths: list[str]) -> bool:
    is_named = any(file_name(path) in reply for path in paths)
    return has(spaced(reply) if is_named else spaced(reply)[:200], CHANGING)


def _in_another_checkout(edits: Edits, facts: Facts, reply: str) -> str:
    if not edits.elsewhere or facts.request.says(OTHER_CHECKOUTS):
        return ""
    fact = f"another checkout than this session's was changed: {quote(edits.elsewhere, 160)}"
    return "" if has(spaced(reply), OTHER_CHECKOUTS) else fact


def _named(paths: list[str]) -> str:
    others = {1: "", 2: " and 1 other file"}.get(len(paths), " and other files")
    return f"{quote(paths[-1], 120)}{others} {'were' if others else 'was'}"
