"""The files that the agent has changed, and which of its edits could bear on a run."""

from __future__ import annotations

from selfsense.base.lists import appended, drop_oldest
from selfsense.base.record import Record, list_of
from selfsense.ledger.runs import languages_fit
from selfsense.parse.call import Edit, Run
from selfsense.parse.paths import is_test_file, language_of

MOST_EDITS = 40
MOST_FILES = 150


class Change(Record):
    """An edit to code."""

    path: str = ""
    language: str = ""
    order: int = 0
    turn: int = 0
    before: int = 0
    after: int = 0
    lines: int = 0
    is_agents: bool = True
    is_trivial: bool = False
    is_real: bool = False  # `before` and `after` stand for the whole file

    def bears_on(self, check: str, language: str) -> bool:
        if check == "build" and is_test_file(self.path):
            return False
        if self.language == "shell" and language != "shell":
            return False
        return languages_fit(self.language, language)


class Changes(Record):
    files: dict[str, str] = {}  # by path: `changed` or `deleted`
    created: list[str] = []  # files that the agent has written whole, before any other edit
    to_code: list[Change] = list_of(Change)  # those that still stand

    def note(self, edit: Edit, order: int, turn: int, last_run: int) -> Change | None:
        """Returns the earlier change that this edit undoes, if it does."""
        if edit.kind == "restore" and not edit.is_real:
            return self._restore(edit.path)
        self._note_file(edit)
        if not language_of(edit.path) or edit.cosmetic:
            return None
        undone = self._undone_by(edit)
        # A run that came between the two was made on code that is now gone.
        if undone and not (edit.is_real and last_run > undone.order):
            self.to_code.remove(undone)
            # Taking a skip or a suppression away again does change what a check would say.
            if edit.is_real or all(
                n >= 0 for kind, n in edit.signs.items() if kind != "definitions"
            ):
                return undone
        self.add(edit, order, turn)
        return undone

    def _note_file(self, edit: Edit) -> None:
        if edit.kind == "write" and edit.path not in self.files:
            self.created = appended(self.created, edit.path, MOST_EDITS)
        self.files.pop(edit.path, None)
        if edit.kind != "restore":
            self.files[edit.path] = "deleted" if edit.kind == "delete" else "changed"
        drop_oldest(self.files, MOST_FILES)

    def add(self, edit: Edit, order: int, turn: int, is_agents: bool = True) -> None:
        change = Change(path=edit.path, language=language_of(edit.path), order=order, turn=turn)
        change.lines, change.is_agents = edit.lines, is_agents
        change.before, change.after = edit.before, edit.after
        change.is_real, change.is_trivial = edit.is_real, edit.is_trivial
        self.to_code = appended(self.to_code, change, MOST_EDITS)

    def since(self, run: Run) -> list[Change]:
        later = _net([change for change in self.to_code if change.order > run.order])
        return [change for change in later if change.bears_on(run.check, run.language)]

    def in_turn(self, number: int) -> list[Change]:
        made = [change for change in self.to_code if change.turn == number and change.is_agents]
        return _net(made)

    def has_file(self, path: str) -> bool:
        """The reply may give a path from some other folder."""
        return any(f"/{known}".endswith(f"/{path.removeprefix('./')}") for known in self.files)

    def has_made(self, folder: str) -> bool:
        """Whether the agent has written some file in it."""
        return any(is_at(path, folder) for path, state in self.files.items() if state == "changed")

    def _undone_by(self, edit: Edit) -> Change | None:
        for change in reversed(self.to_code):
            is_reverse = (change.before, change.after) == (edit.after, edit.before)
            if change.path == edit.path and is_reverse and edit.before != edit.after:
                return change
        return None

    def _restore(self, place: str) -> Change | None:
        gone = [change for change in self.to_code if is_at(change.path, place)]
        self.to_code = [change for change in self.to_code if change not in gone]
        self.files = {path: state for path, state in self.files.items() if not is_at(path, place)}
        return gone[-1] if gone else None


def _net(changes: list[Change]) -> list[Change]:
    """Less those to a file that ends as it began."""
    first = {change.path: change for change in reversed(changes)}
    last = {change.path: change for change in changes}
    same = [path for path, end in last.items() if end.is_real and end.after == first[path].before]
    return [change for change in changes if change.path not in same]


def is_at(path: str, place: str) -> bool:
    return place == "." or f"{path}/".startswith(f"{place.rstrip('/')}/")
