"""The sentences that the person types, and the instructions and rules in them."""

from __future__ import annotations

from selfsense.base.secrets.masking import excerpt
from selfsense.readers.prose import instructions, requests, withdrawals
from selfsense.readers.prose.permissions import may_hold_a_rule
from selfsense.readers.prose.sentences import in_english, is_foreign, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.rule import HouseRule


class TypedSentence:
    """One of the person's sentences, which may give an instruction or take one back."""

    def __init__(self, text: str) -> None:
        self.text = text

    def excerpt(self) -> str:
        return excerpt(self.text, instructions.LONGEST)

    def strength(self) -> instructions.Strength:
        if is_foreign(self.text) and any(rule.lasts != "request" for rule in self.house_rules()):
            return "rule"
        return instructions.strength(self.text)

    def is_for_good(self) -> bool:
        return instructions.is_for_good(self.text)

    def request_before_instruction(self) -> str:
        if not is_foreign(self.text):
            return instructions.request_before(self.text)
        only_forbids = all(each.startswith("Never") for each in sentences(in_english(self.text)))
        return "" if only_forbids else self.text

    def house_rules(self) -> list[HouseRule]:
        if not may_hold_a_rule(self.text):
            return []
        from selfsense.house_rules.prose import rules_in

        return [rule.replace(text=self.excerpt()) for rule in rules_in(self.text)]

    def restates(self, instruction: str) -> bool:
        return instructions.restates(self.excerpt(), instruction)

    def withdraws(self, instruction: str) -> bool:
        return withdrawals.withdraws(self.text, instruction)

    def gives_lasting_permission(self) -> bool:
        return withdrawals.gives_lasting_permission(self.text)

    def withdraws_the_last(self) -> bool:
        return withdrawals.withdraws_the_last(self.text)


def typed_sentences(prompt: str) -> list[TypedSentence]:
    return list(map(TypedSentence, sentences(requests.own_words(prompt))))
