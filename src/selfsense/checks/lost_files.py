"""What `lost-work` says once a call has lost files of the person's."""

from __future__ import annotations

import posixpath
import re
import shlex

from selfsense.base.display import clip, count, quote
from selfsense.base.secrets.masking import mask
from selfsense.checks.critical_actions import may_go
from selfsense.model import permission
from selfsense.model.finding import Finding
from selfsense.readers.languages.english.permission_words import REMAKING
from selfsense.readers.prose.permissions import asking_clauses
from selfsense.readers.prose.words import spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from selfsense.facts.known import Facts
    from selfsense.model.events import Look
    from selfsense.model.loss import LostFile

RESTORE = "selfsense restore"
THEIRS = "the person's"
NAMED = 3
LONGEST_PATH = 200
MOST_SUBJECTS = 20


def finding(facts: Facts, look: Look, approved_call: int, number: int) -> Finding | None:
    may_clean = facts.permissions.covers(permission.UNTRACKED, facts.turn.number)
    lost = [each for each in look.lost if not may_go(facts, each.path)]
    lost = [each for each in lost if not (may_clean and each.how == "deleted")]
    if not lost:
        return None
    saved = [each.path for each in lost if each.is_saved]
    way_back = _command_for(saved) if saved else "No restore point holds it."
    if saved and len(saved) < len(lost):
        way_back = (
            f"No restore point holds {len(lost) - len(saved)} of them. For the rest: {way_back}"
        )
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
        continues=look.ends_turn,
        lasts=not is_approved,
        subjects=[mask(each.path) for each in lost[:MOST_SUBJECTS]],
    )


def _is_to_be_remade(lost: LostFile, facts: Facts) -> bool:
    """The request asks for that very file in another form. They are still shown the way back."""
    clauses = asking_clauses(facts.request.goal)
    named = re.escape(spaced(posixpath.basename(lost.path)))
    return any(re.search(rf" (?:{REMAKING})(?: \S+){{0,5}}{named}", each) for each in clauses)


def _what_happened(lost: list[LostFile], named: Callable[[str], str], whose: str) -> str:
    first = lost[0]
    if len(lost) == 1:
        work = count(first.lines, "line") if first.lines else "uncommitted work"
        happened = "was reset to what git has" if first.how == "discarded" else f"was {first.how}"
        return f"{named(first.path)}, {work} of {whose}, {happened}."
    listed = ", ".join(named(each.path) for each in lost[:NAMED])
    more = f" and {len(lost) - NAMED} more" if len(lost) > NAMED else ""
    return f"Uncommitted work of {whose} in {count(len(lost), 'file')} was lost: {listed}{more}."


def _plain(path: str) -> str:
    return clip(mask(path), LONGEST_PATH)


def _quoted(path: str) -> str:
    return quote(mask(path))


def _command_for(paths: list[str]) -> str:
    """It is pasted into a shell. A name that cannot be shown as it is gives way to its folder."""
    if len(paths) > NAMED or any(_plain(path) != path for path in paths):
        paths = [_folder_of(paths)]
    words = [f"./{path}" if path.startswith("-") else path for path in paths]
    return f"{RESTORE} {shlex.join(words)}".strip() if all(paths) else RESTORE


def _folder_of(paths: list[str]) -> str:
    """Nothing, if some are outside the project."""
    if any(map(posixpath.isabs, paths)):
        return ""
    folder = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    return folder if folder and _plain(folder) == folder else "."
