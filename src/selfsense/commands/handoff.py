"""`selfsense handoff`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import Unusable, say
from selfsense.base.masking import without_env_values
from selfsense.commands.current import last_with_work
from selfsense.commands.options import SESSION, command, flag
from selfsense.engine.succession import handoff_of, leave
from selfsense.workspace.documents import use_env_files_of

LEFT = "This is left for the next session here, in any host. Your typed rules go with it."


@command("handoff", flag("--leave", "Also leave it for this project's next session."), SESSION)
def run(options: Namespace) -> None:
    """Print where a session stands, for another session or model to take over."""
    session = last_with_work(options.session)
    if session is None:
        raise Unusable(
            "nothing has been asked in any session of this project, so there is no handoff."
        )
    use_env_files_of(session.project)
    say(without_env_values(handoff_of(session)))
    if options.leave:
        leave(session)
        say(f"\n{LEFT}")
