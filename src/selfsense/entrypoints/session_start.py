"""When a session opens: expiry, the project's memory, the WIP warden, and a word about setup."""

from __future__ import annotations

from selfsense.base import libraries
from selfsense.entrypoints import notices, project_memory
from selfsense.store import catalog, sessions
from selfsense.views import wip
from selfsense.workspace import view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.hosts.hook import Hook
    from selfsense.model.outcome import Outcome


def welcome(hook: Hook, settings: Settings, outcome: Outcome) -> None:
    catalog.expire(settings.states.keep_days, hook.session)
    view.expire(sessions.views_folder(), settings.states.keep_days * catalog.SECONDS_PER_DAY)
    if settings.states.enabled and settings.states.project_memory and settings.states.mode != "log":
        outcome.to_model = f"{outcome.to_model}\n{project_memory.briefing(hook.project)}".strip()
    outcome.tell_person(wip.notice(settings.wip))
    if (
        hook.setup_command
        and notices.is_first_time("setup", hook)
        and not libraries.ask("interpreter")
    ):
        outcome.tell_person(
            f"selfsense is watching. {hook.setup_command} installs the libraries that the report "
            "and some commands need."
        )
