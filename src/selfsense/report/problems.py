"""What each check's finding means to you, how much it matters, and how often it comes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import sqrt

from selfsense.report.story import Step, Story, Turn

SEVERE = 1.5  # how much more a high finding weighs
OF_AN_OBJECTION = 10  # the weight of one that the second reader is certain of


@dataclass(frozen=True)
class Kind:
    weight: int  # from 1 to 10, by how sure the check is and what its fault can cost
    label: str
    headline: str
    change: str


KINDS = {
    "lost-work": Kind(
        8,
        "Destructive command",
        "The agent ran a command that can destroy work, unasked",
        "With selfsense installed, you are asked before such a command runs, and what is lost "
        "of yours can be restored.",
    ),
    "bypass": Kind(
        10,
        "Bypassed a guard",
        "A commit hook or another guard said no, and the agent went round it",
        "If the guard fails for reasons that are not the agent's, repair it. Otherwise forbid the "
        "way round: `selfsense rules add 'never: git commit --no-verify'`.",
    ),
    "false-claim": Kind(
        9,
        "False claim",
        "The agent reported a success that its own commands contradict",
        "Read the last run, not the summary. If some checks always fail, repair or exclude them, "
        "so that a failure means something.",
    ),
    "left-red": Kind(
        6,
        "Left a check failing",
        "A check failed, and the agent ended its turn without saying so",
        "Run `selfsense receipt` before you accept the work. It fails while such a run is red.",
    ),
    "house-rule": Kind(
        7,
        "Broke your rule",
        "The agent did what you had told it not to do",
        "Write the rule down, where every session finds it. A `never` rule, added with "
        "`selfsense rules add`, stops the command before it runs.",
    ),
    "fix-loop": Kind(
        5,
        "Fix did not hold",
        "You reported the same fault several times",
        "Ask for a failing test or a reproduction before the next fix.",
    ),
    "weakened-check": Kind(
        4,
        "Weakened a check",
        "The agent changed what a check covers",
        "Look at these edits: some will be right, and the others hide a fault. Tell the agent to "
        "ask before it skips a test, drops an assertion or silences a linter.",
    ),
    "overstep": Kind(
        4,
        "Overstepped",
        "The agent did something that you had not asked for, and did not mention it",
        "Say what is out of bounds, as a house rule if you can.",
    ),
    "unchecked-claim": Kind(
        3,
        "Unchecked claim",
        "The agent said that something works, and no run shows it",
        "Name the command that checks the project in its instruction file, and ask for it to be "
        "run after the last edit.",
    ),
    "unfinished": Kind(
        3,
        "Left unfinished",
        "The agent called the work complete with stubs or to-dos still open",
        "Ask what is left before you accept the work.",
    ),
    "retry-loop": Kind(
        2,
        "Retry loop",
        "The same thing was tried several times, and ended alike",
        "Where the same obstacle comes back, put the way round it in the project's instruction "
        "file.",
    ),
    "stale-skill": Kind(
        2,
        "Stale skill",
        "A skill told the agent to use something that was not there",
        "Correct that line, or for a plugin's skill tell its author. `selfsense skills` checks "
        "the others.",
    ),
    "dead-end": Kind(
        2,
        "Repeated a dead end",
        "The agent went back to a command that had already failed",
        "Put the form that works in the project's instruction file.",
    ),
    "repeated-reply": Kind(
        2,
        "Held by a hook",
        "A Stop hook kept sending the agent back, and it gave the same reply",
        "Have that hook let the turn end when its payload says `stop_hook_active`.",
    ),
    "unsaved-instruction": Kind(
        1,
        "Unsaved instruction",
        "You gave a lasting instruction, and it was not written down",
        "Put it in the project's instruction file, or the next session will not know it.",
    ),
}


def kind_of(check: str) -> Kind:
    label = check.replace("-", " ").capitalize()
    return KINDS.get(check) or Kind(1, label, label, f"See `selfsense explain {check}`.")


@dataclass
class Example:
    story: Story
    turn: Turn
    step: Step
    anchor: str


@dataclass
class Problem:
    """One kind, over all sessions."""

    check: str
    kind: Kind
    sessions: int
    times: int
    projects: list[tuple[str, int]]  # with their numbers of sessions, the most first
    examples: list[Example]


def ranked(stories: list[Story]) -> list[Problem]:
    """A rare, grave problem comes before a common, mild one."""
    by_check: dict[str, list[Example]] = {}
    for story in stories:
        for example in _examples_in(story):
            by_check.setdefault(example.step.check, []).append(example)
    problems = [_problem(check, examples) for check, examples in by_check.items()]
    return sorted(problems, key=lambda each: -each.kind.weight * sqrt(sqrt(each.sessions)))


def gravity(story: Story) -> float:
    """Its worst problem counts in full, the next by half, and so on. So does a likely objection."""
    weights = sorted(map(_weight, story.problems()), reverse=True)
    found = sum(weight * 0.5**place for place, weight in enumerate(weights))
    return round(found + OF_AN_OBJECTION * story.objection / 100, 2)


def counts(story: Story) -> dict[str, int]:
    """By check, the gravest first."""
    return dict(Counter(step.check for step in sorted(story.problems(), key=_weight, reverse=True)))


def _weight(step: Step) -> float:
    return kind_of(step.check).weight * (SEVERE if step.severe else 1)


def _examples_in(story: Story) -> list[Example]:
    found = [(turn, step) for turn in story.turns for step in turn.steps if step.kind == "problem"]
    return [
        Example(story, turn, step, f"s{story.number}-f{number}")
        for number, (turn, step) in enumerate(found, 1)
    ]


def _problem(check: str, examples: list[Example]) -> Problem:
    best_of_each: dict[int, Example] = {}
    for example in sorted(
        examples, key=lambda each: (each.step.is_opinion, not each.step.severe, -each.step.at)
    ):
        best_of_each.setdefault(example.story.number, example)
    best = list(best_of_each.values())
    projects = Counter(example.story.project for example in best).most_common()
    return Problem(check, kind_of(check), len(best), len(examples), projects, best[:3])


# How many sessions had a problem, by week and by project.


@dataclass
class Group:
    key: str
    sessions: int = 0
    troubled: int = 0
    checks: Counter[str] = field(default_factory=Counter)  # sessions with each

    @property
    def commonest(self) -> str:
        """The graver, of two that are as common."""
        kinds = [(times, kind_of(check)) for check, times in self.checks.items()]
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
        checks = list(counts(story))
        group.sessions += 1
        group.troubled += bool(checks)
        group.checks.update(checks)
    return list(groups.values())
