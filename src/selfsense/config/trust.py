"""A project's HARNESS.md comes with a clone, so it is trusted less than the person's own."""

from __future__ import annotations

from selfsense.config.values import shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Values = dict[str, dict[str, Any]]

# It must not be able to run a command, or to delete what other projects have stored.
PERSONAL_KEYS = ("notify_command", "keep_days")
PERSONAL_BLOCK = "review"  # nor to send a session anywhere
# The keys on which a guard depends, each with its values from the loosest to the strictest.
SWITCH = (False, True)
GUARDS: dict[str, dict[str, tuple[object, ...]]] = {
    "states": {
        **dict.fromkeys(("enabled", "attention_drift", "house_rule"), SWITCH),
        "mode": ("log", "silent"),
    },
    "senses": {
        **dict.fromkeys(("enabled", "confidence_topography", "lost_work", "bypass"), SWITCH),
        **dict.fromkeys(
            ("false_claim", "left_red", "weakened_check", "receipt", "restore_points"), SWITCH
        ),
        "critical_action": ("off", "warn", "ask"),
        "unattended": ("warn", "refuse-once", "deny"),
    },
}


def is_personal(block: str, key: str) -> bool:
    return block == PERSONAL_BLOCK or key in PERSONAL_KEYS


def loosened(own: Values, with_project: Values) -> list[str]:
    """The settings in which the project is laxer than the person, as `key: value`."""
    found = []
    for block, keys in GUARDS.items():
        for key, order in keys.items():
            before, after = own[block][key], with_project[block][key]
            if after in order[:-1] and (
                before not in order or order.index(after) < order.index(before)
            ):
                found.append(f"{key}: {shown(after)}")
    failures = with_project["senses"]["critical_failures"]
    if failures > own["senses"]["critical_failures"]:
        found.append(f"critical_failures: {failures}")
    return found
