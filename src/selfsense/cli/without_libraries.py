"""The commands that a plugin can answer before `setup` has been run."""

import argparse
import json
import os
import sys
from pathlib import Path

from selfsense.base import user_files
from selfsense.base.display import without_controls
from selfsense.base.repository import current_branch
from selfsense.base.user_files import Unusable
from selfsense.config.load import load
from selfsense.engine.session import Session
from selfsense.views import checks, doctor, gate, house_rules, receipt_text, restore, wip
from selfsense.views.compiling import Compilation
from selfsense.views.current import changing, find_session

REFUSED = 3  # as in base/console.py, which needs the libraries
FLAGS = "--off --json --markdown --exit-zero --diff --all --brief --dry-run --user --yes".split()
Answer = tuple[str, int]  # and the exit code


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="selfsense", add_help=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--session")
    parser.add_argument("--require")
    parser.add_argument("--from", dest="version")
    parser.add_argument("--answer")
    for flag in FLAGS:
        parser.add_argument(flag, action="store_true")
    options, unknown = parser.parse_known_intermixed_args(words[1:])
    command = COMMANDS.get("".join(words[:1]), _needs_libraries)
    try:
        if words[:2] == ["rules", "try"]:  # the flags are those of the command that is tried
            text, code = _try(words[2:])
        else:
            text, code = _needs_libraries(options) if unknown else command(options)
    except (OSError, Unusable) as error:
        text, code = f"selfsense: {error}", REFUSED
    print("\n".join(map(without_controls, text.split("\n"))))
    return 0 if options.exit_zero else code


def _needs_libraries(options: argparse.Namespace) -> Answer:
    text = (
        "selfsense: this command needs libraries that are not installed. "
        f"Run /selfsense setup to install them. These work without: {', '.join(COMMANDS)}."
    )
    return text, REFUSED


def _doctor(options: argparse.Namespace) -> Answer:
    notes = doctor.all_notes(*load("."), has_libraries=False)
    fields = doctor.fields(notes)
    return json.dumps(fields) if options.json else doctor.as_text(notes), int(
        fields["problems"] > 0
    )


def _explain(options: argparse.Namespace) -> Answer:
    session = find_session(options.session) or Session(project=".")
    return checks.explanation(session, " ".join(options.words), load(session.project)[0]), 0


def _snooze(options: argparse.Namespace) -> Answer:
    name = checks.known_name(" ".join(options.words))
    with changing(options.session) as session:
        return checks.snooze(session, name, options.off), 0


def _receipt(options: argparse.Namespace) -> Answer:
    required = gate.required_in(options.require)
    if options.all:
        data = gate.of_branch(current_branch("."), 0.0, required)
    else:
        data = gate.of_session(options.session, required)
    as_words = receipt_text.as_markdown if options.markdown else receipt_text.as_text
    return json.dumps(data) if options.json else as_words(data), int(not data["ok"])


def _restore(options: argparse.Namespace) -> Answer:
    answer = restore.answer(options.words, options.diff, options.all, options.version)
    refusals = [f"selfsense: {refusal}" for refusal in answer.refusals]
    return "\n".join(answer.lines + refusals), REFUSED if refusals else 0


def _try(words: list[str]) -> Answer:
    return house_rules.trial(" ".join(words), os.getcwd(), find_session(None), load(".")[0]), 0


def _compile(options: argparse.Namespace) -> Answer:
    compilation = Compilation(options.user)
    if options.brief:
        return compilation.brief(), 0
    answer = Path(options.answer).read_text("utf-8-sig", "replace") if options.answer else None
    compilation.propose(answer, lambda text: print(text, file=sys.stderr))
    if options.dry_run or compilation.after == compilation.before:
        return compilation.shown(), 0
    return (
        (f"{compilation.shown()}\n{compilation.apply()}", 0)
        if options.yes
        else _unconfirmed(compilation.shown())
    )


def _add(options: argparse.Namespace) -> Answer:
    path, before, after = house_rules.adding(options.words[1:], options.user)
    shown = user_files.diff(path, before, after)
    if options.dry_run or not options.yes:
        return (shown, 0) if options.dry_run else _unconfirmed(shown)
    user_files.write(path, after)
    return f"{shown}\nChanged {path}.", 0


def _unconfirmed(shown: str) -> Answer:
    return (
        f"{shown}\nselfsense: nothing was changed. To go ahead, give the command again with --yes.",
        REFUSED,
    )


def _rules(options: argparse.Namespace) -> Answer:
    if options.words == ["compile"]:
        return _compile(options)
    if options.words[:1] == ["add"] and options.words[1:]:
        return _add(options)
    if options.words:
        return _needs_libraries(options)
    listing = house_rules.listing(os.getcwd(), find_session(options.session))
    return json.dumps(listing) if options.json else house_rules.as_text(listing), 0


def _wip(options: argparse.Namespace) -> Answer:
    if options.json:
        return _needs_libraries(options)
    limits = load(".")[0].wip
    return wip.against_limit(wip.live_sessions(limits), limits.max_concurrent_sessions), 0


COMMANDS = {
    "doctor": _doctor,
    "explain": _explain,
    "snooze": _snooze,
    "receipt": _receipt,
    "restore": _restore,
    "rules": _rules,
    "wip": _wip,
}
