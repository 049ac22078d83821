"""`selfsense skills`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import say, say_json
from selfsense.base.display import count
from selfsense.cli.common import AsJson, ExitZero
from selfsense.views import skill_audit

PROBLEMS = {"program": "is not on PATH", "path": "does not exist"}


def skills(
    paths: Annotated[
        list[Path] | None, typer.Argument(exists=True, help="Default: all installed skills.")
    ] = None,
    as_json: AsJson = False,
    exit_zero: ExitZero = False,
) -> None:
    """Audit skills for paths and programs that do not exist. Exits 1 if there are any."""
    files = skill_audit.skill_files(paths or skill_audit.installed())
    stale = [each for path in files for each in skill_audit.audit(path)]
    if as_json:
        say_json({"skills": len(files), "stale": [asdict(each) for each in stale]})
    else:
        for each in stale:
            say(f"{each.file}:{each.line}: {each.name} {PROBLEMS[each.kind]}")
        say(f"{count(len(files), 'skill')} read, {count(len(stale), 'stale reference')}.")
    if stale and not exit_zero:
        raise typer.Exit(1)
