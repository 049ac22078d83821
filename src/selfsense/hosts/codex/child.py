"""Codex as a bare model, on the person's sign-in: no hooks, no rollout, and nothing that writes."""

from __future__ import annotations

import os
import subprocess

from selfsense.base import files
from selfsense.base.processes import each_after
from selfsense.base.record import mapping, mappings, string
from selfsense.engine.firing import OTHER_VARIABLES, Route
from selfsense.hosts.codex.rollout import digest_of_variables
from selfsense.hosts.models import AS_ASKED, Answer, Model, program_of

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


class Child(Model):
    name = "Codex"

    def command_in(self, folder: str) -> list[str]:
        path = os.path.join(folder, "instructions.md")
        files.replace(path, AS_ASKED.encode())
        # A name may have a dot in it, so they are given as one table.
        servers = ",".join(f"{_quoted(name)}={{enabled=false}}" for name in self._servers(folder))
        settings = [f"model_instructions_file={_quoted(path)}", f"mcp_servers={{{servers}}}"]
        return [*self.words, *each_after("-c", settings)]

    def _servers(self, folder: str) -> list[str]:
        """Each would be started, and would lend its tools."""
        before_exec = self.words[: self.words.index(OPTIONS[0], 1)]
        asked = [*before_exec, "mcp", "list", "--json", "-c", "features.plugins=false"]
        try:
            done = subprocess.run(asked, cwd=folder, input=b"", capture_output=True, timeout=30)
            return [string(each.get("name")) for each in mappings(files.from_json(done.stdout))]
        except (subprocess.TimeoutExpired, ValueError) as error:
            raise self.failure("it did not list its MCP servers") from error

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


def find(model: str, route: Route) -> Model | None:
    """With no name, it is the session's model, or else the person's usual one."""
    if not (program := program_of("codex", route.program)):
        return None
    settings = [*SETTINGS, *(f"features.{name}=false" for name in FEATURES_OFF)]
    settings += [f"model_provider={_quoted(route.provider)}"] if route.provider else []
    profile = [f"--profile={route.profile}"] if route.profile else []
    named = [f"--model={model or route.model}"] if model or route.model else []
    child = Child([program, *profile, *OPTIONS, *each_after("-c", settings), *named])
    if route.environment not in ("", digest_of_variables()):
        child.obstacle = OTHER_VARIABLES
    return child


def _quoted(text: str) -> str:
    return files.to_json(text).decode()
