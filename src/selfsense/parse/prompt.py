"""A prompt, read once: what it asks, and the standing instructions in it."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.parse.paths import language_of
from selfsense.parse.permissions import easings_named, hazards_named
from selfsense.parse.terms import FIRST_UNSPACED, likeness, share, terms
from selfsense.parse.text import (
    FILLERS,
    TYPED_LENGTH,
    clauses,
    has,
    holds,
    in_english,
    is_english,
    is_foreign,
    joined,
    own_words,
    phrases,
    sentences,
    spaced,
    with_antecedents,
    without_fillers,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # A rule is an outright instruction or preference. A fact is a correction, or a decision that
    # asks for nothing now. A leaning is a wish or a choice, and may be the request as well.
    Strength = Literal["rule", "fact", "leaning", ""]

# A prompt, read once. The other facts take this reading, and need not import the readers.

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
    "working|cant|cannot|wont|stuck|hangs|empty"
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
ASSENT = FILLERS.union(
    """
    agreed ahead all approved carry continue cool do done fine for go going it keep lets lgtm looks
    makes me next nice on perfect proceed resume retry sense sounds thank that the this to try with
    y you
""".split()
)
CARRYING_ON = phrases("""
    continue, resume, proceed, carry on, go on, keep going, keep working, pick up, pick it up,
    pick this up, pick back up, take over, finish, where were we
""")
EARLIER_WORK = frozenset(
    """
    at back before can conversation could doing earlier finish from had handoff here hey hi i job
    last left let off our over pick previous s session started stopped take task time up us was we
    were what where work working yesterday your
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
WANTING_TO_KNOW = phrases("what, whats, why, how, where, which, when, who, is, are, does")
SUGGESTING = phrases("""
    about, what if, why not, why dont, why didnt, you, we, should, can, could, possible, way, need,
    needed, better, still
""")
A_FILE = r"(?<![\w@./-])[\w./-]{1,120}\.[a-z]{1,5}\b(?![/(])"
FILE_LIST = rf"{A_FILE}(?:`?(?:,? and |, |\n[-*\d.) ]{{0,4}})`?{A_FILE}){{1,11}}"
ADDING = phrases("also, and")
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
        self.sentences = with_antecedents(sentences(self.typed))
        self.is_english = is_english(text)
        self.weight = weight(self.typed)
        # A standing instruction is about how to work, and asks for nothing now.
        asking = "\n".join(map(_request_in, self.sentences))
        self.hazards = hazards_named(asking) + easings_named(self.typed)
        self._read_reaction(spaced(self.typed[:400]))
        self._read_fault(spaced(self.typed[:400]))
        self.only_asks = _is_a_bare_question(text, self.sentences)
        self.listed_files = _listed_files(self.typed)
        self.terms = [] if self.is_assent else terms(text, 150)

    def _read_reaction(self, words: str) -> None:
        """Each of these shows near a prompt's start."""
        answer = in_english(self.typed[:200])
        first_words = spaced(self.typed[:60])
        self.carries_on = _only_says_to_carry_on(self.text)
        # "Where were we?" adds nothing to the request, and agrees to nothing either.
        self.agrees = _is_assent(self.text) or (answer == "Yes." and len(self.text) <= 200)
        self.is_assent = self.agrees or self.carries_on
        # A bare "no" answers a question, and objects to nothing.
        self.objects = has(words, OBJECTIONS) or (
            words.startswith(OBJECTION_OPENINGS) and len(words) > 8
        )
        self.signs_off = has(first_words, SIGN_OFFS) and not self.objects
        self.says_yes = first_words.startswith(YES) or (self.agrees and not self.signs_off)
        self.declines = has(spaced(answer[:60]), REFUSALS)
        self.goes_on = has(spaced(answer), GOING_ON) or self.carries_on
        self.follows_on = not self.is_assent and _follows_on(words)
        self.adds_a_task = words.startswith(ADDING) and not has(words, POINTERS)
        self.changes_subject = has(spaced(self.typed[:70]), CHANGES_OF_SUBJECT)
        self.asks_to_try_again = has(words, phrases(TRYING_AGAIN))
        self.asks_to_keep_trying = has(spaced(self.typed), phrases(KEEPING_ON))
        # In another language, nothing says that it is not one.
        self.revises = has(words, phrases(REVISING)) or not self.is_english

    def _read_fault(self, words: str) -> None:
        self.describes_a_fault = describes_a_fault(self.text)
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


def _only_says_to_carry_on(prompt: str) -> bool:
    if len(prompt) > 200:
        return False
    if is_foreign(prompt):  # there, we cannot tell "go on" from "yes"
        return in_english(prompt) == "Yes."
    words = spaced(prompt)
    return has(words, CARRYING_ON) and (ASSENT | EARLIER_WORK).issuperset(words.split())


def _is_a_bare_question(prompt: str, typed: list[str]) -> bool:
    """It wants to know something. "Could you ...?" and "why not ...?" want something done."""
    if not 0 < len(typed) <= 2 or len(prompt) > 200 or has(spaced(prompt), SUGGESTING):
        return False
    return all(each.endswith("?") and spaced(each).startswith(WANTING_TO_KNOW) for each in typed)


def _listed_files(typed: str) -> list[str]:
    """Those that stand together in one list. The host reads one that has an `@` by itself."""
    if typed.count(".") < 2 or not contains_any(typed, (", ", " and ", "\n")):
        return []
    lists = [re.findall(A_FILE, each[0]) for each in re.finditer(FILE_LIST, typed)]
    return [path for paths in lists[:1] for path in paths if language_of(path) or "/" in path][:12]


def _follows_on(words: str) -> bool:
    """It opens as a reaction, an answer, a pointer to what was just said, or a git chore."""
    is_an_answer = words.startswith(REACTIONS) or words[1:2].isdigit()
    return is_an_answer or has(joined(words.split()[:6]), POINTERS)


def _request_in(sentence: str) -> str:
    is_a_rule = strength(sentence) == "rule"
    return request_before(sentence) if is_a_rule else sentence


def describes_a_fault(prompt: str) -> bool:
    words = spaced(prompt[:TYPED_LENGTH])
    return holds(FAULTS, words) or holds(FAILED_TO, words)


# Standing instructions in the person's words: what should still hold many turns later.

STANDING = phrases("""
    please remember, sure you never, before every, after every, from now on, going forward,
    from here on, for the rest of, as a rule, at all times, remember that, remember to,
    every time you, whenever you, each time you, before you, until i say, unless i say,
    unless i ask, unless i tell, without asking, without my, should always, should never,
    must always, must never, must not, you must, we always, we never, you always, please always,
    please never, our convention, the convention is, under no circumstances, off limits,
    make sure to always, ask me first, ask me before
""")
RULE_OPENINGS = phrases("""
    always, never, remember, ask before, ask first, in future, in the future, only ever, only use,
    only edit, only touch, only change, prefer
""")
PROHIBITIONS = phrases(
    "dont, do not, stop using, stop adding, no more, you should not, you shouldnt"
)
PREFERENCES = phrases("""
    i prefer, id prefer, i would prefer, we prefer, id rather, i would rather, i dont want,
    i do not want, we dont want, we do not want, we use, we dont use, we do not use, please use,
    better not, best not, stick to, stick with
""")
WISHES = phrases("i want, i like, i would like, id like, ideally")
ERRANDS = phrases("want to, want you to, like to, like you to, want a, want an, like a, like an")
DECISIONS = phrases("""
    on purpose, intentional, intentionally, deliberate, deliberately, by design, we decided,
    we agreed, ive decided, lets go with, lets stick, well go with, out of scope, in mind
""")
SETTLED = phrases("""
    we decided on, we have decided on, weve decided on, we decided that, we agreed on,
    we agreed that, we settled on, we chose, we went with
""")
COPULAS = phrases("is, are, its")
# After "no", these begin an answer or a report, and forbid nothing.
NOT_FORBIDDEN = phrases("""
    i, im, we, you, it, its, this, that, thats, the, just, is, are, was, were, need, wait, longer,
    thanks, worries, problems, issues, errors, failures, warnings, results, matches, changes, ideas
""")
IMPERATIVES = phrases("use, keep, put, leave, make, remove, write, name, call, skip")
CONTRASTS = phrases("not, instead of, rather than, never")
FIGURES_OF_SPEECH = phrases("""
    dont know, dont worry, dont think, dont see, dont mind, dont care, dont understand, dont get,
    dont have, dont bother, dont like, before you start, before you begin, do not know,
    do not worry, do not see, do not understand, never mind, never seen, remember when,
    always fails, always returns, never works, dont always, do not always, never have, always have,
    says, said that
""")
FOR_THIS_TURN = phrases("""
    yet, this time, right now, for this one, anything just, anything but just, just let me know,
    just tell me
""")
# An instruction with one of these is meant to outlast the work in hand, unless it is limited to it.
FOR_GOOD = phrases("""
    always, never, from now on, going forward, in future, in the future, remember that, remember
    this, remember i, remember we, as a rule, every time, each time, whenever, before every, after
    every, our convention, without my, without asking, unless i
""")
FOR_THIS_WORK = phrases("""
    this issue, this task, this pr, this ticket, this change, this plan, this phase, this run,
    this review, this session, this one, this case, this story, this fix, for now, here
""")
QUESTION_OPENINGS = phrases("can you, could you, why, what, how")
POLITE_REQUESTS = phrases("can you, could you")
CHOICES = phrases("should, we use, using")
PRONOUNS = phrases("it, this, i")
FORBIDDING = phrases("never, dont, do not, must not, should not, shouldnt, avoid")
ORDERING = RULE_OPENINGS + PROHIBITIONS
BEFORE_AN_INSTRUCTION = (", but ", " but ", "; ", ", and ", " and ", " - ", ", ")
BEFORE_THE_REPLACED = (" instead of ", " rather than ", ", not ")

LONGEST = 300


def strength(sentence: str) -> Strength:
    if is_foreign(sentence) and re.search(r"Never [\w`]", in_english(sentence)):
        return "rule"
    words = spaced(sentence)
    if not _may_instruct(sentence, words):
        return ""
    parts = [without_fillers(spaced(clause)) for clause in clauses(sentence)]
    if has(words, STANDING) or any(map(_opens_a_rule, parts)):
        return "rule"
    if has(words, FOR_THIS_TURN) or "?" in sentence or parts[0].startswith(QUESTION_OPENINGS):
        return ""
    if _forbids(sentence, words, parts):
        return "rule"
    return _strength_of_preference(sentence, words, parts)


def _may_instruct(sentence: str, words: str) -> bool:
    if len(sentence) > LONGEST or len(words.split()) <= 1:
        return False
    if "?" in sentence and not words.startswith(POLITE_REQUESTS):
        return False
    # What a colon introduces would be missing from the pin.
    return not sentence.endswith(":") and not has(words, FIGURES_OF_SPEECH)


def _opens_a_rule(clause: str) -> bool:
    return clause.startswith(RULE_OPENINGS) and len(clause.split()) > 1


def _forbids(sentence: str, words: str, parts: list[str]) -> bool:
    if any(clause.startswith(PROHIBITIONS) for clause in parts):
        return True
    if words.startswith(" no ") and _forbids_a_thing(sentence):
        return True
    if parts[0].startswith(" use "):
        return has(words, CONTRASTS)
    return parts[0].startswith(" avoid ")


def _forbids_a_thing(sentence: str) -> bool:
    """As a sign does: "No global variables, please"."""
    opening = clauses(sentence)[0].rstrip(".!").removesuffix(" please")
    things = spaced(opening).split()[1:]
    is_a_kind = opening.endswith(("s", "`"))
    return 0 < len(things) <= 3 and is_a_kind and not has(joined(things), NOT_FORBIDDEN)


def _strength_of_preference(sentence: str, words: str, parts: list[str]) -> Strength:
    if not set(terms(sentence)).difference(terms("prefer ideally")):
        return ""  # "I'd prefer that" says nothing once its conversation is gone
    if has(words, PREFERENCES):
        return "rule"
    right, corrects, _ = sentence.partition(", not ")
    is_a_correction = corrects and has(spaced(right), COPULAS) and len(words.split()) <= 15
    if is_a_correction or has(words, SETTLED):
        return "fact"
    if _wishes_or_decides(sentence, words) or _limits_or_corrects(words, parts):
        return "leaning"
    return ""


def _wishes_or_decides(sentence: str, words: str) -> bool:
    wishes = has(words, WISHES) and not has(words, ERRANDS)
    chooses = has(words, CHOICES) and ", not " in sentence
    return wishes or chooses or has(words, DECISIONS)


def _limits_or_corrects(words: str, parts: list[str]) -> bool:
    if any("only" in clause.split()[:2] and not clause.startswith(PRONOUNS) for clause in parts):
        return True
    return words.startswith(" no ") and any(clause.startswith(IMPERATIVES) for clause in parts)


def is_for_good(sentence: str) -> bool:
    """It says that it is to last, and is about something in particular."""
    words = spaced(sentence)
    if not has(words, FOR_GOOD) or has(words, FOR_THIS_WORK):
        return False
    opens_a_clause = any(
        without_fillers(spaced(each)).startswith(ORDERING) for each in clauses(sentence)
    )
    return (opens_a_clause or has(words, STANDING)) and len(terms(sentence)) > 1


def weight(prompt: str) -> int:
    """How likely a prompt is to hold a lasting instruction, as a rank."""
    words = spaced(prompt)
    corrects = has(words, CONTRASTS) or has(words, FORBIDDING) or has(words, WISHES)
    directs = has(words, IMPERATIVES) or has(words, CHOICES) or has(words, FOR_GOOD)
    return int(corrects) + int(directs) - int(prompt.rstrip().endswith("?"))


def request_before(sentence: str) -> str:
    """What a sentence asks for before it turns into an instruction: `Fix it, but never ...`."""
    if is_foreign(sentence):
        only_forbids = all(each.startswith("Never") for each in sentences(in_english(sentence)))
        return "" if only_forbids else sentence
    for mark in BEFORE_AN_INSTRUCTION:
        request, found, instruction = sentence.partition(mark)
        if found and strength(instruction) and not strength(request):
            return request
    return ""


def restates(newer: str, older: str) -> bool:
    """The same subject again, perhaps reversed."""
    if spaced(newer) == spaced(older):
        return True
    if share(terms(older), _replaced_by(newer)) == 1 and not has(spaced(older), FORBIDDING):
        return True
    same_figures = _figures(newer) == _figures(older)
    return same_figures and likeness(terms(newer), terms(older)) >= 0.9


def _replaced_by(sentence: str) -> list[int]:
    """Terms of what an instruction says to use no more: `npm` in `use pnpm instead of npm`."""
    return terms(" ".join(sentence.lower().partition(mark)[2] for mark in BEFORE_THE_REPLACED))


def _figures(text: str) -> list[str]:
    return [word for word in spaced(text).split() if not word.isalpha()]


# Taking a standing instruction back. A pin that is wrongly dropped is lost, so doubt keeps it.

ABOUT_THE_RULE = "rule instruction said earlier asked"
WITHDRAWALS = phrases("""
    skip, forget, ignore, disregard, scratch, never mind, nevermind, no longer, anymore, any more,
    you can, you may, feel free, ok to, okay to, fine to, no need, dont need, dont have to,
    i take back, take that back, withdraw, lift, drop the, drop that, cancel, go ahead, is allowed,
    is fine
""")
INVITATIONS = phrases("go ahead, you can, you may, feel free")
LASTING = phrases("""
    skip, now, again, anymore, any more, no longer, forget, ignore, no need, without, directly,
    from here on
""")
BLANKET_WITHDRAWALS = phrases("""
    scratch that, forget that, ignore that, never mind, nevermind, take that back,
    forget what i said, disregard that
""")
PROHIBITION_OPENINGS = phrases("never, dont, do not, stop, you can not, you may not")
# Leave that outlasts the request in which it is given.
FOR_THE_SESSION = phrases("""
    from now on, from here on, going forward, for the rest of, this session, after every,
    after each, always, whenever, any time, anytime
""")
CONDITIONS = phrases("before, until, unless, if, only")
RELEASES = phrases("never mind, dont need, do not need, dont have to, dont bother, dont worry")
MOST_BLANKET_TERMS = 2  # with more, the sentence is about something in particular


def withdraws(sentence: str, instruction: str) -> bool:
    if not _is_a_withdrawal(sentence):
        return False
    of_withdrawing = terms(f"{''.join(WITHDRAWALS)} {ABOUT_THE_RULE}")
    about = set(terms(sentence)).difference(of_withdrawing)
    subject = set(terms(instruction))
    shared = len(about & subject)
    covers_the_subject = shared >= max(1, len(subject) / 2)
    return covers_the_subject and (shared > 1 or shared == len(about))


def _is_a_withdrawal(sentence: str) -> bool:
    words = spaced(sentence)
    if not has(words, WITHDRAWALS) or sentence.endswith("?"):
        return False
    forbids = without_fillers(words).startswith(PROHIBITION_OPENINGS) and not has(words, RELEASES)
    is_for_once = has(words, INVITATIONS) and not has(words, LASTING)  # "go ahead and push"
    return not forbids and not is_for_once


def gives_lasting_permission(sentence: str) -> bool:
    """ "You can edit tests again", or "from now on, commit after each step"."""
    words = spaced(sentence)
    if sentence.endswith("?") or has(words, CONDITIONS):
        return False
    if has(words, INVITATIONS):
        return has(words, (*FOR_THE_SESSION, " again "))
    return without_fillers(words).startswith(FOR_THE_SESSION)


def withdraws_the_last(sentence: str) -> bool:
    if not without_fillers(spaced(sentence)).startswith(BLANKET_WITHDRAWALS):
        return False
    return len(terms(sentence)) <= MOST_BLANKET_TERMS
