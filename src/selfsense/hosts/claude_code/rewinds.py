"""Knowing that prompts were taken back with `/rewind`.

That fires no hook and writes nothing. It shows in what is written next: a prompt, or a compaction,
that follows the same record as an earlier prompt did.
"""

from __future__ import annotations

from selfsense.base.fields import content_text, mapping, string
from selfsense.base.files import digest
from selfsense.base.lists import appended
from selfsense.ledger.events import Event, Rewind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In the cursor: for each prompt, its id and the id of the record before it, once that is known.
PROMPTS = "prompts"
ID_LENGTH = 12


def note_prompt(payload: dict[str, Any], cursor: dict[str, Any]) -> None:
    """Older versions give a prompt no id."""
    identity = string(payload.get("prompt_id")) or digest(string(payload.get("prompt")))
    cursor[PROMPTS] = appended(cursor.get(PROMPTS, []), [identity[-ID_LENGTH:], None], 60)


def shown_by(record: dict[str, Any], cursor: dict[str, Any]) -> list[Event]:
    prompts = cursor.get(PROMPTS, [])
    if record.get("subtype") == "compact_boundary":
        position, follows = len(prompts), string(record.get("logicalParentUuid"))[-ID_LENGTH:]
        return _taken_back(prompts, position, follows) if follows else []
    text = content_text(mapping(record.get("message")).get("content"))
    identities = [each[-ID_LENGTH:] for each in (string(record.get("promptId")), digest(text))]
    waiting = [
        n for n, (each, follows) in enumerate(prompts) if each in identities and follows is None
    ]
    if not waiting or "parentUuid" not in record:
        return []
    prompts[waiting[-1]][1] = follows = string(record["parentUuid"])[-ID_LENGTH:]
    return _taken_back(prompts, waiting[-1], follows)


def _taken_back(prompts: list[list[Any]], position: int, follows: str) -> list[Event]:
    same = [n for n, (_, earlier) in enumerate(prompts[:position]) if earlier == follows]
    return [Rewind(prompts=position - same[0], later=len(prompts) - position)] if same else []
