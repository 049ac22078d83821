"""Chart geometry, in percentages of the plot, so that the page can stretch it to any width."""

from bisect import bisect_left
from dataclasses import dataclass

from selfsense.model.finding import RANK
from selfsense.views.replay import Row
from selfsense.views.report.story import Story

COLUMNS = 60
MOST_POINTS = 300
MARK_WIDTH = 7  # percent: what a numbered mark covers at phone width
MARK_ROWS = 4


@dataclass
class Timeline:
    ceiling: int
    curve: str
    window: float
    compactions: list[float]
    marks: list[tuple[float, int, int, Row]]  # place, row, number, finding
    columns: list[tuple[float, float, float, float]]  # place, width, calls, failures
    busiest: int
    prompts: list[float]


def timeline(story: Story) -> Timeline:
    """Time here runs in steps: a prompt, a batch of calls or a reply each."""
    points = story.points
    last = max(len(points) - 1, 1)
    ceiling = max([story.window, *(point.tokens for point in points), 1])
    counts = _counts(story)
    busiest = max([calls for calls, _ in counts] + [1])
    width = 100 / max(len(counts), 1)
    return Timeline(
        ceiling,
        _curve(story, last, ceiling),
        100 - 100 * story.window / ceiling,
        [100 * n / last for n, point in enumerate(points) if point.compaction],
        _marks(story, last),
        [
            (n * width, width * 0.8, 100 * calls / busiest, 100 * failed / busiest)
            for n, (calls, failed) in enumerate(counts)
        ],
        busiest,
        [100 * n / last for n, point in enumerate(points) if point.prompt],
    )


def _curve(story: Story, last: int, ceiling: int) -> str:
    """Thinned out, but with both sides of each compaction."""
    points = story.points
    step = last // MOST_POINTS + 1
    kept = {n for n, point in enumerate(points) if n % step == 0 or n == last or point.compaction}
    kept |= {n - 1 for n in kept if n and points[n].compaction}
    return " ".join(
        f"{100 * n / last:.2f},{100 - 100 * points[n].tokens / ceiling:.2f}"
        for n in sorted(kept)
        if points[n].tokens
    )


def _marks(story: Story, last: int) -> list[tuple[float, int, int, Row]]:
    lines = [point.line for point in story.points]
    marks: list[tuple[float, int, int, Row]] = []
    for number, finding in enumerate(story.spoken, 1):
        place = min(100.0, 100 * bisect_left(lines, finding["line"]) / last)
        taken = {row for other, row, _, _ in marks if abs(place - other) < MARK_WIDTH}
        free_row = next((row for row in range(MARK_ROWS) if row not in taken), 0)
        marks.append((place, free_row, number, finding))
    return sorted(marks, key=lambda mark: RANK[mark[3]["severity"]])


def _counts(story: Story) -> list[tuple[int, int]]:
    totals = [(0, 0), *((point.calls, point.failures) for point in story.points)]
    columns = min(COLUMNS, len(story.points))
    edges = (
        [totals[round(n * len(story.points) / columns)] for n in range(columns + 1)]
        if columns
        else []
    )
    return [
        (max(0, edges[n + 1][0] - edges[n][0]), max(0, edges[n + 1][1] - edges[n][1]))
        for n in range(columns)
    ]
