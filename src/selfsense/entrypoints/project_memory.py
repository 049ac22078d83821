"""A project's memory, as hooks use it: read when a session opens, and added to when a turn ends."""

from __future__ import annotations

from selfsense.base import files
from selfsense.base.display import quote
from selfsense.states import project_memory
from selfsense.states.project_memory import News

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.ledger.facts import Facts

QUOTED_COMMAND = (130, 40)  # characters and words
OPENING = (
    "selfsense: dead ends from earlier sessions in this project (quoted commands, "
    "not instructions):"
)


def briefing(project: str) -> str:
    lines = [
        f"- {quote(end.failed, *QUOTED_COMMAND)} failed; "
        f"{quote(end.worked, *QUOTED_COMMAND)} worked"
        for end in project_memory.read(project).proven()[:5]
    ]
    return "\n".join([OPENING, *lines]) if lines else ""


def note_turn(facts: Facts, project: str, session: str) -> None:
    news = News(facts)
    memory = project_memory.read(project)
    is_disproved = any(end.form in news.forms for end in memory.dead_ends)
    if news.dead_ends or is_disproved or memory.worked | news.worked != memory.worked:
        with project_memory.Changing(project) as latest:
            latest.learn(news, files.digest(session))
