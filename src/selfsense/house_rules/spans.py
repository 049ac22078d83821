"""A sentence with its pieces of code taken out, so that its grammar can be matched."""

from __future__ import annotations

import re

from selfsense.readers.shell import tools

CODE = "§"  # for each piece of code, in a sentence and in the patterns that are held against it
PROGRAMS = frozenset(
    (
        *(name.partition(" ")[0] for name in tools.DIRECT),
        *tools.TASK_RUNNERS,
        *tools.INERT,
        *tools.WRAPPERS,
        *"""npx bunx uvx ts-node tsx deno python python3 node sudo sed awk grep find cat curl
        wget ssh terraform kubectl helm psql mysql prisma drizzle-kit vercel""".split(),
    )
) - {"test", "type", "env", "date", "script", "watch", "coverage", "task", "invoke", "sort"}
# People leave the backticks off when they type.
BARE_CODE = (
    r"\bgit [a-z-]{2,15}(?: -{1,2}[\w-]{1,20}){0,4}|\brm -[a-z]{1,4}\b|(?<![\w-])--[a-z][\w-]{1,30}"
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


def read(text: str) -> Sentence:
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
