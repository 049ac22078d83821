"""What a prompt stands for."""

from __future__ import annotations

from selfsense.base.fields import both_ends
from selfsense.ledger.events import Event, Prompt, Wake

# An editor puts its open files and its selection before what the person typed.
REQUEST_HEADING = "## My request for Codex:"
OUR_SKILLS = ("selfsense", "reservoir", "wip")


def spoken(text: str) -> Event:
    text = both_ends(text.rpartition(REQUEST_HEADING)[2].strip())
    if not text:  # an image alone
        return Wake()
    first, *arguments = text.split(None, 1)
    if not _names_a_skill(first):
        return Prompt(text=text)
    if first[1:].removeprefix("selfsense:") in OUR_SKILLS:
        return Wake(housekeeping=True)
    return Prompt(text="".join(arguments), command=True, name=first[1:60])


def _names_a_skill(word: str) -> bool:
    """As against a shell's prompt, or a variable."""
    return word.startswith("$") and word.islower() and word[1].isalpha()
