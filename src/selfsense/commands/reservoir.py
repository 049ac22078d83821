"""`selfsense reservoir`, with `on`, `off` and `tune`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from selfsense.base.console import refuse, say, say_json, write
from selfsense.base.repository import repository_root
from selfsense.commands.options import (
    EXIT_ZERO,
    JSON,
    OF_A_CHANGE,
    command,
    flag,
    offer_change,
    option,
    settings_for,
)
from selfsense.config import harness, locate
from selfsense.config.editing import harness_file, with_values
from selfsense.config.harness import UNSET, from_files, normal_key, shown, value_of
from selfsense.reservoir import reading

ADVISORY_IS_OFF = (
    "This reading was taken because you asked, and is not stored. The advisory is opt-in, and is "
    "off here: `/reservoir on` switches it on."
)


@command("reservoir", flag("--plain", "Print plain text, and not Markdown."), JSON, EXIT_ZERO)
def run(options: Namespace) -> None:
    """Read the cognitive reservoir: your own git activity against your own thresholds."""
    limits = settings_for(".").reservoir
    if options.json and not limits.enabled:
        say_json({"opted_in": False})  # a program that polls is not you, asking
        return
    taken = reading.take(repository_root("."), limits)
    if options.json:
        say_json(_fields(taken))
    else:
        say(reading.report(taken, options.plain) + f"\n\n{ADVISORY_IS_OFF}" * (not limits.enabled))


@command("reservoir on")
def run_on(options: Namespace) -> None:
    """Switch the advisory on, in your own HARNESS.md."""
    _switch(True)


@command("reservoir off")
def run_off(options: Namespace) -> None:
    """Switch the advisory off, in every project."""
    _switch(False)


def _switch(wanted: bool) -> None:
    path, before = harness_file(personal=True)
    write(path, with_values(before, "reservoir", {"enabled": shown(wanted)}))
    say(f"The reservoir's advisory is {'on' if wanted else 'off'}, by {path}.")
    if settings_for(".").reservoir.enabled != wanted:
        say("This project's own HARNESS.md keeps it off here.")


def _fields(taken: reading.Reading) -> dict[str, Any]:
    return {
        "opted_in": True,
        "taken": taken.taken.isoformat(timespec="minutes"),
        "window_hours": taken.window_hours,
        "chronotype": taken.chronotype,
        "proxies": {
            "span_minutes": asdict(taken.span),
            "decision_volume": asdict(taken.decisions),
            "context_switches": asdict(taken.switches),
            "hour": asdict(taken.hour),
        },
        "crossed": bool(taken.crossed),
        "inferred_risk": reading.inferred_risk(taken),
        "recommendation": reading.recommendation(taken),
        "unavailable": taken.unavailable or None,
    }


@command("reservoir tune", option("pairs", nargs="*", metavar="KEY=VALUE"), *OF_A_CHANGE)
def run_tune(options: Namespace) -> None:
    """Change the reservoir's block in HARNESS.md."""
    if not options.pairs:
        for key, value in vars(settings_for(".").reservoir).items():
            say(f"{key}={shown(value)}")
        return
    values = dict(map(_key_and_value, options.pairs))
    path, before = harness_file(options.user or _opted_in_privately())
    after = with_values(before, "reservoir", values)
    if after == before:
        say("Those are the values already.")
        return
    if not offer_change(path, before, after, options.dry_run, options.yes):
        say("Nothing was changed. Add --yes to apply this.")


def _key_and_value(pair: str) -> tuple[str, str]:
    """Checked, and spelled as HARNESS.md should hold them."""
    written, equals, value = pair.partition("=")
    key, keys = normal_key(written), harness.keys()["reservoir"]
    if not equals or key not in keys:
        refuse(f"{pair!r} is not KEY=VALUE with one of these keys: {', '.join(keys)}.")
    if key == "chronotype" and value.lower() in UNSET:
        return key, ""
    try:
        return key, shown(value_of("reservoir", key, value.strip()))
    except ValueError as error:
        refuse(f"{error}.")


def _opted_in_privately() -> bool:
    """Such a person should not find their chronotype in the project's shared file."""
    return _opts_in(locate.user_file()) and not _opts_in(locate.project_file("."))


def _opts_in(path: str | None) -> bool:
    return bool(from_files(path or "", "")[0].get("reservoir", {}).get("enabled"))
