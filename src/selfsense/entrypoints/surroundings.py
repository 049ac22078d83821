"""What a live hook adds to the events: the rule files, git's view, and a subagent's parent."""

from __future__ import annotations

from selfsense.base import env_files
from selfsense.base.lists import contains_any, merge
from selfsense.base.masking import use_fingerprints
from selfsense.base.repository import repository_root
from selfsense.config.settings import loosened_guards
from selfsense.engine import log, snapshots
from selfsense.engine.session import Session
from selfsense.engine.step import inherit
from selfsense.entrypoints import rule_files
from selfsense.entrypoints.looks import Looks
from selfsense.ledger.events import Calls, Delegated, End, Event, Intent, Prompt, Reply, Start
from selfsense.parse.call import Call
from selfsense.rules.rule import HouseRules, Instructions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.hosts.hook import Hook


def recall_secrets(hook: Hook, session: Session) -> None:
    """Before the payload is read, since a call is masked as it is read."""
    if hook.agent and not session.facts.activity.calls:
        _inherit(hook, session)
    env_files.add(session.cursor.get("looks", {}).get("env_files", []))
    use_fingerprints(session.facts.passwords)


def complete(
    events: list[Event], hook: Hook, session: Session, settings: Settings
) -> tuple[list[Event], list[str]]:
    """Returns the events, and whatever is wrong with the rule files or the looks."""
    if (hook.forked_from or hook.forked_at is not None) and not session.facts.turn.number:
        with log.Contained("fork"):
            _take_over_from_parent(hook, session)
    news: list[Instructions] = []
    problems: list[str] = []
    with log.Contained("rule files"):
        if not (hook.agent and _inherit(hook, session)):
            news, problems = rule_files.news(events, hook, session)
        rule_files.unmask(hook, session)
    known = HouseRules.of(session.facts)
    from_files = news[0].rules if news else known.from_files
    has_rules = bool(from_files or known.given)
    rule_files.conceal([call for event in events for call in _calls_in(event)], from_files)
    looks = Looks(hook, session, settings)
    with log.Contained("look"):
        events = looks.before(events) + events
    for event in events:
        with log.Contained("surroundings"):
            _add_surroundings(event, looks, has_rules)
    if hook.keeps_folder:
        session.cursor["folder"] = hook.folder
    return [*news, *events], problems + looks.problems


def _calls_in(event: Event) -> list[Call]:
    if isinstance(event, Intent):
        return [event.call]
    return event.calls if isinstance(event, Calls) else []


def _add_surroundings(event: Event, looks: Looks, has_rules: bool) -> None:
    hook, session = looks.hook, looks.session
    if isinstance(event, (Start, Prompt, Reply)) and repository_root(hook.project):
        _note_branch(session, looks.branch())
    if isinstance(event, (Calls, Delegated)):
        _after_calls(event.calls, hook, session, has_rules)
    elif isinstance(event, Intent) and not event.done:
        _before_call(event, looks, has_rules)
    elif isinstance(event, Reply):
        from selfsense.workspace import cited_files

        cited_files.add_to(event, [hook.project, hook.folder])
    elif isinstance(event, (Start, Prompt)):
        _add_what_is_on_disk(event, hook, session)


def _note_branch(session: Session, branch: str) -> None:
    if branch:
        session.branches = merge(session.branches, [branch], 20)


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

        project_memory.note_turn(session.facts, session.project, session.id)


def _take_over_from_parent(hook: Hook, session: Session) -> None:
    """If the host does not name the parent, it is the project's session that is nearest in size."""
    from selfsense.engine import catalog

    def distance(other: Session) -> int:
        return abs(other.facts.context.tokens - hook.forked_at) if hook.forked_at else 0

    others = [each for each in catalog.recent() if each.id != session.id and not each.agent]
    here = [each for each in others if each.project == session.project and each.facts.turn.number]
    if hook.forked_from:
        here = [each for each in others if each.id == hook.forked_from]
    if here:
        session.take_over(min(here, key=distance))


def _add_what_is_on_disk(event: Start | Prompt, hook: Hook, session: Session) -> None:
    from selfsense.states import project_memory

    session.demoted = project_memory.read(hook.project).demoted()
    if hook.route and (isinstance(event, Start) or "route" not in session.cursor):
        session.cursor["route"] = hook.route().stored()
    if isinstance(event, Prompt):
        from selfsense.rules import sources

        listed = hook.instructions(hook.project).at_start()
        imported = session.cursor.get("rules", {}).get("imported", [])
        event.written = sources.already_in(listed + imported, hook.memory_folder, event.text)


def _before_call(event: Intent, looks: Looks, has_rules: bool) -> None:
    call, hook = event.call, looks.hook
    call.attended = bool(hook.attended) and hook.can_ask
    may_destroy = bool(call.hazards) or _may_replace_a_file(call)
    if not has_rules and not may_destroy:
        return
    from selfsense.workspace.places import Whereabouts

    where = Whereabouts(call, hook.folder or hook.project, hook.project)
    call.places = where.places()
    if may_destroy:
        event.loss = looks.loss_by(where)


def _may_replace_a_file(call: Call) -> bool:
    if call.command:
        return call.writes == "anything"
    return any(edit.kind != "change" for edit in call.edits)


def _after_calls(calls: list[Call], hook: Hook, session: Session, has_rules: bool) -> None:
    """The host names the folder, and git the branch, as they are after the calls."""
    for call in calls:
        call.attended = bool(hook.attended) and hook.can_ask
    began_in = session.cursor.get("folder") or hook.project
    acting = [call for call in calls if _place_matters(call, began_in != hook.project)]
    if not has_rules or not acting:
        return
    from selfsense.workspace.places import Whereabouts, may_have_switched

    is_branch_known = not any(map(may_have_switched, acting))
    for call in acting:
        call.places = Whereabouts(call, began_in, hook.project).places(is_branch_known)


def _place_matters(call: Call, began_elsewhere: bool) -> bool:
    """Most commands stay in the project and need no branch, and a hook has no time to spare."""
    if call.edits or (call.command and began_elsewhere):
        return True
    return contains_any(call.command, ("git", "gh ", "cd ", "pushd "))


def _inherit(hook: Hook, session: Session) -> bool:
    try:
        parent = snapshots.read(snapshots.Snapshot(hook.session).path)
    except (OSError, ValueError, snapshots.NewerFormat):
        return False
    inherit(session.facts, parent.facts)
    session.demoted = parent.demoted
    return True
