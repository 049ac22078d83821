"""`selfsense uninstall`."""

import typer

from selfsense.hosts.table import HOSTS

uninstall = typer.Typer(
    help="Remove selfsense from a host.", no_args_is_help=True, rich_markup_mode=None
)
for host in HOSTS:
    uninstall.command(host.NAME)(host.installer().uninstall)
