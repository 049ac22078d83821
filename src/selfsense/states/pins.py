"""Standing instructions in the person's own words. A pin goes when they withdraw it."""

from __future__ import annotations

from functools import partial
from itertools import filterfalse

from selfsense.base.lists import fitting
from selfsense.base.masking import excerpt
from selfsense.base.record import Record, list_of
from selfsense.ledger.facts import Part
from selfsense.ledger.turns import Turn
from selfsense.parse.terms import terms

MOST_PINS = 20


class Pin(Record):
    text: str = ""
    turn: int = 0
    saved: bool = False  # memory has been written since
    firm: bool = True  # an outright instruction or preference, not a wish or a decision
    for_good: bool = False  # it says that it should outlast the work in hand


class Pins(Part):
    NAME = "pins"
    UNSTORED = ("withdrawn",)

    items: list[Pin] = list_of(Pin)
    withdrawn: list[str] = []  # by this prompt, with the sentences that withdrew them

    def note(self, sentences: list[str], turn: Turn, is_first: bool) -> str:
        """Returns the rest of the prompt: what neither gives a rule nor takes one back."""
        from selfsense.parse import prompt

        rest = []
        self.withdrawn = []
        for sentence in filterfalse(partial(self._withdraw, turn.number), sentences):
            strength = prompt.strength(sentence) if len(turn.pinned) < 6 else ""
            # What the first prompt wishes for is the request itself.
            if strength in ("rule", "fact") or (strength and not is_first):
                turn.pinned.append(self.add(sentence, turn.number, firm=strength == "rule").text)
            if strength != "rule" and (strength != "fact" or is_first):
                rest.append(sentence)
            elif len(terms(request := prompt.request_before(sentence))) >= 2:
                rest.append(request)
        return " ".join(rest)

    def add(self, sentence: str, turn: int, firm: bool = True) -> Pin:
        from selfsense.parse import prompt

        text = excerpt(sentence, prompt.LONGEST)
        pin = Pin(text=text, turn=turn, firm=firm, for_good=firm and prompt.is_for_good(sentence))
        pin.saved = text in [old.text for old in self.items if old.saved]
        # On one subject, the later word stands.
        kept = [old for old in self.items if not prompt.restates(text, old.text)]
        self.withdrawn += {old.text for old in self.items if old not in kept} - {text}
        if len(kept) >= MOST_PINS:
            kept.remove(min(kept, key=lambda old: (old.firm, not old.saved)))
        self.items = [*kept, pin]
        return pin

    def _withdraw(self, turn: int, sentence: str) -> bool:
        from selfsense.parse import prompt

        gone = [pin for pin in self.items if prompt.withdraws(sentence, pin.text)]
        if not gone and prompt.withdraws_the_last(sentence):
            gone = [pin for pin in self.items[-1:] if pin.turn >= turn - 1]
        for pin in gone:
            self.items.remove(pin)
            self.withdrawn += [pin.text, excerpt(sentence, prompt.LONGEST)]
        return bool(gone)


# The person's own short prompts. Pins find few of their instructions, and these hold the rest.

LONGEST_PROMPT = 600


class Said(Record):
    text: str = ""
    turn: int = 0
    question: str = ""  # of the agent's, if this is the answer to one
    answered: bool = False
    weight: int = 0  # how likely it is to hold a lasting instruction


class History(Part):
    NAME = "history"
    prompts: list[Said] = list_of(Said)

    def add(self, said: Said) -> None:
        """If there is no room, the least likely go first, and the oldest."""
        same = (said.text, said.question)
        prompts = [*(each for each in self.prompts if (each.text, each.question) != same), said]
        kept = fitting(likeliest_first(prompts), lambda each: len(each.text + each.question), 9000)
        self.prompts = [each for each in prompts if each in kept[:80]]

    def withdraw(self, sentences: list[str]) -> None:
        self.prompts = without_sentences(self.prompts, sentences)


def without_sentences(prompts: list[Said], sentences: list[str]) -> list[Said]:
    kept = []
    for said in prompts:
        text = said.text
        for sentence in sentences:
            text = text.replace(sentence, "")
        if any(map(str.isalpha, text)) or (text and said.question):
            kept.append(said.replace(text=" ".join(text.split())))
    return kept


def likeliest_first(prompts: list[Said]) -> list[Said]:
    return sorted(prompts, key=lambda each: (-each.weight, -each.turn))
