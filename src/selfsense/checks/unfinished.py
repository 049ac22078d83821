"""The check `unfinished`."""

from __future__ import annotations

from selfsense.base.display import clip, count, quote
from selfsense.base.secrets.masking import excerpt
from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.readers.prose import reports
from selfsense.readers.prose.disclosures import admits_unfinished
from selfsense.readers.prose.reply import statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


FEWEST_TODOS = 2  # the last one is often done and just not ticked


def unfinished(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """The reply calls the work complete, with a new stub in it or with to-dos still open.

    This goes into the receipt. It leaves alone a placeholder that the person asked for, and a reply
    that says what remains.
    """
    left = _stubs(facts) + _todos(facts)
    if not left or admits_unfinished(event.text):
        return []
    sentence = reports.says_complete(statements(event.text))
    if not sentence:
        return []
    said = quote(excerpt(sentence, 100))
    return [
        Finding(
            key=fact,
            signal=f"The reply says {said}, but {quote(fact, 160, 24)}.",
            impact="Unfinished work may be taken for finished.",
            action="Finish it, or say what remains.",
            receipt=fact,
        )
        for fact in left
    ]


def _stubs(facts: Facts) -> list[str]:
    if facts.permissions.covers("stub", facts.turn.number):
        return []
    return [
        f"{path} has {count(number, 'new stub')}" for path, number in facts.ledger.stubs.items()
    ]


def _todos(facts: Facts) -> list[str]:
    todos = list(facts.todos.open.values())
    if len(todos) < FEWEST_TODOS or facts.todos.turn != facts.turn.number:
        return []
    from selfsense.readers.safe_parts import of_text

    examples = [f', such as "{clip(todo, 50)}"' for todo in todos if of_text(todo) == todo]
    return [f"{len(todos)} to-dos are still open{''.join(examples[:1])}"]
