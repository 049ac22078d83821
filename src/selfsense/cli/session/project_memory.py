"""`selfsense pins --project`."""

from typing import Any

from selfsense.base.console import refuse
from selfsense.base.display import count
from selfsense.states.project_memory import Project


def fields(memory: Project) -> dict[str, Any]:
    ends = [
        {"failed": end.failed, "worked": end.worked, "sessions": len(end.sessions)}
        for end in memory.dead_ends
    ]
    return {"worked": memory.worked, "dead_ends": ends}


def lines(memory: Project) -> list[str]:
    worked = [f"For {task}: `{command}` worked" for task, command in memory.worked.items()]
    return worked + [
        f"Dead end: `{end.failed}` failed; "
        f"`{end.worked}` worked ({count(len(end.sessions), 'session')})"
        for end in memory.dead_ends
    ]


def remove(memory: Project, number: str) -> None:
    if not number.isdecimal() or not 0 < int(number) <= len(lines(memory)):
        refuse("give a number from `selfsense pins --project`.")
    position = int(number) - 1
    if position < len(memory.worked):
        del memory.worked[list(memory.worked)[position]]
    else:
        del memory.dead_ends[position - len(memory.worked)]


def clear(memory: Project) -> None:
    memory.worked = {}
    memory.dead_ends = []
