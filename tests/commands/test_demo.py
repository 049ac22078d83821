"""`selfsense demo`, and the list of commands."""

import re

from hook_runner import REPOSITORY

from selfsense.commands.demo import HARNESS


def test_the_demo_shows_each_part_in_the_readmes_order_on_two_screens(hooks):
    shown = hooks.cli("demo").stdout
    parts = (
        "COGNITIVE STATE: Confidence Erosion",
        "81% of the context is used",
        "(false-claim)",
        "PROPRIOCEPTION DASHBOARD",
        "continuous span 200 min",
        "- loop_attempts: 4",
        "Restored docs/visits.md (60 lines).",
        "· test_partial_refund is now skipped",
        "against the instruction «Never edit the migrations folder.»",
        "Their standing instructions",
    )
    places = [" ".join(shown.split()).index(part) for part in parts]
    assert places == sorted(places)
    assert len(shown.splitlines()) <= 100 and max(map(len, shown.splitlines())) <= 100


def test_the_demo_stays_out_of_a_repository_that_the_environment_names(hooks):
    hooks.env["GIT_DIR"] = str(hooks.project / "theirs.git")
    assert "Restored" in hooks.cli("demo").stdout
    assert not (hooks.project / "theirs.git").exists()


def test_its_settings_are_valid_and_are_those_of_the_readme(hooks):
    hooks.harness(HARNESS)
    assert "span_minutes=120" in hooks.cli("reservoir", "tune").stdout
    assert HARNESS in (REPOSITORY / "README.md").read_text(encoding="utf-8")


def test_help_leads_with_the_eight_commands_of_every_day(hooks):
    first_group = hooks.cli("--help").stdout.split("\n\n")[2]
    daily = "dashboard receipt restore handoff rules reservoir report doctor"
    assert re.findall(r"(?m)^  (\w+)", first_group) == daily.split()
