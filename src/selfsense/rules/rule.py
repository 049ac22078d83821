"""One of the person's rules, and those that are in force."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.ledger.events import Event
from selfsense.ledger.facts import Part
from selfsense.parse.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal, TypeVar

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
    Found = TypeVar("Found")

# One of the person's rules, in a form that can be held against a call.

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
    cues: dict[str, list[list[str]]] = {}  # for each regular expression; see patterns.py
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
        from selfsense.parse.safe_parts import plain_words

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


# The rules in force: those from files, and those that the person has given in this session.

MOST_RUNAWAYS = 2  # of one rule; then it is set aside
MOST_GIVEN = 100


class Instructions(Event):
    """The instruction files and HARNESS.md have been read anew."""

    rules: list[HouseRule] = list_of(HouseRule)


class HouseRules(Part):
    NAME = "house_rules"
    UNSTORED = ("just_typed", "crowded_out", "ran_away")

    from_files: list[HouseRule] = list_of(HouseRule)
    given: list[HouseRule] = list_of(HouseRule)
    given_in: dict[str, int] = {}  # the turn, by key
    just_typed: list[HouseRule] = []
    crowded_out: list[str] = []  # the texts of the given ones that have just had to make room
    lifted: list[str] = []  # the keys of those that the current request asks to break
    waived: list[str] = []  # and of those that the person has set aside for the session
    runaways: dict[str, int] = {}  # by key, how often a rule's pattern had to be stopped
    ran_away: list[HouseRule] = []  # those that just had to be

    def all(self) -> list[HouseRule]:
        return self.from_files + self.given

    def in_force(self) -> list[HouseRule]:
        """Those that deny come first. No request lifts them."""
        rules = [rule for rule in self.all() if rule.kind != "permission"]
        if set_aside := self.lifted + self.waived:
            rules = [rule for rule in rules if rule.denies or rule.key not in set_aside]
        if self.runaways:
            rules = [rule for rule in rules if self.runaways.get(rule.key, 0) < MOST_RUNAWAYS]
        return sorted(rules, key=lambda rule: not rule.denies)

    def tried(
        self, test: Callable[[HouseRule, Call], Found], rule: HouseRule, call: Call
    ) -> Found | None:
        """None if the rule's pattern ran away."""
        try:
            return test(rule, call)
        except TimeoutError:
            self.runaways[rule.key] = self.runaways.get(rule.key, 0) + 1
            self.ran_away.append(rule)
            return None

    def note_files(self, event: Instructions) -> None:
        self.from_files = event.rules
        keys = [rule.key for rule in self.all()] if self.runaways else []
        self.runaways = {key: times for key, times in self.runaways.items() if key in keys}

    def begin_request(self, carried_over: list[str]) -> None:
        self.lifted = []
        self.given = [
            rule for rule in self.given if rule.lasts != "request" or rule.key in carried_over
        ]

    def use_up(self, acts: list[str]) -> None:
        """ "Go on" continues a request, but asks for no second commit or push."""
        done = [f"git {act}" for act in acts]
        spent = [rule.key for rule in self.all() if rule.pattern in done]
        self.lifted = [key for key in self.lifted if key not in spent]

    def lift(self, keys: list[str]) -> list[str]:
        """Returns the texts of the typed rules that are gone."""
        self.lifted = list({*self.lifted, *keys})
        return self._remove(
            [
                rule.key
                for rule in self.given
                if rule.lasts == "until permitted" and rule.key in keys
            ]
        )

    def waive(self, keys: list[str]) -> list[str]:
        """Returns the texts of the typed rules that are gone."""
        self.waived = list({*self.waived, *keys})[:100]
        return self._remove(keys)

    def _remove(self, keys: list[str]) -> list[str]:
        gone = [rule.text for rule in self.given if rule.key in keys]
        self.given = [rule for rule in self.given if rule.key not in keys]
        return [text for text in gone if all(rule.text != text for rule in self.given)]

    def add(self, rules: list[HouseRule], turn: int) -> None:
        keys = [rule.key for rule in rules]
        for rule in rules:
            rule.is_local = bool(rule.branches)  # "main" is that of the repository in hand
        given = [rule for rule in self.given if rule.key not in keys] + rules
        self.crowded_out += [rule.text for rule in given[:-MOST_GIVEN]]
        self.given = given[-MOST_GIVEN:]
        turns = self.given_in | dict.fromkeys(keys, turn)
        self.given_in = {rule.key: turns[rule.key] for rule in self.given if rule.key in turns}
        self.lifted = [key for key in self.lifted if key not in keys]
        self.waived = [key for key in self.waived if key not in keys]

    def take_back(self, turns: range) -> None:
        self.given = [rule for rule in self.given if self.given_in.get(rule.key) not in turns]

    def withdraw(self, texts: list[str]) -> None:
        self.given = [rule for rule in self.given if rule.text not in texts]
