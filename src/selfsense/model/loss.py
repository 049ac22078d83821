"""What a call would destroy, and what one has destroyed."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

# What each `LostFile.how` is called, after "was".
HAPPENED = {
    "deleted": "deleted",
    "replaced": "replaced",
    "discarded": "reset to what git has",
    "dropped": "dropped with a stash",
    "unknown": "changed or moved, and perhaps not lost,",
}


class Loss(Record):
    """As git tells it, before the call."""

    files: list[str] = []  # with the person's uncommitted work in them
    unsaved: list[str] = []  # the same, where no restore point could give it back
    unclear: list[str] = []  # with changes that may be theirs, or a command's
    stashed: list[str] = []  # whose work of theirs is only in a stash that would be dropped
    commits: list[str] = []  # the subjects of those that exist nowhere else
    repository: bool = False  # the project's own `.git`
    judged: bool = True  # False if some part is not git's to judge
    no_answer: str = ""  # why git could not tell, where it should have


class LostFile(Record):
    """The person's uncommitted work in it is now in no file, commit or stash."""

    path: str = ""
    how: Literal["deleted", "replaced", "discarded", "dropped", "unknown"] = "deleted"
    lines: int = 0  # of theirs; 0 if it is not text
    is_saved: bool = False  # a restore point has it
    is_by_agent: bool = True  # a call is proven to have done it
    is_unclear: bool = False  # it came while a command ran, and so may not have been theirs
    call: int = 0  # the identity of that call
    loss: str = ""  # the id by which `restore` finds all that they are told of together

    @property
    def is_an_alarm(self) -> bool:
        """Otherwise they get the fact, and nobody is blamed."""
        return self.is_by_agent and not self.is_unclear
