"""The real Claude Code against a scripted model on loopback.

It has a throwaway home and an empty environment.
"""

import json
import os
import shlex
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "dummy-key-for-the-local-mock"
TIMEOUT = 120


def tool(name, tokens=20_000, **given):
    return {"tool": name, "input": given, "tokens": tokens}


def bash(command, **more):
    return tool("Bash", command=command, **more)


class Model(ThreadingHTTPServer):
    """Answers each request with the next of `script`: a text, or a `tool`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Messages)
        self.script, self.requests = [], []
        self.bare_answer, self.bare_requests = "ok", []  # with no tools
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """The CLI hanging up is no news."""

    def next_step(self, body):
        last = json.dumps(
            [message for message in body["messages"] if message["role"] == "user"][-1]
        )
        if not body.get("tools"):
            self.bare_requests.append(json.dumps(body, ensure_ascii=False))
            return self.bare_answer
        if "detailed summary of the conversation" in last:
            return "<summary>Earlier work.</summary>"
        self.requests.append(json.dumps(body["messages"], ensure_ascii=False))
        return self.script.pop(0) if self.script else "Finished."


class Messages(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if not self.path.split("?")[0].endswith("/v1/messages"):
            return self.send_error(404)
        step, serial = self.server.next_step(body), time.monotonic_ns()
        if isinstance(step, str):
            block, delta, tokens = (
                {"type": "text", "text": ""},
                {"type": "text_delta", "text": step},
                20_000,
            )
        else:
            block = {"type": "tool_use", "id": f"toolu_{serial}", "name": step["tool"], "input": {}}
            delta, tokens = (
                {"type": "input_json_delta", "partial_json": json.dumps(step["input"])},
                step["tokens"],
            )
        message = {
            "id": f"msg_{serial}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [],
        }
        stop = {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use"}
        self.send_response(200)
        if not body.get("stream") and isinstance(step, str):  # as a module asks
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            usage = {"input_tokens": tokens, "output_tokens": 50}
            whole = message | stop | {"content": [{"type": "text", "text": step}], "usage": usage}
            self.wfile.write(json.dumps(whole).encode())
            return None
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in (
            {
                "type": "message_start",
                "message": {**message, "usage": {"input_tokens": tokens, "output_tokens": 1}},
            },
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 50}},
            {"type": "message_stop"},
        ):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
        return None


class ClaudeCode:
    def __init__(self, program, folder, arguments, env):
        self.program, self.folder, self.arguments = program, folder, arguments
        self.project, self.config = folder / "project", folder / "home" / ".claude"
        self.project.mkdir(exist_ok=True)
        self.config.mkdir(parents=True)
        first_run = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        (self.config / ".claude.json").write_text(json.dumps(first_run))
        self.model = Model()
        self.env = {
            "HOME": str(self.config.parent),
            "CLAUDE_CONFIG_DIR": str(self.config),
            "TMPDIR": str(folder),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.model.server_port}",
            **env,
        }

    def run(self, *words):
        done = subprocess.run(
            list(map(str, words)),
            env=self.env,
            cwd=self.project,
            text=True,
            input="",
            capture_output=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def command(self, allow="Bash,Edit,Write,Read,Skill"):
        return [
            self.program,
            *self.arguments,
            "--permission-mode",
            "default",
            "--allowedTools",
            allow,
        ]

    def headless(self, prompts, script=(), meanwhile=lambda: None, **options):
        """Send each prompt once the last has its result. Returns what the person was shown."""
        self.model.script = list(script)
        words = [
            *self.command(**options),
            "-p",
            "--verbose",
            "--input-format=stream-json",
            "--output-format=stream-json",
        ]
        shown = []
        with subprocess.Popen(
            words,
            env=self.env,
            cwd=self.project,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as cli:
            watchdog = threading.Timer(TIMEOUT, cli.kill)
            watchdog.start()
            for prompt in prompts:
                print(
                    json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}),
                    file=cli.stdin,
                    flush=True,
                )
                for event in map(json.loads, cli.stdout):
                    if event["type"] in ("system", "result"):
                        shown.append(
                            str(
                                event.get("content")
                                or event.get("result")
                                or event.get("output")
                                or ""
                            )
                        )
                    if event["type"] == "result":
                        break
            meanwhile()
            cli.communicate()
            watchdog.cancel()
        return "\n".join(shown)

    def wait_for_requests(self, number):
        deadline = time.monotonic() + 60
        while len(self.model.requests) < number:
            assert time.monotonic() < deadline, f"only {len(self.model.requests)} requests came"
            time.sleep(0.2)

    def at_terminal(self, steps, script=()):
        """Type each (prompt, text to wait for) into the interactive screen. Returns that screen.

        In place of a prompt there may be a list of keys.
        """
        self.model.script = list(script)

        def tmux(*words):
            command = ["tmux", "-u", "-S", "tmux.sock", "-f", os.devnull, *words]
            return subprocess.run(
                command, env=self.env, cwd=self.folder, text=True, capture_output=True
            ).stdout

        def wait_for(text):
            deadline = time.monotonic() + 60
            while text not in (
                screen := " ".join(tmux("capture-pane", "-p", "-J", "-S", "-2000").split())
            ):
                assert time.monotonic() < deadline, f"never saw {text!r} in: {screen}"
                time.sleep(0.2)
            time.sleep(1.5)  # for the hooks that follow a reply

        tmux(
            "new-session",
            "-d",
            "-x",
            "200",
            "-y",
            "150",
            "-c",
            str(self.project),
            shlex.join(self.command()),
        )
        try:
            wait_for("❯")
            for prompt, expected in steps:
                typed = [["-l", prompt], ["Enter"]] if isinstance(prompt, str) else zip(prompt)
                for keys in typed:
                    tmux("send-keys", *keys)
                    time.sleep(0.5)
                wait_for(expected)
            return " ".join(tmux("capture-pane", "-p", "-J", "-S", "-2000").split())
        finally:
            tmux("kill-server")
