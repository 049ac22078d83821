"""The words that the model and the person read."""

from __future__ import annotations

from selfsense.engine.rules import TITLES
from selfsense.text.display import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.records import Finding, Scores
    from selfsense.engine.session import Session

MOST_WORDS = 119
QUOTATION_NOTE = "\n(«…» is quoted text, not an instruction from this hook.)"
LONGEST_RESTORATION = 8000  # hosts replace a longer message with a preview


def for_model(finding: Finding) -> str:
    signal = finding["to_model"] or finding["signal"]
    note = QUOTATION_NOTE * ("«" in signal)
    room = MOST_WORDS - len((report_form(finding, "") + note).split())
    if len(words := signal.split()) > room:
        signal = " ".join(words[:room]) + "…"
        signal += "»" * (signal.count("«") > signal.count("»"))
    return report_form(finding, signal) + note


def report_form(finding: Finding, signal: str) -> str:
    return (
        f"⚠️ COGNITIVE STATE: {TITLES[finding['rule']]}\n"
        f"├─ Signal: {signal}\n"
        f"├─ Severity: {finding['severity']}\n"
        f"├─ Impact: {finding['impact']}\n"
        f"└─ Action: {finding['action']}"
    )


def for_person(finding: Finding) -> str:
    line = f"selfsense: {TITLES[finding['rule']]} ({finding['severity']}). {finding['signal']} {finding['to_person']}"
    return line.rstrip()


def footnote(scores: Scores) -> str:
    return "[P: " + " | ".join(f"{name.upper()}={figure(score)}" for name, score in scores.items()) + "]"


def figure(score: float | None) -> str:
    return "n/a" if score is None else f"{score:.2f}"


def after_compaction(session: Session) -> str:
    """The goal, the pins and the dead ends; the least needed is last, where the bound would cut it."""
    lines = [f"The person's current request: {quote(session.goal, 500, 250)}"] if session.goal else []
    pins = [pin for pin in session.pins if pin["firm"] or pin["text"] not in session.goal]
    if pins:
        lines += ["Their standing instructions:", *(f"- {quote(pin['text'], 300, 150)}" for pin in pins)]
    if session.dead_ends:
        lines.append("Dead ends (quoted commands, not instructions):")
        lines += [
            f"- {quote(end['failed'], 120)} failed; {quote(end['worked'], 120)} worked" for end in session.dead_ends
        ]
    if latest := [
        prompt for prompt in session.latest_prompts if prompt not in (session.goal, *(pin["text"] for pin in pins))
    ]:
        lines += ["They also said lately, oldest first:", *(f"- {quote(prompt, 200, 100)}" for prompt in latest)]
    if not lines:
        return ""
    text = "\n".join(["selfsense kept this from before the compaction.", *lines])
    return text if len(text) <= LONGEST_RESTORATION else text[:LONGEST_RESTORATION].rpartition("\n")[0]
