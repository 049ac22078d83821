"""Finding out why selfsense might be deaf, blind or mute."""

from dataclasses import dataclass


@dataclass
class Note:
    subject: str
    text: str
    mend: str | None = None  # only a problem has one
