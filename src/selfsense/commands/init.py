"""`selfsense init`."""

from __future__ import annotations

import shlex
import sys
from argparse import Namespace

from selfsense.base import console
from selfsense.base.console import agrees, refuse, say
from selfsense.base.libraries import BUNDLED
from selfsense.base.secret_values import MASK
from selfsense.commands.options import command, flag
from selfsense.config import harness
from selfsense.config.editing import harness_file, with_block
from selfsense.config.locate import BLOCKS
from selfsense.parse.programs import runs_in
from selfsense.parse.shell import Script
from selfsense.states import project_memory

PROPOSAL = (
    "These have been seen to pass here. `selfsense receipt --require` now takes each for the whole "
    "check, and no other command, so correct any that is not:"
)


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
    is_personal = options.user or (options.reservoir and _prefers_own_file())
    path, text = harness_file(is_personal)
    present = _blocks(text)
    lacking = [name for name in wanted if name not in present]
    proposed = "" if is_personal or "checks" in present else _checks_seen_to_pass()
    if not lacking and not proposed:
        say(f"{path} has those blocks already.")
        return
    for name in lacking:
        text = with_block(text, _bundled(f"templates/{name}.md"))
    if proposed:
        text = with_block(text, f"## {BLOCKS['checks']}\n\n{proposed}")
        lacking.append("checks")
    if not _blocks(text).issuperset(wanted + lacking):
        refuse(f"{path} ends inside a code fence or a comment; close that first.")
    console.write(path, text)
    say(f"Added to {path}: {', '.join(BLOCKS[name] for name in lacking)}.")
    if proposed:
        say(f"{PROPOSAL}\n{proposed}")


def _checks_seen_to_pass() -> str:
    """Each command without what only shaped its output."""
    lines = []
    for check, label in project_memory.read(".").worked.items():
        own = [
            each for each in Script(label).working if check in [run.check for run in runs_in(each)]
        ]
        if len(own) == 1 and MASK not in label:
            folder = f"cd {shlex.quote(own[0].folder)} && " if own[0].folder else ""
            lines.append(f"- {check}: `{folder}{shlex.join(own[0].spelled)}`\n")
    return "".join(lines)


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
