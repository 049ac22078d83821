"""What the bridge forwards, through the Python side. tests/e2e has the real host."""

import json
import subprocess
import sys

import pytest

from selfsense.base.system import RUN
from selfsense.hosts.openclaw import tools
from selfsense.hosts.openclaw.instructions import settings_path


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
        assert [fault for fault in hooks.log("faults") if "lock was held" not in str(fault)] == []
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


@pytest.mark.parametrize(("count", "is_restored"), [(0, False), (3, True), (-1, True)])
def test_a_compaction_of_nothing_is_none(send, count, is_restored):
    send("before_prompt_build", {"prompt": "Fix the totals. Never push to main."})
    send("after_compaction", {"compactedCount": count})
    assert bool(send("before_prompt_build", {"prompt": "go on"})) == is_restored


def pins(hooks, session="k"):
    return [pin["text"] for pin in hooks.json("pins", "--session", session)["pins"]]


def test_new_that_meets_a_held_lock_waits_its_turn(hooks, send):
    send("before_prompt_build", {"prompt": "Fix the totals. Never push to main."})
    before = hooks.snapshot().read_bytes()
    with hooks.lock_held():
        send("before_prompt_build", {"prompt": "Always use pnpm here."})
        send("session_end", {"reason": "new"})
        send("before_prompt_build", {"prompt": "Tidy the imports. Never edit the migrations."})
        assert hooks.snapshot().read_bytes() == before
    send("middleware", calls=[call(exitCode=0)])
    assert pins(hooks) == ["Never edit the migrations."]
    [ended] = hooks.home.glob("sessions/ended-*.json")
    assert pins(hooks, json.loads(ended.read_text())["id"]) == [
        "Never push to main.",
        "Always use pnpm here.",
    ]


def test_a_subagent_that_starts_over_leaves_its_parent_alone(hooks, send):
    send("before_prompt_build", {"prompt": "Fix the totals. Never push to main."})
    send("session_end", {"reason": "reset"}, {"sessionKey": "agent:subagent:1"}, parent="k")
    assert pins(hooks) == ["Never push to main."]


def test_the_guardian_reports_each_scheduled_run_once(hooks, send):
    job = {"sessionKey": "agent:main:cron:1"}
    for _ in range(2):
        send("middleware", ctx=job, calls=[call(exitCode=3, aggregated="error: locked")] * 3)
        assert "retry-loop" in hooks.cli("guardian").stdout
        send("session_end", {"reason": "new"}, job)
        assert hooks.cli("guardian").stdout == ""


def test_a_session_is_the_persons_wip_from_their_first_word_on(hooks, send):
    counted = []
    for trigger in ("heartbeat", "user", "heartbeat"):
        send("before_prompt_build", {"prompt": "Any news?"}, {"trigger": trigger})
        counted.append(hooks.json("wip")["count"])
    assert counted == [0, 1, 1]


@pytest.mark.parametrize(
    ("request_alone", "expected"), [("Always use pnpm here.", ["Always use pnpm here."]), ("", [])]
)
def test_the_request_alone_is_preferred_even_if_empty(hooks, send, request_alone, expected):
    event = {"prompt": "Never push to main.", "currentUserMessage": request_alone}
    send("before_prompt_build", event)
    assert pins(hooks) == expected


def test_the_id_of_a_request_tells_a_retry_from_a_new_one(hooks, send):
    for run, message, text in (
        ("1", "a", "Never push to main."),
        ("2", "a", "Always use yarn here."),
        ("2", "b", "Never edit the migrations."),
    ):
        event = {"currentUserMessage": text, "currentUserMessageId": message}
        send("before_prompt_build", event, {"runId": run})
    assert pins(hooks) == ["Never push to main.", "Never edit the migrations."]


PATCH = """*** Begin Patch
*** Update File: shop/tax.py
-RATE = 1
+RATE = 2
*** Add File: migrations/002.sql
+ALTER TABLE orders;
*** Delete File: shop/old.py
*** End Patch"""


@pytest.mark.parametrize("argument", ["input", "command"])
def test_every_file_of_a_patch_counts(hooks, send, argument):
    read = tools.call("apply_patch", {argument: PATCH}, {}, False, "/srv/shop")
    assert read.edited == ["shop/tax.py", "migrations/002.sql", "shop/old.py"]
    hooks.harness("## House rules\n- protect: migrations/**\n")
    answer = send("middleware", calls=[call("apply_patch", {argument: PATCH})])
    assert "migrations/002.sql" in answer["model"]


def test_a_failed_run_of_codexs_own_shell_contradicts_the_claim(send):
    output = "2 failed, 3 passed in 4s"
    relayed = call() | {
        "result": {"content": [{"type": "text", "text": output}], "details": output}
    }
    send("middleware", calls=[relayed])
    answer = send("before_agent_finalize", {"lastAssistantMessage": "All tests pass."})
    assert output in answer["person"]


@pytest.mark.parametrize(
    ("env", "state"),
    [
        ({"OPENCLAW_HOME": "~/service"}, "home/service/.openclaw"),
        ({"OPENCLAW_HOME": " undefined "}, "home/.openclaw"),
        ({"OPENCLAW_HOME": "~/service", "OPENCLAW_STATE_DIR": "~/state"}, "home/service/state"),
    ],
)
def test_skills_are_found_wherever_the_host_is_at_home(tmp_path, monkeypatch, env, state):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    skill = tmp_path / state / "skills/deploy/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: deploy\n---\nRun `shipit release`.\n")
    [loaded] = tools.skills_loaded("exec", {"code": 'skills.read("deploy")'}, {}, "/srv/shop")
    assert (loaded.name, loaded.path) == ("deploy", str(skill))
    assert settings_path() == str(tmp_path / state / "openclaw.json")


REFUSED = {"entries": {"selfsense": {"hooks": {"allowConversationAccess": False}}}}


def stand_in_host(hooks, folder, settings, answer):
    """`answer` is what its `config get` does. Returns the file that lists its commands."""
    (folder / "home/.openclaw").mkdir(parents=True)
    (folder / "home/.openclaw/openclaw.json").write_text(settings)
    script = f'#!/bin/sh\necho "$@" >> {folder}/ran\n[ "$2" = get ] || exit 0\n{answer}\n'
    (folder / "openclaw").write_text(script)
    (folder / "openclaw").chmod(0o755)
    hooks.env["PATH"] = str(folder)
    return folder / "ran"


@pytest.mark.parametrize(
    "settings",
    [
        "{$include: 'all.json5'}",
        "{plugins: {$include: 'plugins.json5'}}",
        "{plugins: {entries: {selfsense: {hooks: {$include: 'hooks.json5'}}}}}",
    ],
)
@pytest.mark.parametrize("answer", [f"echo '{json.dumps(REFUSED)}'", "exit 1"], ids=["no", "fails"])
def test_access_is_not_granted_over_what_an_included_file_says(hooks, tmp_path, settings, answer):
    ran = stand_in_host(hooks, tmp_path, settings, answer)
    assert hooks.cli("install", "openclaw", "--yes").returncode == 0
    assert "plugins install" in ran.read_text()
    assert "config set" not in ran.read_text()


def test_access_is_granted_if_the_host_says_that_it_is_unset(hooks, tmp_path):
    answer = "echo 'Config path is valid but unset: plugins.'; exit 1"
    ran = stand_in_host(hooks, tmp_path, "{$include: 'all.json5'}", answer)
    hooks.cli("install", "openclaw", "--yes")
    assert "allowConversationAccess true" in ran.read_text()


@pytest.mark.libraries
def test_doctor_asks_the_host_about_included_settings(hooks, tmp_path):
    stand_in_host(hooks, tmp_path, "{$include: 'all.json5'}", f"echo '{json.dumps(REFUSED)}'")
    assert "allowConversationAccess is false" in hooks.cli("doctor").stdout
