"""`selfsense skills`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict

from selfsense.base.console import say, say_json
from selfsense.base.display import count
from selfsense.cli.session.shared import (
    EXIT_ZERO,
    JSON,
    command,
    existing,
    option,
)
from selfsense.views import skill_audit

PROBLEMS = {"program": "is not on PATH", "path": "does not exist"}


@command(
    "skills",
    option("paths", "Default: all installed skills.", nargs="*", type=existing),
    JSON,
    EXIT_ZERO,
)
def run(options: Namespace) -> int:
    """Audit skills for paths and programs that do not exist. Exits 1 if there are any."""
    files = skill_audit.skill_files(options.paths or skill_audit.installed())
    stale = [each for path in files for each in skill_audit.audit(path)]
    if options.json:
        say_json({"skills": len(files), "stale": [asdict(each) for each in stale]})
    else:
        for each in stale:
            say(f"{each.file}:{each.line}: {each.name} {PROBLEMS[each.kind]}")
        say(f"{count(len(files), 'skill')} read, {count(len(stale), 'stale reference')}.")
    return int(bool(stale))
