"""What the work of this turn has been about, as hashed terms."""

from __future__ import annotations

from selfsense.base.lists import appended, merge
from selfsense.facts.known import CheckState
from selfsense.readers.paths import file_name, is_source, last_parts
from selfsense.readers.terms import share, signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call

PLAN_TERMS = 300
CALL_TERMS = 400
NARRATION_TERMS = 300
OUTPUT_TERMS = 300
ERROR_TERMS = 100
TERMS_PER_NARRATION = 60
TERMS_PER_SKILL = 80
SUMMARY_CALL_TERMS = 200
MOST_NAMED_FILES = 100
MOST_UNRELATED_EDITS = 12
# An edit is related to what is wanted if this share of its name, or of its text, is found there.
RELATED_NAME = 0.5
RELATED_TEXT = 0.15


class Work(CheckState):
    NAME = "work"
    plan: list[int] = []  # lasts until the topic changes

    calls: list[int] = []
    narration: list[int] = []
    output: list[int] = []
    errors: list[int] = []
    files_named: list[int] = []  # files that results have pointed to
    unrelated_edits: list[str] = []  # an unbroken run of edits that nothing called for

    def begin_turn(self) -> None:
        self.calls = []
        self.narration = []
        self.output = []
        self.errors = []
        self.files_named = []
        self.forget_unrelated_edits()

    def begin_topic(self) -> None:
        self.plan = []

    def forget_unrelated_edits(self) -> None:
        self.unrelated_edits = []

    def note_call(self, call: Call) -> None:
        self.calls = merge(self.calls, call.terms, CALL_TERMS)
        self.output = merge(self.output, call.output_terms, OUTPUT_TERMS)
        self.files_named = merge(self.files_named, call.files_named, MOST_NAMED_FILES)
        if call.failed:
            self.errors = merge(self.errors, call.output_terms, ERROR_TERMS)
        if call.kind == "plan":
            self.plan = merge(self.plan, call.terms, PLAN_TERMS)

    def note_edit(self, path: str, call: Call, asked: list[int]) -> None:
        if not is_source(path):
            return
        if self._is_related(path, call, asked + self.plan + self.errors):
            self.forget_unrelated_edits()
        elif (short := last_parts(path)) not in self.unrelated_edits:
            self.unrelated_edits = appended(self.unrelated_edits, short, MOST_UNRELATED_EDITS)

    def note_narration(self, text: str) -> None:
        self.narration = merge(self.narration, terms(text, TERMS_PER_NARRATION), NARRATION_TERMS)

    def note_skill(self, text: str) -> None:
        self.plan = merge(self.plan, terms(text, TERMS_PER_SKILL), PLAN_TERMS)

    def summary(self) -> list[int]:
        return self.narration[:TERMS_PER_NARRATION] + self.calls[:SUMMARY_CALL_TERMS]

    def _is_related(self, path: str, call: Call, wanted: list[int]) -> bool:
        if signature(file_name(path)) in self.files_named:
            return True
        name = last_parts(path, 2).rpartition(".")[0] or path
        return (
            share(terms(name), wanted) >= RELATED_NAME or share(call.terms, wanted) >= RELATED_TEXT
        )
