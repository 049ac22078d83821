"""Who has spoken in a recorded session, and what a heartbeat ends. Field case 135."""

import json

import pytest

from selfsense.config.schema import Settings
from selfsense.hosts.openclaw.transcript import said_in
from selfsense.report.replay import Replay

NOTICE = "System: [2026-03-02 09:14:07 UTC]"
HEARTBEAT = "Read HEARTBEAT.md if it exists."


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Book the room", "Book the room"),
        ("[WIP] Book the room", "[WIP] Book the room"),
        (f"{NOTICE} Slack DM from Owner: Book the room", "Book the room"),
        (f"{NOTICE} Slack message in #ops from Owner: Book…\n\nBook the room", "Book the room"),
        (f"{NOTICE} Exec done\n\n[Telegram Owner id:42 2026-03-02 09:15 UTC] Book it", "Book it"),
        ("Sender (untrusted metadata):\n```json\n{}\n```\n\n[Mon 2026-03-02 09:15 UTC] Hi", "Hi"),
        ("[Mon 2026-03-02 09:15 UTC] Book it\n[message_id: 7]", "Book it"),
        ("[Mon 2026-03-02 09:00 UTC] Always send the digest", None),
        (f"{NOTICE} Exec completed (code 0)", None),
        (f"{NOTICE} Slack DM from Owner: Hi\n\n{HEARTBEAT}", None),
        ("[cron:7 digest] Send it", None),
    ],
)
def test_only_a_chat_message_is_the_persons(text, said):
    assert getattr(said_in(text), "text", None) == said


@pytest.mark.parametrize(("prompt", "expected"), [(HEARTBEAT, []), ("Hm", ["retry-loop"])])
def test_one_failure_in_each_heartbeat_is_no_loop(tmp_path, prompt, expected):
    call = {"type": "toolCall", "id": "c", "name": "exec", "arguments": {"command": "check-mail"}}
    result = {"toolName": "exec", "toolCallId": "c", "details": {"exitCode": 1}}
    beat = [
        {"role": "user", "content": prompt},
        {"role": "assistant", "content": [call]},
        {"role": "toolResult", "content": "error: cannot reach the mail server", **result},
        {"role": "assistant", "content": "HEARTBEAT_OK"},
    ]
    path = tmp_path / "session.jsonl"
    path.write_text("".join(json.dumps({"type": "message", "message": m}) + "\n" for m in beat * 3))
    assert [
        row["check"] for row in Replay(path, Settings()).rows() if row.get("spoken")
    ] == expected
