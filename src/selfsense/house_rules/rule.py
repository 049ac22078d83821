"""One of the person's rules, in a form that can be held against a call."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal[
        "command",
        "path",
        "stage",  # adding a path to git
        "dependency",
        "content",  # adding some text to a file
        "message",  # some text in the message of a commit or a pull request
        "subject",  # a commit's subject that does not follow Conventional Commits
        "permission",  # no prohibition: it permits a hazard
    ]


class HouseRule(Record):
    UNSTORED = ("unmasked",)

    kind: Kind = "command"
    pattern: str = ""  # a command, a path or glob, some text, or a hazard
    has_secret: bool = False  # the pattern is masked, so each hook reads it from its file again
    unmasked: str = ""
    files: Literal["any", "new", "existing"] = "any"  # path: which edits it forbids
    exact: bool = False  # the command with more words after it is allowed
    unless: list[str] = []  # the command is allowed with these flags or settings
    branches: list[str] = []  # it holds only on these
    within: str = ""  # content: only in these paths
    base: str | None = None  # an explicit rule's globs start at this folder of the repository
    is_local: bool = False  # it does not bind other repositories
    denies: bool = False  # only an explicit rule can

    text: str = ""  # as it was written
    source: str = ""  # `FILE:LINE`; empty if it was typed
    # A typed rule may hold only for this request, or until the person first permits the act.
    lasts: Literal["always", "request", "until permitted"] = "always"

    @property
    def key(self) -> str:
        return f"{self.kind} {self.pattern} {self.branches} {self.unless}"

    def quotable_words(self) -> set[str]:
        """A sentence that was typed may go on to give a password."""
        from selfsense.readers.safe_parts import plain_words

        is_from_a_file = ":" in self.source
        plain = plain_words(f"{self.text} {self.pattern}" if is_from_a_file else self.pattern)
        return plain.union(self.pattern.split() if self.kind in ("path", "stage") else [])


class Reading:
    """What some files say."""

    def __init__(self) -> None:
        self.rules: list[HouseRule] = []
        self.unread: list[tuple[str, str]] = []  # (where, a prohibition that gave no rule)
        self.problems: list[str] = []
