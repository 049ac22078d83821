"""`selfsense explain` and `selfsense snooze`: a check, by its own name or its rule's."""

from __future__ import annotations

import inspect
from argparse import Namespace

from selfsense.base.console import Unusable, say
from selfsense.commands.current import changing, find_session
from selfsense.commands.options import SESSION, command, flag, option, settings_for
from selfsense.config import harness
from selfsense.config import settings as switches
from selfsense.config.harness import shown
from selfsense.config.locate import BLOCKS
from selfsense.engine import messages
from selfsense.engine.checks import CHECKS
from selfsense.engine.session import Session
from selfsense.ledger.finding import SECOND_READER, TITLES, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings


@command(
    "explain",
    option("name", "A check's name or a rule's id.", nargs="*", metavar="CHECK|RULE"),
    SESSION,
)
def run(options: Namespace) -> None:
    """Say why the last message was said, and which keys tune it."""
    found = find_session(options.session) or Session(project=".")
    say(explanation(found, " ".join(options.name), settings_for(found.project)))


@command(
    "snooze",
    option("name", "A check's name or a rule's id.", nargs="+", metavar="CHECK|RULE"),
    flag("--off", "Let it speak again."),
    SESSION,
)
def run_snooze(options: Namespace) -> None:
    """Silence one check or rule for the rest of this session. Its findings are still logged."""
    name = known_name(" ".join(options.name))
    with changing(options.session) as current:
        answer = snooze(current, name, options.off)
    say(answer)


def known_name(written: str) -> str:
    name = "-".join(written.lower().replace("_", " ").split())
    if name not in CHECKS and name not in (*TITLES, SECOND_READER):
        raise Unusable(f"{written!r} is no check or rule. {_choices()}")
    return name


def checks_under(name: str) -> list[str]:
    """The check of that name, or all those of that rule."""
    return [check.name for check in CHECKS.values() if name in (check.name, check.rule)]


def snooze(session: Session, name: str, off: bool) -> str:
    checks = checks_under(name) or [name]
    subject = name if checks == [name] else f"{name} ({', '.join(checks)})"
    if off:
        session.snoozed = _without(session.snoozed, checks)
        return f"{subject} may speak again."
    if name not in session.snoozed:
        session.snoozed.append(name)
    return f"{subject} is snoozed for this session. Undo that with --off."


def explanation(session: Session, name: str | None, settings: Settings) -> str:
    wanted = checks_under(known_name(name)) if name else []
    parts = []
    if finding := _last_finding(session, wanted):
        parts.append(_opinion(finding) if finding.by else messages.in_full(finding))
        wanted = wanted or [finding.check]
    if not wanted:
        return (
            f"Nothing has been said in this session. Name a check to see how it works. {_choices()}"
        )
    return "\n\n".join(parts + [_description(check, settings) for check in wanted])


def _opinion(finding: Finding) -> str:
    return (
        f"{messages.opinions([finding])}\nThe quotation is really in what the model was sent "
        f"(`selfsense review --brief`). To silence it here: selfsense snooze {SECOND_READER}"
    )


def _choices() -> str:
    return f"The checks: {', '.join(sorted(CHECKS))}."


def _without(snoozed: list[str], checks: list[str]) -> list[str]:
    """A snoozed rule that loses one check goes on as its other checks."""
    kept = []
    for name in snoozed:
        others = [check for check in checks_under(name) if check not in checks]
        kept += [name] if others == checks_under(name) and name not in checks else others
    return kept


def _last_finding(session: Session, checks: list[str]) -> Finding | None:
    history = session.spoken
    if checks:
        history = [each for each in (*session.active.values(), *history) if each.check in checks]
    return history[-1] if history else None


def _description(name: str, settings: Settings) -> str:
    check = CHECKS[name]
    block_name = switches.block_name(check.rule)
    block = switches.block_of(check.rule, settings)
    lines = [
        f"{name}: {inspect.cleandoc(check.description())}",
        f"\nIn HARNESS.md, under {BLOCKS[block_name]}:",
    ]
    schemas = harness.keys()[block_name]
    for key in (switches.key_of(check.rule), switches.key_of(name), *check.keys):
        setting = f"{key}: {shown(getattr(block, key))}"
        lines.append(f"  {setting:30}{schemas[key]['description']}")
    return "\n".join([*lines, f"For this session only: selfsense snooze {name}"])
