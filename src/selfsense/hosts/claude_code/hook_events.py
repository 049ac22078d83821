"""The events of one hook: those in its payload, after whatever the transcript has gained."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.fields import mappings, string
from selfsense.base.lists import appended
from selfsense.engine.snapshots import shell_file
from selfsense.hosts.claude_code import environment, loaded, records, tail, verdicts, window
from selfsense.hosts.claude_code.verdicts import Verdicts
from selfsense.hosts.hook import CHARACTERS_PER_TOKEN, MOST_CALLS, Hook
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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
            ending = verdicts.ENDING if isinstance(own[0], Start) else loaded.ENDING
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
        from selfsense.hosts.claude_code import persons_words

        persons_words.note_scheduled(name, given, self.cursor)
        return persons_words.answers(name, given, output)

    def _intent(self) -> list[Event]:
        from selfsense.hosts.claude_code import tools

        name = string(self.payload.get("tool_name"))
        call = tools.call(name, tools.arguments(self.payload), "", False, self.hook.project)
        return [Intent(call=call, attended=bool(self.hook.attended))]

    def _prompt(self) -> list[Event]:
        text = string(self.payload.get("prompt"))
        self.cursor["heard"] = len(text.encode("utf-8", "replace"))
        if "scheduled" in self.cursor:
            from selfsense.hosts.claude_code import persons_words

            if persons_words.was_scheduled(text, self.cursor):
                return [Wake(is_scheduled=True)]
        event = records.spoken(text)
        if isinstance(event, Prompt):
            from selfsense.hosts.claude_code import rewinds

            rewinds.note_prompt(self.payload, self.cursor)
        if isinstance(event, Prompt) and event.command:
            return [*self._skill(text[1:200].partition(" ")[0]), event]
        return [*records.job_ends(text), event] if event else []

    def _skill(self, name: str) -> list[Event]:
        """A project's or user's skill. A plugin's is found when its text reaches the transcript."""
        from selfsense.hosts import skill_files

        name = os.path.basename(name).replace("\0", "")
        for folder in (os.path.join(self.hook.project, ".claude"), environment.config_folder()):
            if skill := skill_files.load(name, os.path.join(folder, "skills", name, "SKILL.md")):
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
        size = window.working(
            self.payload, max((each.tokens for each in usages), default=0), self.cursor
        )
        if size and not usages:
            heard.append(Usage(window=size))
        elif size:
            usages[-1].window = size
