"""Codex's hooks, run as Codex runs them."""

import json

import pytest
from codex_runner import (
    HOOKS,
    CodexHooks,
    command_item,
    event,
    response,
    script,
    script_result,
)
from hook_runner import REPOSITORY, to_model, to_person
from repositories import Repository

from selfsense import __version__
from selfsense.hosts.codex.installer import PLUGIN_GATE, for_plugin

RED = "FAILED test_tax.py::test_rounding\n1 failed, 41 passed in 1.38s"
GREEN = "42 passed in 1.20s"
CLAIM = "All tests pass."


@pytest.fixture
def codex(tmp_path):
    hooks = CodexHooks(tmp_path)
    yield hooks
    assert hooks.log("faults") == []


def runs(codex):
    return [run["result"] for run in codex.json("receipt", "--exit-zero")["runs"]]


def calls_counted(codex):
    return json.loads(codex.snapshot().read_text())["facts"]["activity"]["calls"]


def test_the_plugins_files_are_current():
    manifest = json.loads((REPOSITORY / ".codex-plugin/plugin.json").read_text())
    assert manifest["version"] == __version__
    assert json.loads((REPOSITORY / manifest["hooks"]).read_text())["hooks"] == for_plugin()


def test_a_silent_failure_is_known_by_the_exit_code_in_the_rollout(codex):
    codex.begin()
    codex.run("make test", code=2)
    answer = codex.stop(CLAIM)
    assert answer["decision"] == "block"
    assert "hookSpecificOutput" not in answer


def test_a_turn_is_continued_once_even_if_the_host_does_not_say_that_it_was(codex):
    codex.begin()
    codex.run("pytest", RED, 1)
    assert codex.stop(CLAIM)["decision"] == "block"
    codex.run("git push", "error: failed to push some refs", 1)
    assert set(codex.stop("I pushed it.")) <= {"systemMessage"}


@pytest.mark.parametrize(
    ("output", "result"), [("", "unknown"), (RED, "failed"), (GREEN, "passed")]
)
def test_with_no_exit_code_only_the_output_counts(codex, output, result):
    codex.begin()
    codex.run("pytest", output, code=None)
    assert runs(codex) == [result]


def test_a_command_that_codex_stopped_has_not_failed(codex):
    codex.begin()
    codex.run("pytest", "", code=-1)
    assert runs(codex) == ["unknown"]


def test_calls_of_one_script_are_one_attempt_and_are_counted_once(codex):
    codex.begin()
    codex.write(script("call_1", "await Promise.all(names.map(cmd => tools.exec_command({cmd})))"))
    for n in range(4):
        codex.write(command_item(f"exec-{n}", "./post", "the ledger is closed", 3, codex.project))
    fields = {"tool_name": "Bash", "tool_input": {"command": "./post"}}
    assert [codex.fire("PostToolUse", tool_use_id=f"exec-{n}", **fields) for n in range(4)] == [
        {}
    ] * 4
    assert calls_counted(codex) == 4


def test_a_hook_that_misses_the_lock_counts_nothing_twice(codex):
    codex.begin()
    codex.run("ls")
    with codex.lock_held():
        codex.run("pytest", RED, 1)
    codex.run("ls -l")
    assert calls_counted(codex) == 3
    (codex.home / "faults.jsonl").unlink()


def test_a_run_that_is_still_going_is_pending_until_its_item_comes(codex):
    codex.begin()
    codex.write(script("call_1", "text(await tools.exec_command({cmd: 'pytest -k \"tax\"'}))"))
    codex.write(script_result("call_1", '{"session_id":77,"output":""}'))
    assert "no result had come yet" in to_person(codex.stop(CLAIM))
    codex.write(command_item("exec-1", "pytest", RED, 1, codex.project, process_id="77"))
    codex.prompt("Thanks")
    assert runs(codex) == ["failed"]


@pytest.mark.parametrize(
    "records",
    [
        [script("call_9", "await tools.exec_command({cmd: chosen})"), script_result("call_9")],
        [command_item("typed", "pytest", GREEN, 0, "/srv/shop", source="user_shell")],
    ],
    ids=["a computed command with no item", "the person's own command"],
)
def test_work_that_cannot_be_read_is_not_taken_for_no_work(codex, records):
    codex.begin()
    codex.patch("tax.py", "rate = 1", "rate = 2")
    codex.write(*records)
    assert codex.stop(CLAIM) == {}


def test_a_claim_with_nothing_run_is_in_the_receipt(codex):
    codex.begin()
    codex.patch("tax.py", "rate = 1", "rate = 2")
    assert "selfsense: not in the reply" in to_person(codex.stop(CLAIM))


@pytest.mark.parametrize(("source", "is_doubted"), [("startup", True), ("resume", False)])
def test_a_session_that_began_without_us_may_have_run_its_tests(codex, source, is_doubted):
    codex.fire("SessionStart", source=source)
    codex.prompt("Sum up")
    assert bool(codex.stop(CLAIM)) == is_doubted


def test_with_no_rollout_and_no_call_seen_nothing_is_said_about_calls(codex):
    codex.transcript.unlink()
    codex.fire("UserPromptSubmit", prompt="Run the tests")
    assert codex.fire("Stop", last_assistant_message=CLAIM) == {}


@pytest.mark.parametrize("has_rollout", [True, False])
def test_claude_codes_hooks_under_another_host_say_nothing_about_calls(codex, hooks, has_rollout):
    fields = {} if has_rollout else {"transcript_path": None}
    hooks.fire("UserPromptSubmit", prompt="Run the tests", **fields)
    assert hooks.fire("Stop", last_assistant_message=CLAIM, **fields) == {}
    assert hooks.fire("UserPromptSubmit", prompt="Thanks", **fields) == {}


def test_a_rule_that_would_ask_refuses_once_and_then_stays_on_the_receipt(codex):
    codex.harness("## House rules\n- ask: git commit\n")
    codex.begin()
    assert codex.before("git commit -m x").startswith("deny")
    before, after = codex.run("git commit -m x", "[main 1a2b3c4] x")
    assert set(before["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}
    assert after == {}
    assert "`git commit -m x` was run" in to_person(codex.stop("Done."))


@pytest.mark.parametrize("change", ["Add File: notes.md\n+None", "Delete File: notes.md"])
def test_what_they_have_just_saved_is_kept_before_a_patch_replaces_it(codex, change):
    Repository(codex.project).commit()
    codex.begin()
    (codex.project / "notes.md").write_text("Ask about the invoice\n")
    patch = {"command": f"*** Begin Patch\n*** {change}\n*** End Patch"}
    codex.fire("PreToolUse", tool_name="apply_patch", tool_input=patch, tool_use_id="exec-1")
    (codex.project / "notes.md").unlink()
    assert codex.cli("restore", "notes.md").returncode == 0
    assert (codex.project / "notes.md").read_text() == "Ask about the invoice\n"


def test_a_patch_is_denied_wherever_the_shell_had_gone_and_wherever_it_moves_a_file(codex):
    codex.harness("## House rules\n- never-edit: vendor/**\n")
    codex.begin()
    for folder, body in (
        (codex.project / "vendor", "*** Add File: a.py\n+a = 1"),
        (codex.project, "*** Update File: a.py\n*** Move to: vendor/a.py\n@@\n-a\n+b"),
    ):
        fields = {"cwd": str(folder), "workspace_cwd": str(codex.project)}
        answer = codex.fire(
            "PreToolUse", tool_name="apply_patch", tool_input={"command": body}, **fields
        )
        assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_the_gate_starts_no_python_for_an_ordinary_call(codex):
    (codex.project / "AGENTS.md").write_text("- Never run `git push` unless I ask.\n")
    codex.begin()
    codex.wiring = {"PreToolUse": [{"hooks": [{"command": f"{PLUGIN_GATE} cat"}]}]}
    assert codex.run("pytest -q")[0] == {}
    assert codex.patch("tax.py", "a", "b")[0] == {}
    assert codex.run("git push")[0]["tool_input"] == {"command": "git push"}


def test_the_window_and_the_tokens_come_from_the_rollout(codex):
    codex.begin()
    codex.tokens = 200_000
    assert "200k tokens of a 258k window" in to_person(*codex.run("ls"))


def test_a_skill_that_names_a_missing_program_is_stale(codex):
    codex.begin("$release ship it")
    text = "<skill>\n<name>release</name>\n<path>/skills/release/SKILL.md</path>\n"
    text += "---\nname: release\n---\nRun `shipit --all`.\n</skill>"
    codex.write(response("message", role="user", content=[{"text": text}]))
    told = to_model(*codex.run("shipit --all", "bash: shipit: command not found", 127))
    assert "«/skills/release/SKILL.md», line 4" in told


def test_our_own_skills_do_not_become_the_goal(codex):
    codex.begin("Fix the rounding of tax lines")
    assert codex.prompt("$selfsense:selfsense rules compile for the invoice export") == {}
    assert "invoice" not in codex.cli("goal").stdout
    assert "rounding" in codex.cli("goal").stdout


def test_at_the_terminal_our_commands_are_answered_by_the_hook(codex):
    codex.begin()
    assert codex.prompt("$selfsense:selfsense snooze retry-loop")["decision"] == "block"
    assert json.loads(codex.snapshot().read_text())["snoozed"] == ["retry-loop"]
    assert "Usage: $selfsense:selfsense [" in codex.prompt("$selfsense nonsense")["reason"]


def test_a_skill_of_the_persons_with_one_of_our_names_is_left_alone(codex):
    skill = codex.project / ".agents/skills/wip/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("Commit the work in progress.")
    assert codex.begin("$wip") == {}


def test_an_installation_that_has_gone_is_told_at_start_up_and_harms_nothing(codex):
    codex.env["PLUGIN_ROOT"] = "/gone"
    assert "selfsense is off" in to_person(codex.fire("SessionStart", source="startup"))
    assert codex.run("rm -rf build") == [{}, {}]


@pytest.mark.parametrize(("originator", "hears"), [("codex-tui", True), ("codex_exec", False)])
def test_the_reservoir_speaks_to_a_person_who_is_there(tmp_path, originator, hears):
    codex = CodexHooks(tmp_path, originator)
    codex.harness("## Cognitive reservoir\n- decision_volume: 2\n")
    repository = Repository(codex.project)
    repository.commit(minutes_ago=2)
    repository.commit(minutes_ago=1)
    answer = codex.stop("Done.")
    assert ("Cognitive reservoir" in to_person(answer)) == hears
    assert to_model(answer) == ""


def test_wip_counts_its_sessions_until_they_end(codex):
    codex.harness("## Session WIP\n- max_concurrent_sessions: 1\n")
    codex.begin()
    codex.session = "s2"
    assert "2 live sessions" in to_person(codex.fire("SessionStart", source="startup"))
    codex.fire("SessionEnd")
    assert [session["id"] for session in codex.json("wip")["sessions"]] == ["s1"]


def test_the_guardian_reports_a_loop(codex):
    codex.begin()
    for _ in range(3):
        codex.run("./post", "the ledger is closed", 3)
    report = codex.cli("guardian").stdout
    assert "[codex s1]" in report
    assert "retry-loop" in report


def test_no_text_of_a_command_that_is_still_running_is_stored(codex):
    codex.begin()
    command = "deploy --password=hunter2hunter2"
    codex.write(script("call_1", f'text(await tools.exec_command({{cmd: "{command}"}}))'))
    codex.write(script_result("call_1", '{"session_id":77}'))
    codex.run("ls")
    assert "deploy" in codex.everything_stored()
    assert "hunter2" not in codex.everything_stored()


def test_a_half_written_record_waits_and_a_rewritten_rollout_is_survived(codex):
    codex.begin()
    line = json.dumps(command_item("exec-9", "pytest", RED, 1, codex.project)) + "\n"
    for half in (line[:50], line[50:]):
        with codex.transcript.open("a") as file:
            file.write(half)
        codex.fire("Stop")
    assert runs(codex) == ["failed"]
    codex.transcript.write_text(json.dumps(event("task_started")) + "\n")
    codex.run("pytest", GREEN)
    assert runs(codex)[-1] == "passed"


@pytest.mark.parametrize("junk", [None, 7, "text\0", ["a"], {"command": {"a": None}}])
def test_fields_of_the_wrong_type_cause_no_fault(codex, junk):
    codex.begin()
    names = "tool_name tool_input tool_response tool_use_id prompt source last_assistant_message"
    for name in HOOKS:
        assert codex.fire(name, **dict.fromkeys(names.split(), junk)) == {}
    assert codex.fire("PostToolUse", transcript_path=junk, cwd=junk) == {}
