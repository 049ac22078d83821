"""Which program is asked, and how its command is read."""

import json
import sys

import pytest
from story import Story, edit

from selfsense.hosts.claude_code.child import Child
from selfsense.hosts.models import of_command


def test_a_quoted_program_on_windows(mocker):
    mocker.patch.object(sys, "platform", "win32")
    words = of_command(r'"C:\Program Files\Ollama\ollama.exe" run "small one"').words
    assert words == [r"C:\Program Files\Ollama\ollama.exe", "run", "small one"]


@pytest.mark.parametrize("is_verbose", [False, True])
def test_claude_codes_answer_may_be_the_last_of_a_list(is_verbose):
    result = {"type": "result", "result": "{}", "usage": {"input_tokens": 7}}
    printed = json.dumps([{"type": "system"}, result] if is_verbose else result)
    assert vars(Child([], {}, {}).answer_in(printed, 0)) == {"text": "{}", "tokens": 7}


@pytest.mark.parametrize(
    ("installed", "its_model", "is_sent"),
    [
        ("claude", "claude-opus", True),
        ("claude", "local-coder", False),
        ("codex", "claude-opus", False),
    ],
)
def test_a_recorded_session_goes_only_to_its_own_host_and_provider(
    hooks, tmp_path, installed, its_model, is_sent
):
    (folder := tmp_path / "bin").mkdir()
    answer = json.dumps({"type": "result", "result": '{"findings": []}'})
    (folder / installed).write_text(f"#!/bin/sh\necho >> {tmp_path}/asked\necho '{answer}'\n")
    (folder / installed).chmod(0o755)
    hooks.env["PATH"] = str(folder)
    records = Story().do(edit("tax.py")).reply("Done.").records
    for record in records:
        if record["type"] == "assistant":
            record["message"]["model"] = its_model
    hooks.transcript.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    done = hooks.cli("replay", "--review", hooks.transcript)
    assert ((tmp_path / "asked").exists(), "model_command" in done.stderr) == (is_sent, not is_sent)
