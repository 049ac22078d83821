"""`selfsense review`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base import user_files
from selfsense.base.console import confirm, say
from selfsense.cli.session.shared import (
    SESSION,
    YES,
    command,
    flag,
    option,
    settings_for,
)
from selfsense.config.editing import harness_file, with_values
from selfsense.config.harness import shown
from selfsense.views import reviewing
from selfsense.views.current import require_session


@command(
    "review",
    option(
        "action",
        "Turn it on or off for every turn, or hand its last finding to the agent.",
        nargs="?",
        choices=("on", "off", "tell"),
    ),
    flag("--brief", "Only print what would be sent."),
    SESSION,
    YES,
)
def run(options: Namespace) -> None:
    """Have your own model read the last turn, as a second reader."""
    if options.action == "tell":
        say(reviewing.hand_over(options.session))
    elif options.action:
        _switch(options.action == "on", options.yes)
    elif options.brief:
        say(reviewing.brief_of(require_session(options.session))[1].removesuffix("\n"))
    else:
        say(reviewing.read_now(require_session(options.session)))


def _switch(is_on: bool, yes: bool) -> None:
    settings = settings_for(".")
    state = "on" if is_on else "off"
    if settings.review.enabled == is_on:
        say(f"The second reader is {state} already.")
        return
    path, before = harness_file(personal=True)
    after = with_values(before, "review", {"enabled": shown(is_on)})
    if is_on:
        say(reviewing.terms(settings))
        confirm("Turn it on?", yes)
    user_files.write(path, after)
    say(f"The second reader is {state}. That is set in {path}.")
