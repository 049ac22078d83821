"""Talking to the person at a terminal."""

import json
import sys
from typing import Any, NoReturn

from selfsense.base.display import without_controls

REFUSED = 3  # exit codes 1 and 2 report findings


def say(text: str = "", err: bool = False) -> None:
    """Print, keeping the layout and nothing else that a terminal would act on."""
    safe = "\n".join(map(without_controls, text.split("\n")))
    print(safe, file=sys.stderr if err else sys.stdout, flush=True)


def say_json(value: Any) -> None:
    print(json.dumps(value))


def refuse(reason: str) -> NoReturn:
    say(f"selfsense: {reason}", err=True)
    sys.exit(REFUSED)


def confirm(question: str, yes: bool, err: bool = False) -> None:
    if not yes and not agrees(question, err):
        refuse("nothing was changed. To go ahead, give the command again with --yes.")


def agrees(question: str, err: bool = False) -> bool:
    print(f"{question} [y/N]: ", end="", file=sys.stderr if err else sys.stdout, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
