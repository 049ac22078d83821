"""When a session opens: the housekeeping, the WIP warden, and a word about the libraries."""

from __future__ import annotations

import os

from selfsense.base import files, libraries
from selfsense.base.system import folder
from selfsense.store import catalog
from selfsense.views import wip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.hosts.hook import Hook
    from selfsense.model.outcome import Outcome


def welcome(hook: Hook, settings: Settings, outcome: Outcome) -> None:
    catalog.expire(settings.states.keep_days)
    outcome.tell_person(wip.notice(settings.wip))
    if hook.setup_command and _is_first_time(hook) and not libraries.ask("interpreter"):
        outcome.tell_person(
            f"selfsense is watching, on its default settings. {hook.setup_command} installs the "
            "libraries that HARNESS.md, the reservoir and the commands need."
        )


def _is_first_time(hook: Hook) -> bool:
    """Once headless and once at a terminal, so that a script does not use up the one telling."""
    marker = f"setup-{hook.attended is not False}"
    return files.claim(os.path.join(folder("state"), "told", marker))
