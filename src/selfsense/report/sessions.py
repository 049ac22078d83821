"""From transcripts to sessions and their projects. Nothing counts twice."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePath

from selfsense.base.display import printable
from selfsense.base.lists import distinct
from selfsense.base.system import portable
from selfsense.report.story import Story, Turn


@dataclass
class Gathered:
    sessions: list[Story] = field(default_factory=list)
    subagents: int = 0  # files that joined a session
    orphans: int = 0  # subagents' files whose session was not among those read
    stubs: int = 0


def gather(stories: list[Story], named: set[str]) -> Gathered:
    """A file that was `named` is shown whatever it holds, unless it can join its session."""
    gathered = Gathered()
    for story in stories:
        if story.is_subagent:
            continue
        if story.is_stub and story.file not in named:
            gathered.stubs += 1
        else:
            gathered.sessions.append(story)
    _drop_copied_turns(gathered.sessions)
    parents = _by_id([story for story in gathered.sessions if story.turns])
    has_sessions = bool(gathered.sessions)
    for story in filter(lambda story: story.is_subagent, stories):
        if story.session in parents:
            _join(story, parents[story.session])
            gathered.subagents += 1
        elif story.file in named or not has_sessions:
            gathered.sessions.append(story)
        else:
            gathered.orphans += 1
    return gathered


def _by_id(sessions: list[Story]) -> dict[str, Story]:
    """A file's name counts first: a resumed session opens with records that have the old id."""
    by_record = {story.session: story for story in sessions if story.session}
    return by_record | {PurePath(story.file).stem: story for story in sessions}


def _drop_copied_turns(sessions: list[Story]) -> None:
    """A resumed or forked session's file begins with a copy of the turns that it continues."""
    seen: set[tuple[object, ...]] = set()
    for story in sorted(sessions, key=lambda story: story.ended):
        marks = list(map(_mark, story.turns))
        copied = next((n for n, mark in enumerate(marks) if mark not in seen), 0)
        seen.update(mark for mark, turn in zip(marks, story.turns, strict=True) if turn.at)
        if copied:
            story.copied_turns = copied
            story.turns = story.turns[copied:]
            story.started = story.turns[0].at
            story.context = [point for point in story.context if point[0] >= int(story.started)]


def _mark(turn: Turn) -> tuple[object, ...]:
    return turn.at, turn.asked, turn.calls, hash(tuple(step.text for step in turn.steps))


def _join(subagent: Story, parent: Story) -> None:
    parent.subagents += 1
    parent.unread_calls += subagent.unread_calls
    for mark, at in subagent.worked.items():
        parent.worked[mark] = max(at, parent.worked.get(mark, 0))
    position = bisect_right([turn.at for turn in parent.turns], subagent.started)
    turn = parent.turns[max(0, position - 1)]
    # The parent's file may echo what the subagent did.
    echoed = {(step.at, step.text) for step in turn.steps}
    for part in subagent.turns:
        turn.calls += part.calls
        turn.failures += part.failures
        turn.changed = distinct(turn.changed + part.changed)
        turn.lessons += part.lessons
        for step in part.steps:
            if step.kind != "context" and (step.at, step.text) not in echoed:
                step.subagent = True
                turn.steps.append(step)
    turn.steps.sort(key=lambda step: step.at)


# Which project each session's folder belongs to, and a short name for it.

UNKNOWN_PROJECT = "unknown project"
# Worktrees are often deleted, so they must be known by where tools put them.
WORKTREES = re.compile(r"/(?:\.worktrees|\.[\w-]+/worktrees)/")
HOME = re.compile(r"(?:\w:)?/(?:Users|home)/[^/]+|/root")


def assign_projects(stories: list[Story]) -> None:
    roots = roots_of(story.folder for story in stories)
    names = names_of(roots.values())
    for story in stories:
        story.project = names[roots[story.folder]]


def roots_of(folders: Iterable[str]) -> dict[str, str]:
    """The project's own folder, for each of these."""
    roots = {folder: root_of(folder) for folder in set(folders)}
    settled = {root for root in roots.values() if not WORKTREES.search(root)}
    return {folder: _owner_of(root, settled) for folder, root in roots.items()}


def root_of(folder: str) -> str:
    if os.path.isabs(folder) and os.path.isdir(folder):
        folder = _main_checkout(folder)
    folder = portable(folder).rstrip("/") or folder
    above = WORKTREES.split(folder)[0]
    return folder if HOME.fullmatch(above) else above


def _owner_of(root: str, settled: set[str]) -> str:
    """A worktree that is kept in the home folder has its repository's name in its path."""
    if root in settled:
        return root
    parts = WORKTREES.split(root)[-1].split("/")
    owners = [each for each in settled if each.rpartition("/")[2] in parts]
    return owners[0] if len(owners) == 1 else root


def names_of(roots: Iterable[str]) -> dict[str, str]:
    """The shortest ending of each that no other has."""
    endings = {root: _endings_of(root) for root in roots}
    uses = Counter(chain.from_iterable(endings.values()))
    names = {}
    for root, own in endings.items():
        name = next((ending for ending in own if uses[ending] == 1), root)
        names[root] = printable(name) or UNKNOWN_PROJECT
    return names


def _endings_of(root: str) -> list[str]:
    """The shortest first."""
    parts = root.split("/")
    return ["/".join(parts[-length:]) for length in range(1, len(parts) + 1)]


def is_project(root: str, wanted: str) -> bool:
    """`wanted` is a folder in the project, or the end of the project's path."""
    if os.path.isdir(wanted) and root == root_of(os.path.abspath(wanted)):
        return True
    ending = portable(wanted).strip("/").casefold()
    return f"/{root}".casefold().endswith(f"/{ending}")


def _main_checkout(folder: str) -> str:
    """The same for all the worktrees of a repository."""
    os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # or importing it fails where there is no git
    import git

    try:
        repository = git.Repo(folder, search_parent_directories=True, expand_vars=False)
    except (git.GitError, OSError, ValueError):
        return os.path.realpath(folder)
    shared = Path(repository.common_dir).resolve()
    return str(shared.parent) if shared.name == ".git" else os.path.realpath(repository.working_dir)
