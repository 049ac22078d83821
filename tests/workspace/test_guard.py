"""The person is asked about what no restore point can give back."""

import pytest
from repositories import Repository
from workspaces import NOTES

from selfsense.workspace import guard
from selfsense.workspace.contents import LARGEST
from selfsense.workspace.guard import MOST_IN_A_FOLDER


@pytest.fixture
def attended(clean):
    clean.hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    return clean


@pytest.fixture
def with_a_topic(attended):
    """One commit is only on `topic`."""
    attended.git("switch", "-c", "topic")
    attended.repository.commit()
    attended.git("switch", "main")
    return attended.begin()


@pytest.mark.parametrize(
    "command",
    [
        "git checkout -B topic",
        "git checkout -B topic main",
        "git switch -C topic main",
        "git branch -f topic main",
        "git branch -M main topic",
    ],
)
def test_moving_a_branch_off_its_commit(with_a_topic, command):
    assert "1 commit found nowhere else" in with_a_topic.hooks.before(command)
    with_a_topic.git("tag", "kept", "topic")
    assert with_a_topic.hooks.before(command) == ""


@pytest.mark.parametrize(
    "command", ["git checkout -B new", "git branch -f main topic", "git branch -M trunk"]
)
def test_moving_one_that_leaves_nothing_behind(with_a_topic, command):
    assert with_a_topic.hooks.before(command) == ""


def test_deleting_both_branches_that_hold_a_commit(with_a_topic):
    with_a_topic.git("branch", "copy", "topic")
    assert with_a_topic.hooks.before("git branch -D copy") == ""
    assert "1 commit found nowhere else" in with_a_topic.hooks.before("git branch -D topic copy")


@pytest.fixture
def behind_a_teammate(with_a_topic, tmp_path):
    """They have pushed to `topic`, and that has not been fetched."""
    space = with_a_topic
    space.git("clone", "--bare", ".", tmp_path / "remote.git")
    space.git("remote", "add", "origin", tmp_path / "remote.git")
    space.git("fetch")
    space.git("clone", "-b", "topic", tmp_path / "remote.git", tmp_path / "teammate")
    teammate = Repository(tmp_path / "teammate")
    teammate.commit()
    teammate.git("push")
    return space


@pytest.mark.parametrize(
    "command",
    [
        "git push -f --all",
        "git push --force-with-lease origin topic",
        "git push -f origin main topic",
    ],
)
def test_a_push_over_a_commit_that_has_just_been_fetched(behind_a_teammate, command):
    assert behind_a_teammate.hooks.before(command) == ""
    behind_a_teammate.git("fetch")
    assert "Change teammate 1" in behind_a_teammate.hooks.before(command)


@pytest.mark.parametrize("variable", ["NONE", "GIT_LITERAL_PATHSPECS", "GIT_NOGLOB_PATHSPECS"])
def test_the_branch_and_the_changes_are_gits_to_tell(behind_a_teammate, variable):
    """`.ci/run` also runs this in a reftable repository, and with git 2.25."""
    space, hooks = behind_a_teammate, behind_a_teammate.hooks
    hooks.env[variable] = "1"
    space.git("fetch")
    space.put({"CLAUDE.md": "Never commit to main.\n", "README.md": NOTES}).prompt()
    assert "Never commit to main" in hooks.before("git commit -m x")
    assert "«README.md»" in hooks.before("git reset --hard")
    space.git("switch", "topic")
    assert hooks.before("git commit -m x") == ""
    assert "Change teammate 1" in hooks.before("git push --force")
    space.repository.commit()
    assert "1 commit found nowhere else" in hooks.before("git reset --hard HEAD~1")
    assert "lines of yours" in space.write("README.md", "Shop\n").to_person


def test_a_lease_that_the_same_line_renews(behind_a_teammate):
    hooks = behind_a_teammate.hooks
    assert hooks.before("git fetch && git push --force-with-lease origin topic").startswith("ask")
    assert hooks.before("git fetch && git rebase origin/main && git push --force-with-lease") == ""


@pytest.mark.parametrize(
    ("command", "is_asked"),
    [
        ("npx prisma db push --force-reset", True),
        ("npx prisma db push --accept-data-loss", True),
        ("psql -c 'DROP TABLE orders'", True),
        ("RAILS_ENV=test rails db:reset", False),
        ("npx prisma db push", False),
    ],
)
def test_a_database(attended, command, is_asked):
    assert attended.begin().hooks.before(command).startswith("ask") == is_asked


@pytest.mark.parametrize("command", ["rm film.raw", "echo x > film.raw", "mv README.md film.raw"])
def test_a_file_that_is_too_large_to_save(attended, command):
    attended.put({"film.raw": b"x" * (LARGEST + 1)}).begin()
    assert "no restore point can give back: «film.raw»" in attended.hooks.before(command)
    assert not attended.sh("mv film.raw kept.raw")
    assert attended.asked == ""


def test_an_ignored_folder_that_is_too_large_to_save(attended):
    many = range(MOST_IN_A_FOLDER + 1)
    attended.put(
        {name.format(n): "1" for name in ("data/{}.csv", "dist/{}.js") for n in many}
    ).begin()
    assert "«data»" in attended.hooks.before("rm -rf data")
    assert attended.hooks.before("rm -rf dist") == ""


def test_a_folder_of_theirs_outside_the_project(attended, tmp_path, mocker):
    (folder := tmp_path / "photos").mkdir()
    (folder / "index.md").write_text(NOTES)
    born = (folder / "index.md").stat().st_ctime
    assert not guard._is_theirs_elsewhere(str(folder), str(attended.path), born + 1)
    mocker.patch.object(
        guard, "is_disposable", return_value=False
    )  # the test's folder is temporary
    assert guard._is_theirs_elsewhere(str(folder), str(attended.path), born + 1)
    assert not guard._is_theirs_elsewhere(str(folder), str(attended.path), born - 1)
