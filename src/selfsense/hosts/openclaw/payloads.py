"""What the bridge forwards, as events; and an outcome as the bridge's answer."""

from __future__ import annotations

import os

from selfsense.engine.events import Compaction, End, Narration, Prompt, Reply, Usage, Wake
from selfsense.hosts.calls import batch_events
from selfsense.hosts.fields import both_ends, content_text, mapping, mappings, number, string
from selfsense.hosts.hook import Hook
from selfsense.hosts.openclaw import tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.events import Event
    from selfsense.engine.policy import Outcome

NESTED = "tool_search_code:"
MACHINE_KEYS = (":subagent:", ":cron:")


def hook(payload: dict[str, Any]) -> Hook:
    key = string(mapping(payload.get("ctx")).get("sessionKey"))
    if not key:
        raise ValueError("the payload has no sessionKey")
    parent = string(payload.get("parent"))
    root = project(payload)
    return Hook("openclaw", parent or key, key if parent else "", root, lambda cursor: _events(payload, root, cursor))


def project(payload: dict[str, Any]) -> str:
    return string(payload.get("workspace")).replace("\0", "") or os.getcwd()


def reply(payload: dict[str, Any], outcome: Outcome) -> dict[str, Any]:
    return {name: text for name, text in (("model", outcome.to_model), ("person", outcome.to_person)) if text}


def by_person(context: dict[str, Any]) -> bool:
    provenance = mapping(context.get("inputProvenance")).get("kind", "external_user")
    return context.get("trigger", "user") == "user" and provenance == "external_user" and not _run_by_machine(context)


def _run_by_machine(context: dict[str, Any]) -> bool:
    return any(mark in string(context.get("sessionKey")) for mark in MACHINE_KEYS)


def _events(payload: dict[str, Any], root: str, cursor: dict[str, Any]) -> list[Event]:
    name, event, context = payload.get("hook"), mapping(payload.get("event")), mapping(payload.get("ctx"))
    cursor["unattended"] = _run_by_machine(context)
    if name == "session_end":
        return [End()]
    if name == "after_compaction":
        return [Compaction(), Usage()]  # the host takes no answer here, so the restoration waits for the next hook
    made = mappings(payload.get("calls"))
    text = both_ends(string(event.get("prompt") or event.get("lastAssistantMessage")))
    heard = len(text) + sum(len(content_text(mapping(each.get("result")).get("content"))) for each in made)
    usage = Usage(tools.tokens_in_context(payload.get("usage")), number(payload.get("window")), estimated=heard // 4)
    events: list[Event] = [usage]
    if name == "middleware" and (said := string(payload.get("narration"))):
        events.append(Narration(said[:4000]))
    events += _calls(made, root, cursor)
    if name == "before_prompt_build":
        run, again = string(context.get("runId")), cursor.get("run")
        cursor["run"] = run
        typed = by_person(context) and text.strip() and not (run and run == again)
        events.append(Prompt(text) if typed else Wake(aside=context.get("trigger") in ("heartbeat", "memory")))
    elif name == "before_agent_finalize":
        from selfsense.hosts.cited_files import absent

        events.append(Reply(text, absent=absent(text, [root])))
    return events


def _calls(made: list[dict[str, Any]], root: str, cursor: dict[str, Any]) -> list[Event]:
    events: list[Event] = []
    nested = any(string(each.get("toolCallId")).startswith(NESTED) for each in made)
    for each in made[:200]:
        name, given, result = string(each.get("toolName")), mapping(each.get("params")), mapping(each.get("result"))
        events += tools.skills_loaded(name, given, result, root)
        wraps = tools.is_wrapper(name, given)
        if wraps and nested:
            continue  # its inner calls stand for it
        call = tools.call(name, given, result, bool(each.get("error") or each.get("isError")), root)
        if wraps and call["status"] != "failed":
            events += batch_events([], joins=True)  # no call to count, but a chance to speak
            continue
        batch = string(each.get("batch"))
        events += batch_events([call], joins=bool(batch) and batch == cursor.get("batch"))
        cursor["batch"] = batch
    return events
