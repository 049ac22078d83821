"""The checks that a project declares, found in what the agent has run."""

from __future__ import annotations

from selfsense.base.masking import excerpt
from selfsense.parse.call import ANY, Call, Run
from selfsense.parse.programs import LONGEST_TOOL, runs_in
from selfsense.parse.shell import Command, Script


def mark(call: Call, declared: dict[str, str]) -> None:
    """`declared` has the command of each check. A call that holds one gets a whole run of it."""
    script = Script(call.command)
    for check, line in declared.items():
        wanted = Script(line).working
        if wanted and all(any(_is_that(each, ran) for ran in script.working) for each in wanted):
            _mark_one(call, check, wanted, script)


def _is_that(wanted: Command, ran: Command) -> bool:
    """It may have more flags, if they leave nothing out."""
    its, given = ([word.removeprefix("./") for word in each.words] for each in (wanted, ran))
    if [word for word in given if word in its] != its or wanted.folder not in ("", ran.folder):
        return False
    only_flags = all(word.startswith("-") for word in given if word not in its)
    return its == given or (only_flags and _extent(ran) == _extent(wanted) != [])


def _extent(command: Command) -> list[tuple[object, ...]]:
    return [(run.scope, run.only, run.excludes) for run in runs_in(command)]


def _mark_one(call: Call, check: str, wanted: list[Command], script: Script) -> None:
    tools = [run.tool for command in wanted for run in runs_in(command)]
    own = [run for run in call.runs if run.tool in (tools or [wanted[-1].program])]
    marked = [run for run in own if run.check == check]
    if not marked:
        marked = [_whole_run(call, check, wanted, own, script)]
        call.runs = [run for run in call.runs if run not in own or run.check != ANY] + marked
    for run in marked:
        run.is_declared = True
        run.scope, run.only, run.excludes = [], "", False
        if call.has_exit_code and not call.failed and not script.hides_exit_code:
            run.partial = False


def _whole_run(
    call: Call, check: str, wanted: list[Command], own: list[Run], script: Script
) -> Run:
    """Its output named no such check, so its exit code must tell."""
    tool = own[0].tool if own else excerpt(" ".join(wanted[-1].words[:2]), LONGEST_TOOL)
    run = Run(check=check, tool=tool, is_task=True)
    if call.status == "pending":
        run.result = "pending"
    elif call.failed and len(script.working) == len(wanted) and not call.missing:
        is_another_check = any(each.result == "failed" and each.check != ANY for each in own)
        run.result, run.line = "unknown" if is_another_check else "failed", call.error
    elif call.has_exit_code and not call.failed and not script.hides_exit_code:
        run.result = "passed"
    run.exit_tells = not script.hides_exit_code
    return run
