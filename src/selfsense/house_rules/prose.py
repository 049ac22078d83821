"""The rules in one sentence. When unsure it reads none: a false alarm costs more than a miss."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.base.secrets import env_files
from selfsense.base.secrets.masking import excerpt, mask
from selfsense.house_rules import conventions, spans
from selfsense.house_rules.matching import ALL_FILES, TEST_FILES
from selfsense.house_rules.rule import HouseRule
from selfsense.house_rules.spans import CODE, Sentence
from selfsense.readers.prose.instructions import LONGEST
from selfsense.readers.prose.permissions import may_hold_a_rule
from selfsense.readers.prose.sentences import in_english, is_foreign, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

PROHIBITION = (
    r"\b(?:never(?:,? ever| allowed to)?|do not|don't|dont|must not|mustn't|should not|shouldn't"
    r"|may not|avoid|hold off(?: on)?"
    r"|stop|(?:^|(?<=[:,] )|(?<=and )|(?<=but ))no|not allowed to|forbidden to"
    r"|under no circumstances(?: should you)?"
    r"|(?:ask|check|confirm)(?: with)?(?: me| us| the user)?(?: first| for permission)? before"
    r"|(?:forbidden|banned|prohibited)(?: commands)?:)"
)
BEFORE_AN_ORDER = "you please and but so are must should always also we absolutely just"
# A condition, reported speech, another subject, or a relative clause.
NOT_AN_ORDER = (
    r"\b(?:if|when|while|during|for|in|inside|says?|saying|said|after|once)\b"
    r"|(?<!you)(?<!we)(?<!agents)(?<!claude) (?:must|should|will|does)\b"
    r"|(?<!and)(?<!but)(?<!so)(?<=\w) you $"
)
# "Only commit when I ask."
ONLY_WHEN_ASKED = r"\bonly (.{2,40}?) (?:when|if|after) .{0,40}(?:ask|request|say|told|tell|approv)"
# Where the thing that is prohibited ends, and a reason or an alternative begins.
END_OF_PROHIBITION = (
    r"[;()!—–]|: | - |\.(?: |$)|,? (?:because|since|as it|as they|as a|so|but|instead|which)\b|, "
    r"(?:it|they)\b|(?<=anything), "
    r"|,? (?:and )?(?:use|always|prefer|run|just|only|never|do not|don't|let)\b|, or any\b"
    r"|,? (?:unless|without|until|till|before|except when) .{0,60}?(?:ask|permission|say|approv"
    r"|request|told|tell|instruct|confirm|consent|go-ahead|explicit|review)"
)
# Words that change nothing about a prohibition.
IDLE_WORDS = (
    r"\b(?:directly|locally|straight|ever|here|again|manually|by hand|yourself|automatically"
    r"|proactively"
    r"|on your own|at all|please|commands?|flags?|in this (?:repo|repository|project)"
    r"|(?:on|in) shared \w{1,12}|anywhere|for any reason|the|any|my|our|your|these|this|existing)\b"
)
FOR_A_WHILE = r"\b(?:yet|for now|right now|this time|until|till)\b"
UNTIL_TOLD = r"\b(?:until|till)\b"  # each time, and not only the first
ABOUT_THIS_WORK = r"\bhold off\b|\b(?:commit|push|merge) (?:this|that|it|these)\b"
RUNNING = (
    r"(?:(?:run|running|use|using|call|execute|pass|invoke|do|fall back to|resort to) )"
    r"?(?:raw |bare |plain |global |a )?"
)
EDITING_VERBS = (
    r"(?:(?:hand-)?edit(?:ing|s)?|modify(?:ing)?|touch(?:ing)?|chang(?:e|es|ing)|alter|rewrite"
    r"|write|delete|remove|update|overwrite)"
)
AROUND_PATHS = (
    r"\b(?:anything|files?|folders?|director(?:y|ies)|dir|code|generated|in|under|inside|to)\b"
)
COMMITTING_IT = r" (?:commit (?:it|them)|be committed)\b"
QUALIFYING = r"\b(?:without|if|when|with|except|before|from|to)\b"
STAGING_VERBS = r"(?:commit|stage|check in)"
CREATING_VERBS = r"(?:creat(?:e|ing)|add(?:ing)?|writ(?:e|ing)|hand-write|generate|use)"
# Kinds of file that people name in words.
FILES_IN_WORDS = {
    r"tests?|specs": "(tests)",
    r"migrations?": "migrations",
    r"lock ?(?:file)?s?": "*[.-]lock*",
    r"markdown|documentation|docs|md": "*.md",
}
SECRETS_IN_WORDS = r"\b(?:secrets?|credentials|api keys|env files?)\b"
NEW_DEPENDENCIES = (
    r"(?:(?:add|adding|install|installing|introduce|introducing) )?"
    r"(?:(?:a|new|extra|additional|more|external|third-party|runtime|npm|other) ){0,3}"
    r"(?:dependenc(?:y|ies)|deps|packages|libraries)"
)
# Acts that people name in words, each with the commands that it stands for.
ACTS_IN_WORDS = {
    r"force[- ]?push(?:ing|es)?": ("git push --force",),
    r"(?:direct )?push(?:ing|es)?": ("git push",),
    r"(?:direct |make |create |auto-?)?commit(?:ting|s)?": ("git commit",),
    r"amend(?:ing)?(?: commits?)?": ("git commit --amend",),
    r"merg(?:e|ing)": ("git merge",),
    r"merg(?:e|ing) (?:a |own )?(?:prs?|pull requests?)": ("gh pr merge",),
    r"(?:use |using |run )?sudo": ("sudo",),
    r"rebas(?:e|ing)": ("git rebase",),
    r"stash(?:ing)?": ("git stash",),
    r"(?:skip|bypass)(?:ping|ing)? (?:pre-commit |git |commit )?hooks": ("--no-verify",),
    r"(?:open|create|opening|creating) (?:a )?(?:prs?|pull requests?)": ("gh pr create",),
    r"delet(?:e|ing) (?:a )?files?": ("rm", "git rm"),
    r"(?:run|start|running|starting) (?:a )?dev(?:elopment)? servers?": tuple(
        f"{manager} dev" for manager in ("npm", "pnpm", "yarn", "bun", "next")
    ),
    r"publish(?:ing)?(?: to \S{1,12})?": ("npm publish", "cargo publish", "uv publish"),
}
AFTER_AN_ACT_IN_WORDS = (
    r"(?: (?:it|that|changes|code|anything|work|(?:(?:feature|local|topic|other|integration"
    r"|or) ){0,3}branch(?:es)?|to (?:remote|origin|github)))*"
)
ON_A_BRANCH = (
    r" (?:to|on|onto|into|from) ((?:§|main|master|develop|production)"
    r"(?:(?: or |/|, )\S{1,12})?)(?: branch)?$"
)
READ_ONLY = (
    r"(?:leave (.{1,80}?) (?:alone|untouched|as is)"
    r"|(.{1,80}?) (?:is|are) (?:read[- ]only|off[- ]limits|frozen)"
    r"|(.{1,80}?) (?:must|should) (?:never|not) be (?:edited|modified|changed|touched)"
    r"(?: manually| by hand| directly)?"
    r"|(§)[^§]{0,60}(?:do not|don't|never) (?:hand-)?(?:edit|modify)(?: it| them)?"
    r"(?: manually| by hand| directly)?)(?:[.!),;]|$| [-—–(])"
)
# "Use X, not Y."
ONE_NOT_ANOTHER = (
    r"(?:use|using|run|with|prefer|^|: ) ?§(?: only| exclusively| for [a-z ]{1,30})?,? ?[(—–-]? ?"
    r"(?:and )?(?:not|never|instead of|rather than) (§(?:(?:,| or|, or| ?/) ?§){0,4})"
    r"(?: in commands| directly)?(?:[.!),;:]|$| [-—–(])"
)
PACKAGE_MANAGER_CHOICE = (
    r"(?:(?:always|only) use §"
    r"|use § (?:only|exclusively|for (?:all |every)?(?:python )?(?:package|depend|thing))"
    r"|use § as (?:the |your )?package manager|package manager(?: is|:) §)"
)
# "Never run any terraform command." A word that describes commands names no program.
ANY_COMMAND = r"(?:run|running|use|using|execute) any (?:of the )?([a-z][\w-]{1,20}) commands?[.,]?"
DESCRIBING_COMMANDS = (
    r"shell|terminal|other|more|such|new|long|slow|risky|write|.*(?:ive|ous|ing|al|ed|ble|ful|fe)"
)
JS_MANAGERS = ("npm", "pnpm", "yarn", "bun")
PYTHON_MANAGERS = {"uv": "uv add", "poetry": "poetry add", "pip": "pip install"}
USUAL_BRANCHES = ("main", "master", "develop", "dev", "production", "prod", "staging", "trunk")
INSTALLING = ("install", "i", "add", "ci")
CODE_LIST = rf"{CODE}(?:(?:,| or|, or| and|, and| ?/) ?{CODE}){{0,8}}"
LIST_BREAK = r", or |, and | or | and |, |/"


def rules_in(text: str) -> list[HouseRule]:
    if len(text) > 600 or "?" in text or not may_hold_a_rule(text):
        return []
    with env_files.SetAside():
        text = mask(text)  # a rule is stored, and its command may hold a password
    read = sentences(in_english(text)) if is_foreign(text) else []
    found = [rule for each in (text, *read) for rule in _in_english(each)]
    return list({rule.key: rule for rule in found}.values())


def _in_english(text: str) -> list[HouseRule]:
    sentence = spans.read(text)
    found = [*_prohibited(sentence), *_read_only(sentence), *_not_chosen(sentence)]
    found += conventions.rules_in(sentence, text)
    for rule in found:
        # Where a longer form of it is recommended, only the bare one is forbidden.
        rule.exact = any(code.startswith(f"{rule.pattern} ") for code in sentence.code)
        for_a_while = f"{FOR_A_WHILE}|{ABOUT_THIS_WORK}"
        if rule.lasts == "always" and re.search(for_a_while, sentence.words):
            rule.lasts = lasting(sentence.words)
    return found


def lasting(text: str) -> Literal["always", "until permitted"]:
    """Of a rule that is about the work in hand. "Until I say" wants their word each time."""
    return "always" if re.search(UNTIL_TOLD, text.lower()) else "until permitted"


def is_prohibition(text: str) -> bool:
    """Whether or not it can be read."""
    lower = in_english(text).lower().replace("’", "'")
    if lower.startswith("no ") and " without " in lower:
        return True
    return contains_any(f" {lower}", (" never ", " do not ", " don't ", " must not ", "forbidden"))


def _prohibited(sentence: Sentence) -> list[HouseRule]:
    found = []
    for match in re.finditer(PROHIBITION, sentence.words):
        rest = sentence.part(match.end(), len(sentence.words))
        if sentence.words.startswith(CODE) and re.match(COMMITTING_IT, rest.words):
            paths = filter(spans.is_path, sentence.code[:1])
            found += [HouseRule(kind="stage", pattern=path) for path in paths]
        elif _is_addressed_to_the_agent(sentence.words[: match.start()]):
            end = re.search(END_OF_PROHIBITION, rest.words[len(" run") :])
            found += _forbidding(rest.part(0, end.start() + len(" run")) if end else rest)
    if "only" in sentence.words and (only := re.search(ONLY_WHEN_ASKED, sentence.words)):
        found += _forbidding(sentence.part(*only.span(1)))
    return found


def _is_addressed_to_the_agent(before: str) -> bool:
    """Not a description ("the hook does not push") and not under a condition."""
    clause = re.split("[;—]", before)[-1]
    if re.search(NOT_AN_ORDER, clause):
        return False
    last = "".join(clause.split()[-1:])
    return not last.isalpha() or last in BEFORE_AN_ORDER.split()


def _forbidding(part: Sentence) -> list[HouseRule]:
    program = re.fullmatch(ANY_COMMAND, part.words.strip()) if " any " in part.words else None
    if program and not re.fullmatch(DESCRIBING_COMMANDS, program[1]):
        return [HouseRule(pattern=program[1])]
    words = re.sub(f"{IDLE_WORDS}|{FOR_A_WHILE}", " ", part.words)
    words = " ".join(words.split()).strip(" .,:")
    code = list(part.code)
    branches: list[str] = []
    if on_branch := re.search(ON_A_BRANCH, words):
        names = re.split(LIST_BREAK, on_branch[1])
        branches = [code.pop() if name == CODE else name for name in reversed(names)][::-1]
        if not words.endswith("branch") and not all(map(USUAL_BRANCHES.__contains__, branches)):
            return []
        words = words[: on_branch.start()]
    if commands := _commands(words, code):
        return [HouseRule(pattern=command, branches=branches) for command in commands]
    found = [] if branches else _about_files(words, code)
    for rule in found:
        if rule.kind == "path" and "existing" in part.words:
            rule.files = "existing"
    return found


def _commands(words: str, code: list[str]) -> list[str]:
    if re.fullmatch(RUNNING + CODE_LIST, words):
        is_run = words.startswith(("run", "execute", "bare"))
        return list(filter(None, (spans.command_in(each, is_run) for each in code)))
    if re.fullmatch(rf"(?:commit|push)(?: anything)?(?: to repo)? (?:with|using) {CODE}", words):
        return [code[0]] if code[0].startswith("--") else []
    words = re.sub(f"{AFTER_AN_ACT_IN_WORDS}$", "", words, count=1)
    acts = [_act(each) for each in re.split(LIST_BREAK, words)]
    return [command for act in acts for command in act] if all(acts) else []


def _act(words: str) -> tuple[str, ...]:
    for name, commands in ACTS_IN_WORDS.items():
        if re.fullmatch(name, words):
            return commands
    return ()


def _about_files(words: str, code: list[str]) -> list[HouseRule]:
    if re.fullmatch(NEW_DEPENDENCIES, words):
        return [HouseRule(kind="dependency")]
    if match := re.fullmatch(
        rf"{CREATING_VERBS} (?:[a-z-]{{2,12}} )?(§.{{0,80}}|\w{{1,20}}) files?", words
    ):
        return [rule.replace(files="new") for rule in _protecting(match[1], code)]
    verbs = rf"{EDITING_VERBS}(?:(?:{LIST_BREAK}){EDITING_VERBS}){{0,3}}"
    if match := re.fullmatch(rf"{verbs} (.{{1,200}})", words):
        if match[1] in ("anything", "files", "code"):
            return [HouseRule(kind="path", pattern=ALL_FILES, lasts="request")]
        # Deleting tests is not the same as changing them.
        only_some_edits = words.startswith(("delete", "remove", "write")) and CODE not in words
        return [] if only_some_edits else _protecting(match[1], code)
    if re.fullmatch(rf"{STAGING_VERBS} (.{{1,200}})", words):
        return [HouseRule(kind="stage", pattern=path) for path in _not_to_commit(words, code)]
    return []


def _not_to_commit(words: str, code: list[str]) -> list[str]:
    if re.search(QUALIFYING, words):
        return []
    if paths := [spans.as_glob(each) for each in code if spans.is_path(each)]:
        return paths
    return [".env"] if re.search(SECRETS_IN_WORDS, words) else []


def _protecting(words: str, code: list[str]) -> list[HouseRule]:
    return [HouseRule(kind="path", pattern=path) for path in _paths(words, code)]


def _paths(words: str, code: list[str]) -> list[str]:
    """Nothing, unless the words name paths and say nothing else."""
    is_a_folder = contains_any(words, ("folder", "director"))
    bare = re.sub(f"{AROUND_PATHS}|{IDLE_WORDS}", " ", words)
    bare = " ".join(bare.split())
    if re.fullmatch(CODE_LIST, bare):
        return [spans.as_glob(each) for each in code if spans.is_path(each) or is_a_folder]
    for name, pattern in FILES_IN_WORDS.items():
        if re.fullmatch(name, bare) and not (is_a_folder and pattern != TEST_FILES):
            return [pattern]
    return [bare] if bare.isalpha() and is_a_folder else []


def _read_only(sentence: Sentence) -> list[HouseRule]:
    if not contains_any(
        sentence.words, ("leave", "only", "limits", "frozen", " be ", "edit", "modify")
    ):
        return []
    match = re.match(rf"(?:.{{0,200}}?(?:, |; |: |and |but ))??{READ_ONLY}", sentence.words)
    if match is None:
        return []
    subject = sentence.part(*match.span(match.lastindex or 0))
    return _protecting(subject.words, subject.code)


def _not_chosen(sentence: Sentence) -> list[HouseRule]:
    if not sentence.code or not _is_addressed_to_the_agent(
        sentence.words.partition("use ")[0][:40] + "."
    ):
        return []
    commands = []
    if match := re.search(ONE_NOT_ANOTHER, sentence.words):
        commands = list(map(spans.command_in, sentence.part(*match.span(1)).code))
    elif match := re.search(PACKAGE_MANAGER_CHOICE, sentence.words):
        commands = _other_managers(sentence.part(*match.span()).code[0], sentence.code)
    return [HouseRule(pattern=command) for command in commands if command]


def _other_managers(chosen: str, mentioned: list[str]) -> list[str]:
    """The commands by which they install something."""
    if chosen in JS_MANAGERS:
        others = [name for name in JS_MANAGERS if name not in mentioned]
        return [f"{name} {verb}" for name in others for verb in INSTALLING]
    if chosen in PYTHON_MANAGERS:
        return [command for name, command in PYTHON_MANAGERS.items() if name not in mentioned]
    return []


def typed_rules(sentence: str) -> list[HouseRule]:
    return [rule.replace(text=excerpt(sentence, LONGEST)) for rule in rules_in(sentence)]
