"""Splitting a shell line into words and simple commands. It reads common syntax only."""

from __future__ import annotations

from functools import lru_cache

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


def split(line: str) -> list[tuple[list[str], bool, tuple[int, ...]]]:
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
