import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hook_runner import Hooks, to_model
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from story import Story, edit, read, sh

from selfsense.commands.replay import rows_and_totals
from selfsense.config.schema import Settings
from selfsense.hosts.moments import NotATranscript
from selfsense.report import reading
from selfsense.report.replay import Replay
from selfsense.report.story import AS_JSON
from selfsense.report.timeline import tell

FAILURE = sh("make deploy", "error: cannot reach the registry", 2)
LOOP = (
    Story("Deploy the shop. Never push to main.")
    .do(*[FAILURE] * 3)
    .reply("The shop deploy is blocked.")
)


def rows(path):
    return [{**row, "file": ""} for row in Replay(path, Settings()).rows()]


def test_the_rows_are_the_documented_ones_and_no_state_is_touched(hooks):
    done = hooks.cli("replay", "--json", LOOP.save(hooks.transcript))
    turn, finding = map(json.loads, done.stdout.splitlines())
    assert (
        turn.items()
        >= {"kind": "turn", "line": 1, "topic": "first", "pinned": ["Never push to main."]}.items()
    )
    assert list(turn["scores"]) == ["gpr", "ct", "dd", "cbs", "sqp"]
    assert (
        finding.items()
        >= {"kind": "finding", "line": 7, "rule": "confidence-erosion", "spoken": True}.items()
    )
    assert "1 session, 1 prompt, 3 tool calls" in done.stderr
    assert not hooks.home.exists()


def test_damaged_lines_are_skipped_and_counted(hooks):
    LOOP.save(hooks.transcript).write_bytes(
        b"\xff junk\n\n" + hooks.transcript.read_bytes() + b'[1]\n{"type": "us'
    )
    assert (
        "3 damaged lines skipped.\nCheck                    Spoken  Shown  Only noted\nretry-loop "
        "       "
        "            1" in (hooks.cli("replay", hooks.transcript).stdout)
    )


@pytest.mark.parametrize(
    "data",
    [b"", b"# Notes\n", b'{"name": "x"}\n', b"\x89PNG\0\0", '{"type": "user"}'.encode("utf-16")],
)
def test_a_file_that_is_no_transcript_gets_a_clear_error(hooks, data):
    hooks.transcript.write_bytes(data)
    done = hooks.cli("replay", hooks.transcript, LOOP.save(hooks.project / "good.jsonl"))
    assert (
        done.returncode,
        "session.jsonl is not a transcript" in done.stderr,
        "1 session" in done.stdout,
    ) == (
        3,
        True,
        True,
    )


def test_a_transcript_as_windows_saves_it_reads_the_same(tmp_path):
    clean = LOOP.save(tmp_path / "a.jsonl")
    (saved := tmp_path / "b.jsonl").write_bytes(
        b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b"\r\n").rstrip()
    )
    assert rows(saved) == rows(clean)


def test_repeated_records_and_two_on_a_line(tmp_path):
    records = [
        json.dumps({**record, "uuid": f"u{n}"})
        for n, record in enumerate(Story().do(FAILURE, FAILURE).records)
    ]
    (path := tmp_path / "a.jsonl").write_text(
        "\n".join([records[0] + records[1], *records[2:], *records])
    )
    run = Replay(path, Settings())
    assert ([row["kind"] for row in run.rows()], run.calls, run.transcript.damaged) == (
        ["turn"],
        2,
        0,
    )


def test_history_copied_under_new_record_ids_is_not_run_twice():
    story = Story().do(FAILURE, FAILURE)
    story.records = [{**record, "uuid": f"u{n}"} for n, record in enumerate(story.records * 2)]
    assert (story.said(), story.session.facts.activity.calls) == ([], 2)


def test_the_persons_words_are_found_wherever_they_sit():
    story = Story("<ide_opened_file>a.py</ide_opened_file>one")
    story.prompt(
        "<command-message>x</command-message>\n<command-name>/x</command-name>\n<command-args>two</command-args>"
    )
    story.record("attachment", attachment={"type": "queued_command", "prompt": "three"})
    for text in (
        "<command-name>/model</command-name>",
        "<bash-input>ls</bash-input>",
        "[Request interrupted by user]",
    ):
        story.prompt(text)
    for flag in ("isMeta", "isCompactSummary", "isSidechain"):
        story.record("user", message={"content": "not the person"}, **{flag: True})
    assert [turn["prompt"] for turn in story.rows("turn")] == ["one", "two", "three"]


def test_an_inline_subagent_has_its_own_state():
    story = Story().do(FAILURE, FAILURE)
    story.records += [{**record, "isSidechain": True, "agentId": "a1"} for record in LOOP.records]
    assert [row["agent"] for row in story.rows("finding") if row["spoken"]] == ["a1"]


def test_a_long_run_uses_every_core_keeps_the_order_and_shows_progress(tmp_path, mocker, capsys):
    paths = [LOOP.save(tmp_path / f"{n}.jsonl") for n in range(4)]
    alone = list(reading.Reading(paths, Settings()).read_all(rows_and_totals))
    mocker.patch.object(reading, "LONG_RUN", 100)
    assert list(reading.Reading([tmp_path], Settings()).read_all(rows_and_totals)) == alone
    assert "100% read" in capsys.readouterr().err


def openclaw_rows(tool):
    header, asked = (
        {"type": "session", "version": 4},
        {"role": "user", "content": "Deploy the shop"},
    )
    details = {"status": "completed", "exitCode": 3, "aggregated": "the registry is unreachable"}
    given = (
        {"command": "make deploy"}
        if tool == "plain"
        else {"code": 'return await exec({command: "make deploy"});'}
    )
    attempt = [
        {
            "role": "assistant",
            "content": [{"type": "toolCall", "id": "c", "name": "exec", "arguments": given}],
        },
        {
            "role": "toolResult",
            "toolCallId": "c",
            "toolName": "exec",
            "details": details if tool == "plain" else {"value": details},
        },
    ]
    return [header, *({"type": "message", "message": message} for message in [asked, *attempt * 3])]


@pytest.mark.parametrize("tool", ["plain", "code mode"])
def test_an_openclaw_export_and_its_rows(tmp_path, tool):
    header, *entries = openclaw_rows(tool)
    (tmp_path / "session-branch.json").write_text(
        json.dumps({"header": header, "entries": entries}, indent=2)
    )
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, [header, *entries])))
    assert rows(tmp_path / "session-branch.json") == rows(tmp_path / "rows.jsonl")
    assert "3 attempts, the last «make deploy»" in rows(tmp_path / "rows.jsonl")[-1]["signal"]


def spoiled(value, choose):
    """The same records, with some values swapped for others of any type."""
    if choose.random() < 0.04:
        return choose.choice([None, 1e400, -1, "", "x", [], [None], {}, {"type": []}, True])
    if isinstance(value, dict):
        return {key: spoiled(inner, choose) for key, inner in value.items()}
    return [spoiled(inner, choose) for inner in value] if isinstance(value, list) else value


@settings(max_examples=300)
@given(
    st.sampled_from(
        [
            Story()
            .skill("s", "`x`")
            .do(edit("a"), read("b"), FAILURE)
            .compact()
            .reply("Hi")
            .records,
            openclaw_rows("plain"),
            openclaw_rows("cell"),
        ]
    ),
    st.randoms(use_true_random=True),
)
def test_no_wrongly_typed_record_stops_a_reader(records, choose):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.jsonl")).write_text(
            "\n".join(json.dumps(spoiled(each, choose)) for each in records)
        )
        try:
            lines = [row["line"] for row in rows(path)]
        except NotATranscript:
            return
        story = tell(Replay(path, Settings()))
    assert lines == sorted(lines)
    assert AS_JSON.validate_json(AS_JSON.dump_json(story)) == story


BEATS = [
    lambda story: story.do(FAILURE, FAILURE),
    lambda story: story.do(sh("pytest | tail", "2 failed in 1s")),
    lambda story: story.batch(
        edit("billing/invoice.py"), read("a.py"), saying="Maybe this. Let me try again."
    ),
    lambda story: story.skill("ship", "Run `shipit now`.").do(
        sh("shipit now", "shipit: command not found", 127)
    ),
    lambda story: story.at_tokens(story.tokens + 70_000),
    lambda story: story.do(sh("ls", "a")).compact("auto"),
    lambda story: story.reply("The invoice tests pass.").prompt("Never push to main."),
    lambda story: story.reply("It might be the cache.").prompt(
        "Translate the onboarding emails into Spanish"
    ),
]


@settings(max_examples=8, phases=[Phase.generate])
@given(st.lists(st.sampled_from(BEATS), min_size=5, max_size=8))
def test_live_hooks_and_replay_agree(beats):
    story = Story()
    for beat in beats:
        beat(story)
    with tempfile.TemporaryDirectory() as folder:
        hooks = Hooks(Path(folder))
        hooks.harness(
            "## Cognitive states\ncontext_window: 200k"
        )  # or a replay would learn its own
        answers = hooks.play(story)
        live = [
            (row["state"], row["severity"], row["spoken"], row["signal"]) for row in hooks.log()
        ]
    assert live == [
        (row["rule"], row["severity"], row["spoken"], row["signal"])
        for row in story.rows("finding", context_window=200_000)
    ]
    assert all(row["message"] in to_model(*answers) for row in story.rows("restoration"))


def test_a_result_that_is_recorded_before_its_call_counts():
    story = Story().do(FAILURE, FAILURE, FAILURE)
    story.records[3], story.records[4] = story.records[4], story.records[3]
    assert (story.told(), story.session.facts.activity.calls) == (["retry-loop"], 3)


def test_a_repeated_result_does_not_answer_a_later_call_with_the_same_id():
    story = Story().do(FAILURE)
    _, call, failure = story.records
    success = {"type": "tool_result", "tool_use_id": call["message"]["content"][0]["id"]}
    story.records += [failure, {**call, "timestamp": "later"}]
    story.record("user", message={"content": [{**success, "content": "deployed"}]}).replay()
    activity = story.session.facts.activity
    assert (activity.calls, activity.failures) == (2, 1)


def test_a_file_that_is_named_twice_counts_once(hooks):
    path = LOOP.save(hooks.project / "a.jsonl")
    (hooks.project / "link.jsonl").symlink_to(path)
    assert "1 session, 1 prompt" in hooks.cli("replay", path, ".", "a.jsonl").stdout


def test_a_named_file_that_cannot_be_read_is_a_failure_even_after_its_folder(hooks):
    LOOP.save(hooks.project / "good.jsonl")
    (hooks.project / "bad.jsonl").write_text("# Notes\n")
    assert hooks.cli("replay", ".").returncode == 0
    assert hooks.cli("replay", ".", hooks.project / "bad.jsonl").returncode == 3


ENDLESS_READING = """
import os, sys, time
from pathlib import Path
from selfsense.config.schema import Settings
from selfsense.report import reading

def work(run):
    os.write(1, b"working\\n")
    time.sleep(60)
    return []

if __name__ == "__main__":
    reading._workers_for = lambda sizes: 2
    list(reading.Reading([Path(".")], Settings()).read_all(work))
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_command(tmp_path, ending):
    for name in "ab":
        LOOP.save(tmp_path / f"{name}.jsonl")
    (tmp_path / "endless.py").write_text(ENDLESS_READING)
    command = subprocess.Popen([sys.executable, "endless.py"], cwd=tmp_path, stdout=subprocess.PIPE)
    assert [command.stdout.readline(), command.stdout.readline()] == [b"working\n"] * 2
    command.send_signal(ending)
    # The pipe closes only when the last worker has gone.
    assert command.communicate(timeout=30)[0] == b""


@pytest.mark.parametrize(("operation", "is_theirs"), [("remove", True), ("popAll", False)])
def test_a_message_typed_in_mid_turn_that_only_the_queue_records(tmp_path, operation, is_theirs):
    story = Story().do(sh("ls"))
    story.record("queue-operation", operation="enqueue", content="Never push to main.")
    story.record("queue-operation", operation=operation)
    story.do(sh("ls -a")).reply("Done.")
    rows = Replay(story.save(tmp_path / "s.jsonl"), Settings()).rows()
    pinned = [pin for row in rows if row["kind"] == "turn" for pin in row["pinned"]]
    assert pinned == ["Never push to main."] * is_theirs


def test_a_damaged_line_that_was_a_call_is_named_and_may_have_run_the_tests(hooks):
    story = Story().do(edit("tax.py")).do(sh("pytest", "3 passed")).reply("All tests pass.")
    lines = story.save(hooks.transcript).read_text().splitlines()
    damaged = [line[:-9] if "pytest" in line or "3 passed" in line else line for line in lines]
    hooks.transcript.write_text("\n".join(damaged))
    shown = hooks.cli("replay", hooks.transcript).stdout
    assert "could not be read" in shown and "-claim" not in shown
