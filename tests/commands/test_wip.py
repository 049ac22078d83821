import json
import time

import pytest
from hook_runner import to_model, to_person
from story import sh


def start(hooks, session, source="startup"):
    hooks.session = session
    return hooks.fire("SessionStart", source=source)


def test_over_the_limit_the_person_gets_the_count_the_ages_and_the_limit(hooks):
    hooks.harness("## Session WIP\n- max_concurrent_sessions: 2\n")
    assert [start(hooks, "a"), start(hooks, "b"), start(hooks, "c", "resume")] == [{}, {}, {}]
    answer = start(hooks, "d")
    assert to_person(answer).startswith(
        "selfsense WIP: 4 live sessions; your limit is 2. Since last activity: project d (0 min),"
    )
    assert to_model(answer) == ""


def test_no_limit_is_invented(hooks):
    hooks.harness("## Session WIP\n")
    assert [start(hooks, name) for name in "abcde"] == [{}] * 5
    assert hooks.cli("wip").stdout.startswith("5 live sessions; no limit is declared.")


def test_ended_and_stale_sessions_and_subagents_do_not_count(hooks):
    start(hooks, "stale")
    hooks.snapshot().write_text(
        json.dumps(json.loads(hooks.snapshot().read_text()) | {"updated": time.time() - 13 * 3600})
    )
    start(hooks, "ended")
    hooks.fire("SessionEnd")
    start(hooks, "live")
    hooks.batch(sh("ls"), agent_id="a1")
    assert [session["id"] for session in hooks.json("wip")["sessions"]] == ["live"]


@pytest.mark.parametrize(
    "env", [{"CLAUDE_CODE_SESSION_ATTENDED": "0"}, {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}]
)
def test_headless_runs_do_not_count(hooks, env):
    hooks.harness("## Session WIP\n- max_concurrent_sessions: 1\n")
    start(hooks, "mine")
    hooks.env |= env
    assert [start(hooks, name) for name in "abc"] == [{}] * 3
    assert [session["id"] for session in hooks.json("wip")["sessions"]] == ["mine"]


def test_a_resumed_session_counts_only_while_the_person_has_it(hooks):
    counted = []
    for attended, source in (("0", "startup"), ("1", "resume"), ("0", "resume")):
        hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = attended
        start(hooks, "a", source)
        counted.append(hooks.json("wip")["count"])
        hooks.fire("SessionEnd")
    assert counted == [0, 1, 0]
