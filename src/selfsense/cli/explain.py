"""`selfsense explain`."""

from itertools import takewhile
from typing import Annotated

import typer

from selfsense.cli.common import SessionId, find_session, known_rule, say, settings_for
from selfsense.config.compile import shown
from selfsense.config.locate import BLOCKS
from selfsense.config.schema import PERSONAL_KEYS, Block
from selfsense.engine import messages
from selfsense.engine.rules import RULES, STATES, TITLES
from selfsense.engine.step import load_module


def explain(rule: Annotated[str | None, typer.Argument(help="A rule's id.")] = None, session: SessionId = None) -> None:
    """Say why the last message was said, and which keys tune it."""
    rule, found = rule and known_rule(rule), find_session(session)
    history = [*(found.active.values() if rule else ()), *found.spoken] if found else []
    if finding := next((each for each in reversed(history) if rule in (None, each["rule"])), None):
        rule = finding["rule"]
        say(messages.report_form(finding, finding["signal"]) + "\n")
    elif rule is None:
        return say(f"Nothing has been said in this session. Name a rule to see how it works: {', '.join(TITLES)}.")
    for _, source, _ in (row for row in RULES if row[0] == rule and (not finding or row[1] == finding["source"])):
        say(f"{load_module(source).__doc__}".strip() + "\n")
    name = "states" if rule in STATES else "senses"
    block = getattr(settings_for(found.project if found else "."), name)
    say(f"In HARNESS.md, under {BLOCKS[name]}:")
    for key in keys_of(rule, block):
        say(f"  {f'{key}: {shown(getattr(block, key))}':30}{type(block).model_fields[key].description}")
    return say(f"For this session only: selfsense snooze {rule}")


def keys_of(rule: str, block: Block) -> list[str]:
    """In the schema, a rule's keys follow its switch."""
    keys = list(type(block).model_fields)
    switch, *rest = keys[keys.index(rule.replace("-", "_")) :]
    return [switch, *takewhile(lambda key: key.replace("_", "-") not in TITLES and key not in PERSONAL_KEYS, rest)]
