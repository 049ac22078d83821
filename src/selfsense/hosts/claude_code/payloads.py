"""A hook's payload as events, and an outcome as the reply that the host honours."""

from __future__ import annotations

import os

from selfsense.engine.events import Compaction, End, Intent, Interrupt, Prompt, Reply, SkillLoad, Start, Usage
from selfsense.hosts.claude_code import environment, records, tail
from selfsense.hosts.fields import both_ends, mapping, mappings, number, string
from selfsense.hosts.hook import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.events import Event
    from selfsense.engine.policy import Outcome

MOST_CALLS = 200


def hook(payload: dict[str, Any]) -> Hook:
    session, agent = string(payload.get("session_id")), string(payload.get("agent_id"))
    if not session:
        raise ValueError("the payload has no session_id")
    project = environment.project(payload)
    return Hook("claude-code", session, agent, project, lambda cursor: _events(payload, agent, project, cursor))


def reply(payload: dict[str, Any], outcome: Outcome) -> dict[str, Any]:
    answer: dict[str, Any] = {"systemMessage": outcome.to_person} if outcome.to_person else {}
    if outcome.continues:
        answer |= {"decision": "block", "reason": outcome.to_model}
    elif outcome.to_model:
        specific = {"hookEventName": payload.get("hook_event_name"), "additionalContext": outcome.to_model}
        if outcome.asks and environment.attended():  # with nobody there, asking would refuse the call
            specific |= {"permissionDecision": "ask", "permissionDecisionReason": answer.pop("systemMessage", "")}
        answer["hookSpecificOutput"] = specific
    return answer


def _events(payload: dict[str, Any], agent: str, project: str, cursor: dict[str, Any]) -> list[Event]:
    name = string(payload.get("hook_event_name"))
    if name == "PostToolUseFailure":
        if not payload.get("is_interrupt"):
            cursor["failed"] = [*cursor.get("failed", []), string(payload.get("tool_use_id"))[:80]][-40:]
        return []
    if name == "SessionEnd":
        return [End()]
    own = _own_events(name, payload, project, cursor)
    if not own:
        return []
    transcript = string(payload.get("transcript_path")).replace("\0", "")
    if agent:
        cursor["subagent"] = True
        transcript = os.path.join(
            transcript.removesuffix(".jsonl"), "subagents", f"agent-{os.path.basename(agent)}.jsonl"
        )
    heard = tail.catch_up(transcript, cursor, mid_turn=name in ("PostToolBatch", "PreToolUse"))
    if heard is None:
        heard = [Usage(estimated=cursor.pop("heard", 0) // 4)]
    if isinstance(own[-1], Compaction):
        # Usage from before it is stale, and its boundary record, written sooner or later, must not count again.
        recorded: list[Event] = [event for event in heard if isinstance(event, Compaction)]
        own, cursor["announced"] = recorded[-1:] or own, not recorded
        heard = [e for e in heard if not isinstance(e, Compaction) and not (isinstance(e, Usage) and e.tokens)]
    if window := number(mapping(payload.get("context_window")).get("context_window_size")):
        if any(isinstance(event, Usage) and event.tokens > records.LARGEST_WORKING * 1.05 for event in heard):
            cursor["uncapped"] = True
        # With the tokens, not before them: a window alone would be judged against an older count.
        latest = next((event for event in reversed(heard) if isinstance(event, Usage)), None)
        if latest is None:
            heard.append(latest := Usage())
        latest.window = window if cursor.get("uncapped") else min(window, records.LARGEST_WORKING)
    return heard + own


def _own_events(name: str, payload: dict[str, Any], project: str, cursor: dict[str, Any]) -> list[Event]:
    if name == "PostToolBatch":
        return _batch(mappings(payload.get("tool_calls"))[:MOST_CALLS], project, cursor)
    if name == "PreToolUse":
        from selfsense.hosts.claude_code import tools

        call = tools.call(string(payload.get("tool_name")), tools.arguments(payload), "", False, project)
        return [Intent(call)] if call["hazards"] else []
    if name == "UserPromptSubmit":
        text = string(payload.get("prompt"))
        cursor["heard"] = len(text.encode("utf-8", "replace"))
        event = records.spoken(text)
        typed_skill = (
            _skill(text[1:200].partition(" ")[0], project) if isinstance(event, Prompt) and event.command else []
        )
        return [*typed_skill, event] if event else []
    if name == "Stop":
        from selfsense.hosts.cited_files import absent

        text = both_ends(string(payload.get("last_assistant_message")))
        return [Reply(text, not payload.get("stop_hook_active"), absent(text, [project, string(payload.get("cwd"))]))]
    if name == "SessionStart":
        return [Compaction() if payload.get("source") == "compact" else Start()]
    return []


def _batch(made: list[dict[str, Any]], project: str, cursor: dict[str, Any]) -> list[Event]:
    from selfsense.hosts.calls import batch_events
    from selfsense.hosts.claude_code import tools

    calls, cursor["heard"] = [], 0
    after: list[Event] = []
    skills: list[Event] = []
    for each in made:
        name, given, result = string(each.get("tool_name")), tools.arguments(each), each.get("tool_response")
        calls.append(tools.call(name, given, result, each.get("tool_use_id") in cursor.get("failed", []), project))
        cursor["heard"] += len(tools.result_text(result))
        if name == "Skill" and calls[-1]["status"] == "ok":
            skills += _skill(string(given.get("skill")), project)
        if said := tools.feedback(result):
            after += [Interrupt(), Prompt(said)]
    cursor.pop("failed", None)
    return [*skills, *batch_events(calls), *after] if calls else []


def _skill(name: str, project: str) -> list[SkillLoad]:
    """A project's or user's skill, found by name. A plugin's is found when its text reaches the transcript."""
    from selfsense.hosts import skill_files

    name = os.path.basename(name).replace("\0", "")
    for folder in (os.path.join(project, ".claude"), environment.config_folder()):
        if skill := skill_files.load(name, os.path.join(folder, "skills", name, "SKILL.md")):
            return [skill]
    return []
