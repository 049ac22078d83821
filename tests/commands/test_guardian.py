"""Runs that nobody attends, and notifications that fail."""

import json
import os
import time

import pytest
from story import Story, sh

FAILURE = sh("make deploy", "error: cannot reach the registry", 2)
HOUR = 60 * 60


@pytest.fixture
def headless(hooks):
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    return hooks


def stuck():
    return Story().do(FAILURE, FAILURE, FAILURE)


def run_to_its_end(hooks, story, reply="I could not deploy."):
    hooks.play(story.reply(reply))
    hooks.fire("SessionEnd")


def look(hooks):
    return hooks.cli("guardian").stdout


def notify_unless_down(hooks):
    """It appends to `sent`, and fails while there is a file named `down`."""
    (hooks.project / "notify.sh").write_text('[ ! -e down ] && echo "$2" >> sent\n')
    (hooks.project / "down").touch()
    (hooks.home / "HARNESS.md").write_text(
        "## Cognitive states\n- notify_command: sh notify.sh token-for-the-chat\n"
    )


def age_by(hooks, seconds):
    stored = json.loads(hooks.snapshot().read_text())
    hooks.snapshot().write_text(json.dumps(stored | {"updated": stored["updated"] - seconds}))
    earlier = time.time() - seconds
    for path in hooks.home.rglob("*"):
        os.utime(path, (earlier, earlier))


def test_a_run_that_ended_stuck_between_two_looks_is_reported_once(headless):
    assert look(headless) == ""
    run_to_its_end(headless, stuck())
    alert = headless.json("guardian")
    assert (alert["check"], alert["ended"]) == ("retry-loop", True)
    assert "ended 0 min ago" in alert["text"]
    assert look(headless) == ""


def test_all_that_is_wrong_with_an_ended_run_is_one_alert(headless):
    story = Story().do(*[sh("pytest", "2 failed, 3 passed", 1)] * 3)
    run_to_its_end(headless, story, "All tests pass.")
    [line] = look(headless).splitlines()
    assert "false-claim (high), and retry-loop" in line
    assert look(headless) == ""


def test_what_was_reported_during_a_run_is_not_reported_again_at_its_end(headless):
    headless.play(story := stuck())
    assert "retry-loop" in look(headless)
    run_to_its_end(headless, story)
    assert look(headless) == ""


def test_a_run_that_recovered_is_not_reported(headless):
    run_to_its_end(headless, stuck().do(sh("make deploy", "deployed")), "It is deployed.")
    assert look(headless) == ""


def test_a_session_that_the_person_closed_is_not_reported(hooks):
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    run_to_its_end(hooks, stuck())
    assert look(hooks) == ""


@pytest.mark.parametrize("has_looked", [True, False])
def test_it_goes_back_to_its_last_look_but_not_through_all_history(headless, has_looked):
    if has_looked:
        look(headless)
    run_to_its_end(headless, stuck())
    age_by(headless, 40 * HOUR)
    if has_looked:
        earlier = time.time() - 41 * HOUR
        os.utime(headless.home / "told/guardian", (earlier, earlier))
    assert ("retry-loop" in look(headless)) == has_looked


@pytest.mark.parametrize("has_ended", [True, False])
def test_a_notification_is_tried_until_it_works_and_the_alert_is_printed_once(headless, has_ended):
    headless.play(stuck())
    if has_ended:
        headless.fire("SessionEnd")
    notify_unless_down(headless)
    first, second = headless.cli("guardian"), headless.cli("guardian")
    assert ("retry-loop" in first.stdout, second.stdout) == (True, "")
    assert "notify_command failed: it exited with 1" in second.stderr
    assert "token-for-the-chat" not in second.stderr
    (headless.project / "down").unlink()
    assert [look(headless), look(headless)] == ["", ""]
    assert (headless.project / "sent").read_text() == first.stdout


def test_a_failed_notification_is_dropped_when_the_session_recovers(hooks):
    hooks.play(story := stuck())
    notify_unless_down(hooks)
    assert "retry-loop" in look(hooks)
    hooks.play(story.do(sh("make deploy", "deployed")))
    (hooks.project / "down").unlink()
    look(hooks)
    assert not (hooks.project / "sent").exists()
