"""The shapes of what a session keeps. For type checking only: at run time they are plain dicts, stored as JSON."""

from typing import Literal, TypedDict

Severity = Literal["low", "medium", "high"]
Scores = dict[str, float | None]


class Call(TypedDict):
    """One tool call, boiled down to signatures, counts and short masked excerpts."""

    kind: str  # shell, read, search, edit, plan, skill, delegate, wait, remember, own or other
    status: str  # ok, failed, empty, pending, futile (it says that it did nothing) or refused (it never ran)
    label: str
    head: int  # the program and its verb, or the tool
    exact: int
    words: list[int]
    aim: list[int]  # terms of what it is directed at
    terms: list[int]  # those, and terms of what it wrote
    result: list[int]  # signatures of the lines that say how it ended
    errors: int  # how many such lines there were
    shown: list[int]  # terms of its output
    named: list[int]  # the files that a linter, a reviewer or the like points to
    error: str
    missing: list[str]  # [program, option or path; the word; its program], if it failed for want of one
    checks: dict[str, tuple[bool | None, str]]
    path: str
    edited: list[str]
    asks: bool  # it is run for its output
    probes: bool  # it only asks what exists, or how to use it
    reports: bool  # its output is its own, not that of files that the agent chose to look at
    changes: bool
    commits: bool
    remembers: bool
    slept: float
    hazards: list[str]
    guard: str  # the guard that refused it
    job: str  # the background job that it starts or looks at


class Streak(TypedDict):
    """Attempts at one thing that have all ended alike."""

    status: str
    polling: bool
    count: int
    first: int
    last: int
    batch: int
    at: float
    changes: int
    label: str
    error: str
    head: int
    exact: int
    aim: list[int]
    result: list[int]
    errors: int


class Run(TypedDict):
    passed: bool | None
    call: int  # its place in the order of runs, edits and delegations
    label: str
    line: str
    delegated: bool


class Stumble(TypedDict):
    """A command that failed as missing or unknown. Once `worked` is known it is a dead end."""

    failed: str
    error: str
    missing: list[str]
    words: list[int]
    call: int
    worked: str


class Pin(TypedDict):
    text: str
    turn: int
    saved: bool
    firm: bool  # an outright instruction or preference, not a wish or a decision
    fenced: list[str]  # files and folders that it puts out of bounds


class Topic(TypedDict):
    label: str
    turn: int
    asked: list[int]
    terms: list[int]
    files: list[int]
    open: bool


class Skill(TypedDict):
    name: str
    path: str
    call: int
    code: list[tuple[int, str]]
    numbered: bool  # line numbers are the file's, not just those of the text that was loaded


class Claim(TypedDict):
    text: str
    zone: str
    score: float
    why: str


class Statement(TypedDict):
    text: str
    terms: list[int]
    negated: bool
    figures: list[int]
    changes: int


class Turn(TypedDict):
    number: int
    topic: str
    pinned: list[str]
    asking: bool
    objection: bool
    interrupted: bool
    tokens: int  # in context when it began
    calls: int
    failures: int
    edits: int
    replied: bool
    stage: str
    reply: list[int]
    quality: float | None
    axes: Scores
    scores: Scores


class Report(TypedDict):
    """What a rule has to say. Reports with the same key belong to one episode."""

    key: str
    severity: Severity
    signal: str
    impact: str
    action: str
    to_model: str  # replaces the signal in what the model reads
    to_person: str  # tells the person even below `high`


class Finding(Report):
    rule: str
    source: str
    spoken: bool
    at: float
