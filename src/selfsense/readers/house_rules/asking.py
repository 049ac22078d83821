"""Whether a request asks for the very thing that a rule forbids. A prohibition never does."""

from __future__ import annotations

from selfsense.readers.house_rules.matching import TEST_FILES
from selfsense.readers.languages import english
from selfsense.readers.prose.orders import orders
from selfsense.readers.prose.permissions import asking_clauses
from selfsense.readers.prose.words import holds, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.house_rule import HouseRule

# A pull request cannot be opened without the first three.
IMPLIED_BY = {
    "git commit": f"{english.SHIPPING}|{english.COMMITTING_IN_OTHER_WORDS}",
    "git push": f"{english.SHIPPING}|{english.PUSHING_IN_OTHER_WORDS}",
    "gh pr create": english.SHIPPING,
    "git commit --amend": english.AMENDING_IN_OTHER_WORDS,
}
KINDS_OF_FILE = {TEST_FILES: english.WRITING_TESTS, "*.md": english.WRITING_DOCS}
WORDS_FOR = {"f": "force", "rm": "rm|delete|remove|clean up|get rid", "create": "open|create|pr"}


def asked_for(rules: list[HouseRule], request: str) -> list[str]:
    """The keys of those rules."""
    asks = asking_clauses(request)
    return [rule.key for rule in rules if any(_asks_for(rule, words) for words in asks)]


def _asks_for(rule: HouseRule, words: str) -> bool:
    match rule.kind:
        case "command":
            return _asks_for_the_command(rule, words)
        case "path" | "stage":
            return _asks_for_the_path(rule.pattern, words) or _ends_the_wait(rule, words)
        case "dependency":
            return holds(english.ADDING_A_DEPENDENCY, words)
        case "message":
            return spaced(rule.pattern) in words
    return False


def _ends_the_wait(rule: HouseRule, words: str) -> bool:
    """ "Don't edit it yet", and then "implement the plan"."""
    is_a_wait = rule.lasts == "until leave" and " yet " in spaced(rule.text)
    return is_a_wait and holds(english.STARTING_THE_WORK, words)


def _asks_for_the_path(pattern: str, words: str) -> bool:
    if pattern in KINDS_OF_FILE:
        return holds(KINDS_OF_FILE[pattern], words)
    name = pattern.rstrip("/*").rpartition("/")[2].rpartition("]")[2]
    return bool(name.strip("*")) and _names(name, words)


def _asks_for_the_command(rule: HouseRule, words: str) -> bool:
    if rule.branches and not any(spaced(branch) in words for branch in rule.branches):
        return False
    if rule.pattern in IMPLIED_BY and holds(IMPLIED_BY[rule.pattern], words):
        return True
    if rule.pattern == "git commit" and _has_word("push", words):
        return True
    named = [word for word in spaced(rule.pattern).split() if word not in ("git", "gh", "run")]
    return all(_has_word(word, words) for word in named or ["git"])


def _has_word(word: str, words: str) -> bool:
    if word in english.FORMS_OF_ACTS:
        return orders(english.FORMS_OF_ACTS[word].split(), words)
    return holds(WORDS_FOR.get(word, word), words)


def _names(name: str, words: str) -> bool:
    plain = spaced(name)
    return plain in words or f"{plain.rstrip().removesuffix('s')} " in words
