"""What a person is told once, when selfsense has been installed."""

from __future__ import annotations

from selfsense.base import libraries
from selfsense.base.display import count
from selfsense.commands.rules import rules_listed
from selfsense.config.settings import load
from selfsense.engine.firing import Hook
from selfsense.engine.session import Session
from selfsense.workspace.paths import worktree_of


def _watched(project: str) -> str:
    """It promises only what holds here, with these settings."""
    settings, _ = load(project)
    work = "."
    if worktree_of(project) and settings.senses.restore_points:
        work = ", and it can restore your uncommitted work."
    model = "It calls no model."
    if settings.review.enabled:
        model = "The second reader is on, so your model is asked about each working turn."
    watched = "claims against what really ran, loops and your rules"
    return f"selfsense is watching: {watched}{work} {model}"


def text(project: str, session: Session | None, command: str) -> str:
    """`command` is how selfsense is typed there."""
    watched = _watched(project)
    listing = rules_listed(project, session)
    enforced = len(
        {(row["source"], row["text"]) for row in listing["rules"] if row["effect"] != "permits"}
    )
    others = len(listing["unread"])
    if not enforced and not others:
        return f"{watched}\nNo rules were found here. Next: after some work, `{command} receipt`."
    step = "rules compile` has your model write rules for more" if others else "rules` lists them"
    return (
        f"{watched}\nIt enforces {enforced} of {count(enforced + others, 'instruction')} here. "
        f"Next: `{command} {step}."
    )


def after_installing(hook: Hook) -> str:
    command = hook.setup_command.removesuffix(" setup")
    said = text(hook.project, Session(host=hook.host), command)
    if libraries.interpreter():
        return said
    return f"{said}\nOnly the report needs more: {hook.setup_command}."
