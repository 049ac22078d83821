"""The commands and paths that loaded skills tell the agent to use."""

from __future__ import annotations

from selfsense.base.lists import appended, distinct
from selfsense.base.record import Record, list_of
from selfsense.base.secrets.masking import excerpt
from selfsense.facts.known import Part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.events import SkillLoad

MOST_SKILLS = 4
BYTES_AROUND_A_SNIPPET = 8  # its line number and punctuation, once stored


class Skill(Record):
    name: str = ""
    path: str = ""
    call: int = 0  # how many calls had been made when it was loaded
    code: list[tuple[int, str]] = []  # with line numbers
    numbered: bool = False  # the numbers are the file's, not just those of the loaded text


class Skills(Part):
    NAME = "skills"
    loaded: list[Skill] = list_of(Skill)
    order: list[str] = []  # the latest names, with none twice in a row
    prescribed: list[str] = []  # hazards that a skill tells the agent to use

    def note(self, event: SkillLoad, calls: int) -> None:
        skill = Skill(
            name=excerpt(event.name, 60),
            path=event.path[-300:],
            call=calls,
            code=_code_of(event),
            numbered=event.first_line > 0,
        )
        if "--no-verify" in event.text or "push -" in event.text:
            from selfsense.readers.prose.permissions import hazards_prescribed

            self.prescribed = distinct(self.prescribed + hazards_prescribed(event.text))
        others = [known for known in self.loaded if known.path != skill.path]
        self.loaded = appended(others, skill, MOST_SKILLS)
        if self.order[-1:] != [skill.name]:
            self.order = appended(self.order, skill.name, MOST_SKILLS)


def _code_of(event: SkillLoad) -> list[tuple[int, str]]:
    from selfsense.readers.prose.snippets import code_snippets

    code = []
    room = 6000
    lines_before = max(event.first_line - 1, 0)
    for line, snippet in code_snippets(event.text):
        kept = excerpt(snippet, 140)
        room -= len(kept.encode()) + BYTES_AROUND_A_SNIPPET
        if room < 0:
            break
        code.append((lines_before + line, kept))
    return code
