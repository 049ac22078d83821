"""Paths as Windows and a Mac have them. Neither is at hand, so their disks are stood in for."""

import ntpath
import os

import pytest

from selfsense.base import system
from selfsense.parse.call import Call
from selfsense.workspace import checkouts, paths, worktree


@pytest.fixture
def windows(mocker):
    """Only the modules under test are told, since pytest has paths of its own."""
    for module in (system, paths, checkouts, worktree):
        mocker.patch.object(module, "os", mocker.Mock(path=ntpath, sep="\\"))


@pytest.mark.parametrize("written", ["/c/shop/docs/a.md", "C:/shop/docs/a.md", "docs/a.md"])
def test_git_bash_git_and_windows_mean_one_file(windows, mocker, written):
    where = checkouts.Whereabouts(Call(kind="shell"), r"C:\shop", r"C:\shop")
    by_git = worktree.Worktree.absolute(mocker.Mock(root=r"C:\shop"), "docs/a.md")
    assert where.absolute(written) == by_git == r"C:\shop\docs\a.md"
    assert paths.relative(by_git, r"C:\shop") == "docs/a.md"


def test_elsewhere_a_folder_of_one_letter_is_a_folder():
    assert system.native("/c/shop") == "/c/shop"


@pytest.mark.parametrize("ignores_case", [False, True])
def test_a_name_is_spelt_as_the_disk_has_it(tmp_path, mocker, ignores_case):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/Visits.md").touch()
    if ignores_case:
        known = {str(each).lower() for each in [*tmp_path.rglob("*"), tmp_path]}
        mocker.patch.object(os.path, "lexists", lambda path: path.lower() in known)
    for written, real in (("DOCS/visits.MD", "docs/Visits.md"), ("Docs/new.md", "docs/new.md")):
        assert (
            paths.on_disk(f"{tmp_path}/{written}")
            == f"{tmp_path}/{real if ignores_case else written}"
        )
