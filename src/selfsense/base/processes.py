"""Running a program from a hook, where importing `subprocess` would cost as much as git does."""

from __future__ import annotations

import os
import select
import sys
import time

CHUNK = 65_536
KILL = 9
TOO_SLOW = "it took too long"


class NoAnswer(Exception):
    """The program could not be started, or took too long. The message says which."""


def output_of(words: list[str], variables: dict[str, str], seconds: float) -> bytes | None:
    """None if it fails. Raises NoAnswer."""
    try:
        return _run(words, dict(os.environ) | variables, seconds)
    except (OSError, ValueError) as error:
        raise NoAnswer("it could not be started") from error


if sys.platform == "win32":

    def _run(words: list[str], env: dict[str, str], seconds: float) -> bytes | None:
        import subprocess

        try:
            done = subprocess.run(words, env=env, input=b"", capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired as error:
            raise NoAnswer(TOO_SLOW) from error
        return None if done.returncode else done.stdout

else:

    def _run(words: list[str], env: dict[str, str], seconds: float) -> bytes | None:
        reading, writing = os.pipe()
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, writing, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        with open(reading, "rb", buffering=0) as pipe:
            try:
                process = os.posix_spawnp(words[0], words, env, file_actions=streams, setpgroup=0)
            finally:
                os.close(writing)
            output = _read_until(pipe.fileno(), time.monotonic() + seconds)
        if output is None:
            os.killpg(process, KILL)  # not waited for: one that hangs on a disk cannot die
            raise NoAnswer(TOO_SLOW)
        _, status = os.waitpid(process, 0)
        return None if status else output

    def _read_until(pipe: int, deadline: float) -> bytes | None:
        chunks: list[bytes] = []
        while select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
            chunks.append(os.read(pipe, CHUNK))
            if not chunks[-1]:
                return b"".join(chunks)
            if time.monotonic() > deadline:
                break
        return None
