"""All that is remembered of one session or subagent. Every list and map in it is bounded."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.records import Call, Claim, Finding, Pin, Run, Skill, Statement, Streak, Stumble, Topic, Turn

SENSES = ("gpr", "ct", "dd", "cbs", "sqp")


def new_turn(number: int, tokens: int) -> Turn:
    return {
        "number": number,
        "topic": "same",
        "pinned": [],
        "asking": False,
        "objection": False,
        "interrupted": False,
        "tokens": tokens,
        "calls": 0,
        "failures": 0,
        "edits": 0,
        "replied": False,
        "stage": "Opening",
        "reply": [],
        "quality": None,
        "axes": {},
        "scores": dict.fromkeys(SENSES),
    }


class Session:
    def __init__(self) -> None:
        self.id = self.agent = self.host = self.project = ""
        self.updated = 0.0
        self.ended = False
        self.cursor: dict[str, Any] = {}  # the host adapter's own notes
        self.seen: dict[str, list[str]] = {}  # payloads, and the installations that have handled each

        self.tokens = self.host_window = self.compacted_at = self.compactions = 0
        self.measured = False  # the host reports usage, so `tokens` is no estimate

        self.calls = self.batches = self.failures = self.changes = 0
        self.calls_since_prompt = 0
        self.order = self.last_edit = self.unwatched = 0  # places in the order of runs, edits and delegations
        self.failed_calls: list[int] = []
        self.failed_in_a_row = 0
        self.slept = 0.0
        self.streaks: list[Streak] = []
        self.runs: dict[str, Run] = {}
        self.jobs: dict[str, Call] = {}
        self.refusal: list[Any] = []  # guard, call number, what it said
        self.stumbles: list[Stumble] = []
        self.dead_ends: list[Stumble] = []
        self.skills: list[Skill] = []
        self.skill_order: list[str] = []

        self.goal = ""
        self.latest_prompts: list[str] = []
        self.pins: list[Pin] = []
        self.topics: list[Topic] = []  # the current one is last
        self.permitted: dict[str, int] = {}  # hazards that the person asked for, by turn
        self.offered: list[str] = []  # hazards that the last reply spoke of
        self.memory_writes = self.requests_since_memory = self.decisions = self.topic_episode = 0

        self.turn = new_turn(0, 0)
        self.turns: list[Turn] = []
        self.aside = False
        self.sees_tools = True  # `scan` has only the words
        self.english = True
        self.follows_on = False  # the prompt points to something else, so its own words say little
        self.request: list[int] = []
        self.background: list[int] = []  # terms of the topic before this turn
        self.plan: list[int] = []
        self.acted: list[int] = []
        self.narrated: list[int] = []
        self.shown: list[int] = []
        self.errors: list[int] = []
        self.named: list[int] = []  # files that results have pointed to
        self.touched: list[str] = []
        self.strays: list[str] = []
        self.retries = self.last_guess = 0
        self.claims: list[Claim] = []
        self.statements: list[Statement] = []
        self.conflict = ""  # what the last reply contradicts
        self.circle_start = self.decline_start = 0

        self.active: dict[str, Finding] = {}  # by source
        self.episodes: dict[str, int] = {}  # the highest severity that each has reached
        self.waiting: list[str] = []  # sources whose finding the model has yet to hear
        self.spoken: list[Finding] = []
        self.snoozed: list[str] = []
        self.annotate: bool | None = None
        self.restore = False
        self.continued = -1  # the turn that was last continued

    def unresolved(self) -> list[Finding]:
        """The medium and high findings that still hold, the most severe first."""
        loud = [f for f in self.active.values() if f["severity"] != "low" and f["rule"] not in self.snoozed]
        return sorted(loud, key=lambda finding: finding["severity"] != "high")

    def scored_turns(self) -> list[Turn]:
        """The turns that have had a reply, oldest first."""
        return [turn for turn in (*self.turns, self.turn) if turn["replied"]]
