"""`selfsense reservoir` and `selfsense reservoir tune`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from selfsense.base import user_files
from selfsense.base.console import Yes, confirm, refuse, say, say_json
from selfsense.cli.common import AsJson, ExitZero, harness_file, settings_for
from selfsense.config import compile as compiling
from selfsense.config import edit, harness, locate
from selfsense.config.schema import Reservoir, Settings
from selfsense.reservoir import reading, wording

NOT_OPTED_IN = "The reservoir is opt-in, and is off here. `selfsense init --reservoir` adds its block to HARNESS.md."

reservoir = typer.Typer(rich_markup_mode=None)


@reservoir.callback(invoke_without_command=True)
def read(context: typer.Context, as_json: AsJson = False, exit_zero: ExitZero = False) -> None:
    """Read the cognitive reservoir: your own git activity against your own thresholds."""
    if context.invoked_subcommand:
        return None
    limits = settings_for(".").reservoir
    if not limits.enabled:
        return say_json({"opted_in": False}) if as_json else say(NOT_OPTED_IN)
    taken = reading.take(locate.repository_root("."), limits)
    if not as_json:
        return say(wording.report(taken))
    names = ("span_minutes", "decision_volume", "context_switches", "hour")
    return say_json(
        {
            "opted_in": True,
            "taken": taken.taken.isoformat(timespec="minutes"),
            "window_hours": taken.window_hours,
            "chronotype": taken.chronotype,
            "proxies": dict(zip(names, map(asdict, taken.proxies), strict=True)),
            "crossed": bool(taken.crossed),
            "inferred_risk": wording.inferred_risk(taken),
            "recommendation": wording.recommendation(taken),
            "unavailable": taken.unavailable or None,
        }
    )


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
        return say(
            "\n".join(
                f"{key}={compiling.shown(value)}" for key, value in settings_for(".").reservoir
            )
        )
    values = dict(map(_checked, pairs))
    # Someone who opted in privately should not find their chronotype in the project's shared file.
    path, before = harness_file(
        personal or (_opted_in(locate.user_file()) and not _opted_in(locate.project_file(".")))
    )
    after = edit.with_values(before, "reservoir", values)
    result = Settings()
    compiling.apply(after, result, personal=True)
    if any(
        compiling.shown(getattr(result.reservoir, key)) != (value or "unset")
        for key, value in values.items()
    ):
        refuse(
            f"the block in {path} is written in a form that cannot be changed safely; edit it by hand."
        )
    if after == before:
        return say("Those are the values already.")
    say(user_files.diff(path, before, after))
    if dry_run:
        return say("Nothing was changed. Add --yes to apply this.")
    confirm("Apply this change?", yes)
    user_files.write(Path(path), after)
    return say(f"Changed {path}.")


def _checked(pair: str) -> tuple[str, str]:
    written, equals, value = pair.partition("=")
    key, block = harness.normal_key(written), Reservoir()
    if not equals or key not in Reservoir.model_fields:
        refuse(
            f"{pair!r} is not KEY=VALUE with one of these keys: {', '.join(Reservoir.model_fields)}."
        )
    if key == "chronotype" and value.lower() in compiling.UNSET:
        return key, ""
    if problem := compiling.assign(block, key, value.strip()):
        refuse(f"{problem}.")
    return key, compiling.shown(getattr(block, key))


def _opted_in(path: str | None) -> bool:
    return compiling.from_files(path, None)[0].reservoir.enabled
