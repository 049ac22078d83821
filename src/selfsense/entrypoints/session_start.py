"""When a session opens: expiry, the project's memory, the WIP warden, and a first word."""

from __future__ import annotations

from selfsense.base.system import plugin_data
from selfsense.engine import catalog, log
from selfsense.engine.snapshots import views_folder
from selfsense.entrypoints import notices, project_memory
from selfsense.ledger.finding import Outcome
from selfsense.views import wip
from selfsense.workspace import old_restore_points, restore_points, view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.hosts.hook import Hook


def welcome(hook: Hook, settings: Settings, outcome: Outcome) -> None:
    catalog.expire(settings.states.keep_days, hook.session)
    with log.Contained("restore points"):
        _tidy_the_workspaces(settings.states.keep_days * catalog.SECONDS_PER_DAY)
    if settings.states.enabled and settings.states.project_memory and settings.states.mode != "log":
        outcome.to_model = f"{outcome.to_model}\n{project_memory.briefing(hook.project)}".strip()
    outcome.tell_person(wip.notice(settings.wip))
    # Only a host gives a plugin a data folder. `selfsense install` says this by itself.
    is_a_plugin = bool(hook.setup_command and plugin_data())
    outcome.is_first_ever = is_a_plugin and notices.is_first_time("setup", hook)


def _tidy_the_workspaces(seconds_kept: float) -> None:
    view.expire(views_folder(), seconds_kept)
    restore_points.expire(seconds_kept)
    for root in view.known_worktrees(views_folder()):
        old_restore_points.move_in(root)
