"""opencode as a bare model, on the person's sign-in: no plugins, tools or stored session."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.record import all_text, mapping, number, string
from selfsense.engine.firing import OTHER_VARIABLES, Route
from selfsense.hosts.models import AS_ASKED, Answer, Model, program_of
from selfsense.hosts.opencode.instructions import Instructions, digest_of_variables

AGENT = "selfsense-reader"
OPTIONS = ("run", "--pure", "--agent", AGENT, "--title", "selfsense", "--format", "json")
SETTINGS = "OPENCODE_CONFIG_CONTENT"
VARIABLES = {
    "OPENCODE_DB": ":memory:",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
}
OF_THE_PROJECT = "the project's own settings define providers"


class Child(Model):
    name = "opencode"

    def command_in(self, folder: str) -> list[str]:
        return [*self.words, "--dir", folder]

    def answer_in(self, output: str, code: int) -> Answer:
        answer, cause = Answer(), ""
        for event in map(files.object_in, output.encode(errors="replace").splitlines()):
            part = mapping(event.get("part"))
            answer.text += string(part.get("text")) if event.get("type") == "text" else ""
            answer.tokens += number(mapping(part.get("tokens")).get("total"))
            cause = (
                all_text(mapping(mapping(event.get("error")).get("data")).get("message")) or cause
            )
        if code or not answer.text:
            raise self.failure(cause)
        return answer


def find(model: str, route: Route) -> Model | None:
    """Whatever the model's name, it is asked of the session's provider."""
    if not (program := program_of("opencode", route.program)):
        return None
    name = (model or route.model).removeprefix(f"{route.provider}/")
    named = (
        [f"--model={route.provider}/{name}"]
        if route.provider
        else [f"--model={model}"] * bool(model)
    )
    settings = files.object_in(os.environ.get(SETTINGS, "").encode())
    agent = {"mode": "primary", "prompt": AS_ASKED, "permission": {"*": "deny"}}
    settings |= {"agent": {AGENT: agent}, "share": "disabled", "snapshot": False}
    environment = dict(os.environ) | VARIABLES | {SETTINGS: files.to_json(settings).decode()}
    child = Child([program, *OPTIONS, *named], environment)
    own = Instructions(route.project).project_settings() if route.provider else []
    if any(b'"provider"' in files.read(path) for path in own):
        child.obstacle = OF_THE_PROJECT
    elif route.environment not in ("", digest_of_variables()):
        child.obstacle = OTHER_VARIABLES
    return child
