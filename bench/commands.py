#!/usr/bin/env python3
"""The CPU of the everyday commands, with few sessions stored and with many. POSIX only."""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from speed import REPOSITORY, cpu, event, session_after

from selfsense.engine.snapshots import Snapshot

COMMANDS = ("handoff", "restore", "receipt", "receipt --all", "doctor", "wip")
PROJECTS = 30


def with_sessions(folder, number):
    """Copies of a session of 100 calls. One in thirty is of this project."""
    hooks = session_after(folder, 100)
    with Snapshot(hooks.session) as held:
        session = held.load()
    for n in range(1, number):
        project = f"/srv/project-{n % PROJECTS}" if n % PROJECTS else str(hooks.project)
        with Snapshot(f"session-{n}") as held:
            held.save(session.replace(id=f"session-{n}", project=project, ended=True))
    event(hooks, "UserPromptSubmit", prompt="Go on.")
    return hooks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, nargs="*", default=[1, 3000])
    for number in parser.parse_args().sessions:
        with tempfile.TemporaryDirectory() as name:
            os.environ["HOME"] = name
            hooks = with_sessions(Path(name, "bench"), number)
            start = [sys.executable, str(REPOSITORY / "src/selfsense/run.py")]
            for command in COMMANDS:
                seconds = median(cpu([*start, *command.split()], b"", hooks) for _ in range(7))
                print(f"{number:5} sessions  {command:20}{seconds * 1000:6.0f} ms")
            seconds = median(event(hooks, "SessionStart", source="startup") for _ in range(7))
            print(f"{number:5} sessions  {'a session starts':20}{seconds * 1000:6.0f} ms")


if __name__ == "__main__":
    main()
