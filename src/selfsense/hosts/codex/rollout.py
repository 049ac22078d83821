"""Reading a rollout, which Codex may still be writing."""

from __future__ import annotations

import os
import re

from selfsense.base import files
from selfsense.base.patterns import Pattern
from selfsense.base.record import both_ends, content_text, mapping, number, string
from selfsense.engine.firing import LONGEST_NARRATION, Route
from selfsense.hosts.json_hooks import prompt_or_phrase, typed_command
from selfsense.ledger.events import Event, Interrupt, Narration, Usage, Wake, unread_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.base.record import Json
    from selfsense.hosts.codex.calls import CallReader


# Where Codex keeps its own files.


def codex_home() -> str:
    chosen = os.environ.get("CODEX_HOME")
    return os.path.realpath(chosen) if chosen else os.path.expanduser("~/.codex")


# Reading parts of a rollout that Codex is still writing. A record's place is its first byte.

LONGEST_LINE = 1024 * 1024  # a longer one is an image, or the history at a compaction
LONGEST_REACH = 8 * 1024 * 1024
LOOK_BACK = 256 * 1024
TURN_START = b'"task_started"'
REQUEST = b'_call"'  # ends the type of each kind of request


def opening_field(path: str, name: str) -> str:
    """A string in the first record. Its short fields come before the host's long prompt."""
    if not os.path.isfile(path):
        return ""
    after = files.first_line(path).partition(f'"{name}":')[2].lstrip()
    return after[1:].partition('"')[0] if after.startswith('"') else ""


def start_of_turn(path: str) -> int:
    """Where to begin in a file that is new to us. What lies before is history, or a parent's."""
    with open(path, "rb") as file:
        start = file.seek(max(0, os.path.getsize(path) - LONGEST_LINE))
        data = file.read(LONGEST_LINE)
    return start + data.rfind(b"\n", 0, max(0, data.rfind(TURN_START))) + 1


def records_from(path: str, place: int) -> Iterator[tuple[int, int, Json]]:
    """Each record from there on, after its own place and that of the next."""
    with open(path, "rb") as file:
        file.seek(place)
        while line := file.readline(LONGEST_LINE):
            if len(line) < LONGEST_LINE and not line.endswith(b"\n"):
                return  # still being written: it is left for the next hook
            yield place, place + len(line), files.object_in(line)
            place += len(line)


def record_at(path: str, place: int) -> Json:
    return next((record for _, _, record in records_from(path, place)), {})


def latest_requests(path: str) -> Iterator[Json]:
    """The model's last requests for calls, the latest first."""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - LOOK_BACK))
        lines = file.read(LOOK_BACK).split(b"\n")
    return (files.object_in(line) for line in reversed(lines) if REQUEST in line)


# The records of a rollout as events, less the prompts and replies, which hooks are given.

REQUESTS = ("function_call", "custom_tool_call")
RESULTS = ("function_call_output", "custom_tool_call_output")
HARMLESS_CALLS = ("web_search_call", "tool_search_call", "image_generation_call")
# History that was imported from another agent has its calls only as text.
IMPORTED = Pattern("tool_call", r"^\[\w{0,40}tool_call\b")


def opened(record: Json) -> tuple[str, Json]:
    """A record's kind and its body. For a finished item, they are the item's own."""
    body = mapping(record.get("payload"))
    if record.get("type") not in ("event_msg", "response_item"):
        return string(record.get("type")), body
    if body.get("type") == "item_completed":
        body = mapping(body.get("item"))
    kind = string(body.get("type"))
    if kind == "agent_message" and record["type"] == "response_item":
        return "subagent_message", body
    return kind, body


def text_of(body: Json) -> str:
    return string(body.get("message")) or content_text(body.get("content"))


class Rollout:
    def __init__(self, calls: CallReader) -> None:
        self.calls = calls
        self.usage = Usage()  # the latest figures
        self.said = ""  # narration if a call follows, and else the reply

    def read(self, place: int, kind: str, body: Json) -> list[Event]:
        if kind in REQUESTS:
            self.calls.request(place, body)
            return self._narration()
        if kind in RESULTS:
            return self.calls.result(body)
        if kind == "turn_aborted":
            self.said = ""
            return [*self.calls.end_turn(), Interrupt()]
        if kind.endswith("_call") and kind not in HARMLESS_CALLS:
            return [unread_call()]
        if kind in ("AgentMessage", "agent_message") and (
            imported := IMPORTED.count(text_of(body))
        ):
            return [unread_call() for _ in range(imported)]
        if kind == "message" and body.get("role") == "user":
            return _pasted_skill(text_of(body))
        if kind in ("AgentMessage", "agent_message"):
            self.said = text_of(body)
        self._note_usage(kind, body)
        return self.calls.item(body)

    def take_usage(self) -> list[Event]:
        usage, self.usage = self.usage, Usage()
        return [usage] if usage.tokens or usage.window else []

    def _narration(self) -> list[Event]:
        said, self.said = self.said, ""
        return [Narration(text=said[:LONGEST_NARRATION])] if said else []

    def _note_usage(self, kind: str, body: Json) -> None:
        if kind == "compacted":
            self.usage.tokens = 0
        elif kind in ("task_started", "token_count", "token_usage_record"):
            figures = mapping(body.get("info")) or body
            used = mapping(figures.get("last_token_usage") or figures.get("usage"))
            self.usage.tokens = number(used.get("total_tokens")) or self.usage.tokens
            self.usage.window = number(figures.get("model_context_window")) or self.usage.window


def _pasted_skill(message: str) -> list[Event]:
    if not message.startswith("<skill>"):
        return []
    from selfsense.hosts.codex.tools import pasted_skill

    return pasted_skill(message)


def spoken(text: str) -> Event:
    """An editor puts its open files and its selection before what the person typed."""
    text = both_ends(text.rpartition("## My request for Codex:")[2].strip())
    first = "".join(text.split(None, 1)[:1])
    if first.startswith("$") and first.islower() and first[1].isalpha():  # and so is no variable
        return typed_command(text)
    return prompt_or_phrase(text) if text else Wake()  # an image alone


# Which provider a Codex session uses.

ROUTING = ("OPENAI_BASE_URL", "CODEX_OSS_BASE_URL", "CODEX_OSS_PORT")
PROFILE = r" (?:--profile[ =]|-p ?|profile ?= ?[\"']?)([\w.-]+)"
PROVIDER = r"(?:\bmodel_provider\s*=\s*[\"']?|--local-provider[ =])([\w.-]+)"
NOT_TO_BE_COPIED = r"model_providers|base_url\s*=|--ignore-user-config|--remote|--cloud"
UNSEEN = "`ps` does not show how it was started"
OF_THE_COMMAND_LINE = "it was started with a provider of its own on the command line"
CHANGED = "it was resumed with another provider"


def route_of_this_session(project: str, rollout: str, model: str) -> Route:
    """Given a profile or a setting, Codex does not use its shared server. So we see those."""
    from selfsense.base import processes

    program, command_line = processes.ancestor_named("codex")
    route = Route(project=project, program=program, model=model, environment=digest_of_variables())
    # `ps` shows no quotes, so a prompt's own `-p` looks the same.
    route.profile = next(filter(_text_of_profile, re.findall(PROFILE, command_line)), "")
    chosen = re.findall(PROVIDER, f"{command_line} {_text_of_profile(route.profile)}")[:1]
    route.provider = opening_field(rollout, "model_provider") or "".join(chosen)
    if not command_line:
        route.obstacle = UNSEEN
    elif re.search(NOT_TO_BE_COPIED, command_line) or (
        "--oss" in command_line and not route.provider
    ):
        route.obstacle = OF_THE_COMMAND_LINE
    elif chosen and chosen != [route.provider]:
        route.obstacle = CHANGED
    return route


def route_of_rollout(path: str) -> Route:
    """It names the provider, but not a profile that may have given that name another address."""
    route = Route(provider=opening_field(path, "model_provider"))
    names = [os.path.basename(each) for each in files.listing(codex_home())]
    profiles = [
        name.removesuffix(".config.toml") for name in names if name.endswith(".config.toml")
    ]
    defining = (
        rf"model_providers\W+{re.escape(route.provider)}\b|{re.escape(route.provider)}_base_url"
    )
    if not route.provider:
        route.obstacle = "its rollout names no provider"
    elif any(re.search(defining, _text_of_profile(each)) for each in profiles):
        route.obstacle = "its provider depends on a profile, which its rollout does not name"
    return route


def digest_of_variables() -> str:
    return files.digest(str([codex_home(), *map(os.environ.get, ROUTING)]))


def _text_of_profile(name: str) -> str:
    return files.read(os.path.join(codex_home(), f"{name}.config.toml")).decode("utf-8", "replace")
