"""`selfsense pins` and `selfsense goal`: what a session and its project keep in mind."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from selfsense.base.console import refuse, say, say_json
from selfsense.base.display import count
from selfsense.commands.current import changing, require_session
from selfsense.commands.options import JSON, SESSION, command, flag, option
from selfsense.ledger.facts import Facts
from selfsense.parse.prompt import LONGEST
from selfsense.rules.prose import typed_rules
from selfsense.rules.rule import HouseRules
from selfsense.states import project_memory
from selfsense.states.attention_drift import Work
from selfsense.states.memory_debt import DeadEnds
from selfsense.states.pins import MOST_PINS, History, Pins
from selfsense.states.project_memory import Project


@command(
    "pins",
    option("action", nargs="?", choices=("list", "add", "remove", "clear"), default="list"),
    option("words", "The text to add, or the number to remove.", nargs="*"),
    flag("--project", "What is remembered between sessions, instead."),
    JSON,
    SESSION,
)
def run(options: Namespace) -> None:
    """Show or change what comes back after a compaction, and the project's memory."""
    action, text = options.action, " ".join(options.words).strip()
    if options.project:
        _project(action, text, options.json)
        return
    if action == "list":
        current = require_session(options.session)
    else:
        with changing(options.session) as current:
            _change(current.facts, action, text)
    memory = project_memory.read(current.project)
    if options.json:
        say_json(_fields(current.facts) | {"project": memory_fields(memory)})
        return
    say(_numbered(_lines(current.facts)) or "Nothing is pinned.")
    if remembered := memory_lines(memory):
        say(f"\nIn this project (change these with --project):\n{_numbered(remembered)}")


def _project(action: str, text: str, as_json: bool) -> None:
    if action == "add":
        refuse(
            "a project's memory holds only what was seen to happen. "
            "Put this in an instruction file."
        )
    if action != "list":
        with project_memory.Changing(".") as memory:
            if action == "remove":
                remove_from_memory(memory, text)
            else:
                clear_memory(memory)
    memory = project_memory.read(".")
    if as_json:
        say_json(memory_fields(memory))
    else:
        say(_numbered(memory_lines(memory)) or "Nothing is remembered about this project.")


def _change(facts: Facts, action: str, text: str) -> None:
    if action == "add":
        _add(facts, text)
    elif action == "remove":
        _remove(facts, text)
    else:
        _withdraw(facts, [pin.text for pin in Pins.of(facts).items])
        Pins.of(facts).items = []
        DeadEnds.of(facts).known = []


def _add(facts: Facts, text: str) -> None:
    if not 0 < len(text) <= LONGEST or len(Pins.of(facts).items) >= MOST_PINS:
        refuse(f"a pin is 1 to {LONGEST} characters, and a session holds {MOST_PINS} of them.")
    Pins.of(facts).add(text, facts.turn.number)
    HouseRules.of(facts).add(typed_rules(text), facts.turn.number)


def _remove(facts: Facts, number: str) -> None:
    pinned = len(Pins.of(facts).items)
    if not number.isdecimal() or not 0 < int(number) <= pinned + len(DeadEnds.of(facts).known):
        refuse("give a number from `selfsense pins`.")
    position = int(number) - 1
    if position < pinned:
        _withdraw(facts, [Pins.of(facts).items[position].text])
        del Pins.of(facts).items[position]
    else:
        del DeadEnds.of(facts).known[position - pinned]


def _withdraw(facts: Facts, texts: list[str]) -> None:
    HouseRules.of(facts).withdraw(texts)
    History.of(facts).withdraw(texts)


def _fields(facts: Facts) -> dict[str, Any]:
    pinned = [{"text": pin.text, "saved": pin.saved} for pin in Pins.of(facts).items]
    ends = [{"failed": end.failed, "worked": end.worked} for end in DeadEnds.of(facts).known]
    return {"pins": pinned, "dead_ends": ends}


def _lines(facts: Facts) -> list[str]:
    lines = [
        f"{pin.text} (saved to memory)" if pin.saved else pin.text for pin in Pins.of(facts).items
    ]
    for end in DeadEnds.of(facts).known:
        lines.append(f"Dead end: `{end.failed}` failed; `{end.worked}` worked")
    return lines


def _numbered(lines: list[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def memory_fields(memory: Project) -> dict[str, Any]:
    ends = [
        {"failed": end.failed, "worked": end.worked, "sessions": len(end.sessions)}
        for end in memory.dead_ends
    ]
    return {"worked": memory.worked, "dead_ends": ends}


def memory_lines(memory: Project) -> list[str]:
    worked = [f"For {task}: `{command}` worked" for task, command in memory.worked.items()]
    return worked + [
        f"Dead end: `{end.failed}` failed; "
        f"`{end.worked}` worked ({count(len(end.sessions), 'session')})"
        for end in memory.dead_ends
    ]


def remove_from_memory(memory: Project, number: str) -> None:
    if not number.isdecimal() or not 0 < int(number) <= len(memory_lines(memory)):
        refuse("give a number from `selfsense pins --project`.")
    position = int(number) - 1
    if position < len(memory.worked):
        del memory.worked[list(memory.worked)[position]]
    else:
        del memory.dead_ends[position - len(memory.worked)]


def clear_memory(memory: Project) -> None:
    memory.worked = {}
    memory.dead_ends = []


@command("goal", option("text", "A new goal.", nargs="*"), SESSION)
def run_goal(options: Namespace) -> None:
    """Show the request that selfsense takes for the goal, or set it."""
    if not options.text:
        say(require_session(options.session).facts.request.goal or "No goal yet.")
        return
    with changing(options.session) as current:
        current.facts.request.set_goal(" ".join(options.text))
        Work.of(current.facts).unrelated_edits = []
    say(f"The goal is now: {current.facts.request.goal}")
