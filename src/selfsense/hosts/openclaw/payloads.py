"""What the bridge forwards, as events; and an outcome as the bridge's answer."""

from __future__ import annotations

import os

from selfsense.base.lists import contains_any
from selfsense.base.record import both_ends, content_text, mapping, mappings, number, string
from selfsense.engine.firing import (
    CHARACTERS_PER_TOKEN,
    LONGEST_ID,
    LONGEST_NARRATION,
    MOST_CALLS,
    Hook,
)
from selfsense.hosts.json_hooks import prompt_or_phrase
from selfsense.hosts.openclaw import tools
from selfsense.ledger.events import (
    Compaction,
    End,
    Event,
    Intent,
    Narration,
    Reply,
    Usage,
    Wake,
    batch_events,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.ledger.finding import Outcome

NESTED_CALL = "tool_search_code:"
MACHINE_KEYS = (":subagent:", ":cron:")
NEW_CONVERSATION = ("new", "reset", "idle", "daily")


def read(name: str, payload: Json) -> Hook:
    context = mapping(payload.get("ctx"))
    key = string(context.get("sessionKey"))[:LONGEST_ID]
    if not key:
        raise ValueError("the payload has no sessionKey")
    parent = string(payload.get("parent"))[:LONGEST_ID]
    root = string(payload.get("workspace")).replace("\0", "") or os.getcwd()
    hook = Hook(
        session=parent or key,
        agent=key if parent else "",
        project=root,
        events=lambda cursor: _events(payload, root, cursor),
        attended=_by_person(context),
        can_ask=_can_ask(context),
        is_before_call=payload.get("hook") == "before_tool_call",
        memory_folder=os.path.join(root, "memory"),
        run_by_machine=_run_by_machine(context),
        opens_session=None,
        serves_many=True,
        lends_its_model=lambda: True,
    )
    if payload.get("hook") == "reply_payload_sending":
        hook.job = "reservoir"
        hook.session += f" {string(payload.get('conversation'))}"
    elif payload.get("hook") == "session_end":
        hook.person_hears = False
    return hook


def reply(payload: Json, outcome: Outcome) -> Json:
    answer: Json = {"model": outcome.to_model, "person": outcome.to_person}
    answer["read"] = outcome.wants_reading
    if outcome.denies:
        answer["block"] = answer.pop("model")
    elif outcome.asks and _can_ask(mapping(payload.get("ctx"))):
        answer["ask"] = answer.pop("person")
    return {name: text for name, text in answer.items() if text}


def _by_person(context: Json) -> bool:
    if context.get("trigger", "user") != "user" or _run_by_machine(context):
        return False
    return bool(mapping(context.get("inputProvenance")).get("kind") in (None, "external_user"))


def _can_ask(context: Json) -> bool:
    """Where no chat can take the question, the host would block the call."""
    return _by_person(context) and bool(context.get("senderId")) and not context.get("cannotAsk")


def _run_by_machine(context: Json) -> bool:
    return contains_any(string(context.get("sessionKey")), MACHINE_KEYS)


def _events(payload: Json, root: str, cursor: Json) -> list[Event]:
    name = payload.get("hook")
    event = mapping(payload.get("event"))
    if name == "session_end":
        return [End(starts_over=event.get("reason") in NEW_CONVERSATION)]
    if name == "after_compaction":
        return _compaction(event)
    text = both_ends(_text(event))
    made = mappings(payload.get("calls"))
    events: list[Event] = [_usage(payload, text, made)]
    if name == "middleware" and (said := string(payload.get("narration"))):
        events.append(Narration(text=said[:LONGEST_NARRATION]))
    events += _calls(made, root, cursor)
    if name == "before_tool_call":
        events += _intent(event, root, _can_ask(mapping(payload.get("ctx"))))
    elif name == "before_prompt_build":
        events.append(_prompt(text, event, mapping(payload.get("ctx")), cursor))
    elif name == "before_agent_finalize":
        events.append(Reply(text=text))
    return events


def _compaction(event: Json) -> list[Event]:
    """The hook also fires when nothing was compacted. A count of -1 stands for an unknown one."""
    if event.get("compactedCount") == 0:
        return []
    # The host takes no answer here. With another event last, the restoration waits.
    return [Compaction(), Usage()]


def _text(event: Json) -> str:
    """`prompt` may hold earlier turns, so the request alone is better, even if it is empty."""
    if isinstance(request := event.get("currentUserMessage"), str):
        return request
    return string(event.get("prompt") or event.get("lastAssistantMessage"))


def _intent(event: Json, root: str, can_ask: bool) -> list[Event]:
    call = tools.call(string(event.get("toolName")), mapping(event.get("params")), {}, False, root)
    return [Intent(call=call, attended=can_ask)]


def _usage(payload: Json, text: str, made: list[Json]) -> Usage:
    results = [content_text(mapping(each.get("result")).get("content")) for each in made]
    return Usage(
        tokens=tools.tokens_in_context(payload.get("usage")),
        window=number(payload.get("window")),
        estimated=sum(map(len, [text, *results])) // CHARACTERS_PER_TOKEN,
    )


def _prompt(text: str, event: Json, context: Json, cursor: Json) -> Event:
    run = string(event.get("currentUserMessageId") or context.get("runId"))[:LONGEST_ID]
    is_revision = bool(run) and run == cursor.get("run")
    cursor["run"] = run
    if _by_person(context) and text.strip() and not is_revision:
        return prompt_or_phrase(text)
    trigger = context.get("trigger")
    return Wake(
        housekeeping=trigger in ("heartbeat", "memory"),
        is_scheduled=trigger in ("heartbeat", "cron"),
    )


def _calls(made: list[Json], root: str, cursor: Json) -> list[Event]:
    has_nested = any(string(each.get("toolCallId")).startswith(NESTED_CALL) for each in made)
    return [event for each in made[:MOST_CALLS] for event in _call(each, has_nested, root, cursor)]


def _call(made: Json, has_nested: bool, root: str, cursor: Json) -> list[Event]:
    name = string(made.get("toolName"))
    given = mapping(made.get("params"))
    result = mapping(made.get("result"))
    skills = tools.skills_loaded(name, given, result, root)
    is_wrapper = tools.is_wrapper(name, given)
    if is_wrapper and has_nested:
        return skills  # its inner calls stand for it
    call = tools.call(name, given, result, bool(made.get("error") or made.get("isError")), root)
    if is_wrapper and not call.failed:
        return skills + batch_events([], joins=True)  # no call to count, but a chance to speak
    batch = string(made.get("batch"))
    joins = bool(batch) and batch == cursor.get("batch")
    cursor["batch"] = batch
    return skills + batch_events([call], joins)
