from hypothesis import given, settings
from hypothesis import strategies as st

from selfsense.base import patterns
from selfsense.base.patterns import Cues

LETTERS = "abK _7:é"


@settings(max_examples=300)
@given(st.lists(st.text(LETTERS, min_size=1, max_size=4)), st.lists(st.text(LETTERS), max_size=4))
def test_no_cue_that_a_text_holds_is_missed_whatever_came_before(listed, texts):
    known = Cues(listed)
    for text in texts * 2:
        assert {cue for cue in listed if cue in text} <= known.likely_in(text)


def test_a_cue_whose_letters_are_absent_is_left_out():
    known = Cues(["token", " pw ", "key_", "://"])
    assert known.likely_in("upward, the keyboard's tokens") == {"token", "://"}
    assert known.likely_in("pw=KEY") == {" pw ", "key_", "://"}


def test_it_remembers_only_so_many_words_and_no_long_ones(monkeypatch):
    monkeypatch.setattr(patterns, "MOST_WORDS", 3)
    known = Cues(["token"])
    for text in ("one two three four", "five", "x" * 100 + "token"):
        found = known.likely_in(text)
    assert (found, known.plain, known.telling) == ({"token"}, {"five"}, {})
