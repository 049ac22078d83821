"""OpenClaw's tools and their results. A non-zero exit is no error there, so the exit code has to tell."""

from __future__ import annotations

import os

from selfsense.hosts import skill_files
from selfsense.hosts.calls import describe
from selfsense.hosts.fields import all_text, both_ends, content_text, mapping, mappings, number, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.events import Event
    from selfsense.engine.records import Call

KINDS = {
    "exec": "shell",
    "read": "read",
    **dict.fromkeys(("ls", "web_search", "web_fetch", "memory_search", "memory_get"), "search"),
    **dict.fromkeys(("write", "edit", "apply_patch"), "edit"),
    **dict.fromkeys(("progress_card", "update_plan"), "plan"),
    **dict.fromkeys(("process", "wait"), "wait"),
    "sessions_spawn": "delegate",
}
PATCHED_FILE = ("*** Update File: ", "*** Add File: ")
NOTHING = ("(no output)", "(no new output)")


def is_wrapper(name: str, given: dict[str, Any]) -> bool:
    """A Code Mode cell or a `tool_call`: the real calls are inside it."""
    return name == "tool_call" or (name == "exec" and "code" in given)


def call(name: str, given: dict[str, Any], result: dict[str, Any], flagged: bool, root: str) -> Call:
    details, kind = mapping(result.get("details")), KINDS.get(name, "other")
    state, job = details.get("status"), ""
    first_block = content_text(mappings(result.get("content"))[:1])  # later ones are notes, ours among them
    output = both_ends(string(details.get("error")) or string(details.get("aggregated")) or first_block, 24_000)
    output = output.partition("(Command exited with code")[0].partition("\n\nProcess exited with")[0].strip()
    output = "" if output.startswith(NOTHING) else output
    failed = flagged or state in ("failed", "error") or details.get("exitCode") not in (0, None)
    status = "refused" if state == "blocked" else "pending" if state == "running" else "failed" if failed else "ok"
    target, detail = all_text(given), ""
    if kind == "shell":
        target, job = string(given.get("command")), string(details.get("sessionId")) if state == "running" else ""
    elif kind == "wait":
        target = job = string(given.get("sessionId"))
    elif kind in ("read", "edit"):
        patch = string(given.get("input"))[:20_000]
        patched = [line.partition(": ")[2] for line in patch.split("\n") if line.startswith(PATCHED_FILE)]
        target = string(given.get("path")) or "".join(patched[:1])
        detail = all_text([given.get(key) for key in ("content", "edits", "input", "offset", "limit")])
    elif kind == "plan":
        detail = target
    return describe(kind, name[:80], target, detail, output, status, root, job)


def skills_loaded(name: str, given: dict[str, Any], result: dict[str, Any], root: str) -> list[Event]:
    path = string(given.get("path")).replace("\0", "")
    if name == "read" and path.endswith("SKILL.md"):
        text = string(mapping(result.get("details")).get("content")) or content_text(
            mappings(result.get("content"))[:1]
        )
        skill = skill_files.load(os.path.basename(os.path.dirname(path)), path, text)
        if skill and text.startswith("---"):
            skill.first_line = 1
        return [skill] if skill else []
    # A cell's `skills.read("name")` fires no hook of its own.
    names = [part[1:80].split(part[:1] or '"')[0] for part in string(given.get("code")).split("skills.read(")[1:4]]
    home = os.environ.get("OPENCLAW_STATE_DIR") or os.path.expanduser("~/.openclaw")
    folders = (os.path.join(root, "skills"), os.path.join(home, "skills"), os.path.join(home, "plugin-skills"))
    found = [skill_files.load(n, os.path.join(f, os.path.basename(n), "SKILL.md")) for n in names for f in folders]
    return [skill for skill in found if skill]


def tokens_in_context(usage: object) -> int:
    return sum(number(mapping(usage).get(part)) for part in ("input", "cacheRead", "cacheWrite"))
