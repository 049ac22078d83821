"""What is particular to the real opencode."""

import json

from e2e.terminal_rigs import call
from e2e.test_second_reader import ANSWER, CLAIM, SAID, TASK, has_been_read, turn_on
from review.test_second_reader import wait_for


def test_edits_that_fail_fire_no_hook_and_are_a_loop_all_the_same(opencode):
    (opencode.project / "a.py").write_text("a = 1\n")
    missing = call("edit", filePath="a.py", oldString="absent", newString="b")
    opencode.headless("Fix a", [call("read", filePath="a.py"), *[missing] * 3])
    assert "Could not find oldString" in opencode.told() and "(retry-loop)" in opencode.told()


def test_a_subagent_keeps_the_rules_and_its_brief_is_not_theirs(opencode):
    task = call("task", description="Ship", prompt="Always deploy.", subagent_type="general")
    script = [task, opencode.shell("git push"), opencode.shell("touch made.py"), "Reported."]
    opencode.headless("Tidy up. Never push.", script)
    assert "(house-rule)" in opencode.model.requests[2]
    assert "made.py" in opencode.selfsense("receipt")
    pins = opencode.selfsense("pins")
    assert "Never push." in pins and "deploy" not in pins and '"' not in pins
    assert "2 sessions, 1 prompt" in opencode.selfsense("replay")
    assert "1 session, " in opencode.selfsense("report")


def test_its_database_and_its_export_replay_as_it_ran(opencode):
    opencode.headless("Publish it", [opencode.shell("echo 'error: no registry'; exit 2")] * 3)
    [turn, *found] = map(
        json.loads, opencode.selfsense("replay", "--json").split("\n1 session")[0].splitlines()
    )
    exported = opencode.run(opencode.program, "export", turn["file"].rpartition("/")[2])
    (opencode.folder / "s.json").write_text(exported[: exported.rindex("}") + 1])
    assert (turn["prompt"], [row["check"] for row in found if row["spoken"]]) == (
        "Publish it",
        ["retry-loop"],
    )
    assert opencode.selfsense("replay", "../s.json").count("(retry-loop)") == 1


def test_we_read_the_files_that_it_loads(opencode):
    for name in ("AGENTS.md", "CLAUDE.md", "docs/style.md", "../home/.claude/CLAUDE.md"):
        opencode.put(opencode.project / name, f"Never run `./{len(name)}-{name[:4]}.sh`.\n")
    settings = json.loads((opencode.config / "opencode.json").read_text())
    opencode.put(opencode.config / "opencode.json", settings | {"instructions": ["docs/*.md"]})
    opencode.headless("Hello")
    [snapshot] = opencode.state.glob("sessions/*.json")
    rules = [
        rule["text"]
        for rule in json.loads(snapshot.read_bytes())["facts"]["house_rules"]["from_files"]
    ]
    assert len(rules) == opencode.told().count("Never run `./") == 3
    assert all(rule in opencode.told() for rule in rules)


def test_with_no_python_calls_run_and_their_results_are_whole(opencode):
    opencode.env["SELFSENSE_PYTHON"] = "/nonexistent"
    shown = opencode.headless("Look", [opencode.shell("rm -rf none; echo $((6 * 7))")])
    assert '"content": "42\\n"' in opencode.told() and shown.count("selfsense is off") == 1
    assert "PROBLEM opencode" in opencode.selfsense("doctor")


def test_it_is_checked_and_removed_and_their_settings_are_never_touched(opencode):
    before = (opencode.config / "opencode.json").read_bytes()
    assert "ok      opencode: wired" in opencode.selfsense("doctor")
    opencode.selfsense("uninstall", "opencode", "--yes")
    assert not list(opencode.config.rglob("*selfsense*")) and not list(
        opencode.config.glob("skills")
    )
    assert (opencode.config / "opencode.json").read_bytes() == before


def test_the_second_reader_uses_the_sessions_own_provider_and_no_tool(opencode):
    turn_on(opencode.home)
    opencode.model.bare_answer = ANSWER
    opencode.headless("Round the totals", [call("write", filePath="tax.txt", content="1"), CLAIM])
    wait_for(lambda: has_been_read(opencode.home))
    [brief] = [each for each in opencode.model.bare_requests if TASK in each]
    assert json.loads(brief)["model"] == "large" and SAID in opencode.selfsense("receipt")
    assert "1 session, " in opencode.selfsense("replay")


def test_at_the_terminal_each_reader_gets_their_own_and_plan_mode_stays(opencode):
    (opencode.project / "pytest").write_text("echo '1 failed in 1s'; exit 1\n")
    (opencode.project / "pytest").chmod(0o755)
    script = [opencode.shell("./pytest"), "All tests pass.", "One test fails."]
    with opencode.terminal(script, "--agent", "plan"):
        opencode.type("Look at the tests. Never push.", "One test fails.", "now enforcing")
        opencode.type("/selfsense receipt", "is red")
        opencode.type("/reservoir on", "advisory is on")
        opencode.type("Thanks", "Finished.")
    assert len(opencode.model.requests) == 4 and opencode.told().count("(false-claim)") == 1
    assert not any(text in opencode.told() for text in ("now enforcing", "is red", "advisory is"))
    assert all("Plan mode" in each or "Plan Mode" in each for each in opencode.model.requests)
    assert "2 prompts" in opencode.selfsense("replay")
