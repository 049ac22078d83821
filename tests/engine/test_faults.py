"""Through the registered commands: exit 0, valid output or none, and the next event works."""

import json
import os
import resource
import signal
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hook_runner import HOOKS, to_model, tool_calls
from story import Story, edit, sh

from selfsense.base import files
from selfsense.base.processes import NoAnswer, run

FAILURE = sh("make deploy", "error: cannot reach the registry", 2)
WRONG = [None, 7, [[]], {"a": {}}, "text"]
FIELDS = (
    "prompt",
    "tool_calls",
    "tool_input",
    "last_assistant_message",
    "context_window",
    "transcript_path",
    "cwd",
)


def calls_counted(hooks):
    return hooks.json("check", "--session", hooks.session)["tool_calls"]


def still_works(hooks):
    return "Confidence Erosion" in to_model(*[hooks.batch(FAILURE) for _ in range(3)])


@pytest.mark.parametrize(
    "data",
    [b"", b'{"session_id": "s1", "tool_ca', b"\xff\xfe\x00", b"[" * 200_000, b"[1]", b"{}"],
    ids=range(6),
)
def test_a_payload_that_cannot_be_read(hooks, data):
    assert [hooks.send(event, data) for event in HOOKS] == [{}] * len(HOOKS)
    assert still_works(hooks)
    assert "faults in `tools`, the last at" in hooks.cli("doctor").stdout


@pytest.mark.parametrize("share_sent", [0, 0.5, 1])
def test_a_host_that_is_closed_while_a_hook_runs_is_no_fault(hooks, share_sent):
    hooks.batch(FAILURE)
    hooks.batch(FAILURE)  # so the next failure is answered
    payload = hooks.payload("PostToolBatch", tool_calls=tool_calls(FAILURE))
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as unread:
        done = subprocess.run(
            ["/bin/sh", "-c", *hooks.commands("PostToolBatch")],
            input=payload[: int(len(payload) * share_sent)],
            stdout=unread,
            env=hooks.env,
            cwd=hooks.project,
        )
    assert (done.returncode, hooks.log("faults")) == (0, [])


@pytest.mark.parametrize("value", WRONG, ids=map(str, WRONG))
def test_fields_of_the_wrong_type_are_passed_over(hooks, value):
    assert [hooks.fire(event, **dict.fromkeys(FIELDS, value)) for event in HOOKS] == [{}] * len(
        HOOKS
    )
    names = ("Bash", "Read", "Edit", "Grep", "TaskOutput", "Skill", value)
    hooks.fire(
        "PostToolBatch",
        tool_calls=[{"tool_name": n, "tool_input": value, "tool_response": value} for n in names],
    )
    assert (hooks.log("faults"), still_works(hooks)) == ([], True)


def test_bytes_that_are_not_utf8_and_lone_surrogates_still_count(hooks):
    data = hooks.payload(
        "PostToolBatch", tool_calls=tool_calls(sh("make \ud800", "error: bad BYTES here", 1))
    )
    assert "Confidence Erosion" in to_model(
        *[hooks.send("PostToolBatch", data.replace(b"BYTES", b"\xe9\xff")) for _ in range(3)]
    )


def test_a_20_mb_result_and_a_2_mb_reply_are_read_at_their_ends(hooks):
    hooks.batch(sh("pytest | cat", "collecting\n" * 2_000_000 + "3 failed in 9s"))
    assert "«3 failed in 9s»" in to_model(
        hooks.fire("Stop", last_assistant_message="Some words. " * 170_000 + "All tests pass.")
    )
    assert hooks.snapshot().stat().st_size < 20_000


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "a ",
        "a;",
        "`",
        "'\\",
        "<system-reminder>",
        "never ",
        "tests ",
        "$(",
        "key=",
        "a/b.py ",
        "é.",
        "push ",
    ],
)
def test_text_built_to_make_a_pattern_backtrack(hooks, unit):
    text = unit * (200_000 // len(unit))
    hooks.play(
        Story(text).do(sh(text, text, 1), sh(text[:15_000], text), edit(text, text)).reply(text)
    )
    assert (hooks.log("faults"), calls_counted(hooks)) == ([], 3)


@pytest.mark.parametrize(
    "identity", ["../../escape", "/etc/passwd", "a\0b", "x" * 5000, "CON"], ids=range(5)
)
def test_a_session_id_is_never_a_path(hooks, tmp_path, identity):
    hooks.session = identity
    hooks.batch(FAILURE, agent_id=identity)
    assert still_works(hooks)
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {
        hooks.home,
        hooks.home / "sessions",
    }


@pytest.mark.parametrize(
    "damage",
    [
        "",
        '{"version": 1, "goal": "cut',
        "[]",
        '{"version": 1, "calls": "9"}',
        '{"version": 1, "streaks": [7]}',
    ],
)
def test_damaged_state_is_set_aside(hooks, damage):
    hooks.batch(sh("ls"))
    hooks.snapshot().write_text(damage)
    assert still_works(hooks)
    assert hooks.snapshot().with_suffix(".damaged").read_text() == damage
    assert "state was damaged" in hooks.cli("doctor").stdout


def test_a_fault_in_one_check_costs_only_its_finding(hooks):
    hooks.play(Story("Deploy the shop. Never push to main.").skill("s", "`x`").do(sh("ls", "a")))
    stored = json.loads(hooks.snapshot().read_text())
    stored["facts"]["skills"]["loaded"][0]["code"] = [None]
    hooks.snapshot().write_text(json.dumps(stored))
    hooks.batch(sh("oldtool", "oldtool: command not found", 127))
    assert still_works(hooks)
    assert hooks.json("pins")["pins"] == [{"text": "Never push to main.", "saved": False}]
    doctor = hooks.cli("doctor").stdout
    assert "faults in `check stale-skill`" in doctor
    assert "(skill_staleness.py:" in doctor


def test_state_from_a_newer_version_is_left_whole(hooks):
    hooks.batch(sh("ls"))
    (path := hooks.snapshot()).write_text(newer := '{"version": 99, "pins": "a new shape"}')
    assert (still_works(hooks), path.read_text()) == (True, newer)
    assert "newer selfsense" in hooks.cli("doctor").stdout


def test_a_home_that_cannot_be_written(hooks):
    hooks.home.write_text("a file where the folder should be stops root too")
    assert hooks.play(Story().do(*[FAILURE] * 3).reply("Done.")) == []
    assert "cannot be written" in hooks.cli("doctor").stdout
    hooks.home.unlink()
    assert still_works(hooks)


def test_a_full_disk_leaves_the_last_state_whole(hooks):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    hooks.play(Story().do(FAILURE, FAILURE))
    command, data = (
        ["/bin/sh", "-c", *hooks.commands("PostToolBatch")],
        hooks.payload("PostToolBatch", tool_calls=tool_calls(FAILURE)),
    )
    done = subprocess.run(
        command, input=data, env=hooks.env, capture_output=True, preexec_fn=fill_the_disk
    )
    assert (done.returncode, done.stdout, calls_counted(hooks)) == (0, b"", 2)
    assert "File too large" in hooks.cli("doctor").stdout
    assert "Confidence Erosion" in to_model(hooks.batch(FAILURE))


def test_an_event_that_meets_a_held_lock_is_not_lost(hooks):
    hooks.batch(FAILURE)
    with hooks.lock_held():
        assert (hooks.batch(FAILURE), calls_counted(hooks)) == ({}, 2)
    assert "3 attempts" in to_model(hooks.batch(FAILURE))
    assert calls_counted(hooks) == 3
    assert "lock was held" in hooks.cli("doctor").stdout


def test_hooks_that_run_at_once_are_all_counted(hooks):
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda _: hooks.batch(FAILURE), range(32)))
    assert calls_counted(hooks) == 32
    assert [to_model(*answers).count(f"Severity: {level}") for level in ("medium", "high")] == [
        1,
        1,
    ]


def test_32_hooks_with_half_of_them_killed(hooks):
    def run(number):
        command = ["/bin/sh", "-c", *hooks.commands("PostToolBatch")]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, env=hooks.env, start_new_session=True
        ) as process:
            process.stdin.write(
                hooks.payload("PostToolBatch", tool_calls=tool_calls(sh(f"echo {number}")))
            )
            process.stdin.close()
            if number % 2:
                time.sleep(number / 50)
                os.killpg(process.pid, signal.SIGKILL)
        return process.returncode == 0

    with ThreadPoolExecutor(32) as pool:
        acknowledged = sum(pool.map(run, range(32)))
    assert 16 <= acknowledged <= calls_counted(hooks) <= 32
    assert still_works(hooks)
    assert [row for row in hooks.log("faults") if row["where"] != "lock"] == []


def test_the_snapshot_stays_bounded_and_private(hooks):
    story = Story()
    for n in range(40):
        words = " ".join(f"{a}{b}{chr(97 + n % 26)}ёж" for a in "абвгдежз" for b in "клмнопрст")
        story.prompt(f"Never use {n} {words[:250]}. {words}").skill(
            f"s{n}", f"`{words[:130]}`\n" * 300
        )
        story.do(
            *[sh(f"t{n}{k} {words}", f"t{n}{k}: command not found {words}", 1) for k in range(3)],
            sh(f"u {words}", "ok"),
        )
        story.reply(
            "".join(
                f"The file {n} {k} of the {words[k * 9 :][:9]} is in this folder with the others. "
                for k in range(60)
            )
        )
    story.replay()
    assert len(files.to_json(story.session)) < 128 * 1024
    hooks.play(Story().do(*[FAILURE] * 3))
    assert {stat.S_IMODE(path.stat().st_mode) for path in (hooks.home, *hooks.home.rglob("*"))} == {
        0o600,
        0o700,
    }


def test_idle_sessions_expire_at_start_up(hooks):
    hooks.batch(sh("ls"))
    for path in (hooks.home / "sessions").iterdir():
        os.utime(path, (0, 0))
    hooks.session = "s2"
    hooks.fire("SessionStart", source="startup")
    assert {path.name[:2] for path in (hooks.home / "sessions").iterdir()} == {"s2"}


def test_a_program_that_fails_is_told_from_one_that_is_missing_or_hangs():
    finished = run(["sh", "-c", "echo $SIZE; echo noise >&2"], {"SIZE": "7"}, 30)
    assert (finished.failed, finished.output, finished.complaint) == (False, b"7\n", b"noise\n")
    assert len(run(["head", "-c", "300000", "/dev/zero"], {}, 30).output) == 300_000
    assert run(["false"], {}, 30).failed
    for words in (["no-such-program"], ["sleep", "600"], ["yes"]):
        with pytest.raises(NoAnswer):
            run(words, {}, 0.2)


def test_a_run_that_could_not_be_saved_may_have_made_a_claim_true(hooks):
    hooks.play(Story().do(sh("pytest", "1 failed in 0.1s", 1)))
    hooks.snapshot().with_suffix(".tmp").write_text('{"version":3,"id')
    assert not to_model(hooks.fire("Stop", last_assistant_message="All tests pass."))


def test_a_run_in_a_batch_that_is_too_long_to_read_may_have_made_a_claim_true(hooks):
    hooks.play(Story().do(sh("pytest", "1 failed in 0.1s", 1)))
    hooks.batch(sh("pytest", "1 passed in 0.1s"), *[sh(f"ls {n}", f"a{n}") for n in range(200)])
    assert "false-claim" not in str(hooks.fire("Stop", last_assistant_message="All tests pass."))
