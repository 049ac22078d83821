"""`selfsense rules`, with `try`, `compile` and `add`."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from selfsense.base.console import confirm, say, say_json
from selfsense.cli.session.shared import flag, offer_change, settings_for, usual
from selfsense.views import house_rules as view
from selfsense.views.compiling import Compilation
from selfsense.views.current import find_session


def arguments(parser: ArgumentParser) -> None:
    usual(parser, "--json", "--session")
    parser.set_defaults(has_subcommands=True, act=_show)
    commands = parser.add_subparsers()

    trial = commands.add_parser("try", help="Say what would happen if the agent ran a command.")
    trial.add_argument("command", metavar="COMMAND", help="It is not run.")
    trial.set_defaults(act=_try)

    compiling = commands.add_parser(
        "compile", help="Have your model turn your instruction files into rules."
    )
    flag(compiling, "--brief", "Only print the task for a model.")
    compiling.add_argument(
        "--answer", type=Path, metavar="FILE", help="A model's answer to that task."
    )
    usual(compiling, "--dry-run", "--user", "--yes")
    compiling.set_defaults(act=_compile)

    adding = commands.add_parser("add", help="Add explicit rules to HARNESS.md.")
    adding.add_argument("lines", nargs="+", metavar="RULE", help="Such as 'ask: git push'.")
    usual(adding, "--dry-run", "--user", "--yes")
    adding.set_defaults(act=_add)


def run(options: Namespace) -> None:
    """List every instruction as enforced, left to the second reader, or not checked."""
    options.act(options)


def _show(options: Namespace) -> None:
    listing = view.listing(os.getcwd(), find_session(options.session))
    if options.json:
        say_json(listing)
    else:
        say(view.as_text(listing))


def _try(options: Namespace) -> None:
    say(
        view.trial(
            options.command.strip().removeprefix("-- "),
            os.getcwd(),
            find_session(None),
            settings_for("."),
        )
    )


def _compile(options: Namespace) -> None:
    compilation = Compilation(options.user)
    if options.brief:
        say(compilation.brief())
        return
    answer = options.answer.read_text("utf-8-sig", "replace") if options.answer else None
    compilation.propose(answer, lambda text: say(text, err=True))
    say(compilation.shown())
    if compilation.after != compilation.before and not options.dry_run:
        confirm("Apply this change?", options.yes)
        say(compilation.apply())


def _add(options: Namespace) -> None:
    if not offer_change(*view.adding(options.lines, options.user), options.dry_run, options.yes):
        say("Nothing was changed.")
