"""The hosts, and the programs that are not watched. Nothing else imports from a host's folder."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.record import Record
from selfsense.base.system import IS_A_CHILD, folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.hosts.protocol import Installer, Payloads, Transcripts
    from selfsense.rules.instruction_files import Loading


class Host(Record):
    """Each part of it is a module in its folder, imported only when it is asked for."""

    name: str = ""  # stored in snapshots and logs, and typed after `selfsense install`
    title: str = ""
    hook_names: list[str] = []  # what its installed commands give to `run.py hook`; these must stay
    session_variable: str = ""  # by which a command knows the session in which it runs
    small_model: str = ""  # for the second reader; empty if only the person's usual one is known
    can_be_asked: bool = True  # it can be run as a bare model

    def payloads(self) -> Payloads:
        module: Payloads = self.part("payloads")
        return module

    def transcripts(self) -> Transcripts:
        module: Transcripts = self.part("transcript")
        return module

    def installer(self) -> Installer:
        module: Installer = self.part("installer")
        return module

    def instructions(self, project: str) -> Loading:
        """The files that it would load for the model there."""
        loading: Loading = self.part("instructions").Instructions(project)
        return loading

    def part(self, name: str) -> Any:
        return __import__(f"selfsense.hosts.{self.name.replace('-', '_')}.{name}", fromlist=[name])


HOSTS = (
    Host(
        name="claude-code",
        title="Claude Code",
        hook_names="start loaded prompt guard tools turn reservoir end statusline command".split(),
        session_variable="CLAUDE_CODE_SESSION_ID",
        small_model="haiku",
    ),
    Host(
        name="codex",
        title="Codex",
        hook_names=["codex", "codex-reservoir"],
        session_variable="CODEX_SESSION_ID",
    ),
    Host(name="openclaw", title="OpenClaw", hook_names=["openclaw"], can_be_asked=False),
    Host(
        name="opencode",
        title="opencode",
        hook_names=["opencode", "opencode-reservoir"],
        session_variable="SELFSENSE_SESSION_ID",
    ),
    Host(
        name="gemini-cli",
        title="Gemini CLI",
        hook_names=["gemini-cli", "gemini-cli-reservoir"],
        small_model="flash-lite",
    ),
)


def host_of_hook(name: str) -> Host:
    for host in HOSTS:
        if name in host.hook_names:
            return host
    raise ValueError("no host has a hook of that name")


def host_named(name: str) -> Host:
    return next(host for host in HOSTS if name == host.name)


def current_session() -> str:
    return next(filter(None, (os.environ.get(host.session_variable) for host in HOSTS)), "")


def any_of_them() -> str:
    *others, last = (host.title for host in HOSTS)
    return f"{', '.join(others)} or {last}"


def payload_to_watch(data: bytes) -> dict[str, Any] | None:
    """None if it comes from a program that is not watched, or from a model that we have asked."""
    other = other_by_environment()
    payload = None if other else files.from_json(data)
    if other := other or other_by_payload(payload):
        note_other(other)
        return None
    if not isinstance(payload, dict):
        raise ValueError("the payload is not a JSON object")
    return None if IS_A_CHILD in os.environ else payload


# Programs that load Claude Code's hooks uninvited. Their payloads differ: none is watched.

BY_VARIABLE = {"GROK_HOOK_EVENT": "Grok", "DEVIN_PROJECT_DIR": "Devin"}
CURSOR = "Cursor"


def other_by_environment() -> str:
    return next((name for variable, name in BY_VARIABLE.items() if variable in os.environ), "")


def other_by_payload(payload: object) -> str:
    return CURSOR if isinstance(payload, dict) and "cursor_version" in payload else ""


def note_other(name: str) -> None:
    files.claim(_marker(name))


def others_seen() -> list[str]:
    names = (CURSOR, *BY_VARIABLE.values())
    return [
        name for name in names if os.path.exists(_marker(name)) or name == other_by_environment()
    ]


def _marker(name: str) -> str:
    return os.path.join(folder("state"), "told", f"unwatched-{name}")
