"""A watched hook's events: what the transcript has gained since the last, and its own."""

from __future__ import annotations

import json
import os
from zlib import crc32

from selfsense.base import files
from selfsense.base.lists import appended
from selfsense.base.record import blocks, content_text, mapping, mappings, number, string
from selfsense.engine.firing import (
    CHARACTERS_PER_TOKEN,
    LONGEST_ID,
    LONGEST_NARRATION,
    MOST_CALLS,
    Hook,
    open_gate,
    shell_file,
)
from selfsense.hosts.claude_code import environment, records
from selfsense.hosts.claude_code.environment import SUCCESSES, Verdicts
from selfsense.hosts.claude_code.records import (
    LARGEST_WORKING,
    answers_in,
    await_prompt,
    feedback_in,
    note_scheduled,
    rewinds_shown_by,
    was_scheduled,
)
from selfsense.hosts.json_hooks import plain_events
from selfsense.ledger.events import (
    Compaction,
    End,
    Event,
    Intent,
    Interrupt,
    Narration,
    Prompt,
    Rewind,
    Start,
    Usage,
    Wake,
    batch_events,
    unread_call,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from selfsense.base.record import Json

# How far back from the end it is read: further only if no usage was found.
USUAL_REACH = 128 * 1024
LONGEST_REACH = 1024 * 1024
CHECKED_BYTES = 2048
MOST_REPLIES = 8
MOST_RECORDS = 30
# Quotes inside a JSON string are escaped, so these match only a record's own keys and values.
NOTABLE = (
    b'"compact_boundary"',
    f'"{records.SKILL_BODY}'.encode(),
    f'"{records.INTERRUPTION}'.encode(),
    f'"{records.REJECTION}'.encode(),
)
USAGE = b'"usage"'
USER = (b'"type":"user"', b'"type": "user"')
AWAITS_PROMPT = "awaits_prompt"  # in the cursor: its record may lie far back by the next hook


def catch_up(path: str, cursor: dict[str, Any], mid_turn: bool) -> list[Event] | None:
    """None if there is no transcript to read."""
    if not os.path.isfile(path):
        return None
    try:
        awaits_prompt = cursor.pop(AWAITS_PROMPT, False)
        data = _unread(path, cursor, LONGEST_REACH if awaits_prompt else USUAL_REACH)
    except OSError:
        return None
    lines = data.split(b"\n")
    events = [] if cursor.get("subagent") else _rewinds(lines, cursor)
    for record in _notable_records(lines):
        if cursor.get("subagent") or not record.get("isSidechain"):
            events = _with_record(events, record, cursor, mid_turn)
    if USAGE not in data:
        events += _estimate(lines)
    return events


def _rewinds(lines: list[bytes], cursor: dict[str, Any]) -> list[Event]:
    """Only a prompt's record or a compaction's can show one."""
    spoken = [line for line in lines if any(map(line.__contains__, USER)) or NOTABLE[0] in line]
    notable = [line for line in spoken if b'"tool_use_id"' not in line and b'"parentUuid"' in line]
    if not notable:
        return []
    own = [each for each in map(files.object_in, notable) if not each.get("isSidechain")]
    return [event for record in own for event in rewinds_shown_by(record, cursor)]


def has_tokens(event: Event) -> bool:
    return isinstance(event, Usage) and event.tokens > 0


def _unread(path: str, cursor: dict[str, Any], first_reach: int) -> bytes:
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        read_to = cursor.get("offset", 0)
        if cursor.get("checksum") != _checksum_before(file, read_to):
            read_to = 0  # it has been rewritten, not added to
        for reach in (first_reach, LONGEST_REACH):
            start = file.seek(max(read_to, size - reach))
            data = file.read(size - start)
            if start == read_to or USAGE in data:
                break
        last_line = data.rpartition(b"\n")[2]
        if len(last_line) < LONGEST_REACH // 2 and not files.object_in(last_line):
            data = data.removesuffix(last_line)  # still being written: leave it for the next hook
        cursor["offset"] = start + len(data)
        cursor["checksum"] = _checksum_before(file, cursor["offset"])
    return data


def _checksum_before(file: BinaryIO, offset: int) -> int:
    start = file.seek(max(0, offset - CHECKED_BYTES))
    return crc32(file.read(offset - start))


def _notable_records(lines: list[bytes]) -> list[dict[str, Any]]:
    """The latest of them, oldest first. Most lines are never parsed."""
    found = []
    replies = 0
    for line in reversed(lines):
        if any(map(line.__contains__, NOTABLE)):
            found.append(line)
        elif replies < MOST_REPLIES and b'"assistant"' in line and USAGE in line:
            found.append(line)
            replies += 1
    return list(map(files.object_in, reversed(found[:MOST_RECORDS])))


def _with_record(
    events: list[Event], record: dict[str, Any], cursor: dict[str, Any], mid_turn: bool
) -> list[Event]:
    message = mapping(record.get("message"))
    if record.get("subtype") == "compact_boundary":
        without_usage = [event for event in events if not isinstance(event, Usage)]
        size = records.auto_compacted_at(record)
        if cursor.pop("announced", False):
            return [*without_usage, Usage(compacted_at=size)]
        return [*without_usage, Compaction(compacted_at=size)]
    if record.get("type") == "assistant":
        return _with_assistant(events, message, mid_turn)
    if record.get("type") == "user" and blocks(message, "tool_result"):
        return events + feedback_in(record, cursor.get("failed", []))
    if record.get("type") == "user":
        return events + _user_events(content_text(message.get("content")))
    return events


def _with_assistant(events: list[Event], message: dict[str, Any], mid_turn: bool) -> list[Event]:
    text = content_text(message.get("content"))
    if text and mid_turn and message.get("stop_reason") != "end_turn":
        events = [*events, Narration(text=text[:LONGEST_NARRATION])]
    if tokens := records.tokens_in_context(message):
        usage = Usage(tokens=tokens, model=string(message.get("model"))[:LONGEST_ID])
        events = [*(event for event in events if not has_tokens(event)), usage]
    return events


def _user_events(text: str) -> list[Event]:
    if text.startswith(records.SKILL_BODY):
        return records.skill_load(text)
    if text.startswith(records.INTERRUPTION):
        return [Interrupt()]
    return []


def _estimate(lines: list[bytes]) -> list[Event]:
    said = sum(len(line) for line in lines if b'"role"' in line and b'"api-' not in line)
    return [Usage(estimated=said // CHARACTERS_PER_TOKEN)] if said else []


# The host's own word on which instruction files it has loaded. It reports each by a hook that it
# does not wait for, so they go into a list with no lock, which the session's next hook reads.

LOADED = "loaded"
LOADED_VERSION = 1
BY_PEOPLE = ("User", "Project", "Local", "Managed")  # and not the agent's own memory
LARGEST_LIST = 256 * 1024  # bytes


def note_loaded(session: str, payload: dict[str, Any]) -> None:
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
        self.cursor[AWAITS_PROMPT] = True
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
        batch = mappings(self.payload.get("tool_calls"))
        before = [unread_call()] if len(batch) > MOST_CALLS else []
        for made in batch[-MOST_CALLS:]:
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
        heard = catch_up(path, self.cursor, mid_turn)
        if heard is None:
            return [Usage(estimated=self.cursor.pop("heard", 0) // CHARACTERS_PER_TOKEN)]
        return heard

    def _around_compaction(
        self, heard: list[Event], own: list[Event]
    ) -> tuple[list[Event], list[Event]]:
        """Usage from before it is stale. Its record, whenever written, must not count again."""
        recorded: list[Event] = [event for event in heard if isinstance(event, Compaction)]
        self.cursor["announced"] = not recorded
        others = [event for event in heard if event not in recorded and not has_tokens(event)]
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


def watch(hook: Hook, payload: Json) -> None:
    event = payload.get("hook_event_name")
    hook.events = lambda cursor: HookEvents(payload, hook, cursor).events()
    hook.keeps_folder = True
    hook.process = int(process) if (process := os.environ.get("CLAUDE_PID", "")).isdecimal() else 0
    hook.lends_its_model = lambda: event == "Stop" and environment.signal_the_module()
    hook.route = lambda: environment.route_of_this_session(hook.project)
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
