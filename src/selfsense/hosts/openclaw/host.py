"""OpenClaw, as a `protocol.Host`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.protocol import Doctor, Installer, Payloads, Tools, Transcripts
    from selfsense.model.route import Route
    from selfsense.review.model import Model
    from selfsense.rules.loading import Loading

NAME = "openclaw"
TITLE = "OpenClaw"
SMALL_MODEL = ""
HOOK_NAMES = ("openclaw",)


def current_session() -> str:
    return ""  # its chat commands name their session


def instructions(project: str) -> Loading:
    from selfsense.hosts.openclaw.instructions import Instructions

    return Instructions(project)


def child(model: str, route: Route) -> Model | None:
    return None  # only its plugin can borrow its sign-in


def payloads() -> Payloads:
    from selfsense.hosts.openclaw import payloads

    return payloads


def tools() -> Tools:
    from selfsense.hosts.openclaw import tools

    return tools


def transcripts() -> Transcripts:
    from selfsense.hosts.openclaw import transcript

    return transcript


def installer() -> Installer:
    from selfsense.hosts.openclaw import installer

    return installer


def doctor() -> Doctor:
    from selfsense.hosts.openclaw import doctor

    return doctor
