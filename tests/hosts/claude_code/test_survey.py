import json

import pytest

from selfsense.hosts.claude_code import transcript


def reply(tokens, model="claude-sonnet-4-5"):
    return {"type": "assistant", "message": {"model": model, "usage": {"input_tokens": tokens}}}


def compaction(trigger, tokens):
    details = {"trigger": trigger, "preTokens": tokens}
    return {"type": "system", "subtype": "compact_boundary", "compactMetadata": details}


ECHO = {"type": "progress", "data": {"type": "agent_progress", "message": reply(900_000)}}


@pytest.mark.parametrize("block", [200, 333, 1_000_000])
@pytest.mark.parametrize(
    ("records", "window"),
    [
        ([reply(10), reply(90_000), ECHO, reply(0, "<synthetic>")], 200_000),
        ([reply(10), reply(300_000), compaction("manual", 1), reply(10)], 400_000),
        ([reply(150_000), compaction("auto", 160_000), reply(10), reply(20)], 160_000),
        ([ECHO], 0),
    ],
)
def test_the_window_is_the_same_wherever_a_block_ends(
    tmp_path, monkeypatch, block, records, window
):
    monkeypatch.setattr(transcript, "BLOCK", block)
    path = tmp_path / "session.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    assert transcript.whole_window(path) == window
