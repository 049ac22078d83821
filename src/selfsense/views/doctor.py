"""Can selfsense store anything, when did it last fire or fail, and which settings and rules are not in force?"""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from selfsense.base import files
from selfsense.base.display import age, count
from selfsense.base.system import folder
from selfsense.config import locate
from selfsense.config.compile import for_project
from selfsense.config.schema import Settings
from selfsense.config.switches import is_on
from selfsense.engine.session import Session
from selfsense.hosts.diagnosis import Note
from selfsense.hosts.table import HOSTS
from selfsense.model.finding import TITLES
from selfsense.readers import tokens
from selfsense.store import catalog, log

FAULT_DAYS = 7
FAULT_MENDS = {
    "state": "Nothing is needed: the old file is kept beside the new one, in the sessions folder.",
    "lock": "If it recurs, look for a stuck selfsense process, and keep SELFSENSE_HOME off network drives.",
}


def all_notes() -> list[Note]:
    wired = [note for host in HOSTS for note in host.doctor().notes()]
    return [*(wired or [_no_host()]), *_own_notes()]


def _no_host() -> Note:
    commands = " or ".join(f"`selfsense install {host.NAME}`" for host in HOSTS)
    return Note("Hosts", "no host is wired (a --plugin-dir does not show here)", f"Run {commands}.")


def _own_notes() -> Iterator[Note]:
    settings, problems = for_project(".")
    yield from _storage()
    latest = next((session for session in catalog.recent() if not session.agent), None)
    fired = (
        f"{age(time.time() - latest.updated)} ago, in {latest.host}"
        if latest
        else "never; start a session"
    )
    yield Note("Last hook", fired)
    yield from _faults()
    sources = list(filter(None, (locate.user_file(), locate.project_file("."))))
    yield Note("Settings", ", ".join(sources) or "no HARNESS.md, so the defaults")
    yield from (
        Note("Settings", problem, "Correct that; `selfsense init --example` lists the keys.")
        for problem in problems
    )
    yield from _switched_off(settings)
    yield from _blind(latest, settings) if latest else ()
    fetched = (
        "on disk"
        if tokens.has_vocabulary()
        else "not fetched, so estimates are bytes / 4 (--fetch-vocabulary)"
    )
    yield Note("tiktoken", f"its vocabulary is {fetched}")


def _storage() -> Iterator[Note]:
    for kind in ("state", "cache"):
        probe = Path(folder(kind), "doctor-probe")
        try:
            files.replace(str(probe), b"x" * 8192)
            probe.unlink()
        except OSError as error:
            effect = "every rule is silent" if kind == "state" else "hooks are slow"
            text = f"{folder(kind)} cannot be written ({error.strerror}), so {effect}"
            yield Note(
                "Storage",
                text,
                "Free some space or correct its permissions, or set SELFSENSE_HOME.",
            )
            return
    yield Note("Storage", folder("state"))


def _faults() -> Iterator[Note]:
    since = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - FAULT_DAYS * 86_400))
    recent = [row for row in log.rows("faults.jsonl") if str(row.get("ts")) >= since]
    for where, row in {str(row.get("where")): row for row in recent}.items():
        times = count(sum(other.get("where") == where for other in recent), "fault")
        mend = FAULT_MENDS.get(
            where, f"That event was skipped. If it recurs, report {folder('state')}/faults.jsonl."
        )
        yield Note(
            "Hook faults",
            f"{times} in `{where}`, the last at {row.get('ts')}: {row.get('what')}",
            mend,
        )


def _switched_off(settings: Settings) -> Iterator[Note]:
    if off := [rule for rule in TITLES if not is_on(rule, settings)]:
        yield Note("Rules", f"switched off in HARNESS.md: {', '.join(off)}")
    if settings.states.mode == "log":
        yield Note("Rules", "mode is log, so findings are recorded and nothing is said")
    if settings.reservoir.enabled and not (shutil.which("git") and locate.repository_root(".")):
        yield Note(
            "Reservoir",
            "it is opted in, but blind: it needs git and a repository",
            "Install git, or run `git init`.",
        )
    if settings.wip.enabled and settings.wip.max_concurrent_sessions is None:
        yield Note(
            "WIP",
            "it is opted in, but has no limit",
            "Set max_concurrent_sessions in the Session WIP block.",
        )


def _blind(session: Session, settings: Settings) -> Iterator[Note]:
    if session.snoozed:
        yield Note("Rules", f"snoozed in the latest session: {', '.join(session.snoozed)}")
    if not session.facts.request.english:
        yield Note(
            "Rules",
            "the latest request is not in English, so pins, claims and hedges are blind to it",
        )
    if session.facts.activity.calls < 3:
        return
    if not session.facts.context.measured:
        text = "context-fatigue has seen no token usage, and is estimating"
        yield Note(
            "Rules",
            text,
            "Check that the host writes a transcript, and that the provider reports usage.",
        )
    elif session.facts.context.is_assumed(settings):
        yield Note(
            "Rules",
            "context-fatigue is assuming the window's size",
            "Set context_window in HARNESS.md.",
        )
