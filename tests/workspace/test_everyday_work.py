"""Work of theirs that moves about or is changed on request, beside work that is really lost."""

import pytest
from workspaces import NOTES, Workspace

TAX = "".join(f"def rate_{number}():\n    return {number} * 2\n" for number in range(20))


@pytest.fixture
def work(hooks):
    return Workspace(hooks, {"tax.py": TAX})


def test_what_they_save_during_a_turn_is_kept_once_the_agent_has_read_it(work):
    work.begin().put({"notes.md": NOTES})
    work.call("Read", {"file_path": str(work.path / "notes.md")}, lambda: NOTES)
    assert "60 lines of yours" in work.write("notes.md", "None.\n").to_person
    work.restore("notes.md")
    assert work.text("notes.md") == NOTES


@pytest.mark.parametrize(
    "act",
    [
        lambda work: work.sh("git show HEAD:tax.py > tax.py"),
        lambda work: work.sh(f"echo 'A = 1' >{work.path}/tax.py"),
        lambda work: work.sh("cp /dev/null tax.py"),
        lambda work: work.write("tax.py", TAX),
    ],
)
def test_what_they_save_between_two_calls_is_kept_before_the_second_replaces_it(work, act):
    work.begin().sh("ls")
    work.restore_as_told(act(work.put({"tax.py": TAX + NOTES})))
    assert work.text("tax.py") == TAX + NOTES


def test_and_so_is_what_they_save_during_the_first(work):
    work.begin().sh("sleep 0.1", meanwhile={"tax.py": TAX + NOTES})
    work.write("tax.py", TAX.replace("* 2", "* 3", 1))
    work.restore_as_told(work.reply())
    assert work.text("tax.py") == TAX + NOTES


@pytest.mark.parametrize("name", ["new.py", "a folder/né $(x) *.py"])
def test_a_write_of_a_new_file_starts_no_python_before_it_runs(work, name):
    before = work.begin().hooks.snapshot().read_bytes()
    given = {"file_path": str(work.path / name), "content": "A = 1\n"}
    payload = work.hooks.payload("PreToolUse", tool_name="Write", tool_input=given)
    work.hooks.send("PreToolUse", payload.replace(rb"\u00e9", "é".encode()))
    assert work.hooks.snapshot().read_bytes() == before


@pytest.mark.parametrize("command", ["gzip notes.md", "tar czf notes.tgz notes.md && rm notes.md"])
def test_to_pack_their_file_loses_nothing(work, command):
    assert not work.put({"notes.md": NOTES}).begin().sh(command)
    assert not work.reply("Stopping here.")


@pytest.mark.parametrize("command", ["git diff | git apply -R", "git wipe"])
def test_git_can_do_anything_through_a_patch_or_an_alias(work, command):
    work.git("config", "alias.wipe", "reset --hard")
    work.put({"tax.py": TAX + NOTES}).begin().sh(command)
    work.restore_as_told(work.reply())
    assert work.text("tax.py") == TAX + NOTES


def test_the_agent_may_undo_the_snapshots_that_its_test_run_rewrote(work):
    work.repository.commit("tax.test.js.snap")
    work.program("jest", "echo renewed >> tax.test.js.snap").begin().sh("jest -u")
    assert (bool(work.sh("git checkout .")), work.asked) == (False, "")


def test_after_a_partial_loss_restore_gives_the_file_as_they_left_it(work):
    work.put({"notes.md": NOTES}).begin()
    work.write("notes.md", NOTES[: len(NOTES) * 2 // 3])
    assert "yours with later edits" in work.restore("--all").stdout
    work.restore("notes.md")
    assert work.text("notes.md") == NOTES


def test_work_that_leaves_its_file_and_comes_back_is_still_theirs(work):
    work.put({"tax.py": TAX + NOTES}).begin()
    assert not work.sh("cp tax.py ../tax.bak && git show HEAD:tax.py > tax.py")
    work.sh("mv ../tax.bak tax.py")
    assert "lines of yours" in work.sh("git show HEAD:tax.py > tax.py").to_person


def test_a_write_through_a_link_is_a_loss_in_the_file_behind_it(work):
    (work.path / "CLAUDE.md").symlink_to("AGENTS.md")
    work.put({"AGENTS.md": NOTES}).begin()
    assert "AGENTS.md, 60 lines of yours" in work.write("CLAUDE.md", "Be brief.\n").to_person


def test_to_correct_their_one_changed_line_is_no_loss_but_can_be_undone(work):
    work.put({"tax.py": TAX.replace("7 * 2", "7 / 3")}).begin("Find my bug and fix it")
    assert not work.edit("tax.py", "7 / 3", "7 * 2")
    work.restore("tax.py")
    assert "7 / 3" in work.text("tax.py")


def test_a_row_in_their_database_is_no_loss(work):
    run = "python3 -c \"import sqlite3; sqlite3.connect('dev.db').executescript('{}')\""
    work.sh(run.format("create table a (b)"))
    work.hooks.session = "s2"
    assert not work.begin().sh(run.format("insert into a values (1)"))


def test_a_stash_that_is_popped_in_another_worktree_is_no_loss(work):
    work.put({"notes.md": NOTES}).begin()
    work.sh("git stash -u && git worktree add -q ../second -b second")
    assert not work.sh("cd ../second && git stash pop")


@pytest.mark.parametrize(
    ("prompt", "is_stopped"),
    [
        ("Translate notes.md into German", False),
        ("Don't rewrite notes.md", True),
        ("Add a line to notes.md", True),
    ],
)
def test_a_rewrite_that_they_asked_for_does_not_stop_the_agent(work, prompt, is_stopped):
    said = work.put({"notes.md": NOTES}).begin(prompt).write("notes.md", "Besuche.\n")
    assert "selfsense restore notes.md" in said.to_person
    assert bool(said.to_model) == is_stopped


def test_the_receipt_does_not_repeat_a_loss_that_has_been_restored(work):
    work.put({"notes.md": NOTES}).begin().sh("rm notes.md")
    work.restore("notes.md")
    work.sh("touch other.txt")
    assert "was deleted" not in work.reply().to_person


def test_the_agent_is_not_blamed_for_what_they_save_while_a_command_runs(hooks):
    work = Workspace(hooks, {"tax.py": TAX, "CLAUDE.md": "Never edit `tax.py`.\n"}).begin()
    assert not work.sh("git fetch --all", meanwhile={"tax.py": f"{TAX}a = 1\n"})
    assert not work.sh("python3 -c pass", meanwhile={"tax.py": f"{TAX}a = 2\n"})
    assert (work.changed(), work.hooks.cli("receipt").returncode) == ({}, 0)
    said = work.sh("python3 -c \"open('tax.py', 'a').write('b = 3')\"")
    assert "Undo it only if you are sure" in said.to_model
