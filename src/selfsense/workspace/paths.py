"""Naming the files of a worktree, and knowing those that only tools write."""

from __future__ import annotations

import os
from functools import lru_cache

from selfsense.base.repository import repository_root
from selfsense.base.system import portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

BYPRODUCT_ENDINGS = (".pyc", ".DS_Store", ".coverage", ".swp")
# These are taken for output only if git ignores them too.
TOOLS_FOLDERS = frozenset(
    """coverage htmlcov venv .venv .tox .nox .next .nuxt .turbo .gradle .vite .terraform
    .svelte-kit .build deriveddata test-results""".split()
)
# People also keep the results of their work under these names.
BUILD_FOLDERS = frozenset("build dist out target bin obj".split())
LOG_ENDINGS = (".log", ".out", ".pid")
OUTPUT_ENDINGS = (*LOG_ENDINGS, ".tmp", ".o", ".class", ".tsbuildinfo", "cache")
DATA_ENDINGS = tuple(
    """.csv .tsv .json .jsonl .txt .md .xlsx .pdf .png .jpg .svg .parquet .npy .npz .pkl .pt .ckpt
    .safetensors .h5 .nc .mat .rds .dat .db .sqlite .ipynb .wav .mp4""".split()
)
SHARE_OF_DATA = 0.8  # of a folder's files; with more, it holds results and is no build


def is_byproduct(path: str) -> bool:
    """Nobody's work is in it, whether or not the repository has thought to ignore it."""
    if path.endswith(BYPRODUCT_ENDINGS) or ".egg-info/" in path:
        return True
    inside = "/" + path
    return "/__pycache__/" in inside or "/node_modules/" in inside


def is_output(ignored_path: str) -> bool:
    lower = ignored_path.lower()
    folders = lower.split("/")[:-1]
    is_a_cache = any(name.startswith(".") and name.endswith("cache") for name in folders)
    is_a_tools = not (TOOLS_FOLDERS.isdisjoint(folders) and BUILD_FOLDERS.isdisjoint(folders))
    return is_a_cache or is_a_tools or lower.endswith(OUTPUT_ENDINGS) or is_byproduct(ignored_path)


def holds_results(ignored_path: str, inside: list[str]) -> bool:
    """It is named as a build's folder is, but nearly all of these files of it are data."""
    folders = ignored_path.lower().split("/")[:-1]
    others = "".join(f"{name}/" for name in folders if name not in BUILD_FOLDERS)
    files = [path.lower() for path in inside if not path.lower().endswith(LOG_ENDINGS)]
    data = [path for path in files if path.endswith(DATA_ENDINGS)]
    return not is_output(others) and len(data) > SHARE_OF_DATA * len(files)


def files_in(folder: str) -> Iterator[str]:
    """Less byproducts, and any worktree in it, which is looked at by itself."""
    for place, folders, names in os.walk(folder):
        if ".git" in names:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name != ".git" and not is_byproduct(f"{name}/")]
        yield from (os.path.join(place, name) for name in names if not is_byproduct(name))


def top_folder(path: str) -> str:
    """Nothing, for a file at the top."""
    return path.partition("/")[0] if "/" in path else ""


def is_among(path: str, listed: set[str]) -> bool:
    """Whether it is listed, or lies in a folder that is listed with a slash at its end."""
    while path and path not in listed:
        folder = path.rstrip("/").rpartition("/")[0]
        path = folder and f"{folder}/"
    return bool(path)


def root_of(path: str) -> str | None:
    return repository_root(on_disk(path))


def worktree_of(path: str) -> str | None:
    """None outside a repository, and in one that takes in the whole home folder."""
    root = root_of(path)
    if root is None:
        return None
    return None if is_within(os.path.realpath(os.path.expanduser("~")), root) else root


def name_of_worktree(root: str, repository: str) -> str:
    """As the restore points call it."""
    return "" if root == repository else relative(root, repository)


def on_disk(path: str, follows_link: bool = True) -> str:
    """The one path of a file that has many: links resolved, and each name as the disk spells it.

    A link that is deleted or moved is itself meant, and not what it points to.
    """
    folder, name = os.path.split(os.path.abspath(path))
    real = os.path.realpath(path) if follows_link else os.path.join(os.path.realpath(folder), name)
    return _as_spelt(real) if _may_ignore_case(real) else real


def _may_ignore_case(path: str) -> bool:
    folder, name = os.path.split(path)
    if name == name.swapcase() or not os.path.lexists(path):
        return bool(name) and _may_ignore_case(folder)
    return os.path.lexists(os.path.join(folder, name.swapcase()))


@lru_cache(maxsize=256)
def _as_spelt(path: str) -> str:
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = _as_spelt(folder)
    try:
        names = os.listdir(folder)
    except OSError:
        names = []
    alike = [each for each in names if each.casefold() == name.casefold()]
    return os.path.join(folder, name if name in names or not alike else alike[0])


def is_within(path: str, folder: str) -> bool:
    return f"{path}{os.sep}".startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    """A path outside the folder stays absolute, as in the ledger."""
    return portable(os.path.normpath(path)).removeprefix(portable(folder).rstrip("/") + "/")


def is_reached_plainly(root: str, path: str) -> bool:
    """No link or `..` on the way to it leads out of the worktree, or into git's own folder."""
    if not {"", ".", "..", ".git"}.isdisjoint(portable(path).lower().split("/")):
        return False
    expected = os.path.dirname(os.path.normpath(os.path.join(os.path.realpath(root), path)))
    return os.path.realpath(expected) == expected and is_within(expected, os.path.realpath(root))
