"""Talking to the person at a terminal. It needs the libraries, so hooks do not use it."""

import json
import sys
from typing import Annotated, Any, NoReturn

import typer

from selfsense.base.display import without_controls

REFUSED = 3  # exit codes 1 and 2 report findings

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


def say(text: str = "", err: bool = False) -> None:
    """Print, keeping the layout and nothing else that a terminal would act on."""
    safe = "\n".join(map(without_controls, text.split("\n")))
    print(safe, file=sys.stderr if err else sys.stdout)


def say_json(value: Any) -> None:
    print(json.dumps(value))


def refuse(reason: str) -> NoReturn:
    say(f"selfsense: {reason}", err=True)
    raise typer.Exit(REFUSED)


def confirm(question: str, yes: bool, err: bool = False) -> None:
    if not yes and not agrees(question, err):
        refuse("nothing was changed. To go ahead, give the command again with --yes.")


def agrees(question: str, err: bool = False) -> bool:
    try:
        return typer.confirm(question, err=err)
    except typer.Abort:
        return False
