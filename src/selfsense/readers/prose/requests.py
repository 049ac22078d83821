"""The person's own words in a prompt, and whether they agree, object or move on."""

from __future__ import annotations

from selfsense.readers.languages.english import claim_words, prompt_words
from selfsense.readers.prose.sentences import prose_lines
from selfsense.readers.prose.words import has, holds, joined, phrases, spaced
from selfsense.readers.terms import FIRST_UNSPACED

FILLERS = frozenset(prompt_words.FILLERS.split())
ASSENT = FILLERS.union(prompt_words.ASSENT.split())
OBJECTION_OPENINGS = phrases(prompt_words.OBJECTION_OPENINGS)
OBJECTIONS = phrases(prompt_words.OBJECTIONS)
REFUSALS = phrases(prompt_words.REFUSALS)
GOING_ON = phrases(prompt_words.GOING_ON)
STILL_BROKEN_CUES = phrases(
    "still, same, didnt, doesnt, not, no, nothing, persists, remains, again"
)
YES = phrases("yes, yeah, yep, yup, sure, go ahead, please do")
REACTIONS = phrases(prompt_words.REACTIONS)
POINTERS = phrases(prompt_words.BACK_REFERENCES) + phrases(prompt_words.WRAPPING_UP)
SIGN_OFFS = phrases(prompt_words.SIGN_OFFS)
CHANGES_OF_SUBJECT = phrases(prompt_words.CHANGES_OF_SUBJECT)
LOG_OPENINGS = (
    *("===", "│", "❯", "$ ", "⎿", "|", "at ", "[", "{", "}", "#"),
    *("error:", "warning:", "traceback"),
)

TYPED_LENGTH = 1200  # past this, most of a prompt was pasted
# Each of these shows within so many characters of a prompt's start.
ASSENT_REACH = 200
OBJECTION_REACH = 400
SIGN_OFF_REACH = 60
FOLLOW_ON_REACH = 120
NEW_SUBJECT_REACH = 70
POINTER_REACH = 6  # words
BARE_ANSWER = 8  # characters; a bare "no" answers a question, and objects to nothing
LONGEST_CHOICE = 2  # characters, as in "b" or "12"


def own_words(prompt: str) -> str:
    """What the person typed, without pasted plans, logs and code."""
    lines = prose_lines(prompt)
    if sum(map(len, lines)) > TYPED_LENGTH:
        lines = _around_the_paste(lines)
    return "\n".join(line for line in lines if not _is_code_or_log(line))


def _around_the_paste(lines: list[str]) -> list[str]:
    """The first paragraph and the last; or the first alone, since a document runs to the end."""
    first, *rest = "\n".join(lines).strip().split("\n\n")
    is_document = any(line.startswith("#") for line in lines)
    ends = [first] if is_document else [first, *rest[-1:]]
    return "\n".join(end[:TYPED_LENGTH] for end in ends).split("\n")


def _is_code_or_log(line: str) -> bool:
    if line.startswith(("    ", "\t")):
        return True
    start = line.lstrip()
    return start.lower().startswith(LOG_OPENINGS) and not start.startswith(("at least", "at the"))


def without_fillers(words: str) -> str:
    parts = words.split()
    while parts and (parts[0] in FILLERS or parts[0].isdigit()):
        del parts[0]
    return joined(parts)


def is_assent(prompt: str) -> bool:
    """`yes`, `go on`, `2`: it adds nothing to the request."""
    words = spaced(prompt[:ASSENT_REACH]).split()
    return all(word in ASSENT or _is_a_choice(word) for word in words)


def opens_with_yes(typed: str) -> bool:
    return spaced(typed[:SIGN_OFF_REACH]).startswith(YES)


def _is_a_choice(word: str) -> bool:
    """In Chinese, Japanese or Korean, two characters can be a whole request."""
    is_unspaced = any(letter >= FIRST_UNSPACED and letter.isalpha() for letter in word)
    return len(word) <= LONGEST_CHOICE and not is_unspaced


def objects(typed: str) -> bool:
    words = spaced(typed[:OBJECTION_REACH])
    if words.startswith(OBJECTION_OPENINGS) and len(words) > BARE_ANSWER:
        return True
    return has(words, OBJECTIONS)


def declines(typed: str) -> bool:
    return has(spaced(typed[:SIGN_OFF_REACH]), REFUSALS)


def signs_off(typed: str) -> bool:
    return has(spaced(typed[:SIGN_OFF_REACH]), SIGN_OFFS) and not objects(typed)


def follows_on(typed: str) -> bool:
    """It opens as a reaction, an answer, a pointer to what was just said, or a git chore."""
    words = spaced(typed[:FOLLOW_ON_REACH])
    if words.startswith(REACTIONS) or words[1:2].isdigit():
        return True
    return has(joined(words.split()[:POINTER_REACH]), POINTERS)


def changes_subject(typed: str) -> bool:
    return has(spaced(typed[:NEW_SUBJECT_REACH]), CHANGES_OF_SUBJECT)


def goes_on(typed: str) -> bool:
    return has(spaced(typed[:ASSENT_REACH]), GOING_ON)


def asks_to_try_again(typed: str) -> bool:
    return has(spaced(typed[:OBJECTION_REACH]), phrases(prompt_words.TRYING_AGAIN))


def asks_to_keep_trying(typed: str) -> bool:
    return has(spaced(typed), phrases(prompt_words.KEEPING_ON))


def asks_for_a_revision(typed: str) -> bool:
    return has(spaced(typed[:OBJECTION_REACH]), phrases(prompt_words.REVISING))


def says_still_broken(typed: str) -> bool:
    words = spaced(typed[:OBJECTION_REACH])
    if not has(words, STILL_BROKEN_CUES) or words.startswith(
        (" if ", " is ", " does ", " do ", " are ")
    ):
        return False
    return holds(claim_words.STILL_BROKEN, words)


def points_back(typed: str) -> bool:
    """It speaks of what went before, as "same error" and "it still fails" do."""
    words = spaced(typed[:OBJECTION_REACH])
    return words.startswith(" still ") or has(words, phrases(prompt_words.POINTING_BACK))


def says_it_works(typed: str) -> bool:
    words = spaced(typed[:OBJECTION_REACH])
    return holds(claim_words.WORKS_NOW, words) and not holds("you said|says|claimed", words)


def describes_a_fault(prompt: str) -> bool:
    words = spaced(prompt[:TYPED_LENGTH])
    return holds(claim_words.FAULTS, words) or holds(claim_words.FAILED_TO, words)


def reports_a_fault(prompt: str) -> bool:
    """One that shows only when the program runs."""
    words = spaced(prompt[:TYPED_LENGTH])
    return holds(claim_words.FAULTS, words) and not holds(claim_words.STATIC_FAULTS, words)
