"""A hook's payload as events, and an outcome as the reply that Gemini CLI honours."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.record import content_text, mapping, number, string
from selfsense.engine.firing import LONGEST_NARRATION, Hook, Route
from selfsense.hosts import json_hooks
from selfsense.hosts.gemini_cli import tools
from selfsense.hosts.gemini_cli.instructions import digest_of_variables
from selfsense.ledger.events import Compaction, Event, Intent, Narration, Usage, batch_events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.ledger.finding import Outcome

USUAL_NAMES = {"BeforeTool": "PreToolUse", "AfterAgent": "Stop"}
LONGEST_REACH = 4 * 1024 * 1024  # bytes of the transcript that one hook reads


def read(name: str, payload: Json) -> Hook:
    event = string(payload.get("hook_event_name"))
    payload = payload | {"hook_event_name": USUAL_NAMES.get(event, event)}
    hook = json_hooks.hook_in(payload, "")
    hook.project = os.environ.get("GEMINI_PROJECT_DIR") or hook.folder or os.getcwd()
    hook.process, hook.attended = _host_and_attendance()
    hook.events = lambda cursor: _events(payload, hook, cursor)
    hook.route = lambda: Route(project=hook.project, environment=digest_of_variables())
    if name == "gemini-cli-reservoir":
        hook.job = "reservoir"
    elif event == "BeforeAgent":
        typed = tools.without_additions(string(payload.get("prompt")))
        json_hooks.note_typed_command(hook, typed, string(payload.get("timestamp")))
    return hook


def _host_and_attendance() -> tuple[int, bool | None]:
    """A question hangs a headless run, and no payload tells of one. Only Linux shows this much."""
    process = str(os.getppid())
    for _ in range(4):
        words = files.read(f"/proc/{process}/cmdline").split(b"\0")
        is_ours = b"-c" in words[:2] or b"gemini-cli" in words  # the hook's shell, or its gate
        if not is_ours and any(b"gemini" in word for word in words):
            return int(process), _is_interactive(process, words)
        process = b"".join(
            files.read(f"/proc/{process}/stat").rpartition(b") ")[2].split()[1:2]
        ).decode()
    return 0, None


def _is_interactive(process: str, words: list[bytes]) -> bool:
    has_a_prompt = any(word.partition(b"=")[0] in (b"-p", b"--prompt") for word in words)
    is_ci = "true" in (os.environ.get("CI"), os.environ.get("GITHUB_ACTIONS"))
    streams = [os.path.realpath(f"/proc/{process}/fd/{number}") for number in (0, 1)]
    return all(each.startswith(("/dev/pts/", "/dev/tty")) for each in streams) and not (
        has_a_prompt or is_ci
    )


def _events(payload: Json, hook: Hook, cursor: Json) -> list[Event]:
    event = payload["hook_event_name"]
    name, given = string(payload.get("tool_name")), mapping(payload.get("tool_input"))
    if event == "PreToolUse":
        call = tools.call_of(name, given, "Output: ", "", hook.project)
        return [Intent(call=call, attended=bool(hook.attended))]
    if event in ("SessionStart", "SessionEnd"):
        return json_hooks.plain_events(payload)
    heard, step = _news(hook.transcript, cursor)
    text = content_text(step.get("content"))
    if event == "BeforeAgent":
        typed = tools.spoken(string(payload.get("prompt")))
        return heard + (typed or [Event()])
    if event == "Stop":  # the payload has all the turn's text
        reply = text if step else payload.get("prompt_response")
        return heard + json_hooks.plain_events(payload | {"last_assistant_message": reply})
    response = mapping(payload.get("tool_response"))
    output, error = content_text(response.get("llmContent")), _error_in(payload)
    joins = bool(step) and step.get("id") == cursor.get("step") and name != "invoke_agent"
    cursor["step"] = step.get("id") or cursor.get("step")
    said: list[Event] = [Narration(text=text[:LONGEST_NARRATION])] if text and not joins else []
    call = tools.call_of(name, given, output, error, hook.project)
    return [*heard, *said, *tools.skill_in(name, given, output), *batch_events([call], joins)]


def _error_in(payload: Json) -> str:
    return string(mapping(mapping(payload.get("tool_response")).get("error")).get("message"))


def _news(path: str, cursor: Json) -> tuple[list[Event], Json]:
    """Usage and compressions since the last hook, and the model's latest response among them."""
    if not os.path.isfile(path):
        return [], {}
    size = os.path.getsize(path)
    known = cursor["place"] if cursor.get("transcript") == files.digest(path) else None
    with open(path, "rb") as file:
        start = file.seek(
            max(size - LONGEST_REACH, known if known is not None and known <= size else 0)
        )
        data = file.read(LONGEST_REACH).rpartition(b"\n")[0]
    cursor.update(transcript=files.digest(path), place=start + len(data))
    since = data.rpartition(b'"removeIds":["')
    responses = [line for line in since[2].split(b"\n") if b'"tokens":{' in line]
    step = files.object_in(b"".join(responses[-1:]))
    heard: list[Event] = [Compaction()] if since[1] and known is not None else []
    if tokens := number(mapping(step.get("tokens")).get("input")):
        heard.append(Usage(tokens=tokens, window=tools.WINDOW))
    return heard, step


def reply(payload: Json, outcome: Outcome) -> Json:
    answer: Json = {"systemMessage": outcome.to_person} if outcome.to_person else {}
    if outcome.answer:
        return json_hooks.reply_to(payload, outcome, may_ask=False)
    if outcome.denies or outcome.continues:
        return answer | {"decision": "deny", "reason": outcome.to_model}
    if outcome.asks and _host_and_attendance()[1]:
        return answer | {"decision": "ask"}
    if outcome.to_model and (error := _error_in(payload)):
        # Context is dropped after an error. This takes the error's place, so it repeats it.
        return answer | {"decision": "deny", "reason": f"{error}\n\n{outcome.to_model}"}
    return json_hooks.reply_to(payload, outcome, may_ask=False)
