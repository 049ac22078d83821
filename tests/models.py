"""A model command that gives a set answer, and keeps what it was asked."""

import json
import shlex
import sys

SCRIPT = """
import pathlib, sys, time
here = pathlib.Path(__file__).parent
(here / f"prompt-{time.monotonic_ns()}").write_bytes(sys.stdin.buffer.read())
answer = (here / "answer").read_text()
sys.exit(1) if answer == "fail" else print(answer)
"""


class ScriptedModel:
    def __init__(self, folder):
        self.folder = folder / "model"
        self.folder.mkdir()
        (self.folder / "model.py").write_text(SCRIPT)
        self.command = shlex.join([sys.executable, "-I", "-S", str(self.folder / "model.py")])
        self.answers({"findings": []})

    def answers(self, answer):
        text = answer if isinstance(answer, str) else json.dumps(answer)
        (self.folder / "answer").write_text(text)

    def prompts(self):
        return [path.read_text() for path in sorted(self.folder.glob("prompt-*"))]
