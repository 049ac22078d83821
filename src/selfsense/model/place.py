"""Where a command runs, or where a file lies."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class Place(Record):
    # `own` covers the project's other worktrees, and whatever is in no repository at all.
    repository: Literal["own", "nested", "other"] = "own"
    top: str = ""  # of its worktree
    branch: str = ""  # that is checked out there, if it is known
    absolute: str = ""
    inside: str = ""  # the path from the top; from the project's, if the repository is nested in it
