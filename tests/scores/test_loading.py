"""The scores cost nothing where nobody wants them."""

import subprocess
import sys

import pytest

STEPS = """
import sys
from selfsense.config.schema import Settings
from selfsense.engine.session import Session
from selfsense.engine.step import step
from selfsense.model import events
from selfsense.model.outcome import Outcome

settings = Settings()
settings.senses.enabled = settings.states.enabled = {is_on}
step(Session(), events.{event}(), settings, Outcome())
print(*sys.modules)
"""


@pytest.mark.parametrize(
    ("event", "is_on", "scores"),
    [("Reply", True, True), ("Reply", False, False), ("Calls", True, False)],
)
def test_the_scorers_are_loaded_only_for_a_reply_that_is_scored(event, is_on, scores):
    code = STEPS.format(event=event, is_on=is_on)
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert ("selfsense.scores.scoring" in loaded) == scores
