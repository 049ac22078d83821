"""`selfsense restore`."""

from __future__ import annotations

import difflib
import os
import shlex
import time
from argparse import Namespace
from dataclasses import dataclass, field

from selfsense.base.console import REFUSED, Unusable, say
from selfsense.base.display import age, count, without_controls
from selfsense.base.repository import repository_root
from selfsense.commands.current import brought_up_to_date
from selfsense.commands.options import command, flag, option
from selfsense.engine.catalog import WORKED, sessions_marked
from selfsense.engine.session import Session
from selfsense.ledger.events import HAPPENED
from selfsense.workspace import contents, paths, restoring
from selfsense.workspace.restore_points import Entry
from selfsense.workspace.restoring import Saved


@command(
    "restore",
    option("paths", nargs="*", metavar="PATH"),
    flag("--diff", "Show what would come back, and change nothing."),
    flag("--all", "List every saved version, lost or not."),
    option("--from", "Bring back that version.", dest="version", metavar="ID"),
    option("--loss", "Bring back the files that a message named.", metavar="ID"),
)
def run(options: Namespace) -> int:
    """Bring back uncommitted work of yours that was lost. With no path, list it."""
    # A rewind fires no hook, so no look may have seen what it took.
    for session in _open_sessions() if not options.paths else []:
        brought_up_to_date(session, notes_losses=True)
    answer = answer_to(options.paths, options.diff, options.all, options.version, options.loss)
    if answer.lines:
        say("\n".join(answer.lines))
    for refusal in answer.refusals:
        say(f"selfsense: {refusal}", err=True)
    return REFUSED if answer.refusals else 0


def _open_sessions() -> list[Session]:
    return [each for each in sessions_marked(WORKED, ".") if not each.ended][:MOST_SESSIONS]


# What `selfsense restore` does and says. It needs no library.

SHOWN_ID = 10
MOST_LISTED = 50
MOST_SESSIONS = 4
NOTHING_LOST = (
    "No restore point here holds lost work of yours. "
    "`selfsense restore --all` lists every saved version."
)
NO_REPOSITORY = "this is in no git repository, so there are no restore points."


@dataclass
class Answer:
    lines: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


def answer_to(
    named: list[str],
    only_diff: bool,
    everything: bool,
    version: str | None,
    loss: str | None = None,
) -> Answer:
    """Raises Unusable or OSError."""
    places = [paths.on_disk(name, follows_link=False) for name in named]
    worktrees = restoring.near([paths.on_disk("."), *places])
    if not worktrees and not named and repository_root(".") is None:
        raise Unusable(NO_REPOSITORY)
    if everything:
        return Answer(_every_version(_versions_of(worktrees, places)))
    if loss:
        return _bring_back(_of_loss(loss, worktrees), only_diff, Answer())
    if version:
        return _bring_back(_with_id(version, _versions_of(worktrees, places)), only_diff, Answer())
    return _of_paths(named, worktrees, only_diff)


def _of_paths(named: list[str], worktrees: list[Saved], only_diff: bool) -> Answer:
    found = Answer()
    if named:
        chosen = [each for name in named for each in _meant_by(name, worktrees, found)]
    else:
        chosen = [(saved, entry) for saved in worktrees for entry in saved.lost_in(saved.root)]
        if not chosen or not only_diff:
            return Answer(_listing(chosen))
    return _bring_back(chosen, only_diff, found)


def _bring_back(chosen: list[tuple[Saved, Entry]], only_diff: bool, found: Answer) -> Answer:
    for saved, entry in chosen:
        try:
            found.lines += _diff(saved, entry) if only_diff else [_restore(saved, entry)]
        except (Unusable, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            found.refusals.append(f"{_name(saved, entry)} was not restored: {cause}.")
    return found


def _meant_by(name: str, worktrees: list[Saved], found: Answer) -> list[tuple[Saved, Entry]]:
    as_written = os.path.normpath(os.path.join(paths.on_disk("."), name))
    for place in (as_written, paths.on_disk(name, follows_link=False), paths.on_disk(name)):
        for saved in sorted(worktrees, key=lambda each: -len(each.root)):
            if entry := saved.best_for(paths.relative(place, saved.root)):
                return [(saved, entry)]
    lost = [(saved, entry) for saved in worktrees for entry in saved.lost_in(place)]
    if lost:
        return _lost_in_a_folder(lost, found)
    what = "nothing has been lost in" if os.path.isdir(name) else "nothing is saved for"
    shown = "this folder" if name == "." else without_controls(name)
    found.refusals.append(f"{what} {shown}. `selfsense restore` lists what can be brought back.")
    return []


def _lost_in_a_folder(lost: list[tuple[Saved, Entry]], found: Answer) -> list[tuple[Saved, Entry]]:
    """What they have deleted themselves stays deleted, unless there is nothing else."""
    meant = [pair for pair in lost if pair[1].loss] or [pair for pair in lost if pair[1].by_agent]
    chosen = []
    for saved, entry in meant or lost:
        if saved.has_changed_since(entry):
            name = _name(saved, entry)
            found.lines.append(f"{name} has changed since, and was left. Name it to restore it.")
        else:
            chosen.append((saved, entry))
    return chosen


def _of_loss(loss: str, worktrees: list[Saved]) -> list[tuple[Saved, Entry]]:
    """Just the files that one message has told of."""
    found = [
        (saved, entry)
        for saved in worktrees
        for entries in saved.by_path.values()
        for entry in entries
        if entry.loss == loss.lower()
    ]
    if not found:
        raise Unusable(
            f"{without_controls(loss)} is no loss of this repository, or its copies have expired. "
            "`selfsense restore` lists what can be brought back."
        )
    return found


def _versions_of(worktrees: list[Saved], places: list[str]) -> list[tuple[Saved, Entry]]:
    return [
        (saved, entry)
        for saved in worktrees
        for path, entries in sorted(saved.by_path.items())
        if not places or any(paths.is_within(saved.absolute(path), place) for place in places)
        for entry in {each.id: each for each in entries}.values()
    ]


def _with_id(start: str, versions: list[tuple[Saved, Entry]]) -> list[tuple[Saved, Entry]]:
    found = [pair for pair in versions if pair[1].id.startswith(start.lower())]
    if len(found) != 1 or len(start) < 4:
        raise Unusable(
            f"{without_controls(start)} does not name one saved version. "
            "`selfsense restore --all` lists them; give more of its id, or its path too."
        )
    return found


def _every_version(versions: list[tuple[Saved, Entry]]) -> list[str]:
    rows = []
    for saved, entry in versions:
        whose = "yours" if entry.is_theirs else "not yours"
        untouched = [each.id for each in saved.by_path[entry.path] if each.is_as_they_left_it]
        if entry.is_theirs and untouched and entry.id not in untouched:
            whose = "yours with later edits"
        size = _size(saved.points.content(entry.id) or b"")
        rows.append(
            f"{entry.id[:SHOWN_ID]}  {_name(saved, entry)}  ({whose}, {_ago(entry)}, {size})"
        )
    if not rows:
        return ["Nothing is saved."]
    return [*rows, "", "To bring one back: selfsense restore --from ID"]


def _listing(lost: list[tuple[Saved, Entry]]) -> list[str]:
    if not lost:
        return [NOTHING_LOST]
    latest_first = sorted(lost, key=lambda pair: (not pair[1].by_agent, -pair[1].at))
    rows = [f"  {_name(*pair)}  ({_story(*pair)})" for pair in latest_first[:MOST_LISTED]]
    if len(lost) > MOST_LISTED:
        rows.append(f"  and {len(lost) - MOST_LISTED:,} more; `--all` lists them")
    advice = "`selfsense restore PATH` brings back a file or a folder. `--diff` shows it first."
    return ["These can be brought back:", *rows, "", advice]


def _story(saved: Saved, entry: Entry) -> str:
    by = " by a call of the agent's" if entry.by_agent else ""
    size = _size(saved.points.content(entry.id) or b"")
    return f"{size}; {HAPPENED.get(entry.lost, 'lost')}{by} {_ago(entry)}"


def _restore(saved: Saved, entry: Entry) -> str:
    name = _name(saved, entry)
    if saved.is_there(entry):
        return f"{name} already has that content. `--all` lists its other versions."
    replaced = saved.restore(entry)
    done = f"Restored {name} ({_size(saved.content(entry))})."
    if replaced is None:
        return done
    undo = ["selfsense", "restore", "--from", replaced.id[:SHOWN_ID]]
    path = (
        [os.path.join(".", name) if name.startswith("-") else name] if "\ufffd" not in name else []
    )
    return f"{done} What it replaced is saved: {shlex.join(undo + path)}"


def _diff(saved: Saved, entry: Entry) -> list[str]:
    name = _name(saved, entry)
    now, _ = saved.present(entry) or (b"", 0)
    then = saved.content(entry)
    if contents.is_binary(now) or contents.is_binary(then):
        return [f"{name}: {count(len(then), 'byte')} would come back in place of {len(now):,}."]
    old, new = (each.decode("utf-8", "replace").splitlines() for each in (now, then))
    shown = difflib.unified_diff(old, new, f"{name} (now)", f"{name} (restored)", lineterm="")
    return list(shown) or [f"{name}: no line would change."]


def _size(content: bytes) -> str:
    if contents.is_binary(content):
        return count(len(content), "byte")
    return count(len(content.splitlines()), "line")


def _ago(entry: Entry) -> str:
    return f"{age(time.time() - entry.at)} ago"


def _name(saved: Saved, entry: Entry) -> str:
    return without_controls(os.path.relpath(saved.absolute(entry.path), paths.on_disk(".")))
