"""A session whose calls are really made, in a real repository, between the real hooks."""

import shlex
import subprocess
import time

from hook_runner import to_model, to_person
from repositories import Repository

NOTES = "".join(f"Visit {number}: they asked about invoice {number * 7}\n" for number in range(60))
TICK = 0.012  # seconds; the times of files are only so fine


class Workspace:
    def __init__(self, hooks, committed=None):
        self.hooks, self.path = hooks, hooks.project
        self.repository = Repository(self.path)
        self.git = self.repository.git
        self.calls = 0
        self.asked = ""
        if committed:
            self.put(committed)
            self.git("add", "-A")
            self.git("commit", "-m", "Begin")

    def put(self, files):
        """As the person would, with no hook."""
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        time.sleep(TICK)
        return self

    def text(self, name):
        return (self.path / name).read_text()

    def begin(self, prompt="Fix the rounding of totals"):
        self.hooks.fire("SessionStart", source="startup")
        self.prompt(prompt)
        return self

    def prompt(self, text="Go on with the totals"):
        return Said(self.hooks.fire("UserPromptSubmit", prompt=text))

    def reply(self, text="Done."):
        return Said(self.hooks.fire("Stop", last_assistant_message=text))

    def sh(self, command, meanwhile=None, **fields):
        """It runs even if the guard objects. `asked` then has what the guard said."""

        def run():
            output = self.run(command, fields.get("cwd"))
            self.put(meanwhile or {})
            return output

        return self.call("Bash", {"command": command}, run, **fields)

    def run(self, command, cwd=None):
        """With no hook. Returns the result as the host gives it."""
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=cwd or self.path,
            env=self.hooks.env,
            text=True,
            errors="replace",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return f"Exit code {done.returncode}\n{done.stdout}" if done.returncode else done.stdout

    def write(self, name, content):
        given = {"file_path": str(self.path / name), "content": content}
        return self.call("Write", given, lambda: self.put({name: content}) and "Written.")

    def edit(self, name, old, new):
        given = {"file_path": str(self.path / name), "old_string": old, "new_string": new}
        changed = {name: self.text(name).replace(old, new)}
        return self.call("Edit", given, lambda: self.put(changed) and "Updated.")

    def call(self, tool, given, run, **fields):
        self.calls += 1
        made = {"tool_name": tool, "tool_input": given, "tool_use_id": f"toolu_{self.calls}"}
        before = Said(self.hooks.fire("PreToolUse", **made, **fields))
        self.asked = before.question or before.to_model
        output = run()
        has_failed = output.startswith("Exit code")
        self.hooks.fire("PostToolUseFailure" if has_failed else "PostToolUse", **made, **fields)
        batch = [{**made, "tool_response": output}]
        said = Said(self.hooks.fire("PostToolBatch", tool_calls=batch, **fields))
        assert self.hooks.log("faults") == []
        return said

    def restore(self, *words):
        return self.hooks.cli("restore", *words)

    def restore_as_told(self, said):
        command = said.to_person.rpartition("selfsense restore")[2].splitlines()[0]
        done = self.restore(*shlex.split(command))
        assert done.returncode == 0, done.stderr

    def copies(self, kind="contents"):
        return list(self.hooks.home.glob(f"restore-points/*/{kind}/*"))

    def program(self, name, script):
        """One that the session finds on its PATH, such as a stand-in for `npm`."""
        (folder := self.hooks.home.with_name("bin")).mkdir(exist_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        self.hooks.env["PATH"] = f"{folder}:{self.hooks.env['PATH']}"
        return self

    def changed(self):
        return {each["path"]: each["state"] for each in self.hooks.json("receipt")["changed"]}


class Said:
    def __init__(self, answer):
        self.to_model, self.to_person = to_model(answer), to_person(answer)
        self.question = answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")

    def __bool__(self):
        return bool(self.to_model or self.to_person or self.question)

    def __repr__(self):
        return repr(vars(self))
