"""The commits, pushes and deploys in a shell call: whether each worked, and what refused it."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, first_and_last
from selfsense.base.patterns import Pattern, line_of
from selfsense.parse import errors
from selfsense.parse.call import Act, Call, Refusal
from selfsense.parse.programs import is_opaque, runs_in
from selfsense.parse.shell import Command, Script

# CI's verdict, as `gh` and `glab` print it.

STATES = {
    **dict.fromkeys("fail failure failed error timed_out startup_failure x".split(), "failed"),
    **dict.fromkeys("pending queued in_progress running waiting created *".split(), "pending"),
    **dict.fromkeys("pass success passed ✓".split(), "passed"),
}
# A line that sums up the whole. With `--watch`, the last one counts.
SUMMARIES = (
    (r"^Some checks were not successful", "failed"),
    (r"^Some checks are still pending", "pending"),
    (r"^All checks were successful", "passed"),
)
SUMMARY_WITH_A_STATE = (
    r"(?i)^(?:pipeline state: (\w+)|.{1,200} completed with '(\w+)'|([X*✓]) \S.{0,200} · \d{5,}$)"
)
JSON_STATE = r'"(?:bucket|conclusion|state|status)": ?"(\w+)"'
NEWEST_RUN = r"^(?:completed\t(\w+)|(\w+))\t|^\((\w+)\) • "


def _verdict_of_ci(command: Command, lines: list[str]) -> Act:
    """`worked` is None unless the output shows that all passed, or that something failed."""
    found = (
        _newest(lines) if "list" in command.operands else _summed_up(lines) or _each_check(lines)
    )
    state, line = found or ("", "")
    worked = {"passed": True, "failed": False}.get(state)
    line = errors.excerpt_line(line.partition("http")[0])
    return Act(kind="ci", worked=worked, is_pending=state == "pending", line=line)


def _newest(lines: list[str]) -> tuple[str, str] | None:
    """A list of runs begins with the latest."""
    for line in lines:
        if match := re.match(NEWEST_RUN, line):
            return _state_in(match), line
    return None


def _summed_up(lines: list[str]) -> tuple[str, str] | None:
    for line in reversed(lines):
        for pattern, state in SUMMARIES:
            if re.match(pattern, line):
                return state, line
        if match := re.match(SUMMARY_WITH_A_STATE, line):
            return _state_in(match), line
    return None


def _each_check(lines: list[str]) -> tuple[str, str] | None:
    """The worst of them. With `--watch`, a later line about one check replaces an earlier."""
    rows = [(line.split("\t"), line) for line in lines]
    latest = {cells[0]: (STATES.get(cells[1], ""), line) for cells, line in rows if cells[1:]}
    found = list(latest.values())
    for match in re.finditer(JSON_STATE, "\n".join(lines)):
        found.append((_state_in(match), match[0]))
    worst_first = [
        pair for state in ("failed", "pending", "passed") for pair in found if pair[0] == state
    ]
    return next(iter(worst_first), None)


def _state_in(match: re.Match[str]) -> str:
    return STATES.get(match[match.lastindex or 0].lower(), "")


WORKED = {
    "commit": Pattern("] ", r"^\[.{1,200} [0-9a-f]{2,40}\] "),
    "push": Pattern(
        "->|up-to-date",
        r"^(?:\+? ?[0-9a-f]{4,40}\.{2,3}[0-9a-f]{4,40}|\* \[new \w{1,9}\]) .{1,300}->"
        r"|^Everything up-to-date",
    ),
    "pull-request": Pattern("/pull/|/merge_requests/", r"^https?://\S{1,300}/\d{1,9}$"),
}
FAILED = {
    "commit": Pattern(
        "to commit|husky|Please tell me|ommit failed|failed to write",
        r"^(?:nothing (?:added )?to commit|no changes added to commit|husky - .{1,40} failed"
        r"|\*\*\* Please tell me who you are|fatal: failed to write commit)",
    ),
    "push": Pattern(
        "rejected]|failed to push|fatal: ",
        r"^(?:! \[(?:remote )?rejected\]|error: failed to push|fatal: (?:unable to access|Could not"
        r" read|Authentication|The current branch|No configured push|.{1,200} does not appear))",
    ),
    "pull-request": Pattern("create failed|aborted: ", r"create failed|^aborted: "),
}
LOOKS_AT_CI = (
    *("gh pr checks", "gh run view", "gh run watch", "gh run list"),
    *("glab ci status", "glab ci list", "glab ci get"),
)
DEPLOY_WORDS = ("deploy", "publish")


def acts_of(call: Call, script: Script, lines: list[str]) -> list[Act]:
    acts: list[Act] = []
    text = "\n".join(lines)
    for command in script.working:
        if not (kind := _kind_of(command)):
            continue
        act = Act(kind=kind)
        stopped = acts and acts[-1].worked is False and not script.goes_on_after_failure
        if stopped:
            act = acts[-1].replace(kind=kind)
        elif call.status != "pending":
            _settle(act, call, script, text, is_last=command is script.working[-1])
        acts.append(act)
    looks = list(filter(_looks_at_ci, script.working))
    if looks:
        # Of several, nothing says which one the reply will mean.
        acts.append(_verdict_of_ci(looks[0], lines if len(looks) == 1 else []))
    return acts


def _looks_at_ci(command: Command) -> bool:
    words = " ".join([command.program, *command.operands[:2]])
    reads_a_log = any(word.startswith("--log") for word in command.args)
    is_a_rollup = words == "gh pr view" and "statusCheckRollup" in " ".join(command.args)
    return (words in LOOKS_AT_CI or is_a_rollup) and not reads_a_log


def _kind_of(command: Command) -> str:
    if "--dry-run" in command.args or "--help" in command.args:
        return ""
    words = [command.program, *command.operands]
    if command.program == "rtk":
        words = words[1:]
    if words[:2] in (["git", "commit"], ["git", "push"]):
        return words[1]
    if words[:3] in (["gh", "pr", "create"], ["glab", "mr", "create"]):
        return "pull-request"
    if "".join(words[:1]) in ("git", "gh", "cat", "grep", "rg", "ls", "find", "sed", "chmod"):
        return ""
    names = [word.partition(":")[0].partition(".")[0] for word in words[:3]]
    return "deploy" if any(name in DEPLOY_WORDS for name in names) else ""


def _settle(act: Act, call: Call, script: Script, text: str, is_last: bool) -> None:
    if act.kind in WORKED and WORKED[act.kind].search(text):
        act.worked = True
    elif act.kind in FAILED and (failure := FAILED[act.kind].search(text)):
        act.worked = False
        act.line = errors.excerpt_line(line_of(failure))
    elif not call.failed:
        act.worked = None if script.hides_exit_code else True
    elif is_last:
        act.worked = False
        act.line = call.error or errors.excerpt_line(
            errors.headline(errors.error_lines(text.split("\n")))
        )


# Which guard turned a command away, and the line in which it said so.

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
    if not _has_command(named, ("git ", "gh pr merge")):
        return None
    lines = first_and_last(lines, LINES_AT_EACH_END, LINES_AT_EACH_END)
    may_have_failed = call.failed or script.hides_exit_code
    for guard, (command, marks) in GUARDS.items():
        said = [line for line in lines if contains_any(line.lower(), marks)]
        if said and (may_have_failed or guard != "review") and _has_command(named, command):
            return _of_guard(guard, said[0], lines)
    return _of_a_hook(call, script, lines)


def _has_command(named: list[str], start: str | tuple[str, ...]) -> bool:
    return any(name.startswith(start) for name in named)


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
