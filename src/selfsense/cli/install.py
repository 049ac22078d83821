"""`selfsense install`."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from selfsense import libraries
from selfsense.cli.common import Yes, agrees, confirm, say
from selfsense.install import openclaw as claw
from selfsense.install import wiring
from selfsense.install.claude_code import Installation, Scope
from selfsense.system import folder

install = typer.Typer(help="Wire selfsense into a host.", no_args_is_help=True, rich_markup_mode=None)


@install.command("claude-code")
def claude_code(
    scope: Annotated[Scope, typer.Option(help="Whose settings to change.")] = Scope.user,
    only_print: Annotated[bool, typer.Option("--print", help="Print the merged settings, and change nothing.")] = False,
    statusline: Annotated[bool | None, typer.Option(help="Add the status line, unless you have one.")] = None,
    yes: Yes = False,
) -> None:
    """Merge the hooks into settings.json, and place the skills and agents."""
    plan = Installation(scope)
    plan.add_hooks()
    if not plan.their_status_line():
        ask = (
            statusline is None and not yes and not only_print and sys.stdin.isatty() and "statusLine" not in plan.before
        )
        if statusline or "statusLine" in plan.before or (ask and agrees("Show selfsense in the status line too?")):
            plan.add_status_line()
    if only_print:
        return print(json.dumps(plan.after, indent=2))
    outdated = plan.placed.outdated(plan.files)
    for name in plan.placed.theirs(plan.files):
        say(f"Leaving {plan.path.parent / name} as it is: it is yours.")
    if not plan.diff() and not outdated:
        say(f"Already installed in {plan.path}; nothing to change.")
    else:
        say("\n".join([plan.diff(), *(f"Will write {plan.path.parent / name}" for name in outdated)]))
        confirm("Make these changes?", yes)
        backup = plan.save()
        plan.placed.place(scope.value, plan.files)
        libraries.record(sys.executable)
        say(
            "Installed. New sessions have the hooks; `selfsense doctor` checks them."
            + f" Backup: {backup}" * bool(backup)
        )
    return _offer_status_line(plan)


def _offer_status_line(plan: Installation) -> None:
    if wiring.is_ours(plan.after.get("statusLine")):
        return
    if theirs := plan.their_status_line():
        say("Your status line is kept. To append ours, set its command to:")
        say(f"  {plan.launcher} statusline --after {shlex.quote(theirs)}")
    else:
        say("For a status line too, run this again with --statusline.")


@install.command()
def openclaw(
    directory: Annotated[Path | None, typer.Option("--dir", help="Only assemble the plugin, in this folder.")] = None,
    yes: Yes = False,
) -> None:
    """Assemble the native plugin and install it."""
    target = directory or Path(folder("cache"), "openclaw", "selfsense")
    if directory:
        claw.assemble(target)
        return say(f"Assembled in {target}. Once it is installed, it needs: {claw.GRANT}")
    access = claw.conversation_access()
    confirm("Install the selfsense plugin in OpenClaw?", yes)
    claw.assemble(target)
    claw.cli("plugins", "install", str(target), "--force", "--accept-capabilities")
    why = f"Without allowConversationAccess these are blind: {claw.BLIND_WITHOUT_ACCESS}."
    if access is None:
        say(f"{why} With it, selfsense reads prompts and replies, on this machine only.")
        if yes or agrees("Grant allowConversationAccess?"):
            claw.cli("config", "set", claw.ACCESS_KEY, "true")
    elif access is False:
        say(f"You have set allowConversationAccess to false, and it stays so. {why}")
    return say("Installed. Restart the gateway to load it; `selfsense doctor` checks it.")
