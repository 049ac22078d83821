"""Recording the agent's reply, and what it offers to do next."""

from __future__ import annotations

from selfsense.base.secrets.masking import excerpt, mask_again
from selfsense.facts.history import History
from selfsense.house_rules.in_force import HouseRules
from selfsense.readers.prose.permissions import easings_named, hazards_named
from selfsense.readers.prose.sentences import sentences
from selfsense.readers.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.known import Facts
    from selfsense.model.events import Reply

REPLY_TERMS = 150
LONGEST_OPTION = 60
LONGEST_QUESTION = 160
CLOSING = 600  # characters at a reply's end, where it makes its offers


def note_reply(facts: Facts, reply: Reply) -> None:
    closing = reply.text[-CLOSING:].replace("？", "? ")
    offered = []
    if "?" in closing:
        offered = hazards_named(closing, is_offer=True) + easings_named(closing)
    facts.permissions.note_offer(offered, _last_question(closing), _numbered_options(closing))
    facts.turn.reply = terms(reply.text, REPLY_TERMS)
    facts.turn.replied = True
    facts.request.note_reply()
    History.of(facts).note_reply()
    # A rule keeps what it names.
    mask_again([each for each in vars(facts).values() if each is not HouseRules.of(facts)])


def _last_question(closing: str) -> str:
    questions = [each for each in sentences(closing) if each.endswith("?")]
    return excerpt("".join(questions[-1:]), LONGEST_QUESTION)


def _numbered_options(closing: str) -> dict[str, str]:
    lines = [line.strip(" *") for line in closing.splitlines()]
    numbered = [line for line in lines if line[:1].isdecimal() and line[1:2] in (".", ")")]
    return {line[0]: excerpt(line[2:], LONGEST_OPTION) for line in numbered}
