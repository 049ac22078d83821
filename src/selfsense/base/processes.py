"""Running a program from a hook, where importing `subprocess` would cost as much as git does."""

from __future__ import annotations

import os
import sys
import time
from functools import cache

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MOST_OUTPUT = 12 * 1024 * 1024  # bytes; more would take a hook too long to read
KILL = 9
NOT_STARTED = "it could not be started"
TOO_SLOW = "it took too long"


class NoAnswer(Exception):
    """The program could not be started, or took too long. The message says which."""


class Finished(Record):
    failed: bool = False
    output: bytes = b""
    complaint: bytes = b""  # its standard error


def run(
    words: list[str], variables: dict[str, str], seconds: float, given: bytes = b""
) -> Finished:
    """Raises NoAnswer."""
    try:
        return _run(words, dict(os.environ) | variables, seconds, given)
    except (OSError, ValueError) as error:
        raise NoAnswer(NOT_STARTED) from error


if sys.platform == "win32":

    def _run(words: list[str], env: dict[str, str], seconds: float, given: bytes) -> Finished:
        import subprocess

        try:
            done = subprocess.run(words, env=env, input=given, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired as error:
            raise NoAnswer(TOO_SLOW) from error
        return Finished(failed=bool(done.returncode), output=done.stdout, complaint=done.stderr)

else:

    def _run(words: list[str], env: dict[str, str], seconds: float, given: bytes) -> Finished:
        output, its_output = os.pipe()
        errors, its_errors = os.pipe()
        its_input = _to_be_read(given)
        streams = [
            (os.POSIX_SPAWN_DUP2, its_input, 0),
            (os.POSIX_SPAWN_DUP2, its_output, 1),
            (os.POSIX_SPAWN_DUP2, its_errors, 2),
        ]
        with open(output, "rb", buffering=0), open(errors, "rb", buffering=0):
            try:
                process = os.posix_spawnp(words[0], words, env, file_actions=streams, setpgroup=0)
            finally:
                for end in (its_input, its_output, its_errors):
                    os.close(end)
            read = _read_until([output, errors], time.monotonic() + seconds)
        if read is None:
            os.killpg(process, KILL)  # not waited for: one that hangs on a disk cannot die
            raise NoAnswer(TOO_SLOW)
        _, status = os.waitpid(process, 0)
        return Finished(failed=bool(status), output=read[0], complaint=read[1])

    def _to_be_read(given: bytes) -> int:
        """A descriptor. A pipe that nobody reads yet holds only so much."""
        if len(given) > 16_000:
            import tempfile

            with tempfile.TemporaryFile() as file:
                file.write(given)
                file.seek(0)
                return os.dup(file.fileno())
        reading, writing = os.pipe()
        os.write(writing, given)
        os.close(writing)
        return reading

    def _read_until(pipes: list[int], deadline: float) -> list[bytes] | None:
        import select

        read = {pipe: bytearray() for pipe in pipes}
        unfinished = list(pipes)
        while unfinished:
            seconds = deadline - time.monotonic()
            if seconds <= 0 or len(read[pipes[0]]) > MOST_OUTPUT:
                return None
            for pipe in select.select(unfinished, [], [], seconds)[0]:
                if chunk := os.read(pipe, 65_536):
                    read[pipe] += chunk
                else:
                    unfinished.remove(pipe)
        return list(map(bytes, read.values()))


def each_after(flag: str, values: Iterable[str]) -> list[str]:
    """For a flag that is given once for each value."""
    return [word for value in values for word in (flag, value)]


@cache  # the host's provider and its window are both read from its command line
def parent_and_command_line(process: str) -> tuple[str, str]:
    """Of a process, by its id. Nothing where there is no `ps`, as on Windows."""
    try:
        asked = ["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(int(process))]
        parent, line = os.fsdecode(run(asked, {}, seconds=2).output).split(None, 1)
    except (NoAnswer, ValueError):
        return "", ""
    return parent, line.strip()


def ancestor_named(name: str, process: str = "") -> tuple[str, str]:
    """The file and the command line of the nearest such program that has started this one."""
    process = process or str(os.getppid())
    for _ in range(5):
        process, line = parent_and_command_line(process)
        words = line.split(" ")
        # Its path may have spaces, and an installer may name the file by its version.
        for path in (" ".join(words[: end + 1]) for end in range(min(len(words), 8))):
            is_named = os.path.basename(path) == name or f"/{name}/versions/" in path
            if path == name or (is_named and os.path.isfile(path)):
                return path if os.path.isabs(path) else "", line
    return "", ""


def leave_running(words: list[str]) -> None:
    """It outlives the hook, and holds none of the pipes that the host waits on."""
    if sys.platform == "win32":
        import subprocess

        nowhere = subprocess.DEVNULL
        flags = subprocess.DETACHED_PROCESS
        subprocess.Popen(words, stdin=nowhere, stdout=nowhere, stderr=nowhere, creationflags=flags)
    else:
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
        os.posix_spawn(words[0], words, os.environ, file_actions=streams, setpgroup=0)


def is_running(process: int) -> bool:
    """False if that is not known. On Windows, asking would stop it."""
    if not process or sys.platform == "win32":
        return False
    try:
        os.kill(process, 0)
    except (OSError, OverflowError):
        return False
    return True
