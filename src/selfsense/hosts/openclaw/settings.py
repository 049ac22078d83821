"""The `plugins` part of OpenClaw's settings.

Any part of openclaw.json may come from another file, by rules that only the host knows for sure.
"""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

import json5

from selfsense.base.fields import mapping
from selfsense.base.user_files import Unusable
from selfsense.hosts.openclaw import folders, program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


ACCESS_KEY = "plugins.entries.selfsense.hooks.allowConversationAccess"
GRANT = f"openclaw config set {ACCESS_KEY} true"
BLIND_WITHOUT_ACCESS = (
    "the goal, pins, topics, attention drift, unsaved instructions and all five senses"
)
INCLUDE = "$include"
UNSET = "is valid but unset"  # how the host says that there is no such part
PATIENCE = 120  # seconds


def from_host() -> Json | None:
    """None if it cannot be asked, or gives no answer."""
    try:
        done = program.attempt("config", "get", "plugins", "--json", timeout=PATIENCE)
        if done.returncode:
            return {} if UNSET in done.stdout else None
        return mapping(json.loads(done.stdout))
    except (Unusable, OSError, ValueError, subprocess.TimeoutExpired):
        return None


def from_file() -> Json | None:
    """None if some of it may be in another file."""
    path = Path(folders.settings_file())
    if not path.exists():
        return {}
    try:
        whole = mapping(json5.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise Unusable(f"{path} cannot be read: {error}") from error
    plugins = mapping(whole.get("plugins"))
    if INCLUDE in whole or _includes(plugins):
        return None
    return plugins


def our_entry(plugins: Json) -> Json:
    return mapping(mapping(plugins.get("entries")).get("selfsense"))


def conversation_access(plugins: Json) -> object:
    return mapping(our_entry(plugins).get("hooks")).get("allowConversationAccess")


def _includes(part: Json) -> bool:
    return INCLUDE in part or any(_includes(mapping(value)) for value in part.values())
