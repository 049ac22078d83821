"""What single transcript records and prompts mean. Live hooks and `replay` share these readings."""

from __future__ import annotations

from selfsense.base.fields import both_ends, mapping, mappings, number, tagged
from selfsense.base.masking import excerpt
from selfsense.base.system import portable
from selfsense.hosts.claude_code.window import LARGEST_WORKING
from selfsense.hosts.json_hooks import typed_command
from selfsense.ledger.events import Event, Interrupt, JobEnd, Prompt, Usage, Wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
    return Prompt(text=text, is_plan=text.startswith(APPROVED_PLAN))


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
    from selfsense.hosts import skill_files

    folder, _, body = text.removeprefix(SKILL_BODY).partition("\n")
    folder = folder.strip().replace("\0", "")
    skill = skill_files.load(portable(folder).rpartition("/")[2], f"{folder}/SKILL.md", body)
    return [skill] if skill else []
