"""Runs what opencode's bridge and Gemini CLI's settings start, as each installer leaves them."""

import json
import shlex
from pathlib import Path

from hook_runner import Hooks


class OpencodeHooks(Hooks):
    def __init__(self, folder):
        super().__init__(folder)
        self.cli("install", "opencode", "--yes")
        [record] = Path(self.env["HOME"]).rglob("engine.json")
        self.engine = json.loads(record.read_bytes())

    def commands(self, event):
        gate = ["/bin/sh", self.engine["gate"]] * (event == "PreToolUse")
        start = [self.env["SELFSENSE_PYTHON"], "-I", "-S", self.engine["script"]]
        return [f"exec {shlex.join([*gate, *start, 'hook', 'opencode'])}"]

    def prompt(self, text, **marks):
        return self.fire("UserPromptSubmit", parts=[{"type": "text", "text": text, **marks}])

    def command_hooks(self, command, output="", code=0):
        yield "PreToolUse", {"tool_name": "bash", "tool_input": {"command": command}}
        yield "PostToolUse", {"parts": [bash_part(command, output, code)]}


def bash_part(command, output="", code=0):
    state = {"status": "completed", "input": {"command": command}, "output": output}
    return {"type": "tool", "tool": "bash", "state": state | {"metadata": {"exit": code}}}


class GeminiHooks(Hooks):
    def __init__(self, folder):
        super().__init__(folder)
        self.cli("install", "gemini-cli", "--yes")
        settings = Path(self.env["HOME"], ".gemini/settings.json")
        self.wiring = json.loads(settings.read_bytes())["hooks"]

    def prompt(self, text):
        return self.fire("BeforeAgent", prompt=text)

    def write(self, *records):
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(each, separators=(",", ":")) + "\n" for each in records)

    def command_hooks(self, command, output="", code=0):
        self.played += 1
        self.write({"id": str(self.played), "type": "gemini", "tokens": {"input": 20_000}})
        call = {"tool_name": "run_shell_command", "tool_input": {"command": command}}
        yield "BeforeTool", call
        yield "AfterTool", call | {"tool_response": {"llmContent": shell_result(output, code)}}


def shell_result(output, code=0):
    ending = f"Exit Code: {code}\n" * bool(code)
    result = f"Output: {output}\n{ending}Process Group PGID: 80"
    return f"<untrusted_context>\n{result}\n</untrusted_context>"


def run(hooks, *call):
    """The answers before and after a command."""
    return [hooks.fire(name, **fields) for name, fields in hooks.command_hooks(*call)]
