"""Which model is asked: the person's command, or else a host on their own sign-in."""

from __future__ import annotations

import os

from selfsense.config.settings import model_command
from selfsense.hosts.hook import Route
from selfsense.hosts.table import HOSTS
from selfsense.review.model import Model, NoAnswer, of_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WAY_OUT = (
    "Set `model_command` under `## Second reader` in your own HARNESS.md, or "
    "SELFSENSE_MODEL_COMMAND"
)
NO_MODEL = "no model was found: {} cannot be asked from here. " + WAY_OUT
NOT_SENT = "nothing was sent, since the session's provider cannot be established: {}. " + WAY_OUT
NOT_SEEN = "it has had no prompt since selfsense was upgraded"


def route_in(cursor: dict[str, Any]) -> Route:
    """That of a live session, as its hooks have noted it."""
    return Route.load(cursor["route"]) if "route" in cursor else Route(obstacle=NOT_SEEN)


def chosen(
    host: str = "", route: Route | None = None, model: str = "", is_cheap: bool = False
) -> Model:
    """A session's turns go only to its own host and provider. Raises NoAnswer.

    With no session, it is the first host that is installed, as that would run in this folder.
    """
    try:
        command = model_command()
    except (OSError, ValueError) as error:
        raise NoAnswer(f"your own HARNESS.md cannot be read: {error}") from error
    if command:
        return of_command(command)
    route = route or Route(project=os.getcwd())
    allowed = [each for each in HOSTS if host == each.name] or HOSTS
    for each in allowed:
        found = each.child(model or (each.small_model if is_cheap else ""), route)
        if found and (obstacle := route.obstacle or found.obstacle):
            raise NoAnswer(NOT_SENT.format(obstacle))
        if found:
            return found
    raise NoAnswer(NO_MODEL.format(" or ".join(each.title for each in allowed)))
