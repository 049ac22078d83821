"""A story of what the person and the agent did, to replay or to play through the real hooks."""

import json
import tempfile
from datetime import datetime, timezone
from pathlib import Path

from selfsense.config.schema import Settings
from selfsense.report.replay import Replay
from selfsense.senses.index import Replies

ROOT = "/srv/shop"
REJECTION = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def sh(command, output="", code=0):
    return (
        "Bash",
        {"command": command},
        f"Exit code {code}\n{output}".strip() if code else output,
        bool(code),
    )


def edit(path, text="value = 1", error=None, old="old"):
    given = {"file_path": f"{ROOT}/{path}", "old_string": old, "new_string": text}
    return (
        "Edit",
        given,
        f"<tool_use_error>{error}</tool_use_error>" if error else "Updated.",
        bool(error),
    )


def write(path, text):
    return "Write", {"file_path": f"{ROOT}/{path}", "content": text}, "Created.", False


def read(path, output="1\tcontents", **more):
    return "Read", {"file_path": f"{ROOT}/{path}", **more}, output, False


def refused(command, wording):
    return "Bash", {"command": command}, wording, True


def _has_run(tool, error):
    if tool == "Bash":
        return error.startswith(("Exit code", "Command timed out"))
    return not error.startswith(("<tool_use_error>", REJECTION))


class Story:
    def __init__(self, request="Fix the rounding of invoice totals in billing"):
        self.records, self.beats = (
            [],
            [],
        )  # a beat is (hook event, its payload, the records written by then)
        self.clock, self.tokens = 1_800_000_000, 20_000
        if request:
            self.prompt(request)

    def record(self, kind, **fields):
        self.clock += 1
        when = datetime.fromtimestamp(self.clock, timezone.utc).isoformat().replace("+00:00", "Z")
        self.records.append({"type": kind, "cwd": ROOT, "timestamp": when, **fields})
        return self

    def beat(self, event, **payload):
        self.beats.append((event, payload, len(self.records)))
        return self

    def assistant(self, *blocks):
        identity = f"msg_{len(self.records)}"
        usage = (
            {"usage": {"input_tokens": 10, "cache_read_input_tokens": self.tokens - 10}}
            if self.tokens
            else {}
        )
        for block in blocks:
            self.record(
                "assistant",
                message={"id": identity, "role": "assistant", "content": [block], **usage},
            )

    def prompt(self, text):
        return self.beat("UserPromptSubmit", prompt=text).record(
            "user", message={"role": "user", "content": text}
        )

    def batch(self, *calls, saying=None):
        ids = [f"toolu_{len(self.records)}_{n}" for n in range(len(calls))]
        uses = [
            {"type": "tool_use", "id": i, "name": c[0], "input": c[1]}
            for i, c in zip(ids, calls, strict=True)
        ]
        self.assistant(*[{"type": "text", "text": saying}] * bool(saying), *uses)
        made = []
        for identity, (name, given, output, failed) in zip(ids, calls, strict=True):
            call = {"tool_name": name, "tool_input": given, "tool_use_id": identity}
            self.beat("PreToolUse", **call)
            if not failed:
                self.beat("PostToolUse", **call, tool_response={"stdout": output})
            elif _has_run(name, output):
                self.beat("PostToolUseFailure", **call, error=output)
            made.append({**call, "tool_response": output})
        self.beat("PostToolBatch", tool_calls=made)
        for identity, (_, _, output, failed) in zip(ids, calls, strict=True):
            result = {
                "type": "tool_result",
                "tool_use_id": identity,
                "content": output,
                "is_error": failed,
            }
            self.record("user", message={"role": "user", "content": [result]})
        return self

    def do(self, *calls):
        for call in calls:
            self.batch(call)
        return self

    def reply(self, text):
        self.assistant({"type": "text", "text": text})
        return self.beat("Stop", last_assistant_message=text, stop_hook_active=False)

    def at_tokens(self, tokens):
        self.tokens = tokens
        return self.do(sh(f"echo {len(self.records)}", "ok"))

    def wait(self, seconds):
        self.clock += seconds
        return self

    def compact(self, trigger="manual"):
        self.record(
            "system",
            subtype="compact_boundary",
            compactMetadata={"trigger": trigger, "preTokens": self.tokens},
        )
        self.tokens = 20_000
        return self.beat("SessionStart", source="compact")

    def skill(self, name, body, folder=None):
        self.do(("Skill", {"skill": name}, f"Launching skill: {name}", False))
        text = (
            f"Base directory for this skill: {folder or f'{ROOT}/.claude/skills/{name}'}\n\n{body}"
        )
        return self.record(
            "user",
            isMeta=True,
            message={"role": "user", "content": [{"type": "text", "text": text}]},
        )

    def save(self, path):
        path.write_text(
            "".join(json.dumps(record) + "\n" for record in self.records), encoding="utf-8"
        )
        return path

    def replay(self, **changed):
        settings = Settings()
        for key, value in changed.items():
            setattr(
                settings.states if hasattr(settings.states, key) else settings.senses, key, value
            )
        with tempfile.TemporaryDirectory() as folder:
            run = Replay(self.save(Path(folder, "story.jsonl")), settings)
            rows = list(run.rows())
        self.session = run.session
        assert [row for row in rows if row["kind"] == "fault"] == []
        return rows

    def rows(self, kind, **changed):
        return [row for row in self.replay(**changed) if row["kind"] == kind]

    def said(self, **changed):
        """(rule, severity) of each spoken finding."""
        return [
            (row["rule"], row["severity"])
            for row in self.rows("finding", **changed)
            if row["spoken"]
        ]

    def questioned(self, **changed):
        """The check of each self-check."""
        return [row["check"] for row in self.rows("finding", **changed) if row.get("self_check")]

    def told(self, **changed):
        """The check of each spoken finding."""
        return [row["check"] for row in self.rows("finding", **changed) if row["spoken"]]

    def shown(self, **changed):
        """The lines of the receipts."""
        return [row["receipt"] for row in self.rows("finding", **changed) if row["shown"]]

    def heard(self):
        return self.told() + self.shown()

    def zones(self):
        self.replay()
        return [claim.zone for claim in Replies.of(self.session.facts).claims]

    def noted(self, rule):
        return [
            row["signal"]
            for row in self.rows("finding")
            if row["rule"] == rule and not row["spoken"]
        ]

    def message(self):
        [message] = [row["message"] for row in self.rows("finding") if row["spoken"]]
        return message

    def scores(self):
        return self.rows("turn")[-1]["scores"]

    def restored(self):
        return "\n".join(row["message"] for row in self.rows("restoration"))
