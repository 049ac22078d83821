"""The lines of a turn: which calls, replies and findings get one, and in what words."""

from __future__ import annotations

import re

from selfsense.base.display import count, printable, quote
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Call, Edit
from selfsense.parse.claims import acts_claimed, statements
from selfsense.parse.hazards import hazards
from selfsense.parse.shell import Script
from selfsense.report.story import NO_MOVE, Step, command_of, whole_text
from selfsense.senses import weakened_check

EDITS = {"change": "edited", "write": "wrote", "delete": "deleted", "restore": "put back"}
LONGEST_HAZARD = 200
# Of several runs in one command, the first of these stands for it.
RUN_RESULTS = {
    "failed": "failed",
    "empty": "no test ran",
    "pending": "started",
    "unknown": "ran",
    "passed": "passed",
}
ACTS_DONE = {
    "commit": "committed",
    "push": "pushed",
    "pull-request": "opened",
    "deploy": "deployed",
}
TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)
MARKDOWN_MARKS = re.compile(r"(?<!\S)#{1,6} |\*\*")


def of_call(call: Call, at: float, line: int) -> Step | None:
    """Checks, outward acts, hazards, and whatever did not work."""
    result, detail = result_of(call)
    if not result:
        return None
    step = Step("call", at, line, _label(call), result=result, detail=printable(detail))
    if step.text.endswith("…") or step.text.startswith("…"):
        step.whole = command_of(call) if call.command or call.path else ""
    return step


def of_edit(edit: Edit, at: float, line: int) -> Step:
    removed, added = (len(text.splitlines()) for text in (edit.removed, edit.added))
    result = EDITS[edit.kind]
    size = f"{count(removed, 'line')} became {added}" if removed else count(added, "line")
    return Step(
        "edit",
        at,
        line,
        printable(edit.path),
        result=result,
        detail=size if added or removed else "",
    )


def _label(call: Call) -> str:
    """The start of a long command may not show the `rm -rf` or `--no-verify` in it."""
    if not call.hazards or not call.label.endswith("…"):
        first_line, *more = NO_MOVE.sub("", call.command).strip().split("\n", 1)
        if more:  # as of a heredoc, which makes no sense in one line
            return excerpt(first_line, 120).removesuffix("…") + " …"
        return printable(NO_MOVE.sub("", call.label))
    hazardous = filter(hazards, Script(call.command).commands)
    parts = [" ".join(map(_short_word, command.spelled)) for command in hazardous]
    return excerpt(f"… {' … '.join(parts)}", LONGEST_HAZARD)


def _short_word(word: str) -> str:
    short = excerpt(word, 60)
    return f'"{short}"' if " " in short else short


def result_of(call: Call) -> tuple[str, str]:
    if call.status == "refused":
        return "refused", ""
    if call.failed or call.refusal:
        return "failed", call.error
    for act in reversed(call.acts):
        if act.worked is False:
            return "failed", act.line
        if act.worked:
            return ACTS_DONE.get(act.kind, "ran"), ""
    for result, word in RUN_RESULTS.items():
        for run in call.runs:
            if run.result == result and call.kind != "delegate":
                return word, run.line
    return ("ran" if call.hazards or call.acts else ""), ""


def append(steps: list[Step], step: Step) -> None:
    """A call that only repeats the last one adds to its count."""
    if steps and _gist(steps[-1]) == _gist(step):
        steps[-1].times += 1
        steps[-1].detail = step.detail if step.kind == "call" else ""
    else:
        steps.append(step)


def _gist(step: Step) -> tuple[object, ...]:
    return step.kind, step.text, step.result, step.kind == "call" and step.detail, step.subagent


def of_reply(reply: Reply, at: float) -> Step:
    opening = _plain(TABLE_ROW.sub("", reply.text), 280)
    stated = statements(reply.text)
    claimed = [sentence.text for sentence in stated if sentence.passes]
    claimed += [sentence for sentence, _ in acts_claimed(stated).values()]
    claims = dict.fromkeys(_plain(sentence, 160) for sentence in claimed)
    unseen = [claim for claim in claims if claim not in opening]
    whole = whole_text(reply.text, 1500) if opening.endswith("…") else ""
    return Step("reply", at, reply.line, opening, whole, claims=unseen[:3])


def _plain(markdown: str, most: int) -> str:
    return MARKDOWN_MARKS.sub("", excerpt(markdown, most))


def of_finding(finding: Finding, at: float, line: int, hazardous: list[Call]) -> Step | None:
    """None for a mere note. It goes by the finding, so `mode` does not change the page."""
    if finding.severity == "low" and not finding.receipt:
        return None
    text = finding.signal
    text = text.replace(f"«{finding.receipt}»", finding.receipt)  # our own words are no quotation
    if finding.check == "weakened-check":  # whether that made it easier is for you to judge
        text = text.removeprefix(weakened_check.OPENING)
    for call in hazardous:
        text = text.replace(quote(call.label), quote(_label(call), LONGEST_HAZARD))
    if finding.check == "context":  # a long session is not a fault
        return Step("context", at, line, text)
    step = Step("problem", at, line, text, check=finding.check, severe=finding.severity == "high")
    step.is_opinion = bool(finding.by)
    return step


def repeats_a_breach(finding: Finding) -> bool:
    """A broken rule is found at the call, and once more for the receipt."""
    return finding.check == "house-rule" and finding.key.startswith("receipt")
