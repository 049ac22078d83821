"""What single transcript records and prompts mean. Live hooks and `replay` share these readings."""

from __future__ import annotations

from selfsense.engine.events import Interrupt, Prompt, Wake
from selfsense.hosts.fields import both_ends, mapping, mappings, number, tagged
from selfsense.system import portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.events import Event

SKILL_BODY = "Base directory for this skill: "
INTERRUPTION = "[Request interrupted"
WRAPPERS = ("system-reminder", "system_instruction", "system-instruction", "ide_opened_file", "ide_selection")
MACHINES = (
    "<task-notification",
    "<teammate-message",
    "<channel ",
    "<scheduled-",
    "Stop hook feedback:",
    "<<autonomous",
)
ECHOES = (
    "<local-command-",
    "<bash-",
    "<user-prompt-submit-hook",
    "This session is being continued",
    "Caveat: The messages",
)
LARGEST_WORKING = 400_000  # models with a larger window compact near here
OUR_COMMANDS = ("selfsense", "reservoir", "wip")


def spoken(text: str) -> Event | None:
    """The event that a prompt, or the text of a `user` record, stands for."""
    text = both_ends(_without_wrappers(text))
    if text.startswith(INTERRUPTION):
        return Interrupt()
    if text.startswith(MACHINES):
        return Wake()
    if not text or text.startswith(ECHOES):
        return None
    if text.startswith("<command-name>"):
        return None  # one of the host's own commands, which never reaches the model
    if text.startswith("<command-message>"):
        text = f"/{tagged(text, 'command-name').lstrip('/')} {tagged(text, 'command-args')}"
    first, *arguments = text.split(None, 1)
    if first.startswith("/") and "/" not in first[1:] and "." not in first:
        ours = first[1:].removeprefix("selfsense:") in OUR_COMMANDS
        return Wake(aside=True) if ours else Prompt("".join(arguments), command=True)
    return Prompt(text)


def tokens_in_context(message: dict[str, Any]) -> int:
    usage = mapping(message.get("usage"))
    usage = next((each for each in reversed(mappings(usage.get("iterations"))) if each.get("type") == "message"), usage)
    parts = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return 0 if message.get("model") == "<synthetic>" else sum(number(usage.get(part)) for part in parts)


def auto_compacted_at(boundary: dict[str, Any]) -> int:
    facts = mapping(boundary.get("compactMetadata"))
    return number(facts.get("preTokens")) if facts.get("trigger") == "auto" else 0


def skill_load(text: str) -> Event | None:
    from selfsense.hosts import skill_files

    folder, _, body = text.removeprefix(SKILL_BODY).partition("\n")
    folder = folder.strip().replace("\0", "")
    return skill_files.load(portable(folder).rpartition("/")[2], f"{folder}/SKILL.md", body)


def _without_wrappers(text: str) -> str:
    for tag in WRAPPERS:
        if f"<{tag}>" in text:
            first, *rest = text.split(f"<{tag}>")
            text = first + "".join(part.partition(f"</{tag}>")[2] for part in rest)
    return text.strip()
