"""`selfsense uninstall`."""

from typing import Annotated

import typer

from selfsense.cli.common import Yes, confirm, say
from selfsense.install import openclaw as claw
from selfsense.install.claude_code import Installation, Scope, settings_files

uninstall = typer.Typer(help="Remove selfsense from a host.", no_args_is_help=True, rich_markup_mode=None)


@uninstall.command("claude-code")
def claude_code(
    scope: Annotated[Scope | None, typer.Option(help="Default: all three.")] = None, yes: Yes = False
) -> None:
    """Remove our hooks, skills and agents, and nothing else."""
    removed = False
    for each in [scope] if scope else settings_files().values():
        plan = Installation(each)
        plan.remove_ours()
        if plan.diff() or each.value in plan.placed.scopes:
            names = plan.placed.removable(each.value)
            say("\n".join([plan.diff(), *(f"Will remove {plan.path.parent / name}" for name in names)]))
            confirm("Make these changes?", yes)
            plan.save()
            plan.placed.remove(each.value)
            removed = True
    say("Removed. `selfsense forget` deletes what was stored." if removed else "selfsense is not in these settings.")


@uninstall.command()
def openclaw(yes: Yes = False) -> None:
    """Remove the OpenClaw plugin."""
    confirm("Remove the selfsense plugin from OpenClaw?", yes)
    claw.cli("plugins", "uninstall", "selfsense", "--force")
    say("Removed. `selfsense forget` deletes what was stored.")
