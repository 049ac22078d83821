"""Claude Code as a bare model, on the person's sign-in: no tools, hooks, files or transcript."""

from __future__ import annotations

import shutil

from selfsense.base import files
from selfsense.base.fields import mapping, string
from selfsense.review.model import Answer, Model, NoAnswer

SAFE_MODE = "--safe-mode"
BEFORE_SAFE_MODE = ["--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands"]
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

    def ask(self, prompt: str, seconds: float) -> Answer:
        try:
            return super().ask(prompt, seconds)
        except _Refused:
            older = [
                each
                for word in self.words
                for each in (BEFORE_SAFE_MODE if word == SAFE_MODE else [word])
            ]
            return Model.ask(Child(older, self.variables), prompt, seconds)

    def answer_in(self, output: str, code: int) -> Answer:
        result = files.object_in(output.encode(errors="replace"))
        if code and not result:
            raise _Refused(f"{self.name} did not accept the options for a bare model")
        if code or result.get("is_error") or not string(result.get("result")):
            raise self.failure(string(result.get("result")))
        usage = mapping(result.get("usage"))
        counts = [each for name, each in usage.items() if name.endswith("_tokens")]
        return Answer(
            text=result["result"], tokens=sum(each for each in counts if isinstance(each, int))
        )


def find(model: str, program: str) -> Model | None:
    """With no name, it is the person's usual model."""
    program = program or shutil.which("claude") or ""
    named = ["--model", model] if model else []
    return Child([program, *OPTIONS, *named], VARIABLES) if program else None
