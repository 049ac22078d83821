"""How large the working window is, and how much of it is used."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.session import Session

USUAL_WINDOWS = (200_000, 400_000, 1_000_000, 2_000_000)


def working_window(session: Session, settings: Settings) -> tuple[int, str]:
    """The size, and its source: `setting`, `compaction`, `host` or `assumed`. A size that use has passed is wrong."""
    if settings.states.context_window:
        return settings.states.context_window, "setting"
    for size, source in ((session.compacted_at, "compaction"), (session.host_window, "host")):
        if size and session.tokens <= size * 1.05:
            return size, source
    return next((size for size in USUAL_WINDOWS if size >= session.tokens), session.tokens), "assumed"


def used_share(session: Session, settings: Settings) -> float:
    return min(1.0, session.tokens / working_window(session, settings)[0])


def describe_use(session: Session, settings: Settings) -> str:
    size, source = working_window(session, settings)
    tokens = f"{'' if session.measured else 'an estimated '}{round(session.tokens / 1000)}k"
    window = f"{'an assumed' if source == 'assumed' else 'a'} {round(size / 1000)}k window"
    return f"{used_share(session, settings):.0%} of the context is used ({tokens} tokens of {window})."
