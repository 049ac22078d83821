"""The page: one file, with its styles and script inside it."""

import base64
import hashlib
from collections import Counter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from selfsense.base.display import age, count
from selfsense.engine.messages import figure
from selfsense.facts.senses import index
from selfsense.model.finding import TITLES
from selfsense.views.report.charts import timeline
from selfsense.views.report.story import Story

HERE = Path(__file__).parent
MOST_DETAILED = 100
MOST_LESSONS = 20


def render(stories: list[Story]) -> str:
    environment = Environment(
        loader=FileSystemLoader(HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "age": age, "count": count}
    script = (HERE / "page.js").read_text(encoding="utf-8")
    findings = Counter(
        (finding["rule"], finding["severity"]) for story in stories for finding in story.findings
    )
    rules = [
        (title, [findings[rule, level] for level in ("high", "medium", "low")])
        for rule, title in TITLES.items()
    ]
    return environment.get_template("page.html").render(
        stories=sorted(stories, key=lambda story: (-len(story.spoken), -story.calls)),
        most_detailed=MOST_DETAILED,
        rules=sorted((row for row in rules if any(row[1])), key=lambda row: -sum(row[1][:2])),
        lessons=lessons(stories),
        titles=TITLES,
        senses=index.NAMES,
        timeline=timeline,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def lessons(stories: list[Story]) -> list[tuple[int, str]]:
    """Lines for CLAUDE.md, each with its number of sessions. Those that recur come first."""
    seen: Counter[str] = Counter()
    lines: dict[str, str] = {}
    for story in stories:
        found = {
            key: f"- {_code(failed)} does not work here; use {_code(worked)}."
            for key, (failed, worked) in story.dead_ends.items()
        }
        for word, skill in story.stale.items():
            found[f"{skill} {word}"] = (
                f"- The skill {_code(skill)} is out of date: "
                f"it names {_code(word)}, which does not exist."
            )
        seen.update(found.keys())
        lines |= found
    return [(sessions, lines[key]) for key, sessions in seen.most_common(MOST_LESSONS)]


def _code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"
