"""The edits in a patch of the `*** Begin Patch` kind, which several hosts use."""

from __future__ import annotations

import re

from selfsense.model.edit import Edit

FILE_HEADER = r"(?m)^\*\*\* (Update|Add|Delete) File: (.{1,1000})$"
LONGEST_PATCH = 200_000


def edits_in(patch: str) -> list[Edit]:
    _, *parts = re.split(FILE_HEADER, patch[:LONGEST_PATCH])
    return [
        _edit(verb, path.strip(), body)
        for verb, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def _edit(verb: str, path: str, body: str) -> Edit:
    if verb == "Delete":
        return Edit(path=path, kind="delete")
    if verb == "Add":
        return Edit(path=path, kind="write", added=_side(body, "+"))
    return Edit(path=path, removed=_side(body, "-"), added=_side(body, "+"))


def _side(body: str, sign: str) -> str:
    """The text before or after the change, with its unchanged lines."""
    lines = [line for line in body.split("\n") if line.startswith((sign, " "))]
    return "\n".join(line[1:] for line in lines)
