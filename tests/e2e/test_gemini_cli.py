"""What is particular to the real Gemini CLI."""

import json

from e2e.terminal_rigs import call
from e2e.test_second_reader import ANSWER, CLAIM, SAID, TASK, has_been_read, turn_on
from review.test_second_reader import wait_for


def test_a_message_after_an_error_keeps_the_error_and_replay_agrees(gemini):
    gemini.headless("Read it", [call("read_file", file_path="absent.py")] * 3)
    assert gemini.told().count("File not found") >= 3 and "(retry-loop)" in gemini.told()
    replayed = gemini.selfsense("replay")
    assert replayed.count("(retry-loop)") == 1 and "1 session, 1 prompt, 3 tool calls" in replayed
    assert "1 session, " in gemini.selfsense("report", "--project", ".")


def test_we_read_the_files_that_it_loads(gemini):
    for name in ("AGENTS.md", "CLAUDE.md", "more.md", "../home/.gemini/GEMINI.md"):
        gemini.put(gemini.project / name, f"Never run `./{len(name)}-{name[:4]}.sh`.\n")
    gemini.put(gemini.project / "GEMINI.md", "Never run `./own.sh`.\n\n@./more.md\n")
    gemini.headless("Hello")
    [snapshot] = gemini.state.glob("sessions/*.json")
    rules = [
        rule["text"]
        for rule in json.loads(snapshot.read_bytes())["facts"]["house_rules"]["from_files"]
    ]
    assert len(rules) == gemini.told().count("Never run `./") == 3
    assert all(rule in gemini.told() for rule in rules)


def test_with_no_python_calls_run(gemini):
    path = gemini.config / "settings.json"
    path.write_text(path.read_text().replace("run.py", "gone.py"))
    shown = gemini.headless("Look", [gemini.shell("rm -rf none; echo $((6 * 7))")])
    assert "Output: 42" in gemini.told() and "selfsense is off" in shown
    assert "PROBLEM Gemini CLI" in gemini.selfsense("doctor")


def test_it_is_checked_and_removed(gemini):
    assert "PROBLEM" not in gemini.selfsense("doctor")
    gemini.put(gemini.config / "trustedFolders.json", {})
    assert "this folder is not trusted" in gemini.selfsense("doctor")
    gemini.selfsense("uninstall", "gemini-cli", "--yes")
    assert "hooks" not in json.loads((gemini.config / "settings.json").read_text())
    assert not list(gemini.config.rglob("*.toml"))


def test_the_second_reader_gets_no_tool_or_file_and_leaves_no_session(gemini):
    turn_on(gemini.home)
    gemini.model.bare_answer = ANSWER
    (secret := gemini.folder / "secret.txt").write_text("marzipan")
    script = [call("write_file", file_path="tax.txt", content=f"See @{secret}"), CLAIM]
    gemini.headless("Round the totals", script)
    wait_for(lambda: has_been_read(gemini.home))
    [brief] = [each for each in gemini.model.bare_requests if TASK in each]
    assert "marzipan" not in brief and '"name"' not in str(json.loads(brief).get("tools"))
    assert SAID in gemini.selfsense("receipt") and "1 session, " in gemini.selfsense("replay")


def test_at_the_terminal_the_person_is_asked_and_a_command_costs_no_model_call(gemini):
    with gemini.terminal([gemini.shell("git push"), "Pushed nothing."], "--approval-mode", "yolo"):
        gemini.type("Tidy up. Never push.", "house-rule", "Allow once")
        gemini.type("", "Pushed nothing.")
        gemini.type("/selfsense receipt", "nothing serious is open")
        gemini.type("/reservoir on", "advisory is on")
    assert len(gemini.model.requests) == 2
