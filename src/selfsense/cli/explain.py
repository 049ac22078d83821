"""`selfsense explain`."""

from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId, find_session, settings_for
from selfsense.cli.names import checks_under, choices, known_name
from selfsense.config import switches
from selfsense.config.compile import shown
from selfsense.config.locate import BLOCKS
from selfsense.config.schema import Settings
from selfsense.engine import messages
from selfsense.engine.session import Session
from selfsense.model.finding import Finding
from selfsense.rules.table import all_checks


def explain(
    name: Annotated[
        str | None, typer.Argument(metavar="[CHECK|RULE]", help="A check's name or a rule's id.")
    ] = None,
    session: SessionId = None,
) -> None:
    """Say why the last message was said, and which keys tune it."""
    wanted = checks_under(known_name(name)) if name else []
    found = find_session(session)
    if finding := _last_finding(found or Session(), wanted):
        say(messages.report_form(finding, finding.signal) + "\n")
        wanted = wanted or [finding.check]
    if not wanted:
        say(f"Nothing has been said in this session. Name a check to see how it works. {choices()}")
        return
    settings = settings_for(found.project if found else ".")
    say("\n\n".join(_description(check, settings) for check in wanted))


def _last_finding(session: Session, checks: list[str]) -> Finding | None:
    history = session.spoken
    if checks:
        history = [each for each in (*session.active.values(), *history) if each.check in checks]
    return history[-1] if history else None


def _description(name: str, settings: Settings) -> str:
    check = all_checks()[name]
    block = switches.block_of(check.RULE, settings)
    lines = [
        f"{name}: {check.__doc__}".strip(),
        f"\nIn HARNESS.md, under {BLOCKS[switches.block_name(check.RULE)]}:",
    ]
    for key in (switches.key_of(check.RULE), switches.key_of(name), *check.KEYS):
        setting = f"{key}: {shown(getattr(block, key))}"
        lines.append(f"  {setting:30}{type(block).model_fields[key].description}")
    return "\n".join([*lines, f"For this session only: selfsense snooze {name}"])
