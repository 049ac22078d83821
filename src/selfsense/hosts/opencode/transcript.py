"""An opencode session, from its database or an export, as the bridge would have forwarded it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from selfsense.base.record import mapping, mappings, string
from selfsense.engine.firing import Route
from selfsense.hosts.moments import Moment, of_a_step, stamped
from selfsense.hosts.opencode import parts
from selfsense.hosts.opencode.instructions import database_path
from selfsense.hosts.transcripts import Transcript
from selfsense.ledger.events import Compaction, Event, Interrupt, Prompt, Reply, calls_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json

LARGEST_WINDOW = 1_000_000


def folders() -> list[Path]:
    return [Path(database_path())]


def recognises(record: Json) -> bool:
    return "projectID" in record and "directory" in record


def route(path: Path) -> Route:
    header, *messages = [record for _, record in Transcript(path).numbered()]
    replies = [mapping(each.get("info")) for each in messages]
    used = {
        string(each["providerID"]): string(each.get("modelID"))
        for each in replies
        if "providerID" in each
    }
    found = Route(project=string(header.get("directory")))
    if len(used) == 1:
        [(found.provider, found.model)] = used.items()
    else:
        found.obstacle = "it has not kept to one provider"
    return found


def moments(numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]:
    root = agent = ""
    for line, record in numbered:
        if recognises(record):
            root = string(record["directory"])
            agent = string(record.get("id")) if record.get("parentID") else ""
            continue
        info = mapping(record.get("info"))
        events = _events(info, mappings(record.get("parts")), root)
        # A subagent's brief and its report are between the agents.
        events = [each for each in events if not (agent and isinstance(each, (Prompt, Reply)))]
        if events:
            times = mapping(info.get("time"))
            when = {"timestamp": times.get("completed") or times.get("created")}
            yield Moment(line, agent, stamped(events, when))


def _events(info: Json, held: list[Json], root: str) -> list[Event]:
    texts = [each for each in held if each.get("type") == "text"]
    if info.get("role") == "user":
        return [event] if isinstance(event := parts.spoken(texts), Prompt) else []
    if info.get("summary") is True:
        return [Compaction()]
    made = parts.of_calls(
        [each for each in held if each.get("type") == "tool"], root, is_recorded=True
    )
    for call in calls_in(made):
        call.is_in_plan_mode = (info.get("agent") or info.get("mode")) == "plan"
    text = "\n".join(string(each.get("text")) for each in texts).strip()
    is_last = not info.get("error") and info.get("finish") not in (None, "tool-calls")
    events = of_a_step(text, parts.tokens_in_context(info.get("tokens")), made, is_last)
    return (
        [Interrupt(), *events]
        if mapping(info.get("error")).get("name") == "MessageAbortedError"
        else events
    )


def window_of(path: Path) -> int:
    """Its records do not say. Models have many sizes, so none is assumed that it could fill."""
    return LARGEST_WINDOW
