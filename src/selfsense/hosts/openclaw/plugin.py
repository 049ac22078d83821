"""Assembling the native OpenClaw plugin, and reading and changing OpenClaw's settings for it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import json5

from selfsense.base import bundle
from selfsense.base.fields import mapping
from selfsense.base.libraries import RUN
from selfsense.base.user_files import Unusable
from selfsense.hosts import companions

ACCESS_KEY = "plugins.entries.selfsense.hooks.allowConversationAccess"
GRANT = f"openclaw config set {ACCESS_KEY} true"
BLIND_WITHOUT_ACCESS = (
    "the goal, pins, topics, attention drift, unsaved instructions and all five senses"
)
NOT_ON_PATH = (
    "openclaw is not on PATH. "
    "`selfsense install openclaw --dir DIR` assembles the plugin without it"
)
LONGEST_OUTPUT = 2000  # characters, from the end, where the cause is


def assemble(target: Path) -> None:
    if target.exists() and any(target.iterdir()) and not (target / "engine.json").exists():
        raise Unusable(f"{target} is not empty, and is not an earlier copy of this plugin")
    shutil.copytree(bundle.ROOT / "hooks" / "openclaw", target, dirs_exist_ok=True)
    engine = {"version": 1, "python": sys.executable, "script": RUN}
    (target / "engine.json").write_text(json.dumps(engine, indent=2) + "\n", encoding="utf-8")
    for name, text in companions.texts(companions.direct_command()).items():
        # The bridge answers the commands. A skill of the same name would send them to the model.
        if name.startswith("skills/") and "disable-model-invocation" not in text:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_text(text, encoding="utf-8")


def state_folder() -> Path:
    home = Path(os.environ.get("OPENCLAW_HOME") or Path.home())
    return Path(os.environ.get("OPENCLAW_STATE_DIR") or home / ".openclaw").expanduser()


def plugin_settings() -> dict[str, Any]:
    """The `plugins` part of openclaw.json."""
    path = Path(os.environ.get("OPENCLAW_CONFIG_PATH") or state_folder() / "openclaw.json")
    if not path.exists():
        return {}
    try:
        settings = json5.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise Unusable(f"{path} cannot be read: {error}") from error
    return mapping(mapping(settings).get("plugins"))


def our_entry() -> dict[str, Any]:
    return mapping(mapping(plugin_settings().get("entries")).get("selfsense"))


def conversation_access() -> object:
    return mapping(our_entry().get("hooks")).get("allowConversationAccess")


def cli(*words: str) -> None:
    program = shutil.which("openclaw")
    if program is None:
        raise Unusable(NOT_ON_PATH)
    done = subprocess.run(
        [program, *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        output = (done.stdout + done.stderr).strip()[-LONGEST_OUTPUT:]
        raise Unusable(f"`openclaw {' '.join(words)}` failed:\n{output}")
