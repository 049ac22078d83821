"""All that differs between operating systems: folders, locks and virtual environments."""

from __future__ import annotations

import os
import sys

APP = "selfsense"
IS_A_CHILD = "SELFSENSE_CHILD"  # a variable of the models that we ask; our hooks then do nothing
IGNORES_CASE = sys.platform in ("darwin", "win32")  # in the names of files, as a rule
FOLDER_KINDS = ("state", "cache", "config")
XDG_DEFAULTS = {"state": "~/.local/state", "cache": "~/.cache", "config": "~/.config"}
OLDEST_PLATFORMDIRS = (4, 11, 8)  # the first to ignore a relative XDG path; as in pyproject.toml

_from_platformdirs: dict[str, str] = {}
MINUTE, HOUR, DAY = 60, 3600, 86_400  # in seconds
RUN = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "run.py")


def folder(kind: str) -> str:
    """Our `state`, `cache` or `config` folder."""
    if home := os.environ.get("SELFSENSE_HOME"):
        home = os.path.abspath(os.path.expanduser(home))
        return os.path.join(home, "cache") if kind == "cache" else home
    return _from_platformdirs.get(kind) or _folder_without_platformdirs(kind)


def use_platformdirs() -> None:
    """Let platformdirs place our folders in this process. A hook cannot afford to import it."""
    try:
        import platformdirs
    except ImportError:
        return
    # A plugin runs on whatever libraries it finds, and an older release could disagree with hooks.
    if getattr(platformdirs, "__version_info__", ()) < OLDEST_PLATFORMDIRS:
        return
    places = platformdirs.PlatformDirs(APP, appauthor=False)
    for kind in filter(_releases_agree_on, FOLDER_KINDS):
        _from_platformdirs[kind] = getattr(places, f"user_{kind}_dir")


def _releases_agree_on(kind: str) -> bool:
    """Those of platformdirs differ on spaces around a path, and on a HOME that is not absolute."""
    chosen = _xdg_variable(kind)
    return chosen == chosen.strip() and os.path.isabs(_home())


def _home() -> str:
    if sys.platform == "win32":
        return os.path.expanduser("~")
    return os.environ.get("HOME", "")


def _xdg_variable(kind: str) -> str:
    return os.environ.get(f"XDG_{kind.upper()}_HOME", "")


def _folder_without_platformdirs(kind: str) -> str:
    """A test holds this to platformdirs. hooks/selfsense does the same for the cache."""
    if sys.platform == "win32":
        local = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
        ours = os.path.join(local, APP)
        return os.path.join(ours, "Cache") if kind == "cache" else ours
    chosen = _xdg_variable(kind)
    if os.path.isabs(chosen):  # the XDG specification says to ignore any other
        return os.path.join(chosen, APP)
    if sys.platform == "darwin":
        usual = "~/Library/Caches" if kind == "cache" else "~/Library/Application Support"
    else:
        usual = XDG_DEFAULTS[kind]
    return os.path.join(os.path.expanduser(usual), APP)


def try_lock(descriptor: int) -> bool | None:
    """Take an exclusive lock if it is free. It lasts until the file closes or the process dies.

    None if this file system has no locks, as some network drives have not.
    """
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        return None
    return True


def venv_python(venv: str) -> str:
    if sys.platform == "win32":
        return os.path.join(venv, "Scripts", "python.exe")
    return os.path.join(venv, "bin", "python")


def portable(path: str) -> str:
    """A path with forward slashes, whichever system wrote it."""
    return path.replace("\\", "/")


def native(path: str) -> str:
    """Git Bash writes `/c/Users` for what Windows calls `C:/Users`."""
    is_on_a_drive = path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/")
    return f"{path[1].upper()}:/{path[3:]}" if is_on_a_drive and os.sep == "\\" else path


def plugin_root() -> str | None:
    """Every host that loads this repository as a plugin sets this variable and the next."""
    return os.environ.get("CLAUDE_PLUGIN_ROOT")


def plugin_data() -> str | None:
    return os.environ.get("CLAUDE_PLUGIN_DATA")
