"""One line for a host's status line: the context used, and the most serious open state."""

from __future__ import annotations

import os
import sys

from selfsense.config.settings import load
from selfsense.engine import snapshots
from selfsense.engine.session import Session, open_findings
from selfsense.ledger.events import Usage
from selfsense.ledger.turns import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.firing import Hook

GREEN = "32"
YELLOW = "33"
RED = "31"


def line(hook: Hook, data: bytes) -> str:
    session = _session(hook)
    settings, _ = load(session.project or hook.project)
    parts = [_their_line(data), _context(session.facts.context, settings), _worst_state(session)]
    if (chance := session.opinion_of_the_last_reply().objection) is not None:
        parts.append(f"reader's opinion: objection {chance}%")
    return " · ".join(filter(None, parts))


def _worst_state(session: Session) -> str:
    """Of two that are as serious, not the context, whose figure is there already."""
    found = sorted(open_findings(session), key=lambda each: (-each.rank, each.check == "context"))
    for worst in found[:1]:
        return _paint(f"⚠ {worst.check}", RED if worst.severity == "high" else YELLOW)
    doubts = [
        each for each in session.active.values() if each.self_check and not session.is_snoozed(each)
    ]
    return "".join(f"? {doubt.check}" for doubt in doubts[:1])


def _session(hook: Hook) -> Session:
    """As stored, with the figures that the host gives the status line. It is not saved."""
    try:
        session = snapshots.read(snapshots.Snapshot(hook.session).path)
    except (OSError, ValueError, snapshots.NewerFormat):
        session = Session()
    context = session.facts.context
    for event in hook.events({}):
        # Until the next reply, the host still gives the usage from before a compaction.
        if isinstance(event, Usage) and not context.is_just_compacted:
            # The hooks may have learnt that the window is larger.
            context.note_usage(event.replace(window=context.host_window or event.window))
    return session


def _context(context: Context, settings: Settings) -> str:
    used = context.used_share(settings)
    is_unsure = context.tokens > 0 and (not context.measured or context.is_assumed(settings))
    text = f"ctx ~{used:.0%}" if is_unsure else f"ctx {used:.0%}"
    if used >= settings.states.fatigue_high:
        return _paint(text, RED)
    if used >= settings.states.fatigue_low:
        return _paint(text, YELLOW)
    return _paint(text, GREEN)


def _their_line(data: bytes) -> str:
    """With `--after COMMAND`, the output of the status line that the user already had."""
    if sys.argv[2:3] == ["--after"] and sys.argv[3:]:
        import subprocess

        done = subprocess.run(sys.argv[3], shell=True, input=data, capture_output=True)
        return done.stdout.decode("utf-8", "replace").rstrip("\n")
    return ""


def _paint(text: str, colour: str) -> str:
    if os.environ.get("NO_COLOR"):
        return text
    return f"\x1b[{colour}m{text}\x1b[0m"
