"""`selfsense init`."""

from __future__ import annotations

import sys
from argparse import Namespace

from selfsense.base import console
from selfsense.base.console import agrees, refuse, say
from selfsense.base.libraries import BUNDLED
from selfsense.commands.options import command, flag
from selfsense.config import harness
from selfsense.config.editing import harness_file, with_block
from selfsense.config.locate import BLOCKS


@command(
    "init",
    flag("--reservoir", "Opt in to the cognitive reservoir."),
    flag("--wip", "Opt in to the WIP warden."),
    flag("--user", "Write your own HARNESS.md, not the project's."),
    flag("--example", "Only print every key, with its default."),
)
def run(options: Namespace) -> None:
    """Add the blocks that HARNESS.md lacks. Nothing in it is overwritten."""
    if options.example:
        say(_bundled("HARNESS.example.md"))
        return
    wanted = ["states", "senses", *(name for name in ("reservoir", "wip") if vars(options)[name])]
    path, text = harness_file(options.user or (options.reservoir and _prefers_own_file()))
    present = _blocks(text)
    lacking = [name for name in wanted if name not in present]
    if not lacking:
        say(f"{path} has those blocks already.")
        return
    for name in lacking:
        text = with_block(text, _bundled(f"templates/{name}.md"))
    if not _blocks(text).issuperset(wanted):
        refuse(f"{path} ends inside a code fence or a comment; close that first.")
    console.write(path, text)
    say(f"Added to {path}: {', '.join(BLOCKS[name] for name in lacking)}.")


def _prefers_own_file() -> bool:
    say("The reservoir's block is personal. In the project's file, it opts in your teammates too.")
    if sys.stdin.isatty():
        return agrees("Write your own HARNESS.md instead?")
    say("To keep it to yourself, use `selfsense init --reservoir --user`.")
    return False


def _bundled(name: str) -> str:
    return (BUNDLED / name).read_text(encoding="utf-8")


def _blocks(text: str) -> set[str]:
    return {section.name for section in harness.sections(text)}
