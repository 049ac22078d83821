"""Which of git's guards turned a command away."""

from __future__ import annotations

from selfsense.base.lists import contains_any, first_and_last

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command

GUARDED_VERBS = ("add", "commit", "push", "merge")
# What each guard says when it refuses.
REFUSALS = {
    "ignore": ("ignored by one of your .gitignore", "paths are ignored"),
    "history": ("non-fast-forward", "[rejected]", "fetch first", "protected branch", "stale info"),
}
NOT_A_HOOK = (
    *("nothing to commit", "no changes added", "nothing added"),
    *("did not match", "not a git repo", "upstream"),
)
LINES_AT_EACH_END = 20


def refusing_guard(commands: list[Command], lines: list[str], failed: bool) -> str:
    """`ignore`, `history` or `hook`; or nothing."""
    verbs = {command.verb for command in commands if command.program == "git"}
    if verbs.isdisjoint(GUARDED_VERBS):
        return ""
    output = "\n".join(first_and_last(lines, LINES_AT_EACH_END, LINES_AT_EACH_END)).lower()
    for guard, marks in REFUSALS.items():
        if contains_any(output, marks):
            return guard
    if failed and verbs != {"add"} and not contains_any(output, NOT_A_HOOK):
        return "hook"
    return "hook" if _says_a_hook_failed(output) else ""


def _says_a_hook_failed(output: str) -> bool:
    committed = "] " in output  # as in `[main 1a2b] Subject`
    return "hook" in output and contains_any(output, ("failed", "declined")) and not committed
