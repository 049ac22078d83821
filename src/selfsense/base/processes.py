"""Running a program from a hook, where importing `subprocess` would cost as much as git does."""

from __future__ import annotations

import os
import select
import sys
import time

from selfsense.base.record import Record

CHUNK = 65_536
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
    """What it is `given` to read must fit in a pipe, which may hold only 16 KB. Raises NoAnswer."""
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
        its_input, feed = os.pipe()
        os.write(feed, given)
        os.close(feed)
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

    def _read_until(pipes: list[int], deadline: float) -> list[bytes] | None:
        read = {pipe: bytearray() for pipe in pipes}
        unfinished = list(pipes)
        while unfinished:
            seconds = deadline - time.monotonic()
            if seconds <= 0 or len(read[pipes[0]]) > MOST_OUTPUT:
                return None
            for pipe in select.select(unfinished, [], [], seconds)[0]:
                if chunk := os.read(pipe, CHUNK):
                    read[pipe] += chunk
                else:
                    unfinished.remove(pipe)
        return list(map(bytes, read.values()))
