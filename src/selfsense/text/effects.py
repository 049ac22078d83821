"""What a shell command is for: looking, changing, waiting or committing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.text.shell import Command

VIEWERS = frozenset(
    "cat head tail less sed awk grep egrep rg ag find fd ls tree wc jq yq diff stat file nl cut".split()
)
GIT_VIEWS = frozenset("status log diff show grep blame branch ls-files ls-tree rev-parse reflog check-ignore".split())
FILTERS = frozenset(("grep", "egrep", "rg", "jq", "awk"))
QUERY_WORDS = frozenset(
    """query search list ls get show view describe read select log logs events filter find lookup status api curl
    checks journalctl dmesg psql sqlite3 mysql ps pgrep lsof which""".split()
)
QUERY_FLAGS = ("--query", "--search", "--grep", "--since", "--where")
CHANGERS = frozenset("rm mv cp mkdir rmdir touch chmod chown ln tee patch kill pkill tar unzip rsync".split())
CHANGING_VERBS = frozenset(
    """add commit push pull fetch merge rebase reset restore checkout switch stash apply revert cherry-pick rm mv
    install uninstall remove update upgrade create delete start stop restart up down migrate generate fmt""".split()
)


def only_views(command: Command) -> bool:
    """Its output is other people's text, so an error message in it is not its own."""
    if command.program == "git":
        return command.verb in GIT_VIEWS
    return command.program in VIEWERS and not edited_files(command)


def asks(command: Command) -> bool:
    """It is run for its output, so printing nothing is no answer."""
    if command.piped:
        return command.program in FILTERS
    if changes(command):
        return False
    named = " ".join([command.program, *command.operands[:3]]).lower().replace("-", " ").replace("_", " ")
    is_named_so = not QUERY_WORDS.isdisjoint(named.replace(".", " ").replace("/", " ").split())
    return only_views(command) or is_named_so or any(word.startswith(QUERY_FLAGS) for word in command.args)


def changes(command: Command) -> bool:
    if command.program in CHANGERS or edited_files(command):
        return True
    if command.program in VIEWERS or command.program in ("echo", "printf"):
        return False
    sends = not {"POST", "PUT", "PATCH", "DELETE", "--data", "-d"}.isdisjoint(command.args)
    return sends or not CHANGING_VERBS.isdisjoint(command.operands[:2])


def edited_files(command: Command) -> list[str]:
    if command.program in ("sed", "perl") and any(word.startswith(("-i", "-pi")) for word in command.args):
        return command.operands[-1:]
    if command.program == "tee":
        return command.operands
    return command.writes if command.program in ("cat", "echo", "printf") else []


def probes(command: Command) -> bool:
    """It asks what exists, or how to use it."""
    asks_for_help = not {"--help", "-h", "help", "--version"}.isdisjoint(command.args)
    return asks_for_help or command.program in ("ls", "which", "type", "find", "test", "stat", "man")


def commits(command: Command) -> bool:
    return command.program == "git" and command.verb == "commit"


def seconds_slept(command: Command) -> float:
    if command.program != "sleep":
        return 0.0
    number = command.verb.rstrip("smh")
    scale = {"m": 60, "h": 3600}.get(command.verb[-1:], 1)
    return float(number[:9]) * scale if number.replace(".", "", 1).isdecimal() else 1.0
