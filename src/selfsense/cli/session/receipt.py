"""`selfsense receipt`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import refuse, say, say_json
from selfsense.cli.session.shared import (
    EXIT_ZERO,
    JSON,
    SESSION,
    command,
    flag,
    option,
)
from selfsense.views import gate, receipt_text
from selfsense.workspace.checkouts import created_at, current_branch


@command(
    "receipt",
    flag("--markdown", "Print Markdown, for a pull request."),
    flag("--all", "Cover every session of this project on this branch."),
    option(
        "--require", "Fail unless these passed on the files as they are now.", metavar="tests,lint"
    ),
    JSON,
    SESSION,
    EXIT_ZERO,
)
def run(options: Namespace) -> int:
    """Show what the session changed and ran. Exits 1 if a serious finding is open."""
    if options.json and options.markdown:
        refuse("give --json or --markdown, not both.")
    required = gate.required_in(options.require)
    if options.all:
        branch = current_branch(".")
        data = gate.of_branch(branch, created_at(".", branch), required)
    else:
        data = gate.of_session(options.session, required)
    if options.json:
        say_json(data)
    else:
        say(receipt_text.as_markdown(data) if options.markdown else receipt_text.as_text(data))
    return int(not data["ok"])
