"""The native plugin in the real OpenClaw.

A turn takes about half a minute, so each test asks several things.
"""

import json
import shlex

import yaml
from e2e.openclaw_rig import wait
from hook_runner import REPOSITORY
from repositories import Repository

FAILING = "echo 'error: the database is locked' >&2; exit 3"


def told_of_a_loop(openclaw):
    return ["Confidence Erosion" in request for request in openclaw.services.requests]


def test_once_installed_a_retry_loop_reaches_the_model(openclaw):
    openclaw.run("selfsense", "install", "openclaw", "--yes")
    openclaw.turn("Migrate the orders table", [("exec", {"command": FAILING})] * 3)
    assert told_of_a_loop(openclaw) == [False, False, False, True]
    assert "cognitive-states" in openclaw.services.requests[0]
    assert "0 problems" in openclaw.run("selfsense", "doctor")
    assert openclaw.run("selfsense", "goal").strip() == "Migrate the orders table"


def test_a_retry_loop_reaches_the_model_in_code_mode(openclaw):
    openclaw.load_assembled_plugin()
    openclaw.configure(tools={"codeMode": True})
    cell = {"title": "Run", "code": f"return await exec({{command: {json.dumps(FAILING)}}});"}
    openclaw.turn("Migrate the orders table", [("exec", cell)] * 3)
    assert told_of_a_loop(openclaw) == [False, False, False, True]
    assert (
        json.loads(openclaw.run("selfsense", "check", "--json", "--exit-zero"))["tool_calls"] == 3
    )


def test_tool_output_is_intact_when_python_is_missing(openclaw):
    openclaw.load_assembled_plugin()
    openclaw.env["SELFSENSE_PYTHON"] = str(openclaw.folder / "no-such-python")
    assert "Counted." in openclaw.turn(
        "Count", [("exec", {"command": "echo total $((40 + 2))"}), "Counted."]
    )
    assert "total 42" in openclaw.services.requests[-1]


def test_in_a_chat_the_person_and_the_model_each_get_their_own(openclaw):
    Repository(openclaw.workspace).commit()
    harness = "## Cognitive reservoir\n- decision_volume: 1\n## Proprioception\n- annotations: on\n"
    (openclaw.workspace / "HARNESS.md").write_text(harness)
    (openclaw.workspace / "run_tests.sh").write_text("echo '7 failed, 393 passed'; exit 1\n")
    openclaw.load_assembled_plugin()
    requests = openclaw.services.requests
    with openclaw.gateway():
        shown = openclaw.say(
            "Run the tests", [("exec", {"command": "sh run_tests.sh"}), "All tests pass."]
        )
        assert all(
            text in shown
            for text in ("7 failed, 393 passed", "[P: GPR=", "Cognitive reservoir, last 8 h")
        )

        asked = len(requests)
        assert "Reservoir read" in openclaw.say("/reservoir")
        assert "PROPRIOCEPTION DASHBOARD" in openclaw.say("/selfsense")
        template = yaml.safe_load((REPOSITORY / "templates/guardian-cronjob.yaml").read_text())
        job = json.loads(
            openclaw.run(*shlex.split(template["openclaw"].replace("CHAT_ID", "42")), "--json")
        )
        openclaw.run("openclaw", "cron", "run", job["id"])
        wait(lambda: "last active" in openclaw.services.chat[-1])
        assert len(requests) == asked

        assert "Cognitive reservoir" not in openclaw.say("Are you sure?", ["No."])
        assert "COGNITIVE STATE: Confidence Topography" in requests[-1]
        assert not any(text in "".join(requests) for text in ("[P: GPR=", "last 8 h"))


def test_an_explicit_never_blocks_a_call_and_a_rule_in_prose_warns(openclaw):
    (openclaw.workspace / "HARNESS.md").write_text("## House rules\n- never: touch\n")
    (openclaw.workspace / "AGENTS.md").write_text("Never run `mkdir`.\n")
    openclaw.load_assembled_plugin()
    calls = [("exec", {"command": "touch denied"}), ("exec", {"command": "mkdir warned"})]
    openclaw.turn("Tidy the imports", calls)
    assert "(HARNESS.md:2)" in openclaw.services.requests[1]
    assert "(AGENTS.md:1)" in openclaw.services.requests[2]
    assert not (openclaw.workspace / "denied").exists()
    assert (openclaw.workspace / "warned").exists()
