"""`selfsense goal`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import say
from selfsense.cli.session.shared import (
    SESSION,
    command,
    option,
)
from selfsense.states.attention_drift import Work
from selfsense.views.current import changing, require_session


@command("goal", option("text", "A new goal.", nargs="*"), SESSION)
def run(options: Namespace) -> None:
    """Show the request that selfsense takes for the goal, or set it."""
    if not options.text:
        say(require_session(options.session).facts.request.goal or "No goal yet.")
        return
    with changing(options.session) as current:
        current.facts.request.set_goal(" ".join(options.text))
        Work.of(current.facts).unrelated_edits = []
    say(f"The goal is now: {current.facts.request.goal}")
