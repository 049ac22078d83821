"""Which provider and account a Claude Code session uses."""

from __future__ import annotations

import os
import re

from selfsense.base import files, processes
from selfsense.base.fields import mapping
from selfsense.engine.firing import Route
from selfsense.hosts.claude_code.environment import by_scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

ROUTING = ("ANTHROPIC_", "CLAUDE_CODE_USE_", "CLAUDE_CONFIG_DIR", "AWS_PROFILE", "CLOUD_ML_REGION")
HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
NOT_ANTHROPICS = "other"  # as a recorded session's provider
OF_THE_PROJECT = "the project's settings sign it in with a command, which selfsense does not run"
OF_THE_COMMAND_LINE = "it was started with settings of its own for signing in"


def route_of_this_session(project: str) -> Route:
    """A hook is given the variables that the host has gathered from all its settings."""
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
