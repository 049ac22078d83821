"""Keeping a session's rules, and its gate file, in step with the files that they come from."""

from __future__ import annotations

import os

from selfsense import __version__
from selfsense.base import files
from selfsense.base.display import quote
from selfsense.hosts.table import host_named
from selfsense.house_rules.in_force import MOST_GIVEN, Instructions
from selfsense.model.events import Intent, Prompt, Start
from selfsense.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session
    from selfsense.hosts.hook import Hook
    from selfsense.house_rules.rule import HouseRule
    from selfsense.model.call import Call
    from selfsense.model.events import Event

# Before these, the files are looked at again. A tool's hook cannot afford to.
OCCASIONS = (Start, Prompt, Intent)


def news(events: list[Event], hook: Hook, session: Session) -> tuple[list[Instructions], list[str]]:
    """An event with the rules if they have changed, and whatever is then wrong with them."""
    known = session.cursor.get("rules", {})
    is_intact = known.get("digest") == _digest(session.facts.house_rules.from_files)
    if not events or (is_intact and not any(isinstance(each, OCCASIONS) for each in events)):
        return [], []
    from selfsense.house_rules import sources

    listed = host_named(hook.host).instruction_files(hook.project)
    paths = sources.harness_files(hook.project) + listed
    if is_intact and sources.stamp(paths + known.get("imported", [])) == known.get("stamp"):
        return [], []
    if not session.facts.house_rules.all() and not any(map(os.path.isfile, paths)):
        session.cursor["rules"] = {"stamp": sources.stamp([]), "digest": _digest([])}
        return [], []
    reading, imported = sources.read(listed, hook.project)
    session.cursor["rules"] = {
        "stamp": sources.stamp(paths + imported),
        "imported": imported,
        "digest": _digest(reading.rules),
    }
    blind_spots = hook.blind_spots() if reading.rules or session.facts.house_rules.given else []
    return [Instructions(rules=reading.rules)], reading.problems + blind_spots


def unmask(hook: Hook, session: Session) -> None:
    """A secret in a rule is never stored, so it is fetched for the time of one hook."""
    masked = [rule for rule in session.facts.house_rules.from_files if rule.has_secret]
    if not masked:
        return
    from selfsense.house_rules import sources

    # One line may give several rules that are alike once they are masked.
    written = [rule for rule in sources.read_explicit(hook.project).rules if rule.has_secret]
    for rule in masked:
        if same := next((each for each in written if each.text == rule.text), None):
            written.remove(same)
            rule.unmasked = same.unmasked


def conceal(calls: list[Call], rules: list[HouseRule]) -> None:
    """A call that breaks such a rule holds its secret too."""
    masked = [rule for rule in rules if rule.has_secret]
    words = [(word, rule.pattern) for rule in masked for word in rule.unmasked.split()]
    secrets = [word for word, pattern in words if word not in pattern]
    if not secrets:
        return
    from selfsense.base.secrets.arguments import without

    for call in calls:
        call.label, call.error = without(secrets, call.label), without(secrets, call.error)


def crowded_out(session: Session) -> list[str]:
    cause = f"at most {MOST_GIVEN} typed rules are. Put it in an instruction file."
    texts = session.facts.house_rules.crowded_out
    return [f"{quote(text)} is no longer enforced: {cause}" for text in texts]


def keep_gate(hook: Hook, session: Session) -> None:
    """Tell the shell, which runs before each call, which calls Python must see."""
    path = sessions.shell_file(hook.session, "gate")
    if not hook.has_gate or hook.agent or path is None:
        return
    rules = session.facts.house_rules.in_force()
    names = session.cursor.get("looks", {}).get("unprotected", [])
    if session.cursor.get("gate") == _gate_stamp(rules, names, _content_of(path)):
        return
    from selfsense.house_rules.gate import file_for

    files.remove(path)  # if the new one cannot be written, none is safer than the old
    files.replace(path, content := file_for(rules, names))
    session.cursor["gate"] = _gate_stamp(rules, names, content)


def _gate_stamp(rules: list[HouseRule], names: list[str], content: bytes) -> str:
    return files.digest(f"{_digest(rules)} {names} {content!r}")


def _content_of(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def _digest(rules: list[HouseRule]) -> str:
    """It also changes with the release, which may read the files better."""
    return files.digest(f"{__version__} {files.to_json(rules)!r}")
