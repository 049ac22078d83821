"""A shell line as the simple commands in it. It reads common syntax, and never runs or expands anything."""

from __future__ import annotations

LONGEST = 20_000
MOST_COMMANDS = 200
PREFIXES = frozenset("sudo env time nice nohup exec command npx bunx pnpx uvx do then else if while until ! {".split())
RUNNER_PREFIXES = frozenset(
    ("uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "npm exec", "pnpm dlx", "bun x")
)
SHELLS = frozenset(("sh", "bash", "zsh", "dash"))
SCAFFOLDING = frozenset("cd pushd popd echo printf pwd true set export source . sleep for done fi } [ [[".split())


class Command:
    def __init__(self, words: list[str], piped: bool) -> None:
        self.folder = ""  # where a `cd` earlier in the line has gone
        self.piped = piped  # it reads the output of the command before it
        self.settings: list[str] = []  # VAR=value
        self.writes = [after for word, after in zip(words, words[1:], strict=False) if word == ">"]  # noqa: RUF007
        words = [word for n, word in enumerate(words) if word != ">" and (n == 0 or words[n - 1] != ">")]
        self.spelled = words
        self.words = self._unwrap(words)
        self.program = self.words[0].rpartition("/")[2] if self.words else ""
        self.args = self.words[1:]
        self.operands = [word for word in self.args if not word.startswith("-")]
        if self.program == "git":
            options = ("-C", "-c", "--git-dir", "--work-tree")
            paired = zip(self.words, self.args, strict=False)
            self.operands = [word for before, word in paired if not word.startswith("-") and before not in options]
        self.verb = self.operands[0] if self.operands else ""

    def _unwrap(self, words: list[str]) -> list[str]:
        start = 0
        while start < len(words) - 1:
            word, after = words[start], words[start + 1]
            program = word.rpartition("/")[2]
            if "=" in word and word.partition("=")[0].isidentifier():
                self.settings.append(word)
            elif word == "timeout" or f"{word} {after}" in RUNNER_PREFIXES or (after == "-m" and program[:2] == "py"):
                start += 1
            elif (
                word not in PREFIXES
                and not (start and word[:1] == "-")
                and not (program in SHELLS and after[:1] != "-")
            ):
                break
            start += 1
        return words[start:]

    def locate(self, path: str) -> str:
        return path if path.startswith(("/", "~", "$")) or self.folder in ("", ".") else f"{self.folder}/{path}"

    def has_flag(self, letters: str, *long: str) -> bool:
        """Whether it has one of these short flags, alone or bundled, or one of these long ones."""
        short = "".join(word for word in self.args if word[:1] == "-" and word[1:].isalpha())
        return any(letter in short for letter in letters) or any(flag in self.args for flag in long)


def commands(line: str, depth: int = 0) -> list[Command]:
    found, folder = [], ""
    for words, piped in _split(_without_heredocs(line[:LONGEST]))[:MOST_COMMANDS]:
        command = Command(words, piped)
        command.folder = folder
        if command.program == "cd":
            folder = command.locate(command.verb)
        if command.program in SHELLS and command.has_flag("c") and depth < 2:
            found += commands(command.verb, depth + 1)
        else:
            found.append(command)
    return found


def doing_work(parsed: list[Command]) -> list[Command]:
    """The commands that a line is about: not its filters, its `cd` or its `echo`."""
    return [c for c in parsed if not c.piped and c.program and c.program not in SCAFFOLDING and "=" not in c.program]


def _without_heredocs(line: str) -> str:
    if "<<" not in line:
        return line
    kept, end = [], ""
    for row in line.split("\n"):
        if end:
            end = "" if row.strip() == end else end
            continue
        kept.append(row)
        opener = row.partition("<<")[2].lstrip("- ").split(None, 1)
        end = opener[0].strip("'\"\\)") if opener else ""
        end = end if end.isidentifier() else ""
    return "\n".join(kept)


def _split(line: str) -> list[tuple[list[str], bool]]:
    found: list[tuple[list[str], bool]] = []
    words: list[str] = []
    word = quote = ""
    piped = escaped = comment = False
    for noise in ("2>&1", "1>&2", ">&2", "2>/dev/null", "&>/dev/null", ">/dev/null", "> /dev/null", "\\\n"):
        line = line.replace(noise, " ")
    for letter in line.replace("||", "&&") + "\n":
        if comment and letter != "\n":
            continue
        if escaped:
            word, escaped = word + letter, False
        elif letter == "\\" and quote != "'":
            escaped = True
        elif quote:
            word, quote = (word, "") if letter == quote else (word + letter, quote)
        elif letter in "'\"":
            quote = letter
        elif letter not in " \t\r>;&|\n()`":
            comment = letter == "#" and not word
            word += "" if comment else letter
        else:
            words += [word] * bool(word.strip("$"))
            word, comment = "", False
            if letter == ">" and words[-1:] != [">"]:
                words.append(">")
            elif letter not in " \t\r>" and words:
                found.append((words, piped))
                words, piped = [], letter == "|"
    return [*found, ([*words, word], piped)] if word else found
