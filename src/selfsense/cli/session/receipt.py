"""`selfsense receipt`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from selfsense.base import libraries
from selfsense.base.console import refuse, say, say_json
from selfsense.cli.session.shared import flag, usual
from selfsense.views import gate, receipt_text
from selfsense.workspace.checkouts import current_branch


def arguments(parser: ArgumentParser) -> None:
    usual(parser, "--json", "--session", "--exit-zero")
    flag(parser, "--markdown", "Print Markdown, for a pull request.")
    flag(parser, "--all", "Cover every session of this project on this branch.")
    parser.add_argument(
        "--require",
        metavar="tests,lint",
        help="Fail unless these passed on the files as they are now.",
    )


def run(options: Namespace) -> int:
    """Show what the session changed and ran. Exits 1 if a serious finding is open."""
    if options.json and options.markdown:
        refuse("give --json or --markdown, not both.")
    required = gate.required_in(options.require)
    if options.all:
        data = gate.of_branch(current_branch("."), _branch_created(), required)
    else:
        data = gate.of_session(options.session, required)
    if options.json:
        say_json(data)
    else:
        say(receipt_text.as_markdown(data) if options.markdown else receipt_text.as_text(data))
    return int(not data["ok"])


def _branch_created() -> float:
    """An earlier branch may have had the same name. 0 if its reflog does not go back so far."""
    if not libraries.here():
        return 0.0
    os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # or importing it fails where there is no git
    import git

    try:
        first = git.Repo(".", search_parent_directories=True).active_branch.log()[0]
    except (git.GitError, TypeError, ValueError, IndexError, OSError):
        return 0.0
    return float(first.time[0]) if first.message.startswith("branch: Created") else 0.0
