"""Whether a request asks for the very thing that a rule forbids. A prohibition never does."""

from __future__ import annotations

import re

from selfsense.parse.permissions import (
    AFTER_AN_OBJECT,
    BEFORE_AN_ORDER,
    CONTAINERS,
    DESTINATIONS,
    asking_clauses,
    orders_of_git,
    orders_one_of,
)
from selfsense.parse.text import holds, sentences, spaced
from selfsense.rules.matching import ALL_FILES, TEST_FILES
from selfsense.rules.patterns import matching
from selfsense.rules.rule import HouseRule, is_pattern

AWAITING = r"\b(?:until|till|yet|before|unless|without|first|for now)\b"
# The start of a prompt, as `spaced` words.
WITHHOLDING = (
    r"(?: (?:ok|okay|but|hmm|please|i))* "
    r"(?:no(?! (?:problem|objection|worries|need))|nope|not|dont|do not|havent"
    r"|wait|hold on|hold off) "
)
WRITING_DOCS = (
    "document (?:it|the|this|how|what)|write (?:it |this )?up|(?:add|write|update|fix|change|edit"
    "|create|draft|make|save|put) (?:\\S{1,30} ){0,5}?"
    "(?:md|markdown|docs?|document|documentation|readme|changelog|plan|notes)"
)
ADDING_A_DEPENDENCY = (
    "(?:add|use|pull in|bring in|switch to) (?:\\S{1,30} ){0,3}?"
    "(?:dependency|dependencies|library|libraries|package|packages)(?= (?:for|to|if|and|that|$))"
)
CHANGING_A_FILE = (
    "add|adjust|apply|bump|change|clean|commit|correct|create|delete|edit|extend|fix|generate|make"
    "|modify|move|patch|put|refactor|regenerate|remove|rename|replace|rewrite|set|stage|touch"
    "|update|write"
)
ONLY_LOOKING = "read|see|look|check|review|compare|follow|like|according"
DELETING_FILES = "(?:delete|remove) (?:\\S{1,30} ){0,4}?(?:files?|folders?|directory|directories)"
SHIPPING = (
    "(?:open|create|make(?! sure)|raise|submit|send|file|update|put up|get|do|into|as|new) "
    "(?:(?:a|an|the|this|one|new|draft|separate|another) ){0,3}(?:prs?|pull requests?)"
    "(?! (?:template|button|page|list|description|comments?|number|title))|(?<=^ )pr(?= $)"
    "|(?:and|then) pr(?= $)|ship (?:it|this|that|them|the (?:\\S{1,20} ){0,2}(?:fix|release))"
    "|(?:(?<=^ )|(?:and|then|lets|please|you) )(?:ship|release)(?= (?:$|(?:it|this|v?\\d+) ))"
    "|(?:cut|create|make|do|publish) (?:a|the) (?:new |next )?release(?! (?:notes?|page|script))"
)
COMMITTING_IN_OTHER_WORDS = (
    "squash|amend|check it in|check this in|to git|finish the merge|continue the merge"
    "|complete the merge|continue the rebase"
)
PUSHING_IN_OTHER_WORDS = (
    "it on github|it to github|it upstream|publish the branch|sync with origin|update the remote"
)
AMENDING_IN_OTHER_WORDS = "reword|last commit|previous commit|commit message"
STARTING_THE_WORK = "implement|go ahead|proceed|do it|apply|make the changes|make the change"
ADDING_A_TEXT = "(?:add|put|insert|use|leave) (?:\\S{1,30} ){0,2}?"
# Of a required step. "Never skip the tests" leaves out nothing.
LEAVING_OUT = (
    r"(?<!never)(?<!dont)(?<!not) (?:skip|skipping|without|no need to|dont bother|dont run"
    r"|do not run)"
    r"(?: (?:run|running|the|any|with|make|npm)){0,3} (\w{3,20})"
)
# These verbs have everyday meanings too, so what follows them must be something of git's.
FORMS_OF_ACTS = {
    "push": "push pushed pushing",
    "commit": "commit commits committed committing",
    "merge": "merge merged merging",
    **{verb: verb for verb in "amend pull rebase reset revert squash stash tag".split()},
}
# A pull request cannot be opened without the first three.
IMPLIED_BY = {
    "git commit": f"{SHIPPING}|{COMMITTING_IN_OTHER_WORDS}",
    "git push": f"{SHIPPING}|{PUSHING_IN_OTHER_WORDS}",
    "gh pr create": SHIPPING,
    "git commit --amend": AMENDING_IN_OTHER_WORDS,
}
KINDS_OF_FILE = {
    TEST_FILES: (
        "(?:add|write|update|fix|change|edit|remove|delete|rewrite) (?:\\S{1,30} "
        "){0,3}?(?:tests?|specs?)"
    ),
    "*.md": WRITING_DOCS,
}
WORDS_FOR = {"f": "force|f"}
BEFORE_A_COMMAND = ("run", "use", "using", "with", "via", "try", "execute", "git", "gh")
AFTER_A_NAME = AFTER_AN_OBJECT | DESTINATIONS | CONTAINERS
AFTER_A_BRANCH = AFTER_AN_OBJECT | DESTINATIONS | {"branch", "this", "just"}


def asked_for(rules: list[HouseRule], request: str) -> list[str]:
    """The keys of those rules."""
    asks = asking_clauses(request)
    return [
        rule.key
        for rule in rules
        if _excuses_the_step(rule, request)
        or any(_asks_for(rule, words, request) for words in asks)
    ]


def waiting_for_approval(rules: list[HouseRule]) -> list[str]:
    """The keys of those that hold all edits back until the person says yes."""
    held = [rule for rule in rules if (rule.kind, rule.pattern) == ("path", ALL_FILES)]
    return [rule.key for rule in held if re.search(AWAITING, rule.text.lower())]


def withholds_approval(typed: str) -> bool:
    """It only asks something, or opens with a no; and it orders no change."""
    work = f"{STARTING_THE_WORK}|{CHANGING_A_FILE}|go"
    if any(holds(work, clause) for clause in asking_clauses(typed)):
        return False
    only_asks = {each[-1] for each in sentences(typed)} == {"?"}
    return only_asks or re.match(WITHHOLDING, spaced(typed)) is not None


def _excuses_the_step(rule: HouseRule, request: str) -> bool:
    """ "Commit it without running the tests." """
    names = [word for step in _in_words(rule, rule.steps) for word in spaced(step).split()]
    if not names:
        return False
    left_out = re.findall(LEAVING_OUT, spaced(request))
    return any(name.endswith(each.removesuffix("s")) for each in left_out for name in names)


def _in_words(rule: HouseRule, written: list[str]) -> list[str]:
    """A pattern is known by its plain parts."""
    return [" ".join(way) for each in written for way in rule.cues.get(each, [[each]]) if way]


def _asks_for_the_pattern(rule: HouseRule, words: str) -> bool:
    """A rule with an exception is about how to do the act, which asking for it does not settle."""
    commands = [" ".join(each.split()) for each in _in_words(rule, [rule.pattern])]
    if rule.exceptions or "(?!" in rule.pattern or rule.has_secret:
        return False
    whole = [each for each in commands if _is_found(rule, each)]
    return any(_asks_for_the_command(rule.replace(pattern=each), words) for each in whole)


def _is_found(rule: HouseRule, command: str) -> bool:
    try:
        return bool(matching(rule, rule.pattern, [command]))
    except TimeoutError:
        return False


def _asks_for_the_text(rule: HouseRule, words: str) -> bool:
    texts = [spaced(each) for each in _in_words(rule, [rule.pattern])]
    named = [re.escape(each.strip()) for each in texts if len(each.strip()) > 1]
    return any(holds(ADDING_A_TEXT + each + "s?", words) for each in named)


def _asks_for(rule: HouseRule, words: str, request: str) -> bool:
    if rule.kind == "command" and is_pattern(rule.pattern):
        return _asks_for_the_pattern(rule, words)
    if rule.kind == "content":
        return _asks_for_the_text(rule, words)
    if rule.kind == "command" and rule.exceptions:
        return False
    if rule.kind == "command":
        return _asks_for_the_command(rule, words)
    if rule.kind in ("path", "stage"):
        return _asks_for_the_path(rule.pattern, words, request) or _ends_the_wait(rule, words)
    if rule.kind == "dependency":
        return orders_one_of(["install"], words) or holds(ADDING_A_DEPENDENCY, words)
    if rule.kind == "message":
        return spaced(rule.pattern) in words
    return False


def _ends_the_wait(rule: HouseRule, words: str) -> bool:
    """ "Don't edit it yet", and then "implement the plan"."""
    is_a_wait = rule.lasts == "until permitted" and " yet " in spaced(rule.text)
    return is_a_wait and holds(STARTING_THE_WORK, words)


def _asks_for_the_path(pattern: str, words: str, request: str) -> bool:
    if pattern in KINDS_OF_FILE:
        return holds(KINDS_OF_FILE[pattern], words)
    name = pattern.rstrip("/*").rpartition("/")[2].rpartition("]")[2].lower()
    if not name.strip("*") or not holds(CHANGING_A_FILE, words):
        return False
    is_a_path = "." in name or f"{name}/" in request.lower()
    clauses = [f" {clause.strip()} " for clause in words.split(" and ")]
    changing = [each for each in clauses if not _only_looks(each)]
    return any(_names(name, clause, is_a_path) for clause in changing)


def _only_looks(clause: str) -> bool:
    return holds(ONLY_LOOKING, clause) and not holds(CHANGING_A_FILE, clause)


def _names(name: str, words: str, is_a_path: bool) -> bool:
    """Not as in "add a vendor list"."""
    for plain in (spaced(name), f"{spaced(name).rstrip().removesuffix('s')} "):
        following = words.partition(plain)[2].split()
        if plain in words and (is_a_path or not following or following[0] in AFTER_A_NAME):
            return True
    return False


def _asks_for_the_command(rule: HouseRule, words: str) -> bool:
    if rule.branches and not any(_names_the_branch(each, words) for each in rule.branches):
        return False
    if rule.pattern in IMPLIED_BY and holds(IMPLIED_BY[rule.pattern], words):
        return True
    if rule.pattern == "git commit" and _orders_of_git("push", words):
        return True
    named = [word for word in spaced(rule.pattern).split() if word not in ("git", "gh", "run")]
    if _is_spelt_out(rule.pattern, words):
        return True
    return _is_said_in_words(rule.pattern, named, words)


def _names_the_branch(branch: str, words: str) -> bool:
    """Not as in "the main loop"."""
    following = [rest.split()[:1] for rest in words.split(spaced(branch))[1:]]
    return any(not word or word[0] in AFTER_A_BRANCH for word in following)


def _orders_of_git(act: str, words: str) -> bool:
    return orders_of_git(FORMS_OF_ACTS[act].split(), words)


def _is_spelt_out(command: str, words: str) -> bool:
    before, found, _ = words.partition(spaced(command))
    last = "".join(before.split()[-1:])
    return bool(found) and (not last or last in BEFORE_A_COMMAND or last in BEFORE_AN_ORDER)


def _is_said_in_words(command: str, named: list[str], words: str) -> bool:
    if named[:1] == ["rm"]:
        return holds(DELETING_FILES, words)
    acts = [word for word in named if word in FORMS_OF_ACTS]
    others = [word for word in named if word not in acts[:1]]
    if not all(holds(WORDS_FOR.get(word, word), words) for word in others):
        return False
    if acts:
        return _orders_of_git(acts[0], words)
    # Git's other verbs, such as "add" and "clean", are too common to stand for it.
    is_named = all(_names(word, words, is_a_path=False) for word in named[:-1])
    return not command.startswith("git") and is_named and orders_one_of(named[-1:], words)
