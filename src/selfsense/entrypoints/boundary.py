"""The one error boundary. Whatever happens: one answer or none, and exit 0, for exit 2 would block the host."""

from __future__ import annotations

import gc
import os
import sys

LARGEST_PAYLOAD = 64 * 1024 * 1024
ENTRYPOINTS = {
    "tools": "observe",
    "prompt": "observe",
    "turn": "observe",
    "guard": "observe",
    "end": "observe",
    "start": "session_start",
    "reservoir": "reservoir_check",
    "openclaw": "openclaw",
    "statusline": "statusline",
}


def main() -> None:
    gc.disable()  # the process is too short-lived to gain from collecting
    name = "".join(sys.argv[1:2])
    try:
        from selfsense import files

        data = sys.stdin.buffer.read(LARGEST_PAYLOAD + 1)
        if len(data) > LARGEST_PAYLOAD:
            raise ValueError("the payload is over 64 MB")
        if not isinstance(payload := files.from_json(data), dict):
            raise ValueError("the payload is not a JSON object")
        answer = __import__(f"selfsense.entrypoints.{ENTRYPOINTS[name]}", fromlist=["run"]).run(payload, data)
        if answer:
            sys.stdout.buffer.write((answer.encode() if isinstance(answer, str) else files.to_json(answer)) + b"\n")
            sys.stdout.buffer.flush()
    except BaseException as error:
        _log(name, error)
    finally:
        os._exit(0)  # tearing the interpreter down would cost a tenth of the hook


def _log(name: str, error: BaseException) -> None:
    from selfsense.store import log
    from selfsense.text.secrets import excerpt

    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" ({os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno})" if trace else ""
    log.fault(name[:20], f"{type(error).__name__}: {excerpt(str(error), 200)}{place}")
