"""An option of the commands that Typer reads, the hosts' installers among them."""

from typing import Annotated

import typer

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
