"""`selfsense install`."""

import typer

from selfsense.hosts.table import HOSTS

install = typer.Typer(
    help="Wire selfsense into a host.", no_args_is_help=True, rich_markup_mode=None
)
for host in HOSTS:
    install.command(host.NAME)(host.installer().install)
