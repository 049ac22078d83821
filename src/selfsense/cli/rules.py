"""`selfsense rules`, with `try`, `compile` and `add`."""

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import Yes, refuse, say, say_json
from selfsense.cli.common import AsJson, SessionId, harness_file, offer_change, settings_for
from selfsense.config import edit
from selfsense.house_rules import explicit
from selfsense.house_rules.rule import Reading
from selfsense.views import house_rules as view
from selfsense.views.current import find_session

rules = typer.Typer(rich_markup_mode=None)


@rules.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: AsJson = False, session: SessionId = None) -> None:
    """List the house rules in force, and the prohibitions that could not be read."""
    if context.invoked_subcommand:
        return
    listing = view.listing(str(Path.cwd()), find_session(session))
    if as_json:
        say_json(listing)
    else:
        say(view.as_text(listing))


@rules.command("try", context_settings={"ignore_unknown_options": True})
def try_command(
    words: Annotated[list[str], typer.Argument(metavar="COMMAND", help="It is not run.")],
) -> None:
    """Say what would happen if the agent ran this command."""
    say(view.trial(" ".join(words), str(Path.cwd()), find_session(None), settings_for(".")))


@rules.command("compile")
def compile_rules() -> None:
    """Print a brief from which a model can draft explicit rules for what could not be read."""
    say(view.brief(str(Path.cwd())))


@rules.command()
def add(
    lines: Annotated[list[str], typer.Argument(metavar="RULE...", help="Such as 'ask: git push'.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the change.")] = False,
    personal: Annotated[bool, typer.Option("--user", help="Change your own HARNESS.md.")] = False,
    yes: Yes = False,
) -> None:
    """Add explicit rules to HARNESS.md, after showing the change."""
    block = "## House rules\n\n" + "".join(f"- {' '.join(line.split())}\n" for line in lines)
    path, before = harness_file(personal)
    after = edit.with_block(before, block)
    _check(block, before, after)
    if not offer_change(path, before, after, dry_run, yes):
        say("Nothing was changed.")


def _check(block: str, before: str, after: str) -> None:
    new, old, both = map(_read, (block, before, after))
    if new.problems:
        refuse(new.problems[0].partition(": ")[2] + ".")
    if len(both.rules) != len(old.rules) + len(new.rules):
        refuse("HARNESS.md ends inside a code fence or a comment; close that first.")


def _read(text: str) -> Reading:
    reading = Reading()
    explicit.read(text, "HARNESS.md", reading)
    return reading
