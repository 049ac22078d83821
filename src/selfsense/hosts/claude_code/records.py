"""What single transcript records and prompts mean. Live hooks and `replay` share these readings."""

from __future__ import annotations

from zlib import crc32

from selfsense.base.files import digest
from selfsense.base.lists import appended
from selfsense.base.masking import excerpt
from selfsense.base.record import (
    blocks,
    both_ends,
    content_text,
    mapping,
    mappings,
    number,
    string,
    tagged,
)
from selfsense.base.system import portable
from selfsense.hosts.json_hooks import prompt_or_phrase, typed_command
from selfsense.ledger.events import Answer, Event, Interrupt, JobEnd, Prompt, Rewind, Usage, Wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.base.record import Json


SKILL_BODY = "Base directory for this skill: "
INTERRUPTION = "[Request interrupted"
REJECTION = "The user doesn't want to"
APPROVED_PLAN = "Implement the following plan:"
WRAPPERS = (
    "system-reminder",
    "system_instruction",
    "system-instruction",
    "ide_opened_file",
    "ide_selection",
)
# How a prompt that no person typed begins.
BY_MACHINE = (
    "<task-notification",
    "<teammate-message",
    "<cross-session-message",
    "<channel ",
    "<scheduled-",
    "Stop hook feedback:",
    "<<autonomous",
)
# How a `user` record that begins no turn begins.
NOT_A_PROMPT = (
    "<command-name>",  # one of the host's own commands, which never reaches the model
    "<local-command-",
    "<bash-",
    "<user-prompt-submit-hook",
    "This session is being continued",
    "Caveat: The messages",
)
LARGEST_WORKING = 400_000  # by default, models with a larger window compact near here
NOTIFICATION = "<task-notification>"
KILLED = 128  # exit codes from here up mean that a signal stopped it
TOKEN_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def spoken(text: str) -> Event | None:
    """The event that a prompt, or the text of a `user` record, stands for."""
    text = both_ends(_without_wrappers(text))
    if text.startswith(INTERRUPTION):
        return Interrupt()
    if text.startswith(BY_MACHINE):
        return Wake()
    if not text or text.startswith(NOT_A_PROMPT):
        return None
    if text.startswith("<command-message>"):
        text = f"/{tagged(text, 'command-name').lstrip('/')} {tagged(text, 'command-args')}"
    first = text.split(None, 1)[0]
    if first.startswith("/") and "/" not in first[1:] and "." not in first:  # and so is no path
        return typed_command(text)
    if text.startswith(APPROVED_PLAN):
        return Prompt(text=text, is_plan=True)
    return prompt_or_phrase(text)


def job_ends(text: str) -> list[Event]:
    """The background commands that a notification says have ended."""
    if not text.lstrip().startswith(NOTIFICATION):
        return []
    return [_job_end(part) for part in text.split(NOTIFICATION)[1:][:10]]


def _job_end(notification: str) -> JobEnd:
    summary = tagged(notification, "summary")
    failed = {"completed": False, "failed": True}.get(tagged(notification, "status"))
    code = summary.rpartition("exit code ")[2].strip(" ).")
    if code.isdecimal():
        failed = None if int(code[:4]) >= KILLED else code != "0"
    return JobEnd(
        job=tagged(notification, "task-id")[:64],
        failed=failed,
        summary=excerpt(summary, 160),
    )


def _without_wrappers(text: str) -> str:
    for tag in WRAPPERS:
        first, *rest = text.split(f"<{tag}>")
        text = first + "".join(part.partition(f"</{tag}>")[2] for part in rest)
    return text.strip()


def tokens_in_context(message: dict[str, Any]) -> int:
    if message.get("model") == "<synthetic>":
        return 0
    usage = mapping(message.get("usage"))
    # With several iterations, the figures at the top are their sum.
    for iteration in mappings(usage.get("iterations")):
        if iteration.get("type") == "message":
            usage = iteration
    return sum(number(usage.get(name)) for name in TOKEN_COUNTS)


def status_usage(payload: dict[str, Any]) -> Usage:
    """From the status line's input."""
    usage = mapping(payload.get("context_window")).get("current_usage")
    window = min(
        number(mapping(payload.get("context_window")).get("context_window_size")), LARGEST_WORKING
    )
    return Usage(tokens=tokens_in_context({"usage": usage}), window=window)


def auto_compacted_at(boundary: dict[str, Any]) -> int:
    details = mapping(boundary.get("compactMetadata"))
    return number(details.get("preTokens")) if details.get("trigger") == "auto" else 0


def skill_load(text: str) -> list[Event]:
    from selfsense.hosts import tools

    folder, _, body = text.removeprefix(SKILL_BODY).partition("\n")
    folder = folder.strip().replace("\0", "")
    skill = tools.load(portable(folder).rpartition("/")[2], f"{folder}/SKILL.md", body)
    return [skill] if skill else []


# Where the person speaks besides a prompt. Only what the host marks as theirs counts.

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


def answers_in(name: str, given: Json, output: str) -> list[Event]:
    """The results of these two tools come from the host's own dialogs."""
    if name == "ExitPlanMode" and output.startswith(APPROVAL):
        plan = output.partition(PLAN)[2].partition("\n")[2] or string(given.get("plan"))
        return [Answer(text=both_ends(plan), is_plan=True)]
    if name == "AskUserQuestion":
        choices = [_choice(question, output) for question in mappings(given.get("questions"))]
        choices = [(asked, chosen) for asked, chosen in choices if chosen]
        # A yes takes on the words of its question.
        said = [
            f"{its}\n\n{asked}" if its.lower().startswith(AGREEING) else its
            for asked, its in choices
        ]
        return [Answer(text=both_ends("\n\n".join(said)), choices=choices)] if choices else []
    return []


def _choice(question: Json, output: str) -> tuple[str, str]:
    asked = string(question.get("question"))
    chosen = (
        output.partition(f'"{asked}"="')[2].partition('", "')[0].partition('". ')[0].rstrip('".')
    )
    options = [each for each in mappings(question.get("options")) if each.get("label") == chosen]
    parts = [chosen, *(string(option.get("description")) for option in options)]
    return asked, "\n\n".join(filter(None, parts))


def note_scheduled(name: str, given: Json, cursor: Json) -> None:
    """A prompt that the model has scheduled comes back looking like the person's."""
    if name in SCHEDULERS:
        prompt = _hash(string(given.get("prompt")))
        cursor["scheduled"] = appended(cursor.get("scheduled", []), prompt, 20)


def was_scheduled(text: str, cursor: Json) -> bool:
    return _hash(text) in cursor.get("scheduled", [])


def _hash(text: str) -> int:
    return crc32(text.strip().encode("utf-8", "replace"))


# Knowing that prompts were taken back with `/rewind`.
# That fires no hook and writes nothing. It shows in what is written next: a prompt, or a
# compaction, that follows the same record as an earlier prompt did.

# In the cursor: for each prompt, its id and the id of the record before it, once that is known.
PROMPTS = "prompts"
ID_LENGTH = 12


def await_prompt(payload: dict[str, Any], cursor: dict[str, Any]) -> None:
    """Older versions give a prompt no id."""
    identity = string(payload.get("prompt_id")) or digest(string(payload.get("prompt")))
    cursor[PROMPTS] = appended(cursor.get(PROMPTS, []), [identity[-ID_LENGTH:], None], 60)


def rewinds_shown_by(record: dict[str, Any], cursor: dict[str, Any]) -> list[Event]:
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
