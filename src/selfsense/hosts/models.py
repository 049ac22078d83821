"""Asking a model: your own command, or else a host on your own sign-in. It is given no tools."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import Any

from selfsense.base import files
from selfsense.base.masking import excerpt
from selfsense.base.record import Record, mappings, string
from selfsense.base.system import DAY, IS_A_CHILD, folder
from selfsense.config.settings import model_command
from selfsense.engine.firing import Route
from selfsense.hosts.table import HOSTS, Host

# Asking a model: a command that reads the prompt and prints the answer. It is given no tools.

LONGEST_ANSWER = 400_000  # bytes
LONGEST_CAUSE = 160
MOST_OPENINGS = 50  # of a JSON object, that are tried
CHARACTERS_PER_TOKEN = 4
AS_ASKED = "Do as the message asks, and answer with JSON alone. Use no tool."
PATIENCE = 120  # seconds, for an answer about one turn


class NoAnswer(Exception):
    """The message says why, in words that can be shown."""


class Answer(Record):
    text: str = ""
    tokens: int = 0  # in and out; 0 if the model did not say


class Model:
    """The person's own command. A host's kind borrows that host's sign-in."""

    name = "your model_command"
    obstacle = ""  # why it would not reach the provider that it is meant to

    def __init__(self, words: list[str], environment: dict[str, str] | None = None) -> None:
        self.words = words
        self.environment = dict(os.environ) if environment is None else environment

    def ask(self, prompt: str, seconds: float) -> Answer:
        """Raises NoAnswer."""
        # In an empty folder, no project's settings or instructions can reach it.
        with tempfile.TemporaryDirectory(prefix="selfsense-") as folder:
            code, output = self._run(prompt, folder, seconds)
        answer = self.answer_in(output, code)
        answer.tokens = answer.tokens or len(prompt + answer.text) // CHARACTERS_PER_TOKEN
        return answer

    def command_in(self, folder: str) -> list[str]:
        return self.words

    def answer_in(self, output: str, code: int) -> Answer:
        if code:  # what it printed may repeat a key that it was given
            raise NoAnswer(f"{self.name} exited with {code}")
        return Answer(text=output)

    def failure(self, cause: str) -> NoAnswer:
        return NoAnswer(
            f"{self.name} failed: {excerpt(cause, LONGEST_CAUSE) or 'it gave no answer'}"
        )

    def _run(self, prompt: str, folder: str, seconds: float) -> tuple[int, str]:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
            given.write(prompt.encode(errors="replace"))
            given.seek(0)
            try:
                process = subprocess.Popen(
                    self.command_in(folder),
                    stdin=given,
                    stdout=printed,
                    stderr=subprocess.DEVNULL,
                    cwd=folder,
                    env=self.environment | {IS_A_CHILD: "1"},
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise NoAnswer(f"{self.name} could not be started") from error
            code = self._wait_for(process, seconds)
            printed.seek(0)
            return code, printed.read(LONGEST_ANSWER).decode("utf-8-sig", "replace")

    def _wait_for(self, process: subprocess.Popen[bytes], seconds: float) -> int:
        RUNNING.add(process)
        try:
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise NoAnswer(f"{self.name} gave no answer in {seconds:.0f} seconds") from None
        finally:
            RUNNING.discard(process)
            _stop(process)


RUNNING: set[subprocess.Popen[bytes]] = set()


def stop_all() -> None:
    """Ctrl-C does not reach them, since each has a session of its own."""
    for process in list(RUNNING):
        _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def of_command(command: str) -> Model:
    """No shell sees it. Raises NoAnswer."""
    try:
        words = shlex.split(command, posix=sys.platform != "win32")
    except ValueError as error:
        raise NoAnswer("your model_command has a quotation mark that is not closed") from error
    if sys.platform == "win32":  # where backslashes are kept, and so are quotation marks
        words = [word[1:-1] if word.startswith(('"', "'")) else word for word in words]
    return Model([os.path.expanduser(word) for word in words] or [""])


def program_of(name: str, known: str) -> str:
    """The host's own file, unless an upgrade has taken that away. Nothing if there is none."""
    return known if os.path.isfile(known) else shutil.which(name) or ""


def object_with(text: str, key: str) -> dict[str, Any]:
    """One that has a list of objects under that key. Models put words and fences round JSON."""
    decoder = json.JSONDecoder(strict=False)
    start = -1
    for _ in range(MOST_OPENINGS):
        start = text.find("{", start + 1)
        if start < 0:
            break
        try:
            found: dict[str, Any] = decoder.raw_decode(text, start)[0]
        except (ValueError, RecursionError):
            continue
        if found.get(key) == mappings(found.get(key)):
            return found
    raise NoAnswer(f"the model's answer is not JSON with a list of {key}")


WAY_OUT = (
    "Set `model_command` under `## Second reader` in your own HARNESS.md, or "
    "SELFSENSE_MODEL_COMMAND"
)
NO_MODEL = "no model was found: {} cannot be asked from here. " + WAY_OUT
NOT_SENT = "nothing was sent, since the session's provider cannot be established: {}. " + WAY_OUT
NOT_SEEN = "it has had no prompt since selfsense was upgraded"


def _child_of(host: Host, route: Route, model: str, is_cheap: bool) -> Model | None:
    """That host as a bare model. None if it is not installed, or cannot be run so."""
    if not host.can_be_asked:
        return None
    name = model or (host.small_model if is_cheap else "")
    found: Model | None = host.part("child").find(name, route)
    if found and (obstacle := route.obstacle or found.obstacle):
        raise NoAnswer(NOT_SENT.format(obstacle))
    return found


def route_in(cursor: dict[str, Any]) -> Route:
    """That of a live session, as its hooks have noted it."""
    return Route.load(cursor["route"]) if "route" in cursor else Route(obstacle=NOT_SEEN)


def chosen(
    host: str = "", route: Route | None = None, model: str = "", is_cheap: bool = False
) -> Model:
    """A session's turns go only to its own host and provider. Raises NoAnswer.

    With no session, it is the first host that is installed, as that would run in this folder.
    """
    try:
        command = model_command()
    except (OSError, ValueError) as error:
        raise NoAnswer(f"your own HARNESS.md cannot be read: {error}") from error
    if command:
        return of_command(command)
    allowed = [each for each in HOSTS if host == each.name] or HOSTS
    for each in allowed:
        if found := _child_of(each, route or Route(project=os.getcwd()), model, is_cheap):
            return found
    raise NoAnswer(NO_MODEL.format(" or ".join(each.title for each in allowed)))


# What a model has answered, kept by the prompt. The prompt itself is not kept.

VERSION = 1


def answers_folder() -> str:
    return os.path.join(folder("cache"), "answers")


def recall_answer(question: str) -> str:
    stored = files.read_sealed(_path(question))
    return string(stored.get("answer")) if stored.get("version") == VERSION else ""


def keep_answer(question: str, answer: str) -> None:
    files.keep_sealed(_path(question), {"version": VERSION, "answer": answer})


def forget_answer(question: str) -> None:
    files.remove(_path(question))


def expire_answers(days: int) -> None:
    for path in files.listing(answers_folder()):
        with suppress(OSError):
            if time.time() - os.stat(path).st_mtime > days * DAY:
                files.remove(path)


def _path(question: str) -> str:
    name = hashlib.sha256(question.encode(errors="replace")).hexdigest()[:32]
    return os.path.join(answers_folder(), f"{name}.json")
