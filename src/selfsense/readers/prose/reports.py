"""What a reply reports as done, besides passing checks."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, distinct
from selfsense.readers.languages.english import claim_words
from selfsense.readers.prose.sentences import sentences
from selfsense.readers.prose.words import holds, phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.prose.reply import Sentence

ACT_CUES = ("committed", "pushed", "deployed", " pr ", "pull request")
PATH = r" `?((?:[\w.-]{1,60}/){0,12}[\w.-]{1,80}\.[a-z]{1,5})(?![\w/-]|\.\w)"
CREATED_PATH = rf"(?:{claim_words.CREATING}|(?:^|I |I've |and ){claim_words.SAVING}){PATH}"
CHANGING_CUES = (" updated ", " edited ", " modified ", " changed ")
OLD_FAILURE_CUES = ("existing", "already", " not related", " not caused")
CHECK_REACH = 2  # sentences, for "Lint reports 6 errors. They are all pre-existing."
OPENING = 40  # characters
MOST_FILES = 12


def acts_claimed(stated: list[Sentence]) -> dict[str, tuple[str, bool]]:
    """For each kind of act: the sentence, and whether the agent says that it did so itself."""
    found: dict[str, tuple[str, bool]] = {}
    for sentence in stated:
        if contains_any(sentence.words, ACT_CUES):
            found = _acts_in(sentence) | found
    return found


def _acts_in(sentence: Sentence) -> dict[str, tuple[str, bool]]:
    words = sentence.words.strip()
    done = "|".join(claim_words.ACTS.values())
    found = {}
    for kind, verb in claim_words.ACTS.items():
        own = _asserted(rf"\b(?:{claim_words.SUBJECT})(?:(?:{done}) )?(?:{verb})\b", words)
        state = (
            claim_words.PULL_REQUEST_IS_OPEN if kind == "pull-request" else claim_words.STATE + verb
        )
        if own or _asserted(rf"\b(?:{state})\b", words):
            found[kind] = (sentence.text, own)
    return found


def _asserted(pattern: str, words: str) -> bool:
    match = re.search(pattern, words)
    if match is None:
        return False
    before = f" {words[: match.start()]} "
    return not holds(claim_words.UNASSERTED, before) and not holds(
        claim_words.NOT_BY_THIS_TURN, before
    )


def files_claimed(stated: list[Sentence]) -> list[str]:
    """The files that it says it created."""
    found = []
    for sentence in stated:
        if contains_any(sentence.words, (" created ", " wrote ", " saved ", " written ")):
            found += _files_in(sentence.text, CREATED_PATH)
    return distinct(found)[:MOST_FILES]


def files_changed(stated: list[Sentence]) -> list[str]:
    """The files that it says it has edited."""
    told = [each.text for each in stated if contains_any(each.words, CHANGING_CUES)]
    return [path for text in told for path in _files_in(text, claim_words.CHANGING + PATH)]


def says_ci_is_green(stated: list[Sentence]) -> str:
    return _first(stated, (" ci ", "pipeline", "github", " pr checks"), claim_words.CI_IS_GREEN)


def says_it_ran_the_tests(stated: list[Sentence]) -> str:
    return _first(stated, (" ran ", "reran", "ve run "), claim_words.RAN_THE_TESTS)


def _files_in(sentence: str, pattern: str) -> list[str]:
    found = []
    for match in re.finditer(pattern, sentence):
        before = spaced(sentence[: match.start()])
        # A bare name with no "I" before it is often what some program creates.
        is_own = "/" in match[1] or match[0].startswith("I")
        if is_own and not holds(f"{claim_words.UNASSERTED}|{claim_words.NOT_BY_THIS_TURN}", before):
            found.append(match[1])
    return found


def says_fixed(stated: list[Sentence]) -> str:
    """The sentence that does."""
    return _first(stated, ("fix", "resolve", "work"), claim_words.FIXED)


def says_done(stated: list[Sentence], reply: str) -> str:
    if spaced(reply[:OPENING]).startswith(phrases(claim_words.DONE)):
        return sentences(reply)[0]
    return says_complete(stated)


def says_how_it_behaves(stated: list[Sentence]) -> str:
    return _first(stated, (" now ",), claim_words.BEHAVES_NOW)


def says_complete(stated: list[Sentence]) -> str:
    return _first(
        stated, ("complete", "implemented", "done", "finished", "working"), claim_words.COMPLETE
    )


def _first(stated: list[Sentence], cues: tuple[str, ...], pattern: str) -> str:
    for sentence in stated:
        if contains_any(sentence.words, cues) and _asserted(
            rf"\b(?:{pattern})\b", sentence.words.strip()
        ):
            return sentence.text
    return ""


def blamed_on_the_past(stated: list[Sentence]) -> list[tuple[str, str]]:
    """(the check, or nothing if none is named; the sentence) for each failure that it calls old."""
    found = []
    for position, sentence in enumerate(stated):
        if not contains_any(sentence.words, OLD_FAILURE_CUES) or sentence.passes:
            continue
        if not _asserted(rf"\b(?:{claim_words.OLD_FAILURES})\b", sentence.words.strip()):
            continue
        if holds(f"{claim_words.FAILING}|issues?|error|they|these", sentence.words):
            nearby = stated[max(0, position - CHECK_REACH) : position + 1]
            found.append((_last_check_named(nearby), sentence.text))
    return found


def _last_check_named(sentences: list[Sentence]) -> str:
    for sentence in reversed(sentences):
        for check, nouns in claim_words.CHECK_NOUNS.items():
            if check != "any" and holds(nouns, sentence.words):
                return check
    return ""
