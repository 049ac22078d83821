"""`selfsense rules`, with `try`, `compile` and `add`."""

from __future__ import annotations

import os
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from selfsense.base.console import confirm, say, say_json
from selfsense.base.lists import distinct
from selfsense.base.masking import excerpt
from selfsense.commands.current import find_session
from selfsense.commands.options import (
    JSON,
    OF_A_CHANGE,
    SESSION,
    command,
    flag,
    offer_change,
    option,
    settings_for,
)
from selfsense.config.editing import harness_file
from selfsense.config.settings import load
from selfsense.engine.policy import advance
from selfsense.engine.session import Session
from selfsense.engine.snapshots import views_folder
from selfsense.hosts.instruction_survey import Survey
from selfsense.hosts.table import current_session
from selfsense.ledger.events import Intent
from selfsense.parse.tool_use import ToolUse, describe
from selfsense.review.compiling import Compilation
from selfsense.rules import sources, writing
from selfsense.rules.documents import file_of, left_over
from selfsense.rules.explicit import outdated_note
from selfsense.rules.instruction_files import text_of
from selfsense.rules.meanings import meaning_of
from selfsense.rules.rule import HouseRule, HouseRules, Instructions
from selfsense.workspace import guard
from selfsense.workspace.checkouts import Whereabouts
from selfsense.workspace.watch import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings


@command("rules", JSON, SESSION)
def run(options: Namespace) -> None:
    """List every instruction as enforced, left to the second reader, or not checked."""
    listing = rules_listed(os.getcwd(), find_session(options.session))
    if options.json:
        say_json(listing)
    else:
        say(as_text(listing))


@command("rules try", option("command", "It is not run.", metavar="COMMAND"))
def run_try(options: Namespace) -> None:
    """Say what would happen if the agent ran a command."""
    say(
        trial(
            options.command.strip().removeprefix("-- "),
            os.getcwd(),
            find_session(None),
            settings_for("."),
        )
    )


@command(
    "rules compile",
    flag("--brief", "Only print the task for a model."),
    option("--answer", "A model's answer to that task.", type=Path, metavar="FILE"),
    *OF_A_CHANGE,
)
def run_compile(options: Namespace) -> None:
    """Have your model turn your instruction files into rules."""
    compilation = Compilation(options.user, find_session(None) if current_session() else None)
    if options.brief:
        say(compilation.brief())
        return
    answer = options.answer.read_text("utf-8-sig", "replace") if options.answer else None
    compilation.propose(answer, lambda text: say(text, err=True))
    say(compilation.shown())
    if compilation.after != compilation.before and not options.dry_run:
        confirm("Apply this change?", options.yes)
        say(compilation.apply())


@command(
    "rules add",
    option("lines", "Such as 'ask: git push'.", nargs="+", metavar="RULE"),
    *OF_A_CHANGE,
)
def run_add(options: Namespace) -> None:
    """Add explicit rules to HARNESS.md."""
    if not offer_change(*adding(options.lines, options.user), options.dry_run, options.yes):
        say("Nothing was changed.")


# The house rules as the person sees them: what is enforced, and what a command would meet.

BY_THE_SECOND_READER, NOT_CHECKED = "second reader", "not checked"
HEADINGS = {
    BY_THE_SECOND_READER: "Left to the second reader:",
    NOT_CHECKED: "Not checked:",
}
TO_COMPILE = "`selfsense rules compile` has your model turn these into rules, where it can."
TO_TURN_ON = "These need judgement. `selfsense review on` has your model read each turn with them."


def _session(rules: list[HouseRule], current: Session | None) -> Session:
    session = current or Session()
    HouseRules.of(session.facts).note_files(Instructions(rules=rules))
    return session


def rules_listed(project: str, current: Session | None) -> dict[str, Any]:
    survey = Survey(project, current)
    reading = sources.read(survey.found, project)
    rules = HouseRules.of(_session(reading.rules, current).facts)
    is_read = load(project)[0].review.enabled
    unread = left_over(reading)
    compiled = _compiled(survey, project)
    is_compiled = all(file_of(each.source) in compiled for each in unread)
    return {
        "rules": [_row(rule, rules, survey) for rule in rules.all()],
        "unread": [
            {
                "source": each.source,
                "text": excerpt(each.text, 320),
                "status": BY_THE_SECOND_READER if is_read else NOT_CHECKED,
            }
            for each in unread
        ],
        "advice": TO_COMPILE if not is_compiled else TO_TURN_ON if unread and not is_read else "",
        "problems": reading.problems + distinct(map(outdated_note, reading.outdated)),
    }


def _compiled(survey: Survey, project: str) -> list[str]:
    """The names of the files that `compile` has read as they are now, or would not read."""
    texts = [text_of(path, "", []) for path in sources.harness_files(project)]
    digests = [digest for text in texts for digest in writing.compiled_files(text).values()]
    files = survey.found.loaded
    return [
        each.name
        for each in files
        if writing.digest_of(each.text) in digests or ".local." in each.name
    ]


def _row(rule: HouseRule, rules: HouseRules, survey: Survey) -> dict[str, Any]:
    is_lifted = rule.key in rules.lifted + rules.waived
    limit = survey.limit_of(file_of(rule.source)) if rule.base is None else ""
    return {
        "effect": _effect(rule, is_lifted),
        "meaning": meaning_of(rule) + (f" ({limit})" if limit else ""),
        "text": rule.text,
        "source": rule.source or "your prompt",
    }


def _effect(rule: HouseRule, is_lifted: bool) -> str:
    if rule.denies:
        return "denies"
    if rule.kind == "permission":
        return "permits"
    if is_lifted:
        return "lifted"
    return "reports" if rule.kind in ("content", "after") else "asks"


def as_text(data: dict[str, Any]) -> str:
    by_sentence: dict[str, list[str]] = {}
    for row in data["rules"]:
        heading = f"{row['source']}  {row['text']}"
        by_sentence.setdefault(heading, []).append(f"    {row['effect']}: {row['meaning']}")
    lines = ["Enforced:" if by_sentence else "No house rule is in force here."]
    for heading, effects in by_sentence.items():
        lines += [f"  {heading}", *effects]
    for status, heading in HEADINGS.items():
        rows = [
            f"  {row['source']}  {row['text']}" for row in data["unread"] if row["status"] == status
        ]
        lines += ["", heading, *rows] if rows else []
    lines += ["", data["advice"]] if data["advice"] else []
    return "\n".join(lines + [f"Problem: {problem}" for problem in data["problems"]])


def trial(command: str, project: str, current: Session | None, settings: Settings) -> str:
    """Through the engine, on a copy of the session that is never saved."""
    call = describe(ToolUse(kind="shell", tool="shell", target=command), project)
    where = Whereabouts(call, project, project)
    call.places = where.places()
    intent = Intent(call=call, attended=True)
    if call.writes == "anything":
        watch = Watch(views_folder(), current.id if current else "", project, False)
        watch.is_trial = True
        intent.loss = guard.loss_by(where, watch, time.time())
    survey = Survey(project, current)
    survey.found.loaded = [each for each in survey.found.loaded if each.name not in survey.waiting]
    session = _session(sources.read(survey.found, project).rules, current)
    session.episodes = {}
    outcome = advance(session, [intent], settings)
    reasons = [f"{each.check}: {each.signal}" for each in outcome.findings if each.spoken]
    if outcome.denies:
        verdict = "It would be denied."
    elif outcome.asks:
        verdict = "You would be asked first. If nobody can be asked, `unattended` decides."
    else:
        verdict = "The model would be warned." if outcome.to_model else "It would run."
    return "\n".join([verdict, *reasons])


def adding(lines: list[str], personal: bool) -> tuple[Path, str, str]:
    """The HARNESS.md, and its text without and with those rules."""
    path, before = harness_file(personal)
    return (
        path,
        before,
        writing.with_lines(before, [f"- {' '.join(each.splitlines()).strip()}" for each in lines]),
    )
