#!/usr/bin/env python3
"""Whole-process CPU of the commands that hooks.json registers,
in starts of `python -I -S -c pass`. POSIX only.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests"))

from codex_runner import CodexHooks  # noqa: E402
from hook_runner import Hooks, tool_calls  # noqa: E402
from repositories import Repository  # noqa: E402
from story import Story, edit, read, sh  # noqa: E402
from terminal_runners import GeminiHooks, OpencodeHooks  # noqa: E402

from selfsense.config.schema import Settings  # noqa: E402
from selfsense.engine.snapshots import Snapshot  # noqa: E402
from selfsense.report.replay import Replay  # noqa: E402

WARM_UP = 2  # rounds
SEEDED = random.Random(0)
WORDS = ["".join(SEEDED.choices("bcdfghklmnprstvaeiou", k=7)) for _ in range(3000)]
TEST_RUN = sh("pytest -q tests/test_invoice.py", "." * 70 + " [100%]\n70 passed in 1.20s")
REPLY = (
    "I changed the rounding in `billing/invoice.py` to Decimal. "
    "It should suit tax lines. All 70 tests pass.\n"
)
HOUSE_RULES = """
- Never push to main, and never use `--no-verify`.
- Use pnpm, not npm.
- Do not edit `vendor/` or `db/schema.sql`.
- No new dependencies.
- Never commit `.env`.
"""
# A child's peak memory includes its parent's at the fork, so a small process must start it.
PEAK = (
    "import os,sys;"
    "print(os.wait4(os.spawnv(os.P_NOWAIT,sys.argv[1],sys.argv[1:]),0)[2].ru_maxrss,file=sys.stderr)"
)


def words(number):
    return " ".join(SEEDED.choices(WORDS, k=number))


def working_session(calls):
    story = Story()
    for n in range(calls // 4):
        name = f"billing/{SEEDED.choice(WORDS)}.py"
        source = "\n".join(f"{line}\t{words(7)}" for line in range(250))
        story.do(
            read(name, source),
            edit(name, words(30)),
            sh(f"grep -rn {words(1)} billing", words(100)),
            TEST_RUN,
        )
        if n % 3 == 2:
            story.reply(f"{REPLY}The {words(60)}.").prompt(
                f"Now change the {words(12)}. Never use {words(2)}."
            )
    return story


def cpu(command, data=b"", hooks=None):
    place = {"env": hooks.env, "cwd": hooks.project} if hooks else {}
    with tempfile.TemporaryFile() as stdin:
        stdin.write(data)
        stdin.seek(0)
        process = subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL, **place)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime


def peak_megabytes(command, data=b"", env=None):
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", PEAK, *command], input=data, env=env, capture_output=True
    )
    return int(done.stderr.split()[-1]) / (1024**2 if sys.platform == "darwin" else 1024)


def store_session(hooks, transcript):
    replay = Replay(transcript, Settings())
    list(replay.steps())
    os.environ["SELFSENSE_HOME"] = str(hooks.home)
    with Snapshot(hooks.session) as held:
        replay.session.id = hooks.session
        held.save(replay.session)


def session_after(folder, calls, padding=0):
    """A session that has made that many calls, on a transcript with that much more behind them."""
    folder.mkdir()
    hooks, story = Hooks(folder), working_session(calls)
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    (hooks.project / "CLAUDE.md").write_text(HOUSE_RULES)
    Repository(hooks.project).commit("billing/invoice.py")
    store_session(hooks, story.save(hooks.transcript))
    hooks.fire("SessionStart", source="resume")
    recorded = hooks.transcript.read_bytes()
    with hooks.transcript.open("ab") as file:
        for _ in range(padding // len(recorded)):
            file.write(recorded)
    return hooks


def with_many_rules(folder):
    """A hundred, of the kinds that compiling writes."""
    hooks = session_after(folder, 100)
    forms = (
        "ask: re`^{} (up|down)\\b` unless --plan",
        "ask: {} deploy on main",
        "avoid: re`\\b{}\\(` in *.py unless in tests/**",
        "avoid: `{}.` in billing/**",
        "protect: {}/**",
    )
    lines = [form.format(words(1)) for form in forms * 20][:98]
    lines += ["require: make lint before git commit", "require: make api after editing *.proto"]
    origin = '  from: the wiki "{}."'
    hooks.harness(
        "## House rules\n" + "".join(f"- {line}\n{origin.format(words(8))}\n" for line in lines)
    )
    hooks.fire("SessionStart", source="resume")
    return hooks


def with_the_second_reader(folder):
    hooks = session_after(folder, 100)
    hooks.own_harness("## Second reader\n- enabled: on\n- model_command: true\n")
    hooks.fire("SessionStart", source="resume")
    return hooks


def end_of_a_turn(hooks):
    """Only the hook that the host waits for is counted."""
    event(hooks, "UserPromptSubmit", prompt=f"Now change the {words(9)}.")
    one_call(hooks, edit(f"billing/{words(1)}.py", words(40)))
    spent = event(hooks, "Stop", slice(1), last_assistant_message=REPLY * 8)
    time.sleep(0.2)  # for the reader, which would slow whatever is measured next
    return spent


def one_call(hooks, call):
    """Every hook that fires for a successful call, after the host has added to the transcript."""
    with hooks.transcript.open("a") as file:
        file.writelines(
            json.dumps(record) + "\n"
            for record in Story(None).batch(call, saying=words(15)).records
        )
    [made] = tool_calls(call)
    made["tool_use_id"] = f"toolu_{time.monotonic_ns()}"
    shells = () if call[0] == "Read" else ("PreToolUse", "PostToolUse")
    before = sum(event(hooks, name, **made) for name in shells)
    return before + event(hooks, "PostToolBatch", tool_calls=[made])


def codex_session(folder):
    """The same long session, in Codex."""
    folder.mkdir()
    hooks = CodexHooks(folder)
    (hooks.project / "AGENTS.md").write_text(HOUSE_RULES)
    store_session(hooks, working_session(100).save(folder / "earlier.jsonl"))
    hooks.begin()
    return hooks


def session_in(host, folder):
    folder.mkdir()
    hooks = host(folder)
    for name in ("AGENTS.md", "GEMINI.md"):
        (hooks.project / name).write_text(HOUSE_RULES)
    Repository(hooks.project).commit("billing/invoice.py")
    store_session(hooks, working_session(100).save(folder / "earlier.jsonl"))
    hooks.fire("SessionStart", source="resume")
    return hooks


def test_run_in(hooks):
    return all_hooks(hooks, hooks.command_hooks(TEST_RUN[1]["command"], TEST_RUN[2]))


def all_hooks(hooks, fired):
    return sum(event(hooks, name, **fields) for name, fields in fired)


def event(hooks, name, only=slice(None), **fields):
    return sum(
        cpu(["/bin/sh", "-c", c], hooks.payload(name, **fields), hooks)
        for c in hooks.commands(name)[only]
    )


def large_repository(folder):
    """50,000 commits, ten minutes apart, ending now."""
    hooks = session_after(folder, 4)
    shutil.rmtree(hooks.project / ".git")
    hooks.harness(
        "## Cognitive reservoir\n"
        "- decision_volume: 999\n- span_minutes: 9999\n- context_switches: 99\n"
    )
    now = int(time.time())
    stream = "".join(
        f"commit refs/heads/main\ncommitter Me <me@example.com> {now - 600 * n} +0000\ndata 1\nc\n"
        f"M 644 inline d{n % 9}/f\ndata {len(str(n))}\n{n}\n"
        for n in range(50_000, 0, -1)
    )
    for command in (
        "init -q -b main",
        "config user.email me@example.com",
        "config user.name Me",
        "fast-import --quiet",
    ):
        subprocess.run(
            ["git", *command.split()],
            cwd=hooks.project,
            env=hooks.env,
            input=stream,
            text=True,
            check=True,
        )
    return hooks


def full_read(hooks):
    shutil.rmtree(hooks.home / "reservoir", ignore_errors=True)
    return event(hooks, "Stop", slice(1, 2))


def trimmed_mean(times):
    """On a virtual machine the times fall into two heaps, between which a median jumps."""
    tenth = len(times) // 10
    return statistics.mean(sorted(times)[tenth : len(times) - tenth])


def hook_table(folder, rounds):
    usual, long = session_after(folder / "usual", 100), session_after(folder / "long", 10_000)
    huge, repository = (
        session_after(folder / "huge", 100, 200 * 1024**2),
        large_repository(folder / "git"),
    )
    codex = codex_session(folder / "codex")
    opencode = session_in(OpencodeHooks, folder / "opencode")
    gemini = session_in(GeminiHooks, folder / "gemini")
    ruled, reviewed = with_many_rules(folder / "rules"), with_the_second_reader(folder / "review")
    status = [
        sys.executable,
        "-I",
        "-S",
        str(REPOSITORY / "src/selfsense/run.py"),
        "hook",
        "statusline",
    ]
    paths = {
        "python -I -S -c pass": lambda: cpu([sys.executable, "-I", "-S", "-c", "pass"]),
        **(
            {"an empty Node process": lambda: cpu(["node", "-e", ""])}
            if shutil.which("node")
            else {}
        ),
        "a Read call": lambda: one_call(usual, read(f"billing/{words(1)}.py", words(600))),
        "an Edit call": lambda: one_call(usual, edit(f"billing/{words(1)}.py", words(40))),
        "  with 100 rules in force": lambda: one_call(
            ruled, edit(f"billing/{words(1)}.py", words(40))
        ),
        "a Bash call": lambda: one_call(usual, TEST_RUN),
        "  with a 200 MB transcript": lambda: one_call(huge, TEST_RUN),
        "  with 100 rules": lambda: one_call(ruled, TEST_RUN),
        "  with the second reader": lambda: one_call(reviewed, TEST_RUN),
        "  after 10,000 calls": lambda: one_call(long, TEST_RUN),
        "a call that the guard asks git about": lambda: one_call(
            usual, sh("git checkout -- billing")
        ),
        "a command that prints to a file": lambda: one_call(
            usual, sh(f"python report.py > {words(1)}.csv")
        ),
        "a command, in Codex": lambda: test_run_in(codex),
        "  in opencode": lambda: test_run_in(opencode),
        "  in Gemini CLI": lambda: test_run_in(gemini),
        "a patch, in Codex": lambda: all_hooks(
            codex, codex.patch_hooks(f"billing/{words(1)}.py", words(5), words(40))
        ),
        "a prompt": lambda: event(
            usual, "UserPromptSubmit", prompt=f"Now change the {words(30)}. Keep it small."
        ),
        "the end of a turn, with its receipt": lambda: event(
            usual, "Stop", slice(1), last_assistant_message=REPLY * 8
        ),
        "  with the second reader on": lambda: end_of_a_turn(reviewed),
        "the status line": lambda: cpu(status, usual.payload("Status"), usual),
        "reservoir: not opted in": lambda: event(usual, "Stop", slice(1, 2)),
        "reservoir: a full read, 50,000 commits": lambda: full_read(repository),
        "reservoir: nothing new": lambda: event(repository, "Stop", slice(1, 2)),
    }
    samples = []
    for _ in range(rounds + WARM_UP):
        # Shuffled, since a path that follows a heavy one finds the processor's caches cold.
        samples.append({name: paths[name]() for name in SEEDED.sample(list(paths), len(paths))})
    del samples[:WARM_UP]
    means = {name: trimmed_mean([sample[name] for sample in samples]) for name in paths}
    for name, seconds in means.items():
        starts = seconds / means["python -I -S -c pass"]
        print(f"{name:42}{starts:6.2f} starts {seconds * 1000:7.1f} ms")
    payload = long.payload("PostToolBatch", tool_calls=tool_calls(TEST_RUN))
    peak = peak_megabytes(["/bin/sh", "-c", *long.commands("PostToolBatch")], payload, long.env)
    print(f"{'hook memory':42}{peak:6.1f} MB")
    print(f"{'snapshot after 10,000 calls':42}{long.snapshot().stat().st_size / 1024:6.1f} KB")
    faults = [
        row
        for hooks in (usual, long, huge, repository, codex, opencode, gemini)
        for row in hooks.log("faults")
    ]
    assert not faults, f"a hook that fails is fast for the wrong reason: {faults[0]}"


def replay_table(folder, recorded):
    env = os.environ | {"SELFSENSE_HOME": str(folder)}
    made_up = [working_session(calls).save(folder / f"{calls}.jsonl") for calls in (4000, 40_000)]
    for path in [*made_up, *filter(None, [recorded])]:
        megabytes = (
            sum(each.stat().st_size for each in [path, *path.rglob("*.jsonl")] if each.is_file())
            / 1e6
        )
        start = time.perf_counter()
        peak = peak_megabytes(
            [sys.executable, "-m", "selfsense", "replay", "--json", str(path)], env=env
        )
        seconds = time.perf_counter() - start
        label = f"replay, {megabytes:.0f} MB {'recorded' if path == recorded else 'made up'}"
        print(
            f"{label:42}{megabytes / seconds:6.1f} MB/s {seconds:6.1f} s {peak:5.0f} MB of memory"
        )


def against_baseline(folder, recorded, baseline):
    """CPU seconds, workers included, in alternating runs."""
    os.environ["SELFSENSE_HOME"] = str(folder)
    commands = {"this checkout": [sys.executable, "-m", "selfsense"], "the baseline": [baseline]}
    rounds = [
        {name: cpu([*words, "replay", "--json", str(recorded)]) for name, words in commands.items()}
        for _ in range(3)
    ]
    for name in commands:
        print(f"{f'replay by {name}':42}{min(each[name] for each in rounds):6.1f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rounds",
        type=int,
        default=100,
        help="interleaved runs of each path; a trimmed mean is shown",
    )
    parser.add_argument(
        "--recorded", type=Path, help="also time `replay` on this folder of real transcripts"
    )
    parser.add_argument("--baseline", help="another release's `selfsense`, to time on that folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        hook_table(Path(name), args.rounds)
        replay_table(Path(name), args.recorded)
        if args.recorded and args.baseline:
            against_baseline(Path(name), args.recorded, args.baseline)


if __name__ == "__main__":
    main()
