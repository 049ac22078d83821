"""`selfsense restore`, and the restore points behind it."""

import errno
import os
import shlex
import shutil
import stat
import subprocess
import sys
import time

import pytest
from hook_runner import REPOSITORY, to_model
from workspaces import NOTES, Workspace

from selfsense.base import files
from selfsense.workspace import restore_points, worktree
from selfsense.workspace.restore_points import RestorePoints, move_in
from selfsense.workspace.watch import Watch

WIPE = "git clean -fdq"


@pytest.fixture
def lost(theirs):
    theirs.sh("rm -r docs")
    theirs.hooks.fire("SessionEnd")
    return theirs


def test_it_lists_shows_and_restores_after_the_session_has_ended(lost):
    shutil.rmtree(lost.hooks.home / "sessions")
    assert "docs/visits.md  (60 lines; deleted by a call of the agent's" in lost.restore().stdout
    assert "+Visit 59: they asked" in lost.restore("--diff", "docs/visits.md").stdout
    assert not (lost.path / "docs").exists()
    assert lost.restore("docs/visits.md").stdout == "Restored docs/visits.md (60 lines).\n"
    assert "already has that content" in lost.restore("docs/visits.md").stdout
    assert "No restore point here holds lost work" in lost.restore().stdout


def test_newer_work_that_it_replaces_can_be_brought_back(lost):
    lost.put({"docs/visits.md": "Written since.\n"})
    undo = lost.restore("docs/visits.md").stdout.partition("saved: selfsense restore")[2]
    assert lost.text("docs/visits.md") == NOTES
    lost.restore(*shlex.split(undo))
    assert lost.text("docs/visits.md") == "Written since.\n"


@pytest.mark.parametrize("name", ["README.md", "nowhere.txt", "app", "../outside", "/etc/hosts"])
def test_a_path_with_nothing_saved_is_refused(lost, name):
    done = lost.restore(name)
    assert (done.returncode, done.stdout, name in done.stderr) == (3, "", True)


def test_modes_links_binary_content_and_awkward_names(clean):
    names = [
        "it's a $(plan).md",
        "-rf",
        "new\nline",
        "été 報告.txt",
        "a*b[1]",
        os.fsdecode(b"caf\xe9"),
    ]
    contents = {name: os.fsencode(name) + b"\r\n" for name in names}
    contents |= {"logo.png": bytes(range(256)), "run.sh": b"echo hello\n"}
    clean.put(contents)
    (clean.path / "run.sh").chmod(0o750)
    (clean.path / "latest").symlink_to("../nowhere")
    said = clean.put({}).begin().sh(WIPE)
    clean.restore_as_told(said)
    assert {name: (clean.path / name).read_bytes() for name in contents} == contents
    assert stat.S_IMODE((clean.path / "run.sh").stat().st_mode) == 0o750
    assert os.readlink(clean.path / "latest") == "../nowhere"


@pytest.mark.parametrize("name", ["it's a $(touch made).md", "-rf", "two\nlines"])
def test_the_command_that_they_are_given_is_safe_to_paste(clean, name):
    said = clean.put({name: NOTES}).begin().sh(WIPE)
    command = "selfsense" + said.to_person.rpartition(". selfsense")[2]
    env = clean.hooks.env | {"PATH": f"{os.path.dirname(sys.executable)}:/usr/bin:/bin"}
    subprocess.run(["sh", "-c", command], cwd=clean.path, env=env, check=True)
    assert (clean.text(name), (clean.path / "made").exists()) == (NOTES, False)


def test_it_never_writes_through_a_link(lost, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (lost.path / "docs").symlink_to(outside)
    assert "through a link" in lost.restore("docs/visits.md").stderr
    (lost.path / "docs").unlink()
    (lost.path / "docs").mkdir()
    (lost.path / "docs/visits.md").symlink_to(outside / "target")
    assert lost.restore("docs/visits.md").returncode == 0
    assert (lost.text("docs/visits.md"), os.listdir(outside)) == (NOTES, [])


@pytest.mark.parametrize("forged", ["../escaped", ".git/hooks/pre-commit", "docs/../../escaped"])
def test_a_forged_journal_cannot_lead_it_out_of_the_worktree(lost, forged):
    [journal] = lost.copies("journal")
    journal.write_text(journal.read_text().replace("docs/visits.md", forged))
    assert lost.restore(".").returncode == 3
    assert not os.path.exists(os.path.normpath(lost.path / forged))


def test_it_deletes_no_folder_and_restores_no_damaged_copy(lost):
    lost.put({"docs/visits.md/kept.txt": "kept\n"})
    assert "a folder is in its place" in lost.restore("docs/visits.md").stderr
    shutil.rmtree(lost.path / "docs")
    for copy in lost.copies():
        copy.write_bytes(copy.read_bytes()[:20])
    assert "damaged" in lost.restore("docs/visits.md").stderr


def test_a_journal_line_that_was_cut_short_costs_no_other(theirs):
    [journal] = theirs.copies("journal")
    journal.write_text(journal.read_text() + '\n{"version": 2, "pa')
    theirs.sh("rm docs/visits.md")
    assert "docs/visits.md" in theirs.restore().stdout


def test_it_works_with_no_libraries(lost):
    script = "import sys; sys.path.insert(0, sys.argv[1]); "
    script += "from selfsense.commands.main import main; sys.exit(main(sys.argv[2:]))"
    run = [sys.executable, "-S", "-c", script, REPOSITORY / "src", "restore", "docs"]
    subprocess.run(run, cwd=lost.path, env=lost.hooks.env, check=True)
    assert lost.text("docs/visits.md") == NOTES


def test_the_slash_command(clean):
    clean.put({"it's here.md": NOTES}).begin().sh(WIPE)
    typed = shlex.join(["restore", "it's here.md"])
    answer = clean.hooks.fire(
        "UserPromptExpansion", command_name="selfsense:selfsense", command_args=typed
    )
    assert "Restored it's here.md" in to_model(answer)


def test_only_they_can_read_the_copies_and_forget_deletes_them(lost, tmp_path):
    [folder] = lost.hooks.home.glob("restore-points/*")
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")]} == {0}
    assert f"MB in {folder}" in lost.hooks.cli("doctor").stdout
    lost.hooks.project = tmp_path
    lost.hooks.cli("forget", "--yes")
    assert not folder.exists()


def test_one_key_turns_them_off_and_the_looks_go_on(clean):
    clean.hooks.own_harness("## Proprioception\n- restore_points: off\n")
    clean.put({"docs/visits.md": NOTES}).begin()
    assert "No restore point holds it" in clean.sh("rm docs/visits.md").to_person
    clean.sh("python3 -c \"open('app/cart.py', 'a').write('A = 1')\"")
    assert clean.changed() == {"docs/visits.md": "deleted", "app/cart.py": "changed"}
    assert clean.copies() == []


def test_a_home_folder_is_never_copied(hooks):
    hooks.env["HOME"] = str(hooks.project)
    space = Workspace(hooks).put({"diary.md": NOTES}).begin()
    space.sh("git clean -fdq")
    assert "diary.md" in space.asked
    assert space.copies() == []


def test_copies_that_lie_in_the_project_are_not_copied_in_turn(clean):
    clean.hooks.env["SELFSENSE_HOME"] = str(clean.path / "state")
    clean.put({"docs/visits.md": NOTES}).begin().prompt()
    assert len(list(clean.path.glob("state/restore-points/*/contents/*"))) == 1


def test_the_advised_command_touches_only_what_the_alarm_named(clean):
    four = {f"docs/{name}.md": NOTES.replace("Visit", name) for name in "abcd"}
    clean.put({**four, "docs/try.md": "An experiment.\n", "docs/old.md": "Stale.\n"}).begin()
    clean.sh("rm docs/try.md")
    clean.put({"docs/try.md": "Newer work.\n"}).prompt("Delete docs/old.md")
    said = clean.sh("rm docs/?.md docs/old.md")
    assert "in 4 files" in said.to_person
    clean.restore_as_told(said)
    found = {f"docs/{path.name}": path.read_text() for path in clean.path.glob("docs/*")}
    assert found == {**four, "docs/try.md": "Newer work.\n"}
    assert "docs/try.md has changed since, and was left" in clean.restore("docs").stdout
    assert clean.text("docs/try.md") == "Newer work.\n"
    assert clean.restore("--loss", "00000000").returncode == 3


@pytest.mark.parametrize("thrown_away_by", ["them", "the agent"])
@pytest.mark.parametrize("lost_by", ["a command", "an edit", "them, with no session"])
def test_a_file_gets_todays_work_back_and_not_yesterdays_experiment(clean, thrown_away_by, lost_by):
    committed = clean.text("app/tax.py")
    clean.put({"app/tax.py": committed + "EXPERIMENT = 1\n"}).begin()
    if thrown_away_by == "them":
        clean.git("checkout", ".")
    else:
        clean.sh("git checkout .")
    clean.prompt()
    clean.hooks.session = "today"
    clean.put({"app/tax.py": committed + NOTES}).begin()
    if lost_by == "a command":
        clean.sh("git checkout .")
    elif lost_by == "an edit":
        clean.edit("app/tax.py", NOTES[: NOTES.index("Visit 9")], "")
    else:
        clean.git("checkout", ".")
    for _ in range(2):
        clean.restore("app/tax.py")
        assert clean.text("app/tax.py") == committed + NOTES


def test_the_same_if_todays_work_was_the_agents(clean):
    clean.put({"app/cart.py": "EXPERIMENT = 1\n"}).begin().git("checkout", ".")
    clean.prompt()
    clean.write("app/cart.py", NOTES)
    clean.sh("git checkout .")
    clean.restore("app/cart.py")
    assert clean.text("app/cart.py") == NOTES


def test_the_copies_outlast_git_and_travel_in_no_archive(theirs):
    assert not list(theirs.path.rglob("*selfsense*"))
    theirs.sh("rm -rf .git docs")
    assert theirs.restore("docs/visits.md").returncode == 0
    assert theirs.text("docs/visits.md") == NOTES


def test_they_follow_a_project_that_is_renamed_and_forget_leaves_none(lost, tmp_path):
    lost.hooks.project = lost.path = lost.path.rename(tmp_path / "renamed")
    lost.restore("docs/visits.md")
    assert lost.text("docs/visits.md") == NOTES
    lost.path.rename(tmp_path / "renamed again")
    lost.hooks.project = tmp_path
    lost.hooks.cli("forget", "--yes")
    holding = [p for p in tmp_path.rglob("*") if p.is_file() and b"Visit 59" in p.read_bytes()]
    assert holding == [tmp_path / "renamed again/docs/visits.md"]


def test_those_of_a_repository_that_nobody_works_in_expire(lost, tmp_path):
    lost.hooks.project = tmp_path
    lost.hooks.fire("SessionStart", source="startup")
    assert lost.copies()
    for path in lost.hooks.home.glob("restore-points/**/*"):
        os.utime(path, (0, time.time() - 31 * 24 * 3600))
    lost.hooks.fire("SessionStart", source="startup")
    assert lost.copies() == []


def look(space, tmp_path, session="s"):
    watch = Watch(str(tmp_path / "views"), session, str(space.path), keeps_copies=True)
    watch.at_rest(watch.cover([str(space.path)]), is_new_turn=True)
    return watch


def saved_paths(space):
    return sorted({entry.path for entry in RestorePoints(str(space.path)).entries()})


def test_a_full_disk_leaves_the_earlier_ones_whole_and_saving_resumes(clean, tmp_path, mocker):
    look(clean.put({"first.md": NOTES}), tmp_path)
    usual = files.replace

    def full(path, data):
        if "/restore-points/" in path:
            raise OSError(errno.ENOSPC, "No space left on device")
        usual(path, data)

    mocker.patch.object(files, "replace", full)
    [problem] = look(clean.put({"second.md": "More.\n"}), tmp_path).problems
    assert ("No space left" in problem, saved_paths(clean)) == (True, ["first.md"])
    mocker.stopall()
    assert look(clean, tmp_path).problems == []
    assert saved_paths(clean) == ["first.md", "second.md"]


def test_after_a_week_only_what_is_still_in_the_worktree_is_kept(clean, tmp_path, mocker):
    look(clean.put({"kept.md": NOTES, "gone.md": "Gone.\n"}), tmp_path)
    (clean.path / "gone.md").unlink()
    look(clean, tmp_path)
    assert set(saved_paths(clean)) == {"kept.md", "gone.md"}
    mocker.patch("time.time", return_value=time.time() + restore_points.SECONDS_KEPT + 60)
    look(clean, tmp_path)
    assert saved_paths(clean) == ["kept.md"]


def test_at_the_limit_old_versions_make_room_and_a_loss_does_not(clean, tmp_path, mocker):
    mocker.patch.object(worktree, "MOST_BYTES", 1_000_000)
    look(clean.put({"lost.md": NOTES}), tmp_path)
    (clean.path / "lost.md").unlink()
    for number in range(12):
        assert (
            look(clean.put({"growing.csv": "row,1\n" * (30_000 + number)}), tmp_path).problems == []
        )
    assert RestorePoints(str(clean.path)).size() <= 1_050_000
    assert "lost.md" in saved_paths(clean)


def test_a_disk_that_is_nearly_full_is_not_filled_and_their_notes_are_saved(
    clean, tmp_path, mocker
):
    points = RestorePoints(str(clean.path))
    mocker.patch.object(worktree, "_free_bytes", lambda _: 3_000_000 - points.size())
    clean.put({f"a{number}.bin": os.urandom(250_000) for number in range(20)})
    [problem] = look(clean.put({"notes.md": NOTES}), tmp_path).problems
    for session in "abc":
        look(clean.put({f"{session}.md": session}), tmp_path, session)
    assert "no room for its largest files" in problem
    assert {"notes.md", "a.md", "b.md", "c.md"} <= set(saved_paths(clean))
    assert points.size() <= 750_000


@pytest.mark.parametrize(("number", "size"), [(30, 100_000), (700, 500)])
def test_data_beyond_the_limit_does_not_crowd_out_their_notes(
    clean, tmp_path, mocker, number, size
):
    mocker.patch.object(worktree, "MOST_BYTES", 1_000_000)
    look(clean.put({f"a/{n}.bin": os.urandom(size) for n in range(number)}), tmp_path)
    look(clean.put({"notes.md": NOTES}), tmp_path)
    assert "notes.md" in saved_paths(clean)
    assert RestorePoints(str(clean.path)).size() <= 1_100_000


@pytest.mark.parametrize("first", ["restore", "a session", "a session elsewhere"])
def test_version_1_is_moved_out_of_git(clean, tmp_path, first):
    clean.begin()
    old = shutil.copytree(
        REPOSITORY / "tests/stored/restore-points-v1", clean.path / ".git/selfsense"
    )
    if first == "a session":
        clean.prompt()
    elif first == "a session elsewhere":
        clean.hooks.fire("SessionStart", source="startup", session_id="s2", cwd=str(tmp_path))
    assert old.exists() == (first == "restore")
    assert "docs/visits.md  (1 line; deleted by a call of the agent's" in clean.restore().stdout
    clean.restore("docs/visits.md")
    assert (clean.text("docs/visits.md"), old.exists()) == ("Ask about the invoice.\n", False)


def test_a_move_that_is_cut_off_loses_nothing(clean, mocker):
    shutil.copytree(REPOSITORY / "tests/stored/restore-points-v1", clean.path / ".git/selfsense")
    mocker.patch.object(RestorePoints, "save", side_effect=OSError(errno.ENOSPC, "No space"))
    with pytest.raises(OSError):
        move_in(str(clean.path))
    clean.restore("docs/visits.md")
    assert clean.text("docs/visits.md") == "Ask about the invoice.\n"
