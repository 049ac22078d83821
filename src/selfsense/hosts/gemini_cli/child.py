"""Gemini CLI as a bare model, on the person's sign-in: no hooks, tools or files."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from selfsense.base import files
from selfsense.base.record import mapping, number, string
from selfsense.engine.firing import OTHER_VARIABLES, Route
from selfsense.hosts.gemini_cli.instructions import Instructions, digest_of_variables, home
from selfsense.hosts.models import AS_ASKED, Answer, Model, program_of

OPTIONS = ("-e", "none", "--allowed-mcp-server-names", "none", "-o", "json", "-p", AS_ASKED)
SETTINGS = {
    "hooksConfig": {"enabled": False},
    "tools": {"core": []},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    "context": {"includeDirectoryTree": False},
}
OF_THE_PROJECT = "the project's own settings choose how it signs in"


class Child(Model):
    name = "Gemini CLI"
    folder = ""

    def ask(self, prompt: str, seconds: float) -> Answer:
        own = Child(self.words, dict(self.environment))  # several may be asked at once
        try:
            return Model.ask(own, prompt.replace("@", "\\@"), seconds)  # or it would send that file
        finally:
            own.remove_its_transcript()

    def command_in(self, folder: str) -> list[str]:
        self.folder = os.path.realpath(folder)
        files.replace(os.path.join(folder, ".gemini", "settings.json"), files.to_json(SETTINGS))
        files.replace(system := os.path.join(folder, "system.md"), AS_ASKED.encode())
        self.environment |= {"GEMINI_SYSTEM_MD": system, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return self.words

    def remove_its_transcript(self) -> None:
        """Or the report would take the brief for a prompt of theirs."""
        for marker in Path(home()).glob("*/selfsense-*/.project_root") if self.folder else ():
            if files.first_line(str(marker)) == self.folder:
                shutil.rmtree(marker.parent, ignore_errors=True)

    def answer_in(self, output: str, code: int) -> Answer:
        printed = files.object_in(output.encode(errors="replace"))
        if code or not string(printed.get("response")):
            raise self.failure(string(mapping(printed.get("error")).get("message")))
        models = mapping(mapping(printed.get("stats")).get("models")).values()
        tokens = sum(number(mapping(mapping(each).get("tokens")).get("total")) for each in models)
        return Answer(text=printed["response"], tokens=tokens)


def find(model: str, route: Route) -> Model | None:
    """With no name, it is the person's usual model."""
    if not (program := program_of("gemini", route.program)):
        return None
    child = Child([program, *OPTIONS, *[f"--model={model}"] * bool(model)])
    own = Instructions(route.project).settings()[0]
    if b'"auth"' in files.read(own) and os.path.dirname(own) != home():
        child.obstacle = OF_THE_PROJECT
    elif route.environment not in ("", digest_of_variables()):
        child.obstacle = OTHER_VARIABLES
    return child
