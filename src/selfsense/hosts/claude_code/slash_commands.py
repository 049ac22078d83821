"""Which slash commands are ours, and need no model."""

from __future__ import annotations

import os

from selfsense.base.fields import string
from selfsense.hosts import skill_files
from selfsense.hosts.claude_code import environment
from selfsense.hosts.claude_code.records import OUR_COMMANDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These are work for the model, or for a warden agent.
FOR_THE_MODEL = {
    "selfsense": (["rules", "compile"],),
    "reservoir": (["tune"], ["warden"]),
    "wip": (["warden"],),
}


def to_answer(payload: dict[str, Any], project: str) -> tuple[str, str, str] | None:
    """Its name, its arguments, and what tells this use of it from another."""
    full_name = string(payload.get("command_name"))
    name = full_name.removeprefix("selfsense:")
    arguments = string(payload.get("command_args"))
    if name not in OUR_COMMANDS or (name == full_name and not _is_our_skill(name, project)):
        return None
    words = arguments.lower().split()
    if any(words[: len(opening)] == opening for opening in FOR_THE_MODEL[name]):
        return None
    return name, arguments, string(payload.get("prompt_id"))


def _is_our_skill(name: str, project: str) -> bool:
    folders = [environment.config_folder(), os.path.join(project, ".claude")]
    return skill_files.is_ours(name, folders)
