"""The files that a shell command changes, as far as its words show."""

from __future__ import annotations

from selfsense.model.edit import Edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command

WRITERS = ("cat", "echo", "printf")
REMOVERS = ("rm", "unlink", "remove-item")
COPIERS = ("cp", "mv")
OVERWRITERS = ("tee", "truncate", "shred")  # of each file that they are given
IN_PLACE_FLAGS = ("-i", "-pi", "--in-place")


def edits_by(command: Command, line: str) -> list[Edit]:
    """`line` is the whole shell line, which holds the body of a heredoc."""
    edits = _git_edits(command) if command.program == "git" else _plain_edits(command, line)
    for edit in edits:
        edit.path = command.locate(edit.path).removeprefix("./")
    return edits


def destinations(command: Command) -> list[str]:
    """Where it moves, copies or sends something."""
    is_copy = command.program in (*COPIERS, "rsync") or (
        command.program == "git" and (command.verb == "mv" or "move" in command.operands[1:2])
    )
    named = command.operands[-1:] if is_copy else []
    named += command.operands if command.program in OVERWRITERS else []
    return list(map(command.locate, command.writes + named))


def overwritten(command: Command) -> list[str]:
    """Those of its destinations that lose what they held."""
    kept = list(map(command.locate, appended_to(command)))
    return [path for path in destinations(command) if path not in kept]


def appended_to(command: Command) -> list[str]:
    is_appending = command.program == "tee" and command.has_flag("a", "--append")
    return command.appends + (command.operands if is_appending else [])


def _plain_edits(command: Command, line: str) -> list[Edit]:
    program = command.program
    if program in ("sed", "perl"):
        return _substitutions(command)
    if program in WRITERS or program == "tee":
        return _writes(command, line)
    if program.lower() in REMOVERS:
        return [Edit(path=path, kind="delete") for path in command.operands]
    if program in COPIERS or program == "touch":
        return _placed(program, command.operands)
    return []


def _git_edits(command: Command) -> list[Edit]:
    paths = command.operands[1:]
    if command.verb == "rm" and "--cached" not in command.args:
        return [Edit(path=path, kind="delete") for path in paths]
    if command.verb == "mv":
        return _placed("mv", paths)
    restores = command.verb == "restore" and "--staged" not in command.args
    if command.verb == "checkout":
        paths = checked_out_paths(command)
    if restores or command.verb == "checkout":
        return [Edit(path=path, kind="restore") for path in paths]
    return []


def checked_out_paths(command: Command) -> list[str]:
    """Without `--`, a word is taken for a path only if it has a file's ending."""
    if "--" in command.args:
        return command.args[command.args.index("--") + 1 :]
    if command.has_flag("bB", "--orphan"):
        return []
    return [word for word in command.operands[1:] if word == "." or _has_extension(word)]


def _has_extension(word: str) -> bool:
    return "." in word and word.rpartition(".")[2].isalpha()


def _placed(program: str, paths: list[str]) -> list[Edit]:
    if program == "touch":
        return [Edit(path=path, cosmetic=True) for path in paths]
    return [Edit(path=path) for path in paths[1:][-1:]]


def _writes(command: Command, line: str) -> list[Edit]:
    paths = command.operands if command.program == "tee" else command.writes
    text = line.partition("<<")[2].partition("\n")[2] or " ".join(command.operands)
    if command.program == "tee" and "<<" not in line:
        text = ""  # it is some other command's output
    kept = appended_to(command)
    return [
        Edit(path=path, kind="change" if path in kept else "write", added=text) for path in paths
    ]


def _substitutions(command: Command) -> list[Edit]:
    if not any(word.startswith(IN_PLACE_FLAGS) for word in command.args):
        return []
    script, *paths = command.operands or [""]
    removed, added = _sides(script)
    files = [path for path in paths if _sides(path) == ("", "")]
    return [Edit(path=path, removed=removed, added=added) for path in files]


def _sides(script: str) -> tuple[str, str]:
    """What `s/old/new/` takes out and puts in; or what `i\\` and `a\\` add."""
    body = script.lstrip("0123456789,$ ")
    separator = body[1:2]
    if body.startswith("s") and separator in ("/", "|", "#") and body.count(separator) > 1:
        _, old, new, *_ = body.replace("\\n", "\n").split(separator)
        return old.replace("\\", ""), new.replace("\\", "").replace("&", old)
    for insertion in ("i\\", "a\\", "/i ", "/a "):
        if insertion in script:
            return "", script.partition(insertion)[2]
    return "", body[1:] if body.startswith(("i ", "a ")) else ""
