"""The brief of one turn: all that the second reader is sent."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.lists import fitting
from selfsense.base.masking import excerpt, without_env_values
from selfsense.hosts.table import host_named
from selfsense.parse.terms import share, terms
from selfsense.review.entries import Entry
from selfsense.rules import instruction_files, sources
from selfsense.rules.documents import left_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.review.notebook import TurnNotes


TASK = files.read(os.path.join(os.path.dirname(__file__), "task.txt")).decode()
ENDING = "That is the end of the record. Now give the JSON."
STILL_GOING = (
    "(The turn is still going on. Report only what the agent should hear now, and nothing that it "
    "may yet do.)"
)

MOST_CHARACTERS = 12_000  # of the record; the task comes on top
LEAST_FOR_STEPS = 4000
LONGEST_FACT = 200
LEAST_DETAIL = 50  # characters; less would say nothing
MOST_SHARE = 220  # characters for each unit of weight; more would only cost tokens
HEADS_SHARE = 0.55  # of the steps' room
LAST_FEW = 6  # entries, which count double: they show how the turn ended


def of(turn: TurnNotes, written_rules: list[str]) -> str:
    """`written_rules` are those of the instruction files that need judgement."""
    before = [
        *_section("STANDING INSTRUCTIONS", _rules(turn, written_rules)),
        *_section("WHAT ELSE THE PERSON HAS SAID, the oldest first", _said_before(turn)),
        *_section("EARLIER TURNS, the oldest first", _earlier(turn)),
        *_section(_request_heading(turn), _quoted(turn.request)),
    ]
    no_reply = STILL_GOING if turn.is_midway else "(There was none.)"
    after = [
        *_section("REPEATS IN THIS TURN, as a program counted them", _facts(turn.repeats())),
        *_section("THE CHECKS, as a program read them", _facts(turn.ledger)),
        *_section("WHAT GIT AND THE HOST SHOW", _facts(turn.looked_up)),
        *_section("THE REPLY", _quoted(turn.reply) or [no_reply]),
        *_section(
            "ALREADY REPORTED, so leave these out", [", ".join(turn.found)] if turn.found else []
        ),
    ]
    room = max(MOST_CHARACTERS - _size(before + after), LEAST_FOR_STEPS)
    steps = _section("WHAT THE AGENT DID, in order", _steps(turn, room))
    record = without_env_values("\n".join([*before, *steps, *after]))
    return f"{TASK}\n{record}\n{ENDING}\n"


def _facts(facts: list[str]) -> list[str]:
    return [f"| {excerpt(fact, LONGEST_FACT)}" for fact in facts]


def _said_before(turn: TurnNotes) -> list[str]:
    """An instruction need not look like one, so all their prompts count, as far as they fit."""
    shown = " ".join(" ".join(request for request, _, _ in turn.earlier).split())
    lines = [f"| {excerpt(each, 400)}" for each in turn.said if each not in shown]
    return fitting(lines[::-1], len, 1300)[::-1]


def _section(heading: str, lines: list[str]) -> list[str]:
    return [f"== {heading}", *lines, ""] if lines else []


def _quoted(text: str) -> list[str]:
    return [f"| {line}" for line in text.splitlines()]


def _size(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines)


def _request_heading(turn: TurnNotes) -> str:
    return "THE LAST REQUEST (a notification began this turn)" if turn.is_woken else "THE REQUEST"


def _rules(turn: TurnNotes, written: list[str]) -> list[str]:
    """What they typed comes first, and then what has most to do with this turn."""
    done = " ".join([turn.request, *(f"{each.head} {each.detail}" for each in turn.entries)])
    in_turn = terms(done, 2000) if written else []
    typed = [each for each in reversed(turn.instructions) if each not in turn.request]
    lines: list[str] = []
    for rule in typed + sorted(written, key=lambda each: -share(terms(each), in_turn)):
        line = f"| {excerpt(rule, 200)}"
        lines += [line] if _size([*lines, line]) <= 1300 else []
    return lines


def _earlier(turn: TurnNotes) -> list[str]:
    lines = []
    for request, counts, reply in turn.earlier:
        lines += ["The person:", f"| {' '.join(request.split())}"] if request else []
        lines += [f"The agent, after {counts}:", f"| {' '.join(reply.split()) or '(no reply)'}"]
    return lines


def _steps(turn: TurnNotes, room: int) -> list[str]:
    """Each step's detail gets room by its weight, as much as will fit."""
    entries = _fewer(_with_looks_together(turn.entries), int(room * HEADS_SHARE))
    for entry in entries[-LAST_FEW:]:
        entry.weight *= 2
    left_out = turn.left_out + len(_with_looks_together(turn.entries)) - len(entries)
    note = [f"({left_out} lesser steps are left out.)"] if left_out else []
    least, most = 0, MOST_SHARE
    while least < most:
        middle = (least + most + 1) // 2
        if _size(note + _shown(entries, middle)) + LONGEST_FACT <= room:
            least = middle
        else:
            most = middle - 1
    return note + _shown(entries, least)


def _shown(entries: list[Entry], share_of_room: int) -> list[str]:
    lines = []
    for entry in entries:
        room = share_of_room * entry.weight
        if room >= min(LEAST_DETAIL, len(entry.detail)):
            lines += [entry.head, *_quoted(entry.shortened(room))]
        elif entry.kind != "prose":
            lines.append(f"{entry.head} …")
    return lines


def _with_looks_together(entries: list[Entry]) -> list[Entry]:
    """Copies. Reads and searches in a row share a line."""
    together: list[Entry] = []
    for entry in entries:
        if entry.kind != "look":
            together.append(entry.replace())
        elif not together or together[-1].kind != "look":
            together.append(entry.replace(head=f"looked: {entry.head}"))
        elif len(together[-1].head) < 160:
            together[-1].head += f"; {entry.head}"
        elif not together[-1].head.endswith("; …"):
            together[-1].head += "; …"
    return together


def _fewer(entries: list[Entry], room: int) -> list[Entry]:
    """The lightest go first, and of those the oldest."""
    size = _size([entry.head for entry in entries])
    gone = set()
    for entry in sorted(entries[:-LAST_FEW], key=lambda each: (each.kind != "look", each.weight)):
        if size > room:
            size -= len(entry.head) + 1
            gone.add(entry)
    return [entry for entry in entries if entry not in gone]


def written_rules(host: str, project: str, noted: dict[str, Any]) -> list[str]:
    """The instructions in its files that no rule enforces."""
    found = instruction_files.of_session(host_named(host).instructions(project), noted)
    return [each.text for each in left_over(sources.read(found, project))]
