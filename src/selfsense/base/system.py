"""All that differs between operating systems: folders, locks and virtual environments."""

from __future__ import annotations

import os
import sys


def folder(kind: str) -> str:
    """Our `state`, `cache` or `config` folder. A test holds this to platformdirs, which a hook cannot afford."""
    if home := os.environ.get("SELFSENSE_HOME"):
        home = os.path.abspath(os.path.expanduser(home))
        return os.path.join(home, "cache") if kind == "cache" else home
    if sys.platform == "win32":
        local = os.path.join(
            os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"), "selfsense"
        )
        return os.path.join(local, "Cache") if kind == "cache" else local
    if sys.platform == "darwin":
        usual = "~/Library/Caches" if kind == "cache" else "~/Library/Application Support"
    else:
        usual = {"state": "~/.local/state", "cache": "~/.cache", "config": "~/.config"}[kind]
    chosen = os.environ.get(f"XDG_{kind.upper()}_HOME", "").strip()
    return os.path.join(chosen or os.path.expanduser(usual), "selfsense")


def try_lock(descriptor: int) -> bool:
    """Take an exclusive lock if it is free. It lasts until the file closes or the process dies."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def venv_python(venv: str) -> str:
    if sys.platform == "win32":
        return os.path.join(venv, "Scripts", "python.exe")
    return os.path.join(venv, "bin", "python")


def portable(path: str) -> str:
    """A path with forward slashes, whichever system wrote it."""
    return path.replace("\\", "/")


def plugin_root() -> str | None:
    """Every host that loads this repository as a plugin sets this variable and the next."""
    return os.environ.get("CLAUDE_PLUGIN_ROOT")


def plugin_data() -> str | None:
    return os.environ.get("CLAUDE_PLUGIN_DATA")
