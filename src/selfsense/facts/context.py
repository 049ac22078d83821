"""How large the working window is, and how much of it is used."""

from __future__ import annotations

from selfsense.base.record import Record
from selfsense.model.events import USUAL_WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.config.schema import Settings
    from selfsense.model.events import Compaction, Usage

    WindowSource = Literal["setting", "transcript", "compaction", "host", "assumed"]

OVERSHOOT = 1.05  # a host compacts a little after its limit


class Context(Record):
    tokens: int = 0
    measured: bool = False  # the host reports usage, so `tokens` is no estimate
    model: str = ""
    host_window: int = 0
    compacted_at: int = 0
    whole_session: int = 0  # the one window of a recorded session, learnt from all of it
    compactions: int = 0

    def note_usage(self, event: Usage) -> None:
        is_resized = event.window and self.host_window not in (0, event.window)
        if is_resized or (event.model and self.model not in ("", event.model)):
            self.compacted_at = 0  # which says nothing of another model's window
        self.model = event.model or self.model
        self.host_window = event.window or self.host_window
        self.compacted_at = event.compacted_at or self.compacted_at
        if event.tokens:
            self.tokens = event.tokens
            self.measured = True
        elif not self.measured:
            self.tokens += event.estimated

    def note_compaction(self, event: Compaction) -> None:
        self.compactions += 1
        self.tokens = 0
        self.compacted_at = event.compacted_at or self.compacted_at

    def window(self, settings: Settings) -> tuple[int, WindowSource]:
        """The size, and how it is known. A size that the session has outgrown is passed over."""
        if settings.states.context_window:
            return settings.states.context_window, "setting"
        if self._fits(self.whole_session):
            return self.whole_session, "transcript"
        if self._fits(self.compacted_at):
            return self.compacted_at, "compaction"
        if self._fits(self.host_window):
            return self.host_window, "host"
        large_enough = [size for size in USUAL_WINDOWS if size >= self.tokens]
        return min(large_enough, default=self.tokens), "assumed"

    @property
    def is_just_compacted(self) -> bool:
        return self.compactions > 0 and self.tokens == 0

    def is_assumed(self, settings: Settings) -> bool:
        size, source = self.window(settings)
        return source == "assumed" or (source == "transcript" and size in USUAL_WINDOWS)

    def used_share(self, settings: Settings) -> float:
        return min(1.0, self.tokens / self.window(settings)[0])

    def describe(self, settings: Settings) -> str:
        tokens = _thousands(self.tokens)
        if not self.measured:
            tokens = f"an estimated {tokens}"
        article = "an assumed" if self.is_assumed(settings) else "a"
        window = f"{article} {_thousands(self.window(settings)[0])} window"
        return (
            f"{self.used_share(settings):.0%} of the context is used ({tokens} tokens of {window})."
        )

    def _fits(self, size: int) -> bool:
        return size > 0 and self.tokens <= size * OVERSHOOT


def _thousands(tokens: int) -> str:
    return f"{round(tokens / 1000)}k"
