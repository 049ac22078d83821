"""What Claude Code tells a hook besides its payload: its provider, and which calls succeeded."""

from __future__ import annotations

import os
import re

from selfsense.base import files
from selfsense.base.record import mapping, string
from selfsense.engine.firing import Route, shell_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from selfsense.base.record import Json


MODULE_SIGNAL = "SELFSENSE_TURN_IS_DUE"


def attended() -> bool | None:
    """Whether a person is at the terminal; None if the host does not say."""
    flag = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    if flag in ("0", "1"):
        return flag == "1"
    entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    if entrypoint.startswith("sdk"):
        return False
    return True if entrypoint == "cli" else None


def project(payload: dict[str, Any]) -> str:
    """The folder that the session started in. The payload's `cwd` follows every `cd`."""
    if started_in := os.environ.get("CLAUDE_PROJECT_DIR"):
        return started_in
    cwd = string(payload.get("cwd"))
    return cwd if cwd and "\0" not in cwd else os.getcwd()


def signal_the_module() -> bool:
    """Our module names a file, and looks for it when a turn has ended. See hooks/module.js."""
    path = os.environ.get(MODULE_SIGNAL)
    return bool(path and attended() and (files.claim(path) or os.path.exists(path)))


def is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in ("1", "true", "yes", "on")


def config_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def settings_paths(project: str) -> dict[str, str]:
    """By scope, the narrowest first."""
    return {
        "local": os.path.join(project, ".claude", "settings.local.json"),
        "project": os.path.join(project, ".claude", "settings.json"),
        "user": os.path.join(os.path.expanduser(config_folder()), "settings.json"),
    }


def by_scope(project: str) -> dict[str, Json]:
    """The host too passes over a file that it cannot read."""
    return {scope: files.read_object(path) for scope, path in settings_paths(project).items()}


# Whether each call of a batch succeeded. The batch does not say, and the transcript lags.
# The host fires `PostToolUse` for a success and for nothing else. That hook is a shell, which adds
# the call's id to a file, so that a successful call still starts Python only once.

SUCCESSES = "ran"
# The tools that change something. The hook is registered for these and for every extension.
CHANGING_TOOLS = ("Bash", "PowerShell", "Edit", "MultiEdit", "Write", "NotebookEdit")
EXTENSION = "mcp__"
REACH = 64 * 1024  # bytes at the file's end; subagents add to it too


class Verdicts:
    def __init__(self, session: str, failed: list[str]) -> None:
        self.failed = failed
        self.succeeded = _successes(session)

    def is_error(self, tool: str, identity: str) -> bool | None:
        """None if the host has not said."""
        if identity in self.failed:
            return True
        is_listed = tool in CHANGING_TOOLS or tool.startswith(EXTENSION)
        # Until the hook has been seen to work, its silence means nothing.
        if not self.succeeded or not is_listed or not identity:
            return None
        return f'"{identity}"' not in self.succeeded


def _successes(session: str) -> str:
    path = shell_file(session, SUCCESSES)
    if path is None or not os.path.isfile(path) or not os.access(path, os.R_OK | os.W_OK):
        return ""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - REACH))
        return file.read().decode("utf-8", "replace")


# Which provider and account a Claude Code session uses.

ROUTING = ("ANTHROPIC_", "CLAUDE_CODE_USE_", "CLAUDE_CONFIG_DIR", "AWS_PROFILE", "CLOUD_ML_REGION")
HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
NOT_ANTHROPICS = "other"  # as a recorded session's provider
OF_THE_PROJECT = "the project's settings sign it in with a command, which selfsense does not run"
OF_THE_COMMAND_LINE = "it was started with settings of its own for signing in"


def route_of_this_session(project: str) -> Route:
    """A hook is given the variables that the host has gathered from all its settings."""
    from selfsense.base import processes

    program, command_line = processes.ancestor_named("claude", os.environ.get("CLAUDE_PID", ""))
    route = Route(project=project, program=program, environment=digest_of(os.environ))
    named = re.findall(r"--settings[ =](\S+)", command_line)
    given = command_line + str(
        [files.read_object(os.path.join(project, os.path.expanduser(path))) for path in named]
    )
    if named and any(helper in given for helper in HELPERS):
        route.obstacle = OF_THE_COMMAND_LINE
    return route


def digest_of(variables: Mapping[str, str]) -> str:
    chosen = {name: value for name, value in _routing(variables).items() if value}
    return files.digest(str(sorted(chosen.items())))


def ways_to_sign_in(project: str) -> tuple[list[dict[str, str]], dict[str, Any], str]:
    """The environments that a session there may have, settings for a child, and any obstacle.

    The first is what Claude Code would gather now. The others are for one that was given more,
    or fewer, settings than that.
    """
    settings = by_scope(project)
    own = settings.pop("user", {})
    gathered = dict(os.environ) | _variables_in(own)
    for each in reversed(settings.values()):
        gathered |= _routing(_variables_in(each))  # a project may set nothing else for us
    helpers = {name: own[name] for name in (*HELPERS, "model") if own.get(name)}
    has_helper = any(
        each.get(name) and each[name] != own.get(name)
        for each in settings.values()
        for name in HELPERS
    )
    as_it_stands = _variables_in(own) | dict(os.environ)
    return [gathered, as_it_stands, dict(os.environ)], helpers, OF_THE_PROJECT * has_helper


def leads_elsewhere(variables: Mapping[str, str]) -> bool:
    chosen = [name for name, value in _routing(variables).items() if value]
    return any(name.endswith("_BASE_URL") or name.startswith("CLAUDE_CODE_USE_") for name in chosen)


def _routing(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name.startswith(ROUTING)}


def _variables_in(settings: dict[str, Any]) -> dict[str, str]:
    return {name: str(value) for name, value in mapping(settings.get("env")).items()}
