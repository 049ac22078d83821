"""The commits, pushes, pull requests and deploys in one shell call, and whether each worked."""

from __future__ import annotations

from selfsense.base.patterns import Pattern, line_of
from selfsense.model.act import Act
from selfsense.readers.output import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call
    from selfsense.readers.shell.command import Command, Script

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
        from selfsense.readers.output import ci

        # Of several, nothing says which one the reply will mean.
        acts.append(ci.verdict(looks[0], lines if len(looks) == 1 else []))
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
