"""The calls in a rollout, for live hooks and `replay` alike.

The model's request and its result are two records. Newer versions also write an item when a call
ends, which is the only trace of a call made by a script. Each call counts once, when it ends.
"""

from __future__ import annotations

from selfsense.base.lists import appended, contains_any, drop_oldest
from selfsense.base.record import (
    Record,
    all_text,
    both_ends,
    content_text,
    dict_of,
    mapping,
    string,
)
from selfsense.engine.firing import MOST_CALLS
from selfsense.hosts.codex import tools
from selfsense.hosts.codex.tools import (
    LONGEST_RESULT,
    REFUSALS,
    Result,
    commands_in_script,
    count_commands,
    count_other_calls,
    failed_patch,
    has_branches,
    jobs_in_output,
    json_object,
    of_command_item,
    of_printed,
    of_response,
    of_text,
    polls_in_script,
    printed_by,
    skill_read_by,
    was_tried,
)
from selfsense.hosts.tools import command_in
from selfsense.ledger.events import Calls, Delegated, Event, JobEnd, batch_events, unread_call
from selfsense.parse.call import Call, Edit
from selfsense.parse.terms import signature
from selfsense.parse.tool_use import ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from selfsense.base.record import Json

SCRIPT = "exec"
POLL = "write_stdin"
SCRIPT_WAIT = "wait"
FILE_URL = "file://"
OLDER_ITEMS = {
    "exec_command_end": "CommandExecution",
    "patch_apply_end": "FileChange",
    "mcp_tool_call_end": "McpToolCall",
}
MOST_JOBS = 8
MOST_REMEMBERED = 64
UNKNOWN = -1


class Job(Record):
    """A command that has outlasted its wait."""

    place: int = 0  # of its request
    position: int = UNKNOWN  # among the commands of that script
    is_entered: bool = False  # the ledger has it as pending


class Notes(Record):
    """What a hook leaves for the next. It holds places in the rollout, and none of its text."""

    requests: dict[str, int] = {}  # the places of those that have no result yet
    jobs: dict[str, Job] = dict_of(Job)
    has_items: bool = False  # this version writes one for each call that ends
    counted: list[str] = []  # hashes of the ids of calls and jobs

    # The batch: the calls that one response of the model asked for.
    batch_place: int = 0
    is_answered: bool = False  # the next request begins a new one
    commands: list[int] = []  # a hash for each call that has ended in it


def unseen_work() -> list[Event]:
    """Something ran that we cannot read, so the ledger must not say that nothing did."""
    return [Delegated(calls=[Call(opaque=True, changes=True)])]


def arguments(request: Json) -> Json:
    if "arguments" in request:
        return json_object(string(request["arguments"]))
    return {"input": request.get("input")}


class CallReader:
    def __init__(self, notes: Notes, root: str, request_at: Callable[[int], Json]) -> None:
        self.notes = notes
        self.root = root
        self.request_at = request_at
        self.printed: dict[str, str] = {}  # by each job so far, which older versions give in pieces

    def request(self, place: int, request: Json) -> None:
        notes = self.notes
        if notes.is_answered:
            notes.batch_place = place
            notes.is_answered = False
            notes.commands = []
        notes.requests[_short(request.get("call_id"))] = place
        drop_oldest(notes.requests, MOST_REMEMBERED)

    def item(self, item: Json) -> list[Event]:
        kind = string(item.get("type"))
        self.notes.has_items |= kind[:1].isupper()
        if kind in OLDER_ITEMS and string(item.get("call_id")).startswith("exec-"):
            item = _as_an_item(item)
        if item.get("type") == "CommandExecution":
            return self._command_item(item)
        if item.get("type") not in ("FileChange", "McpToolCall") or not self._is_new(
            item.get("id")
        ):
            return []
        if item["type"] == "FileChange":
            use = tools.named_use("apply_patch", {"changes": item.get("changes")}, self.root)
            result = Result()
        else:
            name = f"mcp__{item.get('server')}__{item.get('tool')}"
            use = tools.named_use(name, mapping(item.get("arguments")), self.root)
            result = of_response(item.get("result") or all_text(item.get("error")))
        if item.get("status") == "failed":
            result.status = "failed"
        elif item.get("status") != "completed":
            result.status = "refused"
        return self._ended(use, result)

    def result(self, record: Json) -> list[Event]:
        self.notes.is_answered = True
        place = self.notes.requests.pop(_short(record.get("call_id")), None)
        if place is None:
            return []
        request = self.request_at(place)
        name = string(request.get("name"))
        text = content_text(record.get("output"))
        if name == SCRIPT:
            script = string(request.get("input"))
            if self.notes.has_items or failed_patch(script, text) or contains_any(text, REFUSALS):
                return self._script_result(place, script, text)
            return self._from_the_script_alone(place, script, printed_by(record.get("output")))
        if name == POLL:
            return self._poll_result(arguments(request), of_text(text))
        if name == SCRIPT_WAIT:  # the rest of a script's output, which may be any command's
            return (
                []
                if self.notes.has_items
                else [Delegated(calls=[Call(opaque=True, may_check=True)])]
            )
        if not self._is_new(record.get("call_id")):
            return []
        result = of_text(text)
        if result.job:
            self._note_job(result.job, Job(place=place))
            self.printed[result.job] = result.output
            return []
        if string(request.get("namespace")).startswith("mcp__"):
            name = f"{request['namespace']}__{name}"
        use = tools.named_use(name, arguments(request), self.root)
        if use.kind == "edit" and not was_tried(result):
            result.status = "refused"
        return self._ended(use, result)

    def hooked(self, identity: object, name: str, given: Json, response: object) -> list[Event]:
        """A call from a hook's payload, unless the rollout has told of it, or will tell more."""
        use = tools.named_use(name, given, self.root)
        gets_exit_code = use.kind == "shell" and _short(identity) in self.notes.requests
        if gets_exit_code or not self._is_new(identity):
            return []
        return self._ended(use, of_response(response), command_in(given))

    def end_turn(self) -> list[Event]:
        self.notes.requests = {}
        self.notes.is_answered = True
        return self._enter_jobs(list(self.notes.jobs))

    def _is_new(self, identity: object) -> bool:
        """True once for each call."""
        if not identity:
            return True
        if _short(identity) in self.notes.counted:
            return False
        self.notes.counted = appended(self.notes.counted, _short(identity), MOST_REMEMBERED)
        return True

    def _command_item(self, item: Json) -> list[Event]:
        if item.get("source") == "user_shell":  # the person typed it, after a `!`
            return unseen_work()
        job = all_text(item.get("process_id"))
        is_new = self._is_new(item.get("id"))
        self._is_new(job)
        given = {"command": item.get("command"), "workdir": _folder(string(item.get("cwd")))}
        result = of_command_item(item)
        if job in self.notes.jobs:
            return self._job_ended(job, given, result)
        if not is_new:
            return []
        return self._ended(tools.named_use("Bash", given, self.root), result, command_in(given))

    def _script_result(self, place: int, script: str, text: str) -> list[Event]:
        if failure := failed_patch(script, text):
            path, error = failure
            use = ToolUse(kind="edit", tool="apply_patch", target=path, edits=[Edit(path=path)])
            return self._ended(use, Result(output=error, status="failed"))
        if jobs := [job for job in jobs_in_output(text) if self._is_new(job)]:
            self._note_jobs_of_script(place, script, jobs)
            return []
        is_accounted_for = len(self.notes.commands) >= count_commands(script)
        if is_accounted_for or contains_any(text, REFUSALS):
            return []
        return unseen_work()

    def _from_the_script_alone(self, place: int, script: str, printed: list[str]) -> list[Event]:
        """With no items, a command is read if it is written out and surely ran."""
        listed = commands_in_script(script)
        polled = polls_in_script(script)
        others = count_other_calls(script) - self.notes.commands.count(signature(""))
        events = [unread_call() for _ in range(others)]
        if len(polled) == len(printed) and not listed:
            return events + [each for pair in zip(polled, printed) for each in self._polled(*pair)]
        is_paired = len(listed) == len(printed) and not polled
        is_straight = is_paired or not has_branches(script)
        unseen = [
            pair
            for pair in enumerate(listed)
            if signature(pair[1]["cmd"]) not in self.notes.commands or not pair[1]["cmd"]
        ]
        for position, given in unseen:
            result = of_printed(printed[position]) if is_paired else Result(output=f"(in {place})")
            if not (given["cmd"] and is_straight):
                events.append(unread_call())
            elif result.job:
                self._note_job(result.job, Job(place=place, position=position))
                self.printed[result.job] = result.output
            else:
                events += self._ended(
                    tools.named_use("Bash", given, self.root), result, given["cmd"]
                )
        return events

    def _polled(self, job: str, printed: str) -> list[Event]:
        return self._poll_result({"session_id": job}, of_printed(printed))

    def _note_jobs_of_script(self, place: int, script: str, jobs: list[str]) -> None:
        running = [
            position
            for position, given in enumerate(commands_in_script(script))
            if signature(given["cmd"]) not in self.notes.commands
        ]
        if len(running) != len(jobs):
            running = [UNKNOWN] * len(jobs)
        for job, position in zip(jobs, running):
            self._note_job(job, Job(place=place, position=position))

    def _note_job(self, identity: str, job: Job) -> None:
        self.notes.jobs[identity] = job
        drop_oldest(self.notes.jobs, MOST_JOBS)
        drop_oldest(self.printed, MOST_JOBS)

    def _poll_result(self, given: Json, result: Result) -> list[Event]:
        job = all_text(given.get("session_id"))
        if job not in self.notes.jobs:
            return []
        result.output = both_ends(self.printed.pop(job, "") + result.output, LONGEST_RESULT)
        if result.has_exit_code:
            return self._job_ended(job, self._given_to(self.notes.jobs[job]), result)
        self.printed[job] = result.output
        return unseen_work() if string(given.get("chars")).endswith("\n") else []

    def _given_to(self, job: Job) -> Json:
        request = self.request_at(job.place)
        if request.get("name") != SCRIPT:
            return arguments(request)
        listed = dict(enumerate(commands_in_script(string(request.get("input")))))
        return listed.get(job.position, {})

    def _job_ended(self, identity: str, given: Json, result: Result) -> list[Event]:
        if not self.notes.jobs.pop(identity).is_entered:
            return self._in_batch(tools.named_use("Bash", given, self.root), result)
        if not result.has_exit_code:
            return [JobEnd(job=identity)]
        return self._in_batch(
            ToolUse(kind="wait", tool=POLL, target=identity, job=identity), result
        )

    def _ended(self, use: ToolUse, result: Result, command: str = "") -> list[Event]:
        """If the agent has gone on to other work, its jobs must stand before that in the ledger."""
        notes = self.notes
        left = [identity for identity, job in notes.jobs.items() if job.place < notes.batch_place]
        return self._enter_jobs(left) + self._in_batch(use, result, command)

    def _enter_jobs(self, identities: list[str]) -> list[Event]:
        events: list[Event] = []
        for identity in identities:
            job = self.notes.jobs[identity]
            if job.is_entered:
                continue
            given = self._given_to(job)
            if command_in(given):
                job.is_entered = True
                use = tools.named_use("Bash", given, self.root)
                call = tools.finished(use, Result(status="pending", job=identity), self.root)
                events += batch_events([call])
            else:
                del self.notes.jobs[identity]  # its item will tell what it was
                events += unseen_work()
        return events

    def _in_batch(self, use: ToolUse, result: Result, command: str = "") -> list[Event]:
        joins = bool(self.notes.commands)
        self.notes.commands = appended(self.notes.commands, signature(command), MOST_CALLS)
        call = tools.finished(use, result, self.root)
        return _skill_read(call, result.output, self.root) + batch_events([call], joins)


def merged(events: list[Event]) -> list[Event]:
    """With neighbours from one batch as one event: a check's finding is about its last event."""
    result: list[Event] = []
    for event in events:
        if isinstance(event, Calls) and event.joins and result and isinstance(result[-1], Calls):
            result[-1].calls += event.calls
        else:
            result.append(event)
    return result


def _as_an_item(ended: Json) -> Json:
    """Before there were items, a script's call left one of these."""
    has_failed = ended.get("success") is False or "Err" in mapping(ended.get("result"))
    item = {"type": OLDER_ITEMS[ended["type"]], "id": ended["call_id"]}
    item |= {"status": "failed" if has_failed else "completed"}
    return (
        ended
        | mapping(ended.get("invocation"))
        | item
        | {"result": mapping(ended.get("result")).get("Ok")}
    )


def _short(identity: object) -> str:
    """An id can be of any length."""
    return f"{signature(all_text(identity)):x}"


def _folder(cwd: str) -> str:
    if cwd.startswith(FILE_URL) and "%" in cwd:
        from urllib.parse import unquote

        cwd = unquote(cwd)
    return cwd.removeprefix(FILE_URL)


def _skill_read(call: Call, output: str, root: str) -> list[Event]:
    """Codex has no tool that loads a skill: the model reads its file."""
    if "SKILL.md" not in call.command or call.own_output or not output.startswith("---"):
        return []
    return skill_read_by(call.command, output, root)
