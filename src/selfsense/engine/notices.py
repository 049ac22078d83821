"""Telling the person about their own set-up, often enough and no more."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.display import printable
from selfsense.base.system import folder
from selfsense.engine import snapshots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.firing import Hook


def not_applied(problems: list[str], hook: Hook) -> str:
    """Once in each session that a person attends, until it is mended."""
    if not problems or not hook.person_hears or hook.agent:
        return ""
    if hook.attended is False:
        is_new = is_first_time(f"{hook.project}{problems}", hook)
    else:
        is_new = files.claim(f"{snapshots.stem(hook.session)}.told-{files.digest(str(problems))}")
    if not is_new:
        return ""
    lines = problems[:5]
    if left_out := len(problems) - len(lines):
        lines.append(f"and {left_out} more; see selfsense doctor")
    return "\n".join(f"selfsense: {printable(line)}" for line in lines)


def once(note: str, hook: Hook) -> str:
    if note and hook.person_hears and not hook.agent and is_first_time(hook.project + note, hook):
        return f"selfsense: {note}"
    return ""


def is_first_time(subject: str, hook: Hook) -> bool:
    """Once headless and once at a terminal, so that a script does not use up the one telling."""
    marker = files.digest(f"{subject} {hook.attended is False}")
    return files.claim(os.path.join(folder("state"), "told", marker))
