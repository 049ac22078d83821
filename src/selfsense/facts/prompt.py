"""A prompt, read once. The other facts take this reading, and need not import the readers."""

from __future__ import annotations

from selfsense.house_rules.typed import TypedSentence
from selfsense.readers.prose import instructions, requests
from selfsense.readers.prose.permissions import easings_named, hazards_named
from selfsense.readers.prose.sentences import in_english, is_english, sentences
from selfsense.readers.terms import terms

REQUEST_TERMS = 150


class PromptReading:
    def __init__(self, text: str) -> None:
        self.text = text
        self.typed = requests.own_words(text)
        self.sentences = list(map(TypedSentence, sentences(self.typed)))
        answer = in_english(self.typed[:200])
        self.is_assent = requests.is_assent(text) or (answer == "Yes." and len(text) <= 200)
        self.terms = [] if self.is_assent else terms(text, REQUEST_TERMS)
        self.has_paste = len(text) > requests.TYPED_LENGTH
        self.is_english = is_english(text)
        self.objects = requests.objects(self.typed)
        self.reports_a_fault = requests.reports_a_fault(text)
        self.describes_a_fault = requests.describes_a_fault(text)
        self.says_still_broken = requests.says_still_broken(self.typed)
        self.says_it_is_the_same = self.says_still_broken and requests.points_back(self.typed)
        self.says_it_works = requests.says_it_works(self.typed)
        self.goes_on = requests.goes_on(answer)
        self.asks_to_try_again = requests.asks_to_try_again(self.typed)
        self.asks_to_keep_trying = requests.asks_to_keep_trying(self.typed)
        # In another language, nothing says that it is not one.
        self.revises = requests.asks_for_a_revision(self.typed) or not self.is_english
        self.weight = instructions.weight(self.typed)
        self.signs_off = requests.signs_off(self.typed)
        self.follows_on = not self.is_assent and requests.follows_on(self.typed)
        self.changes_subject = requests.changes_subject(self.typed)
        self.declines = requests.declines(answer)
        # A standing instruction is about how to work, and asks for nothing now.
        asking = "\n".join(map(_request_in, self.sentences))
        self.hazards = hazards_named(asking) + easings_named(self.typed)
        only_assents = self.is_assent and not self.signs_off
        self.says_yes = only_assents or requests.opens_with_yes(self.typed)

    @staticmethod
    def permissions_in(option: str) -> list[str]:
        """Of one that the agent offered, and that this prompt has chosen."""
        return hazards_named(option, is_offer=True) + easings_named(option)


def _request_in(sentence: TypedSentence) -> str:
    if sentence.strength() == "rule":
        return sentence.request_before_instruction()
    return sentence.text
