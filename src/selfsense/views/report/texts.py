"""A text as the page holds it: masked, with its lines kept, and in short for a timeline."""

import re

from selfsense.base.display import clip, without_controls
from selfsense.base.fields import both_ends
from selfsense.base.masking import READ_AHEAD, mask
from selfsense.ledger.events import Prompt
from selfsense.parse.call import Call

LONGEST_COMMAND = 1500
NO_MOVE = re.compile(r"""^cd +(["']?)\./?\1(?: *2>/dev/null)? *(?:&&|;|\n)\s*""")
CUT = "\n[The rest is in the transcript.]"
CUT_WITHIN = "\n[More is in the transcript.]\n"


def whole(text: str, most: int) -> str:
    """It is masked beyond the cut, which may fall inside a secret."""
    masked = mask(text[: most + 2 * READ_AHEAD])
    is_cut = len(text) > most + 2 * READ_AHEAD
    kept = masked[: min(most, max(0, len(masked) - READ_AHEAD))] + CUT if is_cut else masked
    return _as_text(kept.strip())


def whole_at_both_ends(masked: str, most: int) -> str:
    return _as_text(both_ends(masked, most, CUT_WITHIN).strip("\n"))


def _as_text(masked: str) -> str:
    return "\n".join(map(without_controls, masked.splitlines()))


def as_typed(prompt: Prompt) -> str:
    return f"/{prompt.name} {prompt.text}" if prompt.command else prompt.text


def short_and_whole(text: str, short: int, most: int) -> tuple[str, str]:
    """The second is empty if the first says it all."""
    in_full = whole(text, most)
    opening = clip(in_full, short)
    return opening, in_full if opening.endswith("…") else ""


def command_of(call: Call) -> str:
    """Or else the tool, with all of its path."""
    if call.command:
        return whole(NO_MOVE.sub("", call.command), LONGEST_COMMAND)
    if call.path and call.label.endswith("…"):
        return whole(f"{call.label.split()[0]} {call.path}", LONGEST_COMMAND)
    return call.label
