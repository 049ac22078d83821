"""`selfsense review`: a live session's last turn, given to the second reader now."""

from __future__ import annotations

import os
import time
from argparse import Namespace
from pathlib import Path

from selfsense.base import console
from selfsense.base.console import Unusable, confirm, say
from selfsense.commands.current import changing, require_session
from selfsense.commands.options import SESSION, YES, command, flag, option, settings_for
from selfsense.config.editing import harness_file, with_values
from selfsense.config.harness import shown
from selfsense.config.settings import load, model_command
from selfsense.engine import log, messages
from selfsense.engine.policy import note_opinions, unsaid_opinions
from selfsense.engine.session import Session
from selfsense.engine.snapshots import views_folder
from selfsense.hosts import models
from selfsense.hosts.models import PATIENCE, NoAnswer
from selfsense.review import brief, entries
from selfsense.review.notebook import NOTES, Notebook, TurnNotes, read_notes
from selfsense.review.reader import in_answer
from selfsense.workspace.documents import use_env_files_of
from selfsense.workspace.look import edits_of_session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings


@command(
    "review",
    option(
        "action",
        "Turn it on or off for every turn, or hand its last finding to the agent.",
        nargs="?",
        choices=("on", "off", "tell"),
    ),
    flag("--brief", "Only print what would be sent."),
    SESSION,
    YES,
)
def run(options: Namespace) -> None:
    """Have your own model read the last turn, as a second reader."""
    if options.action == "tell":
        say(hand_over(options.session))
    elif options.action:
        _switch(options.action == "on", options.yes)
    elif options.brief:
        say(brief_of(require_session(options.session))[1].removesuffix("\n"))
    else:
        say(read_now(require_session(options.session)))


def _switch(is_on: bool, yes: bool) -> None:
    settings = settings_for(".")
    state = "on" if is_on else "off"
    if settings.review.enabled == is_on:
        say(f"The second reader is {state} already.")
        return
    path, before = harness_file(personal=True)
    after = with_values(before, "review", {"enabled": shown(is_on)})
    if is_on:
        say(terms_of_use(settings))
        confirm("Turn it on?", yes)
    console.write(path, after)
    say(f"The second reader is {state}. That is set in {path}.")


# What `selfsense review` does and says.

TERMS = """The second reader has a model read a turn when it ends, and tells only you what it finds.

What is sent: your request, your standing instructions, the commands with some of their output,
  the changed lines, and the reply. That is about 2,500 tokens. Secrets are masked where they are
  recognised. `selfsense review --brief` prints it for the last turn.
To whom: {to_whom}.
How often: once for each turn with an edit, an error or 8 calls, which is about two turns in
  three; and at most {most} times a day. This holds in all your projects."""
OWN_HOST = "the provider that the session already uses, on your own sign-in, at your usual cost"


def terms_of_use(settings: Settings) -> str:
    to_whom = "your `model_command`" if model_command() else OWN_HOST
    return TERMS.format(to_whom=to_whom, most=settings.review.calls_per_day)


def brief_of(session: Session) -> tuple[TurnNotes, str]:
    turn = notes_of(session, load(session.project)[0])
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
        found = in_answer(answer.text, prompt, turn, settings)
    except NoAnswer as cause:
        raise Unusable(f"the second reader did not read the turn: {cause}.") from cause
    with changing(session.id) as current:
        log.findings(current, note_opinions(current, found, time.time()))
        unsaid_opinions(current)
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


def notes_of(session: Session, settings: Settings) -> TurnNotes:
    """While the reader is off no notes are taken, so they are made from the transcript and git."""
    use_env_files_of(session.project)
    turn = Notebook.load(read_notes(session.id, NOTES)).turn
    if settings.review.enabled and (turn.calls or turn.reply):
        return turn
    turn = _from_transcript(session, settings)
    _add_unnamed_changes(turn, session)
    if not turn.entries and not turn.reply:
        raise Unusable(
            "there is no turn to read. With no transcript, a turn is noted only after "
            "`selfsense review on`."
        )
    return turn


def _from_transcript(session: Session, settings: Settings) -> TurnNotes:
    from selfsense.hosts.moments import NotATranscript
    from selfsense.report.replay import Replay

    run = Replay(Path(session.transcript), settings)
    run.reader, run.project = lambda _: [], session.project
    last = TurnNotes(request=session.facts.request.goal)
    try:
        for _ in run.steps() if os.path.isfile(session.transcript) else ():
            turn = run.notebook.turn
            last = turn if turn.calls or turn.reply else last
    except NotATranscript:
        pass  # the host has written nothing to it yet
    return last


def _add_unnamed_changes(turn: TurnNotes, session: Session) -> None:
    heads = [entry.head for entry in turn.entries if entry.kind == "diff" and entry.detail]
    in_turn = [
        each.path for each in session.facts.ledger.changes.in_turn(session.facts.turn.number)
    ]
    for edit in edits_of_session(views_folder(), session.id, session.project):
        is_of_this_turn = edit.path in in_turn or not turn.earlier
        if is_of_this_turn and not any(head.endswith(f" {edit.path}") for head in heads):
            entry = entries.of_edit(edit)
            turn.entries.append(
                entry.replace(head=f"as git shows, in this session it {entry.head}")
            )
