"""One of the person's rules, in a form that can be held against a call."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    Kind = Literal[
        "command",
        "path",
        "stage",  # adding a path to git
        "dependency",
        "content",  # adding some text to a file
        "message",  # some text in the message of a commit or a pull request
        "subject",  # a commit's subject that does not follow Conventional Commits
        "before",  # a command that must follow a step
        "after",  # a path whose edit a step must follow
        "permission",  # no prohibition: it permits a hazard
    ]


PATTERN_OPENING = "re`"
OF_STEPS = ("before", "after")


def is_pattern(written: str) -> bool:
    """Wherever a rule holds a command or a text, it may hold a regular expression, as written."""
    return written.startswith(PATTERN_OPENING)


class HouseRule(Record):
    kind: Kind = "command"
    pattern: str = ""  # a command, a path or glob, some text, or a hazard
    has_secret: bool = False  # it is masked, so each hook reads it from its file again
    unmasked: HouseRule | None = None
    files: Literal["any", "new", "existing"] = "any"  # path: which edits it forbids
    exact: bool = False  # the command with more words after it is allowed
    unless: list[str] = []  # the command is allowed with all these flags or settings
    exceptions: list[str] = []  # and so is a command or a line that matches any of these
    steps: list[str] = []  # the commands of which one is required
    cues: dict[str, list[list[str]]] = {}  # for each regular expression; see cues.py
    branches: list[str] = []  # it holds only on these
    within: str = ""  # only in these paths
    outside: list[str] = []  # and not in these
    base: str | None = None  # an explicit rule's globs start at this folder of the repository
    is_local: bool = False  # it does not bind other repositories
    denies: bool = False  # only an explicit rule can

    text: str = ""  # as it was written, or the sentence that it came from
    source: str = ""  # `FILE:LINE`; empty if it was typed
    # A typed rule may hold only for this request, or until the person first permits the act.
    lasts: Literal["always", "request", "until permitted"] = "always"

    @property
    def key(self) -> str:
        key = f"{self.kind} {self.pattern} {self.branches} {self.unless}"
        return " ".join((key, *self.steps, *self.exceptions))

    def stored(self) -> dict[str, Any]:
        """Without its empty fields: every hook reads and writes all the rules."""
        fields = {name: value for name, value in vars(self).items() if value or name == "base"}
        fields.pop("unmasked", None)
        return fields

    def quotable_words(self) -> set[str]:
        """A sentence that was typed may go on to give a password."""
        from selfsense.readers.safe_parts import plain_words

        is_from_a_file = ":" in self.source
        plain = plain_words(f"{self.text} {self.pattern}" if is_from_a_file else self.pattern)
        return plain.union(self.pattern.split() if self.kind in ("path", "stage") else [])


class Sentence(Record):
    """Of an instruction file."""

    text: str = ""
    source: str = ""
    heading: str = ""
    is_item: bool = False


class Reading:
    """What some files say."""

    def __init__(self) -> None:
        self.rules: list[HouseRule] = []
        self.unread: list[Sentence] = []  # those that gave no rule
        self.quoted: list[str] = []  # the files that `from:` lines name
        self.outdated: list[HouseRule] = []  # their sentence has changed or gone
        self.problems: list[str] = []
