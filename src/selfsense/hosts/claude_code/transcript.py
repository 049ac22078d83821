"""A Claude Code transcript as the hooks would have seen it: one thread for each agent in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from selfsense.base import files
from selfsense.base.fields import blocks, mapping, string
from selfsense.base.lists import drop_oldest
from selfsense.hosts.claude_code import environment, provider, survey
from selfsense.hosts.claude_code.thread import Thread
from selfsense.hosts.moments import Moment
from selfsense.ledger.events import for_parent
from selfsense.model.route import Route

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json

CONVERSATION = ("user", "assistant", "system", "attachment")
BOOKKEEPING = (
    "summary",
    "file-history-snapshot",
    "queue-operation",
    "last-prompt",
    "permission-mode",
)
ECHOED = "echo:"  # begins the name of a subagent whose records are only echoed in this file
REMEMBERED_RECORDS = 5000


def folders() -> list[Path]:
    return [Path(environment.config_folder(), "projects")]


def route(path: Path) -> Route:
    """Its first reply shows whether Anthropic's own API gave it."""
    found = Route()
    with path.open("rb") as file:
        for record in map(files.object_in, islice(file, REMEMBERED_RECORDS)):
            found.project = found.project or string(record.get("cwd"))
            reply = mapping(record.get("message"))
            if (model := string(reply.get("model"))) not in ("", "<synthetic>"):
                is_resold = string(reply.get("id")).startswith(("msg_bdrk_", "msg_vrtx_"))
                is_own = model.startswith("claude-") and not is_resold
                found.provider = "" if is_own else provider.NOT_ANTHROPICS
                break
    return found


def recognises(record: Json) -> bool:
    kind = record.get("type")
    return kind in BOOKKEEPING or (kind in ("user", "assistant") and "message" in record)


def moments(numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]:
    threads: dict[str, Thread] = {}
    seen: dict[str, None] = {}
    for line, outer in numbered:
        agent, record = _unwrapped(outer)
        if record.get("type") in CONVERSATION and not _is_repeat(record, agent, seen):
            yield from _routed(_thread(agent, threads).read(line, record))
    for thread in threads.values():
        yield from _routed(thread.finish())


def _unwrapped(record: Json) -> tuple[str, Json]:
    """Whose record it is, and the record itself."""
    data = mapping(record.get("data"))
    if record.get("type") == "progress" and data.get("type") == "agent_progress":
        return ECHOED + string(data.get("agentId")), mapping(data.get("message"))
    if record.get("isSidechain"):
        return string(record.get("agentId")) or "sidechain", record
    return "", record


def _thread(agent: str, threads: dict[str, Thread]) -> Thread:
    if agent not in threads:
        if len(threads) > 32:
            oldest_subagent = next(filter(None, threads))
            del threads[oldest_subagent]
        threads[agent] = Thread(agent)
        if agent and "" in threads:
            threads[""].has_subagent_records = True
    return threads[agent]


def _routed(found: Iterable[Moment]) -> Iterator[Moment]:
    for moment in found:
        # An echoed subagent has a file of its own, where its findings belong.
        if not moment.agent.startswith(ECHOED):
            yield moment
        if moment.agent and (news := for_parent(moment.events)):
            yield Moment(moment.line, "", news)


def _is_repeat(record: Json, agent: str, seen: dict[str, None]) -> bool:
    """A resumed session may copy its history under new record ids. A call keeps its id and time."""
    uses = blocks(mapping(record.get("message")), "tool_use")
    identity = uses[0].get("id") if uses and "timestamp" in record else record.get("uuid")
    if not string(identity):
        return False
    key = f"{agent} {identity} {record.get('type')} {record.get('timestamp')}"
    if key in seen:
        return True
    seen[key] = None
    drop_oldest(seen, REMEMBERED_RECORDS)
    return False


def window_of(path: Path) -> int:
    return survey.whole_window(path) if path.is_file() else 0
