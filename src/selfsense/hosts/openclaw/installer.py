"""`selfsense install openclaw` and `selfsense uninstall openclaw`."""

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import Yes, agrees, confirm, say
from selfsense.base.system import folder
from selfsense.hosts.openclaw import plugin


def install(
    directory: Annotated[
        Path | None, typer.Option("--dir", help="Only assemble the plugin, in this folder.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Assemble the native plugin and install it."""
    if directory:
        plugin.assemble(directory)
        say(f"Assembled in {directory}. Once it is installed, it needs: {plugin.GRANT}")
        return
    target = Path(folder("cache"), "openclaw", "selfsense")
    access = plugin.conversation_access()
    confirm("Install the selfsense plugin in OpenClaw?", yes)
    plugin.assemble(target)
    plugin.cli("plugins", "install", str(target), "--force", "--accept-capabilities")
    _settle_access(access, yes)
    say("Installed. Restart the gateway to load it; `selfsense doctor` checks it.")


def _settle_access(access: object, yes: bool) -> None:
    why = f"Without allowConversationAccess these are blind: {plugin.BLIND_WITHOUT_ACCESS}."
    if access is False:
        say(f"You have set allowConversationAccess to false, and it stays so. {why}")
    elif access is None:
        say(f"{why} With it, selfsense reads prompts and replies, on this machine only.")
        if yes or agrees("Grant allowConversationAccess?"):
            plugin.cli("config", "set", plugin.ACCESS_KEY, "true")


def uninstall(yes: Yes = False) -> None:
    """Remove the OpenClaw plugin."""
    confirm("Remove the selfsense plugin from OpenClaw?", yes)
    plugin.cli("plugins", "uninstall", "selfsense", "--force")
    say("Removed. `selfsense forget` deletes what was stored.")


def skill_folders() -> list[Path]:
    state = plugin.state_folder()
    return [Path("skills"), state / "skills", state / "workspace/skills", state / "plugin-skills"]


def workspaces() -> list[Path]:
    return [plugin.state_folder() / "workspace"]
