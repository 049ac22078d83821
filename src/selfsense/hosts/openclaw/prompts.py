"""Whether a stored prompt is the person's. A transcript does not say what triggered a turn."""

from __future__ import annotations

import re

from selfsense.ledger.events import Prompt, Wake

SCHEDULED = ("[cron:", "[OpenClaw", "Read HEARTBEAT")
FOLLOWING_UP = ("[Subagent", "Before accepting the previous")
# The host puts its queued notices in front of whatever comes next, a chat message too.
NOTICES = re.compile(r"(?:System(?: \(\w+\))?:.*\s*)+")
FROM_A_CHAT = re.compile(r"\b(?:DM|[Mm]essage(?: in \S+)?) from [^:\n]{1,100}: ?(.*)")
DATE_STAMP = re.compile(r"\[(?:\w{3} )?\d{4}-\d\d-\d\d[^\]\n]{0,40}\]\s*")
# What the host wraps a chat message in: its channel and sender, or the same as JSON.
ENVELOPE = re.compile(
    r"\[[A-Z][a-zA-Z]+ [^\]\n]{0,200}\d\d:\d\d[^\]\n]{0,20}\]\s*"
    r"|(?:[A-Z][\w ]{1,40} \(untrusted[^)\n]*\):\s*```json\n(?s:.*?)\n```\s*)+"
)
MESSAGE_ID = re.compile(r"\s*\[message_id: [^\]\n]*\]\s*$")


def said_in(text: str) -> Prompt | Wake:
    notices = NOTICES.match(text)
    rest = text[notices.end() :] if notices else text
    in_a_chat = FROM_A_CHAT.findall(notices[0]) if notices else []
    is_stamped = DATE_STAMP.match(rest) is not None
    is_wrapped = not is_stamped and ENVELOPE.match(rest) is not None
    words = _without(DATE_STAMP, _without(ENVELOPE, rest) if is_wrapped else rest)
    if words.startswith(FOLLOWING_UP) or not text.strip():
        return Wake()
    if words.startswith(SCHEDULED) or not words.strip():
        return (
            Prompt(text=in_a_chat[-1])
            if in_a_chat and not words.strip()
            else Wake(is_scheduled=True)
        )
    has_a_sender = in_a_chat or is_wrapped or MESSAGE_ID.search(words)
    if (notices or is_stamped) and not has_a_sender:
        return Wake(is_scheduled=True)
    return Prompt(text=MESSAGE_ID.sub("", words))


def _without(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text
