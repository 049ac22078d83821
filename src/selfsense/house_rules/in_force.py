"""The rules in force: those from files, and those that the person has given in this session."""

from __future__ import annotations

from selfsense.base.record import list_of
from selfsense.facts.known import Part
from selfsense.house_rules.rule import HouseRule
from selfsense.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from selfsense.model.call import Call

    Found = TypeVar("Found")

MOST_RUNAWAYS = 2  # of one rule; then it is set aside
MOST_GIVEN = 100


class Instructions(Event):
    """The instruction files and HARNESS.md have been read anew."""

    rules: list[HouseRule] = list_of(HouseRule)


class HouseRules(Part):
    NAME = "house_rules"
    UNSTORED = ("crowded_out", "ran_away")

    from_files: list[HouseRule] = list_of(HouseRule)
    given: list[HouseRule] = list_of(HouseRule)
    given_in: dict[str, int] = {}  # the turn, by key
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
