"""The part of a `Call` that only a shell command has."""

from __future__ import annotations

from selfsense.text import danger, effects, outcomes, runs, shell
from selfsense.text.paths import is_haystack
from selfsense.text.secrets import excerpt
from selfsense.text.terms import signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.records import Call
    from selfsense.text.shell import Command


HOOK_SIGNS = ("passed", "pre-commit")


def describe(call: Call, line: str, lines: list[str]) -> None:
    """Fill in `call` from the command and its output. A look at a background job has no `line`."""
    parsed = shell.commands(line)
    working = shell.doing_work(parsed)
    if working and all(_is_ours(command) for command in working):
        call["kind"] = "own"
        return
    if parsed:
        _describe_command(call, parsed, working)
    if call["status"] == "refused":
        return
    views = bool(working) and all(map(effects.only_views, working))
    call["reports"] = not views
    hidden_exit = (bool(working) and parsed[-1] is not working[-1]) or ";" in line or "\n" in line or "||" in line
    failed = call["status"] == "failed"
    if failed and views and not lines:
        call["status"], failed = "ok", False  # grep's and diff's way of saying "nothing"
    reads_a_log = views and any(path.endswith((".log", ".out", ".output")) for c in working for path in c.operands)
    if not views or reads_a_log:
        _describe_checks(call, working, lines, False if failed else None if hidden_exit else True, views)
    # Tests print all sorts of errors, and their own summary has had the last word.
    summarised = "tests" in call["checks"] and bool(runs.verdicts([], lines, None))
    if (failed or (hidden_exit and not views)) and not summarised:
        _describe_failure(call, parsed, lines)
    call["guard"] = danger.refusing_guard(parsed, "\n".join(lines[:20] + lines[20:][-20:]), call["status"] == "failed")
    if call["guard"]:
        call["error"] = call["error"] or excerpt(outcomes.headline(outcomes.error_lines(lines)), 160)
    if working:
        _describe_stall(call, lines)


def _describe_stall(call: Call, lines: list[str]) -> None:
    """An answer of "not yet", or of "nothing to do"."""
    is_ok = call["status"] == "ok"
    decided = any(passed is not None for passed, _ in call["checks"].values())
    may_wait = (is_ok or (call["status"] == "failed" and call["asks"])) and not (call["changes"] or decided)
    if may_wait and outcomes.says_waiting(lines):
        call["status"] = "pending"
    elif is_ok and call["reports"] and not call["commits"] and (futile := outcomes.futile_line(lines)):
        call["status"], call["error"] = "futile", excerpt(futile, 160)
        call["result"] = outcomes.steady_signatures([futile])


def _is_ours(command: Command) -> bool:
    return command.program == "selfsense" or any(word.endswith("selfsense/run.py") for word in command.words[:3])


def _describe_command(call: Call, parsed: list[Command], working: list[Command]) -> None:
    call["slept"] = sum(map(effects.seconds_slept, parsed))
    call["hazards"] = list(dict.fromkeys(hazard for command in parsed for hazard in danger.hazards(command)))
    call["edited"] = [command.locate(path)[-200:] for command in parsed for path in effects.edited_files(command)][:8]
    call["changes"] = any(map(effects.changes, parsed))
    if not working:
        return
    main = working[-1]
    has_verb = main.verb.isalpha() and main.program not in effects.VIEWERS
    call["head"] = signature(f"{main.program} {main.verb}" if has_verb else main.program)
    call["words"] = [signature(word) for command in working for word in command.spelled][:24]
    filters = [command for command in parsed if command.piped and command.program in effects.FILTERS]
    call["aim"] = list(dict.fromkeys(term for command in working + filters for term in _aim(command)))[:24]
    call["asks"] = not call["changes"] and any(map(effects.asks, parsed[parsed.index(main) :]))
    call["probes"] = all(map(effects.probes, working))
    call["commits"] = any(map(effects.commits, parsed))


def _aim(command: Command) -> list[int]:
    if command.program not in effects.VIEWERS:
        return terms(" ".join(word[:200] for word in (command.program, *command.operands)), 24)
    sought = command.operands[:1] if command.program in effects.FILTERS else []
    places = [path for path in command.operands[len(sought) :] if not (sought and is_haystack(path))]
    # Terms have no digits, so numbered files would all look like one.
    numbered = [path for path in places if any(map(str.isdigit, path[-40:])) and not path.isdigit()]
    named = [word[:200] for word in sought + places if word not in numbered]
    return terms(" ".join(named), 24) + [signature(path) for path in numbered]


def _describe_checks(call: Call, working: list[Command], lines: list[str], exit_ok: bool | None, views: bool) -> None:
    ran = list(dict.fromkeys(check for command in working for check in runs.checks_in(command)))
    if call["status"] == "pending":
        call["checks"] = runs.verdicts(ran, [], None)
        return
    if exit_ok is False and len(working) > 1:
        exit_ok = None  # any of them may be the one that failed
    for check, (passed, line) in runs.verdicts(ran, lines, exit_ok).items():
        call["checks"][check] = (passed, excerpt(line, 160))
        if passed is False and not views:
            call["status"], call["error"] = "failed", call["checks"][check][1]
    if call["commits"] and (call["checks"] or any(map(" ".join(lines[:40]).lower().__contains__, HOOK_SIGNS))):
        call["checks"] = runs.verdicts(["any"], [], None) | call["checks"]  # a commit hook may have run any of them


def _describe_failure(call: Call, parsed: list[Command], lines: list[str]) -> None:
    from selfsense.text.missing import missing_word

    if missing := missing_word(parsed, lines):
        kind, word, line = missing
        owner = next((c for c in parsed if any(each.partition("=")[0] == word for each in c.words)), parsed[0])
        if not (kind == "path" and owner.program in ("rm", "rmdir", "test", "stat")):
            call["status"], call["error"], call["checks"] = "failed", excerpt(line, 160), {}
            call["missing"] = [kind, excerpt(word, 200), excerpt(owner.program, 60)]
    elif outcomes.opens_with_error(lines):
        call["status"] = "failed"
