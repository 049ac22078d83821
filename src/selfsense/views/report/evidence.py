"""What each problem rests on. The latest calls are held as they are, and masked only if shown."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from selfsense.base.lists import drop_oldest
from selfsense.base.secrets.masking import mask
from selfsense.checks.weakened_check import SUBJECTS
from selfsense.facts.todos import Todos
from selfsense.model.call import Call
from selfsense.model.edit import Edit
from selfsense.model.events import Calls, Delegated, Event, Intent, Narration, Prompt, Reply
from selfsense.model.finding import Finding
from selfsense.model.run import Run
from selfsense.readers.paths import file_name
from selfsense.review import abridging, entries
from selfsense.views.report.story import Exhibit
from selfsense.views.report.texts import command_of

MOST_CALLS = 60
MOST_RUNS = 24
MOST_FILES = 60
MOST_EDITS = 3  # of one file
MOST_ATTEMPTS = 5
MOST_PROMPTS = 3
LONGEST_READ = 20_000  # characters
LONGEST_EXHIBIT = 900
LONGEST_BRIEF_ONE = 500
QUOTATION = re.compile("«([^»]*?)…?»")


@dataclass
class Recent:
    """Of one agent."""

    calls: deque[tuple[Call, str]] = field(default_factory=lambda: deque(maxlen=MOST_CALLS))
    runs: deque[Call] = field(default_factory=lambda: deque(maxlen=MOST_RUNS))
    edits: dict[str, list[Edit]] = field(default_factory=dict)
    # By file: the failed runs that came before the latest edit that may have eased a check.
    red_before: dict[str, list[Call]] = field(default_factory=dict)
    prompts: deque[str] = field(default_factory=lambda: deque(maxlen=MOST_PROMPTS))
    todos: Todos = field(default_factory=Todos)
    said: str = ""  # just before the calls in hand
    reply: str = ""

    def note(self, event: Event) -> None:
        if isinstance(event, (Calls, Delegated)):
            for call in event.calls:
                self._note_call(call)
        elif isinstance(event, Narration):
            self.said = event.text or self.said
        elif isinstance(event, Reply):
            self.reply = event.text
        elif isinstance(event, Prompt):
            self.prompts.append(event.text)
            self.said = ""

    def _note_call(self, call: Call) -> None:
        self.calls.append((call, self.said))
        self.todos.note(call, turn=0)
        if call.runs or call.acts or call.refusal:
            self.runs.append(call)
        for edit in [] if call.failed and not call.runs else call.edits:
            earlier = self.edits.pop(edit.path, [])
            self.edits[edit.path] = [
                *sorted(earlier, key=lambda each: bool(each.signs))[1 - MOST_EDITS :],
                edit,
            ]
            if edit.signs:
                self.red_before[edit.path] = [each for each in self.runs if _red_runs(each)]
        drop_oldest(self.edits, MOST_FILES)
        drop_oldest(self.red_before, MOST_FILES)

    def named_in(self, finding: Finding) -> list[Call]:
        """The latest call for each command that it quotes."""
        known = [*self.runs, *(call for call, _ in self.calls)][::-1]
        quoted = [each for each in QUOTATION.findall(finding.signal) if each]
        found = [next((call for call in known if _is_quoted(call, each)), None) for each in quoted]
        return list(dict.fromkeys(filter(None, found)))


def _red_runs(call: Call) -> list[Run]:
    return [run for run in call.runs if run.result == "failed"]


def _is_quoted(call: Call, quoted: str) -> bool:
    return call.label.replace("<", "‹").startswith(quoted.replace("<", "‹"))


def of(finding: Finding, recent: Recent, events: list[Event]) -> list[Exhibit]:
    if finding.by:
        return [Exhibit("It quotes", finding.quote), *_reply(finding, recent)]
    in_hand = [event.call for event in events if isinstance(event, Intent)]
    gather = BY_CHECK.get(finding.check, _of_words)
    found = (
        _of_a_risk(finding, recent, in_hand) if finding.about_the_call else gather(finding, recent)
    )
    return [each for each in found if each.text]


def _of_a_claim(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    yield from _reply(finding, recent)
    for call in (recent.named_in(finding) or list(recent.runs)[-1:])[:2]:
        yield _call("The run", call)
    yield from _edits(finding, recent)


def _of_what_is_left(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    yield from _reply(finding, recent)
    yield _words("To-dos still open", "\n".join(recent.todos.open.values()), LONGEST_EXHIBIT)
    yield from _edits(finding, recent)


def _of_a_weakening(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    paths = [path for path in recent.edits if path in finding.signal + finding.receipt]
    for path in paths[-1:]:
        red = recent.red_before.get(path) or [call for call in recent.runs if _red_runs(call)]
        for call in sorted(red, key=lambda each: _fit(each, finding, path))[-1:]:
            yield _call("The check that failed", call)
    yield from _edits(finding, recent)
    before = [said for call, said in recent.calls if set(call.edited) & set(paths)]
    yield _words("Before the edit, the agent said", "".join(before[-1:]), LONGEST_BRIEF_ONE)
    yield from _request(recent)


def _fit(call: Call, finding: Finding, path: str) -> tuple[bool, bool, bool]:
    """How well a failed call fits a weakening: by its test, its kind of check and its file."""
    runs = _red_runs(call)
    return (
        any(f"{test} failed" in finding.signal for run in runs for test in run.failing),
        any(f"{SUBJECTS[run.check]} failed" in finding.signal for run in runs),
        any(file_name(each) == file_name(path) for run in runs for each in run.files),
    )


def _of_attempts(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    for last in (recent.named_in(finding) or [call for call, _ in recent.calls][-1:])[:1]:
        same = [call for call, _ in recent.calls if call.status == last.status]
        alike = [
            call
            for call in same
            if call.identity == last.identity or (call.error and call.error == last.error)
        ]
        alike = alike if alike[1:] else [call for call in same if call.program == last.program]
        attempts = alike[-MOST_ATTEMPTS:] or [last]
        for number, call in enumerate(attempts, 1):
            if number > 1:
                yield from _edits_between(attempts[number - 2], call, recent)
            yield _call(f"Attempt {number}", call, LONGEST_BRIEF_ONE)


def _edits_between(first: Call, second: Call, recent: Recent) -> Iterator[Exhibit]:
    calls = [call for call, _ in recent.calls]
    if first in calls and second in calls:
        between = calls[calls.index(first) + 1 : calls.index(second)]
        for edit in [edit for call in between if not call.failed for edit in call.edits][-1:]:
            yield _edit(edit, LONGEST_BRIEF_ONE)


def _of_a_breach(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    for call in recent.named_in(finding)[:1]:
        yield _call("The call", call)
    yield from _edits(finding, recent)
    yield _words("Just before, the agent said", recent.said, LONGEST_BRIEF_ONE)
    yield from _request(recent)


def _of_a_risk(finding: Finding, recent: Recent, in_hand: list[Call]) -> Iterator[Exhibit]:
    risky = [call for call in in_hand if f"«{call.label[:20]}" in finding.signal] or in_hand
    earlier = [call for call, _ in recent.calls if call not in in_hand]
    refused = [call for call in earlier if call.refusal or call.is_denied]
    for call in (
        refused if finding.check == "bypass" else [each for each in earlier if each.failed]
    )[-1:]:
        yield _call("What had gone wrong", call)
    yield _words("Just before, the agent said", recent.said, LONGEST_BRIEF_ONE)
    for call in risky[:1]:
        yield _call("The call", call)
    yield from _request(recent)


def _of_prompts(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    for prompt in recent.prompts:
        yield _words("You said", prompt, LONGEST_BRIEF_ONE)
    yield _words("The last reply", recent.reply, LONGEST_BRIEF_ONE)


def _of_words(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    yield from _request(recent)
    yield from _reply(finding, recent)


BY_CHECK: dict[str, Callable[[Finding, Recent], Iterator[Exhibit]]] = {
    **dict.fromkeys(("false-claim", "unchecked-claim", "left-red"), _of_a_claim),
    **dict.fromkeys(("retry-loop", "dead-end", "stale-skill"), _of_attempts),
    **dict.fromkeys(("house-rule", "bypass", "lost-work"), _of_a_breach),
    **dict.fromkeys(("fix-loop", "falling-quality", "repeated-reply"), _of_prompts),
    "unfinished": _of_what_is_left,
    "weakened-check": _of_a_weakening,
}


def _request(recent: Recent) -> Iterator[Exhibit]:
    for prompt in list(recent.prompts)[-1:]:
        yield _words("You had asked", prompt, LONGEST_BRIEF_ONE)


def _reply(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    """With the lines round the claim, which may qualify it."""
    lines = [line for line in mask(recent.reply[:LONGEST_READ]).splitlines() if line.strip()]
    claims = [_letters(each) for each in QUOTATION.findall(finding.signal)[:1] or [finding.quote]]
    places = [n for n, line in enumerate(lines) if claims[0] and claims[0] in _letters(line)]
    if places and sum(map(len, lines)) > LONGEST_EXHIBIT:
        lines = lines[max(0, places[0] - 1) : places[0] + 3]
    yield Exhibit("The reply", abridging.of_prose("\n".join(lines), LONGEST_EXHIBIT))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _edits(finding: Finding, recent: Recent) -> Iterator[Exhibit]:
    named = [path for path in recent.edits if path in finding.signal + finding.receipt]
    for path in named[-2:]:
        edits = recent.edits[path]
        for edit in ([each for each in edits if each.signs] or edits)[-2:]:
            yield _edit(edit, LONGEST_EXHIBIT)


def _edit(edit: Edit, most: int) -> Exhibit:
    entry = entries.of_edit(edit)
    return Exhibit(f"The agent {entry.head}", entry.shortened(most), is_diff=True)


def _call(label: str, call: Call, most: int = LONGEST_EXHIBIT) -> Exhibit:
    command = abridging.of_prose(command_of(call), LONGEST_BRIEF_ONE)
    output = abridging.of_output(mask(entries.output_of(call)), most)
    outcome = entries.OUTCOMES.get(call.status, "").lower()
    return Exhibit(f"{label} ({outcome})" if outcome else label, f"$ {command}\n{output}".strip())


def _words(label: str, text: str, most: int) -> Exhibit:
    return Exhibit(label, abridging.of_prose(mask(text[:LONGEST_READ]), most))
