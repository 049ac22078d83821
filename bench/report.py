#!/usr/bin/env python3
"""The time and memory of `selfsense report`, and of its page in Chromium. Linux only."""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests"))

from browsers import chromium  # noqa: E402

from selfsense.report.replay import transcripts_in  # noqa: E402

SAMPLE_EVERY = 0.1  # seconds
MEGABYTE = 1_000_000
# Each worker takes memory, so it is measured with as many as any machine would start.
ON_MANY_CORES = "import os; os.cpu_count = lambda: 64; from selfsense.__main__ import main; main()"
ACTIONS = {
    "first search": "search.value = 'test fail'; search.dispatchEvent(new Event('input'))",
    "next search": "search.value = ''; search.dispatchEvent(new Event('input'))",
    "sort by request": "document.querySelector('[data-key=title] button').click()",
    "sort by calls": "document.querySelector('[data-key=calls] button').click()",
    "open the longest session": "document.querySelector('#list a').click()",
}
# Until the frame after the change has been drawn.
TIMED = """
const search = document.getElementById("search"), done = arguments[0], start = performance.now();
%s;
requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
"""


def fill(folder, recorded, sessions):
    """Repeats the transcripts until there are enough. Returns their size."""
    sources = itertools.cycle(transcripts_in([recorded]))
    folder.mkdir()
    for number, source in enumerate(itertools.islice(sources, sessions)):
        shutil.copyfile(source, folder / f"{number}.jsonl")
    return sum(path.stat().st_size for path in folder.iterdir())


def memory_of(process):
    """Of a process and its descendants, with the pages that they share counted once."""
    parents = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        if fields := text_of(status).rpartition(")")[2].split():
            parents[int(status.parent.name)] = int(fields[1])
    family = [process]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    totals = "".join(text_of(Path(f"/proc/{member}/smaps_rollup")) for member in family)
    return 1024 * sum(int(line.split()[1]) for line in totals.splitlines() if line[:4] == "Pss:")


def text_of(path):
    try:
        return path.read_text()
    except OSError:
        return ""  # the process has just ended


def measure_report(name, scratch):
    """Returns the seconds that it took."""
    environment = os.environ | {"SELFSENSE_HOME": str(scratch / "home")}
    command = [sys.executable, "-c", ON_MANY_CORES, "report", "sessions"]
    before = os.times()
    process = subprocess.Popen(command, cwd=scratch, env=environment, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        peak = max(peak, memory_of(process.pid))
        time.sleep(SAMPLE_EVERY)
    if process.returncode:
        sys.exit(f"The report exited {process.returncode}.")
    after = os.times()
    seconds = after.elapsed - before.elapsed
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    print(f"{name}: {seconds:.1f} s, {cpu:.1f} s of CPU, at most {peak / MEGABYTE:.0f} MB")
    return seconds


def measure_page(page):
    with chromium() as browser:
        browser.get("about:blank")
        blank = memory_of(browser.service.process.pid)
        start = time.monotonic()
        browser.get(page.as_uri())
        print(f"load: {1000 * (time.monotonic() - start):.0f} ms")
        for name, script in ACTIONS.items():
            print(f"{name}: {browser.execute_async_script(TIMED % script):.0f} ms")
        grown = memory_of(browser.service.process.pid) - blank
        print(f"the browser's memory, over a blank page's: {grown / MEGABYTE:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recorded", type=Path, help="a folder of transcripts")
    parser.add_argument("--sessions", type=int, default=3000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        size = fill(scratch / "sessions", arguments.recorded, arguments.sessions)
        print(f"{arguments.sessions} transcripts: {size / MEGABYTE:.0f} MB")
        first = measure_report("first report", scratch)
        second = measure_report("second report", scratch)
        print(f"second / first: {second / first:.3f}")
        cached = sum(path.stat().st_size for path in scratch.glob("home/cache/reports/*"))
        page = scratch / "report.html"
        print(f"cache: {cached / MEGABYTE:.0f} MB; page: {page.stat().st_size / MEGABYTE:.0f} MB")
        measure_page(page)


if __name__ == "__main__":
    main()
