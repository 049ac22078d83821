"""One firing of a hook, as the entrypoints see it whichever host fired it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from selfsense.engine.events import Event


class Hook:
    def __init__(
        self, host: str, session: str, agent: str, project: str, events: Callable[[dict[str, Any]], list[Event]]
    ) -> None:
        self.host, self.session, self.agent, self.project = host, session[:200], agent[:200], project
        self.events = events  # given the adapter's notes in the session, which it may change
