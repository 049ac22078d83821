"""What a command would destroy."""

from __future__ import annotations

from selfsense.base.record import Record


class Loss(Record):
    """As git tells it."""

    files: dict[str, float] = {}  # with uncommitted work in them, and when each was last written
    commits: list[str] = []  # the subjects of those that exist nowhere else
    stashes: int = 0
    repository: bool = False  # the project's own `.git`
    judged: bool = True  # False if some part is not git's to judge
    no_answer: str = ""  # why git could not tell, where it should have
