"""A shell line as the simple commands in it, each with its wrappers taken off."""

from __future__ import annotations

from functools import lru_cache

from selfsense.base.lists import contains_any, pairwise
from selfsense.readers.paths import file_name
from selfsense.readers.shell import lexer

MOST_COMMANDS = 2000
LONGEST_BUNDLE = 4  # short flags; a longer word is one flag, such as `-Force`
PREFIXES = frozenset(
    """sudo env time nice nohup exec command npx bunx pnpx uvx xargs doas
    do then else if while until ! {""".split()
)
TWO_WORD_PREFIXES = frozenset(
    (
        *("uv run", "poetry run", "pipenv run", "pdm run"),
        *("bundle exec", "pnpm exec", "npm exec", "pnpm dlx", "bun x"),
    )
)
SHELLS = frozenset(("sh", "bash", "zsh", "dash"))
SCAFFOLDING = frozenset(
    "cd pushd popd echo printf pwd true set export source . sleep for done fi } [ [[".split()
)
POWERSHELLS = ("pwsh", "powershell", "powershell.exe", "cmd", "cmd.exe")
# Of sudo, env, nice and xargs.
WRAPPER_OPTIONS_WITH_VALUES = ("-u", "-g", "-n", "-I", "-P", "--user")
GIT_FOLDER_OPTIONS = ("-C", "--git-dir", "--work-tree")
GIT_OPTIONS_WITH_VALUES = ("-c", *GIT_FOLDER_OPTIONS)


class Command:
    def __init__(self, words: list[str], piped: bool, folder: str) -> None:
        self.piped = piped  # it reads the output of the command before it
        self.folder = folder  # where a `cd` earlier in the line has gone
        self.writes = [after for word, after in pairwise(words) if word in lexer.REDIRECTS]
        self.appends = [after for word, after in pairwise(words) if word == lexer.APPEND]
        self.spelled = _without_redirections(words)
        start = _start_of_program(self.spelled)
        self.settings = list(filter(_is_setting, self.spelled[:start]))
        self.words = self.spelled[start:]
        self.program = file_name("".join(self.words[:1]))
        self.args = self.words[1:]
        self.operands = _operands(self.program, self.words)
        self.verb = "".join(self.operands[:1])

    def locate(self, path: str) -> str:
        return _joined(self.folder, path)

    def works_in(self) -> str:
        """Its folder, or the one that git is told to use."""
        folder = self.folder
        own_options = self.args[: self.args.index(self.verb)] if self.verb else []
        words = [part for word in own_options for part in word.split("=", 1)]
        for option, value in pairwise(words if self.program == "git" else []):
            if option in GIT_FOLDER_OPTIONS:
                folder = _joined(folder, value.removesuffix("/.git"))
        return folder

    def has_flag(self, letters: str, *long: str) -> bool:
        """Whether it has one of these short flags, alone or bundled, or one of these long ones."""
        short = "".join(filter(_is_bundle, self.args))
        return contains_any(short, letters) or any(flag in self.args for flag in long)

    def does_work(self) -> bool:
        """False for a line's filters, its `cd` and its `echo`."""
        if self.piped or not self.program:
            return False
        return self.program not in SCAFFOLDING and "=" not in self.program


class Script:
    """A whole line."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.commands = commands(text)
        self.is_too_long = len(self.commands) >= MOST_COMMANDS or lexer.is_too_long(text)
        self.working = [command for command in self.commands if command.does_work()]
        ends_in_a_filter = bool(self.working) and self.commands[-1] is not self.working[-1]
        self.goes_on_after_failure = len(self.commands) > 1 and lexer.has_sequence(text)
        self.hides_exit_code = ends_in_a_filter or self.goes_on_after_failure


@lru_cache(maxsize=4)  # each house rule asks about the same line
def commands(line: str, depth: int = 0, start: str = "") -> list[Command]:
    found = []
    folders: dict[tuple[int, ...], str] = {(): start}  # a `cd` in brackets ends with them
    before_pushd = start
    for words, piped, shell in lexer.split(line)[:MOST_COMMANDS]:
        command = Command(words, piped, _folder_of(shell, folders))
        if command.program == "pushd":
            before_pushd = command.folder
        if command.program in ("cd", "pushd"):
            folders[shell] = command.locate(command.verb)
        elif command.program == "popd":
            folders[shell] = before_pushd
        if depth < 2 and (inner := _inner_script(command)):
            found += commands(inner, depth + 1, command.folder)
        else:
            found.append(command)
    return found[:MOST_COMMANDS]


def _joined(folder: str, path: str) -> str:
    if path.startswith(("/", "~", "$")) or folder in ("", "."):
        return path
    return f"{folder}/{path}"


def _folder_of(shell: tuple[int, ...], folders: dict[tuple[int, ...], str]) -> str:
    while shell and shell not in folders:
        shell = shell[:-1]
    return folders.get(shell, "")


def _inner_script(command: Command) -> str:
    if command.program in SHELLS and command.has_flag("c"):
        return command.verb
    if command.program.lower() in POWERSHELLS:
        flags = [
            n for n, word in enumerate(command.args) if word.lower() in ("-c", "-command", "/c")
        ]
        return " ".join(command.args[flags[0] + 1 :]) if flags else ""
    return ""


def _is_bundle(word: str) -> bool:
    return word[:1] == "-" and word[1:].isalpha() and len(word) <= 1 + LONGEST_BUNDLE


def _without_redirections(words: list[str]) -> list[str]:
    marks = lexer.REDIRECTS
    pairs = pairwise(["", *words])
    return [word for before, word in pairs if before not in marks and word not in marks]


def _is_setting(word: str) -> bool:
    """`NAME=value`."""
    return "=" in word and word.partition("=")[0].isidentifier()


def _start_of_program(words: list[str]) -> int:
    start = 0
    while start < len(words) - 1:
        length = _wrapper_length(words[start], words[start + 1], inside_wrapper=start > 0)
        if not length:
            break
        start += length
    return min(start, max(len(words) - 1, 0))


def _wrapper_length(word: str, after: str, inside_wrapper: bool) -> int:
    """How many words a wrapper that begins here takes; 0 if this is the program."""
    program = file_name(word)
    if _is_setting(word):
        return 1
    runs_a_module = after == "-m" and program.startswith("py")
    if word == "timeout" or runs_a_module or f"{word} {after}" in TWO_WORD_PREFIXES:
        return 2
    if inside_wrapper and word in WRAPPER_OPTIONS_WITH_VALUES:
        return 2
    is_wrappers_flag = inside_wrapper and word.startswith("-")
    runs_a_script = program in SHELLS and not after.startswith("-")
    return int(word in PREFIXES or is_wrappers_flag or runs_a_script)


def _operands(program: str, words: list[str]) -> list[str]:
    operands: list[str] = []
    for before, word in pairwise(words):
        # After git's verb, these letters mean something else.
        is_value = program == "git" and not operands and before in GIT_OPTIONS_WITH_VALUES
        if not word.startswith("-") and not is_value:
            operands.append(word)
    return operands
