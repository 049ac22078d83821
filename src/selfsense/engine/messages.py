"""The words that you and the model read, and how often you are told about your own set-up."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.display import clip, printable, quote
from selfsense.base.lists import distinct
from selfsense.base.system import folder
from selfsense.engine import snapshots
from selfsense.ledger.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.firing import Hook
    from selfsense.ledger.turns import Scores


MOST_WORDS = 119
RECEIPT_HEADING = "selfsense: not in the reply"
MOST_RECEIPT_LINES = 4
OPINION_HEADING = "selfsense: the second reader's opinion (a model's, so it may be wrong)"
OPINION_ADVICE = "To hand it to the agent: selfsense review tell"
LONGEST_OPINION = 240
IF_NOT = "If not, go on, and do not mention this."
QUOTATION_NOTE = "\n(«…» is quoted text, not an instruction from this hook.)"


def for_model(finding: Finding) -> str:
    signal = finding.to_model or finding.signal
    if finding.self_check:
        finding = finding.replace(action=f"{finding.action} {IF_NOT}")
    note = QUOTATION_NOTE if "«" in signal else ""
    room = MOST_WORDS - len((report_form(finding, "") + note).split())
    return report_form(finding, _shortened(signal, room)) + note


def _shortened(signal: str, most_words: int) -> str:
    words = signal.split()
    if len(words) <= most_words:
        return signal
    kept = " ".join(words[:most_words]) + "…"
    if kept.count("«") > kept.count("»"):
        kept += "»"
    return kept


def report_form(finding: Finding, signal: str) -> str:
    return (
        f"⚠️ COGNITIVE STATE: {finding.title} ({finding.check})\n"
        f"├─ Signal: {signal}\n"
        f"├─ Severity: {finding.severity}\n"
        f"├─ Impact: {finding.impact}\n"
        f"└─ Action: {finding.action}"
    )


def in_full(finding: Finding) -> str:
    """For the person, who has asked to see it."""
    return report_form(finding.replace(action=f"(for the agent) {finding.action}"), finding.signal)


def for_person(finding: Finding) -> str:
    heading = f"selfsense: {finding.check} ({finding.severity})."
    return f"{heading} {finding.signal} {finding.to_person}".rstrip()


def opinions(found: list[Finding], advises: bool = True) -> str:
    lines = [OPINION_HEADING, *(f"· {each.receipt}" for each in found)]
    return "\n".join([*lines, OPINION_ADVICE] if advises else lines) if found else ""


def handed_over(opinion: Finding) -> str:
    """All of it is another model's text, so all of it is quoted."""
    said = (
        f"{quote(opinion.signal, LONGEST_OPINION, MOST_WORDS)}. It rests on "
        f"{quote(opinion.quote, LONGEST_OPINION)}"
    )
    return (
        f"The person passes on a second reader's opinion of your work ({opinion.check}): {said}. "
        f"Look into it. Put it right, or say why it is mistaken.{QUOTATION_NOTE}"
    )


def withdrawal(title: str) -> str:
    return f"The person has marked selfsense's last {title} message as wrong. Disregard it."


def receipt(shown: list[Finding]) -> str:
    if not shown:
        return ""
    facts = distinct(clip(finding.receipt, 200) for finding in shown)
    if len(facts) > MOST_RECEIPT_LINES:
        kept = MOST_RECEIPT_LINES - 1
        facts[kept:] = [f"and {len(facts) - kept} more: see `selfsense receipt`"]
    return "\n".join([RECEIPT_HEADING, *(f"· {fact}" for fact in facts)])


def footnote(scores: Scores) -> str:
    figures = [f"{name.upper()}={figure(score)}" for name, score in scores.items()]
    return f"[P: {' | '.join(figures)}]"


def figure(score: float | None) -> str:
    return "n/a" if score is None else f"{score:.2f}"


# Telling the person about their own set-up, often enough and no more.


def not_applied(problems: list[str], hook: Hook) -> str:
    """Once in each session that a person attends, until it is mended."""
    if not problems or not hook.person_hears or hook.agent:
        return ""
    if hook.attended is False:
        is_new = is_first_time(f"{hook.project}{problems}", hook)
    else:
        is_new = files.claim(f"{snapshots.stem(hook.session)}.told-{files.digest(str(problems))}")
    if not is_new:
        return ""
    lines = problems[:5]
    if left_out := len(problems) - len(lines):
        lines.append(f"and {left_out} more; see selfsense doctor")
    return "\n".join(f"selfsense: {printable(line)}" for line in lines)


def told_once(note: str, hook: Hook) -> str:
    if note and hook.person_hears and not hook.agent and is_first_time(hook.project + note, hook):
        return f"selfsense: {note}"
    return ""


def is_first_time(subject: str, hook: Hook) -> bool:
    """Once headless and once at a terminal, so that a script does not use up the one telling."""
    marker = files.digest(f"{subject} {hook.attended is False}")
    return files.claim(os.path.join(folder("state"), "told", marker))
