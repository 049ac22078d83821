"""The session's life and the size of its context."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Compaction, End, Interrupt, Start, Usage, Wake
    from selfsense.engine.session import Session


def start(session: Session, event: Start, settings: Settings) -> None:
    session.ended = False


def end(session: Session, event: End, settings: Settings) -> None:
    session.ended = True


def wake(session: Session, event: Wake, settings: Settings) -> None:
    session.aside, session.ended = event.aside, False


def interrupt(session: Session, event: Interrupt, settings: Settings) -> None:
    session.turn["interrupted"] = True


def usage(session: Session, event: Usage, settings: Settings) -> None:
    session.host_window = event.window or session.host_window
    session.compacted_at = event.compacted_at or session.compacted_at
    if event.tokens:
        session.tokens, session.measured = event.tokens, True
    elif not session.measured:
        session.tokens += event.estimated


def compaction(session: Session, event: Compaction, settings: Settings) -> None:
    session.compactions += 1
    session.tokens, session.compacted_at = 0, event.compacted_at or session.compacted_at
    session.restore = settings.states.enabled and settings.states.restore_after_compaction
    # Looking again at what the summary dropped is no loop.
    session.streaks = [streak for streak in session.streaks if streak["status"] == "failed"]
