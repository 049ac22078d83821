"""What one session teaches, as lines of Markdown. A command in one is whole, or it is left out."""

from __future__ import annotations

import re
from textwrap import indent

from selfsense.base.display import printable, quote, without_controls
from selfsense.base.masking import mask
from selfsense.base.secret_values import MASK
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Call
from selfsense.parse.prompt import LONGEST, describes_a_fault, is_for_good, strength
from selfsense.parse.terms import signature, terms
from selfsense.parse.text import own_words, sentences
from selfsense.report.story import Lesson, Turn
from selfsense.rules import house_rule
from selfsense.rules.rule import HouseRules
from selfsense.states.memory_debt import DeadEnd, DeadEnds, form_of, form_of_words

LONGEST_COMMAND = 4000  # anything longer is a script, which nobody would paste
FEWEST_TERMS = 3  # of a sentence that is worth writing down; "yes, commit this" has fewer
MOST_SENTENCES = 10  # of one prompt
# A question, a lead-in, or an errand about one address or file.
NO_INSTRUCTION = re.compile(r"[?？:：]$|://|(?:^|\s)[@/]\S|/[\w-]+\.\w")
# An argument that is a number or an id, as of a pull request or a commit. Filters are not meant.
ONE_OCCASION = re.compile(r"^[^|]*?[ #/=](?:\d{2,}|(?=[a-f]*\d)[\da-f]{7,})(?![\w.:])")
ABOUT_ONE_TASK = re.compile(
    r"(?i)#\d|\b(?:yet|for now|today|this time|the following|above|below|(?:phase|step|task"
    r"|issue|pr) \d"
    r"|th(?:is|ese|at) (?:pr|branch|task|change|fix|bug|issue|file|plan|one)s?)\b"
)


class DeadEndWatch:
    """The engine keeps only the last few dead ends, and only the starts of their commands."""

    def __init__(self) -> None:
        self.worked: dict[int, float] = {}
        self._failed: dict[tuple[str, int], str] = {}  # whole commands, by label and mark
        self._seen: list[DeadEnd] = []
        self._found: list[tuple[Turn, Lesson]] = []

    def note(self, calls: list[Call], facts: Facts, turn: Turn, at: float) -> None:
        for call in calls:
            if call.missing:
                self._failed[call.label, form_of_words(call.words)] = call.command
            elif _has_run(call):
                self._note_working(call, at)
        for end in DeadEnds.of(facts).known:
            if end not in self._seen:
                self._seen.append(end)
                self._note_dead_end(end, calls, turn, at)

    def standing(self) -> list[tuple[Turn, Lesson]]:
        return self._found

    def _note_working(self, call: Call, at: float) -> None:
        marks = (form_of_words(call.words), call.words[0])  # as `form_of` gives them
        self.worked |= dict.fromkeys(marks, at)
        self._found = [each for each in self._found if each[1].disproof not in marks]

    def _note_dead_end(self, end: DeadEnd, calls: list[Call], turn: Turn, at: float) -> None:
        failed = self._failed.get((end.failed, form_of_words(end.words)), "")
        working = [call for call in calls if call.label == end.worked and not call.missing]
        worked = working[0].command if working else ""
        if not failed or not worked or max(len(failed), len(worked)) > LONGEST_COMMAND:
            return
        missing = end.missing
        if ONE_OCCASION.search(worked) or not _has_the_same_arguments(end, working[0].words):
            return
        if missing.kind == "path" and (end.only_looked or missing.program == "cd"):
            return  # that depends on where the shell happened to be
        subject = printable(f"{missing.kind} {missing.program} {missing.word}")
        line = _dead_end_line(_whole(failed), _whole(worked))
        lesson = Lesson("dead-end", subject, line, at, form_of(end), printable(end.error))
        self._found.append((turn, lesson))


def _has_the_same_arguments(end: DeadEnd, worked: list[int]) -> bool:
    """Only the word that was missing may differ, or what stands in front of it."""
    missing = signature(end.missing.word)
    rest = end.words[end.words.index(missing) + 1 :] if missing in end.words else end.words[1:]
    before = [word for word in end.words if word != missing and word not in rest]
    is_a_wrapper_dropped = end.words[-len(worked) :] == worked
    return is_a_wrapper_dropped or (
        worked[len(worked) - len(rest) :] == rest and set(before) <= set(worked)
    )


def drop_skills_in_the_making(turn: Turn) -> None:
    """A skill is not out of date in the turn that writes it, or writes what it names."""
    for lesson in [each for each in turn.lessons if each.kind == "skill"]:
        skill, _, word = lesson.subject.partition(" ")
        names = {
            name for path in turn.changed for name in (path, *path.removesuffix(".md").split("/"))
        }
        if names & {skill.rpartition(":")[2], word.removeprefix("./")}:
            turn.lessons.remove(lesson)
            turn.steps = [
                each for each in turn.steps if each.check != "stale-skill" or skill not in each.text
            ]


def may_last(instruction: str) -> bool:
    return is_for_good(instruction) or not ABOUT_ONE_TASK.search(instruction)


def _has_run(call: Call) -> bool:
    if not call.words or call.is_probe or call.status == "refused":
        return False
    return not call.failed or bool(call.runs)  # failing tests did run


def _whole(command: str) -> str:
    lines = mask(command).replace("\r\n", "\n").strip().split("\n")
    return "\n".join(map(without_controls, lines))


def _dead_end_line(failed: str, worked: str) -> str:
    if "\n" not in failed + worked:
        return f"- {_code(failed)} does not work here; use {_code(worked)}."
    return f"- This does not work here:\n{_block(failed)}\n  Use this:\n{_block(worked)}"


def _code(text: str) -> str:
    ticks = "`" * (_most_ticks(text) + 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def _block(command: str) -> str:
    fence = "`" * max(3, _most_ticks(command) + 1)
    return indent(f"{fence}sh\n{command}\n{fence}", "  ")


def _most_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def instruction(text: str, at: float) -> Lesson:
    text = printable(text)
    return Lesson("instruction", text, f"- {text}", at)


def sentences_in(prompt: str, withdrawals: list[str]) -> list[Lesson]:
    """Those that are not worded as rules. One is an instruction only if it keeps coming back."""
    typed = sentences(mask(own_words(prompt)))[:MOST_SENTENCES]
    lasting = [text for text in typed if _may_instruct(text) and text not in withdrawals]
    texts = [printable(text).removesuffix("\\") for text in lasting]  # a terminal's line break
    return [Lesson("sentence", text.casefold().rstrip(".!"), f"- {text}") for text in texts]


def _may_instruct(sentence: str) -> bool:
    if len(sentence) > LONGEST or MASK in sentence or NO_INSTRUCTION.search(sentence):
        return False
    if not may_last(sentence) or strength(sentence):
        return False  # it counts if it is still pinned when the session ends
    return len(terms(sentence)) >= FEWEST_TERMS and not describes_a_fault(sentence)


def of_finding(finding: Finding, facts: Facts, at: float) -> list[Lesson]:
    if finding.check == "stale-skill":
        skill, _, word = map(printable, finding.key.partition("\t"))
        line = f"- The skill {_code(skill)} names {_code(word)}, which was not found."
        return [Lesson("skill", f"{skill} {word}", line, at)]
    if finding.check == "house-rule":
        for rule in HouseRules.of(facts).all():
            if quote(rule.text, *house_rule.QUOTED_RULE) in finding.signal:
                lesson = Lesson("rule", printable(rule.key), f"- {printable(rule.text)}", at)
                return [lesson] if rule.lasts == "always" and may_last(rule.text) else []
    return []
