"""One recorded session, gathered for the page.

Everything is placed by tool call, which idle time does not stretch.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePath

from selfsense.base.display import printable
from selfsense.facts.senses import index
from selfsense.hosts.moments import Moment
from selfsense.model.events import Compaction, Prompt
from selfsense.model.finding import RANK
from selfsense.views.replay import Replay, Row


@dataclass
class Point:
    line: int
    calls: int
    failures: int
    tokens: int
    compaction: bool
    prompt: bool


@dataclass
class Story:
    file: str
    started: datetime | None = None
    minutes: int = 0
    points: list[Point] = field(default_factory=list)
    turns: list[Row] = field(default_factory=list)
    findings: list[Row] = field(default_factory=list)
    # By the missing word: (failed, worked).
    dead_ends: dict[str, tuple[str, str]] = field(default_factory=dict)
    stale: dict[str, str] = field(default_factory=dict)  # by the missing word: the skill
    pins: list[str] = field(default_factory=list)
    window: int = 0
    assumed: bool = True
    estimated: bool = False
    damaged: int = 0

    @property
    def title(self) -> str:
        return next(
            (turn["prompt"] for turn in self.turns if len(turn["prompt"]) > 12),
            PurePath(self.file).name,
        )

    @property
    def peak(self) -> float:
        return min(1.0, max((point.tokens / self.window for point in self.points), default=0.0))

    @property
    def calls(self) -> int:
        return self.points[-1].calls if self.points else 0

    @property
    def failures(self) -> int:
        return self.points[-1].failures if self.points else 0

    @property
    def spoken(self) -> list[Row]:
        return [finding for finding in self.findings if RANK[finding["severity"]] > 1]

    @property
    def topics(self) -> list[Row]:
        return [turn for turn in self.turns if turn["topic"] != "same"]

    @property
    def index(self) -> float | None:
        known = [
            score for turn in self.turns if (score := index.overall(turn["scores"])) is not None
        ]
        return sum(known) / len(known) if known else None


def tell(run: Replay) -> Story:
    story, facts = Story(printable(str(run.transcript.path))), run.session.facts

    def watch(moment: Moment) -> None:
        event = moment.events[-1]
        # A subagent's own file holds nothing else, so there the subagent is the story.
        subject = (
            run.subagents[moment.agent].facts
            if moment.agent and not facts.activity.calls + facts.turn.number
            else facts
        )
        if event.at:
            story.started = story.started or datetime.fromtimestamp(event.at)
            story.minutes = max(story.minutes, int(event.at - story.started.timestamp()) // 60)
        compaction, prompt = isinstance(event, Compaction), isinstance(event, Prompt)
        story.points.append(
            Point(
                moment.line,
                subject.activity.calls,
                subject.activity.failures,
                subject.context.tokens,
                compaction,
                prompt,
            )
        )
        size, source = subject.context.window(run.settings)
        story.assumed, story.estimated = source == "assumed", not subject.context.measured
        story.window = max(size, story.window) if story.assumed else size
        story.dead_ends |= {
            repr(end.missing): (end.failed, end.worked) for end in subject.dead_ends.known
        }

    for row in run.rows(watch):
        if row["kind"] == "turn":
            story.turns.append(row)
        elif row["kind"] == "finding":
            story.findings.append(row)
            if row["rule"] == "skill-staleness" and row["severity"] != "low":
                skill, _, word = row["episode"].partition("\t")
                story.stale[word] = skill
    story.pins, story.damaged = [pin.text for pin in facts.pins.items], run.transcript.damaged
    return story
