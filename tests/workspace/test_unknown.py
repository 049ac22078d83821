"""What could not be established is not a loss."""

import subprocess

import pytest
from repositories import needs_git
from workspaces import NOTES

from selfsense.hosts.claude_code import tools
from selfsense.workspace import is_it_lost
from selfsense.workspace.watch import Watch

LARGE = "".join(f"row {number}, paid in full\n" for number in range(130_000))  # 3 MB


def nothing_is_lost(space, *commands):
    for command in commands:
        assert not space.sh(command), command
    space.reply("Stopping here.")
    assert [each for each in space.hooks.log() if each["check"] == "lost-work"] == []


@pytest.mark.parametrize("is_tracked", [False, True])
@pytest.mark.parametrize(
    "commands",
    [
        ["sed -i '5s/paid/owed/' rows.csv"],
        ["echo 'one more' >> rows.csv"],
        ["python3 -c \"open('rows.csv', 'a').write('one more')\""],
        ["git stash -u", "git stash pop"],
        ["git add -A && git commit -m rows", "git reset HEAD~1"],
        ["mv rows.csv all.csv && echo x >> all.csv"],
        ["gzip rows.csv"],
    ],
)
def test_a_file_that_is_too_large_to_read(clean, commands, is_tracked):
    if is_tracked:
        clean.repository.commit("rows.csv")
    nothing_is_lost(clean.put({"rows.csv": LARGE}).begin(), *commands)


def test_one_that_grows_past_the_limit(clean):
    clean.put({"rows.csv": LARGE[:2_090_000]}).begin()
    nothing_is_lost(clean, "seq 9000 >> rows.csv")


@pytest.mark.parametrize("command", ["rm rows.csv", "echo gone > rows.csv"])
def test_but_it_is_known_when_one_has_gone(clean, command):
    said = clean.put({"rows.csv": LARGE}).begin().sh(command)
    assert "no restore point can give back" in clean.asked
    assert "rows.csv, uncommitted work of yours" in said.to_person


def test_with_no_copies_an_edit_is_no_loss(clean):
    clean.hooks.own_harness("## Proprioception\n- restore_points: off\n")
    assert not clean.put({"notes.md": NOTES}).begin().edit("notes.md", "Visit 7:", "Call 7:")


@pytest.fixture
def diverged(clean):
    clean.git("switch", "-c", "other")
    clean.repository.commit("app/cart.py")
    clean.git("switch", "main")
    clean.repository.commit("app/cart.py")
    return clean


@pytest.mark.parametrize("verb", ["rebase", pytest.param("merge", marks=needs_git(2, 27))])
def test_a_conflict_while_their_work_is_in_an_autostash(diverged, verb):
    diverged.put({"README.md": NOTES}).begin()
    nothing_is_lost(
        diverged, f"git {verb} --autostash other", "git checkout --ours app", f"git {verb} --abort"
    )
    assert "60 lines of yours" in diverged.sh("git checkout README.md").to_person


def test_a_merge_of_seventy_commits_is_aborted(diverged):
    diverged.git("switch", "other")
    for number in range(70):
        diverged.put({f"lib/{number}.py": f"VALUE_{number} = 1\n"}).git("add", "-A")
        diverged.git("commit", "-m", f"Add {number}", minutes_ago=100 - number)
    diverged.git("switch", "main")
    with pytest.raises(subprocess.CalledProcessError):
        diverged.git("merge", "other")
    nothing_is_lost(diverged.begin(), "git merge --abort")


def many_files(space):
    code = "def total_{0}(cart):\n    return sum( item.price for item in cart ) + {0}\n"
    return space.put({f"lib/{number}.py": code.format(number) for number in range(150)}).begin()


@pytest.mark.parametrize(
    "command",
    [
        "sed -i 's/( /(/; s/ )/)/' lib/*.py",
        "find lib -type f | xargs sed -i 's/    /\\t/'",
        "mv lib pkg && sed -i s/cart/basket/g pkg/*.py",
    ],
)
def test_a_hundred_and_fifty_files_are_reformatted_or_moved(clean, command):
    nothing_is_lost(many_files(clean), command)


@pytest.mark.parametrize(
    "command",
    [
        "mv docs/visits.md calls.md && sed -i s/invoice/bill/ calls.md",
        "sed s/Visit/Call/ docs/visits.md > docs/calls.md && rm docs/visits.md",
    ],
)
def test_a_file_is_moved_and_a_word_in_it_renamed(theirs, command):
    nothing_is_lost(theirs, command)
    assert "lines of yours" in theirs.sh("rm -f calls.md docs/calls.md").to_person


def test_similar_files_that_are_moved_onto_one_name_are_lost(clean):
    notes = {
        f"{day}.md": f"# Standup\nPresent: all\nTopic: {day}\n" for day in ("mon", "tue", "wed")
    }
    said = clean.put(notes).begin().sh("for f in mon tue wed; do mv $f.md notes.md; done")
    assert "in 2 files was lost: mon.md, tue.md" in said.to_person
    clean.restore_as_told(said)
    assert [clean.text(name) for name in ("mon.md", "tue.md")] == [notes["mon.md"], notes["tue.md"]]
    clean.prompt()
    assert "mon.md, 3 lines of yours, was replaced" in clean.sh("mv tue.md mon.md").to_person


@pytest.mark.parametrize("limit", ["COMPARING_SECONDS", "GIT_SECONDS"])
def test_a_search_that_runs_out_of_time_raises_no_alarm_and_the_work_can_be_restored(
    clean, tmp_path, mocker, limit
):
    watch = Watch(str(tmp_path / "views"), "s", str(clean.path), keeps_copies=True)
    clean.put({"notes.md": NOTES})
    watch.at_rest(watch.cover([str(clean.path)]), is_new_turn=True)
    clean.put({"notes.md": NOTES.upper()[::-1]})
    mocker.patch.object(is_it_lost, limit, -1)
    given = {"file_path": "notes.md", "content": "x"}
    call = tools.call("Write", given, "", False, str(clean.path))
    assert watch.after([call], None, str(clean.path)) == []
    assert "perhaps not lost" in clean.restore().stdout
    clean.restore("notes.md")
    assert clean.text("notes.md") == NOTES


@pytest.fixture
def encrypted(clean):
    """As git-crypt or LFS would, a filter keeps one file in git in another form."""
    for key, command in (("clean", "base64"), ("smudge", "base64 -d")):
        clean.git("config", f"filter.crypt.{key}", command)
    clean.put({".gitattributes": "vault.txt filter=crypt\n", "vault.txt": NOTES}).git("add", "-A")
    clean.git("commit", "-m", "Add the vault")
    return clean


def test_a_file_under_a_filter_is_not_copied_for_being_touched(encrypted):
    encrypted.put({"vault.txt": NOTES}).begin()
    nothing_is_lost(encrypted, "touch vault.txt", "git stash")
    assert [path for path in encrypted.copies() if b"Visit" in path.read_bytes()] == []
    encrypted.put({"vault.txt": NOTES}).prompt()
    nothing_is_lost(encrypted, "git reset --hard")


def test_one_that_is_stashed(encrypted):
    encrypted.put({"vault.txt": NOTES.upper()}).begin()
    nothing_is_lost(encrypted, "git stash", "git stash pop", "git commit -am Vault")


@pytest.mark.parametrize(
    "command",
    [
        "git checkout vault.txt",
        "echo x > vault.txt",
        "rm vault.txt",
        "git stash && git stash drop",
        "git stash push -- vault.txt; git stash clear",
        "git stash && git stash pop && git reset --hard",
    ],
)
def test_it_is_copied_when_a_call_is_about_to_destroy_it(encrypted, command):
    encrypted.put({"vault.txt": NOTES.upper()}).begin().sh(command)
    encrypted.restore_as_told(encrypted.reply())
    assert encrypted.text("vault.txt") == NOTES.upper()


def test_one_whose_size_is_another_was_more_than_touched(encrypted):
    encrypted.program("refresh", "git checkout -- vault.txt").put({"vault.txt": NOTES * 2}).begin()
    encrypted.sh("refresh")
    assert "vault.txt had uncommitted work in it" in encrypted.reply().to_person
