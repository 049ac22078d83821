"""Boiling a tool call down to the `Call` that the engine sees. Nothing of its output is kept but one masked line."""

from __future__ import annotations

from selfsense.engine.events import Calls, Delegated, Intent
from selfsense.hosts.fields import both_ends
from selfsense.system import portable
from selfsense.text import outcomes
from selfsense.text.display import without_escapes
from selfsense.text.paths import file_names, is_memory
from selfsense.text.secrets import excerpt, without_those_of
from selfsense.text.terms import signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.events import Event
    from selfsense.engine.records import Call

LONGEST_OUTPUT = 12_000
NOT_THERE = ("does not exist", "not found", "no such file")


def describe(
    kind: str, tool: str, target: str, detail: str, output: str, status: str, root: str, job: str = ""
) -> Call:
    """`target` is the command, path or pattern; `detail` the other arguments; `status` is the host's own view."""
    output = without_escapes(both_ends(output, LONGEST_OUTPUT))
    on_file = kind in ("read", "edit")
    root = portable(root).rstrip("/")
    local = (portable(target) if on_file else target)[:20_000]
    if len(root) > 1:
        local = local.replace(f"{root}/", "").replace(root, ".")
    if kind == "shell":
        local = local.removeprefix("cd . && ")
        output = without_those_of(local[:1000], output) if output else ""
    elif on_file:
        local = local.removeprefix("./")[-200:]
    call: Call = {
        "kind": kind,
        "status": status,
        "label": excerpt(local if kind == "shell" else f"{tool} {local}", 120),
        "head": signature(tool),
        "exact": signature(f"{tool} {local} {'' if kind in ('edit', 'shell') else detail}"),
        "words": [],
        "aim": [signature(local)] if on_file else terms(local, 24),
        "terms": terms(f"{local[:400]} {detail}", 120 if kind == "plan" else 40),
        "result": [],
        "errors": 0,
        "shown": terms(output[:600], 30),
        "named": [],
        "error": "",
        "missing": [],
        "checks": {},
        "path": local if on_file else "",
        "edited": [local] * (kind == "edit"),
        "asks": kind in ("read", "search", "wait"),
        "probes": False,
        "reports": True,
        "changes": kind in ("edit", "delegate", "other"),
        "commits": False,
        "remembers": kind == "remember",
        "slept": 0.0,
        "hazards": [],
        "guard": "",
        "job": job[:64],
    }
    runs = kind in ("shell", "wait")
    lines = [line for line in map(str.strip, output.split("\n")) if line] if runs or status == "failed" else []
    if runs:
        from selfsense.hosts import commands

        commands.describe(call, local if kind == "shell" else "", lines)
    call["remembers"] = call["remembers"] or any(map(is_memory, call["edited"]))
    if kind in ("delegate", "other") or (runs and call["reports"]):
        call["named"] = [signature(name) for name in file_names(output)]
    _settle(call, output, lines)
    return call


def _settle(call: Call, output: str, lines: list[str]) -> None:
    if call["status"] == "failed":
        # What follows the first line of an edit's error is the text that it looked for.
        telling = lines[:1] if call["kind"] == "edit" else outcomes.error_lines(lines)
        call["result"], call["errors"] = outcomes.steady_signatures(telling), len(telling)
        call["error"] = call["error"] or excerpt(outcomes.headline(telling), 160)
        call["shown"] = terms(" ".join(telling[-12:]), 40)
        if call["kind"] == "read" and any(map(call["error"].lower().__contains__, NOT_THERE)):
            call["missing"] = ["path", excerpt(call["path"], 200), ""]
    elif call["status"] == "pending":
        call["result"] = outcomes.steady_signatures(lines[-8:])
    elif call["status"] == "ok":
        unexplained = bool(call["words"]) and not (call["changes"] or call["checks"])
        if (call["asks"] or unexplained) and call["kind"] != "read" and outcomes.is_nothing(output):
            call["status"] = "empty"
        call["result"] = [signature(output)]


def batch_events(calls: list[Call], joins: bool = False) -> list[Event]:
    intents = [Intent(call, done=True) for call in calls if call["hazards"] and call["status"] != "refused"]
    return [*intents, Calls(calls, joins)]


def for_parent(events: list[Event]) -> list[Event]:
    """What a subagent's parent needs to hear of: its edits and its runs of checks."""
    calls = [call for event in events if isinstance(event, Calls) for call in event.calls]
    telling = [call for call in calls if call["status"] != "refused" and (call["checks"] or call["edited"])]
    return [Delegated(telling)] if telling else []
