"""`selfsense reservoir` and `selfsense reservoir tune`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from selfsense.base.console import Yes, refuse, say, say_json
from selfsense.base.repository import repository_root
from selfsense.cli.common import AsJson, ExitZero, offer_change, settings_for
from selfsense.config import compile as compiling
from selfsense.config import edit, locate
from selfsense.config.changing import harness_file
from selfsense.config.schema import Reservoir, Settings
from selfsense.config.syntax import normal_key
from selfsense.config.values import UNSET, shown
from selfsense.reservoir import reading, wording

NOT_OPTED_IN = (
    "The reservoir is opt-in, and is off here. "
    "`selfsense init --reservoir` adds its block to HARNESS.md."
)

reservoir = typer.Typer(rich_markup_mode=None)


@reservoir.callback(invoke_without_command=True)
def read(context: typer.Context, as_json: AsJson = False, exit_zero: ExitZero = False) -> None:
    """Read the cognitive reservoir: your own git activity against your own thresholds."""
    if context.invoked_subcommand:
        return
    limits = settings_for(".").reservoir
    if not limits.enabled:
        if as_json:
            say_json({"opted_in": False})
        else:
            say(NOT_OPTED_IN)
        return
    taken = reading.take(repository_root("."), limits)
    if as_json:
        say_json(_fields(taken))
    else:
        say(wording.report(taken))


@reservoir.command()
def tune(
    pairs: Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE...")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the change.")] = False,
    personal: Annotated[
        bool, typer.Option("--user", help="Change your own HARNESS.md, not the project's.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Change the reservoir's block in HARNESS.md, creating it if need be."""
    if not pairs:
        for key, value in settings_for(".").reservoir:
            say(f"{key}={shown(value)}")
        return
    values = dict(map(_key_and_value, pairs))
    path, before = harness_file(personal or _opted_in_privately())
    after = edit.with_values(before, "reservoir", values)
    if not _sets(after, values):
        refuse(
            f"the block in {path} is written in a form that cannot be changed safely; "
            "edit it by hand."
        )
    if after == before:
        say("Those are the values already.")
        return
    if not offer_change(path, before, after, dry_run, yes):
        say("Nothing was changed. Add --yes to apply this.")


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
        "inferred_risk": wording.inferred_risk(taken),
        "recommendation": wording.recommendation(taken),
        "unavailable": taken.unavailable or None,
    }


def _key_and_value(pair: str) -> tuple[str, str]:
    """Checked, and spelled as HARNESS.md should hold them."""
    written, equals, value = pair.partition("=")
    key = normal_key(written)
    if not equals or key not in Reservoir.model_fields:
        keys = ", ".join(Reservoir.model_fields)
        refuse(f"{pair!r} is not KEY=VALUE with one of these keys: {keys}.")
    if key == "chronotype" and value.lower() in UNSET:
        return key, ""
    block = Reservoir()
    if problem := compiling.assign(block, key, value.strip()):
        refuse(f"{problem}.")
    return key, shown(getattr(block, key))


def _sets(text: str, values: dict[str, str]) -> bool:
    """Whether the edited text reads back as these values."""
    settings = Settings()
    compiling.apply(text, settings, personal=True)
    found = {key: shown(value) for key, value in settings.reservoir}
    return all(found[key] == (value or "unset") for key, value in values.items())


def _opted_in_privately() -> bool:
    """Such a person should not find their chronotype in the project's shared file."""
    return _opts_in(locate.user_file()) and not _opts_in(locate.project_file("."))


def _opts_in(path: str | None) -> bool:
    settings, _ = compiling.from_files(path, None)
    return settings.reservoir.enabled
