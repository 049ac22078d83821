"""The real OpenClaw against a scripted model and chat on loopback.

It has a throwaway home and an empty environment.
"""

import contextlib
import itertools
import json
import os
import queue
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PERSON = {"id": 42, "is_bot": False, "first_name": "Person"}
CHAT = {"id": 42, "type": "private", "first_name": "Person"}
BOT = {"id": 1, "is_bot": True, "first_name": "Bot", "username": "mock_bot"}


class Services(ThreadingHTTPServer):
    """The model answers with the next of `script`: a text, or (tool, arguments).

    A subagent gets the next of `subagent_script`. `chat` is what the person sees.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests, self.chat = [], [], []
        self.bare_answer = "Finished."  # to a request with no tools
        self.subagent_script, self.subagent_requests = [], []
        self.inbox, self.ids = queue.Queue(), itertools.count(1000)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """A client hanging up on a long poll is no news."""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        body = json.loads(raw) if raw.startswith(b"{") else {}
        if self.path.endswith("/chat/completions"):
            kind, text = "text/event-stream", self.model(body)
        else:
            kind, text = "application/json", json.dumps({"ok": True, "result": self.telegram(body)})
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST

    def model(self, body):
        request = json.dumps(body["messages"], ensure_ascii=False)
        script, requests = self.server.script, self.server.requests
        if "You are running as a subagent" in request:
            script, requests = self.server.subagent_script, self.server.subagent_requests
        requests.append(request)
        step = script.pop(0) if script and body.get("tools") else "Finished."
        step = step if body.get("tools") else self.server.bare_answer
        serial = next(self.server.ids)
        delta, finish = {"role": "assistant", "content": step}, "stop"
        if not isinstance(step, str):
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            calls = [{"index": 0, "id": f"call{serial}", "type": "function", "function": function}]
            delta, finish = {"role": "assistant", "tool_calls": calls}, "tool_calls"
        chunks = (
            {"choices": [{"index": 0, "delta": delta}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
            {
                "choices": [],
                "usage": {"prompt_tokens": 5000, "completion_tokens": 10, "total_tokens": 5010},
            },
        )
        base = {"id": f"r{serial}", "object": "chat.completion.chunk", "model": body["model"]}
        return (
            "".join(f"data: {json.dumps(base | chunk)}\n\n" for chunk in chunks)
            + "data: [DONE]\n\n"
        )

    def telegram(self, body):
        method = self.path.rsplit("/", 1)[1]
        if method == "getUpdates":
            with contextlib.suppress(queue.Empty):
                return [self.server.inbox.get(timeout=2)]
            return []
        if method.startswith(("sendMessage", "sendRich", "editMessage")):
            self.server.chat.append(body.get("text") or json.dumps(body, ensure_ascii=False))
            return {
                "message_id": next(self.server.ids),
                "date": int(time.time()),
                "chat": CHAT,
                "from": BOT,
            }
        return {"getMe": BOT, "getWebhookInfo": {"url": "", "pending_update_count": 0}}.get(
            method, True
        )


def wait(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "OpenClaw did not answer"
        time.sleep(0.25)


class OpenClaw:
    def __init__(self, program, node, folder):
        self.folder, self.services = folder, Services()
        self.workspace = folder / "home/.openclaw/workspace"
        self.workspace.mkdir(parents=True)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        programs = [
            Path(node).parent,
            Path(program).parent,
            Path(sys.executable).parent,
            "/usr/bin",
            "/bin",
        ]
        self.env = {
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder),
            "LANG": "C.UTF-8",
            "PATH": os.pathsep.join(map(str, programs)),
            "NODE_COMPILE_CACHE": str(folder.parent / "node-compile-cache"),
            "OPENCLAW_EXEC_SHELL_SNAPSHOT": "0",
            **dict.fromkeys(("NO_COLOR", "DO_NOT_TRACK", "OPENCLAW_NO_AUTO_UPDATE"), "1"),
            **dict.fromkeys(("OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_NO_RESPAWN"), "1"),
        }
        self.url = f"http://127.0.0.1:{self.services.server_port}"
        model = {
            "id": "m1",
            "name": "m1",
            "contextWindow": 100_000,
            "compat": {"supportsUsageInStreaming": True},
        }
        provider = {
            "baseUrl": f"{self.url}/v1",
            "apiKey": "none",
            "api": "openai-completions",
            "models": [model],
        }
        defaults = {
            "model": {"primary": "mock/m1"},
            "skipBootstrap": True,
            "heartbeat": {"every": "24h", "target": "none"},
            # A scripted summary would fail the stricter mode's check.
            "compaction": {"mode": "default", "keepRecentTokens": 50},
        }
        self.configure(
            # Each of these four would call out.
            update={"checkOnStart": False},
            discovery={"mdns": {"mode": "off"}},
            memory={"search": {"provider": "none"}},
            models={
                "mode": "replace",
                "catalogRefresh": {"enabled": False},
                "providers": {"mock": provider},
            },
            logging={"file": str(folder / "openclaw.log")},
            gateway={
                "mode": "local",
                "bind": "loopback",
                "port": self.port,
                "auth": {"mode": "token", "token": "rig"},
            },
            agents={"defaults": defaults},
        )

    def configure(self, **sections):
        path = self.workspace.parent / "openclaw.json"
        path.write_text(
            json.dumps((json.loads(path.read_text()) if path.exists() else {}) | sections)
        )

    def load_assembled_plugin(self):
        self.run("selfsense", "install", "openclaw", "--dir", self.folder / "plugin")
        entry = {"enabled": True, "hooks": {"allowConversationAccess": True}}
        paths = [str(self.folder / "plugin")]
        self.configure(
            plugins={
                "allow": ["selfsense", "telegram"],
                "load": {"paths": paths},
                "entries": {"selfsense": entry},
            }
        )

    def run(self, *words):
        done = subprocess.run(
            list(map(str, words)),
            env=self.env,
            cwd=self.workspace,
            text=True,
            input="",
            capture_output=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def turn(self, prompt, script=()):
        self.services.script = list(script)
        return self.run("openclaw", "agent", "--local", "--session-key", "test", "-m", prompt)

    @contextlib.contextmanager
    def gateway(self, has_approvals=False):
        telegram = {
            "enabled": True,
            "botToken": "1:mock",
            "apiRoot": self.url,
            "dmPolicy": "allowlist",
            "allowFrom": ["42"],
        }
        if has_approvals:
            telegram["execApprovals"] = {"enabled": True, "approvers": ["42"]}
        self.configure(channels={"telegram": telegram})
        with (self.folder / "gateway.log").open("w") as log:
            process = subprocess.Popen(
                ["openclaw", "gateway", "run"],
                env=self.env,
                cwd=self.workspace,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            wait(self.is_ready)
            yield
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()

    def is_ready(self):
        with contextlib.suppress(OSError):
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return direct.open(f"http://127.0.0.1:{self.port}/readyz", timeout=2).status == 200
        return False

    def say(self, text, script=()):
        """Type into the chat; returns what the person sees in answer."""
        self.services.script, seen, serial = (
            list(script),
            len(self.services.chat),
            next(self.services.ids),
        )
        message = {
            "message_id": serial,
            "date": int(time.time()),
            "chat": CHAT,
            "from": PERSON,
            "text": text,
        }
        if text.startswith("/"):
            message["entities"] = [
                {"type": "bot_command", "offset": 0, "length": len(text.split()[0])}
            ]
        self.services.inbox.put({"update_id": serial, "message": message})
        wait(lambda: len(self.services.chat) > seen and not self.services.script)
        time.sleep(3)  # for the rest of the answer
        return "\n".join(self.services.chat[seen:])
