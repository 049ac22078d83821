"""The names under which something can be found: each check's, and the second reader's own."""

from __future__ import annotations

from selfsense.checks.table import all_checks
from selfsense.review import overstep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.checks.table import Named


def all_named() -> dict[str, Named]:
    return {**all_checks(), overstep.NAME: overstep}
