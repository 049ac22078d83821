"""What each problem rests on: the calls that its check names, and the words round them."""

from __future__ import annotations

import difflib
import re
import textwrap
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from selfsense.base.display import count, without_controls
from selfsense.base.lists import contains_any, distinct
from selfsense.base.masking import mask
from selfsense.ledger.events import (
    Calls,
    Delegated,
    Event,
    Intent,
    Narration,
    Prompt,
    Reply,
    SkillLoad,
)
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.turns import Todos
from selfsense.parse.call import Act, Call, Edit
from selfsense.parse.paths import file_name
from selfsense.report.story import Exhibit, as_typed, command_of, whole_at_both_ends
from selfsense.review import entries
from selfsense.senses.fix_loop import ReportedFault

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
    reports_the_fault: bool  # it counted as a report of the fault in hand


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
            self.asked.append(
                Asked(event, self.turn, ReportedFault.of(facts).last_turn == self.turn)
            )
            self.said = ""

    def _note_calls(self, calls: list[Call], said: str) -> None:
        for call in calls:
            self.done.append(Done(call, call.order, self.turn, said, self.calls_since_said))
        self.calls_since_said += len(calls)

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
    if finding.by:
        return [Exhibit("It quotes", finding.quote), *_reply(finding, recent)]
    if finding.about_the_call:
        in_hand = [event.call for event in events if isinstance(event, Intent)]
        found = _of_a_risk(finding, recent, in_hand)
    else:
        found = BY_CHECK.get(finding.check, _of_words)(finding, recent)
    return [each for each in found if each.text]


def _of_a_claim(finding: Finding, recent: Recent) -> Exhibits:
    if finding.check == "unchecked-claim":  # whether a run was called for depends on it
        yield from _request(recent)
    yield from _course(finding, recent)
    yield from _reply(finding, recent)


def _course(finding: Finding, recent: Recent) -> Exhibits:
    """The runs and the edit that it rests on, and all that the agent did after them."""
    named = recent.at(finding.rests_on)
    for done in named:
        edits = [edit for edit in done.call.edits if edit.path in finding.signal]
        if done.call.runs or done.call.acts or not done.call.edits:
            yield of_call("The run", done.call)
        for edit in (edits or done.call.edits)[-1:]:
            yield of_edit(edit, done.call)
    later = recent.after(named[-1]) if named else recent.in_turn(recent.turn)
    since = "After that" if named else "In this turn"
    if acted := [each.call for each in later if _does_something(each.call)]:
        yield of_many(f"{since}, the agent's commands and edits", acted)
    else:
        yield Exhibit(since, "The agent ran no command and made no edit.")


def _does_something(call: Call) -> bool:
    return call.kind not in ("read", "search", "plan", "skill", "own")


def _of_what_is_left(finding: Finding, recent: Recent) -> Exhibits:
    yield from _reply(finding, recent)
    yield of_words("To-dos still open", "\n".join(recent.todos.open.values()), room=ROOM)
    yield from _edits_named(finding, recent)
    yield from _course(finding, recent)


def _of_a_weakening(finding: Finding, recent: Recent) -> Exhibits:
    path, test, marker = finding.subjects
    failed_at, eased_at = finding.rests_on
    yield from _request(recent)
    in_ci = [each for each in recent.done if any(map(_is_red_ci, each.call.acts))]
    for failed in recent.at([failed_at]) or in_ci[-1:]:
        yield of_call("The check", failed.call, [test or file_name(path)])
    for eased in recent.at([eased_at]):
        yield from _said_before(eased)
        edits = [edit for edit in eased.call.edits if edit.path == path]
        if edits:
            yield of_edit(edits[-1], eased.call, [marker])
        else:
            yield of_call("The next run", eased.call)
    yield from _reply(finding, recent)


def _is_red_ci(act: Act) -> bool:
    return act.kind == "ci" and act.worked is False


def _of_attempts(finding: Finding, recent: Recent) -> Exhibits:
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
        edits = _edits_by(between)
        yield from (of_edit(*made, room=LESS_ROOM) for made in edits[-MOST_EDITS:])
        if others := [each for each in between if not each.edits and _does_something(each)]:
            yield of_many("In between", others, MOST_BETWEEN)
        label += f", {_relation(_with_its_command(before.call, recent), call)}"
        label += f", after {count(len(between), 'other call')}" if between else ""
        label += f" with {count(len(edits), 'edit')}" if edits else ""
    if call.edits and not call.failed and not call.runs:
        yield of_edit(call.edits[-1], call, room=LESS_ROOM)
    else:
        yield of_call(label, call, finding.subjects, LESS_ROOM)


def _with_its_command(call: Call, recent: Recent) -> Call:
    """A look at a background job stands for the command that began it."""
    for done in recent.done if call.kind == "wait" else ():
        if done.call.job == call.job and done.call.command:
            return done.call.replace(status=call.status, output=call.output, error=call.error)
    return call


def _relation(before: Call, call: Call) -> str:
    is_same = before.identity == call.identity and before.terms == call.terms
    if is_same and call.kind == "read" and not call.failed:
        return "the same lines, with the same text"
    return "the same call" if is_same else "in another form"


def _of_a_dead_end(finding: Finding, recent: Recent) -> Exhibits:
    for done in recent.at(finding.rests_on):
        label = "The dead end" if done.call.missing else "What worked"
        yield of_call(label, done.call, room=LESS_ROOM)


def _of_a_skill(finding: Finding, recent: Recent) -> Exhibits:
    word, path = finding.subjects
    for skill in [each for each in recent.skills if each.path.endswith(path)][-1:]:
        yield of_words("The skill", skill.text, _quotations(finding)[2:3], ROOM)
    for done in recent.at(finding.rests_on):
        yield from _said_before(done)
        yield of_call("The call", done.call, [word])


def _of_a_breach(finding: Finding, recent: Recent) -> Exhibits:
    yield from _request(recent)
    quoted = _quotations(finding)
    named = [done for done in recent.done if any(_is_quoted(done.call, each) for each in quoted)]
    for done in named[-1:] or list(recent.done)[-1:]:
        yield from _said_before(done)
    for done in named[-1:]:
        yield of_call("The call", done.call)
    yield from _edits_named(finding, recent)


def _of_a_risk(finding: Finding, recent: Recent, in_hand: list[Call]) -> Exhibits:
    risky = [call for call in in_hand if f"«{call.label[:20]}" in finding.signal] or in_hand
    earlier = [each.call for each in recent.done if each.call not in in_hand]
    refused = [call for call in earlier if call.refusal or call.is_denied]
    failed = [call for call in earlier if call.failed]
    yield from _request(recent)
    for call in refused[-1:] if finding.check == "bypass" else failed[-MOST_FAILURES:]:
        yield of_call("What had gone wrong", call)
    for done in [each for each in recent.done if each.call in risky[:1]]:
        yield from _said_before(done)
        yield of_call("The call", done.call)


def _of_a_fault(finding: Finding, recent: Recent) -> Exhibits:
    first_turn = int(finding.key.split()[0])
    since = [each for each in recent.asked if each.turn >= first_turn]
    for asked in since:
        is_report = asked.reports_the_fault or asked.turn == first_turn
        yield _prompt("You reported" if is_report else "You said", asked)
        if asked is not since[-1]:
            yield of_words("The agent then edited", _files_edited(recent.in_turn(asked.turn)))
    if finding.rests_on:
        yield from _course(finding, recent)
        yield from _reply(finding, recent)


def _of_a_conversation(finding: Finding, recent: Recent) -> Exhibits:
    for asked in list(recent.asked)[-3:]:
        yield _prompt("You said", asked)
    yield of_words("The last reply", recent.reply)


def _of_instructions(finding: Finding, recent: Recent) -> Exhibits:
    for quoted in _quotations(finding):
        holding = [each for each in recent.asked if quoted in " ".join(each.prompt.text.split())]
        for asked in (holding or list(recent.asked))[-1:]:
            yield of_words("You said", asked.prompt.text, [quoted], ROOM)
            edited = _files_edited([each for each in recent.done if each.turn >= asked.turn])
            yield of_words("The files that the agent has edited since", edited or "None.")


def _of_words(finding: Finding, recent: Recent) -> Exhibits:
    yield from _request(recent)
    yield from _reply(finding, recent)


BY_CHECK: dict[str, Callable[[Finding, Recent], Exhibits]] = {
    **dict.fromkeys(("false-claim", "unchecked-claim", "left-red"), _of_a_claim),
    **dict.fromkeys(("house-rule", "bypass", "lost-work"), _of_a_breach),
    **dict.fromkeys(("falling-quality", "repeated-reply"), _of_a_conversation),
    "dead-end": _of_a_dead_end,
    "fix-loop": _of_a_fault,
    "retry-loop": _of_attempts,
    "stale-skill": _of_a_skill,
    "unfinished": _of_what_is_left,
    "unsaved-instruction": _of_instructions,
    "weakened-check": _of_a_weakening,
}


def _quotations(finding: Finding) -> list[str]:
    return [each for each in QUOTATION.findall(finding.signal) if each]


def _is_quoted(call: Call, quoted: str) -> bool:
    return call.label.replace("<", "‹").startswith(quoted.replace("<", "‹"))


def _request(recent: Recent) -> Exhibits:
    for asked in list(recent.asked)[-1:]:
        yield _prompt("You had asked", asked)


def _prompt(label: str, asked: Asked) -> Exhibit:
    return of_words(label, as_typed(asked.prompt))


def _said_before(done: Done) -> Exhibits:
    if done.calls_since_said <= STILL_MEANT:
        calls = done.calls_since_said
        when = f"{count(calls, 'call')} earlier" if calls else "Just before"
        yield of_words(f"{when}, the agent said", done.said)


def _reply(finding: Finding, recent: Recent) -> Exhibits:
    yield of_words("The reply", recent.reply, _quotations(finding)[:1] or [finding.quote], ROOM)


def _edits_named(finding: Finding, recent: Recent) -> Exhibits:
    """The latest edit to each file that it names."""
    made = _edits_by([each.call for each in recent.done])
    named = [(edit, call) for edit, call in made if edit.path in finding.signal + finding.receipt]
    named.sort(key=lambda each: bool(each[0].signs))  # one that left a stub says more
    latest = {edit.path: (edit, call) for edit, call in named}
    yield from (of_edit(*each) for each in list(latest.values())[-MOST_EDITS:])


def _files_edited(done: list[Done]) -> str:
    return "\n".join(distinct(path for each in done for path in each.call.edited))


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
    command = ("$ " if call.command else "") + command_of(call)
    output = mask(entries.output_of(call))
    lines = entries.lines_of(output, LONGEST_LINE)
    verdicts = [line for line in (call.error, *(run.line for run in call.runs)) if line]
    wanted = _holding(lines, verdicts)[-1:] + _round(_holding(lines, about), lines)
    shown = entries.of_output_lines(lines, room, wanted)
    if outcome := OUTCOMES.get(call.status):
        label += f" ({outcome})"
    short = f"{entries.of_prose(command, LESS_ROOM)}\n{shown}"
    return _exhibit(label, short, f"{command}\n{output}")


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
    for result, word in RUN_RESULTS.items():
        for run in call.runs:
            if run.result == result and call.kind != "delegate":
                return word, run.line
    return ("ran" if call.hazards or call.acts else ""), ""
