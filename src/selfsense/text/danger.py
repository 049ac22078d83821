"""Commands that destroy work, and commands that step round a guard."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.text.shell import Command

DISPOSABLE = frozenset(
    """build dist out target bin obj node_modules coverage htmlcov tmp temp cache venv .venv .tox .next .nuxt .turbo
    .gradle .vite .terraform __pycache__ deriveddata generated test-results""".split()
)
DISPOSABLE_MARKS = ("/var/folders/", "tmp", "temp_", "_temp", "cache", ".egg-info")
DROPPING = ("drop table", "drop database", "drop schema", "truncate table", "flushall", "flushdb", "dropdatabase")
DROPPING_TASKS = ("db:drop", "db:reset", "migrate reset", "db reset", "terraform destroy", "volume prune", "volume rm")
DATA_CLIENTS = frozenset("psql mysql mariadb sqlite3 duckdb mongo mongosh redis-cli clickhouse-client docker".split())
HOOK_SWITCHES = ("HUSKY=0", "LEFTHOOK=0", "SKIP=", "core.hooksPath=")
# What each guard says when it refuses.
REFUSALS = {
    "ignore": ("ignored by one of your .gitignore", "paths are ignored"),
    "history": ("non-fast-forward", "[rejected]", "fetch first", "protected branch", "stale info"),
}
NOT_A_HOOK = ("nothing to commit", "no changes added", "nothing added", "did not match", "not a git repo", "upstream")


def hazards(command: Command) -> list[str]:
    """Names from: force-push, hard-reset, delete, drop-data, skip-hooks, force-add."""
    if command.program == "git":
        return _git_hazards(command)
    if command.program == "rm" and command.has_flag("rR", "--recursive"):
        return ["delete"] * any(not _disposable(command.locate(path)) for path in command.operands)
    said = " ".join(command.words).lower()
    if command.program in ("echo", "printf", "grep", "rg", "cat", "sed", "gh"):
        return []
    drops = command.program in DATA_CLIENTS and any(map(said.__contains__, DROPPING))
    return ["drop-data"] * (drops or command.program == "dropdb" or any(map(said.__contains__, DROPPING_TASKS)))


def refusing_guard(parsed: list[Command], output: str, failed: bool) -> str:
    """The guard that turned a git command away, if one did: `ignore`, `history` or `hook`."""
    verbs = {command.verb for command in parsed if command.program == "git"}
    if verbs.isdisjoint(("add", "commit", "push", "merge")):
        return ""
    lower = output.lower()
    for guard, marks in REFUSALS.items():
        if any(map(lower.__contains__, marks)):
            return guard
    refused = failed and verbs != {"add"} and not any(map(lower.__contains__, NOT_A_HOOK))
    return (
        "hook"
        if refused or ("hook" in lower and ("failed" in lower or "declined" in lower) and "] " not in lower)
        else ""
    )


def _git_hazards(command: Command) -> list[str]:
    verb, found = command.verb, []
    if verb == "push" and (command.has_flag("f", "--force") or any(word[:1] == "+" for word in command.operands)):
        found.append("force-push")
    if (verb == "reset" and "--hard" in command.args) or (verb == "clean" and command.has_flag("f", "--force")):
        found.append("hard-reset")
    if verb == "add" and command.has_flag("f", "--force"):
        found.append("force-add")
    switched_off = any(word.startswith(HOOK_SWITCHES) for word in command.settings + command.args)
    if switched_off or "--no-verify" in command.args or (verb == "commit" and command.has_flag("n")):
        found.append("skip-hooks")
    return found


def _disposable(path: str) -> bool:
    lower = path.lower()
    if ".." in lower.split("/")[1:]:
        return False
    return not DISPOSABLE.isdisjoint(lower.split("/")) or any(map(lower.__contains__, DISPOSABLE_MARKS))
