"""The part of a `Call` that only a shell command has."""

from __future__ import annotations

from selfsense.base.lists import contains_any, distinct
from selfsense.base.secrets import excerpt
from selfsense.model.call import Missing, Verdict
from selfsense.model.edit import Edit
from selfsense.readers.output import errors, refusals, runners
from selfsense.readers.paths import is_code_folder
from selfsense.readers.shell import effects, hazards
from selfsense.readers.shell.command import Script
from selfsense.readers.terms import signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call
    from selfsense.readers.shell.command import Command

COMMIT_HOOK_SIGNS = ("passed", "pre-commit")
COMMIT_HOOK_LINES = 40
LOG_ENDINGS = (".log", ".out", ".output")
# These are often run on a path to learn whether it exists.
TOLERATE_MISSING_PATHS = ("rm", "rmdir", "test", "stat")
MOST_WORDS = 24
MOST_EDITS = 8
LONGEST_WORD = 200
LONGEST_PROGRAM = 60
LONGEST_FILE_NAME = 40


def describe(call: Call, text: str, lines: list[str]) -> None:
    """Fill in `call` from the command and its output. A look at a background job has no `text`."""
    script = Script(text)
    if script.working and all(map(_is_ours, script.working)):
        call.kind = "own"
        return
    if script.commands:
        _describe_effects(call, script)
    if script.working:
        _describe_subject(call, script)
    if call.status != "refused":
        _describe_output(call, script, lines)


def _is_ours(command: Command) -> bool:
    opening = command.words[:3]
    return command.program == "selfsense" or any(w.endswith("selfsense/run.py") for w in opening)


def _describe_effects(call: Call, script: Script) -> None:
    edits = []
    for command in script.commands:
        call.seconds_slept += effects.seconds_slept(command)
        call.hazards = distinct(call.hazards + hazards.hazards(command))
        for path in effects.edited_files(command):
            edits.append(Edit(path=command.locate(path)[-LONGEST_WORD:]))
    call.edits = edits[:MOST_EDITS]
    call.changes = any(map(effects.changes, script.commands))


def _describe_subject(call: Call, script: Script) -> None:
    main = script.working[-1]
    call.program = signature(_program_and_verb(main))
    words = [word for command in script.working for word in command.spelled]
    call.words = list(map(signature, words[:MOST_WORDS]))
    directed = script.working + list(filter(effects.is_filter, script.commands))
    call.subject = distinct(term for each in directed for term in _subject(each))[:MOST_WORDS]
    from_main_on = script.commands[script.commands.index(main) :]
    call.is_query = not call.changes and any(map(effects.is_query, from_main_on))
    call.is_probe = all(map(effects.is_probe, script.working))
    call.commits = any(map(effects.commits, script.commands))


def _program_and_verb(command: Command) -> str:
    if command.verb.isalpha() and command.program not in effects.VIEWERS:
        return f"{command.program} {command.verb}"
    return command.program


def _subject(command: Command) -> list[int]:
    if command.program not in effects.VIEWERS:
        return _terms_of([command.program, *command.operands])
    words = command.operands
    if command.program in effects.FILTERS:
        words = words[:1] + [place for place in words[1:] if not is_code_folder(place)]
        places = words[1:]
    else:
        places = words
    # Terms have no digits, so numbered files would all look like one.
    numbered = list(filter(_is_numbered_file, places))
    named = [word for word in words if word not in numbered]
    return _terms_of(named) + list(map(signature, numbered))


def _terms_of(words: list[str]) -> list[int]:
    return terms(" ".join(word[:LONGEST_WORD] for word in words), MOST_WORDS)


def _is_numbered_file(path: str) -> bool:
    return any(map(str.isdigit, path[-LONGEST_FILE_NAME:])) and not path.isdigit()


def _describe_output(call: Call, script: Script, lines: list[str]) -> None:
    call.own_output = not script.working or not all(map(effects.only_views, script.working))
    if call.failed and not call.own_output and not lines:
        call.status = "ok"  # this is how grep and diff say "nothing"
    may_have_failed = call.failed or (script.hides_exit_code and call.own_output)
    if call.own_output or _reads_a_log(script):
        _describe_checks(call, script, lines)
    if may_have_failed and not _has_test_summary(call, lines):
        _describe_failure(call, script, lines)
    _describe_refusal(call, script, lines)
    if script.working:
        _describe_stall(call, lines)


def _reads_a_log(script: Script) -> bool:
    operands = [word for command in script.working for word in command.operands]
    return any(word.endswith(LOG_ENDINGS) for word in operands)


def _has_test_summary(call: Call, lines: list[str]) -> bool:
    """Tests print all sorts of errors, and their own summary has the last word."""
    return "tests" in call.verdicts and bool(runners.verdicts([], lines, None))


def _describe_checks(call: Call, script: Script, lines: list[str]) -> None:
    ran = distinct(check for command in script.working for check in runners.checks_in(command))
    if call.status == "pending":
        call.verdicts = {check: Verdict() for check in runners.verdicts(ran, [], None)}
        return
    for check, (passed, line) in runners.verdicts(ran, lines, _exit_ok(call, script)).items():
        call.verdicts[check] = Verdict(passed=passed, line=errors.excerpt_line(line))
        if passed is False and call.own_output:
            call.status = "failed"
            call.error = call.verdicts[check].line
    if _ran_commit_hooks(call, lines):
        call.verdicts = {check: Verdict() for check in runners.CHECKS} | call.verdicts


def _exit_ok(call: Call, script: Script) -> bool | None:
    """What the exit code says of the check, if anything."""
    if call.failed:
        return False if len(script.working) <= 1 else None  # any of several may have failed
    return None if script.hides_exit_code else True


def _ran_commit_hooks(call: Call, lines: list[str]) -> bool:
    if not call.commits:
        return False
    opening = " ".join(lines[:COMMIT_HOOK_LINES]).lower()
    return bool(call.verdicts) or contains_any(opening, COMMIT_HOOK_SIGNS)


def _describe_failure(call: Call, script: Script, lines: list[str]) -> None:
    from selfsense.readers.output.missing import missing_word

    found = missing_word(script.commands, lines)
    if found is None:
        if errors.opens_with_error(lines):
            call.status = "failed"
        return
    missing, line = found
    program = _program_given(missing.word, script)
    if missing.kind == "path" and program in TOLERATE_MISSING_PATHS:
        return
    call.status = "failed"
    call.error = errors.excerpt_line(line)
    call.verdicts = {}
    call.missing = Missing(
        kind=missing.kind,
        word=excerpt(missing.word, LONGEST_WORD),
        program=excerpt(program, LONGEST_PROGRAM),
    )


def _program_given(word: str, script: Script) -> str:
    for command in script.commands:
        if any(each.partition("=")[0] == word for each in command.words):
            return command.program
    return script.commands[0].program


def _describe_refusal(call: Call, script: Script, lines: list[str]) -> None:
    call.refused_by = refusals.refusing_guard(script.commands, lines, call.failed)
    if call.refused_by and not call.error:
        call.error = errors.excerpt_line(errors.headline(errors.error_lines(lines)))


def _describe_stall(call: Call, lines: list[str]) -> None:
    """An answer of "not yet", or of "nothing to do"."""
    if _may_be_waiting(call) and errors.says_waiting(lines):
        call.status = "pending"
        return
    if call.status != "ok" or not call.own_output or call.commits:
        return
    if line := errors.futile_line(lines):
        call.status = "futile"
        call.error = errors.excerpt_line(line)
        call.result = errors.steady_signatures([line])


def _may_be_waiting(call: Call) -> bool:
    is_decided = any(verdict.passed is not None for verdict in call.verdicts.values())
    if call.changes or is_decided:
        return False
    return call.status == "ok" or (call.failed and call.is_query)
