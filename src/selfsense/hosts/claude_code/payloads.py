"""A hook's payload as events, and an outcome as the reply that Claude Code honours.

It reports each file by a hook that it does not wait for, all at once. So they go into a list of
their own, with no lock, and the session's next hook reads that.
"""

from __future__ import annotations

import json
import os

from selfsense.base import files
from selfsense.base.lists import appended
from selfsense.base.record import mapping, mappings, number, string
from selfsense.engine.firing import CHARACTERS_PER_TOKEN, LONGEST_ID, MOST_CALLS, Hook, Route
from selfsense.engine.snapshots import open_gate, shell_file
from selfsense.hosts import json_hooks
from selfsense.hosts.claude_code import environment, records, tail
from selfsense.hosts.claude_code.environment import SUCCESSES, Verdicts, route_of_this_session
from selfsense.hosts.claude_code.records import (
    LARGEST_WORKING,
    answers_in,
    await_prompt,
    note_scheduled,
    was_scheduled,
)
from selfsense.hosts.json_hooks import plain_events
from selfsense.ledger.events import (
    Compaction,
    End,
    Event,
    Intent,
    Prompt,
    Rewind,
    Start,
    Usage,
    Wake,
    batch_events,
)
from selfsense.ledger.finding import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.base.record import Json
# The host's own word on which instruction files it has loaded.

LOADED = "loaded"
LOADED_VERSION = 1
BY_PEOPLE = ("User", "Project", "Local", "Managed")  # and not the agent's own memory
LARGEST_LIST = 256 * 1024  # bytes


def _note_loaded(session: str, payload: dict[str, Any]) -> None:
    path, listing = string(payload.get("file_path")), shell_file(session, LOADED)
    is_new = path and "\0" not in path and path not in _loaded_files(session)
    if listing and is_new and payload.get("memory_type", "Project") in BY_PEOPLE:
        with open(listing, "ab", opener=files.private) as file:
            file.write(f"\n{json.dumps({'version': LOADED_VERSION, 'path': path})}".encode())
        open_gate(session)


def _loaded_files(session: str) -> list[str]:
    lines = files.read(shell_file(session, LOADED) or "", LARGEST_LIST).splitlines()
    return sorted({string(files.object_in(each).get("path")) for each in lines} - {""})


# The window that Claude Code really works in, which is often smaller than the one it reports.

OVERSHOOT = 1.05  # the host compacts a little after its limit
SMALLEST = 200_000  # no model has less
UNLIMITED = 10**9
FLAG = "--autocompact"
SCALES = {"k": 1000, "m": 1_000_000}


def _working_window(payload: dict[str, Any], tokens: int, cursor: dict[str, Any]) -> int:
    """0 if the host does not say. Its settings are read once, and kept in the cursor."""
    if "limit" not in cursor:
        cursor["limit"] = _chosen_limit(environment.project(payload))
    reported = number(mapping(payload.get("context_window")).get("context_window_size"))
    if cursor["limit"]:
        limit: int = cursor["limit"]
        cursor["reported"] = reported = reported or cursor.get("reported", 0)
        if reported:
            return min(reported, limit)
        return limit if limit <= SMALLEST else 0
    if tokens > LARGEST_WORKING * OVERSHOOT or "[1m]" in str(payload.get("model")):
        cursor["uncapped"] = True
    return reported if cursor.get("uncapped") else min(reported, LARGEST_WORKING)


def _chosen_limit(project: str) -> int:
    if environment.is_on("DISABLE_COMPACT"):
        return UNLIMITED
    if size := _tokens(os.environ.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) or _from_flag():
        return size
    if environment.is_on("DISABLE_AUTO_COMPACT"):
        return UNLIMITED
    for settings in environment.by_scope(project).values():
        if settings.get("autoCompactEnabled") is False:
            return UNLIMITED
        if size := _tokens(settings.get("autoCompactWindow")):
            return size
    return 0


def _from_flag() -> int:
    """No payload or variable shows it, only the host's own command line."""
    from selfsense.base.processes import parent_and_command_line

    words = parent_and_command_line(os.environ.get("CLAUDE_PID", ""))[1].replace("=", " ").split()
    return _tokens(words[words.index(FLAG) + 1]) if FLAG in words[:-1] else 0


def _tokens(value: object) -> int:
    text = string(value).lower()
    digits = text.rstrip("km")
    if digits.isdecimal():
        return number(int(digits[:10]) * SCALES.get(text[-1], 1))
    return number(value)


# The events of one hook: those in its payload, after whatever the transcript has gained.


class HookEvents:
    def __init__(self, payload: dict[str, Any], hook: Hook, cursor: dict[str, Any]) -> None:
        self.payload = payload
        self.name = string(payload.get("hook_event_name"))
        self.hook = hook
        self.cursor = cursor

    def events(self) -> list[Event]:
        if self.name == "PostToolUseFailure" and not self.payload.get("is_interrupt"):
            call = string(self.payload.get("tool_use_id"))[:80]  # the batch will have no error flag
            self.cursor["failed"] = appended(self.cursor.get("failed", []), call, 40)
        own = self._own_events()
        if not own or isinstance(own[-1], End):
            return own
        heard = self._from_transcript()
        if isinstance(own[-1], Compaction):
            heard, own = self._around_compaction(heard, own)
        self._add_window(heard)
        if self.name in ("Stop", "UserPromptSubmit"):
            self.cursor["at_rest"] = self.name == "Stop"
        if isinstance(own[-1], Prompt):
            self._await_its_record(heard)
        return heard + own

    def _await_its_record(self, heard: list[Event]) -> None:
        self.cursor[tail.AWAITS_PROMPT] = True
        for rewind in heard:
            if isinstance(rewind, Rewind):
                rewind.later -= 1

    def _may_follow_a_rewind(self) -> bool:
        """Only the compaction's own record shows that, and it is written after this hook."""
        is_typed = self.hook.attended and self.cursor.get("at_rest")
        return bool(is_typed and self.cursor["announced"] and os.path.isfile(self.hook.transcript))

    def _own_events(self) -> list[Event]:
        readers = {
            "PostToolBatch": self._batch,
            "PreToolUse": self._intent,
            "UserPromptSubmit": self._prompt,
        }
        own = readers[self.name]() if self.name in readers else plain_events(self.payload)
        # A session may be resumed with other settings, or without the hook that notes successes.
        if own and isinstance(own[0], (Start, End)):
            ending = SUCCESSES if isinstance(own[0], Start) else LOADED
            files.remove(shell_file(self.hook.session, ending) or "")
        return own

    def _batch(self) -> list[Event]:
        from selfsense.hosts.claude_code import tools

        said = Verdicts(self.hook.session, self.cursor.get("failed", []))
        self.cursor["heard"] = 0
        calls = []
        before: list[Event] = []
        for made in mappings(self.payload.get("tool_calls"))[:MOST_CALLS]:
            name = string(made.get("tool_name"))
            given = tools.arguments(made)
            result = made.get("tool_response")
            flagged = said.is_error(name, string(made.get("tool_use_id")))
            call = tools.call(name, given, result, flagged, self.hook.project)
            calls.append(call)
            self.cursor["heard"] += len(tools.result_text(result))
            if call.status == "ok" and call.kind in ("skill", "plan", "other"):
                before += self._besides_the_call(name, given, tools.result_text(result))
        return [*before, *batch_events(calls)] if calls else []

    def _besides_the_call(self, name: str, given: dict[str, Any], output: str) -> list[Event]:
        if name == "Skill":
            return self._skill(string(given.get("skill")))
        note_scheduled(name, given, self.cursor)
        return answers_in(name, given, output)

    def _intent(self) -> list[Event]:
        from selfsense.hosts.claude_code import tools

        name = string(self.payload.get("tool_name"))
        call = tools.call(name, tools.arguments(self.payload), "", False, self.hook.project)
        return [Intent(call=call, attended=bool(self.hook.attended))]

    def _prompt(self) -> list[Event]:
        text = string(self.payload.get("prompt"))
        self.cursor["heard"] = len(text.encode("utf-8", "replace"))
        if was_scheduled(text, self.cursor):
            return [Wake(is_scheduled=True)]
        event = records.spoken(text)
        if isinstance(event, Prompt):
            await_prompt(self.payload, self.cursor)
        if isinstance(event, Prompt) and event.command:
            return [*self._skill(text[1:200].partition(" ")[0]), event]
        return [*records.job_ends(text), event] if event else []

    def _skill(self, name: str) -> list[Event]:
        """A project's or user's skill. A plugin's is found when its text reaches the transcript."""
        from selfsense.hosts import tools

        name = os.path.basename(name).replace("\0", "")
        for folder in (os.path.join(self.hook.project, ".claude"), environment.config_folder()):
            if skill := tools.load(name, os.path.join(folder, "skills", name, "SKILL.md")):
                return [skill]
        return []

    def _from_transcript(self) -> list[Event]:
        path = self.hook.transcript
        if self.hook.agent:
            self.cursor["subagent"] = True
            name = f"agent-{os.path.basename(self.hook.agent)}.jsonl"
            path = os.path.join(path.removesuffix(".jsonl"), "subagents", name)
        mid_turn = self.name in ("PostToolBatch", "PreToolUse")
        heard = tail.catch_up(path, self.cursor, mid_turn)
        if heard is None:
            return [Usage(estimated=self.cursor.pop("heard", 0) // CHARACTERS_PER_TOKEN)]
        return heard

    def _around_compaction(
        self, heard: list[Event], own: list[Event]
    ) -> tuple[list[Event], list[Event]]:
        """Usage from before it is stale. Its record, whenever written, must not count again."""
        recorded: list[Event] = [event for event in heard if isinstance(event, Compaction)]
        self.cursor["announced"] = not recorded
        others = [event for event in heard if event not in recorded and not tail.has_tokens(event)]
        # With another event last, the model's reminder waits for the next prompt.
        return others, (recorded[-1:] or own) + [Event()] * self._may_follow_a_rewind()

    def _add_window(self, heard: list[Event]) -> None:
        """With the tokens, for a window alone would be judged against an older count."""
        usages = [event for event in heard if isinstance(event, Usage)]
        if self.name == "SessionStart":  # the host may have been started with other settings
            self.cursor.pop("limit", None)
        size = _working_window(
            self.payload, max((each.tokens for each in usages), default=0), self.cursor
        )
        if size and not usages:
            heard.append(Usage(window=size))
        elif size:
            usages[-1].window = size


# A hook's payload as events, and an outcome as the reply that the host honours.

# These are work for the model, or for a warden agent.
FOR_THE_MODEL = ("selfsense rules compile ", "reservoir tune ", "reservoir warden ", "wip warden ")


def read(name: str, payload: Json) -> Hook:
    if name == "statusline":  # it must show something, even before a session has an id
        hook = Hook(job="status", session=string(payload.get("session_id"))[:LONGEST_ID])
        hook.events = lambda _: [records.status_usage(payload)]
    else:
        hook = json_hooks.hook_in(payload, "/selfsense setup")
    hook.project, hook.attended = environment.project(payload), environment.attended()
    if name == "reservoir":
        hook.job = "reservoir"
    elif name == "command":
        _note_command(hook, payload)
    elif name == "loaded":
        hook.job = "nothing"
        _note_loaded(hook.session, payload)
    elif name != "statusline":
        _watch(hook, payload)
    return hook


def _note_command(hook: Hook, payload: Json) -> None:
    folders = [environment.config_folder(), os.path.join(hook.project, ".claude")]
    name = json_hooks.our_command(string(payload.get("command_name")), folders)
    arguments = string(payload.get("command_args"))
    is_for_the_model = " ".join([name, *arguments.lower().split(), ""]).startswith(FOR_THE_MODEL)
    hook.job = "command" if name and not is_for_the_model else "nothing"
    hook.slash_command = (name, arguments, string(payload.get("prompt_id")))


def _watch(hook: Hook, payload: Json) -> None:
    event = payload.get("hook_event_name")
    hook.events = lambda cursor: HookEvents(payload, hook, cursor).events()
    hook.keeps_folder = True
    hook.lends_its_model = lambda: event == "Stop" and environment.signal_the_module()
    hook.route = lambda: _route(hook.project)
    hook.loaded = lambda: _loaded_files(hook.session)
    hook.sees_tools = event == "PostToolBatch" or _is_claude_codes(hook.transcript)
    hook.memory_folder = os.path.join(os.path.dirname(hook.transcript), "memory")
    if event == "SessionStart" and payload.get("source") == "fork":
        hook.forked_at = number(payload.get("context_tokens"))


def _is_claude_codes(path: str) -> bool:
    """Other hosts load these hooks too, but never fire the one that reports tool calls.

    Claude Code always names a transcript, though it may not have written it yet.
    """
    if not os.path.isfile(path):
        return bool(path)
    opening = files.read(path, 16 * 1024).replace(b" ", b"")
    signs = (b'"sessionId"', b'"type":"user"', b'"type":"assistant"')
    return not opening or any(map(opening.__contains__, signs))


def _route(project: str) -> Route:
    return route_of_this_session(project)


def reply(payload: Json, outcome: Outcome) -> Json:
    # Context at a Stop continues the turn without looking like a failed hook, but older
    # versions ignore it. They are those that do not report the window.
    blocks = outcome.continues and "context_window" not in payload
    answer = json_hooks.reply_to(
        payload, outcome.replace(continues=blocks), bool(environment.attended())
    )
    if outcome.answer:
        answer["reason"] = outcome.answer if payload.get("by_module") else answer["reason"]
        event = payload.get("hook_event_name")
        answer["hookSpecificOutput"] = {"hookEventName": event, "suppressOriginalPrompt": True}
    return answer
