"""Standing instructions in the person's own words. A pin goes when they withdraw it."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.facts.known import Part
from selfsense.readers.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.turns import Turn
    from selfsense.house_rules.typed import TypedSentence

MOST_PINS = 20
MOST_PER_PROMPT = 6
FEWEST_REQUEST_TERMS = 2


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

    def note(self, sentences: list[TypedSentence], turn: Turn, is_first: bool) -> str:
        """Returns the rest of the prompt: what neither gives a rule nor takes one back."""
        rest = []
        self.withdrawn = []
        for sentence in sentences:
            if not self._withdraw(sentence, turn.number):
                rest.append(self._pin_if_standing(sentence, turn, is_first))
        return " ".join(filter(None, rest))

    def add(self, sentence: TypedSentence, turn: int, firm: bool = True) -> Pin:
        text = sentence.excerpt()
        pin = Pin(
            text=text,
            turn=turn,
            saved=any(old.saved and old.text == text for old in self.items),
            firm=firm,
            for_good=firm and sentence.is_for_good(),
        )
        # On one subject, the later word stands.
        kept = [old for old in self.items if not sentence.restates(old.text)]
        self.withdrawn += [old.text for old in self.items if old not in kept and old.text != text]
        if len(kept) >= MOST_PINS:
            kept.remove(min(kept, key=lambda old: (old.firm, not old.saved)))
        self.items = [*kept, pin]
        return pin

    def end(self, texts: list[str], turn: int) -> None:
        """Permission has been given for what these forbade."""
        gone = [pin for pin in self.items if pin.text in texts and pin.turn < turn]
        self.items = [pin for pin in self.items if pin not in gone]
        self.withdrawn += [pin.text for pin in gone]

    def mark_written(self, texts: list[str]) -> None:
        for pin in self.items:
            pin.saved = pin.saved or pin.text in texts

    def _pin_if_standing(self, sentence: TypedSentence, turn: Turn, is_first: bool) -> str:
        """Returns the part of the sentence that may be a request."""
        strength = sentence.strength() if len(turn.pinned) < MOST_PER_PROMPT else ""
        # What the first prompt wishes for is the request itself.
        if not strength or (strength == "leaning" and is_first):
            return sentence.text
        turn.pinned.append(self.add(sentence, turn.number, firm=strength == "rule").text)
        if strength == "leaning":
            return sentence.text
        request = sentence.request_before_instruction()
        return request if len(terms(request)) >= FEWEST_REQUEST_TERMS else ""

    def _withdraw(self, sentence: TypedSentence, turn: int) -> bool:
        gone = [pin for pin in self.items if sentence.withdraws(pin.text)]
        if not gone and sentence.withdraws_the_last():
            gone = [pin for pin in self.items[-1:] if pin.turn >= turn - 1]
        for pin in gone:
            self.items.remove(pin)
            self.withdrawn += [pin.text, sentence.excerpt()]
        return bool(gone)
