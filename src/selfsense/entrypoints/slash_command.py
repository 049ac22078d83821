"""Answering one of our slash commands from its hook, so that it costs no model call."""

from __future__ import annotations

import os
import subprocess
import sys

from selfsense.base import files, libraries
from selfsense.engine import snapshots
from selfsense.ledger.finding import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.hook import Hook

PATIENCE = 280  # seconds; `setup` downloads the libraries
LONGEST_ANSWER = 9000  # the host shows only a preview of more


def answer(hook: Hook) -> Outcome:
    name, arguments, identity = hook.slash_command
    # With selfsense installed twice, a command that changes something must still run once.
    marker = f"{snapshots.stem(hook.session)}.told-{files.digest(identity)}"
    if identity and not files.claim(marker) and os.path.exists(marker):
        return Outcome()
    request = {"name": name, "args": arguments, "session": hook.session, "workspace": hook.project}
    try:
        done = subprocess.run(
            [sys.executable, "-E", "-X", "utf8", libraries.RUN, "task", "chat"],
            input=files.to_json(request),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=PATIENCE,
        )
    except subprocess.TimeoutExpired:
        return Outcome(answer="selfsense: that took too long, and was stopped.")
    text = done.stdout.decode("utf-8", "replace").strip() or "Done."
    if len(text) > LONGEST_ANSWER:
        text = f"{text[:LONGEST_ANSWER]}\n… Run the command in a terminal for the rest."
    return Outcome(answer=text)
