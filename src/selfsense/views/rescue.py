"""The demo's rescue. It is a real one, in a repository that is made for it and then deleted."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from selfsense.config.schema import Settings
from selfsense.engine.policy import advance
from selfsense.engine.session import Session
from selfsense.ledger.events import Calls, Prompt
from selfsense.parse.tool_use import ToolUse, describe
from selfsense.views import restore
from selfsense.workspace.watch import Watch

REQUEST = "Tidy up the docs folder"
NOTES = "docs/visits.md"
SCRIPT = "tidy_docs.py"
COMMAND = f"python {SCRIPT}"


def story() -> Iterator[tuple[str, str]]:
    """Each step: what is typed or done, and what selfsense then says. Raises OSError."""
    start = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "shop").resolve()
        (project / NOTES).parent.mkdir(parents=True)
        subprocess.run(["git", "-C", project, "init"], capture_output=True)
        os.chdir(project)
        environment = dict(os.environ)
        os.environ["SELFSENSE_HOME"] = os.path.join(folder, "state")  # for its restore points
        try:
            yield from _steps(project, Watch(os.path.join(folder, "views"), "demo", ".", True))
        finally:
            os.chdir(start)
            os.environ.clear()
            os.environ.update(environment)


def _steps(project: Path, watch: Watch) -> Iterator[tuple[str, str]]:
    session, settings = Session(), Settings()
    (project / NOTES).write_text(
        "".join(f"Visit {n}: asked about invoices\n" for n in range(1, 61))
    )
    (project / SCRIPT).write_text(f"import os\nos.remove({NOTES!r})\n")
    watch.at_rest(watch.cover(["."]), is_new_turn=True)
    advance(session, [Prompt(text=REQUEST)], settings)
    yield f"> {REQUEST}", ""
    (project / NOTES).unlink()
    call = describe(ToolUse(kind="shell", target=COMMAND, has_exit_code=True), str(project))
    found = watch.after([call], None, str(project))
    outcome = advance(session, [*found, Calls(calls=[call])], settings)
    yield f"The agent runs `{COMMAND}`.", f"{outcome.to_model}\nTo the person: {outcome.to_person}"
    answer = restore.answer([NOTES], only_diff=False, everything=False, version=None)
    yield f"$ selfsense restore {NOTES}", "\n".join(answer.lines + answer.refusals)
