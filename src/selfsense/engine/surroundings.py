"""What a live hook adds to the events: the rule files, a look at git, and a subagent's parent."""

from __future__ import annotations

import os
import time

from selfsense.base import env_files, files
from selfsense.base.lists import contains_any, merge
from selfsense.base.masking import use_fingerprints
from selfsense.base.repository import repository_root
from selfsense.config.settings import loosened_guards
from selfsense.engine import log, rule_files, snapshots
from selfsense.engine.firing import shell_file
from selfsense.engine.session import Session
from selfsense.engine.step import inherit
from selfsense.ledger.events import (
    Calls,
    Delegated,
    End,
    Event,
    Intent,
    Look,
    Loss,
    LostFile,
    Prompt,
    Reply,
    Start,
    Wake,
    calls_in,
    has_one,
)
from selfsense.parse.call import Call
from selfsense.rules.rule import HouseRules, Instructions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.firing import Hook
    from selfsense.workspace.checkouts import Whereabouts
    from selfsense.workspace.watch import Watch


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
        events = rule_files.naming_what_is_missing(events, hook, session) + events
    known = HouseRules.of(session.facts)
    from_files = news[0].rules if news else known.from_files
    has_rules = bool(from_files or known.given)
    rule_files.conceal([call for event in events for call in _calls_in(event)], from_files)
    with log.Contained("runs"):
        _describe_runs(calls_in(events), hook, session, settings)
    looks = Looks(hook, session, settings)
    with log.Contained("look"):
        events = looks.before(events) + events
    for event in events:
        with log.Contained("surroundings"):
            _add_surroundings(event, looks, has_rules)
    session.facts.ledger.is_watched = bool(looks.notes.get("roots")) and not looks.problems
    if hook.keeps_folder:
        session.cursor["folder"] = hook.folder
    return [*news, *events], problems + looks.problems


def _describe_runs(calls: list[Call], hook: Hook, session: Session, settings: Settings) -> None:
    """Which of them the project has declared, and where each ran."""
    declared = {check: line for check, line in vars(settings.checks).items() if line}
    for call in calls:
        if declared and call.command and call.status != "refused":
            from selfsense.parse.declared import mark

            mark(call, declared)
        if call.runs:
            from selfsense.workspace.checkouts import Whereabouts

            began_in = session.cursor.get("folder") or hook.folder or hook.project
            Whereabouts(call, began_in, hook.project).place_runs()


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
        if isinstance(event, Calls):
            _note_where_and_when(event.calls, hook, session)
    elif isinstance(event, Intent) and not event.done:
        _before_call(event, looks, has_rules)
    elif isinstance(event, Reply):
        _at_the_reply(event, looks)
    elif isinstance(event, (Start, Prompt)):
        _add_what_is_on_disk(event, hook, session)


def _at_the_reply(reply: Reply, looks: Looks) -> None:
    from selfsense.workspace import citations

    hook, ledger = looks.hook, looks.session.facts.ledger
    roots = looks.notes.get("roots", [])
    heard = hook.heard or (lambda: citations.heard_in(hook.transcript))
    citations.look_up(reply, [hook.project, hook.folder], roots, heard)
    if roots and ledger.last_git > ledger.turn_began:
        from selfsense.workspace import commits
        from selfsense.workspace.view import ViewFile

        views = [ViewFile(snapshots.views_folder(), root, hook.session) for root in roots]
        commits.at_the_end(reply, views)


def _note_branch(session: Session, branch: str) -> None:
    if branch:
        session.branches = merge(session.branches, [branch], 20)


def about_the_settings(hook: Hook, events: list[Event]) -> str:
    is_due = has_one(events, Start, Prompt)
    if not is_due or not (note := loosened_guards(hook.project)):
        return ""
    from selfsense.engine.messages import told_once

    return told_once(note, hook)


def remember(session: Session, events: list[Event], settings: Settings) -> None:
    is_on = settings.states.enabled and settings.states.project_memory
    if is_on and has_one(events, Reply, End):
        from selfsense.states import project_memory

        project_memory.note_turn(session.facts, session.project, session.id)


def _take_over_from_parent(hook: Hook, session: Session) -> None:
    """If the host does not name the parent, it is the project's session that is nearest in size."""
    from selfsense.engine import catalog

    def distance(other: Session) -> int:
        return abs(other.facts.context.tokens - hook.forked_at) if hook.forked_at else 0

    def may_be_the_parent(other: Session) -> bool:
        is_meant = (
            other.id == hook.forked_from if hook.forked_from else other.project == session.project
        )
        return is_meant and other.id != session.id and not other.agent

    others = catalog.recent(wanted=may_be_the_parent)
    if here := [each for each in others if hook.forked_from or each.facts.turn.number]:
        session.take_over(min(here, key=distance))


def _add_what_is_on_disk(event: Start | Prompt, hook: Hook, session: Session) -> None:
    from selfsense.states import project_memory

    session.demoted = project_memory.read(hook.project).demoted()
    is_due = isinstance(event, Start) or hook.changes_route or "route" not in session.cursor
    if hook.route and is_due:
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
    may_push = "push" in call.command and "git" in call.command
    if not (has_rules or may_destroy or may_push):
        return
    from selfsense.workspace.checkouts import Whereabouts

    where = Whereabouts(call, hook.folder or hook.project, hook.project)
    call.places = where.places()
    if may_destroy:
        event.loss = looks.loss_by(where)
    if may_push:
        from selfsense.workspace import commits

        event.flaws = commits.before_a_push(where, snapshots.views_folder(), hook.session)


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
    from selfsense.workspace.checkouts import Whereabouts, may_have_switched

    is_branch_known = not any(map(may_have_switched, acting))
    for call in acting:
        call.places = Whereabouts(call, began_in, hook.project).places(is_branch_known)


def _note_where_and_when(calls: list[Call], hook: Hook, session: Session) -> None:
    """A subagent's calls reach its parent with this already on them."""
    began_in = session.cursor.get("folder") or hook.folder or hook.project
    for call in calls:
        call.is_in_plan_mode = hook.is_in_plan_mode
        leaves = began_in != hook.project or any(
            edit.path.startswith(("/", ".")) for edit in call.edits
        )
        if (call.edits and leaves) or call.commits:
            from selfsense.workspace.checkouts import Whereabouts

            call.elsewhere = Whereabouts(call, began_in, hook.project).other_worktree()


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


# When a live hook looks at the working tree, and what it keeps between looks.

# The file's time is that at which the first call of a batch began. The gate's shell makes it too.
BEGAN = "began"


class Looks:
    """Those of one hook."""

    def __init__(self, hook: Hook, session: Session, settings: Settings) -> None:
        self.hook = hook
        self.session = session
        self.settings = settings
        self.notes = session.cursor.setdefault("looks", {"since": time.time()})
        self.watch: Watch | None = None

    @property
    def problems(self) -> list[str]:
        return self.watch.problems if self.watch else []

    def branch(self) -> str:
        """The project's. Git is asked only if no look of this hook has seen it."""
        seen = self.watch.branches if self.watch else {}
        if branch := seen.get(repository_root(os.path.realpath(self.hook.project)) or ""):
            return branch
        from selfsense.workspace.checkouts import current_branch

        return current_branch(self.hook.project)

    def before(self, events: list[Event]) -> list[Event]:
        """What was found, to go in front of these events. Their calls get their real edits."""
        found = self._for(events)
        if any(isinstance(event, Intent) and not event.done for event in events):
            self._note_beginning()
        return found

    def loss_by(self, where: Whereabouts) -> Loss:
        from selfsense.workspace import guard

        loss = guard.loss_by(where, self._watch(), self.notes["since"])
        self.notes["roots"] = self._watch().roots
        return loss

    def _for(self, events: list[Event]) -> list[Event]:
        is_new_turn = has_one(events, Start, Prompt, Wake)
        began = self._take_beginning() if calls_in(events) or is_new_turn else None
        places = self._places(is_new_turn)
        if not self.notes.get("roots") and not any(map(repository_root, places)):
            return []
        found = self._look(events, began, places)
        self._keep_notes()
        for event in found:
            if isinstance(event, Look):
                event.ends_turn = has_one(events, Reply)
        return found

    def _look(self, events: list[Event], began: float | None, places: list[str]) -> list[Event]:
        calls, is_new_turn = calls_in(events), has_one(events, Start, Prompt, Wake)
        found: list[Event] = []
        if writing := list(filter(_may_have_written, calls)):
            found += self._after(writing, began, places)
        if (
            is_new_turn
            or (has_one(events, Reply) and self.notes.get("owed"))
            or self._has_read_news(calls)
        ):
            found += self._at_rest(places, is_new_turn)
        elif calls and self._is_unwatched(places[-1]):
            self._watch().at_rest(self._watch().cover(places), is_new_turn=False)
        return found

    def _is_unwatched(self, place: str) -> bool:
        root = repository_root(place)
        known = self.notes.get("roots", [])
        return root is not None and root not in known and os.path.realpath(root) not in known

    def _has_read_news(self, calls: list[Call]) -> bool:
        """The person has saved a file since the last look, and the agent may now write over it."""
        read = [call.path for call in calls if call.kind == "read" and call.status == "ok"]
        paths = [os.path.join(self.hook.project, path) for path in read if not os.path.isabs(path)]
        times = map(os.path.getmtime, filter(os.path.isfile, paths))
        return self.watch is None and any(each > self.notes.get("looked", 0) for each in times)

    def _places(self, is_new_turn: bool) -> list[str]:
        project = self.hook.project
        root = repository_root(project) if is_new_turn else None
        return [project, *(_submodules(root) if root else []), self.hook.folder or project]

    def _after(self, calls: list[Call], began: float | None, places: list[str]) -> list[Event]:
        watch = self._watch()
        watch.cover(places)
        began_in = self.session.cursor.get("folder") or self.hook.folder or watch.project
        return watch.after(calls, began, began_in)

    def _at_rest(self, places: list[str], is_new_turn: bool) -> list[Event]:
        watch = self._watch()
        watch.cover(places)
        watch.owes_a_look = False
        return watch.at_rest(watch.roots, is_new_turn)

    def _keep_notes(self) -> None:
        if self.watch is None:
            return
        self.notes["roots"] = self.watch.roots
        self.notes["looked"] = time.time()
        known = self.notes.get("env_files", [])
        self.notes["env_files"] = merge(known, self.watch.env_files, env_files.MOST_FILES)
        self.notes["owed"] = self.watch.owes_a_look

    def _watch(self) -> Watch:
        if self.watch is None:
            from selfsense.workspace.watch import Watch

            keeps_copies = self.settings.senses.restore_points
            self.watch = Watch(
                snapshots.views_folder(), self.hook.session, self.hook.project, keeps_copies
            )
            self.watch.roots = self.notes.get("roots", [])
            self.watch.made = self.session.facts.ledger.changes.files
            self.watch.last_look = self.notes.get("looked", 0.0)
            self.watch.is_given_up = self._is_given_up
        return self.watch

    def _is_given_up(self, lost: LostFile) -> bool:
        from selfsense.workspace.lost_work import is_given_up

        return is_given_up(self.session.facts, lost)

    def _marker(self) -> str:
        return (
            shell_file(self.hook.session, BEGAN) or f"{snapshots.stem(self.hook.session)}.{BEGAN}"
        )

    def _note_beginning(self) -> None:
        files.claim(self._marker())

    def _take_beginning(self) -> float | None:
        """Subagents share the one marker, so they leave it for each other."""
        try:
            began = os.stat(self._marker()).st_mtime
        except OSError:
            return self.notes.get("looked") if self.hook.agent else None
        if self.hook.agent:
            return max(began, float(self.notes.get("looked", 0)))
        files.remove(self._marker())
        return began


def _submodules(root: str) -> list[str]:
    from selfsense.workspace.checkouts import current_submodules

    return current_submodules(root)


def _may_have_written(call: Call) -> bool:
    """A subagent's calls have had their looks, but for any that it left owing."""
    if call.status == "refused" or call.kind == "own" or (call.kind == "edit" and call.failed):
        return False
    return call.writes != "nothing" or call.kind == "delegate"
