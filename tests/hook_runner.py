"""Runs the commands that hooks.json registers, as Claude Code would, in an empty environment."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from selfsense.commands.main import COMMANDS, WITH_LIBRARIES

REPOSITORY = Path(__file__).resolve().parents[1]
HOOKS = json.loads((REPOSITORY / "hooks" / "hooks.json").read_text())["hooks"]
# `.ci/run` names a Python 3.9 with no libraries, as a Mac has, and other versions of git.
PYTHON = os.environ.get("SELFSENSE_TEST_PYTHON", sys.executable)
PATH = f"{os.path.dirname(shutil.which('git'))}:/usr/bin:/bin"
GIT_FORMAT = {"GIT_DEFAULT_REF_FORMAT": os.environ.get("SELFSENSE_TEST_REF_FORMAT", "files")}


class Hooks:
    def __init__(self, folder):
        self.home, self.project = folder / "selfsense-home", folder / "project"
        self.transcript = folder / "session.jsonl"
        self.project.mkdir(exist_ok=True)
        self.wiring, self.session, self.played = HOOKS, "s1", 0
        self.env = {
            **GIT_FORMAT,
            "PATH": PATH,
            "HOME": str(folder / "home"),
            "SELFSENSE_HOME": str(self.home),
            "SELFSENSE_PYTHON": PYTHON,
            "CLAUDE_PLUGIN_ROOT": str(REPOSITORY),
        }

    def copy_plugin(self, folder):
        """The hooks then run from a copy, whose bytecode no other test has made or can change."""
        ignored = shutil.ignore_patterns("__pycache__")
        for part in ("hooks", "src"):
            shutil.copytree(REPOSITORY / part, folder / part, ignore=ignored)
        self.env["CLAUDE_PLUGIN_ROOT"] = str(folder)
        return folder

    def commands(self, event):
        return [
            handler["command"] for group in self.wiring.get(event, []) for handler in group["hooks"]
        ]

    def payload(self, event, **fields):
        common = {
            "session_id": self.session,
            "transcript_path": str(self.transcript),
            "cwd": str(self.project),
        }
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def send(self, event, data):
        """The answers of the event's hooks, as one. Each must exit 0, with JSON or nothing."""
        answer = {}
        for command in self.commands(event):
            done = subprocess.run(
                ["/bin/sh", "-c", command],
                input=data,
                env=self.env,
                cwd=self.project,
                capture_output=True,
                timeout=30,
            )
            assert (done.returncode, done.stderr) == (0, b"")
            answer |= json.loads(done.stdout or b"{}")
        return answer

    def fire(self, event, **fields):
        return self.send(event, self.payload(event, **fields))

    def before(self, command, tool="Bash", **fields):
        """What is said before a command runs, after the decision if there is one."""
        answer = self.fire("PreToolUse", tool_name=tool, tool_input={"command": command}, **fields)
        specific = answer.get("hookSpecificOutput", {})
        if decision := specific.get("permissionDecision"):
            return f"{decision}: {specific['permissionDecisionReason']}"
        return to_model(answer)

    def batch(self, *calls, **fields):
        return self.fire("PostToolBatch", tool_calls=tool_calls(*calls), **fields)

    def play(self, story, **fields):
        """Play what is new in the story; returns the answers that were not empty."""
        answers = []
        for event, payload, written in story.beats[self.played :]:
            self.transcript.write_text(
                "".join(json.dumps(record) + "\n" for record in story.records[:written])
            )
            local = json.loads(json.dumps(payload).replace("/srv/shop", str(self.project)))
            answers.append(self.fire(event, **local, **fields))
        self.played = len(story.beats)
        return list(filter(None, answers))

    def cli(self, *words, input=""):
        env = {key: value for key, value in self.env.items() if key != "CLAUDE_PLUGIN_ROOT"}
        in_a_session = set(COMMANDS) - {*WITH_LIBRARIES, "setup", "statusline"}
        python = PYTHON if in_a_session.intersection(words[:1]) else sys.executable
        command = [python, "-E", REPOSITORY / "src/selfsense/run.py", *map(str, words)]
        return subprocess.run(
            command,
            input=input,
            env=env,
            cwd=self.project,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def json(self, *words):
        return json.loads(self.cli(*words, "--json").stdout)

    def harness(self, text):
        (self.project / "HARNESS.md").write_text(text, encoding="utf-8")

    def own_harness(self, text):
        """The person's file, which may loosen a guard without a notice."""
        self.home.mkdir(exist_ok=True)
        (self.home / "HARNESS.md").write_text(text, encoding="utf-8")

    def log(self, name="findings"):
        path = self.home / f"{name}.jsonl"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    @contextmanager
    def lock_held(self):
        with self.snapshot().with_suffix(".lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def everything_stored(self):
        return "".join(path.read_text() for path in self.home.rglob("*") if path.is_file())

    def stored_facts(self):
        return json.loads(self.snapshot().read_bytes())["facts"]

    def snapshot(self):
        return next((self.home / "sessions").glob("*.json"))


def tool_calls(*calls):
    return [
        {"tool_name": name, "tool_input": given, "tool_response": output}
        for name, given, output, _ in calls
    ]


def to_model(*answers):
    return "\n".join(map(_for_the_model, answers)).strip()


def _for_the_model(answer):
    specific = answer.get("hookSpecificOutput", {})
    if specific.get("permissionDecision") == "deny":
        return specific["permissionDecisionReason"]
    return answer.get("reason") or specific.get("additionalContext", "")


def to_person(*answers):
    return "\n".join(answer.get("systemMessage", "") for answer in answers).strip()
