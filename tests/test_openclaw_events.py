"""What the bridge forwards, through the Python side. tests/e2e has the real host."""

import json
import subprocess
import sys

import pytest

from selfsense.base.libraries import RUN


@pytest.fixture
def send(hooks):
    def forward(name, event=None, ctx=None, **more):
        payload = {
            "hook": name,
            "event": event,
            "ctx": {"sessionKey": "k", **(ctx or {})},
            "workspace": str(hooks.project),
            **more,
        }
        command = [sys.executable, "-I", "-S", RUN, "hook", "openclaw"]
        answer = json.loads(
            subprocess.check_output(command, input=json.dumps(payload).encode(), env=hooks.env)
            or "{}"
        )
        assert hooks.log("faults") == []
        return answer

    return forward


def call(name="exec", given=None, batch="", **details):
    return {
        "toolName": name,
        "params": given or {"command": "pytest"},
        "result": {"details": details},
        "batch": batch,
    }


@pytest.mark.parametrize(
    "ctx",
    [{"trigger": "heartbeat"}, {"inputProvenance": {"kind": "inter_session"}}, {"runId": "1"}],
)
def test_heartbeats_notices_and_revisions_are_not_the_person(hooks, send, ctx):
    send("before_prompt_build", {"prompt": "Fix the invoice totals"}, {"runId": "1"})
    send(
        "before_prompt_build",
        {"prompt": "Always read the heartbeat file and water the plants"},
        ctx,
    )
    assert (hooks.cli("goal").stdout, hooks.json("pins")["pins"]) == (
        "Fix the invoice totals\n",
        [],
    )


def test_a_slow_run_that_fails_in_the_background_contradicts_the_claim(send):
    send("middleware", calls=[call(status="running", sessionId="job")])
    send(
        "middleware",
        calls=[
            call(
                "process",
                {"sessionId": "job"},
                status="completed",
                exitCode=1,
                aggregated="2 failed in 40s",
            )
        ],
    )
    assert list(send("before_agent_finalize", {"lastAssistantMessage": "All tests pass."})) == [
        "person"
    ]
    assert (
        "«pytest» gave «2 failed in 40s»"
        in send("before_prompt_build", {"prompt": "Good"})["model"]
    )


def test_calls_made_together_are_one_attempt_and_blocked_ones_are_none(send):
    together, blocked = call(batch="b", exitCode=3, aggregated="locked"), call(status="blocked")
    assert [send("middleware", calls=[each]) for each in [together] * 3 + [blocked] * 3] == [{}] * 6


def test_usage_counts_cached_tokens_against_the_hosts_budget(send):
    answer = send(
        "middleware",
        calls=[call(exitCode=0)],
        usage={"input": 10_000, "cacheRead": 70_000},
        window=100_000,
    )
    assert "80k tokens of a 100k window" in answer["person"]


def test_the_restoration_waits_for_a_hook_that_can_deliver_it_and_new_starts_over(hooks, send):
    send("before_prompt_build", {"prompt": "Fix the totals. Never push to main."})
    assert send("after_compaction") == {}
    assert "Never push to main." in send("before_prompt_build", {"prompt": "go on"})["model"]
    send("session_end", {"reason": "new"})
    assert "Never push" not in hooks.cli("pins", "--session", "k").stdout
    send("after_compaction")
    assert send("before_prompt_build", {"prompt": "ok"}) == {}
