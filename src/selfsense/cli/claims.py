"""`selfsense claims`."""

from collections import Counter

from selfsense.base.console import say, say_json
from selfsense.cli.common import AsJson, SessionId, require_session
from selfsense.facts.senses.index import ZONES


def claims(as_json: AsJson = False, session: SessionId = None) -> None:
    """Check the last reply, claim by claim."""
    made = [claim.stored() for claim in require_session(session).facts.replies.claims]
    if as_json:
        return say_json({"claims": made})
    if not made:
        return say("The last reply holds no claims that can be read.")
    for claim in made:
        say(f"{claim['zone']:12}{claim['score']:.2f}  {claim['text']}\n{'':18}({claim['why']})")
    zones = Counter(claim["zone"] for claim in made)
    return say("Signature: " + ", ".join(f"{zones[zone]} {zone}" for _, zone in ZONES))
