"""The part of a `Call` that only a shell command has."""

from __future__ import annotations

from selfsense.base.lists import distinct
from selfsense.base.masking import excerpt
from selfsense.parse import effects, errors, hazards
from selfsense.parse.acts import acts_of, refusal_in
from selfsense.parse.call import Call, Missing, Refusal
from selfsense.parse.effects import edits_by
from selfsense.parse.errors import missing_word
from selfsense.parse.paths import is_code_folder
from selfsense.parse.programs import is_opaque, may_be_a_check, writes_of_script
from selfsense.parse.runs import runs_of
from selfsense.parse.shell import Command, Script, has_background
from selfsense.parse.terms import signature, terms

LOG_ENDINGS = (".log", ".out", ".output")
# These are often run on a path to learn whether it exists.
TOLERATE_MISSING_PATHS = ("rm", "rmdir", "test", "stat")
MOST_WORDS = 24
LONGEST_WORD = 200
LONGEST_PROGRAM = 60
LONGEST_FILE_NAME = 40


def describe(call: Call, text: str, lines: list[str]) -> None:
    """Fill in `call` from the command and its output. A look at a background job has no `text`."""
    script = Script(text)
    if script.working and all(map(_is_ours, script.working)):
        call.kind = "own"
        return
    call.command = text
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
        edits += edits_by(command, script.text)
    call.edits = edits
    call.is_too_long |= script.is_too_long
    call.hazards = hazards.in_script(script)
    call.changes = any(map(effects.changes, script.commands))
    call.writes = writes_of_script(script)
    call.opaque = any(map(is_opaque, script.working))
    call.may_check = call.opaque and any(
        may_be_a_check(each, script.text) for each in script.working
    )
    call.looks_remotely = any(map(effects.looks_at_remote_checks, script.working))
    call.is_left_running = bool(call.job) or has_background(script.text)
    call.moves_tree = any(map(effects.moves_tree, script.working))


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
    if script.working:
        call.own_output = not all(map(effects.only_views, script.working))
    if call.failed and not call.own_output and not lines:
        call.status = "ok"  # this is how grep and diff say "nothing"
    _describe_result(call, script, lines)
    call.acts = acts_of(call, script, lines)
    call.refusal = refusal_in(call, script, lines)
    if call.refusal:
        _note_refusal(call, call.refusal)
    if script.working:
        _describe_stall(call, lines)


def _describe_result(call: Call, script: Script, lines: list[str]) -> None:
    may_have_failed = call.failed or (script.hides_exit_code and call.own_output)
    if call.own_output or call.job or _reads_a_log(script):
        _describe_runs(call, script, lines)
    # Tests print all sorts of errors, and their own summary has the last word.
    if may_have_failed and not any(run.tests for run in call.runs):
        _describe_failure(call, script, lines)


def _reads_a_log(script: Script) -> bool:
    operands = [word for command in script.working for word in command.operands]
    return any(word.endswith(LOG_ENDINGS) for word in operands)


def _describe_runs(call: Call, script: Script, lines: list[str]) -> None:
    call.runs = runs_of(call, script, lines)
    for run in call.runs:
        if run.result == "failed" and call.own_output:
            call.status = "failed"
            call.error = run.line


def _describe_failure(call: Call, script: Script, lines: list[str]) -> None:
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
    # A runner that never started has no result.
    call.runs = [run for run in call.runs if run.result == "passed" and missing.kind == "program"]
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


def _note_refusal(call: Call, refusal: Refusal) -> None:
    call.error = call.error or refusal.said
    for run in call.runs if refusal.guard == "hook" else []:
        run.hook_of = refusal.verb
    for act in call.acts:
        if act.kind == refusal.verb and act.worked is None:
            act.worked, act.line = False, refusal.said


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
    is_decided = any(run.result in ("passed", "failed") for run in call.runs)
    if call.changes or is_decided:
        return False
    return call.status == "ok" or (call.failed and call.is_query)
