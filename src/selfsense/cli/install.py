"""`selfsense install`."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from selfsense.base.console import say
from selfsense.engine.session import Session
from selfsense.hosts.table import HOSTS
from selfsense.views import welcome


def _with_a_welcome(host: str, command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        command(**options)
        if not options.get("only_print") and not options.get("directory"):
            say(f"\n{welcome.text(os.getcwd(), Session(host=host), 'selfsense')}")

    return run


install = typer.Typer(
    help="Wire selfsense into a host.", no_args_is_help=True, rich_markup_mode=None
)
for each in HOSTS:
    install.command(each.NAME)(_with_a_welcome(each.NAME, each.installer().install))
