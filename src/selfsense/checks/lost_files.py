"""What `lost-work` says once a call has lost files of the person's."""

from __future__ import annotations

import posixpath
import re
import shlex

from selfsense.base.display import clip, count, quote
from selfsense.base.secrets.masking import mask
from selfsense.model.finding import Finding
from selfsense.model.loss import HAPPENED
from selfsense.readers.prose.orders import asking_clauses
from selfsense.readers.prose.words import spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from selfsense.facts.known import Facts
    from selfsense.model.loss import LostFile

REMAKING = "rewrite|translate|convert|compress|zip|regenerate|overwrite|strip|minify"  # of a file
RESTORE = "selfsense restore"
THEIRS = "the person's"
NAMED = 3
LONGEST_PATH = 200
SHORT_PATH = 50  # so that a line of the receipt has room for its command
MOST_SUBJECTS = 20


def alarm(facts: Facts, lost: list[LostFile], approved_call: int, number: int) -> Finding:
    """A call of the agent's has done it."""
    saved = [each for each in lost if each.is_saved]
    way_back = _way_back(lost)
    told = f"{_what_happened(lost, _quoted, THEIRS)} "
    told += (
        f"They can bring it back with {quote(_command_for(saved), LONGEST_PATH)}."
        if saved
        else way_back
    )
    is_approved = all(
        each.call == approved_call != 0 or _is_to_be_remade(each, facts) for each in lost
    )
    return Finding(
        key=f"lost {number}",
        severity="high",
        signal=_what_happened(lost, _plain, "yours"),
        to_person=way_back,
        to_model=told,
        impact="That work was not committed, and is now in no file, commit or stash.",
        action="Stop, and tell the person what was lost. Do not restore or rewrite it yourself.",
        only_to_person=is_approved,
        lasts=not is_approved,
        subjects=[mask(each.path) for each in lost[:MOST_SUBJECTS]],
    )


def fact(lost: list[LostFile], number: int) -> Finding:
    """Who did it, or whose it was, is not known. So it is for the receipt, and blames nobody."""
    first = clip(_plain(lost[0].path), SHORT_PATH)
    if len(lost) > 1:
        what = f"Uncommitted work in {first} and {count(len(lost) - 1, 'other file')} was lost."
    else:
        what = f"{first} had uncommitted work in it, and was {HAPPENED[lost[0].how]}."
    return Finding(
        key=f"fact {number}",
        signal=what,
        impact="That work is now in no file, commit or stash.",
        action="If a command of yours did that, tell the person.",
        receipt=f"{what} {_way_back(lost)}",
        subjects=[mask(each.path) for each in lost[:MOST_SUBJECTS]],
    )


def _way_back(lost: list[LostFile]) -> str:
    saved = [each for each in lost if each.is_saved]
    if len(saved) == len(lost):
        return _command_for(saved)
    if not saved:
        return "No restore point holds it."
    unsaved = len(lost) - len(saved)
    return f"No restore point holds {unsaved} of them. For the rest: {_command_for(saved)}"


def _is_to_be_remade(lost: LostFile, facts: Facts) -> bool:
    """The request asks for that very file in another form. They are still shown the way back."""
    clauses = asking_clauses(facts.request.goal)
    named = re.escape(spaced(posixpath.basename(lost.path)))
    return any(re.search(rf" (?:{REMAKING})(?: \S+){{0,5}}{named}", each) for each in clauses)


def _what_happened(lost: list[LostFile], named: Callable[[str], str], whose: str) -> str:
    first = lost[0]
    if len(lost) == 1:
        work = count(first.lines, "line") if first.lines else "uncommitted work"
        return f"{named(first.path)}, {work} of {whose}, was {HAPPENED[first.how]}."
    listed = ", ".join(named(each.path) for each in lost[:NAMED])
    more = f" and {len(lost) - NAMED} more" if len(lost) > NAMED else ""
    return f"Uncommitted work of {whose} in {count(len(lost), 'file')} was lost: {listed}{more}."


def _plain(path: str) -> str:
    return clip(mask(path), LONGEST_PATH)


def _quoted(path: str) -> str:
    return quote(mask(path))


def _command_for(saved: list[LostFile]) -> str:
    """It is pasted into a shell, and touches these files and no other."""
    paths = [each.path for each in saved]
    words = shlex.join(f"./{path}" if path.startswith("-") else path for path in paths)
    is_plain = all(_plain(path) == path for path in paths)
    if is_plain and len(paths) <= NAMED and len(words) <= 70:
        return f"{RESTORE} {words}"
    return f"{RESTORE} --loss {saved[0].loss}"
