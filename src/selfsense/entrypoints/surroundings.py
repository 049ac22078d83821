"""What a live hook adds to the events: the rule files, git's view, and a subagent's parent."""

from __future__ import annotations

import os

from selfsense import __version__
from selfsense.base import files
from selfsense.config.load import loosened_guards
from selfsense.hosts.table import host_named
from selfsense.model.events import Calls, End, Instructions, Intent, Prompt, Reply, Start
from selfsense.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.session import Session
    from selfsense.hosts.hook import Hook
    from selfsense.model.call import Call
    from selfsense.model.events import Event

# Before these, the rule files are looked at again. A tool's hook cannot afford to.
OCCASIONS = (Start, Prompt, Intent)


def complete(events: list[Event], hook: Hook, session: Session) -> tuple[list[Event], list[str]]:
    """Returns the events, and whatever is wrong with the rule files if they have changed."""
    if (hook.forked_from or hook.forked_at is not None) and not session.facts.turn.number:
        _take_over_from_parent(hook, session)
    for event in events:
        _add_gits_view(event, hook, session)
        if isinstance(event, (Start, Prompt)):
            _add_what_is_on_disk(event, hook, session)
    if hook.agent and _inherit(hook, session):
        return events, []
    is_due = "rules" not in session.cursor or any(isinstance(each, OCCASIONS) for each in events)
    if not is_due or not events:
        return events, []
    return _with_rule_files(events, hook, session)


def about_the_settings(hook: Hook, events: list[Event]) -> str:
    is_due = any(isinstance(event, (Start, Prompt)) for event in events)
    if not is_due or not (note := loosened_guards(hook.project)):
        return ""
    from selfsense.entrypoints import notices

    return notices.once(note, hook)


def remember(session: Session, events: list[Event], settings: Settings) -> None:
    is_on = settings.states.enabled and settings.states.project_memory
    if is_on and any(isinstance(event, (Reply, End)) for event in events):
        from selfsense.entrypoints import project_memory

        project_memory.note_turn(session)


def keep_gate(hook: Hook, session: Session, events: list[Event]) -> None:
    """Tell the shell, which runs before each call, which calls Python must see."""
    path = sessions.gate_path(hook.session)
    if not hook.has_gate or hook.agent or path is None:
        return
    rules = session.facts.house_rules.in_force()
    stamp = files.digest(f"{__version__} {[(rule.key, rule.denies) for rule in rules]}")
    is_lost = any(isinstance(each, Intent) for each in events) and not os.path.exists(path)
    if session.cursor.get("gate") == stamp and not is_lost:
        return
    from selfsense.readers.house_rules.gate import script_for

    files.replace(path, script_for(rules).encode())
    session.cursor["gate"] = stamp


def _take_over_from_parent(hook: Hook, session: Session) -> None:
    """If the host does not name the parent, it is the project's session that is nearest in size."""
    from selfsense.store import catalog

    def distance(other: Session) -> int:
        return abs(other.facts.context.tokens - hook.forked_at) if hook.forked_at else 0

    others = [each for each in catalog.recent() if each.id != session.id and not each.agent]
    here = [each for each in others if each.project == session.project and each.facts.turn.number]
    if hook.forked_from:
        here = [each for each in others if each.id == hook.forked_from]
    if here:
        session.take_over(min(here, key=distance))


def _add_what_is_on_disk(event: Start | Prompt, hook: Hook, session: Session) -> None:
    from selfsense.store import projects

    session.demoted = projects.read(hook.project).demoted()
    if isinstance(event, Prompt):
        from selfsense.hosts import instructions

        listed = host_named(hook.host).instruction_files(hook.project)
        imported = session.cursor.get("rules", {}).get("imported", [])
        event.written = instructions.already_in(listed + imported, hook.memory_folder, event.text)


def _add_gits_view(event: Event, hook: Hook, session: Session) -> None:
    if isinstance(event, Start) and not session.facts.activity.calls:
        from selfsense.hosts import worktree

        listed = worktree.uncommitted(hook.project, [":/"], "--untracked-files=normal") or []
        event.changed = [worktree.relative(path, hook.project) for _, path in listed]
    elif isinstance(event, Calls):
        for call in event.calls:
            _add_setting(call, hook)
    elif isinstance(event, Intent) and not event.done:
        _add_setting(event.call, hook)
        if event.call.hazards:
            from selfsense.hosts.losses import loss_by

            event.loss = loss_by(event.call.command, hook.folder or hook.project, hook.project)


def _add_setting(call: Call, hook: Hook) -> None:
    call.attended = bool(hook.attended) and hook.can_ask
    if "git " in call.command:
        from selfsense.hosts import worktree

        call.branch = worktree.branch(hook.folder or hook.project)


def _inherit(hook: Hook, session: Session) -> bool:
    try:
        parent = sessions.read(sessions.Snapshot(hook.session).path)
    except (OSError, ValueError, sessions.NewerFormat):
        return False
    session.facts.inherit(parent.facts)
    session.demoted = parent.demoted
    return True


def _with_rule_files(
    events: list[Event], hook: Hook, session: Session
) -> tuple[list[Event], list[str]]:
    from selfsense.hosts import instructions

    known = session.cursor.get("rules", {})
    listed = host_named(hook.host).instruction_files(hook.project)
    harness = instructions.harness_files(hook.project)
    if instructions.stamp(harness + listed + known.get("imported", [])) == known.get("stamp"):
        return events, []
    if not known and not any(map(os.path.isfile, harness + listed)):
        session.cursor["rules"] = {"stamp": instructions.stamp([])}
        return events, []
    reading, imported = instructions.read(listed, hook.project)
    stamp = instructions.stamp(harness + listed + imported)
    session.cursor["rules"] = {"stamp": stamp, "imported": imported}
    return [Instructions(rules=reading.rules), *events], reading.problems
