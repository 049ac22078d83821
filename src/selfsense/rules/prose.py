"""The rules in one sentence. When unsure it reads none: a false alarm costs more than a miss."""

from __future__ import annotations

import re

from selfsense.base import env_files
from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt, mask
from selfsense.parse.permissions import may_hold_a_rule
from selfsense.parse.programs import DIRECT, INERT, TASK_RUNNERS, WRAPPERS
from selfsense.parse.prompt import LONGEST
from selfsense.parse.text import in_english, is_foreign, sentences
from selfsense.rules.matching import ALL_FILES, TEST_FILES
from selfsense.rules.rule import HouseRule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


# A sentence with its pieces of code taken out, so that its grammar can be matched.

CODE = "§"  # for each piece of code, in a sentence and in the patterns that are held against it
PROGRAMS = frozenset(
    (
        *(name.partition(" ")[0] for name in DIRECT),
        *TASK_RUNNERS,
        *INERT,
        *WRAPPERS,
        *"""npx bunx uvx ts-node tsx deno python python3 node sudo sed awk grep find cat curl
        wget ssh terraform kubectl helm psql mysql prisma drizzle-kit vercel""".split(),
    )
) - {"test", "type", "env", "date", "script", "watch", "coverage", "task", "invoke", "sort"}
# People leave the backticks off when they type.
BARE_CODE = (
    r"\bgit (?!commands?\b|here\b)[a-z-]{2,15}(?: -{1,2}[\w-]{1,20}){0,4}"
    r"|\brm -[a-z]{1,4}\b|(?<![\w-])--[a-z][\w-]{1,30}"
    r"|\b(?:npm|pnpm|yarn|bun|pip|uv|poetry|conda)\b(?: (?:install|add|publish|build|test|dev"
    r"|start))?(?![./-]\w)"
    r"|(?<![\w/])(?!and/or)[\w.*-]{1,40}/[\w.*/-]{0,120}(?<!\.)|(?<!\S)[\w-]{0,40}\.[a-z]{2,5}\b"
)
EXTENSIONS = (".sql", ".md", ".js", ".ts", ".py", ".sh", ".json", ".lock", ".snap", ".css")
PLACEHOLDER = r" (?:<[^>]{1,40}>|\.\.\.|…|\*|\[[^\]]{1,40}\]).{0,200}"


class Sentence:
    def __init__(self, words: str, code: list[str]) -> None:
        self.words = words  # in lower case, with `CODE` for each piece of code
        self.code = code

    def part(self, start: int, end: int) -> Sentence:
        first = self.words.count(CODE, 0, start)
        return Sentence(
            self.words[start:end], self.code[first:][: self.words.count(CODE, start, end)]
        )


def _with_code_taken_out(text: str) -> Sentence:
    code = []

    def take_out(match: re.Match[str]) -> str:
        code.append(match[0].strip("`").strip())
        return CODE

    text = text.replace(CODE, "").replace("’", "'")
    words = re.sub(rf"`[^`]{{1,200}}`|{BARE_CODE}", take_out, text)
    return Sentence(" ".join(words.replace("*", "").lower().split()), code)


def command_in(code: str, is_run: bool = False) -> str:
    """Nothing if it is some other kind of code. `is_run` means that the sentence says to run it."""
    command = re.sub(PLACEHOLDER, "", code)
    if not re.fullmatch(r"[\w./:=@+-]{1,60}(?: [\w./:=@+-]{1,60}){0,8}", command):
        return ""
    first = command.partition(" ")[0]
    if is_run and first.islower():
        return command
    is_task = re.fullmatch(r"[a-z]{2,20}:[a-z:-]{2,30}", command) is not None
    has_flag = " -" in command and first.isalpha() and first.islower()
    return (
        command
        if first in PROGRAMS or first.startswith(("--", "./")) or is_task or has_flag
        else ""
    )


def as_glob(path: str) -> str:
    """`.sql` stands for all such files, and `.env` for one."""
    return f"*{path}" if path in EXTENSIONS else path


def is_path(code: str) -> bool:
    return re.fullmatch(r"[\w./*@-]{2,120}", code) is not None and ("/" in code or "." in code)


# Rules that say what to do rather than what not to, and rules about commit messages.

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


def _conventions_in(sentence: Sentence, text: str) -> list[HouseRule]:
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
    r"(?:it|they|some(?:one|body)|we|i|that|this|there|another)\b|(?<=anything), "
    r"|,? (?:and )?(?:use|always|prefer|run|just|only|never|do not|don't|let)\b|, or any\b"
    r"|,? (?:unless|without|until|till|before|except when) .{0,60}?(?:ask|permission|say|approv"
    r"|request|told|tell|instruct|confirm|consent|go-ahead|explicit|review)"
)
# Words that change nothing about a prohibition.
IDLE_WORDS = (
    r"\b(?:directly|locally|straight|ever|here|again|manually|by hand|yourself|automatically"
    r"|proactively|today|tonight|(?:in|for) this session"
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
    r"|(§)[^§]{0,60}(?:do not|don't|never) (?:hand-)?(?:edit|modify|touch|change)(?: it| them)?"
    r"(?: manually| by hand| directly)?)(?:[.!),;]|$| [-—–(])"
)
# "Only change X", and "I want no changes": both are about the request in hand.
ONLY_THESE = (
    rf"(?:^|[,:;] |and |but |please )(?:only {EDITING_VERBS}|{EDITING_VERBS} only) (.{{1,120}}?)"
    r"(?:,? (?:and )?nothing else)?(?:,? please)?(?:[.!;]|$|, (?!§)| [-—–(])"
)
NO_CHANGES = (
    r"(?:\b(?:i|we) (?:don't|do not) want (?:you to make )?(?:any )?|(?:^|[,:;] |make )no )"
    r"(?:code )?(?:changes|edits)(?: (?:yet|for now|right now|please|made))*(?:[.!,;]|$)"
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
    sentence = _with_code_taken_out(text)
    found = [*_prohibited(sentence), *_read_only(sentence), *_not_chosen(sentence)]
    found += _conventions_in(sentence, text)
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
            paths = filter(is_path, sentence.code[:1])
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
    if on_branch := re.search(ON_A_BRANCH, words):
        return _on_branches(words, on_branch, list(part.code))
    if commands := _commands(words, code := list(part.code)):
        return [HouseRule(pattern=command) for command in commands]
    found = _about_files(words, code)
    for rule in found:
        if rule.kind == "path" and "existing" in part.words:
            rule.files = "existing"
    return found


def _on_branches(words: str, on_branch: re.Match[str], code: list[str]) -> list[HouseRule]:
    names = re.split(LIST_BREAK, on_branch[1])
    branches = [code.pop() if name == CODE else name for name in reversed(names)][::-1]
    if not words.endswith("branch") and not all(map(USUAL_BRANCHES.__contains__, branches)):
        return []
    commands = _commands(words[: on_branch.start()], code)
    return [HouseRule(pattern=command, branches=branches) for command in commands]


def _commands(words: str, code: list[str]) -> list[str]:
    if re.fullmatch(RUNNING + CODE_LIST, words):
        is_run = words.startswith(("run", "execute", "bare"))
        return list(filter(None, (command_in(each, is_run) for each in code)))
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
    if paths := [as_glob(each) for each in code if is_path(each)]:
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
        return [as_glob(each) for each in code if is_path(each) or is_a_folder]
    for name, pattern in FILES_IN_WORDS.items():
        if re.fullmatch(name, bare) and not (is_a_folder and pattern != TEST_FILES):
            return [pattern]
    return [bare] if bare.isalpha() and is_a_folder else []


def _read_only(sentence: Sentence) -> list[HouseRule]:
    if not contains_any(
        sentence.words,
        ("leave", "only", "limits", "frozen", " be ", "edit", "modify", " it", " them"),
    ):
        return []
    match = re.match(rf"(?:.{{0,200}}?(?:, |; |: |and |but ))??{READ_ONLY}", sentence.words)
    if match is None:
        return []
    subject = sentence.part(*match.span(match.lastindex or 0))
    return _protecting(subject.words, subject.code)


def _only_these(sentence: Sentence) -> list[HouseRule]:
    only = re.search(ONLY_THESE, sentence.words) if "only" in sentence.words else None
    if only is None or not _is_addressed_to_the_agent(sentence.words[: only.start()] + "."):
        return []
    named = sentence.part(*only.span(1))
    allowed = _paths(named.words, named.code) if named.code else []
    rule = HouseRule(kind="path", pattern=ALL_FILES, outside=allowed, lasts="request")
    return [rule] if allowed else []


def _not_chosen(sentence: Sentence) -> list[HouseRule]:
    if not sentence.code or not _is_addressed_to_the_agent(
        sentence.words.partition("use ")[0][:40] + "."
    ):
        return []
    commands = []
    if match := re.search(ONE_NOT_ANOTHER, sentence.words):
        commands = list(map(command_in, sentence.part(*match.span(1)).code))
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
    """Some can only be about the request in hand, and so are not read from a file."""
    found = rules_in(sentence)
    if not found and len(sentence) <= LONGEST and "?" not in sentence:
        found = _only_these(_with_code_taken_out(mask(sentence)))
    lower = sentence.lower().replace("’", "'")
    # By itself, "no changes" may as well report that a fix had no effect.
    is_a_wish = contains_any(lower, ("want", "make", "yet", "for now", "please", "just"))
    if not found and is_a_wish and "?" not in lower and re.search(NO_CHANGES, lower):
        found = [HouseRule(kind="path", pattern=ALL_FILES, lasts="request")]
    return [rule.replace(text=excerpt(sentence, LONGEST)) for rule in found]
