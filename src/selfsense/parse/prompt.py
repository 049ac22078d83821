"""A prompt, read once. The other facts take this reading, and need not import the readers."""

from __future__ import annotations

from selfsense.parse import instructions
from selfsense.parse.permissions import easings_named, hazards_named
from selfsense.parse.terms import FIRST_UNSPACED, terms
from selfsense.parse.text import (
    FILLERS,
    TYPED_LENGTH,
    has,
    holds,
    in_english,
    is_english,
    joined,
    own_words,
    phrases,
    sentences,
    spaced,
)

WRAPPING_UP = "commit, push, rebase, merge"
TRYING_AGAIN = """
    try again, try it again, try now, try it now, try once more, one more time, retry, rerun,
    re run, run it again, run that again, do it again, another try, another go
"""
KEEPING_ON = (
    "keep trying, keep retrying, retry until, try until, keep polling, poll until, retry up to"
)
REVISING = """
    make it, make the, change, add, remove, drop, cut, replace, rename, reword, rephrase, rewrite,
    shorten, shorter, longer, simpler, use, swap, move, put, mention, instead, should be, should
    say, translate, more, less, without
"""
POINTING_BACK = (
    "same, it still, its still, that didnt, that did not, i still, im still, no change, again"
)
# A prompt with one of these reports a fault, unless it is one that a compiler or a linter finds.
FAULTS = (
    "broken|bug|crash|crashes|crashing|fails|failing|failed|error|wrong|incorrect|incorrectly"
    "|missing"
    "|doesnt|does not|isnt|is not|are not|arent|not "
    "working|cant|cannot|wont|stuck|hangs|empty|still"
)
STILL_BROKEN = (
    "still (?:\\S{1,20} ){0,3}?(?:not|no|nothing|isnt|arent|doesnt|dont|cant|cannot|wont|fails?"
    "|failing"
    "|failed|broken|wrong|empty|blank|missing|same|errors?|crash\\w{0,3}|hang\\w{0,3}|stuck"
    "|happen\\w{0,3}"
    "|there|off|gets?|getting|sees?|seeing|shows?|showing|asks?|asked|occurs?|appears?|slow)"
    "|same (?:thing|error|issue|problem|result|behaviou?r|bug)(?! (?:for|with|in|to|on|as|but))"
    "|(?:didnt|did not|doesnt|does not) (?:help|fix|solve)|(?:didnt|did not) work|not fixed"
    "|no (?:change|difference|luck)|nothing (?:has )?changed|(?:issue|problem|error|bug) "
    "(?:persists|remains)"
    "|(?:fails|failed|failing|broken|happening|happened) again"
)
WORKS_NOW = "works now|now works|working now|fixed now|is fixed|that fixed|that worked"
FAILED_TO = "could not|couldnt|unable to|didnt|did not|exception|traceback|blank|nothing happens"
STATIC_FAULTS = (
    "lint|linter|linting|compile|compiler|build|typecheck|tsc|mypy|warning|warnings|typo"
)
ASSENT = FILLERS.union(
    """
    agreed ahead all approved carry continue cool do done fine for go going it keep lets lgtm looks
    makes me next nice on perfect proceed resume retry sense sounds thank that the this to try with
    y you
""".split()
)
OBJECTION_OPENINGS = phrases(
    "no, nope, stop, wrong, not, thats not, why did you, why are you, undo, revert"
)
OBJECTIONS = phrases("""
    still not, still fails, still failing, still broken, still wrong, still getting, still seeing,
    still see, still the same, still doesnt, still no, doesnt work, didnt work, does not work,
    did not work, not working, isnt working, not what i, i said, i told you, i asked, i meant,
    you didnt, you did not, you forgot, you missed, you broke, thats wrong, that is wrong,
    thats not, same error, same problem, didnt help, doesnt help, doesnt answer, not fixed,
    you already said
""")
REFUSALS = phrases("no, nope, not, dont, never, wait, later, hold off, leave it")
GOING_ON = phrases(
    "go, continue, proceed, resume, retry, again, next, yes, y, yep, yeah, do, carry on, approved"
)
STILL_BROKEN_CUES = phrases(
    "still, same, didnt, doesnt, not, no, nothing, persists, remains, again"
)
YES = phrases("yes, yeah, yep, yup, sure, go ahead, please do")
REACTIONS = phrases("""
    yes, yeah, yep, no, nope, hmm, hmmm, oh, ah, oops, but, so, and, also, actually, well, wait,
    i mean, or
""")
POINTERS = phrases("""
    it, its, that, thats, this, these, those, them, they, same, again, still, too, instead, above
""") + phrases(WRAPPING_UP)
SIGN_OFFS = phrases("""
    thanks, thank you, perfect, lgtm, looks good, that works, works now, thats all, ship it,
    all good
""")
CHANGES_OF_SUBJECT = phrases("""
    unrelated, separately, separate question, separate issue, different topic, different question,
    new topic, new task, next task, another topic, another question, other topic, something else,
    something different, moving on, switching to, switch gears, switching gears, change of plan,
    on another note, by the way, quick question, forget that, meanwhile
""")


class PromptReading:
    def __init__(self, text: str) -> None:
        self.text = text
        self.typed = own_words(text)
        self.sentences = sentences(self.typed)
        self.is_english = is_english(text)
        self.weight = instructions.weight(self.typed)
        # A standing instruction is about how to work, and asks for nothing now.
        asking = "\n".join(map(_request_in, self.sentences))
        self.hazards = hazards_named(asking) + easings_named(self.typed)
        self._read_reaction(spaced(self.typed[:400]))
        self._read_fault(spaced(self.typed[:400]))
        self.terms = [] if self.is_assent else terms(text, 150)

    def _read_reaction(self, words: str) -> None:
        """Each of these shows near a prompt's start."""
        answer = in_english(self.typed[:200])
        first_words = spaced(self.typed[:60])
        self.is_assent = _is_assent(self.text) or (answer == "Yes." and len(self.text) <= 200)
        # A bare "no" answers a question, and objects to nothing.
        self.objects = has(words, OBJECTIONS) or (
            words.startswith(OBJECTION_OPENINGS) and len(words) > 8
        )
        self.signs_off = has(first_words, SIGN_OFFS) and not self.objects
        self.says_yes = first_words.startswith(YES) or (self.is_assent and not self.signs_off)
        self.declines = has(spaced(answer[:60]), REFUSALS)
        self.goes_on = has(spaced(answer), GOING_ON)
        self.follows_on = not self.is_assent and _follows_on(words)
        self.changes_subject = has(spaced(self.typed[:70]), CHANGES_OF_SUBJECT)
        self.asks_to_try_again = has(words, phrases(TRYING_AGAIN))
        self.asks_to_keep_trying = has(spaced(self.typed), phrases(KEEPING_ON))
        # In another language, nothing says that it is not one.
        self.revises = has(words, phrases(REVISING)) or not self.is_english

    def _read_fault(self, words: str) -> None:
        opening = spaced(self.text[:TYPED_LENGTH])
        self.describes_a_fault = describes_a_fault(self.text)
        # One that shows only when the program runs.
        self.reports_a_fault = holds(FAULTS, opening) and not holds(STATIC_FAULTS, opening)
        may_be = has(words, STILL_BROKEN_CUES) and not words.startswith(
            phrases("if, is, does, do, are")
        )
        self.says_still_broken = may_be and holds(STILL_BROKEN, words)
        self.points_back = words.startswith(" still ") or has(words, phrases(POINTING_BACK))
        self.says_it_works = holds(WORKS_NOW, words) and not holds("you said|says|claimed", words)


def _is_assent(prompt: str) -> bool:
    """`yes`, `go on`, `2` or `b`: it adds nothing to the request."""
    words = spaced(prompt[:200]).split()
    return all(word in ASSENT or (len(word) <= 2 and word < FIRST_UNSPACED) for word in words)


def _follows_on(words: str) -> bool:
    """It opens as a reaction, an answer, a pointer to what was just said, or a git chore."""
    is_an_answer = words.startswith(REACTIONS) or words[1:2].isdigit()
    return is_an_answer or has(joined(words.split()[:6]), POINTERS)


def _request_in(sentence: str) -> str:
    is_a_rule = instructions.strength(sentence) == "rule"
    return instructions.request_before(sentence) if is_a_rule else sentence


def describes_a_fault(prompt: str) -> bool:
    words = spaced(prompt[:TYPED_LENGTH])
    return holds(FAULTS, words) or holds(FAILED_TO, words)
