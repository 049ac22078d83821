"""A call, an edit or some words as an exhibit: masked, and cut to the lines that matter."""

import difflib
import textwrap
from collections.abc import Sequence

from selfsense.base.display import count, without_controls
from selfsense.base.lists import contains_any
from selfsense.base.masking import mask
from selfsense.parse.call import Call, Edit
from selfsense.review import abridging, entries
from selfsense.views.report import steps, texts
from selfsense.views.report.story import Exhibit

ROOM = 900  # characters
LESS_ROOM = 500
LONGEST_READ = 40_000
CONTEXT = 2  # lines, on each side of one that matters
LONGEST_LINE = 240
OUTCOMES = {
    "failed": "failed",
    "refused": "refused, so it never ran",
    "pending": "still running",
    "empty": "brought back nothing",
    "futile": "had no effect",
}


def of_call(label: str, call: Call, about: Sequence[str] = (), room: int = ROOM) -> Exhibit:
    command = ("$ " if call.command else "") + texts.command_of(call)
    output = mask(entries.output_of(call))
    lines = abridging.lines_of(output, LONGEST_LINE)
    verdicts = [line for line in (call.error, *(run.line for run in call.runs)) if line]
    wanted = _holding(lines, verdicts)[-1:] + _round(_holding(lines, about), lines)
    shown = abridging.of_output_lines(lines, room, wanted)
    if outcome := OUTCOMES.get(call.status):
        label += f" ({outcome})"
    short = f"{abridging.of_prose(command, LESS_ROOM)}\n{shown}"
    return _exhibit(label, short, f"{command}\n{output}")


def of_edit(edit: Edit, call: Call, about: Sequence[str] = (), room: int = ROOM) -> Exhibit:
    label = f"The agent {steps.EDITS[edit.kind]} {edit.path}"
    if entries.is_a_secret_file(edit.path):
        return Exhibit(label, entries.WITHHELD)
    lines = _diff(edit)
    if not lines:  # a command made it, and its text is not known
        return of_call(label, call, room=LESS_ROOM)
    changed = _changed_by_turns(lines)
    marked = [place for place in _holding(lines, about) if place in changed]
    shown = abridging.chosen(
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
        return _exhibit(label, abridging.of_prose(masked, room), masked)
    near = _round(places, lines)
    return _exhibit(label, abridging.chosen(lines, room, places, near), masked)


def of_many(label: str, calls: list[Call], most: int = 10) -> Exhibit:
    """A line for each, so that one can see what was not done."""
    ended = [(call, _outcome_of(call)) for call in calls]
    shown = [call.label + outcome for call, outcome in ended[-most:]]
    if earlier := len(calls) - len(shown):
        shown.insert(0, f"{abridging.GAP} {count(earlier, 'earlier call')}")
    whole = [texts.command_of(call) + outcome for call, outcome in ended]
    return _exhibit(label, "\n".join(shown), "\n".join(whole))


def _outcome_of(call: Call) -> str:
    result, detail = steps.result_of(call)
    if result == "ran" and call.runs:  # it shows neither a pass nor a failure
        last_line = "".join(_lines(mask(entries.output_of(call)))[-1:])
        result, detail = ("ended with", last_line) if last_line else ("printed nothing", "")
    outcome = ": ".join(filter(None, (result, detail)))
    return f" → {outcome}" if outcome and outcome != "ran" else ""


def _exhibit(label: str, shown: str, masked: str) -> Exhibit:
    if shown.split() == masked.split():
        return Exhibit(label, shown.strip("\n"))
    return Exhibit(label, shown.strip("\n"), whole=texts.whole_at_both_ends(masked, 6000))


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
    return abridging.lines_of(text, abridging.LONGEST_LINE)


def _clipped(line: str) -> str:
    return line[:LONGEST_LINE] + abridging.GAP if line[LONGEST_LINE:] else line


def _holding(lines: list[str], parts: Sequence[str]) -> list[int]:
    parts = [part.removesuffix(abridging.GAP) for part in parts if part]
    return [place for place, line in enumerate(lines) if contains_any(line, parts)]


def _round(places: list[int], lines: list[str]) -> list[int]:
    """These, and then their neighbours, the nearest first."""
    steps_away = sorted(range(-CONTEXT, CONTEXT + 1), key=lambda step: (abs(step), -step))
    near = [place + step for step in steps_away for place in places]
    return [place for place in near if 0 <= place < len(lines)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
