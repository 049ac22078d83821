"""The one hook, behind one error boundary. Whatever happens: one answer or none, and exit 0.

Exit 2 would block the host. All that it needs is imported inside the boundary, and only for the
job in hand.
"""

from __future__ import annotations

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.firing import Hook
    from selfsense.engine.session import Session
    from selfsense.ledger.events import Event
    from selfsense.ledger.finding import Outcome


LARGEST_PAYLOAD = 64 * 1024 * 1024


def main() -> None:
    gc.disable()  # the process is too short-lived to gain from collecting
    name = "".join(sys.argv[1:2])
    try:
        from selfsense.base.bytecode import Pack

        sys.meta_path.insert(0, pack := Pack())
        data = sys.stdin.buffer.read(LARGEST_PAYLOAD + 1)
        if len(data) > LARGEST_PAYLOAD:
            raise ValueError("the payload is over 64 MB")
        if answer := answer_to(name, data):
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


def answer_to(name: str, data: bytes) -> bytes:
    from selfsense.base import files
    from selfsense.hosts import table

    payload = table.payload_to_watch(data)
    if payload is None:
        return b""
    if name == "review":
        from selfsense.review import reader

        return files.to_json(reader.serve(payload))
    host = table.host_of_hook(name)
    hook = host.payloads().read(name, payload)
    hook.host, hook.instructions, hook.take_notes = host.name, host.instructions, _take_notes
    if hook.job == "nothing":
        return b""
    if hook.job == "status":
        from selfsense.commands import statusline

        return statusline.line(hook, data).encode("utf-8", "replace")
    reply = host.payloads().reply(payload, _outcome_of(hook, data))
    return files.to_json(reply) if reply else b""


def _outcome_of(hook: Hook, data: bytes) -> Outcome:
    if hook.job == "reservoir":
        return _advisory(hook)
    if hook.job == "command":
        from selfsense.commands import chat

        return chat.answer(hook)
    from selfsense.engine import live, log

    outcome = live.observe(hook, data)
    if outcome.command:
        from selfsense.commands import chat

        outcome.to_model = chat.for_the_model(hook, outcome.command)
    if outcome.is_first_ever:
        with log.Contained("welcome"):
            from selfsense.commands.install import after_installing

            outcome.tell_person(after_installing(hook))
    return outcome


def _take_notes(
    events: list[Event], outcome: Outcome, hook: Hook, session: Session, settings: Settings
) -> None:
    from selfsense.review.handing_over import take_notes

    take_notes(events, outcome, hook, session, settings)


def _advisory(hook: Hook) -> Outcome:
    """The reservoir speaks to you, never to the model, and never blocks."""
    from selfsense.config.settings import load
    from selfsense.ledger.finding import Outcome

    if hook.attended is False or hook.agent:
        return Outcome()
    settings, _ = load(hook.project)
    if not settings.reservoir.enabled:
        return Outcome()
    from selfsense.reservoir import once

    return Outcome(to_person=once.advisory(hook.session, hook.project, settings.reservoir))
