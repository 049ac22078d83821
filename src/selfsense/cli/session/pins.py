"""`selfsense pins`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from selfsense.base.console import refuse, say, say_json
from selfsense.cli.session import project_memory as shown_memory
from selfsense.cli.session.shared import (
    JSON,
    SESSION,
    command,
    flag,
    option,
)
from selfsense.ledger.facts import Facts
from selfsense.parse.instructions import LONGEST
from selfsense.rules.prose import typed_rules
from selfsense.rules.rule import HouseRules
from selfsense.states import project_memory
from selfsense.states.memory_debt import DeadEnds
from selfsense.states.pins import MOST_PINS, History, Pins
from selfsense.views.current import changing, require_session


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
        say_json(_fields(current.facts) | {"project": shown_memory.fields(memory)})
        return
    say(_numbered(_lines(current.facts)) or "Nothing is pinned.")
    if remembered := shown_memory.lines(memory):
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
                shown_memory.remove(memory, text)
            else:
                shown_memory.clear(memory)
    memory = project_memory.read(".")
    if as_json:
        say_json(shown_memory.fields(memory))
    else:
        say(_numbered(shown_memory.lines(memory)) or "Nothing is remembered about this project.")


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
