"""The edits in a patch of the `*** Begin Patch` kind, which several hosts use."""

from __future__ import annotations

import re

from selfsense.model.edit import Edit

FILE_HEADER = r"(?m)^\*\*\* (?:Update|Add|Delete) File: (.{1,1000})$"
LONGEST_PATCH = 200_000


def edits_in(patch: str) -> list[Edit]:
    _, *parts = re.split(FILE_HEADER, patch[:LONGEST_PATCH])
    return [
        Edit(path=path.strip(), removed=_side(body, "-"), added=_side(body, "+"))
        for path, body in zip(parts[::2], parts[1::2], strict=True)
    ]


def _side(body: str, sign: str) -> str:
    """The text before or after the change, with its unchanged lines."""
    lines = [line for line in body.split("\n") if line.startswith((sign, " "))]
    return "\n".join(line[1:] for line in lines)
