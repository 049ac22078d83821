"""Replaying a transcript into its story: a line for each call, reply and finding that matters."""

from __future__ import annotations

import re
from bisect import bisect_right

from selfsense.base.display import clip, count, printable, quote
from selfsense.base.lists import distinct
from selfsense.base.masking import excerpt
from selfsense.hosts.moments import Moment
from selfsense.hosts.transcripts import origin_of
from selfsense.ledger import turns
from selfsense.ledger.events import (
    Calls,
    Compaction,
    Delegated,
    Event,
    Intent,
    Prompt,
    Reply,
    Usage,
)
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.reading import Reading
from selfsense.parse.call import Call, Edit
from selfsense.parse.claims import acts_claimed, statements
from selfsense.parse.hazards import hazards
from selfsense.parse.shell import Script
from selfsense.report import evidence, lessons
from selfsense.report.evidence import EDITS, Recent, result_of
from selfsense.report.replay import Replay
from selfsense.report.story import (
    NO_MOVE,
    Step,
    Story,
    Turn,
    as_typed,
    command_of,
    short_and_whole,
    whole_text,
)
from selfsense.senses import weakened_check
from selfsense.states.pins import Pins

LONGEST_PROMPT = 400
LONGEST_PLAN = 1500  # it is the agent's own text
PLAN_HEADING = "# "
MOST_POINTS = 120  # of the context's curve, besides its turning points
LATEST_TIME = 4e9  # about the year 2100; beyond it a time is damage


def tell(run: Replay) -> Story:
    teller = _Teller(run)
    for moment, outcome in run.steps():
        teller.note(moment, outcome.findings)
    return teller.finish()


class _Teller:
    def __init__(self, run: Replay) -> None:
        self.run = run
        self.story = Story()
        self.dead_ends = lessons.DeadEndWatch()
        self.first_lines: list[int] = []  # of each turn
        self.typed: dict[int, tuple[Turn, turns.Turn]] = {}  # by the engine's number for each
        self.plans: set[int] = set()
        self.times: dict[int, float] = {}  # by line
        self.episodes: dict[tuple[str, str], Step] = {}
        self.recent: dict[str, Recent] = {}  # by agent
        self.percent = 0  # of the context, before the moment in hand
        self.has_main_thread = False
        self.at = 0.0

    def note(self, moment: Moment, findings: list[Finding]) -> None:
        self._note_time(moment)
        facts = self.run.session_of(moment.agent).facts
        last = moment.events[-1]
        if not moment.agent and not isinstance(last, Delegated):
            self.has_main_thread = True
            self._note_context(moment, facts)
        if isinstance(last, Prompt) and not moment.agent:
            self._begin_turn(last, facts)
        elif not self.story.turns:
            self._add_turn(Turn(self.at), moment.line)
        if moment.agent not in self.recent:
            self.recent[moment.agent] = Recent()
        for event in moment.events:
            self.recent[moment.agent].note(event, facts)
            self._note_event(event, moment.agent, facts)
        for finding in findings:
            self._note_finding(finding, moment, facts)

    def finish(self) -> Story:
        story = self.story
        origin = origin_of(self.run.transcript.path)
        story.folder = clip(origin.folder, 500)
        story.session = printable(origin.session)
        story.is_subagent = bool(self.run.subagents) and not self.has_main_thread
        story.damaged = self.run.transcript.damaged
        story.unread_calls = self.run.unread_calls
        story.context = _thinned(story.context)
        story.worked = self.dead_ends.worked
        for turn, lesson in self.dead_ends.standing():
            turn.lessons.append(lesson)
        for turn, known in self.typed.values():
            reading = self.run.readings.get(known.number, Reading())
            turn.scores = (dict(known.scores) if known.replied else {}) | reading.scores()
            turn.opinions, turn.objection = list(reading.scores()), reading.objection
        # Pins that were withdrawn are gone by now. A plan's words are the agent's own.
        for pin in Pins.of(self.run.session.facts).items:
            if pin.turn in self.typed and pin.turn not in self.plans and lessons.may_last(pin.text):
                turn = self.typed[pin.turn][0]
                turn.lessons.append(lessons.instruction(pin.text, turn.at))
        for turn in story.turns:
            turn.steps.sort(key=lambda step: step.line)
            turn.changed = distinct(turn.changed)
            lessons.drop_skills_in_the_making(turn)
        return story

    def _note_time(self, moment: Moment) -> None:
        at = moment.events[-1].at
        if 0 < at < LATEST_TIME:
            self.at = at
            self.story.started = min(self.story.started or at, at)
            self.story.ended = max(self.story.ended, at)
        self.times[moment.line] = self.at

    def _note_context(self, moment: Moment, facts: Facts) -> None:
        """As the `context` check saw it, so that no warning is above the peak."""
        settings = self.run.settings
        counts = [event.tokens for event in moment.events if isinstance(event, Usage)]
        context = facts.context
        if (fullest := max(counts, default=0)) > context.tokens:
            context = context.replace(tokens=fullest)
        self.percent = max((percent for _, percent in self.story.context[-1:]), default=0)
        if context.tokens or isinstance(moment.events[-1], Compaction):
            self.story.context.append((int(self.at), round(100 * context.used_share(settings))))
        if context.tokens:
            self.story.window = context.window(settings)[0]
            self.story.window_is_assumed = context.is_assumed(settings)
            self.story.tokens_are_estimated = not context.measured

    def _begin_turn(self, prompt: Prompt, facts: Facts) -> None:
        turn = Turn(self.at, *_asked(prompt))
        self._add_turn(turn, prompt.line)
        self.typed[facts.turn.number] = (turn, facts.turn)
        if prompt.is_plan:
            self.plans.add(facts.turn.number)
        else:
            turn.lessons += lessons.sentences_in(prompt.text, Pins.of(facts).withdrawn)

    def _add_turn(self, turn: Turn, line: int) -> None:
        self.story.turns.append(turn)
        self.first_lines.append(line)

    def _note_event(self, event: Event, agent: str, facts: Facts) -> None:
        turn = self.story.turns[-1]
        if isinstance(event, Calls):
            turn.calls += len(event.calls)
            turn.failures += sum(call.failed for call in event.calls)
            self._note_calls(event.calls, event.line, bool(agent))
            self.dead_ends.note(event.calls, facts, turn, self.at)
        elif isinstance(event, Delegated) and not self.run.subagents:  # or they were noted above
            self._note_calls(event.calls, event.line, subagent=True)
        elif isinstance(event, Reply) and event.text.strip():
            turn.steps.append(of_reply(event, self.at))
        elif isinstance(event, Compaction) and not agent:
            turn.steps.append(
                Step("compaction", self.at, event.line, f"{self.percent}%" if self.percent else "")
            )

    def _note_calls(self, calls: list[Call], line: int, subagent: bool) -> None:
        turn = self.story.turns[-1]
        for call in calls:
            if call.status not in ("failed", "refused"):
                turn.changed += map(printable, call.edited)
                for edit in call.edits:
                    edited = of_edit(edit, self.at, line)
                    edited.subagent = subagent
                    append(turn.steps, edited)
            if step := of_call(call, self.at, line):
                step.subagent = subagent
                append(turn.steps, step)

    def _note_finding(self, finding: Finding, moment: Moment, facts: Facts) -> None:
        line = finding.line or moment.line
        at = self.times.get(line, self.at)
        turn = self.story.turns[max(0, bisect_right(self.first_lines, line) - 1)]
        if repeats_a_breach(finding):
            return
        hazardous = [event.call for event in moment.events if isinstance(event, Intent)]
        step = of_finding(finding, at, line, hazardous)
        if step is None:
            if not moment.agent:
                turn.notes.append(finding.signal)
            return
        step.subagent = bool(moment.agent)
        if step.kind == "problem":
            step.evidence = evidence.of(finding, self.recent[moment.agent], moment.events)
        # An episode that gets worse is still one problem.
        marks = [(moment.agent, mark) for mark in _marks_of(finding)]
        if earlier := next(filter(None, map(self.episodes.get, marks)), None):
            earlier.evidence = step.evidence
            earlier.text = step.text
            earlier.severe = step.severe
            return
        if step.kind == "problem":
            self.episodes |= dict.fromkeys(marks, step)
        turn.steps.append(step)
        if not finding.by:
            turn.lessons += lessons.of_finding(finding, facts, at)


def _marks_of(finding: Finding) -> list[str]:
    """Findings that share one are the same problem, as are two loops that share an attempt."""
    attempts = finding.rests_on if finding.check == "retry-loop" else []
    return [] if finding.by else [finding.episode, *map(str, attempts)]


def _asked(prompt: Prompt) -> tuple[str, str]:
    """In short, and whole."""
    if prompt.is_plan:
        # The host opens every plan with the same words, so its heading says more.
        for line in prompt.text.splitlines():
            if line.startswith(PLAN_HEADING):
                heading = line.removeprefix(PLAN_HEADING).removeprefix("Plan:")
                return excerpt(f"Plan: {heading}", LONGEST_PROMPT), whole_text(
                    prompt.text, LONGEST_PLAN
                )
    return short_and_whole(as_typed(prompt), LONGEST_PROMPT, 10_000)


def _thinned(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Both sides of each fall stay, and with them the peak."""
    kept = {*range(0, len(points), len(points) // MOST_POINTS + 1), len(points) - 1}
    for position in range(1, len(points)):
        if points[position][1] < points[position - 1][1]:
            kept |= {position - 1, position}
    return [point for position, point in enumerate(points) if position in kept]


# The lines of a turn: which calls, replies and findings get one, and in what words.

LONGEST_HAZARD = 200
TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)
MARKDOWN_MARKS = re.compile(r"(?<!\S)#{1,6} |\*\*")


def of_call(call: Call, at: float, line: int) -> Step | None:
    """Checks, outward acts, hazards, and whatever did not work."""
    result, detail = result_of(call)
    if not result:
        return None
    step = Step("call", at, line, _label(call), result=result, detail=printable(detail))
    if step.text.endswith("…") or step.text.startswith("…"):
        step.whole = command_of(call) if call.command or call.path else ""
    return step


def of_edit(edit: Edit, at: float, line: int) -> Step:
    removed, added = (len(text.splitlines()) for text in (edit.removed, edit.added))
    result = EDITS[edit.kind]
    size = f"{count(removed, 'line')} became {added}" if removed else count(added, "line")
    return Step(
        "edit",
        at,
        line,
        printable(edit.path),
        result=result,
        detail=size if added or removed else "",
    )


def _label(call: Call) -> str:
    """The start of a long command may not show the `rm -rf` or `--no-verify` in it."""
    if not call.hazards or not call.label.endswith("…"):
        first_line, *more = NO_MOVE.sub("", call.command).strip().split("\n", 1)
        if more:  # as of a heredoc, which makes no sense in one line
            return excerpt(first_line, 120).removesuffix("…") + " …"
        return printable(NO_MOVE.sub("", call.label))
    hazardous = filter(hazards, Script(call.command).commands)
    parts = [" ".join(map(_short_word, command.spelled)) for command in hazardous]
    return excerpt(f"… {' … '.join(parts)}", LONGEST_HAZARD)


def _short_word(word: str) -> str:
    short = excerpt(word, 60)
    return f'"{short}"' if " " in short else short


def append(steps: list[Step], step: Step) -> None:
    """A call that only repeats the last one adds to its count."""
    if steps and _gist(steps[-1]) == _gist(step):
        steps[-1].times += 1
        steps[-1].detail = step.detail if step.kind == "call" else ""
    else:
        steps.append(step)


def _gist(step: Step) -> tuple[object, ...]:
    return step.kind, step.text, step.result, step.kind == "call" and step.detail, step.subagent


def of_reply(reply: Reply, at: float) -> Step:
    opening = _plain(TABLE_ROW.sub("", reply.text), 280)
    stated = statements(reply.text)
    claimed = [sentence.text for sentence in stated if sentence.passes]
    claimed += [sentence for sentence, _ in acts_claimed(stated).values()]
    claims = dict.fromkeys(_plain(sentence, 160) for sentence in claimed)
    unseen = [claim for claim in claims if claim not in opening]
    whole = whole_text(reply.text, 1500) if opening.endswith("…") else ""
    return Step("reply", at, reply.line, opening, whole, claims=unseen[:3])


def _plain(markdown: str, most: int) -> str:
    return MARKDOWN_MARKS.sub("", excerpt(markdown, most))


def of_finding(finding: Finding, at: float, line: int, hazardous: list[Call]) -> Step | None:
    """None for a mere note. It goes by the finding, so `mode` does not change the page."""
    if finding.severity == "low" and not finding.receipt:
        return None
    text = finding.signal
    text = text.replace(f"«{finding.receipt}»", finding.receipt)  # our own words are no quotation
    if finding.check == "weakened-check":  # whether that made it easier is for you to judge
        text = text.removeprefix(weakened_check.OPENING)
    for call in hazardous:
        text = text.replace(quote(call.label), quote(_label(call), LONGEST_HAZARD))
    if finding.check == "context":  # a long session is not a fault
        return Step("context", at, line, text)
    step = Step("problem", at, line, text, check=finding.check, severe=finding.severity == "high")
    step.is_opinion = bool(finding.by)
    return step


def repeats_a_breach(finding: Finding) -> bool:
    """A broken rule is found at the call, and once more for the receipt."""
    return finding.check == "house-rule" and finding.key.startswith("receipt")
