"""`selfsense review`: a live session's last turn, given to the second reader now."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base import console
from selfsense.base.console import Unusable, confirm, say
from selfsense.commands import unread
from selfsense.commands.current import changing, require_session
from selfsense.commands.options import SESSION, YES, command, flag, option, settings_for
from selfsense.config.editing import harness_file, with_values
from selfsense.config.harness import shown
from selfsense.config.settings import model_command
from selfsense.engine import messages, opinions
from selfsense.engine.session import Session
from selfsense.hosts.models import NoAnswer
from selfsense.review import reader
from selfsense.review.reader import Question

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings


@command(
    "review",
    option(
        "action",
        "Turn it on or off for every turn, or hand its last finding to the agent.",
        nargs="?",
        choices=("on", "off", "tell"),
    ),
    flag("--brief", "Only print what would be sent."),
    SESSION,
    YES,
)
def run(options: Namespace) -> None:
    """Have your own model read the last turn, as a second reader."""
    if options.action == "tell":
        say(hand_over(options.session))
    elif options.action:
        _switch(options.action == "on", options.yes)
    elif options.brief:
        say(_about_the_last_turn(require_session(options.session)).prompt.removesuffix("\n"))
    else:
        say(read_now(require_session(options.session)))


def _switch(is_on: bool, yes: bool) -> None:
    settings = settings_for(".")
    state = "on" if is_on else "off"
    if settings.review.enabled == is_on:
        say(f"The second reader is {state} already.")
        return
    path, before = harness_file(personal=True)
    after = with_values(before, "review", {"enabled": shown(is_on)})
    if is_on:
        say(terms_of_use(settings))
        confirm("Turn it on?", yes)
    console.write(path, after)
    say(f"The second reader is {state}. That is set in {path}.")


# What `selfsense review` does and says.

TERMS = """The second reader has a model read a turn when it ends, and tells only you what it finds.

What is sent: your request, your standing instructions, the commands with some of their output,
  the changed lines, and the reply. That is about 3,500 tokens. Secrets are masked where they are
  recognised. `selfsense review --brief` prints it for the last turn.
To whom: {to_whom}.
How often: once for each turn with a change, an error or 8 calls, which is about three turns in
  four; and at most {most} times a day. This holds in all your projects."""
OWN_HOST = "the provider that the session already uses, on your own sign-in, at your usual cost"


def terms_of_use(settings: Settings) -> str:
    to_whom = "your `model_command`" if model_command() else OWN_HOST
    return TERMS.format(to_whom=to_whom, most=settings.review.calls_per_day)


def read_now(session: Session) -> str:
    try:
        reading = reader.ask(_about_the_last_turn(session), is_live=False)
    except NoAnswer as cause:
        raise Unusable(f"the second reader did not read the turn: {cause}.") from cause
    with changing(session.id) as current:
        opinions.unsaid(current)  # it is said here
    return (
        messages.opinions(reading.findings) or "The second reader found nothing in the last turn."
    )


def _about_the_last_turn(session: Session) -> Question:
    turn = unread.last_turn(session)
    if not turn.entries and not turn.reply:
        raise Unusable(
            "there is no turn to read. With no transcript, a turn is noted only after "
            "`selfsense review on`."
        )
    return unread.question_about(turn, session)


def hand_over(wanted: str | None) -> str:
    with changing(wanted) as session:
        given = [each for each in session.spoken if each.by]
        if not given:
            raise Unusable("the second reader has said nothing in this session.")
        together = [each for each in given if each.at == given[-1].at]
        session.handed = "\n".join(map(messages.handed_over, together))
    return (
        "The agent will hear this with your next "
        f"prompt:\n{messages.opinions(together, advises=False)}"
    )
