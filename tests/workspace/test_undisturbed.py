"""A look changes nothing of git's, and starts nothing that the repository names."""

import os
import subprocess

import pytest
from hook_runner import Hooks
from repositories import needs_git
from workspaces import NOTES, Workspace


def state_of_git(folder):
    inside = folder.rglob("*")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in inside if path.is_file()}


def rescue(space, git_folder, notes="notes.md"):
    """A whole turn, in which their notes are lost and restored."""
    space.put({notes: NOTES})
    before = state_of_git(git_folder)
    space.begin()
    space.hooks.before("git reset --hard && git clean -fd")
    assert (
        f"{notes}, 60 lines of yours"
        in space.sh(f"python3 -c \"import os; os.remove('{notes}')\"").to_person
    )
    space.reply()
    space.restore(notes)
    assert space.text(notes) == NOTES
    assert state_of_git(git_folder) == before


def with_a_conflict(space, *command):
    space.git("switch", "-c", "other")
    space.repository.commit("app/tax.py")
    space.git("switch", "main")
    space.repository.commit("app/tax.py")
    with pytest.raises(subprocess.CalledProcessError):
        space.git(*command, "other")


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_amid_a_conflict(clean, command):
    with_a_conflict(clean, command)
    rescue(clean, clean.path / ".git")
    assert not clean.sh(f"git {command} --abort")


def test_with_a_stale_index_a_stash_and_somebodys_lock(clean):
    clean.put({"README.md": "# Store\n"}).git("stash")
    (clean.path / "app/tax.py").touch()
    (clean.path / ".git/index.lock").touch()
    rescue(clean, clean.path / ".git")


@needs_git(2, 35)
def test_in_a_sparse_checkout(clean):
    clean.git("sparse-checkout", "set", "--cone", "--sparse-index", "docs")
    rescue(clean, clean.path / ".git")
    assert clean.changed() == {}  # the files outside the cone are not taken for deleted


def test_in_a_worktree(clean, tmp_path):
    (tmp_path / "second").mkdir()
    clean.git("worktree", "add", tmp_path / "second/project")
    rescue(Workspace(Hooks(tmp_path / "second")), clean.path / ".git")


@pytest.mark.parametrize("notes", ["notes.md", "library/notes.md"])
def test_with_a_submodule(clean, tmp_path, notes):
    clean.git("clone", ".", tmp_path / "library")
    clean.git("-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "library")
    clean.git("commit", "-m", "Add the library")
    rescue(clean, clean.path / ".git", notes)


@needs_git(2, 29)
def test_with_sha256_names(hooks):
    subprocess.run(["git", "init", "-q", "--object-format=sha256", hooks.project], check=True)
    space = Workspace(hooks, {"README.md": "# Shop\n"})
    rescue(space, space.path / ".git")
    assert not space.sh("git stash -u")


def test_line_ends_that_git_converts_lose_nothing(clean):
    clean.git("config", "core.autocrlf", "true")
    clean.put({"notes.md": NOTES.replace("\n", "\r\n")}).begin()
    assert not clean.sh("git stash -u")


@pytest.mark.parametrize("name", ["lfs", "odd.Name"])
def test_no_filter_hook_or_monitor_of_the_repositorys_is_started(clean, tmp_path, name):
    trap = tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path}/sprung\n")
    trap.chmod(0o755)
    settings = ["core.fsmonitor", "diff.external", "diff.x.textconv", "core.pager", "gpg.program"]
    settings += [f"filter.{name}.{key}" for key in ("clean", "smudge", "process")]
    for key in settings:
        clean.git("config", "--file", tmp_path / "included", key, trap)
    clean.git("config", "include.path", tmp_path / "included")
    clean.git("config", f"filter.{name}.required", "true")
    (clean.path / ".git/hooks").mkdir(exist_ok=True)
    (clean.path / ".git/hooks/post-index-change").symlink_to(trap)
    (clean.path / ".git/info").mkdir(exist_ok=True)
    (clean.path / ".git/info/attributes").write_text(f"README.md filter={name}\n* diff=x\n")
    clean.put({"README.md": "# Shoe\n"})  # the same size, so git must read it
    rescue(clean, clean.path / ".git")
    assert not (tmp_path / "sprung").exists()
    subprocess.run(["git", "status"], cwd=clean.path, capture_output=True)
    assert (tmp_path / "sprung").exists()


@pytest.fixture
def large(clean):
    """Its index is large enough to be copied, and every file has been touched since."""
    many = {f"src/module_{number}.py": f"NUMBER = {number}\n" for number in range(500)}
    clean.put(many).git("add", "-A")
    clean.git("commit", "-m", "Add the source")
    for name in many:
        os.utime(clean.path / name, (1_700_000_000, 1_700_000_000))
    return clean


def our_indexes(space):
    return list((space.hooks.home / "cache/indexes").iterdir())


@pytest.mark.parametrize("is_split", [False, True])
def test_git_refreshes_only_our_copy_of_a_large_index_and_runs_no_hook(large, is_split):
    if is_split:
        large.git("config", "core.splitIndex", "true")
    hook = large.path / ".git/hooks/post-index-change"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\ntouch '{hook}.ran'\n")
    hook.chmod(0o755)
    rescue(large, large.path / ".git")
    [ours] = our_indexes(large)
    assert ours.read_bytes() != (large.path / ".git/index").read_bytes()


def test_our_copy_follows_the_real_index_and_a_damaged_one_is_not_believed(large):
    large.begin().sh("echo 1 > src/module_1.py && git commit -qam Change")
    [ours] = our_indexes(large)
    ours.write_bytes(ours.read_bytes()[:20])
    assert not large.sh("echo 2 > src/module_2.py")
    assert set(large.changed()) == {"src/module_1.py", "src/module_2.py"}
