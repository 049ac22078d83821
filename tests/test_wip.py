import json
import time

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
