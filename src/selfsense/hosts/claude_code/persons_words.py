"""Where the person speaks besides a prompt. Only what the host marks as theirs counts."""

from __future__ import annotations

from zlib import crc32

from selfsense.base.fields import blocks, both_ends, content_text, mapping, mappings, string
from selfsense.base.lists import appended
from selfsense.hosts.claude_code.records import REJECTION
from selfsense.ledger.events import Answer, Event, Interrupt, Prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json

FEEDBACK = "the user said:\n"
AFTER_FEEDBACK = ("\n\nNote: The user's next message", "\n<system-reminder>")
APPROVAL = "User has approved"
PLAN = "Approved Plan"
SCHEDULERS = ("CronCreate", "ScheduleWakeup")
AGREEING = ("yes", "ok", "sure", "go ahead", "proceed")


def feedback(text: str) -> list[Event]:
    """What they typed when they turned a call down. Any output can look like this, so the caller
    must know from the host that the call was rejected."""
    said = text[:8000].partition(FEEDBACK)[2] if text.startswith(REJECTION) else ""
    for trailer in AFTER_FEEDBACK:
        said = said.partition(trailer)[0]
    return [Interrupt(), Prompt(text=said.strip())] if said.strip() else []


def feedback_in(record: Json, failed: list[str]) -> list[Event]:
    """The host marks a rejection as an error, and fires no failure hook."""
    results = blocks(mapping(record.get("message")), "tool_result")
    marked = [
        each for each in results if each.get("is_error") and each.get("tool_use_id") not in failed
    ]
    return [event for each in marked for event in feedback(content_text(each.get("content")))]


def answers(name: str, given: Json, output: str) -> list[Event]:
    """The results of these two tools come from the host's own dialogs."""
    if name == "ExitPlanMode" and output.startswith(APPROVAL):
        plan = output.partition(PLAN)[2].partition("\n")[2] or string(given.get("plan"))
        return [Answer(text=both_ends(plan), is_plan=True)]
    if name == "AskUserQuestion":
        said = [_answer(question, output) for question in mappings(given.get("questions"))]
        return [Answer(text=both_ends("\n\n".join(said)))] if any(said) else []
    return []


def _answer(question: Json, output: str) -> str:
    asked = string(question.get("question"))
    chosen = (
        output.partition(f'"{asked}"="')[2].partition('", "')[0].partition('". ')[0].rstrip('".')
    )
    options = [each for each in mappings(question.get("options")) if each.get("label") == chosen]
    parts = [chosen, *(string(option.get("description")) for option in options)]
    if chosen.lower().startswith(AGREEING):
        parts.append(asked)
    return "\n\n".join(filter(None, parts))


def note_scheduled(name: str, given: Json, cursor: Json) -> None:
    """A prompt that the model has scheduled comes back looking like the person's."""
    if name in SCHEDULERS:
        prompt = _hash(string(given.get("prompt")))
        cursor["scheduled"] = appended(cursor.get("scheduled", []), prompt, 20)


def was_scheduled(text: str, cursor: Json) -> bool:
    return _hash(text) in cursor.get("scheduled", [])


def _hash(text: str) -> int:
    return crc32(text.strip().encode("utf-8", "replace"))
