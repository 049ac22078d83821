"""What `selfsense review` does and says."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from selfsense.base.user_files import Unusable
from selfsense.config.settings import load, model_command
from selfsense.engine import log, messages
from selfsense.engine import opinions as said
from selfsense.engine.session import Session
from selfsense.hosts import models
from selfsense.review import brief, opinions
from selfsense.review.model import PATIENCE, NoAnswer
from selfsense.review.notebook import TurnNotes
from selfsense.views import last_turn
from selfsense.views.current import changing

if TYPE_CHECKING:
    from selfsense.config.schema import Settings
TERMS = """The second reader has a model read a turn when it ends, and tells only you what it finds.

What is sent: your request, your standing instructions, the commands with some of their output,
  the changed lines, and the reply. That is about 2,500 tokens. Secrets are masked where they are
  recognised. `selfsense review --brief` prints it for the last turn.
To whom: {to_whom}.
How often: once for each turn with an edit, an error or 8 calls, which is about two turns in
  three; and at most {most} times a day. This holds in all your projects."""
OWN_HOST = "the provider that the session already uses, on your own sign-in, at your usual cost"


def terms(settings: Settings) -> str:
    to_whom = "your `model_command`" if model_command() else OWN_HOST
    return TERMS.format(to_whom=to_whom, most=settings.review.calls_per_day)


def brief_of(session: Session) -> tuple[TurnNotes, str]:
    turn = last_turn.notes_of(session, load(session.project)[0])
    noted = session.cursor.get("rules", {})
    return turn, brief.of(turn, brief.written_rules(session.host, session.project, noted))


def read_now(session: Session) -> str:
    settings, _ = load(session.project)
    turn, prompt = brief_of(session)
    try:
        route = models.route_in(session.cursor)
        model = models.chosen(session.host, route, settings.review.model or "", is_cheap=True)
        answer = model.ask(prompt, PATIENCE)
        log.review(calls=1, tokens=answer.tokens, is_live=False)
        found = opinions.in_answer(answer.text, prompt, turn, settings)
    except NoAnswer as cause:
        raise Unusable(f"the second reader did not read the turn: {cause}.") from cause
    with changing(session.id) as current:
        log.findings(current, said.note(current, found, time.time()))
        said.unsaid(current)
    return messages.opinions(found) or "The second reader found nothing in the last turn."


def hand_over(wanted: str | None) -> str:
    with changing(wanted) as session:
        given = [each for each in session.spoken if each.by]
        if not given:
            raise Unusable("the second reader has said nothing in this session.")
        together = [each for each in given if each.at == given[-1].at]
        session.handed = "\n".join(map(messages.handed_over, together))
    return (
        "The agent will hear this with your next "
        f"prompt:\n{messages.opinions(together, advises=False)}"
    )
