"""What a person is told once, when selfsense has been installed."""

from __future__ import annotations

from selfsense.base.display import count
from selfsense.views import house_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session

WATCHED = (
    "selfsense is watching: claims against what really ran, loops, your rules, and your "
    "uncommitted work, which it can restore. It calls no model."
)


def text(project: str, session: Session | None, command: str) -> str:
    """`command` is how selfsense is typed there."""
    listing = house_rules.listing(project, session)
    enforced = len(
        {(row["source"], row["text"]) for row in listing["rules"] if row["effect"] != "permits"}
    )
    others = len(listing["unread"])
    if not enforced and not others:
        return f"{WATCHED}\nNo rules were found here. Next: after some work, `{command} receipt`."
    step = "rules compile` has your model write rules for more" if others else "rules` lists them"
    return (
        f"{WATCHED}\nIt enforces {enforced} of {count(enforced + others, 'instruction')} here. "
        f"Next: `{command} {step}."
    )
