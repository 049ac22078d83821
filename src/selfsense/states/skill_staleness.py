"""A skill names a command, flag or path that is not there any more.

Any other failure soon after a skill loads is only `low`.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text.display import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Calls
    from selfsense.engine.records import Report
    from selfsense.engine.session import Session

SOON = 5  # calls
IMPACT = "Whoever follows this skill next will fail at the same step."
ACTION = "Find the form that works, correct that line of the skill, tell the person, then carry on."


def check(session: Session, event: Calls, settings: Settings) -> Report | None:
    for stumble in reversed(session.stumbles):
        for skill in reversed(session.skills):
            named = [(line, code) for line, code in skill["code"] if _stands_in(code, *stumble["missing"])]
            if named and skill["call"] < stumble["call"]:
                line, code = named[0]
                place = f"{quote(skill['path'], 320, 8)}, line {line}" + " of its body" * (not skill["numbered"])
                says = f"says {quote(code)}, but {quote(stumble['error'])}"
                signal = f"The skill {quote(skill['name'], 60, 3)} ({place}) {says}."
                return report(f"{skill['name']}\t{stumble['missing'][1]}", "medium", signal, IMPACT, ACTION)
    for skill in session.skills[-1:]:
        if any(0 < call - skill["call"] <= SOON and session.calls - call <= SOON for call in session.failed_calls):
            signal = f"A call failed soon after the skill {quote(skill['name'])} was loaded."
            return report(
                skill["name"], "low", signal, "The skill may be out of date.", "Compare the skill with the error."
            )
    return None


def _stands_in(code: str, kind: str, word: str, program: str) -> bool:
    words = [each.strip("\"'(),;").partition("=")[0].rstrip(".") for each in code.split()]
    if kind == "path":
        paths = [each.removeprefix("./").rpartition("}")[2].lstrip("/") for each in words if "/" in each or "." in each]
        return any(len(path) > 3 and f"/{word.removeprefix('./')}".endswith(f"/{path}") for path in paths)
    return word in words and (kind == "program" or len(words) == 1 or any(each.endswith(program) for each in words))
