"""Reading many transcripts for a command: on every core if need be, with progress and errors."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic_core import from_json

from selfsense.base.console import refuse, say
from selfsense.config.schema import Settings
from selfsense.hosts.moments import NotATranscript
from selfsense.hosts.table import HOSTS
from selfsense.hosts.transcripts import is_stored, state_of
from selfsense.report.replay import Reader, Replay, transcripts_in

LONG_RUN = 20 * 1024 * 1024  # bytes; less is read sooner than workers start

SHOW_CURSOR = "\x1b[?25h"
Item = TypeVar("Item")
Work = Callable[[Replay], Iterable[Item]]
ReaderFor = Callable[[Replay], Reader]
OnBytes = Callable[[int], None]


class Reading:
    """The transcripts that a command was given, and those of them that could not be read."""

    def __init__(self, paths: list[Path], settings: Settings, most_workers: int = 8) -> None:
        paths = paths or _places_of_hosts()
        if missing := [path for path in paths if not (path.exists() or is_stored(path))]:
            refuse(f"{missing[0]} does not exist.")
        self.named = set(map(os.path.realpath, paths))
        try:
            self.files = transcripts_in(paths)
        except NotATranscript as error:
            refuse(f"{error}.")
        if not self.files:
            refuse("no .jsonl transcripts or exported sessions were found there.")
        self.most_workers = most_workers
        self.settings = settings
        self.reader_for: ReaderFor | None = None
        self.unread: dict[Path, Exception] = {}

    @property
    def complete(self) -> bool:
        """An unread file in a folder is only noted. A named one, or all of them, is a failure."""
        return not any(map(self.is_named, self.unread)) and len(self.unread) < len(self.files)

    def is_named(self, path: Path) -> bool:
        return os.path.realpath(path) in self.named

    def complain_of(self, path: Path) -> None:
        reason = self.unread[path]
        say(f"selfsense: {path} is not a transcript that can be read: {reason}.", err=True)

    def read_all(self, work: Work[Item]) -> Iterator[Item]:
        """With progress and errors as plain lines."""
        on_bytes = progress_lines(sum(map(size_of, self.files)))
        return self.read(self.files, work, on_bytes, self.complain_of)

    def read(
        self,
        files: list[Path],
        work: Work[Item],
        on_bytes: OnBytes,
        on_unread: Callable[[Path], None] = lambda _: None,
    ) -> Iterator[Item]:
        """Yields what `work` yields for each of the files, in order."""
        work = partial(_with_reader, self.reader_for, work)
        gc.freeze()  # or each collection would walk the libraries' objects again
        for path, items in self._results(files, work, on_bytes):
            for item in items:
                if isinstance(item, Exception):
                    self.unread[path] = item
                    on_unread(path)
                else:
                    yield item

    def _results(
        self, files: list[Path], work: Work[Item], on_bytes: OnBytes
    ) -> Iterator[tuple[Path, Iterable[Item | Exception]]]:
        sizes = list(map(size_of, files))
        workers = min(_workers_for(sizes), self.most_workers)
        if workers == 1:
            for path in files:
                yield path, _items(work, self.settings, path, on_bytes)
            return
        pool = ProcessPoolExecutor(workers, initializer=_end_with_the_command)
        try:
            results = pool.map(partial(_all_items, work, self.settings), files)
            for path, size, items in zip(files, sizes, results, strict=True):
                yield path, items
                on_bytes(size)
        except BrokenProcessPool:
            refuse("a process that was reading transcripts was killed, perhaps for lack of memory.")
        finally:
            pool.shutdown(cancel_futures=True)


def _places_of_hosts() -> list[Path]:
    places = [place for host in HOSTS for place in host.transcripts().folders()]
    if not any(map(Path.exists, places)):
        listed = " or ".join(map(str, places))
        refuse(f"no transcripts were found in {listed}. Name their files or folders.")
    return list(filter(Path.exists, places))


def _with_reader(reader_for: ReaderFor | None, work: Work[Item], run: Replay) -> Iterable[Item]:
    run.reader = reader_for(run) if reader_for else None
    return work(run)


def size_of(path: Path) -> int:
    return state_of(path)[0]


def progress_lines(total: int) -> OnBytes:
    """Plain lines on standard error: a bar would fight with the messages on the same terminal."""
    done = 0

    def note(size: int) -> None:
        nonlocal done
        if (done + size) // LONG_RUN > done // LONG_RUN:
            say(f"selfsense: {(done + size) / total:.0%} read", err=True)
        done += size

    return note


def _workers_for(sizes: list[int]) -> int:
    if sum(sizes) < LONG_RUN:
        return 1
    return min(os.cpu_count() or 1, len(sizes))


def _end_with_the_command() -> None:
    """A pool's workers would wait for ever for a command that a signal has killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback from each of them
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _items(
    work: Work[Item], settings: Settings, path: Path, on_bytes: OnBytes
) -> Iterator[Item | Exception]:
    """An error is yielded, not raised, so that one bad file does not end the run."""
    try:
        run = Replay(path, settings, on_bytes)
        run.transcript.quick_parser = partial(from_json, cache_strings="keys")
        yield from work(run)
    except (NotATranscript, OSError) as error:
        yield error.with_traceback(None)  # its frames hold the file's buffers


def _all_items(work: Work[Item], settings: Settings, path: Path) -> list[Item | Exception]:
    return list(_items(work, settings, path, lambda _: None))


@contextmanager
def progress(label: str, total: int) -> Iterator[OnBytes]:
    """A bar on a terminal, and elsewhere a line now and then."""
    if not total or not sys.stderr.isatty():
        yield progress_lines(total)
        return
    import typer

    with typer.progressbar(length=total, label=label, file=sys.stderr) as bar:
        sys.stderr.write(SHOW_CURSOR)  # a signal would leave it hidden
        yield bar.update
