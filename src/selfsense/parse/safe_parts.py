"""The parts of a text that are known to be no secret. The rest becomes `…`.

Masking by pattern always misses some way to write a password, so whatever may be posted or sent is
built from these: programs and their subcommands, flags, paths, counts and the commonest words.
"""

from __future__ import annotations

import re

from selfsense.base.secret_values import MASK
from selfsense.parse import effects
from selfsense.parse.errors import ERROR_WORDS
from selfsense.parse.paths import BY_EXTENSION
from selfsense.parse.programs import DIRECT, INERT, TASK_RUNNERS, TASK_WORDS, WRAPPERS
from selfsense.parse.terms import COMMON_WORDS, FUNCTION_WORDS, WORKADAY_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set


GAP = "…"
COUNTED = "error errors failed passed problems skipped test tests total warning warnings"
PLAIN_WORDS = """
    alone amend app ask bash branch built cached clean command committed complete delete deploy
    deployed docs drop echo edit exit failing fails failure finished folder force green hard hook
    hooks leave main migrations node npx origin pass passes passing pushed python ran reach refs
    remote removed reset step sudo success successfully suite table tag touch until verify
"""
WORDS = frozenset(
    " ".join(
        [
            *(FUNCTION_WORDS, WORKADAY_WORDS, COMMON_WORDS),
            *(COUNTED, PLAIN_WORDS, *ERROR_WORDS),
            *(*DIRECT, *TASK_RUNNERS, *TASK_WORDS, *INERT, *WRAPPERS),
            *(*effects.VIEWERS, *effects.GIT_VIEWS, *effects.CHANGING_VERBS),
        ]
    ).split()
)
WITH_SUBCOMMANDS = frozenset(
    "aws az cargo docker gcloud gh git glab go helm kubectl run terraform".split()
).union(TASK_RUNNERS)
EXTENSIONS = frozenset("css html json lock md rst sql toml txt xml yaml yml".split())
OPERATORS = ("&&", "||", "|", ";")
SHELL_WORDS = ("2>&1", "2>/dev/null", "./...")
PUNCTUATION = "\"'`()[]{}<>,.:;!?*…"
FLAG = r"--[a-z][a-z-]{0,30}|-[a-zA-Z]{1,3}|-\d{1,3}"
QUANTITY = r"\d{1,3}(?:[./]\d{1,3})?(?:ms|s|m|%)?"
PATH = r"[\w./@-]{1,200}\.(\w{1,10})(?::\d{1,6}){0,2}(?:::\w{1,100}){0,2}"
REF = r"HEAD[~^]\d{0,3}|(?:origin|upstream)/[\w./-]{1,100}"
PROGRAM = r"(?:\./)?[a-z][a-z0-9_.-]{0,30}"
SUBCOMMAND = r"[a-z][a-z:_-]{0,30}"
WITHOUT_DIGITS_OR_SIGNS = r"(?:[^\W\d]|[./*:'’-]|[^\x00-\x7f])+"


def of_text(text: str, known: Set[str] = frozenset()) -> str:
    """`known` are other words that are safe here, such as the names of tests."""
    words = text.split()
    following = [*words[1:], ""]
    kept = [_kept(word, after, known) for word, after in zip(words, following)]
    return re.sub(f"{GAP}(?: {GAP})+", GAP, " ".join(kept))


def of_command(line: str) -> str:
    return of_text(line, programs_in(line))


def of_quotations(signal: str, known: Set[str] = frozenset()) -> str:
    """In a finding, only what stands between «» is somebody else's text."""
    return re.sub("(?<=«)[^»]*", lambda match: of_text(match[0], known), signal)


def plain_words(text: str) -> set[str]:
    words = {word.strip(PUNCTUATION) for word in text.split()}
    return {word for word in words if re.fullmatch(WITHOUT_DIGITS_OR_SIGNS, word)}


def programs_in(line: str) -> set[str]:
    """With their subcommands. After a quotation or a heredoc, a word's place says nothing."""
    found: set[str] = set()
    before = OPERATORS[0]
    for word in re.split(r"""["'`(]|<<""", line)[0].split():
        is_program = before in OPERATORS and re.fullmatch(PROGRAM, word)
        is_subcommand = before in found & WITH_SUBCOMMANDS and re.fullmatch(SUBCOMMAND, word)
        if is_program or is_subcommand:
            found.add(word)
        before = word
    return found


def _kept(word: str, after: str, known: Set[str]) -> str:
    bare = word.strip(PUNCTUATION)
    is_a_count = bare.isdecimal() and after.strip(PUNCTUATION) in COUNTED.split()
    if word in known or bare in known or word == MASK or is_a_count or _is_safe(word, bare):
        return word
    name, equals, _ = word.partition("=")
    return f"{name}={GAP}" if equals and re.fullmatch(FLAG, name) else GAP


def _is_safe(word: str, bare: str) -> bool:
    if len(word) < 3 or word in SHELL_WORDS or re.fullmatch(f"{FLAG}|{QUANTITY}|{REF}", bare):
        return True
    if path := re.fullmatch(PATH, bare):
        return path[1] in EXTENSIONS or path[1] in BY_EXTENSION
    is_plainly_cased = bare.islower() or bare.isupper() or bare.istitle()
    parts = filter(None, re.split("[/:]", bare.lower().replace("'", "")))
    return is_plainly_cased and all(part in WORDS for part in parts)
