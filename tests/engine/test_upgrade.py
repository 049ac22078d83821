"""What each release stored and installed keeps working. The files in stored/ were made by them."""

import json
import shutil
import sys
import time
from pathlib import Path

import pytest
from hook_runner import REPOSITORY, to_model
from story import Story, sh

from selfsense.base import files
from selfsense.engine import snapshots
from selfsense.engine.session import Session
from selfsense.ledger.facts import Part
from selfsense.parse.terms import signature, terms
from selfsense.rules.rule import HouseRules
from selfsense.states import project_memory
from selfsense.states.attention_drift import Work
from selfsense.states.pins import Pins

STORED = REPOSITORY / "tests/stored"
RELEASE = STORED / "0.1.0"
SNAPSHOTS = [STORED / "session-v1.json", *STORED.glob("*/sessions/*.json")]
FAILURE = sh("make deploy", "error: cannot reach the registry", 2)


@pytest.fixture
def live_session(hooks):
    """Three failed deploys, which the guardian has reported, and a fourth in the spool."""
    shutil.copytree(RELEASE / "sessions", hooks.home / "sessions")
    stored = json.loads(hooks.snapshot().read_bytes())
    hooks.snapshot().write_text(json.dumps(stored | {"updated": time.time()}))
    return hooks


def values_in(tree):
    if isinstance(tree, (dict, list)):
        branches = tree.values() if isinstance(tree, dict) else tree
        return {value for branch in branches for value in values_in(branch)}
    return {tree}


@pytest.mark.parametrize("path", SNAPSHOTS, ids=lambda path: path.stem)
def test_every_value_of_a_snapshot_lands_in_a_field_that_is_still_read(path):
    def declared(record):
        return {name: value for name, value in vars(record).items() if name in record._defaults}

    session = snapshots.read(str(path))
    parts = [part.of(session.facts) for part in Part.__subclasses__() if hasattr(part, "NAME")]
    opened = json.loads(json.dumps([session, parts], default=declared))
    stored = json.loads(path.read_bytes())
    stored.get("facts", {}).pop("ownership", None)  # guesses, in place of which a look is taken
    stored.pop("shown", None)  # terms of output, which no score reads now
    lost = values_in(stored) - values_in(opened)
    assert {value for value in lost if not str(value).startswith(("states.", "senses."))} == set()


def test_the_goal_the_pins_and_the_dead_ends_come_back(hooks):
    hooks.batch(sh("ls"))
    shutil.copy(STORED / "session-v1.json", hooks.snapshot())
    restored = to_model(hooks.fire("SessionStart", source="compact"))
    for text in ("staging invoices", "Never edit the migrations folder.", "shipit release"):
        assert text in restored
    hooks.play(Story().do(FAILURE).reply("All tests pass."))
    assert hooks.log("faults") == []


def test_spooled_events_count_and_a_loop_carries_on(live_session):
    assert "5 attempts" in to_model(live_session.batch(FAILURE))
    pins = [pin["text"] for pin in live_session.json("pins", "--session", "s1")["pins"]]
    assert pins == ["Never edit the migrations folder.", "Always use pnpm here."]
    assert live_session.json("check", "--session", "s1")["tool_calls"] == 15
    assert live_session.log("faults") == []


def test_an_episode_is_neither_said_nor_reported_again(live_session):
    shutil.rmtree(next(live_session.home.glob("sessions/*.spool")))
    assert live_session.batch(FAILURE) == {}
    assert live_session.cli("guardian").stdout == ""
    next(live_session.home.glob("sessions/*.alerted-*")).unlink()
    assert "4 attempts" in live_session.cli("guardian").stdout


def test_a_nested_field_that_a_snapshot_lacks_gets_its_default():
    session = Session.load({"facts": {"pins": {"items": [{"text": "Never push."}]}}})
    [pin] = Pins.of(session.facts).items
    assert (pin.text, pin.firm, session.facts.turn.number) == ("Never push.", True, 0)


def test_a_field_of_a_later_release_is_kept():
    session = Session.load({"facts": {"pins": {"later": [1]}}})
    assert json.loads(files.to_json(session))["facts"]["pins"]["later"] == [1]


@pytest.mark.parametrize("scope", ["user", "project"])
def test_installed_hook_commands_still_run(hooks, scope):
    text = (RELEASE / f"{scope}-settings.json").read_text()
    text = text.replace("PYTHON", sys.executable).replace("SOURCE", str(REPOSITORY / "src"))
    hooks.wiring = json.loads(text)["hooks"]
    hooks.env["PATH"] += f":{Path(sys.executable).parent}"
    story = Story().do(FAILURE, FAILURE, FAILURE, sh("git reset --hard")).compact().reply("Stuck.")
    told = to_model(*hooks.play(story))
    for text in ("3 attempts", "«git reset --hard»", "selfsense kept this"):
        assert text in told
    hooks.fire("SessionEnd")
    assert (hooks.json("wip")["count"], hooks.log("faults")) == (0, [])


@pytest.fixture
def second_release(hooks):
    """Its hooks and its live session: a typed rule, three failed deploys, a fourth in the spool."""
    shutil.copytree(STORED / "0.2.0/sessions", hooks.home / "sessions")
    text = (STORED / "0.2.0/user-settings.json").read_text()
    text = text.replace("PYTHON", sys.executable).replace("SOURCE", str(REPOSITORY / "src"))
    hooks.wiring = json.loads(text)["hooks"]
    hooks.harness("## House rules\n- never: make clean\n")
    return hooks


def test_the_second_releases_session_goes_on_under_its_own_hooks(second_release):
    hooks = second_release
    assert "5 attempts" in to_model(hooks.batch(FAILURE))
    assert hooks.before("make clean").startswith("deny")
    assert "«Never push.»" in hooks.before("git push")
    assert (hooks.before("ls"), hooks.log("faults")) == ("", [])


def test_the_second_releases_permissions_and_typed_rules_keep_their_meaning(tmp_path):
    rules = {
        "from_files": [{"kind": "leave", "pattern": "skip-hooks"}],
        "given": [{"pattern": "git push", "lasts": "until leave"}],
    }
    work = {"touched": ["tax.py"], "plan": [7]}
    facts = {"leave": {"given": {"delete": 3}}, "house_rules": rules, "work": work}
    (path := tmp_path / "old.json").write_text(json.dumps({"version": 2, "facts": facts}))
    opened = snapshots.read(str(path)).facts
    assert opened.permissions.covers("delete", 3)
    assert HouseRules.of(opened).from_files[0].kind == "permission"
    assert HouseRules.of(opened).given[0].lasts == "until permitted"
    assert (opened.activity.touched, Work.of(opened).plan) == (["tax.py"], [7])


def test_its_project_memory_opens_whole(hooks):
    with project_memory.Changing(str(hooks.project)) as memory:
        memory.wrong["context"] = 1
    shutil.copy(STORED / "0.2.0/project.json", next(hooks.home.glob("projects/*.json")))
    stored = json.loads((STORED / "0.2.0/project.json").read_text())
    opened = json.loads(files.to_json(project_memory.read(str(hooks.project))))
    assert opened["worked"] == {"tests": "pytest"}
    assert opened | {"version": 1} == stored


def test_stored_hashes_keep_their_meaning():
    text = (
        "Fix the roundings of invoiceTotals, parser applications, "
        "retries and 請求書 in src/tax_v2.py"
    )
    assert terms(text) == [
        15657524,
        6333772,
        3137886,
        7071077,
        13561671,
        3543586,
        8222230,
        4768341,
        8501878,
    ]
    assert signature("make deploy") == 1687885054
