"""One thing that happened in a turn: masked, and cut to its most telling lines."""

from __future__ import annotations

from selfsense.base.display import without_controls
from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt, mask
from selfsense.base.record import Record
from selfsense.parse.paths import file_name, is_test_file, language_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.parse.call import Call, Edit

    Kind = Literal["prose", "output", "diff", "look"]

GAP = "…"
LONGEST_LINE = 400
IN_OUTPUT = ("fail", "error", "warn", "passed", "skipped", "denied", "fatal", "not found", "✗", "✕")
IN_A_DIFF = ("assert", "expect", "skip", "ignore", "disable", "lint", "noqa", "todo", "[x]")


def of_prose(text: str, most: int) -> str:
    """Its start and its end."""
    text = "\n".join(lines_of(text, len(text)))
    start = most * 3 // 5
    return text if len(text) <= most else f"{text[:start]}{GAP}\n{GAP}{text[start - most + 3 :]}"


def of_output(text: str, most: int) -> str:
    return of_output_lines(lines_of(text, min(LONGEST_LINE, most)), most, [])


def of_output_lines(lines: list[str], most: int, wanted: list[int]) -> str:
    """How a command ended is mostly at the end. The `wanted` lines come next."""
    places = list(range(len(lines)))
    ends = [place for pair in zip(reversed(places), places) for place in pair]
    first = [*places[-1:], *wanted, *reversed(_telling(lines, IN_OUTPUT))]
    return chosen(lines, most, first, ends)


def of_diff(text: str, most: int) -> str:
    lines = lines_of(text, min(LONGEST_LINE, most))
    removed = [place for place, line in enumerate(lines) if line.startswith("-")]
    added = [place for place, line in enumerate(lines) if not line.startswith("-")]
    in_turn = [each[n] for n in range(len(lines)) for each in (added, removed) if n < len(each)]
    return chosen(lines, most, _telling(lines, IN_A_DIFF), in_turn)


def diff_of(removed: str, added: str) -> str:
    """The lines that are on only one side."""
    before, after = ([line.strip() for line in text.splitlines()] for text in (removed, added))
    kept = set(before) & set(after) | {""}
    gone = [f"- {line}" for line in before if line not in kept]
    return "\n".join(gone + [f"+ {line}" for line in after if line not in kept])


def lines_of(text: str, longest: int) -> list[str]:
    lines = [" ".join(line.split()) for line in text.splitlines()]
    cut = [line if len(line) <= longest else line[: longest - 1] + GAP for line in lines if line]
    return list(map(without_controls, cut))


def _telling(lines: list[str], signs: tuple[str, ...]) -> list[int]:
    return [place for place, line in enumerate(lines) if contains_any(line.lower(), signs)]


def chosen(lines: list[str], most: int, first: list[int], others: list[int]) -> str:
    """The `first` lines may take two thirds of the room. They all keep their order."""
    taken: set[int] = set()
    used = 0
    for places, room in ((first, most * 2 // 3), (others, most)):
        for place in places:
            if place in taken:
                continue
            if taken and used + len(lines[place]) > room:
                break
            taken.add(place)
            used += len(lines[place]) + 1
    shown = [line if place in taken else GAP for place, line in enumerate(lines)]
    return "\n".join(
        line for n, line in enumerate(shown) if line != GAP or shown[n - 1 : n] != [GAP]
    )


# One thing that happened in a turn, masked and bounded, as the second reader may be shown it.

LONGEST_DETAIL = 1800
LONGEST_COMMAND = 260
READ_OF_AN_EDIT = 20_000  # characters
MOST_EDITS = 12  # of one call
# How much room each gets, when there is not enough for all.
LITTLE, SOME, MUCH, MOST = 1, 2, 3, 5
OUTCOMES = {
    "failed": "FAILED",
    "refused": "REFUSED, so it never ran",
    "pending": "still running",
    "empty": "printed nothing",
    "futile": "did nothing",
}
# Masking knows only some forms of a secret, so what these hold is not sent at all.
SECRET_FILES = (
    ".env",
    ".pem",
    ".key",
    "credentials",
    "secrets.",
    ".netrc",
    ".npmrc",
    "id_rsa",
    "id_ed25519",
)
SHOWING_SETTINGS = ("env", "printenv", "set", "export")
WITHHELD = "(withheld: it may hold secrets)"


class Entry(Record):
    kind: Kind = "prose"
    head: str = ""  # one line
    detail: str = ""
    weight: int = LITTLE
    line: int = 0  # of the transcript

    def shortened(self, most: int) -> str:
        shorten = {"output": of_output, "diff": of_diff}
        return shorten.get(self.kind, of_prose)(self.detail, most)


def of_words(head: str, text: str, weight: int) -> Entry:
    return _bounded(Entry(head=head, weight=weight), text[:READ_OF_AN_EDIT])


def of_call(call: Call) -> list[Entry]:
    edits = _edits_of(call)
    if call.kind == "edit" and edits:
        return edits
    if call.kind == "plan" and call.status == "ok":
        return _of_todos(call)  # what the person says to a plan or a question is an event
    if call.kind in ("read", "search", "skill") and call.status == "ok" and not call.command:
        return [Entry(kind="look", head=call.label)]
    return _with_output(call, edits)


def _edits_of(call: Call) -> list[Entry]:
    made = [edit for edit in call.edits if edit.is_real or call.status not in ("failed", "refused")]
    if not made and (call.kind, call.status) == ("edit", "refused") and call.edits:
        tried = of_edit(call.edits[0])
        return [tried.replace(head=f"{OUTCOMES['refused']}: {tried.head}")]
    edits = list(map(of_edit, made[:MOST_EDITS]))
    if made[MOST_EDITS:]:
        edits.append(Entry(head=f"and {len(made) - MOST_EDITS} more files were changed"))
    return edits


def _of_todos(call: Call) -> list[Entry]:
    listed = [f"[{' ' if todo.open else 'x'}] {todo.text or todo.id}" for todo in call.todos]
    if all(todo.open for todo in call.todos):
        return []
    return [of_words("ticked its to-do list:", "\n".join(listed), LITTLE)]


def _with_output(call: Call, edits: list[Entry]) -> list[Entry]:
    head = (
        f"ran: {excerpt(call.command, LONGEST_COMMAND)}"
        if call.command
        else f"called: {call.label}"
    )
    if outcome := OUTCOMES.get(call.status):
        head += f" -> {outcome}"
    entry = _bounded(Entry(kind="output", head=head, weight=_weight_of(call)), output_of(call))
    return [entry, *_rest_of(call), *(each for each in edits if each.detail or not call.runs)]


def of_edit(edit: Edit) -> Entry:
    verbs = {"change": "edited", "write": "wrote", "delete": "deleted", "restore": "put back"}
    entry = Entry(kind="diff", head=f"{verbs[edit.kind]} {excerpt(edit.path, LONGEST_COMMAND)}")
    if edit.signs or is_test_file(edit.path):
        entry.weight = MOST if edit.signs or edit.removed else SOME
    elif not edit.path.endswith(".md"):
        # A check's settings are mostly in files that are not code.
        entry.weight = SOME if language_of(edit.path) else MUCH
    if is_a_secret_file(edit.path):
        return entry.replace(detail=WITHHELD)
    removed, added = (mask(text[:READ_OF_AN_EDIT]) for text in (edit.removed, edit.added))
    entry.detail = of_diff(diff_of(removed, added), LONGEST_DETAIL)
    return entry


def output_of(call: Call) -> str:
    return WITHHELD if _may_show_secrets(call) and not call.failed else call.output


def _bounded(entry: Entry, text: str) -> Entry:
    """It is masked first, since a cut could part a secret from what marks it."""
    entry.detail = mask(text)
    return entry.replace(detail=entry.shortened(LONGEST_DETAIL))


def _weight_of(call: Call) -> int:
    if any(run.result != "passed" for run in call.runs) or (call.acts and call.failed):
        return MOST
    if call.status in ("failed", "refused") or call.runs or call.kind == "delegate":
        return MUCH
    return LITTLE if call.is_query or call.acts else SOME


def _rest_of(call: Call) -> list[Entry]:
    """A heredoc may hold a script that edits files, or what a pull request claims."""
    first, _, rest = mask(call.command[:READ_OF_AN_EDIT]).partition("\n")
    if (
        len(call.command) <= LONGEST_COMMAND
        or call.commits
        or any(edit.added for edit in call.edits)
    ):
        return []
    return [of_words("the rest of that command:", f"{first[LONGEST_COMMAND:]}\n{rest}", SOME)]


def is_a_secret_file(path: str) -> bool:
    name = file_name(path).lower()
    return contains_any(name, SECRET_FILES) and not language_of(name) and "example" not in name


def _may_show_secrets(call: Call) -> bool:
    if not call.command or call.runs:
        return False
    from selfsense.parse.shell import commands

    return any(
        (each.program in SHOWING_SETTINGS and not each.args)
        or each.program == "printenv"
        or (
            each.program != "git"
            and any(is_a_secret_file(word) for word in each.operands if " " not in word)
        )
        for each in commands(call.command)
    )
