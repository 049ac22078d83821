"""opencode's hooks, its database and its exports, with no host."""

import codecs
import json
import sqlite3

import pytest
from hook_runner import to_model
from terminal_runners import OpencodeHooks, bash_part, run

RED = ("pytest", "1 failed, 41 passed in 1.38s", 1)
HEADER = {"id": "ses_1", "projectID": "p", "directory": "/srv/shop"}


@pytest.fixture
def opencode(tmp_path):
    return OpencodeHooks(tmp_path)


def message(role, *parts, **info):
    held = [{"type": "text", "text": each} if isinstance(each, str) else each for each in parts]
    return {"info": {"role": role, **info}, "parts": held}


def turn(*calls):
    reply = message("assistant", "All tests pass.", finish="stop")
    work = message("assistant", *calls, finish="tool-calls")
    return [message("user", "Fix the rounding"), work, reply]


def open_database(path, messages):
    """As a running host has it: with its last writes in the log beside it."""
    path.parent.mkdir(parents=True)
    database = sqlite3.connect(path)
    database.executescript("""
        PRAGMA journal_mode = WAL;
        CREATE TABLE session (id, directory, parent_id, time_created);
        CREATE TABLE message (id, session_id, time_created, data);
        CREATE TABLE part (id, message_id, session_id, time_updated, data);
        INSERT INTO session VALUES ('ses_1', '/srv/shop', NULL, 1);
    """)
    for n, each in enumerate(messages):
        row = (n, n, json.dumps(each["info"]))
        database.execute("INSERT INTO message VALUES (?, 'ses_1', ?, ?)", row)
        rows = [(f"{n}{m}", n, json.dumps(part)) for m, part in enumerate(each["parts"])]
        database.executemany("INSERT INTO part VALUES (?, ?, 'ses_1', 1, ?)", rows)
    database.commit()
    return database


def test_the_database_is_found_and_read_while_the_host_is_writing(opencode, tmp_path):
    path = tmp_path / "home/.local/share/opencode/opencode.db"
    database = open_database(path, turn(bash_part(*RED)))
    database.execute("DELETE FROM part")  # which holds the lock for writing
    before = path.read_bytes()
    shown = opencode.cli("replay").stdout
    assert "(false-claim)" in shown and "1 session, 1 prompt, 1 tool call" in shown
    assert path.read_bytes() == before
    database.close()


def test_another_programs_database_is_refused_by_name(opencode, tmp_path):
    database = sqlite3.connect(tmp_path / "opencode.db")
    database.execute("CREATE TABLE other (a)")
    database.close()
    done = opencode.cli("replay", tmp_path / "opencode.db")
    assert done.returncode == 3 and "no such table" in done.stderr


@pytest.mark.parametrize(("start", "newline"), [(b"", "\n"), (codecs.BOM_UTF8, "\r\n")])
def test_an_export_as_it_is_really_saved(opencode, tmp_path, start, newline):
    text = json.dumps({"info": HEADER, "messages": turn(bash_part(*RED))}, indent=2)
    (tmp_path / "s.json").write_bytes(start + text.replace("\n", newline).encode())
    assert "(false-claim)" in opencode.cli("replay", tmp_path / "s.json").stdout


def test_a_call_with_no_result_is_counted_and_may_have_run_the_tests(opencode, tmp_path):
    given = {"filePath": "/srv/shop/tax.py", "oldString": "1", "newString": "2"}
    edit = {"type": "tool", "tool": "edit", "state": {"status": "completed", "input": given}}
    for calls, is_known in (([edit], True), ([edit, {"type": "tool"}], False)):
        (tmp_path / "s.json").write_text(json.dumps({"info": HEADER, "messages": turn(*calls)}))
        shown = opencode.cli("replay", tmp_path / "s.json").stdout
        assert ("1 call could not be read" in shown) != is_known
        assert ("-claim" in shown) == is_known


def test_it_cannot_ask_so_a_rule_refuses_once(opencode):
    opencode.prompt("Tidy up. Never push.")
    call = {"tool_name": "bash", "tool_input": {"command": "git push"}, "attended": True}
    answers = [json.dumps(opencode.fire("PreToolUse", **call)) for _ in range(2)]
    assert ['"deny"' in each for each in answers] == [True, False]
    assert '"ask"' not in "".join(answers)


@pytest.mark.parametrize("mark", ["synthetic", "ignored"])
def test_what_a_plugin_has_added_is_not_theirs(opencode, mark):
    opencode.prompt("Tidy up. Never deploy.")
    opencode.prompt("Never push.", **{mark: True})
    pins = opencode.cli("pins").stdout
    assert "Never deploy." in pins and "push" not in pins


def test_a_text_that_is_only_tried_as_a_reply_leaves_no_trace(opencode):
    opencode.prompt("Fix the rounding")
    run(opencode, *RED)
    tried = opencode.fire("Stop", last_assistant_message="All tests pass.", is_trial=True)
    assert tried["decision"] == "block" and opencode.log() == []
    assert "false-claim" not in to_model(run(opencode, "ls")[1])


def test_a_listed_file_is_loaded_unless_its_line_is_a_comment(opencode):
    (opencode.project / "style.md").write_text("Never run `make deploy`.\n")
    listing = '"$schema": "a/b", "instructions": ["style.md"]'
    for session, comment in enumerate(("", "// ")):
        (opencode.project / "opencode.jsonc").write_text(f"{{\n  {comment}{listing}\n}}")
        opencode.session = f"s{session}"
        opencode.fire("SessionStart", source="startup")
        assert bool(run(opencode, "make deploy")[0]) != bool(comment)
