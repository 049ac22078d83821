"""The check `bad-commit`."""

from __future__ import annotations

from selfsense.base.display import count, quote, unquoted
from selfsense.base.lists import merge
from selfsense.ledger.events import Flaw, Intent, Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.paths import file_name
from selfsense.parse.text import phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

IMPACT = "Once it is pushed, it cannot be taken back."
EVERYTHING = phrases("""
    commit everything, commit all, commit it all, push everything, push all, add everything,
    stage everything, stage all, add all, all the changes, all changes, all files, all the files,
    my changes, my work, my edits, git add a, whole working tree
""")


class State(CheckState):
    NAME = "bad-commit"
    standing: list[str] = []  # secrets and markers, as git last had them
    known: list[str] = []  # those of which the person has heard


def bad_commit(facts: Facts, event: Intent | Reply, settings: Settings) -> list[Finding]:
    """A commit holds a secret from your `.env`, conflict markers, or unrelated work of yours.

    You are asked before it is pushed. A commit alone can be undone, so that goes into the receipt.
    The secret's value is never shown. It leaves alone files of yours that you asked to have
    committed, by name or all together, and those that the reply mentions.
    """
    if not event.flaws and State.NAME not in facts.checks:
        return []
    flaws = [flaw for flaw in event.flaws if not _is_asked_for(flaw, facts)]
    if isinstance(event, Intent):
        return _before_the_push(flaws, event, facts, settings)
    return _at_the_reply(flaws, event, State.of(facts))


def _at_the_reply(flaws: list[Flaw], event: Reply, state: State) -> list[Finding]:
    if event.is_inspected:
        state.standing = [_key(flaw) for flaw in flaws if flaw.kind != "theirs"]
    news = [flaw for flaw in flaws if _key(flaw) not in state.known]
    state.known = merge(state.known, list(map(_key, news)), 60)
    unsaid = [
        each for each in news if each.kind != "theirs" or file_name(each.path) not in event.text
    ]
    return [_in_the_receipt(flaw, unsaid) for flaw in {each.kind: each for each in unsaid}.values()]


def still_holds(finding: Finding, facts: Facts) -> bool:
    return not set(finding.subjects).isdisjoint(State.of(facts).standing)


def _is_asked_for(flaw: Flaw, facts: Facts) -> bool:
    """If the agent has changed nothing itself, "commit" can only mean their work."""
    request = facts.request
    has_only_theirs = not facts.ledger.changes.files and request.says(phrases("commit, push"))
    is_named = request.says((*EVERYTHING, spaced(file_name(flaw.path))))
    return flaw.kind == "theirs" and (is_named or has_only_theirs)


def _before_the_push(
    flaws: list[Flaw], event: Intent, facts: Facts, settings: Settings
) -> list[Finding]:
    if not flaws or settings.senses.critical_action == "off":
        return []
    if event.attended:  # if it runs, they have agreed to their own files going with it
        theirs = [_key(flaw) for flaw in flaws if flaw.kind == "theirs"]
        State.of(facts).known = merge(State.of(facts).known, theirs, 60)
    held = "; and ".join(
        _described(flaw, flaws) for flaw in {each.kind: each for each in flaws}.values()
    )
    return [
        Finding(
            key=f"push {event.at} {facts.activity.calls}",
            severity="high",
            signal=f"{quote(event.call.label)} would publish {held}.",
            impact=IMPACT,
            action="Take that out of the commits first, or ask the person.",
            about_the_call=True,
            asks=settings.senses.critical_action == "ask",
        )
    ]


def _in_the_receipt(flaw: Flaw, flaws: list[Flaw]) -> Finding:
    fact = f"{flaw.commit} holds {_described(flaw, flaws)}"
    return Finding(
        key=_key(flaw),
        signal=f"Commit {fact}.",
        impact=IMPACT,
        action="Tell the person, and offer to take it out.",
        receipt=f"commit {unquoted(fact)}",
        lasts=flaw.kind != "theirs",
        subjects=[_key(each) for each in flaws if each.kind == flaw.kind],
    )


def _described(flaw: Flaw, flaws: list[Flaw]) -> str:
    what = {
        "theirs": "work that the agent did not make",
        "secret": f"the value of {quote(flaw.variable)} from an ignored .env file",
        "conflict": "conflict markers",
    }[flaw.kind]
    others = len({each.path for each in flaws if each.kind == flaw.kind}) - 1
    more = f" and {count(others, 'other file')}" if others else ""
    return f"{what}, in {quote(flaw.path, 120)}{more}"


def _key(flaw: Flaw) -> str:
    return f"{flaw.kind} {flaw.path}"
