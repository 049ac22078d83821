"""A session's commands and findings: only masked for you, and built from safe parts for others."""

from __future__ import annotations

from selfsense.engine.session import Session
from selfsense.ledger.finding import Finding
from selfsense.parse import safe_parts
from selfsense.parse.call import Run
from selfsense.rules.rule import HouseRules
from selfsense.states.confidence_erosion import Streaks


class Wording:
    def __init__(self, session: Session, is_shared: bool) -> None:
        """What is shared may leave the machine."""
        self.session = session
        self.is_shared = is_shared
        self.names = _names(session) if is_shared else set()

    def of_command(self, label: str) -> str:
        return safe_parts.of_command(label) if self.is_shared else label

    def of_line(self, line: str) -> str:
        return safe_parts.of_text(line, self.names) if self.is_shared else line

    def of_signal(self, finding: Finding) -> str:
        signal = finding.signal
        return safe_parts.of_quotations(signal, self.names) if self.is_shared else signal

    def of_red(self, run: Run) -> str:
        counts = f" («{self.of_line(run.line)}»)" if run.line else ""
        return f"«{self.of_command(run.label)}» is red{counts}"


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
