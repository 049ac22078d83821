"""Runs the commands of hooks/codex/hooks.json as Codex would, and writes its rollout."""

import json

from hook_runner import REPOSITORY, Hooks

HOOKS = json.loads((REPOSITORY / "hooks/codex/hooks.json").read_text())["hooks"]
WINDOW = 258_400


def record(kind, **payload):
    return {"timestamp": "2026-01-05T10:00:00.000Z", "type": kind, "payload": payload}


def event(kind, **fields):
    return record("event_msg", type=kind, **fields)


def response(kind, **fields):
    return record("response_item", type=kind, **fields)


def item(kind, **fields):
    return event("item_completed", item={"type": kind, **fields})


def said(kind, text):
    return item(kind, content=[{"type": "text", "text": text}])


def script(identity, code):
    return response("custom_tool_call", call_id=identity, name="exec", input=code)


def script_result(identity, printed=""):
    blocks = ["Script completed\nWall time 0.3 seconds\nOutput:\n", printed]
    output = [{"type": "input_text", "text": text} for text in blocks]
    return response("custom_tool_call_output", call_id=identity, output=output)


def command_item(identity, command, output, code, folder, **more):
    return item(
        "CommandExecution",
        id=identity,
        command=["/bin/bash", "-lc", command],
        cwd=f"file://{folder}",
        status="failed" if code else "completed",
        aggregated_output=output,
        exit_code=code,
        **more,
    )


class CodexHooks(Hooks):
    def __init__(self, folder, originator="codex-tui"):
        super().__init__(folder)
        self.wiring, self.made, self.tokens = HOOKS, 0, 20_000
        self.env["PLUGIN_ROOT"] = str(REPOSITORY)
        opening = record("session_meta", id="s1", cwd=str(self.project), originator=originator)
        self.write(opening, event("task_started", model_context_window=WINDOW))

    def write(self, *records):
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(each) + "\n" for each in records)

    def begin(self, prompt="Fix the rounding"):
        self.fire("SessionStart", source="startup")
        return self.prompt(prompt)

    def prompt(self, text):
        answer = self.fire("UserPromptSubmit", prompt=text)
        self.write(said("UserMessage", text))
        return answer

    def stop(self, text, **fields):
        self.write(said("AgentMessage", text))
        return self.fire("Stop", last_assistant_message=text, **fields)

    def command_hooks(self, command, output="", code=0):
        """Yields the event and the fields of each hook that a command fires, with the rollout as
        it stands at that moment. With no `code`, the rollout never gets the command's item."""
        fields = self._request("Bash", command, f"exec_command({json.dumps({'cmd': command})})")
        yield "PreToolUse", fields
        if code is not None:
            self.write(command_item(fields["tool_use_id"], command, output, code, self.project))
        yield "PostToolUse", fields | {"tool_response": output}
        self.write(script_result(f"call_{self.made}", json.dumps({"output": output})))

    def patch_hooks(self, path, removed, added):
        """The same, for a patch to one line."""
        diff = f"@@\n-{removed}\n+{added}\n"
        patch = f"*** Begin Patch\n*** Update File: {path}\n{diff}*** End Patch"
        fields = self._request("apply_patch", patch, f"apply_patch({json.dumps(patch)})")
        yield "PreToolUse", fields
        changes = {str(self.project / path): {"type": "update", "unified_diff": diff}}
        identity = fields["tool_use_id"]
        self.write(item("FileChange", id=identity, status="completed", changes=changes))
        yield "PostToolUse", fields | {"tool_response": "Exit code: 0\n"}
        self.write(script_result(f"call_{self.made}", "{}"))

    def _request(self, tool, command, code):
        self.made += 1
        usage = record("token_usage_record", usage={"total_tokens": self.tokens})
        self.write(script(f"call_{self.made}", f"text(await tools.{code})"), usage)
        identity = f"exec-{self.made}"
        return {"tool_name": tool, "tool_input": {"command": command}, "tool_use_id": identity}

    def run(self, command, output="", code=0):
        """The answers before and after the command."""
        return [self.fire(name, **each) for name, each in self.command_hooks(command, output, code)]

    def patch(self, path, removed, added):
        return [self.fire(name, **each) for name, each in self.patch_hooks(path, removed, added)]
