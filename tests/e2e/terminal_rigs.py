"""The real opencode and Gemini CLI against scripted models on loopback.

Each has a throwaway home and an empty environment. Both have defaults that call out, so `.ci/run`
gives them a network with nothing but loopback.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from e2e.codex_rig import require_only_loopback

TIMEOUT = 120


def call(name, tokens=20_000, say="", **given):
    return {"name": name, "given": given, "tokens": tokens, "say": say}


class Model(ThreadingHTTPServer):
    """Answers each request that offers tools with the next of `script`: a text, or a `call`."""

    daemon_threads = True

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.script, self.requests = [], []
        self.bare_answer, self.bare_requests = "Earlier work.", []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """The host hanging up is no news."""

    def next_step(self, body, has_tools):
        (self.requests if has_tools else self.bare_requests).append(
            json.dumps(body, ensure_ascii=False)
        )
        step = (
            (self.script.pop(0) if self.script else "Finished.") if has_tools else self.bare_answer
        )
        return call("", say=step) if isinstance(step, str) else step


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        kind, text = self.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


class Completions(Handler):
    def answer(self, body):
        step = self.server.next_step(body, bool(body.get("tools")))
        function = {"name": step["name"], "arguments": json.dumps(step["given"])}
        made = {"index": 0, "id": f"call_{time.monotonic_ns()}", "function": function}
        calls = [made | {"type": "function"}] if step["name"] else []
        delta = {"role": "assistant", "content": step["say"], "tool_calls": calls}
        usage = {
            "prompt_tokens": step["tokens"],
            "completion_tokens": 0,
            "total_tokens": step["tokens"],
        }
        finish = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
        chunks = [
            {"choices": [{"index": 0, "delta": delta}]},
            {"choices": [finish], "usage": usage},
        ]
        stream = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
        return "text/event-stream", f"{stream}data: [DONE]\n\n"


class Generation(Handler):
    def answer(self, body):
        is_streamed = "stream" in self.path
        step = self.server.next_step(
            body, is_streamed and "run_shell_command" in str(body.get("tools"))
        )
        parts = [{"text": step["say"]}] if step["say"] else []
        if step["name"]:
            parts.append({"functionCall": {"name": step["name"], "args": step["given"]}})
        answer = {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {
                "promptTokenCount": step["tokens"],
                "totalTokenCount": step["tokens"],
            },
            "totalTokens": 100,
        }
        text = json.dumps(answer)
        return (
            ("text/event-stream", f"data: {text}\n\n")
            if is_streamed
            else ("application/json", text)
        )


class Host:
    def __init__(self, program, folder, handler):
        require_only_loopback()
        self.program, self.folder, self.model = program, folder, Model(handler)
        self.home, self.project = folder / "home", folder / "shop"
        self.state = self.home / ".local/state/selfsense"
        self.url = f"http://127.0.0.1:{self.model.server_port}"
        self.project.mkdir()
        self.home.mkdir(exist_ok=True)
        programs = [os.path.dirname(shutil.which(name)) for name in ("node", "rg")]
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(folder),
            "PATH": ":".join(
                [
                    str(Path(sys.executable).parent),
                    os.path.dirname(program),
                    *programs,
                    "/usr/bin:/bin",
                ]
            ),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }
        self.run("git", "init", "-q")

    def put(self, path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def run(self, *words, check=True):
        done = subprocess.run(
            words,
            env=self.env | {"PWD": str(self.project)},
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        faults = self.state / "faults.jsonl"
        assert not faults.exists(), faults.read_text()
        return done.stdout + done.stderr

    def selfsense(self, *words):
        return self.run(sys.executable, "-m", "selfsense", *words, check=False)

    def headless(self, prompt, script=(), *flags, check=True):
        self.model.script = list(script)
        return self.run(
            self.program, *self.HEADLESS, *flags, *self.BEFORE_A_PROMPT, prompt, check=check
        )

    def told(self):
        """All that the model had been given by its last request."""
        return self.model.requests[-1]

    @contextmanager
    def terminal(self, script, *flags):
        self.model.script = list(script)
        self._tmux(
            "new-session", "-d", "-x", "200", "-y", "100", shlex.join([self.program, *flags])
        )
        try:
            self.wait_for(self.READY)
            time.sleep(2)  # it drops keys at first
            yield
        finally:
            self._tmux("kill-server")

    def type(self, text, *until):
        """Returns the screen, once it shows those texts."""
        self._tmux("send-keys", "-l", text)
        time.sleep(0.6)  # keys that come faster are taken for a paste
        self._tmux("send-keys", "Enter")
        self.wait_for(*until)
        time.sleep(1)  # for the hooks that follow a reply
        return self.wait_for()

    def wait_for(self, *texts):
        deadline = time.monotonic() + TIMEOUT / 2
        while True:
            screen = " ".join(self._tmux("capture-pane", "-p", "-S", "-300").split())
            if all(text in screen for text in texts):
                return screen
            assert time.monotonic() < deadline, screen
            time.sleep(0.2)

    def _tmux(self, *words):
        return self.run("tmux", "-u", "-S", "../tmux", *words)


class Opencode(Host):
    HEADLESS, BEFORE_A_PROMPT, READY = ["run"], [], "Ask anything"

    def __init__(self, program, folder):
        super().__init__(program, folder, Completions)
        self.config = self.home / ".config/opencode"
        models = {
            name: {"limit": {"context": 100_000, "output": 8000}} for name in ("large", "small")
        }
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{self.url}/v1"}}
        settings = {
            "provider": {"mock": provider | {"models": models}},
            "enabled_providers": ["mock"],
        }
        settings |= {"model": "mock/large", "small_model": "mock/small", "autoupdate": False}
        self.put(self.config / "opencode.json", settings | {"lsp": False, "formatter": False})
        self.put(
            self.home / ".local/share/opencode/auth.json", {"mock": {"type": "api", "key": "x"}}
        )
        # With these, it fetches no package.
        needs = {"dependencies": {"@opencode-ai/plugin": "*"}}
        self.put(self.config / "node_modules/.keep", "")
        self.put(self.config / "package.json", needs)
        self.put(self.config / "package-lock.json", {"packages": {"": needs}})
        for name in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"):
            self.env[f"OPENCODE_DISABLE_{name}"] = "1"
        self.env |= {
            "OPENCODE_TEST_MANAGED_CONFIG_DIR": str(folder / "managed"),
            "npm_config_offline": "true",
        }
        self.selfsense("install", "opencode", "--yes")

    def shell(self, command, **more):
        return call("bash", command=command, **more)


class Gemini(Host):
    HEADLESS, BEFORE_A_PROMPT, READY = ["--approval-mode", "yolo"], ["-p"], "Type your message"

    def __init__(self, program, folder):
        super().__init__(program, folder, Generation)
        self.config = self.home / ".gemini"
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
        }
        self.put(self.config / "settings.json", settings)
        self.put(self.config / "trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        self.env |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": self.url}
        self.env["NODE_COMPILE_CACHE"] = str(folder.parent / "node-compile-cache")
        self.selfsense("install", "gemini-cli", "--yes")

    def shell(self, command, **more):
        return call("run_shell_command", command=command, **more)
