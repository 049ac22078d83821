"""A live session's turns, for a command that has them read: from the notes, or the transcript."""

from __future__ import annotations

import os
import time
from pathlib import Path

from selfsense.base import files
from selfsense.base.console import Unusable
from selfsense.config.settings import load
from selfsense.engine.session import Session
from selfsense.engine.snapshots import views_folder
from selfsense.hosts.models import PATIENCE, NoAnswer
from selfsense.ledger.reading import Reading
from selfsense.review import entries, handing_over, reader
from selfsense.review.notebook import TurnNotes
from selfsense.review.reader import Question
from selfsense.workspace.documents import use_env_files_of
from selfsense.workspace.look import edits_of_session

NOT_NOTED = (
    "some of the session's turns were not noted, and it has no transcript that holds them. Turn "
    "the second reader on before the session: `selfsense review on`."
)


def read_all(session: Session) -> None:
    """Those that are worth it and unread. Unless each one is read, this refuses."""
    try:
        done = [_read_waiting(path) for path in handing_over.unread_turns(session.id)]
        for turn in _never_handed_over(session):
            if turn.is_worth_reading() and turn.key not in session.read + done:
                reader.ask(question_about(turn, session), is_live=False)
    except NoAnswer as cause:
        raise Unusable(f"the second reader could not read the session: {cause}.") from cause


def _read_waiting(path: str) -> str:
    """Returns the turn's key. It may be with the model already."""
    question = Question.load(handing_over.read_notes(path))
    deadline = time.monotonic() + 2 * PATIENCE
    while os.path.exists(path):
        with files.Lock(f"{path}.lock") as is_ours:
            if is_ours is False and time.monotonic() < deadline:
                continue
            if os.path.exists(path) and not question.session:
                raise NoAnswer("the notes of a turn are damaged")
            if os.path.exists(path):
                reader.ask(question.replace(path=path).prepared(), is_live=False)
        break
    files.remove(f"{path}.lock")
    return question.turn.key


def _never_handed_over(session: Session) -> list[TurnNotes]:
    notebook = handing_over.notebook_of(session.id)
    if notebook.calls >= session.facts.activity.calls:
        notebook.take_facts(session.facts)
        return [notebook.turn]  # the session may have been killed in it
    turns = _from_transcript(session)
    if not any(turn.calls for turn in turns):
        raise Unusable(NOT_NOTED)
    return turns


def last_turn(session: Session) -> TurnNotes:
    """While the reader is off no notes are taken, so they are made from the transcript and git."""
    turn = handing_over.notebook_of(session.id).turn
    if load(session.project)[0].review.enabled and (turn.calls or turn.reply):
        return turn
    return _from_transcript(session)[-1]


def question_about(turn: TurnNotes, session: Session) -> Question:
    stored = files.to_json(handing_over.question_about(turn, session))
    return Question.load(files.from_json(stored)).prepared()


def _from_transcript(session: Session) -> list[TurnNotes]:
    """There is always one. The last has what git shows, too."""
    from selfsense.hosts.moments import NotATranscript
    from selfsense.hosts.transcripts import is_stored
    from selfsense.report.replay import Replay

    use_env_files_of(session.project)
    run = Replay(Path(session.transcript), load(session.project)[0])
    run.reader, run.project = lambda _: Reading(), session.project
    seen: dict[int, TurnNotes] = {}
    try:
        for _ in run.steps() if is_stored(run.transcript.path) else ():
            seen[id(run.notebook.turn)] = run.notebook.turn
    except NotATranscript:
        pass  # the host has written nothing to it yet
    turns = [turn for turn in seen.values() if turn.calls or turn.reply]
    turns = turns or [TurnNotes(request=session.facts.request.goal)]
    # The transcript may count turns otherwise, as after a fork.
    later = session.facts.turns.last_replied().number - turns[-1].number
    for turn in turns:
        turn.number += later
    _add_unnamed_changes(turns[-1], session)
    return turns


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
            turn.edits += 1
