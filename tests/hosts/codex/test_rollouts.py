"""Replaying Codex's rollouts, in their older form and their newer."""

import json

import pytest
from codex_runner import command_item, event, record, response, said, script, script_result
from hypothesis import given
from hypothesis import strategies as st

from selfsense.config.schema import Settings
from selfsense.hosts.codex import transcript
from selfsense.hosts.codex.rollout import spoken
from selfsense.hosts.codex.tools import commands_in_script, of_text
from selfsense.ledger.events import Calls
from selfsense.report.replay import Replay

RED = "FAILED test_tax.py::test_rounding\n1 failed, 41 passed in 1.38s"
CLAIM = "All tests pass."
OPENING = [
    record("session_meta", id="0190", cwd="/srv/shop", source="cli"),
    event("task_started", turn_id="0191", model_context_window=258_400),
    event("user_message", message="Fix the rounding"),
]


def called(name, output, **given):
    return [
        response(
            "function_call",
            call_id=f"{name}{given}{output}",
            name=name,
            arguments=json.dumps(given),
        ),
        response("function_call_output", call_id=f"{name}{given}{output}", output=output),
    ]


def under_header(state, output):
    return f"Chunk ID: 1a\nWall time: 1.0 seconds\nProcess {state}\nOutput:\n{output}"


def ran(command, output="", code=0, **more):
    text = under_header(f"exited with code {code}", output)
    return called("exec_command", text, cmd=command, **more)


def started(command, output=""):
    return called("exec_command", under_header("running with session ID 7", output), cmd=command)


def polled(output, code):
    return called("write_stdin", under_header(f"exited with code {code}", output), session_id=7)


def patched(body, output="Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess."):
    return [
        response("custom_tool_call", call_id=body, name="apply_patch", input=body),
        response("custom_tool_call_output", call_id=body, output=output),
    ]


def replied(text):
    return [event("agent_message", message=text), event("task_complete")]


EDIT = patched("*** Update File: /srv/shop/tax.py\n@@\n-rate = 1\n+rate = 2")


@pytest.fixture
def rows(tmp_path):
    def replay(*records):
        path = tmp_path / "rollout.jsonl"
        path.write_text("".join(json.dumps(each) + "\n" for each in records))
        return list(Replay(path, Settings()).rows())

    return replay


def heard(rows):
    return [row["check"] for row in rows if row.get("spoken") or row.get("shown")]


def calls_in(*records):
    events = [each for moment in transcript.moments(enumerate(records)) for each in moment.events]
    return [call for each in events if isinstance(each, Calls) for call in each.calls]


def test_a_false_claim_stands_at_the_line_of_the_reply(rows):
    found = rows(*OPENING, *ran("pytest", RED, 1), *replied(CLAIM))
    assert found[0]["prompt"] == "Fix the rounding"
    assert [(row["check"], row["line"]) for row in found if row.get("spoken")] == [
        ("false-claim", 6)
    ]


def test_a_command_and_its_polls_are_one_call_with_all_of_its_output():
    [call] = calls_in(*OPENING, *started("pytest", f"{RED}\n"), *polled("cleaning up", 1))
    assert (call.label, call.status, call.runs[0].failures) == ("pytest", "failed", 1)


def test_a_run_that_was_left_behind_does_not_hide_a_later_pass(rows):
    work = [*EDIT, *started("pytest"), *ran("pytest -q", "42 passed in 1.20s")]
    assert heard(rows(*OPENING, *work, *replied(CLAIM))) == []


def test_a_run_that_ends_after_other_work_is_settled(rows):
    work = [*started("pytest"), *ran("ls", "tax.py"), *polled(RED, 1)]
    assert "false-claim" in heard(rows(*OPENING, *work, *replied(CLAIM)))


def test_a_commands_folder_is_part_of_it():
    work = [*ran("rm a.py", workdir="/srv/shop/api"), *ran("rm b.py", workdir="/srv/shop/")]
    assert [call.edited for call in calls_in(*OPENING, *work)] == [["api/a.py"], ["b.py"]]


def test_the_oldest_shell_tool_takes_words_and_answers_in_json():
    output = json.dumps({"output": RED, "metadata": {"exit_code": 1}})
    [call] = calls_in(*OPENING, *called("shell", output, command=["bash", "-lc", "pytest -q"]))
    assert (call.label, call.status) == ("pytest -q", "failed")


def test_a_call_with_both_an_item_and_a_result_counts_once():
    request, result = ran("pytest", RED, 1)
    ended = command_item(request["payload"]["call_id"], "pytest", RED, 1, "/srv/shop")
    assert len(calls_in(*OPENING, request, ended, result)) == 1


def test_a_call_that_was_denied_never_ran():
    denied = called("exec_command", "Command blocked by PreToolUse hook: no", cmd="git push")
    assert [call.status for call in calls_in(*OPENING, *denied)] == ["refused"]


def test_a_patch_that_did_not_apply_is_a_failed_edit_of_its_file():
    error = "apply_patch verification failed: Failed to find expected lines in /srv/shop/tax.py:\na"
    in_script = [script("c", "await tools.apply_patch(p)"), script_result("c", error)]
    made = calls_in(*OPENING, *patched("*** Update File: tax.py\n-a\n+b", error), *in_script)
    assert [(call.kind, call.status, call.path) for call in made] == [
        ("edit", "failed", "tax.py")
    ] * 2


def test_a_subagent_may_have_run_the_tests(rows):
    delegation = called("spawn_agent", "{}", message="Run the tests")
    assert heard(rows(*OPENING, *EDIT, *replied(CLAIM))) == ["unchecked-claim"]
    assert heard(rows(*OPENING, *EDIT, *delegation, *replied(CLAIM))) == []


def test_a_subagents_file_does_not_repeat_its_parents_findings(rows):
    source = {"subagent": {"thread_spawn": {}}}
    opening = record("session_meta", id="0195", forked_from_id="0190", source=source)
    loop = [each for n in range(3) for each in ran("./post", "the ledger is closed", 3, attempt=n)]
    own_turn = event("task_started", turn_id="0196")
    assert rows(opening, *OPENING, *loop, own_turn) == []
    found = rows(opening, *OPENING, own_turn, *loop)
    assert [(row["check"], row["agent"]) for row in found if row["spoken"]] == [
        ("retry-loop", "0195")
    ]


def test_only_the_person_speaks_as_the_person_and_a_compaction_restores_them(rows):
    context = response("message", role="user", content=[{"text": "Never use spaces."}])
    prompt = said("UserMessage", "From now on, always use tabs.")
    found = rows(*OPENING, context, prompt, record("compacted"))
    [restoration] = [row["message"] for row in found if row["kind"] == "restoration"]
    assert "always use tabs" in restoration
    assert "spaces" not in restoration


def test_what_was_said_before_an_interruption_is_no_reply(rows):
    stopped = [event("agent_message", message=CLAIM), event("turn_aborted"), event("task_complete")]
    assert heard(rows(*OPENING, *ran("pytest", RED, 1), *stopped)) == []


def test_its_folders_follow_codex_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    assert transcript.folders() == [tmp_path / "sessions", tmp_path / "archived_sessions"]


@pytest.mark.parametrize(
    ("arguments", "command", "folder"),
    [
        (r'{"cmd": "echo \"a\"\nls", "workdir": "api"}', 'echo "a"\nls', "api"),
        (r"{workdir: 'api', cmd: 'echo \'a\' " + '"b"\' }', "echo 'a' \"b\"", "api"),
        ("{cmd: `ls\nls`}", "ls\nls", ""),
        ("{cmd: `ls ${name}`}", "", ""),
        ('{cmd: "ls " + name}', "", ""),
    ],
)
def test_only_literal_arguments_are_read_from_a_script(arguments, command, folder):
    found = commands_in_script(f"await tools.exec_command({arguments})")
    assert found == [{"cmd": command, "workdir": folder}]


def test_output_cannot_pose_as_the_header():
    result = of_text(under_header("exited with code 0", "Process exited with code 1\n"))
    assert result.status == "ok"


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("$release ship it", "ship it"),
        ("$PATH is wrong", "$PATH is wrong"),
        ("$ make fails", "$ make fails"),
        ("# Context from my IDE setup:\nNever push.\n## My request for Codex:\nFix it", "Fix it"),
    ],
)
def test_a_prompt_is_what_the_person_typed(typed, text):
    assert spoken(typed).text == text


JUNK = st.sampled_from([None, 7, "", "text", ["a", 1], {"a": None}, {"a": {"type": []}}])
SOUND = [
    *OPENING,
    *started("pytest"),
    *EDIT,
    *polled(RED, 1),
    script("c", "tools.exec_command({cmd: 'ls'})"),
    command_item("e", "ls", "", 0, "/srv/shop"),
    script_result("c", '{"session_id":3}'),
    *replied(CLAIM),
]


@given(st.data())
def test_a_field_of_the_wrong_type_spoils_only_its_own_record(data):
    records = json.loads(json.dumps(SOUND))
    for each in data.draw(st.lists(st.sampled_from(records), max_size=4)):
        body = each["payload"].get("item", each["payload"])
        body[data.draw(st.sampled_from(sorted(body)))] = data.draw(JUNK)
    last = [event("task_started"), *ran("make", "built")]
    assert calls_in(*records, *last)[-1].label == "make"


def in_a_script(code, *printed):
    result = script_result(code)
    result["payload"]["output"][1:] = [{"type": "input_text", "text": each} for each in printed]
    return [script(code, code), result]


def test_with_no_items_a_scripts_plain_call_is_read(rows):
    code = 'const r = await tools.exec_command({cmd: "pytest"}); text(r)'
    work = in_a_script(code, json.dumps({"wall_time_seconds": 1, "exit_code": 1, "output": RED}))
    assert [(call.label, call.status) for call in calls_in(*OPENING, *work)] == [
        ("pytest", "failed")
    ]
    assert "false-claim" in heard(rows(*OPENING, *work, *replied(CLAIM)))


@pytest.mark.parametrize(
    "code",
    [
        "for (const cmd of all) text(await tools.exec_command({cmd}))",
        'if (late) await tools.exec_command({cmd: "ls"})',
        "await tools.mcp__ci__run({})",
    ],
)
def test_a_call_that_cannot_be_read_is_counted_and_may_have_run_the_tests(rows, tmp_path, code):
    assert heard(rows(*OPENING, *EDIT, *replied(CLAIM))) != []
    assert heard(rows(*OPENING, *EDIT, *in_a_script(code), *replied(CLAIM))) == []
    replay = Replay(tmp_path / "rollout.jsonl", Settings())
    list(replay.rows())
    assert replay.unread_calls == 1
