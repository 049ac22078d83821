"""The two ways in which a skill's text reaches the model."""

from __future__ import annotations

import os

from selfsense.base.fields import tagged
from selfsense.hosts import skill_files
from selfsense.ledger.events import Event
from selfsense.parse.shell import Script


def pasted(message: str) -> list[Event]:
    """The person has named it."""
    text = message.partition("</path>")[2].rpartition("</skill>")[0]
    return _loaded(tagged(message, "path"), text)


def read_by(line: str, output: str, root: str) -> list[Event]:
    """Only if the line shows nothing else, so that its output is the skill's text."""
    paths = [
        command.locate(word)
        for command in Script(line).working
        for word in command.operands
        if "/" in word or word.endswith(".md")
    ]
    if len(paths) != 1 or not paths[0].endswith("SKILL.md"):
        return []
    return _loaded(os.path.join(root, paths[0]), output)


def _loaded(path: str, text: str) -> list[Event]:
    path = path.replace("\0", "")
    skill = skill_files.load(os.path.basename(os.path.dirname(path)), path, text)
    if skill is None:
        return []
    skill.first_line = 1  # both ways begin at the top of the file
    return [skill]
