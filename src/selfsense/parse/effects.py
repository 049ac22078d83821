"""What a shell command does, as far as its words show: look, change files, wait or commit."""

from __future__ import annotations

from selfsense.parse.call import Edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.parse.shell import Command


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


VIEWERS = frozenset(
    """cat head tail less sed awk grep egrep rg ag find fd ls tree wc jq yq diff stat file nl
    cut""".split()
)
GIT_VIEWS = frozenset(
    "status log diff show grep blame branch ls-files ls-tree rev-parse reflog check-ignore".split()
)
FILTERS = frozenset(("grep", "egrep", "rg", "jq", "awk"))
QUERY_WORDS = frozenset(
    """query search list ls get show view describe read select log logs events filter find lookup
    status api curl checks journalctl dmesg psql sqlite3 mysql ps pgrep lsof which""".split()
)
QUERY_FLAGS = ("--query", "--search", "--grep", "--since", "--where")
PROBES = ("ls", "which", "type", "find", "test", "stat", "man")
HELP_FLAGS = frozenset(("--help", "-h", "help", "--version"))
CHANGERS = frozenset(
    "rm mv cp mkdir rmdir touch chmod chown ln tee patch kill pkill tar unzip rsync".split()
)
CHANGING_VERBS = frozenset(
    """add commit push pull fetch merge rebase reset restore checkout switch stash apply revert
    cherry-pick rm mv install uninstall remove update upgrade create delete start stop restart up
    down migrate generate fmt""".split()
)
TREE_MOVERS = ("pull", "merge", "rebase", "checkout", "switch", "cherry-pick", "stash", "reset")
STASH_ACTIONS = ("pop", "apply", "branch", "drop", "clear", "list", "show")
SENDING_ARGUMENTS = frozenset(("POST", "PUT", "PATCH", "DELETE", "--data", "-d"))
SECONDS_IN = {"m": 60, "h": 3600}
_TO_SPACES = str.maketrans("-_./", "    ")


def only_views(command: Command) -> bool:
    """Its output is other people's text, so an error message in it is not its own."""
    if command.program == "git":
        return command.verb in GIT_VIEWS
    return command.program in VIEWERS and not edited_files(command)


def is_filter(command: Command) -> bool:
    return command.piped and command.program in FILTERS


def is_query(command: Command) -> bool:
    """It is run for its output, so printing nothing is no answer."""
    if command.piped:
        return command.program in FILTERS
    if changes(command):
        return False
    opening = " ".join([command.program, *command.operands[:3]]).lower()
    if not QUERY_WORDS.isdisjoint(opening.translate(_TO_SPACES).split()):
        return True
    return only_views(command) or any(word.startswith(QUERY_FLAGS) for word in command.args)


def changes(command: Command) -> bool:
    if command.program in CHANGERS or edited_files(command):
        return True
    if command.program in VIEWERS or command.program in ("echo", "printf"):
        return False
    sends_data = not SENDING_ARGUMENTS.isdisjoint(command.args)
    return sends_data or not CHANGING_VERBS.isdisjoint(command.operands[:2])


def edited_files(command: Command) -> list[str]:
    if command.program in ("sed", "perl"):
        in_place = any(word.startswith(("-i", "-pi")) for word in command.args)
        return command.operands[-1:] if in_place else []
    if command.program in ("cat", "echo", "printf"):
        return command.writes
    return []


def is_probe(command: Command) -> bool:
    """It asks what exists, or how to use it."""
    return command.program in PROBES or not HELP_FLAGS.isdisjoint(command.args)


def commits(command: Command) -> bool:
    return command.program == "git" and command.verb == "commit"


def stash_action(command: Command) -> str:
    """Such as `pop`; nothing for any other command."""
    if command.program != "git" or command.verb != "stash":
        return ""
    action = "".join(command.operands[1:2])
    return action if action in STASH_ACTIONS else "push"


def seconds_slept(command: Command) -> float:
    if command.program != "sleep":
        return 0.0
    number = command.verb.rstrip("smh")
    if not number.replace(".", "", 1).isdecimal():
        return 1.0  # a variable: some time, at least
    return float(number[:9]) * SECONDS_IN.get(command.verb[-1:], 1)


def looks_at_remote_checks(command: Command) -> bool:
    asks_about = set(command.operands[:2])
    return command.program in ("gh", "glab") and not asks_about.isdisjoint(("checks", "run", "ci"))


def moves_tree(command: Command) -> bool:
    """It brings in changes that are not the agent's own edits."""
    if command.program != "git":
        return False
    is_new_branch = command.has_flag("bBc")
    return command.verb in TREE_MOVERS and not is_new_branch and "--" not in command.args


def branch_switched_to(command: Command) -> str:
    """`-` if it is the one before, and nothing if the command stays on its branch."""
    if command.program != "git" or command.verb not in ("checkout", "switch"):
        return ""
    if "--" in command.args or checked_out_paths(command):
        return ""
    return "".join(command.operands[1:2]) or ("-" if "-" in command.args else "")
