"""`selfsense claims`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter

from selfsense.base.console import say, say_json
from selfsense.cli.session.shared import (
    JSON,
    SESSION,
    command,
)
from selfsense.senses.index import ZONES, Replies
from selfsense.views.current import require_session

ZONE_WIDTH = 12
TEXT_COLUMN = ZONE_WIDTH + len("0.00  ")


@command("claims", JSON, SESSION)
def run(options: Namespace) -> None:
    """Check the last reply, claim by claim."""
    made = [claim.stored() for claim in Replies.of(require_session(options.session).facts).claims]
    if options.json:
        say_json({"claims": made})
        return
    if not made:
        say("The last reply holds no claims that can be read.")
        return
    for claim in made:
        zone_and_score = f"{claim['zone']:{ZONE_WIDTH}}{claim['score']:.2f}  "
        say(f"{zone_and_score}{claim['text']}")
        say(f"{'':{TEXT_COLUMN}}({claim['why']})")
    zones = Counter(claim["zone"] for claim in made)
    say("Signature: " + ", ".join(f"{zones[zone]} {zone}" for _, zone in ZONES))
