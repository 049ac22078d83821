"""`selfsense install openclaw` and `selfsense uninstall openclaw`."""

from __future__ import annotations

from pathlib import Path

from selfsense.base.console import agrees, confirm, say
from selfsense.base.system import folder
from selfsense.hosts.openclaw import folders, plugin, program, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


def install(directory: Path | None, yes: bool) -> None:
    """Assemble the native plugin and install it."""
    if directory:
        plugin.assemble(directory)
        say(f"Assembled in {directory}. Once it is installed, it needs: {settings.GRANT}")
        return
    target = Path(folder("cache"), "openclaw", "selfsense")
    confirm("Install the selfsense plugin in OpenClaw?", yes)
    plugins = settings.from_host()
    if plugins is None:
        plugins = settings.from_file()
    plugin.assemble(target)
    program.run("plugins", "install", str(target), "--force", "--accept-capabilities")
    _settle_access(plugins, yes)
    say("Installed. Restart the gateway to load it; `selfsense doctor` checks it.")


def _settle_access(plugins: Json | None, yes: bool) -> None:
    why = f"Without allowConversationAccess these are blind: {settings.BLIND_WITHOUT_ACCESS}."
    if plugins is None:  # it may be false, so it must not be overwritten
        say(f"OpenClaw did not give its settings, so they stay as they are. {why}")
        say(f"To grant it, run: {settings.GRANT}")
        return
    access = settings.conversation_access(plugins)
    if access is False:
        say(f"You have set allowConversationAccess to false, and it stays so. {why}")
    elif access is None:
        say(f"{why} With it, selfsense reads prompts and replies, on this machine only.")
        if yes or agrees("Grant allowConversationAccess?"):
            program.run("config", "set", settings.ACCESS_KEY, "true")


def uninstall(yes: bool) -> None:
    """Remove the OpenClaw plugin."""
    confirm("Remove the selfsense plugin from OpenClaw?", yes)
    program.run("plugins", "uninstall", "selfsense", "--force")
    say("Removed. `selfsense forget` deletes what was stored.")


def skill_folders() -> list[Path]:
    [workspace] = workspaces()
    return [Path("skills"), *map(Path, folders.skills(str(workspace)))]


def workspaces() -> list[Path]:
    return [Path(folders.state(), "workspace")]
