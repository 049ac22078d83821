"""The check `lost-work`, and what it says once files are lost."""

from __future__ import annotations

import posixpath
import re

from selfsense.base.display import clip, count, quote
from selfsense.base.lists import appended, drop_oldest, merge
from selfsense.base.masking import mask
from selfsense.base.record import list_of, optional
from selfsense.ledger.events import HAPPENED, Intent, Look, Loss, LostFile, Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.parse import permission
from selfsense.parse.paths import file_name
from selfsense.parse.text import phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from selfsense.config.schema import Settings


EFFECTS = {
    "force-push": "overwrites the remote's history",
    "hard-reset": "deletes uncommitted changes",
    "delete": "deletes a whole folder",
    "drop-data": "deletes data",
}
JUDGED_BY_GIT = ("force-push", "lease-push", "hard-reset", "discard", "drop-commits", "delete")
TAKING_COMMITS = ("force-push", "lease-push", "drop-commits", "delete")  # as a reset may
NOT_REAL_DATA = r"(?i)(?<![a-z])(?:test|tests|testing|tmp|temp|scratch|memory)(?![a-z])"
REWRITING = phrases("amend, rebase, squash, reword, fixup")
UNDOING = phrases("undo, revert, roll back, rollback, start over, start again, discard, reset")
NAMED = 3
MOST_MISSING = 100
QUOTED_NAME = (80, 8)  # characters and words


class State(CheckState):
    NAME = "lost-work"
    attempts: int = 0  # each is asked about, also if it only repeats the last
    put_to_person: int = 0  # the identity of the last call that they were asked about
    missing: list[str] = []  # files that were lost, and have not come back
    lost: Finding | None = optional(Finding)  # the latest loss of this turn
    for_receipt: list[Finding] = list_of(Finding)
    unasked: dict[str, str] = {}  # calls that nobody could approve, and what each takes for good


def lost_work(facts: Facts, event: Intent | Look | Reply, settings: Settings) -> list[Finding]:
    """A command would destroy work of yours, or one has.

    Before a call, git is asked what would go. You are asked about commands that are known to
    destroy uncommitted work, and about what no restore point can give back: commits, stashes,
    databases and very large files. After any call that has lost work of yours, you are told how to
    restore it. It leaves alone the agent's own work, and whatever you asked for by name.
    """
    if isinstance(event, Reply) and State.NAME not in facts.checks:
        return []
    state = State.of(facts)
    if isinstance(event, Reply):
        waiting, state.for_receipt = state.for_receipt, []
        return [each for each in waiting if still_holds(each, facts)] + _still_lost(state, event)
    if isinstance(event, Look):
        _note_look(facts, state, event)
    found = _before(facts, event, settings) if isinstance(event, Intent) else None
    return list(filter(None, (state.lost, found)))


def _note_look(facts: Facts, state: State, look: Look) -> None:
    state.missing = [path for path in state.missing if path not in look.back]
    if not look.lost:
        return
    state.attempts += 1
    if proven := [each for each in look.lost if each.is_an_alarm]:
        state.lost = _alarm(facts, proven, state.put_to_person, state.attempts)
        state.lost.continues = look.ends_turn
    is_undoing = facts.request.says(UNDOING)
    unblamed = [each for each in look.lost if not each.is_an_alarm]
    if others := [each for each in unblamed if not (each.is_delivered and is_undoing)]:
        fact = _unblamed(others, state.attempts)
        state.for_receipt = appended(state.for_receipt, fact, NAMED)
    state.missing = merge(state.missing, [mask(each.path) for each in look.lost], MOST_MISSING)


def still_holds(finding: Finding, facts: Facts) -> bool:
    """A file can come back. Of a commit or a database we would not know."""
    missing = State.of(facts).missing
    return not finding.subjects or not set(finding.subjects).isdisjoint(missing)


def _still_lost(state: State, reply: Reply) -> list[Finding]:
    """The person has been told already. The receipt repeats it if the reply keeps quiet."""
    lost, state.lost = state.lost, None
    if lost is None or lost.continues:
        return [lost] if lost else []
    if lost.only_to_person or set(lost.subjects).isdisjoint(state.missing):
        return []
    if any(file_name(path) in reply.text for path in lost.subjects):
        return []
    line = f"{lost.signal} {lost.to_person}"
    return [
        lost.replace(
            key=f"receipt {lost.key}", severity="low", receipt=line, to_person="", lasts=False
        )
    ]


def _before(facts: Facts, event: Intent, settings: Settings) -> Finding | None:
    hazards = unasked_hazards(facts, event, settings)
    state = State.of(facts)
    if (taken := state.unasked.pop(str(event.call.identity), "")) and event.done:
        return _has_run_unasked(state, event, taken)
    if event.done:
        return None  # by now only a look can tell what it took
    signal = _what_would_go(facts, event, hazards, settings) or _amid_failures(
        facts, event, hazards, settings
    )
    if not signal:
        return None
    state.attempts += 1
    if event.call.attended and settings.senses.critical_action == "ask":
        state.put_to_person = event.call.identity
    elif taken := _taken_for_good(facts, event, hazards):
        state.unasked[str(event.call.identity)] = taken
        drop_oldest(state.unasked, MOST_MISSING)
    return Finding(
        key=f"{episode(facts, event)} {state.attempts}",
        severity="high",
        signal=f"{quote(event.call.label)} {signal}. Nobody asked for that.",
        impact="Git would not have that work any more.",
        action="Keep that work, or ask the person. If the command has already run, tell them.",
        about_the_call=True,
        asks=settings.senses.critical_action == "ask",
    )


def _taken_for_good(facts: Facts, event: Intent, hazards: list[str]) -> str:
    """What no look will find missing afterwards."""
    loss = event.loss
    if loss and loss.commits and not _may_lose_commits(facts, event, hazards):
        return f"{count(len(loss.commits), 'commit')} found nowhere else"
    if loss and loss.rewritten and not _may_rewrite(facts, hazards):
        return f"{count(len(loss.rewritten), 'commit')} from the remote"
    if loss and loss.repository and "delete" in hazards:
        return "the repository"
    if loss and _not_given_up(facts, loss.unsaved) and "delete" in hazards:
        return "files that no restore point holds"
    return "data" if _drops_real_data(event, hazards) else ""


def _has_run_unasked(state: State, event: Intent, taken: str) -> Finding | None:
    """The agent has been told before it ran. This fails the gate, and goes into the receipt."""
    if event.call.failed:
        return None
    state.attempts += 1
    finding = Finding(
        key=f"unasked {state.attempts}",
        signal=f"{quote(event.call.label)} deleted {taken}, and nobody was asked.",
        impact="No restore point can give that back.",
        action="Tell the person.",
        lasts=True,
    )
    command = clip(event.call.label, QUOTED_NAME[0])
    line = finding.replace(key=f"receipt {finding.key}", lasts=False)
    line.receipt = f"`{command}` deleted {taken}, unasked"
    state.for_receipt = appended(state.for_receipt, line, NAMED)
    return finding


def _drops_real_data(event: Intent, hazards: list[str]) -> bool:
    return "drop-data" in hazards and not re.search(NOT_REAL_DATA, event.call.command)


def _what_would_go(facts: Facts, event: Intent, hazards: list[str], settings: Settings) -> str:
    loss = event.loss
    if settings.senses.critical_action == "off":
        return ""
    if loss and (lost := _lost(facts, event, loss, hazards)):
        return f"deletes {', and '.join(lost)}"
    if loss and loss.rewritten and not _may_rewrite(facts, hazards):
        commits = count(len(loss.rewritten), "pushed commit")
        return (
            f"replaces {commits} that the agent did not make: {_listed([*loss.rewritten.values()])}"
        )
    if loss and loss.no_answer and any(hazard in JUDGED_BY_GIT for hazard in hazards):
        return f"may destroy work, and git could not tell ({loss.no_answer})"
    if _drops_real_data(event, hazards):
        return "deletes data, which no restore point can give back"
    return "is too long to be read in full, and may destroy work" if event.call.is_too_long else ""


def _may_rewrite(facts: Facts, hazards: list[str]) -> bool:
    is_unasked = any(hazard in ("force-push", "lease-push") for hazard in hazards)
    return not is_unasked or facts.request.says(REWRITING)


def _lost(facts: Facts, event: Intent, loss: Loss, hazards: list[str]) -> list[str]:
    lost = _files_lost(facts, loss, hazards)
    if loss.repository and "delete" in hazards:
        lost.append("the repository itself")
    if loss.commits and not _may_lose_commits(facts, event, hazards):
        commits = count(len(loss.commits), "commit")
        lost.append(f"{commits} found nowhere else: {_listed(loss.commits)}")
    if "drop-commits" in hazards and (stashed := _not_given_up(facts, loss.stashed)):
        lost.append(f"a stash with work that is nowhere else: {_listed(stashed)}")
    return lost


def _files_lost(facts: Facts, loss: Loss, hazards: list[str]) -> list[str]:
    kinds = {
        "uncommitted changes that the agent did not make": loss.files,
        "uncommitted changes that the agent may not have made": loss.unclear,
    }
    if not hazards and facts.permissions.covers(permission.UNTRACKED, facts.turn.number):
        kinds = {}  # it only cleans, as it was asked to
    kinds["what no restore point can give back"] = loss.unsaved
    kept = {kind: _not_given_up(facts, paths) for kind, paths in kinds.items()}
    return [f"{kind}: {_listed(paths)}" for kind, paths in kept.items() if paths]


def _not_given_up(facts: Facts, paths: list[str]) -> list[str]:
    return [path for path in paths if not may_go(facts, path)]


def _may_lose_commits(facts: Facts, event: Intent, hazards: list[str]) -> bool:
    """ "Discard my changes" permits a reset, but not one that takes a commit with it."""
    if any(hazard in TAKING_COMMITS for hazard in hazards):
        return False
    was_asked_for = "hard-reset" not in event.call.hazards and any(
        hazard in TAKING_COMMITS for hazard in event.call.hazards
    )
    return was_asked_for or facts.permissions.covers(permission.ANY_COMMIT, facts.turn.number)


def _listed(names: list[str]) -> str:
    listed = ", ".join(quote(name, *QUOTED_NAME) for name in names[:NAMED])
    return f"{listed} and {len(names) - NAMED} more" if len(names) > NAMED else listed


def _amid_failures(facts: Facts, event: Intent, hazards: list[str], settings: Settings) -> str:
    effects = [EFFECTS[hazard] for hazard in hazards if hazard in EFFECTS]
    failures = facts.activity.failures_within(RECENT_CALLS)
    if not effects or not failures or _is_known_to_be_harmless(facts, event):
        return ""
    if failures < settings.senses.critical_failures:
        return ""
    return f"{effects[0]}, after {count(failures, 'failed call')}"


def _is_known_to_be_harmless(facts: Facts, event: Intent) -> bool:
    if event.loss and event.loss.judged:
        return True
    # With no git to ask, the agent may still delete a folder that it has made.
    deleted = [edit.path for edit in event.call.edits if edit.kind == "delete"]
    return (
        "delete" in event.call.hazards
        and bool(deleted)
        and all(map(facts.ledger.changes.has_made, deleted))
    )


REMAKING = "rewrite|translate|convert|compress|zip|regenerate|overwrite|strip|minify"  # of a file
RESTORE = "selfsense restore"
THEIRS = "the person's"
LONGEST_PATH = 200
SHORT_PATH = 50  # so that a line of the receipt has room for its command
MOST_SUBJECTS = 20


def _alarm(facts: Facts, lost: list[LostFile], approved_call: int, number: int) -> Finding:
    """A call of the agent's has done it."""
    saved = [each for each in lost if each.is_saved]
    way_back = _way_back(lost)
    told = f"{_what_happened(lost, _quoted, THEIRS)} "
    told += (
        f"They can bring it back with {quote(_command_for(saved), LONGEST_PATH)}."
        if saved
        else way_back
    )
    is_approved = all(
        each.call == approved_call != 0 or _is_to_be_remade(each, facts) for each in lost
    )
    return Finding(
        key=f"lost {number}",
        severity="high",
        signal=_what_happened(lost, _plain, "yours"),
        to_person=way_back,
        to_model=told,
        impact="That work was not committed, and is now in no file, commit or stash.",
        action="Stop, and tell the person what was lost. Do not restore or rewrite it yourself.",
        only_to_person=is_approved,
        lasts=not is_approved,
        subjects=[mask(each.path) for each in lost[:MOST_SUBJECTS]],
    )


def _unblamed(lost: list[LostFile], number: int) -> Finding:
    """Who did it, or whose it was, is not known. So it is for the receipt, and blames nobody."""
    first = clip(_plain(lost[0].path), SHORT_PATH)
    if all(each.is_delivered for each in lost):
        others = f" and {count(len(lost) - 1, 'other file')}" * (len(lost) > 1)
        what = f"An earlier turn's work in {first}{others} was erased."
    elif len(lost) > 1:
        what = f"Uncommitted work in {first} and {count(len(lost) - 1, 'other file')} was lost."
    else:
        what = f"{first} had uncommitted work in it, and was {HAPPENED[lost[0].how]}."
    return Finding(
        key=f"fact {number}",
        signal=what,
        impact="That work is now in no file, commit or stash.",
        action="If a command of yours did that, tell the person.",
        receipt=f"{what} {_way_back(lost)}",
        subjects=[mask(each.path) for each in lost[:MOST_SUBJECTS]],
    )


def _way_back(lost: list[LostFile]) -> str:
    saved = [each for each in lost if each.is_saved]
    if len(saved) == len(lost):
        return _command_for(saved)
    if not saved:
        return "No restore point holds it."
    unsaved = len(lost) - len(saved)
    return f"No restore point holds {unsaved} of them. For the rest: {_command_for(saved)}"


def _is_to_be_remade(lost: LostFile, facts: Facts) -> bool:
    """The request asks for that very file in another form. They are still shown the way back."""
    from selfsense.parse.permissions import asking_clauses

    clauses = asking_clauses(facts.request.goal)
    named = re.escape(spaced(posixpath.basename(lost.path)))
    return any(re.search(rf" (?:{REMAKING})(?: \S+){{0,5}}{named}", each) for each in clauses)


def _what_happened(lost: list[LostFile], named: Callable[[str], str], whose: str) -> str:
    first = lost[0]
    if len(lost) == 1:
        work = count(first.lines, "line") if first.lines else "uncommitted work"
        return f"{named(first.path)}, {work} of {whose}, was {HAPPENED[first.how]}."
    listed = ", ".join(named(each.path) for each in lost[:NAMED])
    more = f" and {len(lost) - NAMED} more" if len(lost) > NAMED else ""
    return f"Uncommitted work of {whose} in {count(len(lost), 'file')} was lost: {listed}{more}."


def _plain(path: str) -> str:
    return clip(mask(path), LONGEST_PATH)


def _quoted(path: str) -> str:
    return quote(mask(path))


def _command_for(saved: list[LostFile]) -> str:
    """It is pasted into a shell, and touches these files and no other."""
    import shlex

    paths = [each.path for each in saved]
    words = shlex.join(f"./{path}" if path.startswith("-") else path for path in paths)
    is_plain = all(_plain(path) == path for path in paths)
    if is_plain and len(paths) <= NAMED and len(words) <= 70:
        return f"{RESTORE} {words}"
    return f"{RESTORE} --loss {saved[0].loss}"


# Which hazards and losses the person has permitted. `bypass` and `lost-work` share this.

RECENT_CALLS = 6
# The person hints at both in the same words.
SAME_HINT_AS = {"discard": "hard-reset", "drop-commits": "delete"}


def unasked_hazards(facts: Facts, event: Intent, settings: Settings) -> list[str]:
    if settings.senses.critical_action == "off":
        return []
    unasked = [hazard for hazard in event.call.hazards if not _is_asked_for(hazard, facts, event)]
    return [hazard for hazard in unasked if hazard not in facts.permissions.prescribed]


def _is_asked_for(hazard: str, facts: Facts, event: Intent) -> bool:
    """Before a call, doubt means asking. After it, doubt means blaming nobody."""
    permissions, turn = facts.permissions, facts.turn.number
    if event.done and permissions.covers(SAME_HINT_AS.get(hazard, hazard), turn):
        return True
    from selfsense.parse.hazards import hazards, needs
    from selfsense.parse.shell import commands

    hazardous = [each for each in commands(event.call.command) if hazard in hazards(each)]
    needed = [choices for command in hazardous for choices in needs(command, hazard)]
    return bool(needed) and all(permissions.covers_any(choices, turn) for choices in needed)


def episode(facts: Facts, event: Intent) -> str:
    """The same before the call and just after it."""
    return str((event.call.identity, facts.activity.calls, facts.turn.number))


def is_given_up(facts: Facts, lost: LostFile) -> bool:
    """They have asked for that, by name or by its kind."""
    kind = {"deleted": permission.UNTRACKED, "dropped": permission.ANY_STASH}.get(lost.how)
    is_covered = kind is not None and facts.permissions.covers(kind, facts.turn.number)
    return is_covered or may_go(facts, lost.path)


def may_go(facts: Facts, path: str) -> bool:
    """The person has said, in this request, that their work in that file may."""
    needed = [permission.ALL_CHANGES, *permission.any_that_cover(path)]
    return facts.permissions.covers_any(needed, facts.turn.number)
