"""`selfsense forget`."""

from __future__ import annotations

import shutil
from argparse import Namespace
from pathlib import Path

from selfsense.base.console import confirm, say
from selfsense.base.repository import repository_root
from selfsense.base.system import folder
from selfsense.commands.options import YES, command
from selfsense.engine.snapshots import views_folder
from selfsense.workspace.restore_points import old_folder_of
from selfsense.workspace.view import known_worktrees

# By name, because SELFSENSE_HOME may hold other things, the user's HARNESS.md among them.
STORED = {
    "state": (
        "sessions",
        "looks",
        "restore-points",
        "reservoir",
        "told",
        "reviews.jsonl",
        "reviews.jsonl.1",
        "projects",
        "wrong.jsonl",
        "wrong.jsonl.1",
        "findings.jsonl",
        "findings.jsonl.1",
        "faults.jsonl",
        "faults.jsonl.1",
    ),
    "cache": ("settings", "bytecode", "tiktoken", "python", "reports", "answers", "indexes"),
}


@command("forget", YES)
def run(options: Namespace) -> None:
    """Delete the stored data, restore points too. Your HARNESS.md and the installation stay."""
    paths = _stored_paths()
    if not paths:
        say("Nothing is stored.")
        return
    say("\n".join(f"Will delete {path}" for path in paths))
    confirm("Delete these?", options.yes)
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    say("Deleted.")


def _stored_paths() -> list[Path]:
    roots = [*known_worktrees(views_folder()), *filter(None, [repository_root(".")])]
    paths = list(dict.fromkeys(Path(old_folder_of(root)) for root in roots))
    for kind, names in STORED.items():
        paths += [Path(folder(kind), name) for name in names]
    return [path for path in paths if path.exists()]
