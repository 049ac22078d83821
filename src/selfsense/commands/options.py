"""What commands share: declaring one, the usual options, the settings, and offering a change."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any, Callable, Optional

from selfsense.base import console
from selfsense.base.console import confirm, say
from selfsense.config.settings import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

Option = tuple[list[str], dict[str, Any]]
Run = Callable[[Namespace], Optional[int]]
DECLARED: dict[str, tuple[Run, tuple[Option, ...]]] = {}


def command(name: str, *options: Option) -> Callable[[Run], Run]:
    """Declares `selfsense NAME`. The function's docstring is its help, and it returns the code."""
    return lambda run: DECLARED.setdefault(name, (run, options))[0]


def option(names: str, meaning: str = "", **how: Any) -> Option:
    return names.split(), {"help": meaning, **how}


def flag(names: str, meaning: str, **how: Any) -> Option:
    return option(names, meaning, action="store_true", **how)


JSON = flag("--json", "Print JSON.")
YES = flag("--yes -y", "Do not ask.")
REVIEW = flag("--review", "Also have your model read each turn that did some work.")
EXIT_ZERO = flag("--exit-zero", "Exit 0 whatever is found; for skills.")
SESSION = option("--session", "A session's id, or its start. Default: the current one.")
OF_A_CHANGE = (
    flag("--dry-run", "Only show the change."),
    flag("--user", "Change your own HARNESS.md, not the project's."),
    YES,
)


def existing(written: str) -> Path:
    if not Path(written).exists():
        raise ArgumentTypeError(f"{written} does not exist.")
    return Path(written)


def settings_for(project: str) -> Settings:
    """As the hooks read them."""
    settings, problems = load(project)
    for problem in problems:
        say(f"selfsense: {problem}", err=True)
    return settings


def offer_change(path: Path, before: str, after: str, dry_run: bool, yes: bool) -> bool:
    """Shows the change, and makes it once they agree. False after a dry run."""
    say(console.diff(path, before, after))
    if dry_run:
        return False
    confirm("Apply this change?", yes)
    console.write(path, after)
    say(f"Changed {path}.")
    return True


TRANSCRIPTS = option(
    "paths",
    "Transcripts, or folders of them. Default: the hosts' own.",
    nargs="*",
    type=Path,
    metavar="FILE|DIR",
)
