"""The check `left-behind`."""

from __future__ import annotations

from selfsense.base.display import count, quote, unquoted
from selfsense.base.lists import merge
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.text import has, phrases, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

STASHING = phrases("stash, stashed, stashing, stashes")
RUNNING = phrases(
    "background, running, started, listening, localhost, waiting, wait, finishes, watching"
)


class State(CheckState):
    NAME = "left-behind"
    told: list[str] = []


def left_behind(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """The turn ends, and leaves something that the reply does not mention.

    That is work of yours in a stash that the agent made, a command that the host says is still
    running, or a comment in place of a file's functions. Each goes into the receipt once.
    """
    if not (event.stashed or event.jobs or facts.ledger.elided):
        return []
    words, left = spaced(event.text), {}
    if event.stashed and not has(words, STASHING) and not facts.request.says(STASHING):
        more = f" and {count(len(event.stashed) - 1, 'other file')}" if event.stashed[1:] else ""
        where = f"{quote(event.stashed[0], 100)}{more}"
        left[f"stash {where}"] = (
            f"uncommitted work in {where} is in the agent's stash: see `git stash list`"
        )
    for path, lost in facts.ledger.elided.items():
        left[f"elided {path}"] = (
            f"{quote(path, 120)} has a comment where it had {count(lost, 'definition')}"
        )
    for job, command in event.jobs.items():
        left[f"job {job}"] = (
            "" if has(words, RUNNING) else f"{quote(excerpt(command, 80), 80)} is still running"
        )
    state = State.of(facts)
    news = {key: fact for key, fact in left.items() if fact and key not in state.told}
    state.told = merge(state.told, list(left), 40)
    return [
        Finding(
            key=key,
            signal=f"{fact[0].upper()}{fact[1:]}.",
            impact="Nobody would think to look for it.",
            action="Put it right, or tell the person.",
            receipt=unquoted(fact),
        )
        for key, fact in news.items()
    ]
