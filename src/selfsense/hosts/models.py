"""Which model is asked: the person's command, or else a host on their own sign-in."""

from __future__ import annotations

from selfsense.config.plain import model_command
from selfsense.hosts.table import HOSTS
from selfsense.review.model import Model, NoAnswer, of_command

NO_MODEL = (
    "no model was found: {} cannot be asked from here. Set `model_command` under "
    "`## Second reader` in your own HARNESS.md, or SELFSENSE_MODEL_COMMAND"
)


def chosen(host: str = "", model: str = "", is_cheap: bool = False, program: str = "") -> Model:
    """A session's own host is the only one that may be sent its turns. Raises NoAnswer."""
    try:
        command = model_command()
    except (OSError, ValueError) as error:
        raise NoAnswer(f"your own HARNESS.md cannot be read: {error}") from error
    if command:
        return of_command(command)
    in_session = [
        each for each in HOSTS if host == each.NAME or (not host and each.current_session())
    ]
    for each in in_session or HOSTS:
        if found := each.child(model or (each.SMALL_MODEL if is_cheap else ""), program):
            return found
    raise NoAnswer(NO_MODEL.format(" or ".join(each.TITLE for each in in_session or HOSTS)))
