"""Programs that run Claude Code's hooks uninvited. Field case 136."""

import pytest


@pytest.mark.parametrize(
    ("name", "variables", "payload"),
    [
        (
            "Cursor",
            {},
            b'{"cursor_version": "3", "conversation_id": "c", "command": "rm -rf .git"}',
        ),
        ("Grok", {"GROK_HOOK_EVENT": "pre_tool_use"}, b'{"sessionId": "g"}'),
        ("Devin", {"DEVIN_PROJECT_DIR": "/srv/shop"}, b"not JSON"),
    ],
)
def test_they_get_no_answer_and_doctor_says_that_they_are_not_watched(
    hooks, name, variables, payload
):
    usual = dict(hooks.env)
    hooks.env |= variables
    assert [hooks.send(event, payload) for event in hooks.wiring] == [{}] * len(hooks.wiring)
    assert hooks.log("faults") == [] and not (hooks.home / "sessions").exists()
    hooks.env = usual
    assert (
        f"{name}: it runs Claude Code's hooks, but this host is not" in hooks.cli("doctor").stdout
    )
