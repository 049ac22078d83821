"""One file's change."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class Edit(Record):
    """The text is read once, by the hook that saw the change, and is never stored."""

    UNSTORED = ("removed", "added")

    path: str = ""  # relative, if it is inside the project
    # A `write` replaces the whole file, so what it removed is unknown. A `restore` is git's.
    kind: Literal["change", "write", "delete", "restore"] = "change"
    removed: str = ""
    added: str = ""
    is_real: bool = False  # a look found it; otherwise it is what a call's words suggest
    is_named: bool = True  # the call says that it changes this file
    is_generated: bool = False  # one of the project's own tools made it

    # What was read from the text.
    before: int = 0  # hashes, by which a revert is known
    after: int = 0
    lines: int = 0  # how many it adds, beyond those that it removes
    cosmetic: bool = False  # only comments or spacing changed
    is_trivial: bool = False  # it changes a few words of some text, or only adds logging
    only_logs: bool = False
    signs: dict[str, int] = {}  # how many more of each kind of weakening, or of stubs, it leaves
    markers: dict[str, str] = {}  # the mark that it added for each, such as `@ts-ignore`
