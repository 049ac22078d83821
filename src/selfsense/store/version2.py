"""Opening the snapshots of release 0.2.0, which were version 2.

The old names here are on people's disks. They must never change.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Stored = dict[str, Any]

RENAMED_FACTS = {"circles": "repetitions", "leave": "permissions", "remarks": "narration"}
KEPT_BY_THE_SCORES = ("work", "replies")


def snapshot(stored: Stored) -> Stored:
    """Raises ValueError if it is damaged."""
    try:
        return stored | {"facts": _facts(stored.get("facts", {}))}
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("it is no version 2 snapshot") from error


def _facts(stored: Stored) -> Stored:
    facts = {RENAMED_FACTS.get(name, name): value for name, value in stored.items()}
    facts.setdefault("activity", {})["touched"] = facts.get("work", {}).pop("touched", [])
    # Whose files are whose is now found by looking. Until then, they are all the person's.
    facts.pop("ownership", None)  # looks know that better
    for name in KEPT_BY_THE_SCORES:
        facts.setdefault("checks", {})[name] = facts.pop(name, {})
    rules = facts.get("house_rules", {})
    for rule in rules.get("from_files", []) + rules.get("given", []):
        if rule.get("kind") == "leave":
            rule["kind"] = "permission"
        if rule.get("lasts") == "until leave":
            rule["lasts"] = "until permitted"
    return facts
