"""The runs in one shell call: what its command says was run, joined to what its output reports."""

from __future__ import annotations

from selfsense.base.lists import contains_any, pairwise
from selfsense.parse import errors
from selfsense.parse.call import Call, Run
from selfsense.parse.paths import COMPILED
from selfsense.parse.programs import SILENT_WHEN_CLEAN, runs_in, writes_of_command
from selfsense.parse.shell import Command, Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.parse.runners import Output
MOST_RUNS = 8
CUTTING_FILTERS = ("head", "grep", "egrep", "rg", "sed", "awk", "wc")
SHOWING_FILTERS = ("head", "tail", "cat", "tee")
COUNTING_FLAGS = ("-A", "-B", "-C", "-m")  # of grep and rg
FAILURE_WORDS = ("err", "fail", "pass", "ok", "warn", "test", "issue", "found")
RECURSIVE_FLAGS = frozenset(("-r", "--recursive", "--workspaces", "-ws", "--continue"))
NEVER_FINISHED = ("Command timed out", "Terminated", "Killed", "signal: killed", "Interrupted by")
# These show what ran elsewhere.
REMOTE_PROGRAMS = ("gh", "glab", "curl", "kubectl")
COMMIT_HOOK_SIGNS = ("passed", "pre-commit", "lint-staged", "husky", "lefthook")


def runs_of(call: Call, script: Script, lines: list[str]) -> list[Run]:
    runs = _declared(script)
    if call.status == "pending" and call.kind == "shell":
        return [run if run.result == "empty" else run.replace(result="pending") for run in runs]
    if not runs and not _may_report(call, script):
        return []
    return _with_results(runs, call, script, lines)


def _with_results(runs: list[Run], call: Call, script: Script, lines: list[str]) -> list[Run]:
    from selfsense.parse.runners import Output

    output = Output(lines)
    runs += _join(runs, output.results(_languages(runs)), call, script)
    for run in runs:
        _settle(run, call, script, output, runs)
        if run.result == "failed":
            _describe_failure(run, output)
    if call.commits and not call.failed and contains_any(output.text.lower(), COMMIT_HOOK_SIGNS):
        runs = [Run(tool="a commit hook", is_task=True), *runs]
    return runs[:MOST_RUNS]


def _declared(script: Script) -> list[Run]:
    runs: list[Run] = []
    is_stashed = False
    for command in script.working:
        if len(runs) >= MOST_RUNS:
            break
        if command.program == "git" and command.verb == "stash":
            is_stashed = not contains_any(" ".join(command.operands), ("pop", "apply", "list"))
        for run in runs_in(command):
            run.on_other_code = is_stashed or command.folder.startswith("/tmp")
            run.exit_tells = _exit_tells(command, script)
            later = script.commands[script.commands.index(command) + 1 :]
            run.is_followed = any(
                writes_of_command(each) in ("generated", "anything") for each in later
            )
            _note_filters(run, command, script)
            runs.append(run)
    return runs


def _exit_tells(command: Command, script: Script) -> bool:
    """Whether an exit code of 0 means that this command passed."""
    after = script.commands[script.commands.index(command) + 1 :]
    if not after:
        return True
    return not any(each.piped for each in after[:1]) and not script.goes_on_after_failure


def _filters_after(command: Command, script: Script) -> list[Command]:
    filters = []
    for each in script.commands[script.commands.index(command) + 1 :]:
        if not each.piped:
            break
        filters.append(each)
    return filters


def _note_filters(run: Run, command: Command, script: Script) -> None:
    filters = _filters_after(command, script)
    run.partial = any(each.program in CUTTING_FILTERS for each in filters)
    if filters and not RECURSIVE_FLAGS.isdisjoint(command.args):
        run.partial = True  # each project has a summary of its own
    for each in filters:
        # Searching the output for one file shows nothing about the others.
        is_search = each.program in ("grep", "egrep", "rg") and not each.has_flag("v")
        if is_search and not contains_any((sought := _sought_by(each)).lower(), FAILURE_WORDS):
            run.only = run.only or errors.excerpt_line(sought)


def _sought_by(search: Command) -> str:
    counts = [after for flag, after in pairwise(search.args) if flag in COUNTING_FLAGS]
    return next((word for word in search.operands if word not in counts), "")


def _may_report(call: Call, script: Script) -> bool:
    """A command that we do not know may still print a runner's summary."""
    if any(command.program in REMOTE_PROGRAMS for command in script.working):
        return False
    return call.opaque or bool(call.job) or not call.own_output


def _languages(runs: list[Run]) -> set[str]:
    """Those to which the output must belong; none if a task could run anything."""
    if any(run.is_task for run in runs):
        return set()
    return {run.language for run in runs}


def _join(declared: list[Run], results: list[Run], call: Call, script: Script) -> list[Run]:
    """Give each result to the run that it is about. Returns those that are runs of their own."""
    others = []
    for result in sorted(results, key=lambda each: not each.check):
        owners = _owners(result, declared)
        for run in owners:
            _take(run, result, is_shared=len(owners) > 1)
        if not owners and _stands_alone(result, declared, call):
            others.append(_inner_run(result, declared, script))
    return others


def _owners(result: Run, declared: list[Run]) -> list[Run]:
    fitting = [run for run in declared if run.is_task or result.language in ("", run.language)]
    same_check = [run for run in fitting if run.check == result.check]
    if result.check:
        return same_check
    # A compiler's error fails whichever run met it.
    undecided = [run for run in fitting if run.result == "unknown"]
    if result.result == "failed" and len(fitting) == 1 and fitting[0].result == "empty":
        return fitting
    return undecided[:1]


def _take(run: Run, result: Run, is_shared: bool) -> None:
    if is_shared and result.result == "failed":
        run.line = result.line
        run.partial = True  # one of them failed, and we cannot tell which
        return
    if run.result == "failed" or (
        run.result == "empty" and result.result == "passed" and not result.tests
    ):
        return
    run.result = result.result
    run.line = result.line
    run.tests = 0 if is_shared else result.tests
    run.failures = result.failures
    run.was_stopped = result.was_stopped
    run.language = result.language or run.language


def _stands_alone(result: Run, declared: list[Run], call: Call) -> bool:
    if not result.check or result.result == "empty":
        return False
    if declared:
        # Tests print errors on purpose, and a test runner is no linter.
        return any(run.is_task for run in declared)
    return result.check == "tests" or call.commits or bool(call.job)


def _inner_run(result: Run, declared: list[Run], script: Script) -> Run:
    """A run that a task, a script or a hook made."""
    outer = next((run for run in declared if run.is_task), None)
    if outer is None:
        program = "".join(command.program for command in script.working[-1:])
        return result.replace(tool=result.tool or program, is_task=True, partial=True)
    return outer.replace(
        check=result.check,
        language=result.language,
        result=result.result,
        line=result.line,
        tests=result.tests,
        failures=result.failures,
    )


def _settle(run: Run, call: Call, script: Script, output: Output, runs: list[Run]) -> None:
    if run.was_stopped and run.result != "failed":
        run.result = "pending"  # it did not finish
    elif run.result == "unknown":
        _settle_by_exit(run, call, script, output, runs)
    elif _only_looks_failed(run, call):
        run.result = "passed"
        run.line = ""
    elif run.result == "empty" and _may_hide_other_suites(run, script):
        run.result = "unknown"
    elif run.result == "passed":
        _doubt_pass(run, call, output, runs, len(script.working) == 1)


def _describe_failure(run: Run, output: Output) -> None:
    run.failing = output.failing_tests() if run.check == "tests" else []
    run.files = output.failing_files()
    if run.check in ("tests", "lint"):
        run.values = output.failing_values() if run.check == "tests" else output.failing_rules()
    run.line = run.line or errors.excerpt_line(errors.headline(errors.error_lines(output.lines)))


def _may_hide_other_suites(run: Run, script: Script) -> bool:
    """Go and Cargo report on each package, and it is usual for some to have no tests."""
    is_filtered = any(command.piped for command in script.commands)
    return is_filtered and run.language in ("go", "rust") and not run.only


def _doubt_pass(run: Run, call: Call, output: Output, runs: list[Run], is_alone: bool) -> None:
    """A command that failed for a reason that we did not see may have failed in this run."""
    is_explained = any(other.result == "failed" for other in runs)
    # A linter may count no error and still fail, as it does past a limit on warnings.
    if run.check == "lint" and call.failed and run.exit_tells and len(runs) == 1 and is_alone:
        run.result = "failed"
    elif (call.failed or output.task_failure()) and not is_explained:
        run.partial = True
    if run.exit_tells and not call.failed:
        run.partial = False


def _settle_by_exit(run: Run, call: Call, script: Script, output: Output, runs: list[Run]) -> None:
    if contains_any(output.text, NEVER_FINISHED):
        return
    if run.exit_tells and not call.failed:
        has_no_script = "--if-present" in script.text and not output.lines
        run.result = "empty" if has_no_script else "passed"
    elif _is_to_blame(run, call, script, output, runs):
        run.result = "failed"
    elif _passed_in_silence(run, script, output):
        run.result = "passed"


def _is_to_blame(run: Run, call: Call, script: Script, output: Output, runs: list[Run]) -> bool:
    inner = [other for other in runs if other is not run and other.tool == run.tool]
    if any(other.result == "failed" for other in inner):
        return run.check != "tests"  # a test task that stops at lint has failed no test
    if run.is_task and output.task_failure():
        return len({other.tool for other in runs if other.is_task}) == 1
    return call.failed and run.exit_tells and _others_have_passed(run, script, runs)


def _others_have_passed(run: Run, script: Script, runs: list[Run]) -> bool:
    """In `a && b`, the last one failed if all the others have reported a pass."""
    passes = sum(other.result == "passed" for other in runs)
    return len(script.working) == 1 or (run is runs[-1] and passes == len(script.working) - 1)


def _passed_in_silence(run: Run, script: Script, output: Output) -> bool:
    filters = [command.program for command in script.commands if command.piped]
    is_shown = not any(command.writes for command in script.commands)
    if output.lines or not is_shown or any(each not in SHOWING_FILTERS for each in filters):
        return False
    run.partial = False
    return run.tool in SILENT_WHEN_CLEAN or (run.check != "tests" and run.language in COMPILED)


def _only_looks_failed(run: Run, call: Call) -> bool:
    return run.result == "failed" and run.exit_tells and not call.failed and not run.failures
