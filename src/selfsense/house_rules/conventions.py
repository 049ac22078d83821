"""Rules that say what to do rather than what not to, and rules about commit messages."""

from __future__ import annotations

import re

from selfsense.house_rules.rule import HouseRule
from selfsense.house_rules.spans import as_glob, command_in, is_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.spans import Sentence

# "Run every Python command through `uv run`."
THROUGH_AN_ENVIRONMENT = (
    r"always (?:use|prefix|run) .{0,40}§|use § (?:for|to run) (?:all |any |every )?(?:python"
    r"|commands|scripts)"
    r"|(?:all|every) (?:python )?commands? .{0,30}§"
)
# "Always run `terraform apply` with `-lock`", or "`terraform apply`: use `-lock`".
WITH_A_FLAG = (
    r"^(?:always (?:run|use|call) § with (?:the )?§|§ ?[-:—–] (?:always )?(?:use|pass|add) §)"
    r"(?: flag| env(?:ironment)? var(?:iable)?| to .{1,80})?\.?$"
)
ATTRIBUTION = (
    r"co-?authored|(?:ai|claude) (?:attribution|signature|footer)|as (?:a )?co-?author"
    r"|mention (?:of )?(?:claude|ai|yourself)(?: code)? in (?:\w{1,5} )?commit"
)
OMITTING = r"\b(?:never|no|not|don't|without|omit|avoid|remove)\b"
# Rules that say what to do, each with the commands that it leaves out.
REQUIREMENTS = {
    r"(?:stage|add) (?:only )?(?:explicit|specific|individual|named) (?:paths|files)": (
        ("git add -A", "git add ."),
        (),
    ),
    r"(?:all|every) (?:code )?(?:changes?|merges?|work)(?: to \S{1,12})? (?:must |should )?"
    r"(?:go(?:es)? (?:through|via)|requires?|lands? (?:through|via)) (?:an? )?(?:\w{1,10} )?"
    r"(?:prs?|pull requests?|feature branch)"
    r"|always (?:work|commit) (?:on|in) a (?:feature |new |separate )?branch"
    r"|always (?:create|use) a (?:feature |new |separate )branch": (
        ("git commit", "git push"),
        ("main", "master"),
    ),
}
# "Always run `make test` before you commit", either way round.
STEPS = (
    r"(?:always |you must |please |make sure (?:to|you) )?run (?P<steps>§(?:(?:,| and|, and"
    r"| &&) §){0,4})"
)
WHEN_DUE = (
    r"before (?:you |every |each |any |a |making a |making any )?"
    r"(?P<act>commit|push)(?:ting|ing|s|es)?(?: (?:any |your )?(?:changes|code|anything))?"
)
STEP_BEFORE = (
    rf"(?:.{{0,30}}: )?{STEPS}(?: first| locally)? {WHEN_DUE}",
    rf"{WHEN_DUE}[,:]? {STEPS}",
)
STEP_AFTER = rf"{STEPS} after (?:you )?(?:edit|chang|modify|touch)(?:e|ing)? §"
END_OF_A_STEP = r"(?:[.!]?| to .{1,100}|[;,]? [-—–(].{1,100}|; .{1,100})"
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
    for wording in STEP_BEFORE:
        if match := re.fullmatch(wording + END_OF_A_STEP, words):
            steps = _steps_in(sentence.part(*match.span("steps")).code)
            return [
                HouseRule(kind="before", pattern=f"git {match['act']}", steps=[each])
                for each in steps
            ]
    match = re.fullmatch(STEP_AFTER + END_OF_A_STEP, words)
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
        THROUGH_AN_ENVIRONMENT, sentence.words
    ):
        return []
    return [HouseRule(pattern=program) for program in PYTHON_PROGRAMS]


def _with_a_flag(sentence: Sentence) -> list[HouseRule]:
    if len(sentence.code) <= 1 or not re.search(WITH_A_FLAG, sentence.words):
        return []
    command, flag = sentence.code[:2]
    if not command_in(command) or not re.fullmatch(r"--?[\w-]{1,30}|[A-Z_]{1,40}=\S{1,20}", flag):
        return []
    return [HouseRule(pattern=command, unless=[flag])]


def _required(words: str) -> list[HouseRule]:
    return [
        HouseRule(pattern=command, branches=list(branches))
        for wording, (commands, branches) in REQUIREMENTS.items()
        if re.search(wording, words)
        for command in commands
    ]


def _about_messages(lower: str) -> list[HouseRule]:
    if "conventional" in lower and re.search(r"conventional[ -]commit|\bfeat\b", lower):
        return [] if re.search(OMITTING, lower) else [HouseRule(kind="subject")]
    attribution = re.search(ATTRIBUTION, lower)
    if attribution and re.search(OMITTING, lower[: attribution.start()]):
        return [HouseRule(kind="message", pattern=line) for line in ATTRIBUTION_LINES]
    return []
