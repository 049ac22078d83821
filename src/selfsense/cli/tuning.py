"""`selfsense reservoir tune`. It needs the libraries, which check each value."""

from __future__ import annotations

from selfsense.base.console import refuse, say
from selfsense.cli.common import settings_for
from selfsense.cli.session.shared import offer_change
from selfsense.config import compile as compiling
from selfsense.config import edit, locate
from selfsense.config.changing import harness_file
from selfsense.config.schema import Reservoir, Settings
from selfsense.config.syntax import normal_key
from selfsense.config.values import UNSET, shown


def tune(pairs: list[str], dry_run: bool, personal: bool, yes: bool) -> None:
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
