"""One thing that happened in a turn, masked and bounded, as the second reader may be shown it."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt, mask
from selfsense.base.record import Record
from selfsense.parse.paths import file_name, is_test_file, language_of
from selfsense.review import abridging

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.parse.call import Call, Edit

    Kind = Literal["prose", "output", "diff", "look"]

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
        shorten = {"output": abridging.of_output, "diff": abridging.of_diff}
        return shorten.get(self.kind, abridging.of_prose)(self.detail, most)


def of_words(head: str, text: str, weight: int) -> Entry:
    return _bounded(Entry(head=head, weight=weight), text[:READ_OF_AN_EDIT])


def of_call(call: Call) -> list[Entry]:
    made = [edit for edit in call.edits if edit.is_real or call.status not in ("failed", "refused")]
    edits = list(map(of_edit, made[:MOST_EDITS]))
    if made[MOST_EDITS:]:
        edits.append(Entry(head=f"and {len(made) - MOST_EDITS} more files were changed"))
    if call.kind == "edit" and edits:
        return edits
    if call.kind == "edit" and call.status == "refused" and call.edits:
        tried = of_edit(call.edits[0])
        return [tried.replace(head=f"{OUTCOMES['refused']}: {tried.head}")]
    if call.kind == "plan" and call.status == "ok":
        return []  # what the person says to a plan or a question is an event of its own
    label = excerpt(call.command, LONGEST_COMMAND) if call.command else call.label
    if call.kind in ("read", "search", "skill") and call.status == "ok" and not call.command:
        return [Entry(kind="look", head=label)]
    head = f"{'ran' if call.command else 'called'}: {label}"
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
    entry.detail = abridging.of_diff(abridging.diff_of(removed, added), LONGEST_DETAIL)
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
