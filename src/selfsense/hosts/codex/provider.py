"""Which provider a Codex session uses."""

from __future__ import annotations

import os
import re

from selfsense.base import files, processes
from selfsense.engine.firing import Route
from selfsense.hosts.codex.rollout import codex_home, opening_field

ROUTING = ("OPENAI_BASE_URL", "CODEX_OSS_BASE_URL", "CODEX_OSS_PORT")
PROFILE = r" (?:--profile[ =]|-p ?|profile ?= ?[\"']?)([\w.-]+)"
PROVIDER = r"(?:\bmodel_provider\s*=\s*[\"']?|--local-provider[ =])([\w.-]+)"
NOT_TO_BE_COPIED = r"model_providers|base_url\s*=|--ignore-user-config|--remote|--cloud"
UNSEEN = "`ps` does not show how it was started"
OF_THE_COMMAND_LINE = "it was started with a provider of its own on the command line"
CHANGED = "it was resumed with another provider"


def route_of_this_session(project: str, rollout: str, model: str) -> Route:
    """Given a profile or a setting, Codex does not use its shared server. So we see those."""
    program, command_line = processes.ancestor_named("codex")
    route = Route(project=project, program=program, model=model, environment=digest_of_variables())
    # `ps` shows no quotes, so a prompt's own `-p` looks the same.
    route.profile = next(filter(_text_of_profile, re.findall(PROFILE, command_line)), "")
    chosen = re.findall(PROVIDER, f"{command_line} {_text_of_profile(route.profile)}")[:1]
    route.provider = opening_field(rollout, "model_provider") or "".join(chosen)
    if not command_line:
        route.obstacle = UNSEEN
    elif re.search(NOT_TO_BE_COPIED, command_line) or (
        "--oss" in command_line and not route.provider
    ):
        route.obstacle = OF_THE_COMMAND_LINE
    elif chosen and chosen != [route.provider]:
        route.obstacle = CHANGED
    return route


def route_of_rollout(path: str) -> Route:
    """It names the provider, but not a profile that may have given that name another address."""
    route = Route(provider=opening_field(path, "model_provider"))
    names = [os.path.basename(each) for each in files.listing(codex_home())]
    profiles = [
        name.removesuffix(".config.toml") for name in names if name.endswith(".config.toml")
    ]
    defining = (
        rf"model_providers\W+{re.escape(route.provider)}\b|{re.escape(route.provider)}_base_url"
    )
    if not route.provider:
        route.obstacle = "its rollout names no provider"
    elif any(re.search(defining, _text_of_profile(each)) for each in profiles):
        route.obstacle = "its provider depends on a profile, which its rollout does not name"
    return route


def digest_of_variables() -> str:
    return files.digest(str([codex_home(), *map(os.environ.get, ROUTING)]))


def _text_of_profile(name: str) -> str:
    return files.read(os.path.join(codex_home(), f"{name}.config.toml")).decode("utf-8", "replace")
