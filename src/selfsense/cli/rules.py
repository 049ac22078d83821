"""`selfsense rules`, with `try`, `compile` and `add`."""

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import Yes, confirm, say, say_json
from selfsense.cli.common import AsJson, SessionId, offer_change, settings_for
from selfsense.views import house_rules as view
from selfsense.views.compiling import Compilation
from selfsense.views.current import find_session

rules = typer.Typer(rich_markup_mode=None)
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show the change.")]
Personal = Annotated[bool, typer.Option("--user", help="Change your own HARNESS.md.")]


@rules.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: AsJson = False, session: SessionId = None) -> None:
    """List every instruction as enforced, left to the second reader, or not checked."""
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
def compile_rules(
    dry_run: DryRun = False,
    personal: Personal = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="Only print the task for a model.")
    ] = False,
    answer: Annotated[
        typer.FileText | None,
        typer.Option(
            metavar="FILE",
            encoding="utf-8-sig",
            errors="replace",
            help="A model's answer to that task.",
        ),
    ] = None,
    yes: Yes = False,
) -> None:
    """Have your model turn your instruction files into rules, and show the change."""
    compilation = Compilation(personal)
    if brief:
        say(compilation.brief())
        return
    compilation.propose(answer.read() if answer else None, lambda text: say(text, err=True))
    say(compilation.shown())
    if compilation.after != compilation.before and not dry_run:
        confirm("Apply this change?", yes)
        say(compilation.apply())


@rules.command()
def add(
    lines: Annotated[list[str], typer.Argument(metavar="RULE...", help="Such as 'ask: git push'.")],
    dry_run: DryRun = False,
    personal: Personal = False,
    yes: Yes = False,
) -> None:
    """Add explicit rules to HARNESS.md, after showing the change."""
    if not offer_change(*view.adding(lines, personal), dry_run, yes):
        say("Nothing was changed.")
