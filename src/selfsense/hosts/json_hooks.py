"""What the hosts with JSON hooks share: payloads, the commonest events, and replies."""

from __future__ import annotations

import os

from selfsense.base.record import both_ends, mappings, string
from selfsense.base.system import plugin_root
from selfsense.engine.firing import AN_ANSWER, LONGEST_ID, Hook
from selfsense.ledger.events import Compaction, End, Event, Prompt, Reply, Start, Wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.ledger.finding import Outcome

OUR_COMMANDS = ("selfsense", "reservoir", "wip")
PHRASES = {
    "show me your proprioception dashboard": "dashboard",
    "enable proprioception annotations": "annotate on",
    "disable proprioception annotations": "annotate off",
    "how confident are you in that last response": "claims",
}


def hook_in(payload: Json, setup_command: str) -> Hook:
    """The host adds its project and its events. Raises ValueError if no session is named."""
    event = payload.get("hook_event_name")
    if not string(payload.get("session_id")):
        raise ValueError("the payload has no session_id")
    return Hook(
        session=payload["session_id"][:LONGEST_ID],
        agent=string(payload.get("agent_id"))[:LONGEST_ID],
        folder=path_in(payload, "cwd"),
        transcript=path_in(payload, "transcript_path"),
        has_gate=True,
        is_in_plan_mode=payload.get("permission_mode") == "plan",
        is_before_call=event == "PreToolUse",
        person_hears=event != "SessionEnd",
        opens_session=event == "SessionStart" and payload.get("source") in ("startup", "clear"),
        setup_command=setup_command if plugin_root() else "",
    )


def path_in(payload: Json, name: str) -> str:
    return string(payload.get(name)).replace("\0", "")


def plain_events(payload: Json) -> list[Event]:
    """Those that need nothing besides the payload."""
    event = payload.get("hook_event_name")
    if event == "SessionStart":
        return [Compaction() if payload.get("source") == "compact" else Start()]
    if event == "Stop":
        text = both_ends(string(payload.get("last_assistant_message")))
        was_sent_back = bool(payload.get("stop_hook_active"))
        reply = Reply(text=text, may_continue=not was_sent_back, was_sent_back=was_sent_back)
        return [reply.replace(jobs=_running_commands(payload))]
    return [End()] if event == "SessionEnd" else []


def _running_commands(payload: Json) -> dict[str, str]:
    """A subagent or a monitor wakes the agent when it ends, so that is no more than waiting."""
    tasks = mappings(payload.get("background_tasks"))[:20]
    return {
        string(task.get("id"))[:64]: string(task.get("command") or task.get("description"))[:2000]
        for task in tasks
        if task.get("status") == "running" and task.get("type") in ("shell", "bash", "local_bash")
    }


def typed_command(text: str) -> Event:
    """A prompt that begins with a sign and the name of a skill."""
    first, *arguments = text.split(None, 1)
    if first[1:].removeprefix("selfsense:") in OUR_COMMANDS:
        return Wake(housekeeping=True)
    return Prompt(text="".join(arguments), command=True, name=first[1:60])


def prompt_or_phrase(text: str) -> Event:
    """The spec's phrases are commands of ours, and no new request."""
    command = PHRASES.get(text[:100].lower().strip('"“” .?!\n').removeprefix("please "))
    return Wake(housekeeping=True, command=command) if command else Prompt(text=text)


def note_typed_command(hook: Hook, text: str, identity: str) -> None:
    """For a host that hands over our slash commands as they were typed."""
    first, _, arguments = text.strip().partition(" ")
    if first.startswith("/") and first[1:] in OUR_COMMANDS:
        hook.job, hook.slash_command = "command", (first[1:], arguments, identity)


def our_command(full_name: str, folders: list[str]) -> str:
    """The person may have a skill of that name too. The first folder that has one decides."""
    name = full_name.removeprefix("selfsense:")
    if name != full_name or name not in OUR_COMMANDS:
        return name if name in OUR_COMMANDS else ""
    from selfsense.hosts.tools import text_of

    texts = [text_of(os.path.join(each, "skills", name, "SKILL.md")) for each in folders]
    return name if "selfsense" in next(filter(None, texts), name) else ""


def reply_to(payload: Json, outcome: Outcome, may_ask: bool) -> Json:
    """A host may drop the whole reply for one key that the event does not take."""
    if outcome.answer:
        return {"decision": "block", "reason": f"{AN_ANSWER}\n{outcome.answer}"}
    answer: Json = {"systemMessage": outcome.to_person} if outcome.to_person else {}
    if outcome.continues:
        return answer | {"decision": "block", "reason": outcome.to_model}
    specific = {"additionalContext": outcome.to_model}
    if outcome.denies:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": outcome.to_model}
    elif outcome.asks and may_ask:
        specific["permissionDecision"] = "ask"
        specific["permissionDecisionReason"] = answer.pop("systemMessage", "")
    if outcome.to_model:
        answer["hookSpecificOutput"] = {"hookEventName": payload.get("hook_event_name"), **specific}
    return answer
