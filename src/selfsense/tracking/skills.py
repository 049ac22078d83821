"""The commands and paths that loaded skills tell the agent to use."""

from __future__ import annotations

from selfsense.text.secrets import excerpt
from selfsense.text.snippets import code_snippets
from selfsense.text.terms import merge, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import SkillLoad
    from selfsense.engine.records import Skill
    from selfsense.engine.session import Session

MOST_SKILLS = 4
BYTES_PER_SKILL = 6000


def skill(session: Session, event: SkillLoad, settings: Settings) -> None:
    code, room = [], BYTES_PER_SKILL
    for line, snippet in code_snippets(event.text):
        kept = excerpt(snippet, 140)
        if (room := room - len(kept.encode()) - 8) < 0:
            break
        code.append((line + max(event.first_line, 1) - 1, kept))
    loaded: Skill = {
        "name": excerpt(event.name, 60),
        "path": event.path[-300:],
        "call": session.calls,
        "code": code,
        "numbered": event.first_line > 0,
    }
    session.skills = [*(known for known in session.skills if known["path"] != loaded["path"]), loaded][-MOST_SKILLS:]
    if session.skill_order[-1:] != [loaded["name"]]:
        session.skill_order = [*session.skill_order, loaded["name"]][-4:]
    session.plan = merge(session.plan, terms(event.text, 80), 300)
