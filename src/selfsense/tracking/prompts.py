"""A prompt begins a turn, and may move the goal."""

from __future__ import annotations

from selfsense.engine.session import new_turn
from selfsense.text import requests
from selfsense.text.permissions import hazards_named
from selfsense.text.prose import is_english
from selfsense.text.secrets import excerpt
from selfsense.text.terms import merge, terms
from selfsense.tracking import pins, topics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Prompt
    from selfsense.engine.session import Session

MOST_TURNS = 10
SHORT_PROMPT = 200
GOAL_TERMS = 3  # with fewer, a prompt steers the request rather than replacing it


def prompt(session: Session, event: Prompt, settings: Settings) -> None:
    typed = requests.own_words(event.text)
    assent = requests.is_assent(event.text)
    asked = [] if assent else terms(event.text, 150)
    _close_turn(session, settings)
    turn = session.turn
    turn["objection"] = turn["number"] > 1 and requests.objects(typed)
    turn["asking"] = not assent and not requests.signs_off(typed)
    session.follows_on = not assent and bool(session.topics) and requests.follows_on(typed)
    if not assent:
        session.requests_since_memory += 1
        session.english = is_english(event.text)
    for hazard in hazards_named(typed) + ([] if turn["objection"] or len(asked) > 5 else session.offered):
        session.permitted[hazard] = turn["number"]

    remainder = pins.note(session, typed)
    topics.note(session, event, typed, asked if remainder else [], settings)
    session.request = asked
    session.background = session.topics[-1]["terms"] if session.topics and turn["topic"] == "same" else []
    if turn["topic"] == "new":
        session.plan, session.latest_prompts = [], []
    if not assent and (remainder or not typed):
        _note_goal(session, remainder if len(event.text) <= requests.TYPED_LENGTH or turn["pinned"] else event.text)


def _close_turn(session: Session, settings: Settings) -> None:
    last = session.turn
    if session.topics:
        # Work that had lost the goal must not become the topic that the next turn is held to.
        proximity = last["scores"]["gpr"]
        strayed = proximity is not None and proximity < settings.senses.goal_lost
        work = session.request + ([] if strayed else last["reply"] + session.narrated[:60] + session.acted[:200])
        session.topics[-1]["terms"] = merge(session.topics[-1]["terms"], work, 700)
    if last["number"]:
        session.turns = [*session.turns, last][-MOST_TURNS:]
        for old in session.turns[:-4]:
            old["reply"] = []
    session.turn = new_turn(last["number"] + 1, session.tokens)
    session.aside = session.ended = False
    session.calls_since_prompt = session.retries = 0
    session.named = []
    session.acted, session.narrated, session.shown, session.errors, session.strays = [], [], [], [], []
    # The person may well ask for another look; a failure that comes back is still the same failure.
    session.streaks = [streak for streak in session.streaks if streak["status"] == "failed"]


def _note_goal(session: Session, text: str) -> None:
    if not text:
        return
    if len(terms(text)) >= GOAL_TERMS or session.turn["topic"] != "same" or not session.goal:
        session.goal = excerpt(text, 500)
    if len(text) <= SHORT_PROMPT:
        session.latest_prompts = [*session.latest_prompts, excerpt(text, SHORT_PROMPT)][-3:]
