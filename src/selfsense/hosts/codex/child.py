"""Codex as a bare model, on the person's sign-in: no hooks, no rollout, and nothing that writes."""

from __future__ import annotations

import os
import re
import shutil

from selfsense.base import files
from selfsense.base.fields import mapping, string
from selfsense.hosts.codex.places import home
from selfsense.review.model import Answer, Model

OPTIONS = ("exec", "-", "--json", "--ephemeral", "--skip-git-repo-check", "-s", "read-only")
FEATURES_OFF = """
    hooks plugins apps shell_tool unified_exec multi_agent view_image goals sleep_tool
    image_generation tool_suggest
""".split()
SETTINGS = (
    "project_doc_max_bytes=0",
    'web_search="disabled"',
    'approval_policy="never"',
    "notify=[]",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "skills.include_instructions=false",
    "agents.enabled=false",
)
INSTRUCTIONS = "Do as the message asks, and answer with JSON alone. Use no tool."
SERVER = r"""(?m)^[ \t]*\[?[ \t]*mcp_servers\.["']?([\w-]+)"""
SERVERS_TABLE = r"(?ms)^\[mcp_servers\](.*?)(?=^\[|\Z)"
SERVER_IN_TABLE = r"""(?m)^["']?([\w-]+)"""


class Child(Model):
    name = "Codex"

    def command_in(self, folder: str) -> list[str]:
        path = os.path.join(folder, "instructions.md")
        files.replace(path, INSTRUCTIONS.encode())
        return [*self.words, "-c", f"model_instructions_file={files.to_json(path).decode()}"]

    def answer_in(self, output: str, code: int) -> Answer:
        answer, cause = Answer(), ""
        for event in map(files.object_in, output.encode(errors="replace").splitlines()):
            item, usage = mapping(event.get("item")), mapping(event.get("usage"))
            if item.get("type") == "agent_message":
                answer.text = string(item.get("text"))
            counts = (usage.get("input_tokens"), usage.get("output_tokens"))
            answer.tokens += sum(each for each in counts if isinstance(each, int))
            cause = string(mapping(event.get("error")).get("message")) or cause
        if code or not answer.text:
            raise self.failure(cause)
        return answer


def find(model: str, program: str) -> Model | None:
    """With no name, it is the person's usual model."""
    program = program or shutil.which("codex") or ""
    if not program:
        return None
    settings = [
        *SETTINGS,
        *(f"features.{name}=false" for name in FEATURES_OFF),
        *(f"mcp_servers.{name}.enabled=false" for name in _servers()),
    ]
    options = [word for each in settings for word in ("-c", each)]
    return Child([program, *OPTIONS, *options, *(["-m", model] if model else [])])


def _servers() -> list[str]:
    """Each would be started, and would lend its tools."""
    try:
        with open(
            os.path.join(home(), "config.toml"), encoding="utf-8-sig", errors="replace"
        ) as file:
            text = file.read()
    except OSError:
        return []
    in_table = re.findall(SERVER_IN_TABLE, "".join(re.findall(SERVERS_TABLE, text)))
    return sorted({*re.findall(SERVER, text), *in_table})
