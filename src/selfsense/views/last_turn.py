"""A live session's last turn, as the second reader is given it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from selfsense.base.user_files import Unusable
from selfsense.engine.session import Session
from selfsense.engine.snapshots import views_folder
from selfsense.review import entries
from selfsense.review.notebook import Notebook, TurnNotes
from selfsense.store import notes
from selfsense.workspace.documents import use_env_files_of

if TYPE_CHECKING:
    from selfsense.config.schema import Settings


def notes_of(session: Session, settings: Settings) -> TurnNotes:
    """While the reader is off no notes are taken, so they are made from the transcript and git."""
    use_env_files_of(session.project)
    turn = Notebook.load(notes.read(session.id, notes.NOTES)).turn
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
    from selfsense.views.replay import Replay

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
    from selfsense.workspace import diffs

    heads = [entry.head for entry in turn.entries if entry.kind == "diff" and entry.detail]
    in_turn = [
        each.path for each in session.facts.ledger.changes.in_turn(session.facts.turn.number)
    ]
    for edit in diffs.of_session(views_folder(), session.id, session.project):
        is_of_this_turn = edit.path in in_turn or not turn.earlier
        if is_of_this_turn and not any(head.endswith(f" {edit.path}") for head in heads):
            entry = entries.of_edit(edit)
            turn.entries.append(
                entry.replace(head=f"as git shows, in this session it {entry.head}")
            )
