"""Whether the work may be merged: the receipt of one session or of several, with its verdict."""

from __future__ import annotations

from typing import Any

from selfsense.base.user_files import Unusable
from selfsense.engine import catalog
from selfsense.engine.session import Session
from selfsense.parse.call import CHECKS, Run
from selfsense.parse.safe_parts import of_command
from selfsense.views import receipt
from selfsense.views.current import require_session, sessions_on
from selfsense.views.present import is_on_this_tree

NO_SESSION = "no session has been seen on this branch. `selfsense doctor` checks the hooks."
LISTS = ("changed", "runs", "acts", "findings")


def required_in(listed: str | None) -> list[str]:
    names = list(dict.fromkeys((listed or "").lower().replace(",", " ").split()))
    if (listed is not None and not names) or not set(names) <= set(CHECKS):
        raise Unusable(f"--require takes some of these, with commas between: {', '.join(CHECKS)}.")
    return names


def of_session(wanted: str | None, required: list[str]) -> receipt.Receipt:
    session = require_session(wanted)
    # A later one that cannot be read may be the one that is meant.
    return _judged([session], required, float("inf") if wanted else session.updated)


def of_branch(branch: str, created: float, required: list[str]) -> receipt.Receipt:
    found = sessions_on(branch, created)
    if not found:
        raise Unusable(NO_SESSION)
    return _judged(found, required, created)


def _judged(sessions: list[Session], required: list[str], since: float) -> receipt.Receipt:
    data = _together(list(map(receipt.receipt, sessions)))
    data["required"] = [_requirement(check, sessions) for check in required]
    reasons = [f"{each['check']}: {each['signal']}" for each in data["findings"] if each["fails"]]
    reasons += [f"{each['check']}: {each['why']}" for each in data["required"] if not each["met"]]
    if catalog.unreadable_since(since) or any(map(catalog.was_damaged, sessions)):
        reasons.insert(0, "the record of a session is damaged, so what it did is not known")
    data["ok"] = not reasons
    more = f" (and {len(reasons) - 1} more)" if reasons[1:] else ""
    data["reason"] = reasons[0] + more if reasons else _why_it_passes(required)
    return data


def _why_it_passes(required: list[str]) -> str:
    if required:
        return f"{' and '.join(required)} passed on these files, and nothing serious is open"
    return "nothing serious is open"


def _together(receipts: list[receipt.Receipt]) -> receipt.Receipt:
    data = receipts[-1] | {name: [row for each in receipts for row in each[name]] for name in LISTS}
    data["changed"] = list({row["path"]: row for row in data["changed"]}.values())
    data["never_run"] = [
        check for check in CHECKS if all(check in each["never_run"] for each in receipts)
    ]
    data["sessions"] = [each["session"] for each in receipts]
    return data


def _requirement(check: str, sessions: list[Session]) -> dict[str, Any]:
    made = [
        (run, each)
        for each in sessions
        for run in each.facts.ledger.runs.standing()
        if run.check == check
    ]
    current = sorted(
        (run for run, each in made if is_on_this_tree(run, each)), key=lambda run: run.at
    )
    # Of one command's runs in several sessions, the last counts.
    current = list({run.label: run for run in current}.values())
    if not made:
        why = "it was never seen to run"
    elif not current:
        why = "the files have changed since it last ran"
    else:
        why = _why_not(current)
    return {"check": check, "met": not why, "why": why or "it passed on these files"}


def _why_not(runs: list[Run]) -> str:
    if red := [run for run in runs if run.result == "failed" and not run.doubted]:
        return f"«{of_command(red[-1].label)}» failed"
    passed = [run for run in runs if run.result == "passed" and not run.partial]
    if not passed:
        return f"«{of_command(runs[-1].label)}» was not seen to pass"
    if all(run.is_narrowed for run in passed):
        return f"«{of_command(passed[-1].label)}» ran only a part"
    return ""
