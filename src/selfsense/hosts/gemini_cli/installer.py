"""The hooks that Gemini CLI is given: installing them, removing them, and checking them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from selfsense.base import files
from selfsense.base.console import Unusable, say
from selfsense.base.record import mapping
from selfsense.hosts import installing
from selfsense.hosts.gemini_cli.instructions import home
from selfsense.hosts.installing import OR_SAY_IT_IS_OFF, REMOVED, Note, SettingsChange
from selfsense.hosts.json_hooks import OUR_COMMANDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json

SUBJECT = "Gemini CLI"
SECOND = 1000  # its timeouts are in milliseconds
INSTALL = "Run `selfsense install gemini-cli`."
TRUST = "Gemini CLI runs hooks only in a folder that you have trusted. `selfsense doctor` checks."
# The hook answers the text that this gives, so no model is called.
COMMAND = 'description = "selfsense: {0}"\nprompt = "/{0} {{{{args}}}}"\n'


def _hooks() -> dict[str, list[Json]]:
    """An exit code but 0 or 1 could block a call, so none is let through."""
    launcher = installing.installed_launcher()
    watch = f"{launcher} gemini-cli 2>/dev/null"
    gated = f"{installing.installed_gate()} {watch}"
    groups = installing.groups_of(
        [
            ("SessionStart", "", watch + OR_SAY_IT_IS_OFF, 20 * SECOND),
            ("BeforeAgent", "", watch, 300 * SECOND),  # it answers our commands
            ("BeforeTool", "^(run_shell_command|replace|write_file)$", gated, 20 * SECOND),
            ("AfterTool", "", watch, 20 * SECOND),
            ("AfterAgent", "", watch, 20 * SECOND),
            ("AfterAgent", "", f"{launcher} gemini-cli-reservoir 2>/dev/null", 20 * SECOND),
            ("SessionEnd", "", watch, 3 * SECOND),
        ]
    )
    for handler in (each for [group] in groups.values() for each in group["hooks"]):
        handler["name"] = "selfsense"  # or it shows the whole command after each message
    return groups


def _change(ours: dict[str, list[Json]]) -> SettingsChange:
    change = SettingsChange(Path(home(), "settings.json"), "user")
    change.after = installing.rewired(change.before, ours)
    return change


def install(only_print: bool, yes: bool) -> None:
    """Merge the hooks into Gemini CLI's settings, and place the commands and the skills."""
    change = _change(_hooks())
    commands = {f"commands/{name}.toml": COMMAND.format(name) for name in OUR_COMMANDS}
    if only_print:
        change.print()
    else:
        change.install(commands | installing.skills_for_the_model(), yes, TRUST)


def uninstall(yes: bool) -> None:
    """Remove our hooks, commands and skills, and nothing else."""
    change = _change({})
    say(REMOVED if change.uninstall(yes) else f"selfsense is not in {change.path}.")


def skill_folders() -> list[Path]:
    return [Path(".gemini/skills"), Path(home(), "skills")]


def workspaces() -> list[Path]:
    return []


def notes() -> Iterator[Note]:
    path = Path(home(), "settings.json")
    if b"selfsense" not in files.read(str(path)):
        return
    try:
        _, settings = installing.read_settings(path)
    except Unusable as error:
        yield Note(SUBJECT, f"its hooks cannot be checked: {error}")
        return
    if installing.our_hooks(settings):
        yield installing.wiring_note(SUBJECT, settings, list(_hooks()), "", INSTALL)
        yield from _obstacles(settings)


def _obstacles(settings: Json) -> Iterator[Note]:
    switches = mapping(settings.get("hooksConfig"))
    if switches.get("enabled") is False or "selfsense" in str(switches.get("disabled")):
        yield Note(SUBJECT, "its settings switch our hooks off", "Remove that from `hooksConfig`.")
    asks_for_trust = mapping(mapping(settings.get("security")).get("folderTrust")).get(
        "enabled", True
    )
    if asks_for_trust and not _is_trusted(Path.cwd()):
        yield Note(
            SUBJECT,
            "this folder is not trusted, so no hook runs here",
            "Start `gemini` here, and trust it.",
        )


def _is_trusted(folder: Path) -> bool:
    """The nearest entry decides."""
    listed = files.read_object(str(Path(home(), "trustedFolders.json")))
    places = {
        Path(path).parent if trust == "TRUST_PARENT" else Path(path): trust
        for path, trust in listed.items()
    }
    nearest = next((places[each] for each in (folder, *folder.parents) if each in places), "")
    return nearest in ("TRUST_FOLDER", "TRUST_PARENT")
