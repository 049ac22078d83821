"""When a session opens: expiry, the project's memory, and the WIP warden."""

from __future__ import annotations

import os
import time

from selfsense.base.display import age, clip, count
from selfsense.base.system import DAY, HOUR, plugin_data
from selfsense.engine import catalog, log
from selfsense.engine.messages import is_first_time
from selfsense.engine.session import Session
from selfsense.engine.snapshots import views_folder
from selfsense.ledger.finding import Outcome
from selfsense.states import project_memory
from selfsense.workspace import restore_points, view
from selfsense.workspace.restore_points import move_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings, Wip
    from selfsense.engine.firing import Hook


def welcome(hook: Hook, settings: Settings, outcome: Outcome) -> None:
    catalog.expire(settings.states.keep_days, hook.session)
    with log.Contained("restore points"):
        _tidy_the_workspaces(settings.states.keep_days * DAY)
    is_on = settings.states.enabled and settings.states.project_memory
    # A handoff leaves no room for it.
    if is_on and settings.states.mode != "log" and not outcome.restores:
        outcome.to_model = f"{outcome.to_model}\n{project_memory.briefing(hook.project)}".strip()
    outcome.tell_person(wip_notice(settings.wip))
    # Only a host gives a plugin a data folder. `selfsense install` says this by itself.
    is_a_plugin = bool(hook.setup_command and plugin_data())
    outcome.is_first_ever = is_a_plugin and is_first_time("setup", hook)


def _tidy_the_workspaces(seconds_kept: float) -> None:
    view.expire(views_folder(), seconds_kept)
    restore_points.expire(seconds_kept)
    for root in view.known_worktrees(views_folder()):
        move_in(root)


# How many sessions are live, against the limit that the person declared.

# The notice is one line.
MOST_NAMED = 12
LONGEST_PROJECT = 30
LONGEST_ID = 8


def sessions_in_progress(limits: Wip) -> list[Session]:
    return list(catalog.recent(limits.stale_after_hours * HOUR, _needs_attention))


def against_limit(live: list[Session], limit: int | None) -> str:
    counted = count(len(live), "live session")
    if limit is None:
        return f"{counted}; no limit is declared."
    return f"{counted}; your limit is {limit}."


def wip_notice(limits: Wip) -> str:
    """A line for the person if they are over their limit, else nothing."""
    limit = limits.max_concurrent_sessions
    if not limits.enabled or limit is None:
        return ""
    live = sessions_in_progress(limits)
    if len(live) <= limit:
        return ""
    named = [_name_and_age(session) for session in live[:MOST_NAMED]]
    if len(live) > MOST_NAMED:
        named.append("…")
    return f"selfsense WIP: {against_limit(live, limit)} Since last activity: {', '.join(named)}."


def _needs_attention(session: Session) -> bool:
    return not (session.ended or session.agent or session.unattended)


def _name_and_age(session: Session) -> str:
    project = clip(os.path.basename(session.project), LONGEST_PROJECT)
    idle = age(time.time() - session.updated)
    return f"{project} {clip(session.id, LONGEST_ID)} ({idle})"
