"""The person's own short prompts. Pins find few of their instructions, and these hold the rest."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.facts.known import Part

LONGEST_PROMPT = 600


class Said(Record):
    text: str = ""
    turn: int = 0
    answered: bool = False
    weight: int = 0  # how likely it is to hold a lasting instruction


class History(Part):
    NAME = "history"
    prompts: list[Said] = list_of(Said)

    def add(self, said: Said) -> None:
        others = [each for each in self.prompts if each.text != said.text]
        self.prompts = likeliest([*others, said], 9000, 80)

    def withdraw(self, sentences: list[str]) -> None:
        self.prompts = without(self.prompts, sentences)


def without(prompts: list[Said], sentences: list[str]) -> list[Said]:
    kept = []
    for said in prompts:
        text = said.text
        for sentence in sentences:
            text = text.replace(sentence, "")
        if any(map(str.isalpha, text)):
            kept.append(said.replace(text=" ".join(text.split())))
    return kept


def likeliest(prompts: list[Said], characters: int, most: int, overhead: int = 0) -> list[Said]:
    """All of them, in order, if they fit. Otherwise the least likely go first, and the oldest."""
    kept: list[Said] = []
    for said in sorted(prompts, key=lambda each: (-each.weight, -each.turn)):
        size = len(said.text) + overhead
        if size <= characters and len(kept) < most:
            kept.append(said)
            characters -= size
    return [said for said in prompts if said in kept]
