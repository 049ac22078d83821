"""The page: one file, with its styles, its script and each session's story inside it."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from selfsense.base.display import clip, count
from selfsense.report import advice, problems
from selfsense.report.problems import by_project, by_week, week_of
from selfsense.report.sessions import Gathered
from selfsense.report.story import AS_JSON, Story
from selfsense.senses import index

HERE = Path(__file__).parent
SCRIPTS = ("elements.js", "search.js", "list.js", "chart.js", "session.js", "navigation.js")
OF_A_TURN = {"lessons": True, "changed": True, "steps": {"__all__": {"line"}}}
ONLY_FOR_THE_OVERVIEW: dict[str, Any] = {"worked": True, "turns": {"__all__": OF_A_TURN}}
QUOTATION = re.compile("«([^»]*)»")
CODE = re.compile("`([^`]*)`")


def render(gathered: Gathered, scope: str, is_reviewed: bool = False) -> Iterator[bytes]:
    """`scope` says in words which sessions were asked for, if not all."""
    stories = sorted(gathered.sessions, key=lambda each: (-problems.gravity(each), -each.started))
    for number, story in enumerate(stories, 1):
        story.number = number
    ranked = problems.ranked(stories)
    lines = advice.by_project(stories)
    script = "\n".join((HERE / name).read_text(encoding="utf-8") for name in SCRIPTS)
    pieces = (
        _environment()
        .get_template("page.html")
        .generate(
            stories=stories,
            gathered=gathered,
            scope=scope,
            is_reviewed=is_reviewed,
            troubled=sum(bool(story.problems()) for story in stories),
            times=[at for story in stories for at in (story.started, story.ended) if at],
            problems=ranked,
            advice=lines,
            quickest_fix=advice.quickest_fix(lines),
            weeks=by_week(stories),
            projects=by_project(stories),
            overview=_overview(stories, ranked, lines),
            zone=datetime.now().astimezone().strftime("%Z"),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    # Piece by piece, since the whole page would take more memory than all else.
    return (piece.encode("utf-8", "replace") for piece in pieces)


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": count,
        "times": lambda times: "once" if times == 1 else count(times, "time"),
        "clip": clip,
        "day": _day,
        "minute": _minute,
        "week": lambda monday: _written(date.fromisoformat(monday)),
        "quotations": lambda text: _tagged(text, QUOTATION, "q"),
        "code": lambda text: _tagged(text, CODE, "code"),
        "story_json": _story_json,
    }
    return environment


def _overview(
    stories: list[Story], ranked: list[problems.Problem], lines: list[advice.Advice]
) -> Markup:
    """What the script needs before any session is opened."""
    written = [line for each in lines for line in reversed(each.lines)]
    first_line = {number: line.anchor for line in written for number in line.places}
    rows = [
        {
            "number": story.number,
            "title": story.title,
            "project": story.project,
            "started": story.started or None,
            "week": week_of(story),
            "calls": story.calls,
            "peak": story.peak,
            "gravity": problems.gravity(story),
            "objection": story.objection,
            "problems": problems.counts(story),
            "line": first_line.get(story.number),
        }
        for story in stories
    ]
    labels = {problem.check: problem.kind.label for problem in ranked}
    overview = {"rows": rows, "labels": labels, "senses": index.NAMES}
    return _for_a_script(json.dumps(overview, ensure_ascii=False, separators=(",", ":")))


def _story_json(story: Story) -> Markup:
    data = AS_JSON.dump_json(story, exclude=ONLY_FOR_THE_OVERVIEW, exclude_defaults=True)
    return _for_a_script(data.decode())


def _for_a_script(data: str) -> Markup:
    """JSON with no `<` can neither close its element nor open a comment."""
    return Markup(data.replace("<", "\\u003c"))


def _tagged(text: str, pattern: re.Pattern[str], tag: str) -> Markup:
    return Markup(pattern.sub(rf"<{tag}>\1</{tag}>", str(escape(text))))


def _day(at: float) -> str:
    return _written(date.fromtimestamp(at)) if at else "undated"


def _minute(at: float) -> str:
    return f"{_day(at)} {datetime.fromtimestamp(at):%H:%M}" if at else _day(at)


def _written(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
