"""What the agent has changed in a worktree since the session began, as its looks have seen it."""

from __future__ import annotations

from selfsense.base.processes import NoAnswer
from selfsense.parse.call import Edit
from selfsense.workspace import paths
from selfsense.workspace.real_edits import edit_of
from selfsense.workspace.version import Version
from selfsense.workspace.view import ViewFile
from selfsense.workspace.worktree import Difference, Worktree


def of_session(views: str, session: str, project: str) -> list[Edit]:
    """The latest files, and none where git cannot tell."""
    root = paths.worktree_of(project)
    if root is None:
        return []
    tree = Worktree(ViewFile(views, root, session), keeps_copies=False)
    originals = dict(list(tree.view.originals.items())[-20:])
    try:
        tree.fetch(list(originals.values()))
    except NoAnswer:
        return []
    edits = []
    for path, identity in originals.items():
        before, after = tree.content(identity), tree.content_now(path)
        if before is not None and after is not None and before != after:
            change = Difference(
                before=Version(id=identity), after=Version(id=path if after else "")
            )
            edits.append(
                edit_of(change, paths.relative(tree.absolute(path), project), (before, after))
            )
    return edits
