"""Reading many transcripts for a command: on every core if need be, with progress and errors."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import typer

from selfsense.base.console import refuse, say
from selfsense.cli.common import settings_for
from selfsense.config.schema import Settings
from selfsense.hosts.moments import NotATranscript
from selfsense.views.replay import Replay, transcripts_in

LONG_RUN = 20 * 1024 * 1024  # bytes; less is read sooner than workers start
MOST_WORKERS = 8

Item = TypeVar("Item")
Sources = Annotated[
    list[Path], typer.Argument(metavar="FILE|DIR...", help="Transcripts, or folders of them.")
]


class Reading(Generic[Item]):
    """Yields what `work` yields for each transcript, in order."""

    def __init__(self, paths: list[Path], work: Callable[[Replay], Iterable[Item]]) -> None:
        if missing := [path for path in paths if not path.exists()]:
            refuse(f"{missing[0]} does not exist.")
        self.named = paths
        self.files = list(transcripts_in(paths))
        self.work = work
        if not self.files:
            refuse("no .jsonl transcripts or session-branch.json exports were found there.")
        self.unread: list[Path] = []

    @property
    def complete(self) -> bool:
        """An unread file in a folder is only noted. A named one, or all of them, is a failure."""
        return set(self.unread).isdisjoint(self.named) and len(self.unread) < len(self.files)

    def __iter__(self) -> Iterator[Item]:
        gc.freeze()  # or each collection would walk the libraries' objects again
        settings = settings_for(".")
        sizes = [path.stat().st_size for path in self.files]
        workers = _workers_for(sizes)
        on_bytes = _progress(sum(sizes))
        if workers == 1:
            for path in self.files:
                yield from self._without_errors(path, _items(self.work, settings, path, on_bytes))
            return
        pool = ProcessPoolExecutor(workers)
        try:
            results = pool.map(partial(_all_items, self.work, settings), self.files)
            for path, size, items in zip(self.files, sizes, results, strict=True):
                yield from self._without_errors(path, items)
                on_bytes(size)
        finally:
            pool.shutdown(cancel_futures=True)

    def _without_errors(self, path: Path, items: Iterable[Item | Exception]) -> Iterator[Item]:
        for item in items:
            if isinstance(item, Exception):
                say(f"selfsense: {path} is not a transcript that can be read: {item}.", err=True)
                self.unread.append(path)
            else:
                yield item


def _workers_for(sizes: list[int]) -> int:
    if sum(sizes) < LONG_RUN:
        return 1
    return min(os.cpu_count() or 1, len(sizes), MOST_WORKERS)


def _items(
    work: Callable[[Replay], Iterable[Item]],
    settings: Settings,
    path: Path,
    on_bytes: Callable[[int], None],
) -> Iterator[Item | Exception]:
    """An error is yielded, not raised, so that one bad file does not end the run."""
    try:
        yield from work(Replay(path, settings, on_bytes))
    except (NotATranscript, OSError) as error:
        yield error


def _all_items(
    work: Callable[[Replay], Iterable[Item]], settings: Settings, path: Path
) -> list[Item | Exception]:
    return list(_items(work, settings, path, lambda _: None))


def _progress(total: int) -> Callable[[int], None]:
    """Plain lines on standard error: a bar would fight with the messages on the same terminal."""
    done = 0

    def note(size: int) -> None:
        nonlocal done
        if (done + size) // LONG_RUN > done // LONG_RUN:
            say(f"selfsense: {(done + size) / total:.0%} read", err=True)
        done += size

    return note
