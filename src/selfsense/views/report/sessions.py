"""From transcripts to sessions: subagents join their parents, and nothing counts twice."""

from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import PurePath

from selfsense.base.lists import distinct
from selfsense.views.report.story import Story, Turn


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
