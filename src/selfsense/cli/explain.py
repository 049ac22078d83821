"""`selfsense explain`."""

from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId, find_session, known_rule, settings_for
from selfsense.config import switches
from selfsense.config.compile import shown
from selfsense.config.locate import BLOCKS
from selfsense.config.schema import Settings
from selfsense.engine import messages
from selfsense.engine.session import Session
from selfsense.model.finding import TITLES, Finding
from selfsense.rules.table import all_checks


def explain(
    rule: Annotated[str | None, typer.Argument(help="A rule's id.")] = None,
    session: SessionId = None,
) -> None:
    """Say why the last message was said, and which keys tune it."""
    rule = rule and known_rule(rule)
    found = find_session(session)
    finding = _last_finding(found or Session(), rule)
    if finding:
        say(messages.report_form(finding, finding.signal) + "\n")
        rule = finding.rule
    if not rule:
        say(
            f"Nothing has been said in this session. Name a rule to see how it works: {', '.join(TITLES)}."
        )
        return
    _describe(rule, settings_for(found.project if found else "."))


def _last_finding(session: Session, rule: str | None) -> Finding | None:
    history = session.spoken
    if rule:
        history = [each for each in (*session.active.values(), *history) if each.rule == rule]
    return history[-1] if history else None


def _describe(rule: str, settings: Settings) -> None:
    checks = [check for check in all_checks().values() if rule == check.RULE]
    for check in checks:
        say(f"{check.__doc__}".strip() + "\n")
    block = switches.block_of(rule, settings)
    say(f"In HARNESS.md, under {BLOCKS[switches.block_name(rule)]}:")
    keys = [switches.key_of(rule), *(key for check in checks for key in check.KEYS)]
    for key in dict.fromkeys(keys):
        setting = f"{key}: {shown(getattr(block, key))}"
        say(f"  {setting:30}{type(block).model_fields[key].description}")
    say(f"For this session only: selfsense snooze {rule}")
