"""`selfsense pins` and `selfsense goal`: what a session and its project keep in mind."""

from __future__ import annotations

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from selfsense.base.console import refuse, say, say_json
from selfsense.base.display import count
from selfsense.base.repository import repository_root
from selfsense.commands.current import changing, require_session
from selfsense.commands.options import JSON, SESSION, YES, command, flag, offer_change, option
from selfsense.config import harness
from selfsense.config.editing import newline_of, text_to_change, with_block
from selfsense.hosts.table import host_named
from selfsense.ledger.facts import Facts
from selfsense.parse.prompt import LONGEST
from selfsense.parse.text import sentences
from selfsense.rules import instruction_files
from selfsense.rules.explicit import letters
from selfsense.rules.prose import typed_rules
from selfsense.rules.rule import HouseRules
from selfsense.states import project_memory
from selfsense.states.attention_drift import Work
from selfsense.states.memory_debt import DeadEnds
from selfsense.states.pins import MOST_PINS, History, Pins
from selfsense.states.project_memory import Project

HEADING = "## Standing instructions"
ACTIVE_WORD = r"(?<!\S)@\S*[\w/]|<!--"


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


@command(
    "pins save",
    option("numbers", "Only these, as `selfsense pins` numbers them.", nargs="*", type=int),
    flag("--dry-run", "Only show the change."),
    YES,
)
def run_save(options: Namespace) -> None:
    """Add the pins to the instruction file that the session's host loads."""
    current = require_session(options.session)
    pinned = dict(enumerate((pin.text for pin in Pins.of(current.facts).items), 1))
    if not pinned.keys() >= set(options.numbers):
        refuse("give numbers from `selfsense pins`.")
    chosen = [text for number, text in pinned.items() if number in (options.numbers or pinned)]
    loading = host_named(current.host).instructions(current.project)
    path = Path(loading.file_to_add_to() or refuse("this host loads no instruction file here."))
    before = text_to_change(path, Path(repository_root(current.project) or current.project))
    texts = [before, *(file.text for file in instruction_files.find(loading, []).loaded)]
    known = {
        letters(each).lower() for text in texts for each in text.splitlines() + sentences(text)
    }
    new = [_as_an_item(text) for text in chosen if letters(text).lower() not in known]
    if not new:
        say("There is no pin that your instruction files lack.")
    elif offer_change(path, before, _with_items(before, new), options.dry_run, options.yes):
        with changing(current.id) as latest:
            for pin in Pins.of(latest.facts).items:
                pin.saved |= pin.text in chosen


def _as_an_item(text: str) -> str:
    """Outside backticks, `@path` would import a file, and `<!--` would hide what follows."""
    parts = text.split("`")
    parts[::2] = [re.sub(ACTIVE_WORD, r"`\g<0>`", part) for part in parts[::2]]
    return f"- {'`'.join(parts)}\n"


def _with_items(text: str, items: list[str]) -> str:
    """At its end, under our heading, which is written unless it is the last one already."""
    headings = [line.strip() for line in text.splitlines() if line.startswith("#")]
    if headings[-1:] == [HEADING] and text.endswith("\n"):
        after = text + "".join(items).replace("\n", newline_of(text))
    else:
        after = with_block(text, f"{HEADING}\n\n{''.join(items)}")
    if harness.left_open(harness.sections(text)):
        refuse("that file ends inside a code fence or a comment; close that first.")
    return after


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
    lines = [f"{pin.text} (saved)" if pin.saved else pin.text for pin in Pins.of(facts).items]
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
