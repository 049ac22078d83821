"""Gemini CLI's hooks and its recorded sessions, with no host."""

import json

import pytest
from hook_runner import to_model
from terminal_runners import GeminiHooks, run, shell_result

RED = ("pytest", "1 failed, 41 passed in 1.38s", 1)
HEADER = {"sessionId": "s1", "projectHash": "p", "kind": "main"}
PROMPT = {"id": "a", "type": "user", "content": [{"text": "Fix the rounding"}]}
REPLY = {"id": "c", "type": "gemini", "content": "All tests pass."}


@pytest.fixture
def gemini(tmp_path):
    return GeminiHooks(tmp_path)


def step(command, output, code):
    result = [{"functionResponse": {"response": {"output": shell_result(output, code)}}}]
    call = {"name": "run_shell_command", "args": {"command": command}, "result": result}
    return {"id": "b", "type": "gemini", "content": "", "toolCalls": [call]}


def test_a_record_that_is_written_again_counts_once(gemini):
    gemini.write(HEADER, PROMPT, {"id": "b", "type": "gemini"}, step(*RED), step(*RED), REPLY)
    shown = gemini.cli("replay", gemini.transcript).stdout
    assert "(false-claim)" in shown and "1 prompt, 1 tool call" in shown


def test_an_export(gemini, tmp_path):
    export = HEADER | {"messages": [PROMPT, step(*RED), REPLY]}
    (tmp_path / "s.json").write_text(json.dumps(export, indent=2))
    assert "(false-claim)" in gemini.cli("replay", tmp_path / "s.json").stdout


def test_where_nobody_is_known_to_attend_it_never_asks_since_that_would_hang(gemini):
    gemini.prompt("Tidy up. Never push.")
    assert [run(gemini, "git push")[0].get("decision") for _ in range(2)] == ["deny", None]


def test_our_own_continuation_is_not_their_prompt(gemini):
    gemini.prompt("Fix the rounding")
    run(gemini, *RED)
    gemini.prompt(gemini.fire("AfterAgent", prompt_response="All tests pass.")["reason"])
    assert gemini.cli("goal").stdout.strip() == "Fix the rounding"
    assert gemini.cli("receipt").stdout.startswith("FAIL: false-claim")


def test_only_the_last_text_of_a_turn_is_its_reply(gemini):
    gemini.prompt("Fix the rounding")
    run(gemini, *RED)
    gemini.write(REPLY | {"content": "One test fails.", "tokens": {"input": 9}})
    answer = gemini.fire("AfterAgent", prompt_response="All tests pass.\nOne test fails.")
    assert "decision" not in answer


def test_a_compression_has_no_event_and_is_seen_in_the_transcript(gemini):
    gemini.write(HEADER)
    gemini.prompt("Fix the rounding. Never push.")
    assert to_model(run(gemini, "ls")[1]) == ""
    gemini.write({"$patch": {"removeIds": ["1"]}})
    assert "«Never push.»" in to_model(run(gemini, "ls -a")[1])


def test_an_exit_code_in_a_commands_own_output_is_only_text(gemini):
    gemini.prompt("Read the log")
    said = [to_model(run(gemini, "./log", "Exit Code: 3\nerror: old")[1]) for _ in range(3)]
    assert "failed" not in "".join(said)
