"""Whether a request asks for the very thing that a rule forbids. A prohibition never does."""

from __future__ import annotations

from selfsense.readers.house_rules.matching import ALL_FILES, TEST_FILES
from selfsense.readers.languages import english
from selfsense.readers.prose.permissions import asking_clauses
from selfsense.readers.prose.words import holds, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.house_rule import HouseRule

# A pull request cannot be opened without these.
PART_OF_SHIPPING = ("git commit", "git push", "gh pr create")
WORDS_FOR = {"f": "force", "rm": "rm|delete|remove|clean up|get rid", "create": "open|create|pr"}


def asked_for(rules: list[HouseRule], request: str) -> list[str]:
    """The keys of those rules."""
    asks = asking_clauses(request)
    return [rule.key for rule in rules if any(_asks_for(rule, words) for words in asks)]


def _asks_for(rule: HouseRule, words: str) -> bool:
    if rule.kind in ("message", "subject"):
        return rule.kind == "message" and spaced(rule.pattern) in words
    if rule.pattern == "*.md":
        return holds(english.WRITING_DOCS, words)
    if rule.kind == "dependency":
        return holds(english.ADDING_A_DEPENDENCY, words)
    if rule.pattern == TEST_FILES:
        return holds(english.WRITING_TESTS, words)
    if rule.kind in ("path", "stage"):
        name = rule.pattern.rstrip("/*").rpartition("/")[2].rpartition("]")[2]
        return rule.pattern != ALL_FILES and bool(name.strip("*")) and _names(name, words)
    if rule.branches and not any(spaced(branch) in words for branch in rule.branches):
        return False
    if rule.pattern in PART_OF_SHIPPING and holds(english.SHIPPING, words):
        return True
    if rule.pattern == "git commit" and " push " in words:
        return True
    named = [word for word in spaced(rule.pattern).split() if word not in ("git", "gh", "run")]
    return all(holds(WORDS_FOR.get(word, word), words) for word in named or ["git"])


def _names(name: str, words: str) -> bool:
    plain = spaced(name)
    return plain in words or f"{plain.rstrip().removesuffix('s')} " in words
