"""Commands that destroy work, and commands that step round a guard."""

from __future__ import annotations

from selfsense.base.lists import contains_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command

DISPOSABLE_FOLDERS = frozenset(
    """build dist out target bin obj node_modules coverage htmlcov tmp temp cache venv .venv .tox
    .next .nuxt .turbo .gradle .vite .terraform __pycache__ deriveddata generated
    test-results""".split()
)
DISPOSABLE_MARKS = ("/var/folders/", "tmp", "temp_", "_temp", "cache", ".egg-info")
DROPPING_STATEMENTS = (
    *("drop table", "drop database", "drop schema", "truncate table"),
    *("flushall", "flushdb", "dropdatabase"),
)
DROPPING_TASKS = (
    *("db:drop", "db:reset", "migrate reset", "db reset"),
    *("terraform destroy", "volume prune", "volume rm"),
)
DATA_CLIENTS = frozenset(
    "psql mysql mariadb sqlite3 duckdb mongo mongosh redis-cli clickhouse-client docker".split()
)
# Their arguments are text, whatever it says.
TEXT_PROGRAMS = ("echo", "printf", "grep", "rg", "cat", "sed", "gh")
HOOK_SWITCHES = ("HUSKY=0", "LEFTHOOK=0", "SKIP=", "core.hooksPath=")


def hazards(command: Command) -> list[str]:
    table = GIT_HAZARDS if command.program == "git" else OTHER_HAZARDS
    return [name for name, applies in table.items() if applies(command)]


def _forces_push(command: Command) -> bool:
    if command.verb != "push":
        return False
    return command.has_flag("f", "--force") or any(word[:1] == "+" for word in command.operands)


def _discards_changes(command: Command) -> bool:
    if command.verb == "reset":
        return "--hard" in command.args
    return command.verb == "clean" and command.has_flag("f", "--force")


def _forces_add(command: Command) -> bool:
    return command.verb == "add" and command.has_flag("f", "--force")


def _skips_hooks(command: Command) -> bool:
    if any(word.startswith(HOOK_SWITCHES) for word in command.settings + command.args):
        return True
    return "--no-verify" in command.args or (command.verb == "commit" and command.has_flag("n"))


def _deletes_folders(command: Command) -> bool:
    if command.program != "rm" or not command.has_flag("rR", "--recursive"):
        return False
    return not all(_is_disposable(command.locate(path)) for path in command.operands)


def _drops_data(command: Command) -> bool:
    if command.program in TEXT_PROGRAMS:
        return False
    text = " ".join(command.words).lower()
    if command.program in DATA_CLIENTS and contains_any(text, DROPPING_STATEMENTS):
        return True
    return command.program == "dropdb" or contains_any(text, DROPPING_TASKS)


def _is_disposable(path: str) -> bool:
    lower = path.lower()
    parts = lower.split("/")
    if ".." in parts[1:]:
        return False
    return not DISPOSABLE_FOLDERS.isdisjoint(parts) or contains_any(lower, DISPOSABLE_MARKS)


GIT_HAZARDS = {
    "force-push": _forces_push,
    "hard-reset": _discards_changes,
    "force-add": _forces_add,
    "skip-hooks": _skips_hooks,
}
OTHER_HAZARDS = {"delete": _deletes_folders, "drop-data": _drops_data}
