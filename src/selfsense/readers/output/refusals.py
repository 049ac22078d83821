"""Which guard turned a command away, and the line in which it said so."""

from __future__ import annotations

from selfsense.base.lists import contains_any, first_and_last
from selfsense.model.call import Refusal
from selfsense.readers.output import errors
from selfsense.readers.shell.checks import is_opaque, runs_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call
    from selfsense.readers.shell.command import Command, Script

# For each guard: the command that it turns away, and what it then says.
GUARDS = {
    "ignore": ("git add", ("ignored by one of your .gitignore", "paths are ignored")),
    "history": ("git push", ("[rejected]", "non-fast-forward", "protected branch")),
    "review": (
        "gh pr merge",
        ("base branch policy", "review", "status check", "protected branch", "--admin"),
    ),
}
HOOKED_VERBS = ("commit", "push", "merge")
HOOK_RUNNERS = (
    "hook",
    "husky",
    "pre-commit",
    "pre-push",
    "commit-msg",
    "commitlint",
    "lint-staged",
)
FAILING = (
    "fail",
    "error",
    "problem",
    "declined",
    "rejected",
    "blocked",
    "abort",
    "✖",
    "not allowed",
)
# Git has stopped for a reason of its own, or the server has.
NOT_A_HOOK = (
    *("nothing to commit", "no changes added", "nothing added", "did not match", "fatal: "),
    *("conflict (", "unmerged", "unresolved conflict", "merge conflict in", "automatic merge"),
    *("would be overwritten", "failed to sign", "empty commit message", "timed out", "remote: "),
    *("src refspec", "usage: git", "who you are"),
)
LINES_AT_EACH_END = 20


def refusal_in(call: Call, script: Script, lines: list[str]) -> Refusal | None:
    named = [" ".join([each.program, *each.operands[:2]]) for each in script.commands]
    if not any(name.startswith(("git ", "gh pr merge")) for name in named):
        return None
    lines = first_and_last(lines, LINES_AT_EACH_END, LINES_AT_EACH_END)
    for guard, (command, marks) in GUARDS.items():
        said = [line for line in lines if contains_any(line.lower(), marks)]
        has_failed = call.failed or script.hides_exit_code or guard != "review"
        if said and has_failed and any(name.startswith(command) for name in named):
            return _of_guard(guard, said[0], lines)
    return _of_a_hook(call, script, lines)


def _of_guard(guard: str, said: str, lines: list[str]) -> Refusal:
    refusal = Refusal(guard=guard, said=errors.excerpt_line(said))
    if guard == "ignore":
        listed = [line for line in lines[lines.index(said) + 1 :] if not line.startswith("hint:")]
        refusal.paths = list(map(errors.excerpt_line, listed[:8]))
    # Otherwise the remote has commits that were never seen here.
    refusal.may_be_own = guard == "history" and "non-fast-forward" in "".join(lines)
    return refusal


def _of_a_hook(call: Call, script: Script, lines: list[str]) -> Refusal | None:
    gits = [each for each in script.working if each.program == "git" and each.verb in HOOKED_VERBS]
    done = [act.kind for act in call.acts if act.worked]
    undone = next((each for each in gits if each.verb not in done), None)
    if not undone or contains_any("\n".join(lines).lower(), NOT_A_HOOK):
        return None
    return _unless_explained(undone, call, set(script.working).difference(gits), lines)


def _unless_explained(
    git: Command, call: Call, others: set[Command], lines: list[str]
) -> Refusal | None:
    """A hook may print anything, so it is known by a failure that nothing else explains."""
    said = _line_of_a_hook(lines)
    is_alone = (
        call.failed and lines and not any(map(is_opaque, others)) and not any(map(runs_in, others))
    )
    if not (said or is_alone) or "--no-verify" in git.args:
        return None
    said = said or (lines[0] if len(lines) == 1 else "")
    return Refusal(guard="hook", verb=git.verb, said=errors.excerpt_line(said))


def _line_of_a_hook(lines: list[str]) -> str:
    """One that names a hook and says that it has failed."""
    for line in lines:
        lower = line.lower()
        names_a_hook = lower.startswith(HOOK_RUNNERS) or " hook " in lower
        is_a_failure = (
            names_a_hook and contains_any(lower, FAILING) and not errors.says_passed(line)
        )
        if line.endswith("..Failed") or is_a_failure:
            return line
    return ""
