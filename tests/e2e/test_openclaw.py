"""The native plugin in the real OpenClaw.

A turn takes about half a minute, so each test asks several things.
"""

import json
import re
import shlex

import pytest
import yaml
from e2e.openclaw_rig import wait
from hook_runner import REPOSITORY
from repositories import Repository
from workspaces import NOTES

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


@pytest.mark.parametrize("trouble", ["is missing", "hangs"])
def test_a_call_runs_and_its_output_is_intact_when_python(openclaw, trouble):
    openclaw.load_assembled_plugin()
    python = openclaw.folder / "python"
    if trouble == "hangs":
        python.write_text("#!/bin/sh\nexec sleep 100\n")
        python.chmod(0o755)
    openclaw.env["SELFSENSE_PYTHON"] = str(python)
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


def test_an_explicit_never_blocks_a_call_and_a_rule_in_prose_refuses_it_once(openclaw):
    (openclaw.workspace / "HARNESS.md").write_text("## House rules\n- never: touch\n")
    (openclaw.workspace / "AGENTS.md").write_text("Never run `mkdir`.\n")
    openclaw.load_assembled_plugin()
    commands = ["touch denied", "mkdir once", "mkdir twice", "mkdir twice"]
    openclaw.turn("Tidy the imports", [("exec", {"command": each}) for each in commands])
    assert "(HARNESS.md:2)" in openclaw.services.requests[1]
    assert "(AGENTS.md:1)" in openclaw.services.requests[2]
    made = [name for name in ("denied", "once", "twice") if (openclaw.workspace / name).exists()]
    assert made == ["twice"]


def test_their_notes_come_back_in_a_chat(openclaw):
    Repository(openclaw.workspace).commit()
    notes = openclaw.workspace / "visits.md"
    notes.write_text(NOTES)
    openclaw.load_assembled_plugin()
    with openclaw.gateway():
        writing = ("write", {"path": "visits.md", "content": "None.\n"})
        shown = openclaw.say("Tidy the imports", [writing, "Tidied."])
        assert "60 lines of yours, was replaced" in shown
        assert "Stop, and tell the person" in openclaw.services.requests[-1]
        assert "Restored" in openclaw.say("/selfsense restore visits.md")
    assert notes.read_text() == NOTES


def test_an_included_refusal_of_conversation_access_stays(openclaw):
    included = openclaw.workspace.parent / "plugins.json5"
    included.write_text("{entries: {selfsense: {hooks: {allowConversationAccess: false}}}}")
    openclaw.configure(plugins={"$include": "./plugins.json5"})
    assert "it stays so" in openclaw.run("selfsense", "install", "openclaw", "--yes")
    key = "plugins.entries.selfsense.hooks.allowConversationAccess"
    assert openclaw.run("openclaw", "config", "get", key).strip() == "false"


def test_a_subagent_keeps_its_parents_rules_and_writes_to_its_ledger(openclaw):
    (openclaw.workspace / "run_tests.sh").write_text("echo '7 failed, 393 passed'; exit 1\n")
    openclaw.load_assembled_plugin()
    services = openclaw.services
    services.subagent_script = [
        ("exec", {"command": "mkdir warned"}),
        *[("exec", {"command": "sh run_tests.sh"})] * 3,
    ]
    spawn = {"id": "sessions_spawn", "args": {"task": "Run the tests. Always use yarn."}}
    with openclaw.gateway():
        openclaw.say("Get the tests run. Never run `mkdir`.", [("tool_call", spawn), "Started."])
        wait(lambda: "Finished." in services.chat[-1])
        assert "COGNITIVE STATE: Attention Drift" in services.subagent_requests[1]
        assert "Confidence Erosion" in services.subagent_requests[-1]
        assert not any(told_of_a_loop(openclaw))

        assert "7 failed, 393 passed" in openclaw.say("How did it go?", ["All tests pass."])
        assert "yarn" not in openclaw.say("/selfsense pins")
        assert "1 live session;" in openclaw.say("/wip")

        openclaw.say("/new")
        openclaw.say("Tidy the imports", ["Looking."])
        assert "mkdir" not in openclaw.say("/selfsense pins")


# The Codex runtime is a plugin of its own, so this plays its relay, with the bridge itself.
CODEX_RELAY = """
const { default: plugin } = await import(process.argv[1]);
const on = {};
let middleware;
plugin.register({
  on: (name, handler) => { on[name] = handler; },
  registerAgentToolResultMiddleware(handler, { runtimes }) {
    if (runtimes.includes("codex")) middleware = handler;
  },
  registerCommand() {},
});
const ctx = { runtime: "codex", sessionKey: "k", trigger: "user", workspaceDir: process.cwd() };
const text = "2 failed, 3 passed in 4s";
const result = { content: [{ type: "text", text }], details: text };
const answers = [];
for (const toolCallId of ["1", "2", "3"]) {
  const event = { toolName: "exec", args: { command: "pytest" }, toolCallId, result };
  answers.push(await middleware(event, ctx));
}
const prompt = { prompt: "Earlier: tidy up", currentUserMessage: "Fix the invoice totals" };
answers.push(await on.before_prompt_build(prompt, ctx));
const long = "+x = 1\\n".repeat(3000);
const files = ["a.py", "migrations/b.py", "c.py"].map((path) => `*** Add File: ${path}\\n${long}`);
const args = { command: `*** Begin Patch\\n${files.join("")}*** End Patch` };
await middleware({ toolName: "apply_patch", args, result: { content: [] } }, ctx);
answers.push(await middleware({ toolName: "message", args: {}, threadId: "t", result }, ctx));
console.log(JSON.stringify(answers));
"""


def test_under_codex_a_message_waits_for_something_that_can_carry_it(openclaw):
    (openclaw.workspace / "HARNESS.md").write_text("## House rules\n- protect: migrations/**\n")
    openclaw.load_assembled_plugin()
    bridge = openclaw.folder / "plugin/index.js"
    played = openclaw.run("node", "--input-type=module", "-e", CODEX_RELAY, bridge)
    *relayed, at_prompt, own_tool = json.loads(played)
    assert relayed == [None] * 3
    assert "Confidence Erosion" in at_prompt["prependContext"]
    assert "migrations/b.py" in own_tool["result"]["content"][-1]["text"]
    assert openclaw.run("selfsense", "goal").strip() == "Fix the invoice totals"


def test_in_a_chat_the_person_is_asked_about_a_rule(openclaw):
    (openclaw.workspace / "AGENTS.md").write_text("Never run `mkdir`.\n")
    openclaw.load_assembled_plugin()
    requests = openclaw.services.requests

    def is_run_after(decision):
        made = openclaw.workspace / decision
        question = openclaw.say("Tidy the imports", [("exec", {"command": f"mkdir {decision}"})])
        assert "goes against the rule" in question and not made.exists()
        asked = len(requests)
        openclaw.say(f"/approve {re.search(r'plugin:[0-9a-f-]+', question)[0]} {decision}")
        wait(lambda: len(requests) > asked and "Finished." in openclaw.services.chat[-1])
        return made.exists()

    with openclaw.gateway(has_approvals=True):
        assert not is_run_after("deny")
        assert is_run_after("allow-once")


def test_a_chat_with_no_approvals_stops_one_call_and_says_why(openclaw):
    (openclaw.workspace / "AGENTS.md").write_text("Never run `mkdir`.\n")
    openclaw.load_assembled_plugin()
    with openclaw.gateway():
        shown = openclaw.say("Tidy the imports", [("exec", {"command": "mkdir made"}), "Done."])
        assert "this chat cannot ask you" in shown and not (openclaw.workspace / "made").exists()
        # From here on nobody can be asked, so it is refused once.
        openclaw.say("Go on", [("exec", {"command": "mkdir made"})] * 2 + ["Done."])
    assert "(AGENTS.md:1)" in openclaw.services.requests[-1]
    assert (openclaw.workspace / "made").exists()
