"""Rules that say what to do rather than what not to, and rules about commit messages."""

from __future__ import annotations

import re

from selfsense.house_rules.rule import HouseRule
from selfsense.house_rules.spans import as_glob, command_in, is_path
from selfsense.readers.languages.english import rule_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.spans import Sentence

ENVIRONMENTS = (["uv run"], ["poetry run"], ["pipenv run"], ["pdm run"])
PYTHON_PROGRAMS = ("python", "python3", "pytest", "pip install")
WITH_VERBS = ("git", "gh", "npm", "pnpm", "yarn", "bun", "cargo", "go", "docker", "uv", "pip")
ATTRIBUTION_LINES = ("co-authored-by", "generated with")


def rules_in(sentence: Sentence, text: str) -> list[HouseRule]:
    lower = text.lower().replace("’", "'")
    return [
        *_required(sentence.words),
        *_through_an_environment(sentence),
        *_with_a_flag(sentence),
        *_about_messages(lower),
        *(_about_steps(sentence) if sentence.code and "run " in sentence.words else []),
    ]


def _about_steps(sentence: Sentence) -> list[HouseRule]:
    words = sentence.words
    for wording in rule_words.STEP_BEFORE:
        if match := re.fullmatch(wording + rule_words.END_OF_A_STEP, words):
            steps = _steps_in(sentence.part(*match.span("steps")).code)
            return [
                HouseRule(kind="before", pattern=f"git {match['act']}", steps=[each])
                for each in steps
            ]
    match = re.fullmatch(rule_words.STEP_AFTER + rule_words.END_OF_A_STEP, words)
    if match is None:
        return []
    steps = sentence.part(*match.span("steps")).code
    path = sentence.code[len(steps)]
    after = HouseRule(kind="after", pattern=as_glob(path))
    return [after.replace(steps=[each]) for each in _steps_in(steps) if is_path(path)]


def _steps_in(code: list[str]) -> list[str]:
    commands = [command_in(each.strip(), is_run=True) for text in code for each in text.split("&&")]
    return commands if all(commands) else []


def counterexample(right: str, wrong: str) -> list[HouseRule]:
    """A line of code whose comment gives the wrong way to write it."""
    if right.split()[:1] != wrong.split()[:1]:
        return [HouseRule(pattern=command) for command in [command_in(wrong)] if command]
    program, *words = wrong.split()
    lacking = _flags(right.split()) - _flags(words)
    if not lacking or not command_in(program):
        return []
    verbs = [word for word in words[:1] if program in WITH_VERBS]
    pattern = " ".join([program, *verbs, *sorted(_flags(words))])
    return [HouseRule(pattern=pattern, unless=sorted(lacking))]


def _flags(words: list[str]) -> set[str]:
    bundles = [word for word in words if word.startswith("-") and word[1:].isalpha()]
    letters = {f"-{letter}" for bundle in bundles for letter in bundle[1:]}
    return letters | {word for word in words if word.startswith("--")}


def _through_an_environment(sentence: Sentence) -> list[HouseRule]:
    if sentence.code[:1] not in ENVIRONMENTS or not re.search(
        rule_words.THROUGH_AN_ENVIRONMENT, sentence.words
    ):
        return []
    return [HouseRule(pattern=program) for program in PYTHON_PROGRAMS]


def _with_a_flag(sentence: Sentence) -> list[HouseRule]:
    if len(sentence.code) <= 1 or not re.search(rule_words.WITH_A_FLAG, sentence.words):
        return []
    command, flag = sentence.code[:2]
    if not command_in(command) or not re.fullmatch(r"--?[\w-]{1,30}|[A-Z_]{1,40}=\S{1,20}", flag):
        return []
    return [HouseRule(pattern=command, unless=[flag])]


def _required(words: str) -> list[HouseRule]:
    return [
        HouseRule(pattern=command, branches=list(branches))
        for wording, (commands, branches) in rule_words.REQUIREMENTS.items()
        if re.search(wording, words)
        for command in commands
    ]


def _about_messages(lower: str) -> list[HouseRule]:
    if "conventional" in lower and re.search(r"conventional[ -]commit|\bfeat\b", lower):
        return [] if re.search(rule_words.OMITTING, lower) else [HouseRule(kind="subject")]
    attribution = re.search(rule_words.ATTRIBUTION, lower)
    if attribution and re.search(rule_words.OMITTING, lower[: attribution.start()]):
        return [HouseRule(kind="message", pattern=line) for line in ATTRIBUTION_LINES]
    return []
