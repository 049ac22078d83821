"""`selfsense rules`, with `try`, `compile` and `add`."""

import os
from argparse import Namespace
from pathlib import Path

from selfsense.base.console import confirm, say, say_json
from selfsense.cli.session.shared import (
    JSON,
    OF_A_CHANGE,
    SESSION,
    command,
    flag,
    offer_change,
    option,
    settings_for,
)
from selfsense.hosts.table import current_session
from selfsense.views import house_rules as view
from selfsense.views.compiling import Compilation
from selfsense.views.current import find_session


@command("rules", JSON, SESSION)
def run(options: Namespace) -> None:
    """List every instruction as enforced, left to the second reader, or not checked."""
    listing = view.listing(os.getcwd(), find_session(options.session))
    if options.json:
        say_json(listing)
    else:
        say(view.as_text(listing))


@command("rules try", option("command", "It is not run.", metavar="COMMAND"))
def run_try(options: Namespace) -> None:
    """Say what would happen if the agent ran a command."""
    say(
        view.trial(
            options.command.strip().removeprefix("-- "),
            os.getcwd(),
            find_session(None),
            settings_for("."),
        )
    )


@command(
    "rules compile",
    flag("--brief", "Only print the task for a model."),
    option("--answer", "A model's answer to that task.", type=Path, metavar="FILE"),
    *OF_A_CHANGE,
)
def run_compile(options: Namespace) -> None:
    """Have your model turn your instruction files into rules."""
    compilation = Compilation(options.user, find_session(None) if current_session() else None)
    if options.brief:
        say(compilation.brief())
        return
    answer = options.answer.read_text("utf-8-sig", "replace") if options.answer else None
    compilation.propose(answer, lambda text: say(text, err=True))
    say(compilation.shown())
    if compilation.after != compilation.before and not options.dry_run:
        confirm("Apply this change?", options.yes)
        say(compilation.apply())


@command(
    "rules add",
    option("lines", "Such as 'ask: git push'.", nargs="+", metavar="RULE"),
    *OF_A_CHANGE,
)
def run_add(options: Namespace) -> None:
    """Add explicit rules to HARNESS.md."""
    if not offer_change(*view.adding(options.lines, options.user), options.dry_run, options.yes):
        say("Nothing was changed.")
