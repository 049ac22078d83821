"""How many sessions had a problem, by week and by project."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta

from selfsense.views.report import problems
from selfsense.views.report.story import Story


@dataclass
class Group:
    key: str
    sessions: int = 0
    troubled: int = 0
    checks: Counter[str] = field(default_factory=Counter)  # sessions with each

    @property
    def commonest(self) -> str:
        """The graver, of two that are as common."""
        kinds = [(times, problems.kind_of(check)) for check, times in self.checks.items()]
        if not kinds:
            return ""
        return max(kinds, key=lambda each: (each[0], each[1].weight))[1].label


def week_of(story: Story) -> str:
    """The Monday of the week in which it began, in local time."""
    if not story.started:
        return ""
    day = date.fromtimestamp(story.started)
    return (day - timedelta(days=day.weekday())).isoformat()


def by_week(stories: list[Story]) -> list[Group]:
    weeks = [group for group in _groups(stories, week_of) if group.key]
    return sorted(weeks, key=lambda group: group.key, reverse=True)


def by_project(stories: list[Story]) -> list[Group]:
    groups = _groups(stories, lambda story: story.project)
    return sorted(groups, key=lambda group: (-group.troubled, -group.sessions, group.key))


def _groups(stories: list[Story], key_of: Callable[[Story], str]) -> list[Group]:
    groups: dict[str, Group] = {}
    for story in stories:
        key = key_of(story)
        group = groups.setdefault(key, Group(key))
        checks = list(problems.counts(story))
        group.sessions += 1
        group.troubled += bool(checks)
        group.checks.update(checks)
    return list(groups.values())
