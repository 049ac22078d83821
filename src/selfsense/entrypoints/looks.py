"""When a live hook looks at the working tree, and what it keeps between looks."""

from __future__ import annotations

import os
import time

from selfsense.base import env_files, files
from selfsense.base.lists import merge
from selfsense.base.repository import repository_root
from selfsense.engine import snapshots
from selfsense.engine.session import Session
from selfsense.ledger.events import (
    Calls,
    Event,
    Intent,
    Look,
    Loss,
    LostFile,
    Prompt,
    Reply,
    Start,
    Wake,
)
from selfsense.parse.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.hosts.hook import Hook
    from selfsense.workspace.places import Whereabouts
    from selfsense.workspace.watch import Watch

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
        calls = [call for event in events if isinstance(event, Calls) for call in event.calls]
        is_new_turn = any(isinstance(event, (Start, Prompt, Wake)) for event in events)
        began = self._take_beginning() if calls or is_new_turn else None
        places = self._places(is_new_turn)
        if not self.notes.get("roots") and not any(map(repository_root, places)):
            return []
        ends_turn = any(isinstance(event, Reply) for event in events)
        found: list[Event] = []
        if writing := list(filter(_may_have_written, calls)):
            found += self._after(writing, began, places)
            self._mark_watched(events)
        if is_new_turn or (ends_turn and self.notes.get("owed")) or self._has_read_news(calls):
            found += self._at_rest(places, is_new_turn)
        elif calls and self._is_unwatched(places[-1]):
            self._watch().at_rest(self._watch().cover(places), is_new_turn=False)
        self._keep_notes()
        for event in found:
            if isinstance(event, Look):
                event.ends_turn = ends_turn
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

    def _mark_watched(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Intent) and event.done:
                event.is_watched = bool(self._watch().roots) and not self.problems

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
        from selfsense.workspace.permitted import is_given_up

        return is_given_up(self.session.facts, lost)

    def _marker(self) -> str:
        return (
            snapshots.shell_file(self.hook.session, BEGAN)
            or f"{snapshots.stem(self.hook.session)}.{BEGAN}"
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
