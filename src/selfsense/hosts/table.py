"""The hosts. Nothing else outside a host's folder imports from it."""

from __future__ import annotations

from selfsense.hosts.claude_code import host as claude_code
from selfsense.hosts.codex import host as codex
from selfsense.hosts.openclaw import host as openclaw

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.protocol import Host

HOSTS: tuple[Host, ...] = (claude_code, codex, openclaw)


def host_of_hook(name: str) -> Host:
    for host in HOSTS:
        if name in host.HOOK_NAMES:
            return host
    raise ValueError("no host has a hook of that name")


def host_named(name: str) -> Host:
    return next(host for host in HOSTS if name == host.NAME)


def current_session() -> str:
    return next(filter(None, (host.current_session() for host in HOSTS)), "")


def any_of_them() -> str:
    *others, last = (host.TITLE for host in HOSTS)
    return f"{', '.join(others)} or {last}"
