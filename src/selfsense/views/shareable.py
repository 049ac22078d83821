"""A session's findings and runs, in the form that may leave the machine."""

from __future__ import annotations

from selfsense.engine.session import Session
from selfsense.ledger.finding import Finding
from selfsense.parse import safe_parts
from selfsense.rules.rule import HouseRules
from selfsense.states.confidence_erosion import Streaks


def signal(finding: Finding, session: Session) -> str:
    own_words = finding.receipt.split()  # a line of the receipt is built from safe parts
    return safe_parts.of_quotations(finding.signal, _names(session).union(own_words))


def line(text: str, session: Session) -> str:
    return safe_parts.of_text(text, _names(session))


def _names(session: Session) -> set[str]:
    """Of its programs, files and tests, and the words of the rules in its files."""
    facts = session.facts
    ledger = facts.ledger
    labels = [each.label for each in ledger.runs.items]
    labels += [each.label for each in ledger.acts.values()]
    labels += [each.label for each in Streaks.of(facts).live]
    texts = [name for run in ledger.runs.items for name in run.failing if "[" not in name]
    names = set(" ".join([*texts, *ledger.changes.files]).split())
    names.update(*map(safe_parts.programs_in, labels))
    return names.union(*(rule.quotable_words() for rule in HouseRules.of(facts).from_files))
