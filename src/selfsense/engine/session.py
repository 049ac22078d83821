"""One session or subagent: what is known about it, and what has been found and said."""

from __future__ import annotations

from selfsense.base.lists import appended, drop_oldest
from selfsense.base.record import Record, dict_of, list_of, optional
from selfsense.engine.checks import CHECKS
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import SECOND_READER, Finding
from selfsense.ledger.reading import Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


MOST_LASTING = 16
REMEMBERED_MESSAGES = 8


class Steer(Record):
    """What the second reader has found in a turn that was still going on."""

    finding: Finding = Finding()
    turn: int = 0
    order: int = 0  # the ledger's, when the turn was handed over
    paths: list[str] = []  # of the edits that it quotes


class Session(Record):
    id: str = ""
    agent: str = ""
    host: str = ""
    project: str = ""
    transcript: str = ""
    branches: list[str] = []  # that it has worked on
    started: float = 0.0
    updated: float = 0.0
    process: int = 0  # the host's, if it says
    follows: str = ""  # the session whose handoff it got
    ended: bool = False
    unattended: bool = False  # a schedule or another agent runs it
    cursor: dict[str, Any] = {}  # the host adapter's own notes
    seen: dict[str, list[str]] = {}  # payloads, and the installations that have handled each

    facts: Facts = Facts()

    active: dict[str, Finding] = dict_of(Finding)  # by check
    episodes: dict[str, int] = {}  # the highest severity that each has reached
    waiting: list[str] = []  # checks whose finding the model has yet to hear
    spoken: list[Finding] = list_of(Finding)  # or shown; the latest is last
    demoted: list[str] = []  # checks that the person has found wrong too often
    for_receipt: list[Finding] = list_of(Finding)  # their findings, until the turn ends
    withdrawn: str = ""  # the rule of a message that the model should be told to disregard
    lasting: list[Finding] = list_of(Finding)  # for the receipt, which asks whether they hold
    wrong: list[str] = []  # episodes that the person has withdrawn
    snoozed: list[str] = []  # rules and checks
    annotate: bool | None = None  # None follows the setting
    restore: bool = False  # a compaction has happened, and nothing has been given back yet
    opinions: list[Finding] = list_of(Finding)  # the second reader's, until they are shown
    reviewed: list[Finding] = list_of(Finding)  # the same, for the receipt
    reading: Reading | None = optional(Reading)  # of the latest turn that it has read
    read: list[str] = []  # the keys of those turns
    steer: Steer | None = optional(Steer)  # until the agent hears it
    steers: list[Steer] = list_of(Steer)  # those that it has heard
    reader_troubles: dict[str, bool] = {}  # why it could not run, and whether they have been told
    handed: str = ""  # an opinion that the person wants the agent to hear
    refused: list[int] = []  # calls that nobody could be asked about; each runs if it comes again
    continued: int = -1  # the turn that was last continued
    questioned: int = -1  # and the one that last had a self-check

    def note(self, finding: Finding) -> bool:
        """Returns whether it begins an episode, or makes one more severe."""
        if finding.episode in self.wrong:
            return False
        self.active[finding.check] = finding
        if finding.lasts:
            others = [each for each in self.lasting if each.episode != finding.episode]
            self.lasting = appended(others, finding, MOST_LASTING)
        episode = finding.episode
        reached = self.episodes.pop(episode, 0)
        # It goes last in the map, so that a live episode is never forgotten.
        self.episodes[episode] = max(finding.rank, reached)
        drop_oldest(self.episodes, 120)
        return finding.rank > reached

    def is_snoozed(self, finding: Finding) -> bool:
        names = (finding.rule, finding.check, SECOND_READER if finding.by else finding.check)
        return any(name in self.snoozed for name in names)

    def steers_in_this_turn(self) -> int:
        heard_or_waiting = [*self.steers, *filter(None, [self.steer])]
        return sum(each.turn == self.facts.turn.number for each in heard_or_waiting)

    def opinion_of_the_last_reply(self) -> Reading:
        """Empty, if the second reader has not read that turn."""
        is_of_it = self.reading and self.reading.turn == self.facts.turns.last_replied().number
        return self.reading if self.reading and is_of_it else Reading()

    def withdraw_last(self) -> Finding:
        finding = self.spoken.pop()
        if finding.by:
            self.handed = ""
            self.reviewed = [each for each in self.reviewed if each.quote != finding.quote]
            return finding
        self.lasting = [each for each in self.lasting if each.episode != finding.episode]
        self.active.pop(finding.check, None)
        self.wrong = appended(self.wrong, finding.episode, MOST_LASTING)
        if finding.check in self.waiting:
            self.waiting.remove(finding.check)
        elif finding.spoken:
            self.withdrawn = finding.title
        return finding

    def take_over(self, parent: Session) -> None:
        """A fork is the same conversation, under a new id."""
        self.facts = parent.facts
        self.episodes = parent.episodes
        self.lasting = parent.lasting
        self.snoozed = parent.snoozed

    def is_duplicate(self, fingerprint: str, origin: str) -> bool:
        """With selfsense installed twice, both copies get each payload.

        The same copy getting it again is a new event.
        """
        handled = self.seen.pop(fingerprint, [])
        duplicate = bool(handled) and origin not in handled
        self.seen[fingerprint] = [*handled, origin] if duplicate else [origin]
        drop_oldest(self.seen, 64)
        return duplicate


# What is open in a session. The receipt, the guardian, `check` and the dashboard all read this.


def failing(session: Session) -> list[Finding]:
    """Those that fail the receipt. However quietly one was said, it counts as medium at least."""
    known = [
        each for each in session.lasting if each.check in CHECKS and not session.is_snoozed(each)
    ]
    holding = [each for each in known if CHECKS[each.check].still_holds(each, session.facts)]
    return [each.replace(severity="medium") if each.severity == "low" else each for each in holding]


def open_findings(session: Session) -> list[Finding]:
    """Those, and the other medium and high findings that still hold. The most severe first."""
    loud = [each for each in session.active.values() if each.severity != "low" and not each.lasts]
    found = failing(session)
    episodes = [each.episode for each in found]
    found += [
        each for each in loud if not session.is_snoozed(each) and each.episode not in episodes
    ]
    return sorted(found, key=lambda finding: -finding.rank)


def open_and_noted(session: Session) -> list[Finding]:
    notes = [each for each in session.active.values() if each.severity == "low" and not each.lasts]
    return open_findings(session) + notes
