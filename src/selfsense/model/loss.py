"""What a call would destroy, and what one has destroyed."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class Loss(Record):
    """As git tells it, before the call."""

    files: list[str] = []  # with the person's uncommitted work in them
    unsaved: list[str] = []  # the same, where no restore point could give it back
    commits: list[str] = []  # the subjects of those that exist nowhere else
    stashes: int = 0
    repository: bool = False  # the project's own `.git`
    judged: bool = True  # False if some part is not git's to judge
    no_answer: str = ""  # why git could not tell, where it should have


class LostFile(Record):
    """The person's uncommitted work in it is now in no file, commit or stash."""

    path: str = ""
    how: Literal["deleted", "replaced", "discarded"] = "deleted"
    lines: int = 0  # of theirs; 0 if it is not text
    is_saved: bool = False  # a restore point has it
    call: int = 0  # the identity of the call that did it
