"""Claude Code as a bare model, on the person's sign-in: no tools, hooks, files or transcript."""

from __future__ import annotations

import os
from typing import Any

from selfsense.base import files
from selfsense.base.record import mapping, mappings, string
from selfsense.engine.firing import OTHER_VARIABLES, Route
from selfsense.hosts.claude_code.environment import (
    NOT_ANTHROPICS,
    digest_of,
    leads_elsewhere,
    ways_to_sign_in,
)
from selfsense.hosts.models import Answer, Model, NoAnswer, program_of

SAFE_MODE = "--safe-mode"
BEFORE_SAFE_MODE = ["--strict-mcp-config", "--disable-slash-commands"]
OPTIONS = (
    *("-p", SAFE_MODE, "--no-session-persistence"),
    *("--tools", "", "--output-format", "json"),
    *("--system-prompt", "Do as the message asks, and answer with JSON alone."),
)
VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an `@path` in the prompt would send that file
    "CLAUDE_CODE_MAX_RETRIES": "0",
}


class _Refused(NoAnswer):
    """It has exited before it asked anything."""


class Child(Model):
    name = "Claude Code"

    def __init__(
        self, words: list[str], environment: dict[str, str], helpers: dict[str, Any]
    ) -> None:
        super().__init__(words, environment)
        self.helpers = helpers

    def command_in(self, folder: str) -> list[str]:
        """It loads no settings, which could lead it to another provider than its environment."""
        path = os.path.join(folder, "settings.json")
        files.replace(path, files.to_json(self.helpers))
        return [*self.words, "--setting-sources", "", "--settings", path]

    def ask(self, prompt: str, seconds: float) -> Answer:
        try:
            return super().ask(prompt, seconds)
        except _Refused:
            older = [
                each
                for word in self.words
                for each in (BEFORE_SAFE_MODE if word == SAFE_MODE else [word])
            ]
            return Model.ask(Child(older, self.environment, self.helpers), prompt, seconds)

    def answer_in(self, output: str, code: int) -> Answer:
        result = _result_in(output)
        if code and not result:
            raise _Refused(f"{self.name} did not accept the options for a bare model")
        if code or result.get("is_error") or not string(result.get("result")):
            raise self.failure(string(result.get("result")))
        usage = mapping(result.get("usage"))
        counts = [each for name, each in usage.items() if name.endswith("_tokens")]
        return Answer(
            text=result["result"], tokens=sum(each for each in counts if isinstance(each, int))
        )


def _result_in(output: str) -> dict[str, Any]:
    """With `verbose` on, it prints a list of all its messages."""
    try:
        printed = files.from_json(output.encode(errors="replace"))
    except ValueError:
        return {}
    results = [each for each in mappings(printed) if each.get("type") == "result"]
    return results[-1] if results else mapping(printed)


def find(model: str, route: Route) -> Model | None:
    """With no name, it is the person's usual model."""
    if not (program := program_of("claude", route.program)):
        return None
    environments, helpers, obstacle = ways_to_sign_in(route.project)
    same = [each for each in environments if route.environment in ("", digest_of(each))]
    named = ["--model", model] if model else []
    child = Child([program, *OPTIONS, *named], (same or environments)[0] | VARIABLES, helpers)
    is_elsewhere = route.provider == NOT_ANTHROPICS
    if not same or (is_elsewhere and not leads_elsewhere(child.environment)):
        obstacle = OTHER_VARIABLES
    child.obstacle = obstacle
    return child
