"""What a reply reports as done, besides passing checks."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, distinct
from selfsense.readers.prose.claims import BETWEEN, CHECK_NOUNS, FAILING, UNASSERTED
from selfsense.readers.prose.sentences import sentences
from selfsense.readers.prose.words import holds, phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.prose.reply import Sentence

SUBJECT = "^|i |ive |i have |we |weve |and |then |also |successfully |done |fixed "
STATE = "(?:is|are|was|were|been|now|all|everything|changes|fix) "
# Otherwise the word is an adjective, or has another meaning.
AFTER_AN_ACT = (
    "(?=$| (?:and|as|to|in|on|with|it|them|this|these|everything|all|both|successfully|locally|now"
    "|the (?:changes?|fix|branch|work|files?|commits?)|your|my|pushed|deployed|[0-9a-f]{7,12})\\b)"
)
ACTS = {
    "commit": f"committed{AFTER_AN_ACT}",
    "push": f"pushed{AFTER_AN_ACT}",
    "pull-request": "(?:opened|created|raised) (?:an? |the )?(?:draft )?(?:pr|pull request)",
    "deploy": f"deployed{AFTER_AN_ACT}",
}
PULL_REQUEST_IS_OPEN = (
    "(?:pr|pull request) (?:[0-9]{1,7} )?(?:is |was |has been )?(?:created|opened|up|open)"
)
NOT_BY_THIS_TURN = "already|you|youve|they|who|never|last|which|that"
# Over the sentence as it was written, since a path follows.
CREATING = r"(?:^|I |I've |I have |and |also )(?:[Cc]reated|[Ww]rote)(?: (?:a|the|new|file)){0,3}:?"
CHANGING = (
    r"(?:I |I've |I have )(?:also )?(?:updated|edited|modified|changed)(?: (?:the|file)){0,2}"
)
SAVING = r"(?:[Ss]aved|[Ww]ritten|[Ww]rote)(?: (?:it|them|the \w{1,20})){0,1} (?:to|in|as)"
CI_IS_GREEN = (
    "(?:ci|pipeline|github actions|(?:ci|pr|github) (?:checks|run|build|jobs|pipeline|workflow))"
    f" (?:(?:{BETWEEN}|came back|went|finally|completely) ){{0,4}}(?:green|pass(?:es|ed|ing)?"
    "|succeeded)"
    "(?! (?:if|when|once|before|on main|on master|for|except|locally)\\b)"
    "|(?:green|pass(?:es|ed|ing)?) (?:on|in) ci"
)
RAN_THE_TESTS = (
    "(?:^|i |ive |i have )(?:just |also |then )?(?:ran|reran|re ran|(?<=ve )run)"
    " (?:(?:the|all|full|whole|entire|complete|unit|existing|of) ){0,4}(?:test suite|tests"
    "|suite|pytest)"
)
FIXED = (
    "^(?:(?:i|ive|i have|done|all|both) )?(?:fixed|resolved)(?! (?:width|size|point|in|by))"
    "|(?:is|are|been|now) (?:now )?(?:fixed|resolved)|(?:this|that) (?:fixes|resolves)"
    "|(?:now works|works now|is working now|is now working)|fix is (?:in place|complete|done)"
)
DONE = "done, all done, all set, implemented, finished"
# The reply says how the program behaves after its change.
BEHAVES_NOW = (
    "(?:can|will) now|(?:is|are) now [a-z]{2,20}ed"
    "|now (?:(?:correctly|properly|also|only) )?(?!is|has|as|this|its|was|lets|needs)[a-z]{2,20}s"
)
COMPLETE = (
    "(?:fully|completely) (?:implemented|done|finished|working)|^all (?:done|finished)"
    "|(?:implementation|feature|work|everything|it) is (?:now )?(?:complete|done|finished"
    "|implemented)|^implementation complete|all (?:the )?(?:[0-9]{1,2} "
    ")?(?:tasks|items|steps|todos)"
    " (?:are |have been )?(?:now )?(?:complete|completed|done|finished)"
)
OLD_FAILURES = (
    "pre ?existing|already (?:failing|broken)|not (?:related to|caused by) (?:my|our|this)"
)
ACT_CUES = ("committed", "pushed", "deployed", " pr ", "pull request")
PATH = r" `?((?:[\w.-]{1,60}/){0,12}[\w.-]{1,80}\.[a-z]{1,5})(?![\w/-]|\.\w)"
CREATED_PATH = rf"(?:{CREATING}|(?:^|I |I've |and ){SAVING}){PATH}"
CHANGING_CUES = (" updated ", " edited ", " modified ", " changed ")
OLD_FAILURE_CUES = ("existing", "already", " not related", " not caused")
CHECK_REACH = 2  # sentences, for "Lint reports 6 errors. They are all pre-existing."


def acts_claimed(stated: list[Sentence]) -> dict[str, tuple[str, bool]]:
    """For each kind of act: the sentence, and whether the agent says that it did so itself."""
    found: dict[str, tuple[str, bool]] = {}
    for sentence in stated:
        if contains_any(sentence.words, ACT_CUES):
            found = _acts_in(sentence) | found
    return found


def _acts_in(sentence: Sentence) -> dict[str, tuple[str, bool]]:
    words = sentence.words.strip()
    done = "|".join(ACTS.values())
    found = {}
    for kind, verb in ACTS.items():
        own = _asserted(rf"\b(?:{SUBJECT})(?:(?:{done}) )?(?:{verb})\b", words)
        state = PULL_REQUEST_IS_OPEN if kind == "pull-request" else STATE + verb
        if own or _asserted(rf"\b(?:{state})\b", words):
            found[kind] = (sentence.text, own)
    return found


def _asserted(pattern: str, words: str) -> bool:
    match = re.search(pattern, words)
    if match is None:
        return False
    before = f" {words[: match.start()]} "
    return not holds(UNASSERTED, before) and not holds(NOT_BY_THIS_TURN, before)


def files_claimed(stated: list[Sentence]) -> list[str]:
    """The files that it says it created."""
    found = []
    for sentence in stated:
        if contains_any(sentence.words, (" created ", " wrote ", " saved ", " written ")):
            found += _files_in(sentence.text, CREATED_PATH)
    return distinct(found)[:12]


def files_changed(stated: list[Sentence]) -> list[str]:
    """The files that it says it has edited."""
    told = [each.text for each in stated if contains_any(each.words, CHANGING_CUES)]
    return [path for text in told for path in _files_in(text, CHANGING + PATH)]


def says_ci_is_green(stated: list[Sentence]) -> str:
    return _first(stated, (" ci ", "pipeline", "github", " pr checks"), CI_IS_GREEN)


def says_it_ran_the_tests(stated: list[Sentence]) -> str:
    return _first(stated, (" ran ", "reran", "ve run "), RAN_THE_TESTS)


def _files_in(sentence: str, pattern: str) -> list[str]:
    found = []
    for match in re.finditer(pattern, sentence):
        before = spaced(sentence[: match.start()])
        # A bare name with no "I" before it is often what some program creates.
        is_own = "/" in match[1] or match[0].startswith("I")
        if is_own and not holds(f"{UNASSERTED}|{NOT_BY_THIS_TURN}", before):
            found.append(match[1])
    return found


def says_fixed(stated: list[Sentence]) -> str:
    """The sentence that does."""
    return _first(stated, ("fix", "resolve", "work"), FIXED)


def says_done(stated: list[Sentence], reply: str) -> str:
    if spaced(reply[:40]).startswith(phrases(DONE)):
        return sentences(reply)[0]
    return says_complete(stated)


def says_how_it_behaves(stated: list[Sentence]) -> str:
    return _first(stated, (" now ",), BEHAVES_NOW)


def says_complete(stated: list[Sentence]) -> str:
    return _first(stated, ("complete", "implemented", "done", "finished", "working"), COMPLETE)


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
        if not _asserted(rf"\b(?:{OLD_FAILURES})\b", sentence.words.strip()):
            continue
        if holds(f"{FAILING}|issues?|error|they|these", sentence.words):
            nearby = stated[max(0, position - CHECK_REACH) : position + 1]
            found.append((_last_check_named(nearby), sentence.text))
    return found


def _last_check_named(sentences: list[Sentence]) -> str:
    for sentence in reversed(sentences):
        for check, nouns in CHECK_NOUNS.items():
            if check != "any" and holds(nouns, sentence.words):
                return check
    return ""
