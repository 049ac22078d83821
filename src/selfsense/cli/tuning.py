"""`selfsense reservoir tune`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import refuse, say
from selfsense.cli.session.shared import (
    OF_A_CHANGE,
    command,
    offer_change,
    option,
    settings_for,
)
from selfsense.config import harness, locate
from selfsense.config.editing import harness_file, with_values
from selfsense.config.harness import UNSET, from_files, normal_key, shown, value_of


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
