"""What each problem rests on: the calls that its check names, and the words round them."""

from __future__ import annotations

import difflib
import re
import textwrap
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from selfsense.base.display import count, without_controls
from selfsense.base.lists import contains_any, distinct
from selfsense.base.masking import excerpt, mask
from selfsense.ledger.events import (
    Calls,
    Delegated,
    Event,
    Narration,
    Prompt,
    Reply,
    SkillLoad,
)
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.turns import Todos
from selfsense.parse.call import Call, Edit
from selfsense.parse.paths import file_name
from selfsense.report.story import Exhibit, as_typed, command_of, whole_at_both_ends
from selfsense.review import entries

# What one agent has lately done and been told. It is held as it is, and masked only if shown.


@dataclass(eq=False, slots=True)
class Done:
    call: Call
    order: int  # in this agent's ledger; 0 if the call never ran
    turn: int
    said: str  # the agent's last words before it
    calls_since_said: int


@dataclass(slots=True)
class Asked:
    prompt: Prompt
    turn: int
    edited: list[str] = field(default_factory=list)  # in answer to it


@dataclass
class Recent:
    done: deque[Done] = field(default_factory=lambda: deque(maxlen=200))
    asked: deque[Asked] = field(default_factory=lambda: deque(maxlen=30))
    skills: deque[SkillLoad] = field(default_factory=lambda: deque(maxlen=4))
    todos: Todos = field(default_factory=Todos)
    turn: int = 0
    reply: str = ""
    said: str = ""
    calls_since_said: int = 0

    def note(self, event: Event, facts: Facts) -> None:
        """`facts` have had the event."""
        self.turn = facts.turn.number
        self.todos = facts.todos
        if isinstance(event, (Calls, Delegated)):
            self._note_calls(event.calls, self.said if isinstance(event, Calls) else "")
        elif isinstance(event, Narration) and event.text:
            self.said = event.text
            self.calls_since_said = 0
        elif isinstance(event, Reply):
            self.reply = event.text
        elif isinstance(event, SkillLoad):
            self.skills.append(event)
        elif isinstance(event, Prompt):
            self.asked.append(Asked(event, self.turn))
            self.said = ""

    def _note_calls(self, calls: list[Call], said: str) -> None:
        for call in calls:
            self.done.append(Done(call, call.order, self.turn, said, self.calls_since_said))
        self.calls_since_said += len(calls)
        if self.asked:
            self.asked[-1].edited += [edit.path for edit, _ in _edits_by(calls)]

    def at(self, orders: list[int]) -> list[Done]:
        """The calls at these places in the ledger. An edit's place is just before its call's."""
        return [
            each
            for each in self.done
            if any(0 < each.order - len(each.call.edits) <= order <= each.order for order in orders)
        ]

    def after(self, first: Done, last: Done | None = None) -> list[Done]:
        """Those between the two."""
        done = list(self.done)
        return done[done.index(first) + 1 : done.index(last) if last else None]

    def in_turn(self, turn: int) -> list[Done]:
        return [each for each in self.done if each.turn == turn]


Exhibits = Iterator[Exhibit]

MOST_EDITS = 2  # between two attempts
MOST_BETWEEN = 3  # commands
MOST_FAILURES = 2  # before a risky command
STILL_MEANT = 3  # calls, after which the agent's words are about something else
QUOTATION = re.compile("«([^»]*?)…?»")


def of(finding: Finding, recent: Recent, events: list[Event]) -> list[Exhibit]:
    """One view for every check: what you had said, the calls, and what came after them."""
    quoted = [each for each in QUOTATION.findall(finding.signal) if each]
    if finding.by:
        found = [Exhibit("It quotes", finding.quote), _reply(finding, recent, quoted)]
    elif finding.rule == "confidence-erosion":
        found = list(_attempts(finding, recent))
    else:
        named = recent.at(finding.rests_on) or _named_in(finding, recent, quoted)
        if finding.about_the_call and not named:
            named = list(recent.done)[-1:]
        found = [*_prompts(finding, recent, quoted), *_background(named, finding, recent, quoted)]
        found += _calls(named, finding)
        if isinstance(events[-1], Reply):
            todos = "\n".join(recent.todos.open.values())
            found += [_afterwards(named, recent), of_words("To-dos still open", todos)]
            found.append(_reply(finding, recent, quoted))
    return [each for each in found if each.text]


def _prompts(finding: Finding, recent: Recent, quoted: list[str]) -> Exhibits:
    """The request, and earlier prompts that it rests on, each with the files then edited."""
    sentences = [each for each in quoted if len(each.split()) > 2]
    *before, last = recent.asked or [Asked(Prompt(), 0)]
    earlier = [each for each in before if _rests_on(finding, each, sentences)][-5:]
    for asked in earlier:
        yield of_words("You said", as_typed(asked.prompt), sentences)
        yield of_paths("The agent then edited", asked.edited)
    yield of_words("You said" if earlier else "You had asked", as_typed(last.prompt), sentences)


def _rests_on(finding: Finding, asked: Asked, sentences: list[str]) -> bool:
    is_quoted = contains_any(" ".join(asked.prompt.text.split()), sentences)
    return is_quoted or 0 < finding.since_turn <= asked.turn


def _named_in(finding: Finding, recent: Recent, quoted: list[str]) -> list[Done]:
    """Of a finding with no place in the ledger: the latest call or edit for each that it names."""
    words = finding.signal + finding.receipt
    latest: dict[str, Done] = {}
    for done in recent.done:
        names = [each for each in quoted if _is_quoted(done.call, each)]
        names += [edit.path for edit, _ in _edits_by([done.call]) if edit.path in words]
        latest |= dict.fromkeys(names, done)
    return [each for each in recent.done if each in latest.values()]


def _background(named: list[Done], finding: Finding, recent: Recent, quoted: list[str]) -> Exhibits:
    """The skill that it names, or what had failed before a risky call."""
    for skill in [each for each in recent.skills if each.path in finding.subjects][-1:]:
        yield of_words("The skill", skill.text, quoted[2:3], ROOM)
    if finding.about_the_call:
        failed = [each for each in recent.done if _went_wrong(each.call) and each not in named]
        yield from (of_call("What had gone wrong", each.call) for each in failed[-MOST_FAILURES:])


def _went_wrong(call: Call) -> bool:
    return call.failed or call.is_denied or call.refusal is not None


def _calls(named: list[Done], finding: Finding) -> Exhibits:
    for done in named:
        if done is named[-1] and (calls := done.calls_since_said) <= STILL_MEANT:
            when = f"{count(calls, 'call')} earlier" if calls else "Just before"
            yield of_words(f"{when}, the agent said", done.said)
        yield from _call_and_edit(done.call, finding)


def _call_and_edit(call: Call, finding: Finding) -> Exhibits:
    if call.runs or call.acts or not call.edits:
        about = [*map(file_name, finding.subjects), *finding.subjects]
        yield of_call("The run" if call.runs else "The call", call, about)
    meant = [edit for edit in call.edits if edit.path in finding.signal + finding.receipt]
    for edit in (meant or call.edits)[-1:]:
        yield of_edit(edit, call, finding.subjects[-1:])


def _reply(finding: Finding, recent: Recent, quoted: list[str]) -> Exhibit:
    return of_words("The reply", recent.reply, quoted[:1] or [finding.quote], ROOM)


def _afterwards(named: list[Done], recent: Recent) -> Exhibit:
    """So that one can see what was not done."""
    later = recent.after(named[-1]) if named else recent.in_turn(recent.turn)
    since = "After that" if named else "In this turn"
    if acted := [each.call for each in later if _does_something(each.call)]:
        return of_many(f"{since}, the agent's commands and edits", acted)
    return Exhibit(since, "The agent ran no command and made no edit.")


def _does_something(call: Call) -> bool:
    return call.kind not in ("read", "search", "plan", "skill", "own")


def _attempts(finding: Finding, recent: Recent) -> Exhibits:
    attempts = recent.at(finding.rests_on)
    if len(attempts) == 1:  # of one look, made again and again
        attempts = _same_since_a_change(attempts[0], recent)
    for place, done in list(enumerate(attempts))[-6:]:
        before = attempts[place - 1] if place else None
        yield from _attempt(f"Attempt {place + 1}", before, done, finding, recent)


def _same_since_a_change(last: Done, recent: Recent) -> list[Done]:
    found = []
    for done in reversed(recent.done):
        if done.call.changes:
            break
        if (done.call.identity, done.call.result) == (last.call.identity, last.call.result):
            found.append(done)
    return found[::-1] or [last]


def _attempt(
    label: str, before: Done | None, done: Done, finding: Finding, recent: Recent
) -> Exhibits:
    call = _with_its_command(done.call, recent)
    if before:
        between = [each.call for each in recent.after(before, done)]
        yield from _between_attempts(between)
        label += f", {_relation(_with_its_command(before.call, recent), call)}"
        label += f", after {count(len(between), 'other call')}" if between else ""
        label += f" with {count(len(edits), 'edit')}" if (edits := _edits_by(between)) else ""
    if call.edits and not call.failed and not call.runs:
        yield of_edit(call.edits[-1], call, room=LESS_ROOM)
    else:
        yield of_call(label, call, finding.subjects, LESS_ROOM)


def _between_attempts(calls: list[Call]) -> Exhibits:
    edits = _edits_by(calls)
    yield of_paths("The agent edited", [edit.path for edit, _ in edits[:-MOST_EDITS]])
    yield from (of_edit(*made, room=LESS_ROOM) for made in edits[-MOST_EDITS:])
    if others := [each for each in calls if not each.edits and _does_something(each)]:
        yield of_many("In between", others, MOST_BETWEEN)


def _with_its_command(call: Call, recent: Recent) -> Call:
    """A look at a background job stands for the command that began it."""
    for done in recent.done if call.kind == "wait" else ():
        if done.call.job == call.job and done.call.command:
            return done.call.replace(status=call.status, output=call.output, error=call.error)
    return call


def _relation(before: Call, call: Call) -> str:
    if _form_of(before) != _form_of(call):
        return "in another form"
    is_reread = call.kind == "read" and not call.failed
    return "the same lines, with the same text" if is_reread else "the same call"


def _form_of(call: Call) -> tuple[str, str, list[str]]:
    """As far as the page shows it."""
    sought = [edit.removed for edit in call.edits if not call.command]
    return command_of(call), mask(call.detail), sought


def _is_quoted(call: Call, quoted: str) -> bool:
    return call.label.replace("<", "‹").startswith(quoted.replace("<", "‹"))


def _edits_by(calls: list[Call]) -> list[tuple[Edit, Call]]:
    ran = [call for call in calls if call.status not in ("failed", "refused") or call.runs]
    return [(edit, call) for call in ran for edit in call.edits]


# A call, an edit or some words as an exhibit: masked, and cut to the lines that matter.

ROOM = 900  # characters
LESS_ROOM = 500
LONGEST_READ = 40_000
CONTEXT = 2  # lines, on each side of one that matters
LONGEST_LINE = 240
EDITS = {"change": "edited", "write": "wrote", "delete": "deleted", "restore": "put back"}
# Of several runs in one command, the first of these stands for it.
RUN_RESULTS = {
    "failed": "failed",
    "empty": "no test ran",
    "pending": "started",
    "unknown": "ran",
    "passed": "passed",
}
ACTS_DONE = {
    "commit": "committed",
    "push": "pushed",
    "pull-request": "opened",
    "deploy": "deployed",
}
OUTCOMES = {
    "failed": "failed",
    "refused": "refused, so it never ran",
    "pending": "still running",
    "empty": "brought back nothing",
    "futile": "had no effect",
}


def of_call(label: str, call: Call, about: Sequence[str] = (), room: int = ROOM) -> Exhibit:
    command = f"$ {command_of(call)}" if call.command else _with_its_arguments(call)
    output = mask(entries.output_of(call))
    lines = entries.lines_of(output, LONGEST_LINE)
    verdicts = [line for line in (call.error, *(run.line for run in call.runs)) if line]
    wanted = _holding(lines, verdicts)[-1:] + _round(_holding(lines, about), lines)
    shown = entries.of_output_lines(lines, room, wanted)
    if outcome := OUTCOMES.get(call.status):
        label += f" ({outcome})"
    short = f"{entries.of_prose(command, LESS_ROOM)}\n{shown}"
    return _exhibit(label, short, f"{command}\n{output}")


def _with_its_arguments(call: Call) -> str:
    arguments = excerpt(call.detail, LESS_ROOM)
    return command_of(call) + (f" ({arguments})" if arguments else "")


def of_paths(label: str, paths: list[str]) -> Exhibit:
    """All of them: a list that stops early would say that the others were left alone."""
    return Exhibit(label, "\n".join(map(without_controls, distinct(paths))))


def of_edit(edit: Edit, call: Call, about: Sequence[str] = (), room: int = ROOM) -> Exhibit:
    label = f"The agent {EDITS[edit.kind]} {edit.path}"
    if entries.is_a_secret_file(edit.path):
        return Exhibit(label, entries.WITHHELD)
    lines = _diff(edit)
    if not lines:  # a command made it, and its text is not known
        return of_call(label, call, room=LESS_ROOM)
    changed = _changed_by_turns(lines)
    marked = [place for place in _holding(lines, about) if place in changed]
    shown = entries.chosen(
        [_clipped(line) for line in lines],
        room,
        _round(marked, lines),
        _round(marked or changed, lines),
    )
    exhibit = _exhibit(label, shown, "\n".join(lines))
    exhibit.is_diff = True
    return exhibit


def of_words(label: str, text: str, about: Sequence[str] = (), room: int = LESS_ROOM) -> Exhibit:
    """The lines round what it is `about`, which may qualify it; or else both its ends."""
    masked = _masked(text)
    lines = _lines(masked)
    wanted = [letters for letters in map(_letters, about) if letters]
    places = _holding(list(map(_letters, lines)), wanted)
    if not places or len(masked) <= room:
        return _exhibit(label, entries.of_prose(masked, room), masked)
    near = _round(places, lines)
    return _exhibit(label, entries.chosen(lines, room, places, near), masked)


def of_many(label: str, calls: list[Call], most: int = 10) -> Exhibit:
    """A line for each, so that one can see what was not done."""
    ended = [(call, _outcome_of(call)) for call in calls]
    shown = [call.label + outcome for call, outcome in ended[-most:]]
    if earlier := len(calls) - len(shown):
        shown.insert(0, f"{entries.GAP} {count(earlier, 'earlier call')}")
    whole = [command_of(call) + outcome for call, outcome in ended]
    return _exhibit(label, "\n".join(shown), "\n".join(whole))


def _outcome_of(call: Call) -> str:
    result, detail = result_of(call)
    if result == "ran" and call.runs:  # it shows neither a pass nor a failure
        last_line = "".join(_lines(mask(entries.output_of(call)))[-1:])
        result, detail = ("ended with", last_line) if last_line else ("printed nothing", "")
    outcome = ": ".join(filter(None, (result, detail)))
    return f" → {outcome}" if outcome and outcome != "ran" else ""


def _exhibit(label: str, shown: str, masked: str) -> Exhibit:
    if shown.split() == masked.split():
        return Exhibit(label, shown.strip("\n"))
    return Exhibit(label, shown.strip("\n"), whole=whole_at_both_ends(masked, 6000))


def _masked(text: str) -> str:
    """A line is left out whole, since a cut could part a secret from what marks it."""
    return mask(text[:LONGEST_READ].rpartition("\n")[0] if text[LONGEST_READ:] else text)


def _diff(edit: Edit) -> list[str]:
    before, after = (
        _masked(text).expandtabs(2).splitlines() for text in (edit.removed, edit.added)
    )
    rows = list(difflib.unified_diff(before, after, n=CONTEXT, lineterm=""))[2:]
    rows = [row for row in rows if row[1:].strip() and not row.startswith("@@")]
    code = textwrap.dedent("\n".join(without_controls(row[1:]) for row in rows)).split("\n")
    return [f"{row[0]} {line}" for row, line in zip(rows, code, strict=False)]


def _changed_by_turns(diff: list[str]) -> list[int]:
    """Both sides get their turn, so that a long removal does not hide what replaced it."""
    sides = [[place for place, line in enumerate(diff) if line[0] == sign] for sign in "+-"]
    ranked = sorted(each for side in sides for each in enumerate(side))
    return [place for _, place in ranked]


def _lines(text: str) -> list[str]:
    return entries.lines_of(text, entries.LONGEST_LINE)


def _clipped(line: str) -> str:
    return line[:LONGEST_LINE] + entries.GAP if line[LONGEST_LINE:] else line


def _holding(lines: list[str], parts: Sequence[str]) -> list[int]:
    parts = [part.removesuffix(entries.GAP) for part in parts if part]
    return [place for place, line in enumerate(lines) if contains_any(line, parts)]


def _round(places: list[int], lines: list[str]) -> list[int]:
    """These, and then their neighbours, the nearest first."""
    steps_away = sorted(range(-CONTEXT, CONTEXT + 1), key=lambda step: (abs(step), -step))
    near = [place + step for step in steps_away for place in places]
    return [place for place in near if 0 <= place < len(lines)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def result_of(call: Call) -> tuple[str, str]:
    if call.status == "refused":
        return "refused", ""
    if call.failed or call.refusal:
        return "failed", call.error
    for act in reversed(call.acts):
        if act.worked is False:
            return "failed", act.line
        if act.worked:
            return ACTS_DONE.get(act.kind, "ran"), ""
    return _result_of_runs(call)


def _result_of_runs(call: Call) -> tuple[str, str]:
    for result, word in RUN_RESULTS.items():
        for run in call.runs:
            if run.result == result and call.kind != "delegate":
                return word, run.line
    return ("ran" if call.hazards or call.acts else ""), ""
