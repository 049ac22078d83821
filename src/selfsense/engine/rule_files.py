"""Keeping a session's rules, and its gate file, in step with the files that they come from."""

from __future__ import annotations

import os

from selfsense import __version__
from selfsense.base import env_files, files
from selfsense.base.display import quote
from selfsense.base.lists import distinct, merge
from selfsense.base.secret_values import without_secrets
from selfsense.config.settings import is_check_on
from selfsense.engine.firing import open_gate, shell_file
from selfsense.engine.session import Session
from selfsense.ledger.events import Event, Intent, Prompt, SkillLoad, Start, calls_in, has_one
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Call
from selfsense.rules.rule import MOST_GIVEN, MOST_RUNAWAYS, HouseRule, HouseRules, Instructions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.config.schema import Settings
    from selfsense.engine.firing import Hook
# Before these, the files are looked at again. A tool's hook cannot afford to.
OCCASIONS = (Start, Prompt, Intent)
MOST_REACHED = 100
SHORTEST_SECRET = 8  # in a pattern


def news(events: list[Event], hook: Hook, session: Session) -> tuple[list[Instructions], list[str]]:
    """An event with the rules if they have changed, and whatever is then wrong with them."""
    known = session.cursor.get("rules", {})
    reached = known.get("reached", [])
    loaded = hook.loaded()
    is_intact = known.get("digest") == _digest(HouseRules.of(session.facts).from_files)
    is_intact &= loaded == known.get("loaded", [])
    brought_in = [] if loaded else _brought_in(events, hook, known)
    is_occasion = brought_in or has_one(events, *OCCASIONS)
    if not events or (is_intact and not is_occasion):
        return [], []
    from selfsense.rules import sources

    reached = merge(reached, brought_in, MOST_REACHED)
    paths = sources.harness_files(hook.project)
    paths += loaded or hook.instructions(hook.project).at_start() + reached
    if is_intact and sources.stamp(paths + known.get("watched", [])) == known.get("stamp"):
        return [], []
    return _read_again(paths, reached, loaded, hook, session)


def _read_again(
    paths: list[str], reached: list[str], loaded: list[str], hook: Hook, session: Session
) -> tuple[list[Instructions], list[str]]:
    from selfsense.rules import sources

    if not HouseRules.of(session.facts).all() and not any(map(os.path.isfile, paths)):
        session.cursor["rules"] = {
            "stamp": sources.stamp([]),
            "digest": _digest([]),
            "loaded": loaded,
        }
        return [], []
    from selfsense.rules import instruction_files

    loading = hook.instructions(hook.project)
    found = instruction_files.of_session(loading, {"reached": reached, "loaded": loaded})
    with env_files.SetAside():
        reading = sources.read(found, hook.project)
    watched = distinct(found.imports + reading.quoted + loading.settings())
    session.cursor["rules"] = {
        "stamp": sources.stamp(paths + watched),
        "watched": watched,
        "imported": found.imports,
        "reached": reached,
        "loaded": loaded,
        "kept_back": {file.path: file.scope for file in found.kept_back},
        "digest": _digest(reading.rules),
    }
    problems = reading.problems + _newly_outdated(reading.outdated, hook)
    return [Instructions(rules=reading.rules)], problems


def naming_what_is_missing(events: list[Event], hook: Hook, session: Session) -> list[Event]:
    """The instruction files that hold a word which one of these calls found missing."""
    words = [call.missing.word for call in calls_in(events) if call.missing]
    if not words:
        return []
    from selfsense.rules import instruction_files

    loading = hook.instructions(hook.project)
    found = instruction_files.of_session(loading, session.cursor.get("rules", {}))
    return [
        SkillLoad(name=file.name, path=file.path, text=file.text, first_line=1, for_word=word)
        for word in words[-2:]
        for file in found.loaded
        if word in file.text
    ]


def _brought_in(events: list[Event], hook: Hook, known: dict[str, Any]) -> list[str]:
    """The instruction files that the host loads because the agent has read some other file."""
    reads = [call for call in calls_in(events) if (call.kind, call.status) == ("read", "ok")]
    read = [call.path for call in reads if not call.command]
    found = _of_their_folders(read, hook) + _no_longer_kept_back(read, known.get("kept_back", {}))
    return [path for path in distinct(found) if path not in known.get("reached", [])]


def _of_their_folders(read: list[str], hook: Hook) -> list[str]:
    in_subfolders = [path for path in read if "/" in path]
    if not in_subfolders:
        return []
    loading = hook.instructions(hook.project)
    paths = [os.path.normpath(os.path.join(loading.project, path)) for path in in_subfolders]
    return [file for path in paths for file in loading.on_reading(path)]


def _no_longer_kept_back(read: list[str], scopes: dict[str, list[str]]) -> list[str]:
    if not read or not scopes:
        return []
    from selfsense.rules.patterns import covers

    return [
        file
        for file, scope in scopes.items()
        if any(covers(glob, path) for glob in scope for path in read)
    ]


def _newly_outdated(rules: list[HouseRule], hook: Hook) -> list[str]:
    if not rules or not hook.person_hears or hook.agent:
        return []
    from selfsense.engine.messages import is_first_time
    from selfsense.rules.explicit import outdated_note

    return [outdated_note(each) for each in rules if is_first_time(hook.project + each.text, hook)]


def unmask(hook: Hook, session: Session) -> None:
    """A secret in a rule is never stored, so it is fetched for the time of one hook."""
    masked = [rule for rule in HouseRules.of(session.facts).from_files if rule.has_secret]
    if not masked:
        return
    from selfsense.rules import sources

    # One line may give several rules that are alike once they are masked.
    with env_files.SetAside():
        written = [rule for rule in sources.read_explicit(hook.project).rules if rule.has_secret]
    for rule in masked:
        if same := next((each for each in written if each.text == rule.text), None):
            written.remove(same)
            rule.unmasked = same.unmasked


def conceal(calls: list[Call], rules: list[HouseRule]) -> None:
    """A call that breaks such a rule holds its secret too."""
    secrets = [word for rule in rules if rule.unmasked for word in _hidden_words(rule)]
    if not secrets:
        return
    for call in calls:
        call.label, call.error = (
            without_secrets(secrets, call.label),
            without_secrets(secrets, call.error),
        )


def _hidden_words(rule: HouseRule) -> list[str]:
    whole = rule.unmasked or rule
    words = []
    for written in (whole.pattern, *whole.steps, *whole.exceptions):
        cues = [cue for way in whole.cues.get(written, []) for cue in way]
        long = [word for word in " ".join(cues).split() if len(word) >= SHORTEST_SECRET]
        words += long if written in whole.cues else written.split()
    shown = " ".join((rule.pattern, *rule.steps, *rule.exceptions))
    return [word for word in words if word not in shown]


def newly_enforced(session: Session, settings: Settings) -> str:
    """One line, for the rules that this hook's prompt gave."""
    rules = HouseRules.of(session.facts)
    if not rules.just_typed or settings.states.mode == "log":
        return ""
    from selfsense.rules.meanings import acknowledgement

    is_on = is_check_on("house-rule", "attention-drift", settings)
    is_snoozed = session.is_snoozed(Finding(check="house-rule", rule="attention-drift"))
    in_force = [rule for rule in rules.in_force() if rule in rules.just_typed]
    return acknowledgement(in_force) if is_on and not is_snoozed else ""


def lapses(session: Session) -> list[str]:
    """The rules that this hook could not keep, or could not hold against its call."""
    rules = HouseRules.of(session.facts)
    cause = f"at most {MOST_GIVEN} typed rules are. Put it in an instruction file."
    found = [f"{quote(text)} is no longer enforced: {cause}" for text in rules.crowded_out]
    for rule in distinct(rules.ran_away):
        is_aside = rules.runaways[rule.key] >= MOST_RUNAWAYS
        outcome = "is set aside for this session" if is_aside else "was not held against a call"
        found.append(f"{rule.source}: {quote(rule.text)} {outcome}: its pattern ran away.")
    return found


def keep_gate(hook: Hook, session: Session) -> None:
    """Tell the shell, which runs before each call, which calls Python must see."""
    path = shell_file(hook.session, "gate")
    if not hook.has_gate or hook.agent or path is None:
        return
    if session.cursor.get("gate") == _gate_stamp(session, files.read(path)):
        return
    from selfsense.rules.prefilter import file_for

    files.remove(path)  # if the new one cannot be written, none is safer than the old
    files.replace(path, content := file_for(HouseRules.of(session.facts).in_force()))
    session.cursor["gate"] = _gate_stamp(session, content)
    if hook.loaded() != session.cursor.get("rules", {}).get("loaded", []):
        open_gate(hook.session)  # the host has reported another file meanwhile


def _gate_stamp(session: Session, content: bytes) -> str:
    """The rules from files may be many, and have a digest already."""
    from_files = session.cursor.get("rules", {}).get("digest")
    others = files.to_json(HouseRules.of(session.facts).replace(from_files=[]))
    return files.digest(f"{from_files} {others!r} {content!r}")


def _digest(rules: list[HouseRule]) -> str:
    """It also changes with the release, which may read the files better."""
    return files.digest(f"{__version__} {files.to_json(rules)!r}")
