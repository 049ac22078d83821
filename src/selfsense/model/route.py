"""How a session reaches its model, so that a brief can go the same way or not at all."""

from __future__ import annotations

from selfsense.base.record import Record

OTHER_VARIABLES = "it had other variables for its provider than are set here"


class Route(Record):
    """It holds no address and no key."""

    project: str = ""
    program: str = ""  # the host's own file, if that is known
    provider: str = ""  # the host's name for it
    profile: str = ""
    model: str = ""
    environment: str = ""  # a hash of the variables that choose a provider; empty if not known
    obstacle: str = ""  # why the provider cannot be established
