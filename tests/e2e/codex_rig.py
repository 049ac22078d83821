"""The real Codex against a scripted model on loopback.

It has a throwaway home and an empty environment. It also has defaults that call out, so `.ci/run`
gives it a network with nothing but loopback.
"""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hook_runner import REPOSITORY

TIMEOUT = 90
PLUGIN_PARTS = (".claude-plugin", ".codex-plugin", "hooks", "skills", "src")
CONFIG = """model_provider = "scripted"
check_for_update_on_startup = false
[model_providers.scripted]
name = "scripted"
base_url = "http://127.0.0.1:{port}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
[feedback]
enabled = false
[otel]
exporter = "none"
metrics_exporter = "none"
[projects."{project}"]
trust_level = "trusted"
"""


def script(code, tokens=20_000):
    return {"item": {"type": "custom_tool_call", "name": "exec", "input": code}, "tokens": tokens}


def shell(command, tokens=20_000, **more):
    return script(f"text(await tools.exec_command({json.dumps({'cmd': command, **more})}))", tokens)


def patch(text):
    whole = f"*** Begin Patch\n{text}\n*** End Patch"
    return script(f"text(await tools.apply_patch({json.dumps(whole)}))")


def direct(name, namespace=None, **given):
    item = {"type": "function_call", "name": name, "arguments": json.dumps(given)}
    return {"item": item | ({"namespace": namespace} if namespace else {}), "tokens": 20_000}


class Model(ThreadingHTTPServer):
    """Answers each request with the next of `steps`, or of `subagent_steps`: a text, or a call."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Responses)
        self.steps, self.subagent_steps, self.requests = [], [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """The CLI hanging up is no news."""

    def next_step(self, about, body):
        if '"compaction"' in about:
            return "Earlier work."
        if "/root/helper" in about:
            return self.subagent_steps.pop(0) if self.subagent_steps else "Reported."
        if body.get("text", {}).get("format"):  # the terminal asks for a title
            return "{}"
        self.tools = json.dumps(body.get("tools"))
        self.requests.append(json.dumps(body["input"], ensure_ascii=False))
        return self.steps.pop(0) if self.steps else "Finished."


class Responses(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.next_step(self.headers.get("x-codex-turn-metadata", ""), body)
        serial = time.monotonic_ns()
        if isinstance(step, str):
            content = [{"type": "output_text", "text": step}]
            item = {"type": "message", "role": "assistant", "id": f"m{serial}", "content": content}
            tokens = 20_000
        else:
            item, tokens = step["item"] | {"call_id": f"call_{serial}"}, step["tokens"]
        usage = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in (
            {"type": "response.created", "response": {"id": f"r{serial}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"r{serial}", "usage": usage}},
        ):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


class Codex:
    def __init__(self, program, folder):
        require_only_loopback()
        self.program, self.folder, self.model = program, folder, Model()
        self.home, self.project = folder / "home", folder / "shop"
        self.config = self.home / ".codex" / "config.toml"
        self.state = self.home / ".local/state/selfsense"
        self.config.parent.mkdir(parents=True)
        self.project.mkdir()
        self.config.write_text(CONFIG.format(port=self.model.server_port, project=self.project))
        node = Path(shutil.which("node")).parent
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{Path(sys.executable).parent}:{node}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
        }
        self.run("git", "init", "-q")

    def run(self, *words, check=True):
        done = subprocess.run(
            words,
            env=self.env,
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout + done.stderr

    def selfsense(self, *words):
        return self.run(sys.executable, "-m", "selfsense", *words, check=False)

    def add_plugin(self, parts=PLUGIN_PARTS):
        """From a copy, since Codex copies the whole folder, ignored files and all."""
        copy = self.folder / "marketplace"
        for part in parts:
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(REPOSITORY / part, copy / part, ignore=ignored)
        self.run(self.program, "plugin", "marketplace", "add", str(copy))
        self.run(self.program, "plugin", "add", "selfsense@selfsense")

    def headless(self, prompt, steps=(), *flags, trusted=True):
        self.model.steps = list(steps)
        waiver = ["--dangerously-bypass-hook-trust"] if trusted else []
        # The commands are the tests' own, and a container may not allow Codex's sandbox.
        sandbox = ["-c", 'sandbox_mode="danger-full-access"']
        shown = self.run(self.program, "exec", *waiver, *sandbox, *flags, prompt)
        assert "Failed" not in "".join(line for line in shown.splitlines() if "hook:" in line)
        faults = self.state / "faults.jsonl"
        assert not faults.exists(), faults.read_text()
        return shown

    def at_terminal(self, prompt, steps, until, then=None):
        """Trusts the hooks, sends the prompt and any that `then` gives, and returns the screen."""
        self.model.steps = list(steps)
        command = shlex.join([self.program, "--no-daemon", "-s", "danger-full-access"])
        self._tmux("new-session", "-d", "-x", "170", "-y", "70", command)
        try:
            self._wait_for("Hooks need review")
            self._press("Down", "Enter")
            self._wait_for("default ·")
            self._tmux("send-keys", "-l", prompt)
            self._press("Enter")
            if then:
                self._wait_for(*until)
                prompt, until = then()
                self._tmux("send-keys", "-l", prompt)
                self._press("Enter")
            return self._wait_for(*until)
        finally:
            self._tmux("kill-server")

    def _tmux(self, *words):
        return self.run(
            "tmux", "-u", "-S", os.path.relpath(self.folder / "tmux", self.project), *words
        )

    def _press(self, *keys):
        for key in keys:
            time.sleep(0.5)  # keys that come faster are taken for a paste
            self._tmux("send-keys", key)

    def _wait_for(self, *texts):
        deadline = time.monotonic() + TIMEOUT
        while True:
            screen = self._tmux("capture-pane", "-p", "-S", "-200")
            if all(text in screen for text in texts):
                return screen
            assert time.monotonic() < deadline, screen
            time.sleep(0.2)

    def told(self):
        """All that the model had been given by its last request."""
        return self.model.requests[-1]

    def rollouts(self):
        return sorted(self.home.glob(".codex/sessions/**/*.jsonl"))

    def replayed(self):
        """The checks that `replay` would have spoken."""
        lines = self.selfsense("replay", "--json", str(self.rollouts()[0])).splitlines()
        rows = [json.loads(line) for line in lines if line.startswith("{")]
        return [row["check"] for row in rows if row.get("spoken")]


def require_only_loopback():
    if [name for _, name in socket.if_nameindex() if name != "lo" and _is_up(name)]:
        pytest.skip("this host has defaults that call out; run this under `unshare --net`")


def _is_up(interface):
    """Some kernels put tunnels, which are down, in every new network namespace."""
    shown = subprocess.run(["ip", "link", "show", "up", "dev", interface], capture_output=True)
    return bool(shown.stdout.strip())
