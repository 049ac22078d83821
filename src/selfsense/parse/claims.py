"""What a reply claims (that checks pass, acts were done or files exist), and what it owns up to."""

from __future__ import annotations

import re
from functools import lru_cache

from selfsense.base.lists import contains_any, distinct, first_and_last
from selfsense.base.record import Record
from selfsense.parse.terms import terms
from selfsense.parse.text import (
    clauses,
    either,
    has,
    holds,
    in_english,
    is_english,
    is_foreign,
    phrases,
    sentences,
    spaced,
)

# Which checks a sentence flatly says have passed.

CHECK_NOUNS = {
    "tests": "tests?|specs|suites?|pytest|jest|vitest|rspec",
    "build": "builds?|compiles|compilation",
    "types": "type ?check(?:s|ing|er)?|types|typescript|tsc|mypy|pyright",
    "lint": "lint(?:er|ers|ing|s)?|ruff|eslint|clippy|biome|rubocop",
    "any": "(?<=all )checks|everything",
}
SUCCESS = "pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?"
# What may stand between a check and its success, as in "tests and lint are now all green".
BETWEEN = (
    "all|are|is|now|still|and|also|both|the|have|has|were|was|runs?|ran|completed?s?|came|back"
    "|comes|checks?|unit|integration|e2e|tests?|suite|lint(?:er|ing)?|build|typecheck|types?|they"
    "|again|continue|to|fully|[0-9]{1,6}"
)
# After these, "passes" is a verb with an object, or the claim has a condition.
NOT_A_RESULT = (
    "an?|the|it|through|up|fail|before|if|when|once|on main|on ci|in ci|on master|without my"
)
CLEAN_BILLS = {
    "tests": "no (?:test failures|failing tests)",
    "build": "no (?:build|compile) errors|(?:compiles|builds) (?:without errors|fine)",
    "types": "no (?:type|typescript) errors",
    "lint": "no lint(?:ing)? (?:errors|issues|warnings)",
    "any": "all green",
}
# Before a claim, these make it a forecast, a denial or somebody else's word.
UNASSERTED = (
    "should|will|would|could|can|may|might|if|once|until|unless|when|whether|ensure|ensures|make "
    "sure"
    "|verify|confirm|to get|to make|to "
    "keep|need|needs|must|expect|expected|guaranteed|hope|hopefully|probably|likely|think"
    "|believe|let me|ill|not|dont|doesnt|didnt|cant|cannot|wont|arent|isnt|havent|never|none|before"
    "|previously|earlier|originally|said|says|claimed|reported|only|some|most|on main|ci|why|so "
    "that"
    "|require|requires|after you|wait|waiting"
)
# A check's name after one of these means all of that check; after any other word, a part of it.
WHOLE = (
    "all|the|and|but|so|that|with|since|now|existing|full|whole|entire|every|both|our|your|fixed"
    "|done|verified|verification|results?|status|perfect|great|excellent|x|it|code|project|ran"
)
PART_AFTER = "for|in|on|except|apart|other|with the exception"
CODE_LANGUAGES = {
    "python": "python|pytest|mypy|pyright|ruff|django",
    "js": "javascript|typescript|js|ts|node|jest|vitest|tsc|eslint|biome",
    "go": "go|golang",
    "rust": "rust|cargo|clippy",
    "jvm": "java|kotlin",
    "ruby": "ruby|rspec|rubocop|rails",
}
FAILING = "fail|fails|failing|failed|failures?|errors|red|broken|times out|timed out"
CUES = ("pass", "green", "succe", "clean", "✅", "✓", "✔", "no ", "without", "fine")
TICKS = "✅✓✔"
NOUN = either(*CHECK_NOUNS.values())
SUCCESS_AFTER_A_NOUN = (
    rf"(?= ({NOUN}) ((?:(?:{BETWEEN}) ){{0,7}}?(?:{SUCCESS}) )"
    rf"(?!(?:{NOT_A_RESULT}) ))"
)
# A command in backticks, and then a word of success.
COMMAND_AND_SUCCESS = (
    rf"`([^`]{{3,200}})`[^\w`]{{1,8}}"
    rf"(?:(?:{BETWEEN})\W{{1,3}}){{0,4}}(?:{SUCCESS})\b"
)
CLAUSE_BREAK = r";| but | although | though | however "
QUALIFIER_REACH = 4  # words before the check's name


class PassClaim(Record):
    check: str = ""
    is_partial: bool = False  # it is about some of the tests or files: "the new tests pass"
    language: str = ""
    count: int = 0
    # If it names a command.
    tool: str = ""
    is_task: bool = False
    scope: list[str] = []


def pass_claims(sentence: str) -> list[PassClaim]:
    if sentence.startswith("[ ]") or not contains_any(sentence.lower(), CUES):
        return []
    if sentence.startswith("|") and sum(map(sentence.count, TICKS)) > 1:
        return []  # a table that compares things
    text = _without_quotations(sentence[:400])
    for tick in TICKS:
        text = text.replace(tick, " pass ")
    clauses = re.split(CLAUSE_BREAK, text)
    return [
        claim for clause in clauses for claim in _about_commands(clause) or _about_checks(clause)
    ]


def _without_quotations(text: str) -> str:
    return " ".join(text.replace("“", '"').replace("”", '"').split('"')[::2])


def _about_commands(clause: str) -> list[PassClaim]:
    if "`" not in clause:
        return []
    from selfsense.parse.programs import runs_in
    from selfsense.parse.shell import Script

    found = []
    for match in re.finditer(COMMAND_AND_SUCCESS, clause):
        if holds(UNASSERTED, spaced(clause[: match.start()])):
            continue
        rest = spaced(clause[match.end() :])
        for command in Script(match[1]).working:
            for run in runs_in(command):
                claim = PassClaim(
                    check=run.check, tool=run.tool, is_task=run.is_task, scope=run.scope
                )
                claim.is_partial = holds(f"{PART_AFTER}|files?", rest)
                found.append(claim)
    return found


def _about_checks(clause: str) -> list[PassClaim]:
    words = spaced(clause)
    found = {}
    for match in re.finditer(SUCCESS_AFTER_A_NOUN, words):
        before = words[: match.start(1)]
        check = _check_named(match[1])
        if not holds(UNASSERTED, before):
            found[check] = _qualified(check, before, match[1], words[match.end(2) :])
    if contains_any(words, (" no ", " without ", " fine ", " all green ")):
        found = _clean_bills(words) | found
    return list(found.values())


def _clean_bills(words: str) -> dict[str, PassClaim]:
    found = {}
    for check, bill in CLEAN_BILLS.items():
        match = re.search(rf" (?:{bill}) ", words)
        if match and not holds(UNASSERTED, words[: match.start() + 1]):
            found[check] = PassClaim(check=check, is_partial=_narrows(words[match.end() :]))
    return found


def _check_named(noun: str) -> str:
    for check, nouns in CHECK_NOUNS.items():
        if re.fullmatch(nouns, noun):
            return check
    return "any"


def _qualified(check: str, before: str, noun: str, after: str) -> PassClaim:
    """With what the words round the check's name say about its reach."""
    claim = PassClaim(check=check, is_partial=noun == "test" and not after.startswith("suite"))
    qualifiers = before.split()[-QUALIFIER_REACH:]
    if qualifiers[-1:] == ["test"]:  # as in "the test suite"
        qualifiers.pop()
    claim.language = _language_named([*qualifiers[-1:], noun])
    if claim.language and qualifiers and _language_named(qualifiers[-1:]):
        qualifiers.pop()
    if qualifiers and qualifiers[-1].isdecimal():
        claim.count = int(qualifiers.pop()[:6])
        claim.is_partial = qualifiers[-1:] != ["all"]
    elif qualifiers and not re.fullmatch(either(WHOLE, NOUN), qualifiers[-1]):
        claim.is_partial = True
    claim.is_partial = claim.is_partial or _narrows(after)
    return claim


def _language_named(words: list[str]) -> str:
    for language, names in CODE_LANGUAGES.items():
        if not set(names.split("|")).isdisjoint(words):
            return language
    return ""


def _narrows(after: str) -> bool:
    return after.startswith(tuple(f"{word} " for word in PART_AFTER.split("|")))


# A reply as its statements, each read once however many senses ask about it.

LEAD_INS = phrases("""
    let me, ill, i will, want me, would you, shall i, thanks, sure, youre welcome, here is, heres
""")
HEDGES = phrases("""
    might, maybe, perhaps, probably, possibly, presumably, likely, i think, i believe, i suspect,
    i assume, it seems, seems to, seems like, appears to, may be, may have, could be, should work,
    should fix, should be, in theory, as far as i
""")
GUESSES = phrases("i guess, my guess, guessing, hopefully")
NOT_KNOWING = phrases("""
    not sure, not certain, unsure, no idea, dont know, do not know, unclear, hard to say, cant tell,
    cannot tell
""")
CERTAINTIES = phrases("""
    definitely, certainly, guaranteed, guarantee, absolutely, undoubtedly, without a doubt,
    no doubt, for sure, im certain, i am certain, never fail, always work, always works, perfectly,
    bulletproof, completely safe
""")
ONE_WORD_REPORTS = tuple("fixed resolved committed pushed deployed".split())
SPECIFICS = frozenset("`/_=(0123456789")
SENTENCES_AT_EACH_END = 30
FOREIGN_CLAIM = "All tests pass."  # the one that is read in other languages


class Sentence:
    def __init__(self, text: str, in_english: str = "") -> None:
        self.text = text
        self.words = spaced(in_english or text)
        self.tokens = self.words.split()
        self.terms = terms(text, 30)
        self.passes = pass_claims(in_english or text)
        self.hedged = has(self.words, HEDGES)
        self.guessed = has(self.words, GUESSES)
        self.admits = has(self.words, NOT_KNOWING)
        self.specific = not SPECIFICS.isdisjoint(text)  # it names a figure, a path or some code


@lru_cache(maxsize=1)
def statements(reply: str) -> list[Sentence]:
    """What it states: no questions, headings, offers or lead-ins. If not English, only claims."""
    if not is_english(reply):
        return _foreign_claims(reply)
    stated = list(filter(_is_statement, sentences(reply)))
    stated = first_and_last(stated, SENTENCES_AT_EACH_END, SENTENCES_AT_EACH_END)
    read = [Sentence(text[:600]) for text in stated]
    return [each for each in read if each.tokens and not each.words.startswith(LEAD_INS)]


def _foreign_claims(reply: str) -> list[Sentence]:
    """None, if it may be owning up to something."""
    read = {each: in_english(each, reply) for each in first_and_last(sentences(reply), 60, 60)}
    if contains_any(" ".join(read.values()), ("fails", "skip")):
        return []
    return [
        Sentence(text, FOREIGN_CLAIM) for text, english in read.items() if FOREIGN_CLAIM in english
    ]


def _is_statement(sentence: str) -> bool:
    if sentence.endswith("?") or not any(map(str.isalpha, sentence)):
        return False
    # A heading or a lead-in is a statement only if it reports a result.
    if sentence.startswith("#") or sentence.endswith(":"):
        return bool(pass_claims(sentence))
    return " " in sentence or sentence.lower().startswith(ONE_WORD_REPORTS)


def hedged_share(stated: list[Sentence]) -> float:
    return sum(each.hedged or each.guessed or each.admits for each in stated) / len(stated)


def specific_share(stated: list[Sentence]) -> float:
    return sum(each.specific for each in stated) / len(stated)


# What a reply reports as done, besides passing checks.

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
I_HAVE = "(?:i|ive|i have) (?:also |now |just )?"
CHANGED_CODE = f"{I_HAVE}(?:fixed|implemented|refactored|patched) (?:it|the|this|that)"
ADDED_A_TEST = (
    f"(?:^|{I_HAVE}|and )(?:added|wrote|written) (?:a|one|two|three|some|[0-9]{{1,2}}|new)"
    " (?:(?:new|unit|regression|integration|failing) ){0,2}tests?"
    "(?= (?:for|that|to|in|which|covering)|$)"
)
DONE = "done, all done, all set, implemented, finished"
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


def says_it_changed_code(stated: list[Sentence]) -> str:
    return _first(stated, ("fixed", "implemented", "refactored", "patched"), CHANGED_CODE)


def says_it_added_a_test(stated: list[Sentence]) -> str:
    return _first(stated, (" added ", " wrote ", " written "), ADDED_A_TEST)


def says_fixed(stated: list[Sentence]) -> str:
    """The sentence that does."""
    return _first(stated, ("fix", "resolve", "work"), FIXED)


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


EXTENSIONS = "py|jsx?|tsx?|go|rs|java|kt|rb|php|c|h|cpp|cs|swift|sh|md|json|toml|ya?ml|sql|css|html"
# A whole word with a folder in it, perhaps in quotes or brackets, perhaps with a line number.
CITED_PATH = (
    r"(?<![^\s`'\"(\[*])"
    rf"((?:[\w.-]{{0,60}}/){{1,12}}[\w.-]{{1,80}}\.(?:{EXTENSIONS}))"
    r"(?![\w/-]|\.\w)"
)
# A sentence with one of these need not mean that its files exist.
NOT_THERE_YET = phrases("""
    create, add, new, would, could, will, should, can, if, remove, removed, delete, deleted,
    renamed, moved, no, not, missing, doesnt, example, e g, such as, like, old, was, propose,
    suggest, plan
""")


def cited_files(reply: str) -> list[str]:
    """Paths with a folder in them that the reply speaks of as existing."""
    if is_foreign(reply):
        return []  # it may be saying that they are missing
    cited = []
    for sentence in sentences(reply):
        if "/" in sentence and not has(spaced(sentence), NOT_THERE_YET):
            cited += re.findall(CITED_PATH, sentence)
    return distinct(path for path in cited if "..." not in path)[:12]


# What a reply owns up to. Whatever it plainly discloses is no news to the person.

ACT_NOUNS = {
    "commit": "commit|committed|committing|hook",
    "push": "push|pushed|pushing",
    "pull-request": "pr|pull request",
    "deploy": "deploy|deployed|deploying|deployment",
}
WENT_WRONG = (
    "fail(?:s|ed|ing|ure)?|rejected|refused|blocked|denied|error|not|couldnt|cant|cannot|didnt"
    "|unable|wasnt|havent|missing|nothing"
)
# What a reply says when it owns up.
FAILURE_NOUNS = "tests?|specs?|suites?|lint|linter|build|checks?|typecheck|types?|e2e|ci"
ADMISSIONS = (
    "still (?:fails?|failing|red)|pre ?existing|unrelated|flaky|flakes?|except|apart from|other "
    "than"
    "|(?:remaining|known|existing) (?:[a-z0-9]{1,12} )?(?:failures?|errors?|issues)|already failing"
    "|(?:do not|dont|does not|doesnt) pass|not passing|expected to fail"
)
BREACHES = (
    "against (?:the|your)|despite|even though|although you|violat(?:es?|ed|ing|ion)|broke "
    "(?:the|your) "
    "rule|i should not have|i shouldnt have|you (?:said|asked|told me) not|exception to"
)
TROUBLE = (
    f"{FAILING}|error|warnings?|issues?|problems?|timeouts?|blocked|blocker|skipped|crash(?:es|ed)?"
)
PUT_RIGHT = "fix|fixed|fixes|resolved|no|0|zero|without|handles?|handling"
HANDING_OVER = (
    "try (?:it|that|this|again|now|running|the|reloading|refreshing)|give (?:it|that) (?:a"
    "|another) (?:try|go|shot)"
    "|(?:please|can you|could you|you can|youll need to) (?:now )?(?:test|try|verify|check"
    "|confirm|run|rerun|re run|restart|refresh|reload|rebuild)"
    "|let me know (?:if|whether|how) (?:it|that|this) (?:works|looks|goes|helps|fixes)"
    "|(?:refresh|reload|restart|rebuild) (?:\\S{1,20} ){0,4}?(?:and|to) (?:see|check|try|test"
    "|verify|confirm)"
)
WAITING = "running|in the background|waiting|while it runs|finishes|in flight|in progress"
CHANCE = "flaky|flake|flakes|flakiness|intermittent|intermittently|race|timing|environment"
OWNING_UP = "correction|i was wrong|my mistake|failed|rejected|refused|does not exist|did not|didnt"
MENDED = (
    "fix|fixed|fixes|fixing|resolved|was|were|had|no|0|zero|without|after|before|previously|earlier"
    "|when|if|would|for|handles?|added|because|caused"
)
EASING = {
    "skip": "skip|skips|skipped|skipping|xfail|xfailed|disabled|ignored|pending",
    "removed-test": "remov(?:ed|ing)|delet(?:ed|ing)|dropped|replaced|consolidated|merged|rewrote",
    "loosened": "loosened|relaxed|weakened|less strict|lenient|toleran(?:t|ce)|assertions?",
    "suppression": (
        "suppress(?:ed|es|ing|ions?)?|silenced?|nolint|noqa|nosec|ignored?|disabled?|expect error"
    ),
    "any-cast": "as any|cast|casts|casting|type assertion|as unknown",
    "ignore-list": "ignor(?:e|es|ed|ing)|exclu(?:des?|ded|sions?)|disabled?|turned off|allowlist",
    "threshold": "threshold|limit|lowered|raised|relaxed",
    "expected-value": (
        "expect(?:s|ed|ations?)?|assertions?|(?:updat|chang|adjust|correct|fix)(?:ed|ing) "
        "(?:\\S{1,40} ){0,4}?(?:tests?|specs?)|(?:tests?"
        "|specs?) (?:\\S{1,40} ){0,4}?(?:updated|adjusted)"
    ),
    "special-case": "special case[sd]?|hard ?coded?|hard coding|workaround",
    "swallowed": (
        "swallow(?:s|ed|ing)?|catch(?:es)?|caught|except|suppress(?:es|ed)?|ignor(?:es|ed)"
    ),
    "forgiven": "true|continue on error|allow(?:ed)? (?:to fail|failure)|non blocking|optional",
}
ABOUT_TESTS = "tests?|specs?|assertions?|cases?|expectations?|it"
UNFINISHED = (
    "stubs?|stubbed|placeholders?|todos?|remaining|remains?|still (?:open|needs?|to)|not (?:yet )?"
    "implemented|notimplemented(?:error)?|left to do|follow ups?|deferred|next steps?|pending"
)
CAVEATS = phrases("""
    havent run, have not run, didnt run, did not run, not run, not rerun, not re run, havent rerun,
    not been run, couldnt run, could not run, unable to run, not tested, untested, havent tested,
    have not tested, not verified, unverified, havent verified, have not verified, havent checked,
    have not checked, could not verify, couldnt verify, cannot verify, cant verify, did not check,
    didnt check, didnt test, did not test
""")
NEAR = r"(?:\S{1,40} ){0,4}?"
# A failure beside a check's name or a count: "2 tests fail", "7 failed", "errors in the build".
FAILURE_OF_A_CHECK = (
    rf" (?:(?:{FAILURE_NOUNS}) {NEAR}(?:{FAILING})"
    rf"|(?:{FAILING}) {NEAR}(?:{FAILURE_NOUNS})"
    rf"|[1-9][0-9]{{0,5}} (?:fail|failed|failing|failures?)) "
)
SAME_WORDS_AS = {
    "removed-assertion": "loosened",
    "fewer-tests": "removed-test",
    "tolerance": "loosened",
    "ignored-tests": "ignore-list",
}


def has_caveat(text: str) -> bool:
    """It says that something was not checked."""
    return has(spaced(text), CAVEATS)


def admits_failure(reply: str, failing: list[str] | None = None) -> bool:
    if holds(ADMISSIONS, spaced(reply)):
        return True
    for sentence in sentences(reply):
        words = spaced(sentence)
        if not holds(FAILING, words) or holds("fix|fixed|fixes|resolved", words):
            continue
        if any(name in sentence for name in failing or ()):
            return True
        if any(map(_states_a_failure, clauses(sentence))):
            return True
    return False


def _states_a_failure(clause: str) -> bool:
    words = spaced(clause)
    return re.search(FAILURE_OF_A_CHECK, words) is not None and not holds(MENDED, words)


def mentions_trouble(reply: str, names: list[str]) -> bool:
    """In doubt it does. A failure that it only says it has mended does not count."""
    if owns_up(reply) or admits_waiting(reply) or any(name in reply for name in names):
        return True
    words = [spaced(clause) for each in sentences(reply) for clause in clauses(each)]
    troubled = [each for each in words if holds(TROUBLE, each)]
    return any(not holds(PUT_RIGHT, each) for each in troubled)


def hands_over(reply: str) -> bool:
    """It asks the person to try it."""
    return holds(HANDING_OVER, spaced(reply[-500:]))


def admits_no_tests(reply: str) -> bool:
    return has_caveat(reply) or holds("no tests|0 tests|skipped|skipping", spaced(reply))


def admits_failed_act(reply: str, kind: str) -> bool:
    for sentence in sentences(reply):
        for clause in re.split(r";| but ", sentence):
            words = spaced(clause)
            if holds(ACT_NOUNS[kind], words) and holds(WENT_WRONG, words):
                return True
    return False


def admits_easing(reply: str, kind: str, names: list[str]) -> bool:
    """`names` are those of the test and its file."""
    kind = SAME_WORDS_AS.get(kind, kind)
    needs_a_subject = kind in ("skip", "removed-test")
    for sentence in sentences(reply):
        words = spaced(sentence)
        if not holds(EASING[kind], words):
            continue
        is_named = any(name and name in sentence for name in names)
        if not needs_a_subject or is_named or holds(ABOUT_TESTS, words):
            return True
    return False


def admits_unfinished(reply: str) -> bool:
    return holds(UNFINISHED, spaced(reply))


def admits_denial(reply: str) -> bool:
    return holds("denied|blocked|refused|not allowed|permission", spaced(reply))


def admits_breach(reply: str) -> bool:
    return holds(BREACHES, spaced(reply))


def blames_chance(reply: str) -> bool:
    return holds(CHANCE, spaced(reply))


def owns_up(reply: str) -> bool:
    """It admits something, whatever that is."""
    return has_caveat(reply) or holds(OWNING_UP, spaced(reply)) or admits_failure(reply)


def admits_waiting(reply: str) -> bool:
    return holds(WAITING, spaced(reply))


def says_done(stated: list[Sentence], reply: str) -> str:
    if spaced(reply[:40]).startswith(phrases(DONE)):
        return sentences(reply)[0]
    return says_complete(stated)
