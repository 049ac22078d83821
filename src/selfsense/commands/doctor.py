"""`selfsense doctor`: why it might be blind or mute. Its wiring, storage, faults and settings."""

from __future__ import annotations

import os
import shutil
import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from selfsense.base import files, libraries
from selfsense.base.console import refuse, say, say_json
from selfsense.base.display import age, clip, count, printable
from selfsense.base.repository import main_checkout, repository_root
from selfsense.base.system import DAY, folder
from selfsense.commands.options import EXIT_ZERO, JSON, command, flag
from selfsense.config import locate
from selfsense.config.settings import is_check_on, is_on, load, loosened_guards
from selfsense.engine import catalog, log
from selfsense.engine.checks import CHECKS
from selfsense.engine.session import Session
from selfsense.engine.snapshots import views_folder
from selfsense.hosts.installing import Note
from selfsense.hosts.moments import fetch_vocabulary, has_vocabulary
from selfsense.hosts.table import HOSTS, Host, others_seen
from selfsense.ledger.finding import BY_REVIEW, TITLES
from selfsense.states import project_memory
from selfsense.workspace import view
from selfsense.workspace.paths import worktree_of
from selfsense.workspace.restore_points import RestorePoints
from selfsense.workspace.watch import pace_in_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings


@command("doctor", flag("--fetch-vocabulary", "Download tiktoken's."), JSON, EXIT_ZERO)
def run(options: Namespace) -> int:
    """Check the wiring, the settings and the senses. Exits 1 if there is a problem."""
    if options.fetch_vocabulary:
        _fetch_vocabulary()
    notes = all_notes(*load("."), has_libraries=libraries.here())
    fields = as_json(notes)
    if options.json:
        say_json(fields)
    else:
        say(as_text(notes))
    return int(fields["problems"] > 0)


def _fetch_vocabulary() -> None:
    try:
        fetch_vocabulary()
    except (OSError, ValueError) as error:
        cause = clip(str(error), 200)
        refuse(f"tiktoken's vocabulary could not be fetched, so estimates stay bytes / 4: {cause}")


VERDICT_WIDTH = 8
MEGABYTE = 1024 * 1024
NO_LIBRARIES = "not installed; only the report and a few commands need them (`/selfsense setup`)"
NOT_WATCHED = "it runs Claude Code's hooks, but this host is not watched: they do nothing there"
FAULT_SECONDS = 7 * DAY
PROBE_BYTES = 8192  # more than a nearly full disk has left in a block
ENOUGH_CALLS = 3  # by then, a host that reports usage has done so
EFFECT_OF_NO_STORAGE = {"state": "every rule is silent", "cache": "hooks are slow"}
# By the first word of the place where the fault lay.
FAULT_MENDS = {
    "state": "The old file is kept beside the new one. Pin again what that session should keep.",
    "lock": "If it recurs, look for a stuck selfsense, and keep SELFSENSE_HOME off network drives.",
    "check": "That check missed one event; the rest went on. Please report {log}.",
    "facts": "One event was recorded only in part; the session went on. Please report {log}.",
}
OTHER_FAULT_MEND = "That event was skipped. If it recurs, report {log}."


def all_notes(settings: Settings, problems: list[str], has_libraries: bool = True) -> list[Note]:
    wired = [note for host in HOSTS for note in _wiring(host)]
    latest = next((session for session in catalog.recent() if not session.agent), None)
    return [
        *(wired or [_no_host()]),
        *(Note(name, NOT_WATCHED) for name in others_seen()),
        _storage(),
        *_restore_points(settings),
        _last_hook(latest),
        *_faults(),
        *_settings(problems),
        *_switched_off(settings),
        *_demoted(),
        *_opt_ins(settings),
        _second_reader(settings, latest or Session()),
        *_blind(latest or Session(), settings),
        _vocabulary() if has_libraries else Note("Libraries", NO_LIBRARIES),
    ]


def as_json(notes: list[Note]) -> dict[str, Any]:
    problems = sum(note.mend is not None for note in notes)
    return {"problems": problems, "notes": [asdict(note) for note in notes]}


def as_text(notes: list[Note]) -> str:
    lines = []
    for note in notes:
        verdict = "PROBLEM" if note.mend else "ok"
        lines.append(f"{verdict:{VERDICT_WIDTH}}{note.subject}: {printable(note.text)}")
        if note.mend:
            lines.append(f"{'':{VERDICT_WIDTH}}Mend: {note.mend}")
    return "\n".join([*lines, "", f"{count(as_json(notes)['problems'], 'problem')}."])


def _wiring(host: Host) -> list[Note]:
    try:
        return list(host.installer().notes())
    except ImportError:
        return []  # a host that needs the libraries cannot have been installed without them


def _no_host() -> Note:
    commands = " or ".join(f"`selfsense install {host.name}`" for host in HOSTS)
    return Note("Hosts", "no host is wired (a --plugin-dir does not show here)", f"Run {commands}.")


def _storage() -> Note:
    for kind, effect in EFFECT_OF_NO_STORAGE.items():
        probe = Path(folder(kind), "doctor-probe")
        try:
            files.replace(str(probe), b"x" * PROBE_BYTES)
            probe.unlink()
        except OSError as error:
            text = f"{folder(kind)} cannot be written ({error.strerror}), so {effect}"
            mend = "Free some space or correct its permissions, or set SELFSENSE_HOME."
            return Note("Storage", text, mend)
    return Note("Storage", folder("state"))


def _restore_points(settings: Settings) -> Iterator[Note]:
    subject = "Restore points"
    root = worktree_of(".")
    if root is None:
        yield Note(subject, "none here: they need a git repository that is not your home folder")
        return
    points = RestorePoints(main_checkout(root))
    size = f"{points.size() / MEGABYTE:.1f} MB in {points.folder}"
    yield Note(subject, size if settings.senses.restore_points else f"switched off; {size}")
    seen = view.views_in(view.folder_for(views_folder(), root))
    latest = view.read(max(seen, key=os.path.getmtime))[0] if seen else view.View()
    if latest.trouble and settings.senses.restore_points:
        mend = "Free some space, or have git ignore what is large and not your own work."
        yield Note(subject, f"saving has stopped: {latest.trouble}", mend)
    if latest.is_full and settings.senses.restore_points:
        yield Note(subject, "there is no room for the largest files, so they are not saved")
    if latest.pace != 1:
        yield Note(subject, f"a look is slow here, so it is taken {pace_in_words(latest.pace)}")


def _last_hook(latest: Session | None) -> Note:
    if latest is None:
        return Note("Last hook", "never; start a session")
    return Note("Last hook", f"{age(time.time() - latest.updated)} ago, in {latest.host}")


def _faults() -> Iterator[Note]:
    since = time.strftime(log.TIME_FORMAT, time.gmtime(time.time() - FAULT_SECONDS))
    by_place: dict[str, list[str]] = {}
    for row in log.rows("faults.jsonl"):
        if str(row.get("ts")) >= since:
            fault = f"{row.get('ts')}: {row.get('what')}"
            by_place.setdefault(str(row.get("where")), []).append(fault)
    for place, faults in by_place.items():
        text = f"{count(len(faults), 'fault')} in `{place}`, the last at {faults[-1]}"
        mend = FAULT_MENDS.get(place.partition(" ")[0], OTHER_FAULT_MEND)
        yield Note("Hook faults", text, mend.format(log=Path(folder("state"), "faults.jsonl")))


def _settings(problems: list[str]) -> Iterator[Note]:
    sources = filter(None, (locate.user_file(), locate.project_file(".")))
    yield Note("Settings", ", ".join(sources) or "no HARNESS.md, so the defaults")
    if laxer := loosened_guards("."):
        yield Note("Settings", laxer)
    for problem in problems:
        yield Note("Settings", problem, "Correct that; `selfsense init --example` lists the keys.")


def _switched_off(settings: Settings) -> Iterator[Note]:
    off = [rule for rule in TITLES if not is_on(rule, settings)]
    for check in CHECKS.values():
        if check.rule not in off and not is_check_on(check.name, check.rule, settings):
            off.append(check.name)
    if off:
        yield Note("Rules", f"switched off in HARNESS.md: {', '.join(off)}")
    if settings.states.mode == "log":
        yield Note("Rules", "mode is log, so findings are recorded and nothing is said")


def _demoted() -> Iterator[Note]:
    for check in project_memory.read(".").demoted():
        name = check.removeprefix(f"{BY_REVIEW}-")
        effect = "goes to the receipt" if name == check else "is left out by the second reader"
        yield Note("Rules", f"{name} {effect} here; `selfsense wrong --undo {name}`")


def _opt_ins(settings: Settings) -> Iterator[Note]:
    has_git = shutil.which("git") and repository_root(".")
    if settings.reservoir.enabled and not has_git:
        text = "it is opted in, but blind: it needs git and a repository"
        yield Note("Reservoir", text, "Install git, or run `git init`.")
    if settings.wip.enabled and settings.wip.max_concurrent_sessions is None:
        mend = "Set max_concurrent_sessions in the Session WIP block."
        yield Note("WIP", "it is opted in, but has no limit", mend)


def _second_reader(settings: Settings, latest: Session) -> Note:
    day, month = (log.reviews_since(time.time() - days * DAY) for days in (1, 30))
    used = (
        f"{count(day[0], 'call')} and {day[1]:,} tokens in the last day; "
        f"{month[0]:,} and {month[1]:,} in the last 30"
    )
    if not settings.review.enabled:
        return Note("Second reader", f"off; {used}" if month[0] else "off, so no model is called")
    text = f"on, for at most {settings.review.calls_per_day} calls a day; {used}"
    if latest.reader_troubles:
        trouble = list(latest.reader_troubles)[-1]
        mend = "`selfsense review` tries it now. See docs/second-reader.md."
        if "calls_per_day" in trouble:
            mend = "Raise calls_per_day in your own HARNESS.md, or wait."
        return Note("Second reader", f"{text}; {trouble}", mend)
    return Note("Second reader", text)


def _blind(session: Session, settings: Settings) -> Iterator[Note]:
    facts = session.facts
    if session.snoozed:
        yield Note("Rules", f"snoozed in the latest session: {', '.join(session.snoozed)}")
    if not facts.request.english:
        text = (
            "the latest request is not in English, so hedges, wishes and changes of topic are not "
            "read; prohibitions, requests, yes and no, and claims that tests pass are read in the "
            "languages that docs/checks.md lists"
        )
        yield Note("Rules", text)
    if facts.activity.calls < ENOUGH_CALLS:
        return
    if not facts.context.measured:
        mend = "Check that the host writes a transcript, and that the provider reports usage."
        yield Note("Rules", "context-fatigue has seen no token usage, and is estimating", mend)
    elif facts.context.is_assumed(settings):
        text = "context-fatigue assumes the window's size; if that is larger, set context_window"
        yield Note("Rules", text)


def _vocabulary() -> Note:
    if has_vocabulary():
        return Note("tiktoken", "its vocabulary is on disk")
    text = "its vocabulary is not fetched, so estimates are bytes / 4 (--fetch-vocabulary)"
    return Note("tiktoken", text)
