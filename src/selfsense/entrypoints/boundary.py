"""The one error boundary. Whatever happens: one answer or none, and exit 0.

Exit 2 would block the host. Installed commands name `main`, so it must keep its place.
"""

from __future__ import annotations

import gc
import os
import sys

LARGEST_PAYLOAD = 64 * 1024 * 1024


def main() -> None:
    gc.disable()  # the process is too short-lived to gain from collecting
    name = "".join(sys.argv[1:2])
    try:
        from selfsense.base.bytecode import Pack

        sys.meta_path.insert(0, pack := Pack())
        from selfsense.entrypoints import hook

        data = sys.stdin.buffer.read(LARGEST_PAYLOAD + 1)
        if len(data) > LARGEST_PAYLOAD:
            raise ValueError("the payload is over 64 MB")
        if answer := hook.answer(name, data):
            sys.stdout.buffer.write(answer + b"\n")
            sys.stdout.buffer.flush()
        pack.save()
    except BaseException as error:
        from selfsense.engine import log
        from selfsense.engine.log import describe_fault

        if not _host_has_gone():
            log.fault(name[:20], describe_fault(error))
    finally:
        os._exit(0)  # tearing the interpreter down would cost a tenth of the hook


def _host_has_gone() -> bool:
    """Closing a terminal cuts off a hook's payload or its answer, and that is no fault of ours."""
    if sys.platform == "win32":
        return False  # a pipe cannot be polled there
    import select

    output = select.poll()
    output.register(sys.stdout, select.POLLOUT)
    return any(state & (select.POLLERR | select.POLLHUP) for _, state in output.poll(0))
