"""What those commands share: their usual options, the settings, and offering a change."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selfsense.base import user_files
from selfsense.base.console import confirm, say
from selfsense.config.settings import load

if TYPE_CHECKING:
    from argparse import ArgumentParser
    from pathlib import Path

    from selfsense.config.schema import Settings

USUAL = {
    "--json": "Print JSON.",
    "--exit-zero": "Exit 0 whatever is found; for skills.",
    "--dry-run": "Only show the change.",
    "--user": "Change your own HARNESS.md, not the project's.",
}


def usual(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        if name == "--session":
            parser.add_argument(
                name, help="A session's id, or its start. Default: the current one."
            )
        elif name == "--yes":
            parser.add_argument(name, "-y", action="store_true", help="Do not ask.")
        else:
            flag(parser, name, USUAL[name])


def flag(parser: ArgumentParser, name: str, meaning: str) -> None:
    parser.add_argument(name, action="store_true", help=meaning)


def settings_for(project: str) -> Settings:
    """As the hooks read them."""
    settings, problems = load(project)
    for problem in problems:
        say(f"selfsense: {problem}", err=True)
    return settings


def offer_change(path: Path, before: str, after: str, dry_run: bool, yes: bool) -> bool:
    """Shows the change, and makes it once they agree. False after a dry run."""
    say(user_files.diff(path, before, after))
    if dry_run:
        return False
    confirm("Apply this change?", yes)
    user_files.write(path, after)
    say(f"Changed {path}.")
    return True
