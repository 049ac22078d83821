"""Which prompts are commands of ours that need no model. Their hook runs outside the sandbox."""

from __future__ import annotations

import os

from selfsense.hosts import skill_files
from selfsense.hosts.codex import places
from selfsense.hosts.codex.prompts import OUR_SKILLS

FOR_THE_MODEL = ["rules", "compile"]


def to_answer(prompt: str, project: str) -> tuple[str, str] | None:
    """Its name and its arguments. The prompt begins with `$`."""
    first, *arguments = prompt.split(None, 1)
    full_name = first.removeprefix("$")
    name = full_name.removeprefix("selfsense:")
    if name not in OUR_SKILLS or (name == full_name and not _is_our_skill(name, project)):
        return None
    if prompt.lower().split()[1:3] == FOR_THE_MODEL:
        return None
    return name, "".join(arguments)


def _is_our_skill(name: str, project: str) -> bool:
    folders = [os.path.join(project, ".agents"), os.path.expanduser("~/.agents"), places.home()]
    return skill_files.is_ours(name, folders)
