"""A shell line as the simple commands in it, each with its wrappers taken off."""

from __future__ import annotations

from functools import lru_cache

from selfsense.base.lists import contains_any, pairwise
from selfsense.parse.paths import file_name

# Splitting a shell line into words and simple commands. It reads common syntax only.

REDIRECT = ">"
APPEND = ">>"
REDIRECTS = (REDIRECT, APPEND)
LONGEST = 200_000  # characters, heredocs aside
SPACES = " \t\r"
SEPARATORS = ";&|\n()`"
# Redirections that change nothing of interest, and continued lines.
NOISE = ("2>&1", "1>&2", ">&2", "2>/dev/null", "&>/dev/null", ">/dev/null", "\\\n")
AROUND_MARKS = {ord(mark): f"\0{mark}\0" for mark in f"{REDIRECT}{SPACES}{SEPARATORS}'\"\\#"}
DELIMITER_ENDS = str.maketrans(">|;&", "    ")


def simple_commands(line: str) -> list[tuple[list[str], bool, tuple[int, ...]]]:
    """Each simple command's words, whether a pipe feeds it, and the brackets that it stands in."""
    lexer = _lexed(line)
    found = lexer.finish()
    shells = [*lexer.shells, ()]  # the last is for a quotation that was left open
    return [(words, piped, shell) for (words, piped), shell in zip(found, shells)]


def has_sequence(line: str) -> bool:
    """Whether some command in it runs even if the one before has failed."""
    return "||" in line or (any(mark in line for mark in ";\n") and _lexed(line).has_sequence)


def has_background(line: str) -> bool:
    """Whether it ends a command with a single `&`."""
    if "&" not in line.replace("&&", "").replace(">&", ""):
        return False
    return " & " in " ".join(_without_heredocs(line).replace(")", " ").split()) + " "


def is_too_long(line: str) -> bool:
    return len(line) > LONGEST and len(_without_heredocs(line)) > LONGEST


def first_heredoc(line: str) -> str:
    """The text in it."""
    opening, _, rest = line[line.find("<<") :].partition("\n")
    rows = rest.split("\n")
    ends = [n for n, row in enumerate(rows) if row.strip() == _heredoc_delimiter(opening)]
    return "\n".join(rows[: ends[0]] if ends else rows)


@lru_cache(maxsize=1)
def _lexed(line: str) -> _Lexer:
    line = _without_heredocs(line)[:LONGEST].replace(">|", ">").replace("> /dev/null", ">/dev/null")
    for noise in NOISE:
        line = line.replace(noise, " ")
    lexer = _Lexer()
    # Between two marks, the letters mean the same, so they are taken together.
    marked = (line.replace("||", "&&").replace("\0", "") + "\n").translate(AROUND_MARKS)
    for piece in filter(None, marked.split("\0")):
        lexer.take(piece)
    return lexer


def _without_heredocs(line: str) -> str:
    if "<<" not in line:
        return line
    kept = []
    delimiter = ""
    for row in line.split("\n"):
        if not delimiter:
            kept.append(row)
            delimiter = _heredoc_delimiter(row)
        elif row.strip() == delimiter:
            delimiter = ""
    return "\n".join(kept)


def _heredoc_delimiter(row: str) -> str:
    words = row.partition("<<")[2].lstrip("- ").translate(DELIMITER_ENDS).split(None, 1)
    delimiter = "".join(words[:1]).strip("'\"\\)")
    return delimiter if delimiter.replace("-", "_").isidentifier() else ""


class _Lexer:
    def __init__(self) -> None:
        self.commands: list[tuple[list[str], bool]] = []
        self.words: list[str] = []
        self.word = ""
        self.quote = ""
        self.piped = False
        self.escaped = False
        self.in_comment = False
        self.separator = ""  # the one that ended the last command
        self.has_sequence = False
        self.brackets = 0
        self.shell: tuple[int, ...] = ()
        self.shells: list[tuple[int, ...]] = []

    def take(self, piece: str) -> None:
        if self.in_comment and piece != "\n":
            return
        if self.escaped:
            self.word += piece
            self.escaped = False
        elif piece == "\\" and self.quote != "'":
            self.escaped = True
        elif not self.quote:
            self._take_unquoted(piece)
        elif piece == self.quote:
            self.quote = ""
        else:
            self.word += piece

    def finish(self) -> list[tuple[list[str], bool]]:
        if self.word:  # a quotation was left open
            return [*self.commands, ([*self.words, self.word], self.piped)]
        return self.commands

    def _take_unquoted(self, piece: str) -> None:
        if piece in "'\"":
            self.quote = piece
        elif piece in SPACES:
            self._end_word()
        elif piece == REDIRECT:
            self._redirect()
        elif piece in SEPARATORS:
            self._end_command(piece)
        elif piece == "#" and not self.word:
            self.in_comment = True
        else:
            self.word += piece

    def _redirect(self) -> None:
        if self.word in ("1", "2"):  # the stream that is redirected
            self.word = ""
        self._end_word()
        if self.words[-1:] == [REDIRECT]:
            self.words[-1] = APPEND
        else:
            self.words.append(REDIRECT)

    def _end_word(self) -> None:
        if self.word.strip("$"):  # a lone `$` opens a substitution
            self.words.append(self.word)
        self.word = ""
        self.in_comment = False

    def _end_command(self, separator: str) -> None:
        self._end_word()
        if self.words:
            self.commands.append((self.words, self.piped))
            self.shells.append(self.shell)
            self.has_sequence = self.has_sequence or self.separator in (";", "\n")
            self.separator = separator
            self.words = []
            self.piped = separator == "|"
        if separator == "(":
            self.brackets += 1
            self.shell = (*self.shell[-8:], self.brackets)
        elif separator == ")":
            self.shell = self.shell[:-1]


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
        self.writes = [after for word, after in pairwise(words) if word in REDIRECTS]
        self.appends = [after for word, after in pairwise(words) if word == APPEND]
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
        self.is_too_long = len(self.commands) >= MOST_COMMANDS or is_too_long(text)
        self.working = [command for command in self.commands if command.does_work()]
        ends_in_a_filter = bool(self.working) and self.commands[-1] is not self.working[-1]
        self.goes_on_after_failure = len(self.commands) > 1 and has_sequence(text)
        self.hides_exit_code = ends_in_a_filter or self.goes_on_after_failure


@lru_cache(maxsize=4)  # each house rule asks about the same line
def commands(line: str, depth: int = 0, start: str = "") -> list[Command]:
    found = []
    folders: dict[tuple[int, ...], str] = {(): start}  # a `cd` in brackets ends with them
    before_pushd = start
    for words, piped, shell in simple_commands(line)[:MOST_COMMANDS]:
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
    marks = REDIRECTS
    pairs = pairwise(["", *words])
    return [word for before, word in pairs if before not in marks and word not in marks]


def _is_setting(word: str) -> bool:
    """`NAME=value`."""
    return "=" in word and word.partition("=")[0].isidentifier()


def _start_of_program(words: list[str]) -> int:
    start = 0
    while start < len(words) - 1:
        length = _wrapper_length(words[start], words[start + 1], inside_wrapper=start > 0)
        length = length or _before_a_module(words[start : start + 8])
        if not length:
            break
        start += length
    return min(start, max(len(words) - 1, 0))


def _wrapper_length(word: str, after: str, inside_wrapper: bool) -> int:
    """How many words a wrapper that begins here takes; 0 if this is the program."""
    program = file_name(word)
    if _is_setting(word):
        return 1
    if word == "timeout" or f"{word} {after}" in TWO_WORD_PREFIXES:
        return 2
    if inside_wrapper and word in WRAPPER_OPTIONS_WITH_VALUES:
        return 2
    is_wrappers_flag = inside_wrapper and word.startswith("-")
    runs_a_script = program in SHELLS and not after.startswith("-")
    return int(word in PREFIXES or is_wrappers_flag or runs_a_script)


def _before_a_module(words: list[str]) -> int:
    """How many words `python -X dev -m` takes; 0 if these run no module."""
    program = file_name(words[0])
    if "-m" not in words or not (program.startswith(("python", "pypy")) or program == "py"):
        return 0
    own = words[: words.index("-m") + 1]
    are_flags = all(word.startswith("-") or flag in ("-W", "-X") for flag, word in pairwise(own))
    return len(own) * are_flags


def _operands(program: str, words: list[str]) -> list[str]:
    operands: list[str] = []
    for before, word in pairwise(words):
        # After git's verb, these letters mean something else.
        is_value = program == "git" and not operands and before in GIT_OPTIONS_WITH_VALUES
        if not word.startswith("-") and not is_value:
            operands.append(word)
    return operands
