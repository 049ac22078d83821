#!/usr/bin/env python3
"""What the looks at the working tree cost, in repositories of several sizes. POSIX only.

The method is that of speed.py: whole-process CPU, in starts of `python -I -S -c pass`.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from speed import (
    REPLY,
    TEST_RUN,
    WARM_UP,
    Repository,
    cpu,
    event,
    peak_megabytes,
    read,
    session_after,
    sh,
    tool_calls,
    trimmed_mean,
    words,
)

SIZES = ((500, 0), (5_000, 0), (50_000, 0), (5_000, 10_000), (50_000, 10_000))
THEIR_FILES = 5
BARE_START = [sys.executable, "-I", "-S", "-c", "pass"]
TABLE_ROWS = (3_500, 7_000, 14_000, 28_000)


def source():
    return "".join(f"{words(1)} = {words(1)!r}\n" for _ in range(40))


def project(folder, tracked, untracked):
    hooks = session_after(folder, 100)
    for prefix, number in (("src", tracked), ("samples", untracked)):
        text = source()
        for n in range(number):
            path = hooks.project / f"{prefix}/part{n // 50}/module_{n}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{text}# {prefix} {n}\n")
        if prefix == "src":
            repository = Repository(hooks.project)
            repository.git("config", "gc.auto", "0")
            repository.git("add", "-A")
            repository.git("commit", "-m", "Add the source")
            # As in a fresh clone, the files are as new as the index.
            shutil.rmtree(hooks.project / "src")
            repository.git("checkout", "--", "src")
    for n in range(THEIR_FILES):
        (hooks.project / f"src/part1/module_{50 + n}.py").write_text(source())
    return hooks


def call(hooks, made, change=lambda: None):
    [made] = tool_calls(made)
    made["tool_use_id"] = f"toolu_{time.monotonic_ns()}"
    is_changing = made["tool_name"] != "Read"
    asked = {name: value for name, value in made.items() if name != "tool_response"}
    before = event(hooks, "PreToolUse", **asked) if is_changing else 0
    change()
    after = event(hooks, "PostToolUse", **made) if is_changing else 0
    return before + after + event(hooks, "PostToolBatch", tool_calls=[made])


def turn(hooks, number):
    """Ten calls, with the prompt and the reply. Returns the CPU of each, by its kind."""
    path = hooks.project / f"src/part0/module_{number % 50}.py"

    def an_edit():
        old, new = path.read_text().splitlines()[0], f"{words(1)} = 1"
        given = {"file_path": str(path), "old_string": old, "new_string": new}
        changed = path.read_text().replace(old, new)
        return call(hooks, ("Edit", given, "Updated.", False), lambda: path.write_text(changed))

    def a_script():
        changed = f"{path.read_text()}{words(1)} = 2\n"
        return call(hooks, sh(f"python tools/{words(1)}.py"), lambda: path.write_text(changed))

    kinds = {
        "prompt": lambda: event(hooks, "UserPromptSubmit", prompt=f"Now change the {words(30)}."),
        "read": lambda: call(hooks, read(f"src/{words(1)}.py", words(600))),
        "grep": lambda: call(hooks, sh(f"grep -rn {words(1)} src", words(100))),
        "edit": an_edit,
        "script": a_script,
        "tests": lambda: call(hooks, TEST_RUN),
        "reply": lambda: event(hooks, "Stop", slice(1), last_assistant_message=REPLY),
    }
    order = "prompt grep read read edit tests read edit script grep tests reply".split()
    return [pair for kind in order for pair in ((kind, kinds[kind]()), ("start", cpu(BARE_START)))]


def measure(hooks, rounds):
    first = event(hooks, "SessionStart", source="resume")
    samples = [pair for number in range(rounds + WARM_UP) for pair in turn(hooks, number)]
    samples = samples[len(samples) * WARM_UP // (rounds + WARM_UP) :]
    by_kind = {kind: [seconds for each, seconds in samples if each == kind] for kind, _ in samples}
    start = trimmed_mean(by_kind.pop("start"))
    figures = {kind: trimmed_mean(times) / start for kind, times in by_kind.items()}
    every = [seconds for times in by_kind.values() for seconds in times]
    figures["mean"] = sum(every) / len(every) / start
    figures["first"] = first / start
    payload = hooks.payload("UserPromptSubmit", prompt="Go on.")
    command = ["/bin/sh", "-c", *hooks.commands("UserPromptSubmit")]
    figures["MB"] = peak_megabytes(command, payload, hooks.env)
    assert not hooks.log("faults"), "a hook that fails is fast for the wrong reason"
    return figures


def regenerated_table(folder, rows):
    """After a red run, a script gives each row another value. Returns the cost of that call."""
    hooks = project(folder, 100, 0)
    path = hooks.project / "src/rates.py"

    def generate(step):
        path.write_text("".join(f"RATES[{row}] = {row * step}\n" for row in range(rows)))

    generate(1)
    event(hooks, "SessionStart", source="resume")
    red = sh("pytest", "E   assert 12 == 14\nFAILED test_rates.py::test_all\n1 failed in 1s", 1)
    costs = []
    for step in range(2, 7):
        call(hooks, red)
        seconds = call(hooks, sh("python generate.py src/rates.py"), partial(generate, step))
        costs.append(seconds / cpu(BARE_START))
    assert not hooks.log("faults"), "a hook that fails is fast for the wrong reason"
    return median(costs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="turns in each repository")
    parser.add_argument("--sizes", type=int, nargs="*", help="which rows to measure, from 0")
    args = parser.parse_args()
    for row in args.sizes or range(len(SIZES)):
        with tempfile.TemporaryDirectory() as name:
            os.environ["HOME"] = name
            figures = measure(project(Path(name, "bench"), *SIZES[row]), args.rounds)
        shown = "  ".join(f"{kind} {figure:.1f}" for kind, figure in figures.items())
        print("{:6,} files, {:6,} untracked:".format(*SIZES[row]), shown)
    for rows in TABLE_ROWS if args.sizes is None else ():
        with tempfile.TemporaryDirectory() as name:
            os.environ["HOME"] = name
            cost = regenerated_table(Path(name, "bench"), rows)
        print(f"A table of {rows:6,} rows, regenerated after a red run: {cost:.0f}")


if __name__ == "__main__":
    main()
