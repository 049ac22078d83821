"""The rules that a model proposes. One is kept only if it quotes a file and passes its examples."""

from __future__ import annotations

from typing import Any

from selfsense.base.fields import mapping, string
from selfsense.base.masking import excerpt
from selfsense.base.record import Record, list_of
from selfsense.parse.call import Call, Edit
from selfsense.parse.tool_use import ToolUse, describe
from selfsense.review.model import list_in
from selfsense.review.rule_prompt import without_comments
from selfsense.rules import explicit
from selfsense.rules.explicit import Document, Origin, letters, rule_entry, seal_of
from selfsense.rules.forms import NotARule
from selfsense.rules.instruction_files import InstructionFile
from selfsense.rules.matching import breach, takes_the_step
from selfsense.rules.rule import OF_STEPS, HouseRule, Reading

# Only the person makes a rule deny.
MILDER = {
    "never": "ask",
    "never-edit": "protect",
    "never-commit": "avoid-commit",
    "never-add": "avoid",
}
ROOT = "/project"
USUAL_BRANCH = "some-work"


class Proposal(Record):
    written: str = ""
    origin: Origin = Origin()
    rules: list[HouseRule] = list_of(HouseRule)


def sifted(answer: str, files: list[InstructionFile]) -> tuple[list[Proposal], list[str]]:
    """Those to keep, and why each of the others is dropped. Raises NoAnswer."""
    documents = [
        (file, Document(file.text), letters(without_comments(file.text))) for file in files
    ]
    kept: dict[str, Proposal] = {}
    dropped = []
    for given in list_in(answer, "rules")[:300]:
        try:
            proposal = _read(string(given.get("rule")))
            proposal.origin = _origin(string(given.get("sentence")), documents)
            _try_examples(proposal.rules, given)
        except NotARule as cause:
            dropped.append(f"{excerpt(string(given.get('rule')), 120)}: {cause}")
        else:
            proposal.origin.seal = seal_of(proposal.written)
            kept.setdefault(proposal.written, proposal)
    return sorted(kept.values(), key=lambda each: (each.origin.file, each.origin.line)), dropped


def _read(line: str) -> Proposal:
    """Through the reader of HARNESS.md, so that it will mean there what it means here."""
    if not line.isprintable():
        raise NotARule("it is not one line of text")
    key, value = rule_entry(line.strip())
    written = f"{MILDER.get(key, key)}: {value}"
    reading = Reading()
    entries = explicit.read(f"## House rules\n- {written}\n  from: x -->\n", "", reading)
    if reading.problems:
        raise NotARule(
            reading.problems[0].partition(": ")[2].removeprefix("this rule is not enforced: ")
        )
    if [entry.written for entry in entries] != [written] or not reading.rules:
        raise NotARule("it is no rule")
    if any(rule.has_secret for rule in reading.rules):
        raise NotARule("it holds what looks like a secret")
    return Proposal(written=written, rules=reading.rules)


def _origin(quotation: str, documents: list[tuple[InstructionFile, Document, str]]) -> Origin:
    for file, document, shown in documents:
        if letters(quotation) in shown:
            for line, sentence in document.sentences_with(quotation):
                return Origin(file=file.name, line=line, sentence=sentence)
    raise NotARule("its sentence is in none of the files")


def _try_examples(rules: list[HouseRule], given: dict[str, Any]) -> None:
    breaking, allowed = _call(given.get("breaks")), _call(given.get("allowed"))
    try:
        if not any(breach(rule, breaking) for rule in rules):
            raise NotARule("it misses the example that should break it")
        if any(breach(rule, allowed) for rule in rules):
            raise NotARule("it flags the example that should be allowed")
        if rules[0].kind in OF_STEPS and not any(takes_the_step(rule, allowed) for rule in rules):
            raise NotARule("its example does not count as its step")
    except TimeoutError:
        raise NotARule("its pattern runs away") from None


def _call(example: object) -> Call:
    given = mapping(example)
    command, path = string(given.get("command")), string(given.get("path"))
    if not command and not path:
        raise NotARule("it lacks an example")
    if command:
        use = ToolUse(kind="shell", tool="shell", target=command)
    else:
        edit = Edit(path=path, added=string(given.get("added")) or "x")
        edit.removed = " " if given.get("existing") else ""
        use = ToolUse(kind="edit", tool="edit", target=path, edits=[edit])
    call = describe(use, ROOT)
    call.branch = string(given.get("branch")) or USUAL_BRANCH
    return call
