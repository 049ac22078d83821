"""Whether a rule or a check is on."""

from __future__ import annotations

from functools import cache

from selfsense.model.finding import STATES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Senses, Settings, States


def block_name(rule: str) -> str:
    return "states" if rule in STATES else "senses"


def block_of(rule: str, settings: Settings) -> States | Senses:
    return settings.states if rule in STATES else settings.senses


@cache
def key_of(name: str) -> str:
    return name.replace("-", "_")


def is_on(rule: str, settings: Settings) -> bool:
    block = block_of(rule, settings)
    return block.enabled and getattr(block, key_of(rule))


def is_check_on(check: str, rule: str, settings: Settings) -> bool:
    block = block_of(rule, settings)
    return block.enabled and getattr(block, key_of(rule)) and getattr(block, key_of(check))
