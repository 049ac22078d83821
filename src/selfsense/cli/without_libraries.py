"""The commands that a plugin can answer before `setup` has been run."""

import argparse
import json
import os

from selfsense.base.display import without_controls
from selfsense.base.repository import current_branch
from selfsense.base.user_files import Unusable
from selfsense.config.load import load
from selfsense.engine.session import Session
from selfsense.views import checks, doctor, gate, house_rules, receipt_text, restore, wip
from selfsense.views.current import changing, find_session

REFUSED = 3  # as in base/console.py, which needs the libraries
Answer = tuple[str, int]  # and the exit code


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="selfsense", add_help=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--session")
    parser.add_argument("--require")
    parser.add_argument("--from", dest="version")
    for flag in ("--off", "--json", "--markdown", "--exit-zero", "--diff", "--all"):
        parser.add_argument(flag, action="store_true")
    options, unknown = parser.parse_known_intermixed_args(words[1:])
    command = COMMANDS.get("".join(words[:1]), _needs_libraries)
    try:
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


def _rules(options: argparse.Namespace) -> Answer:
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
