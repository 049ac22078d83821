"""Work that `git status` in the project does not show: ignored, hidden, stashed or elsewhere."""

import pytest
from repositories import Repository
from workspaces import NOTES

ENV = "MAIL_HOST=smtp.internal\nMAIL_PORT=2525\nSIGNING=quince-pear-42\n"


@pytest.mark.parametrize(
    "command",
    [
        "echo A=1 > .env && echo B=2 >> .env",
        "date >| .env",
        "sh setup.sh",
        "npm run setup",
        "cp example .env",
        "git clean -fdX",
    ],
)
def test_an_ignored_env_file_is_saved_in_advance(clean, command):
    clean.put({"setup.sh": "env | head -3 > .env\n", "example": ENV.replace("quince-pear-42", "")})
    clean.git("add", "-A")
    clean.program("npm", "sh setup.sh").put({".env": ENV}).begin()
    clean.restore_as_told(clean.sh(command) or clean.reply())
    assert clean.text(".env") == ENV


@pytest.mark.parametrize(
    "command", ["echo B=2 >> .env", "sed -i s/2525/25/ .env", "sed -i /PORT/d .env"]
)
def test_to_edit_it_loses_nothing(clean, command):
    assert not clean.put({".env": ENV}).begin().sh(command)
    assert not clean.reply("Stopping here.")


@pytest.mark.parametrize(("ending", "is_asked"), [("csv", True), ("png", True), ("js", False)])
def test_results_are_no_build_though_their_folder_is_named_so(clean, ending, is_asked):
    results = {f"out/run{number}.{ending}": f"score,{number}\n" for number in range(150)}
    clean.put({**results, ".gitignore": "out/\n"}).begin()
    said = clean.sh("rm -rf out")
    assert (bool(clean.asked), bool(said)) == (is_asked, is_asked)
    if is_asked:
        clean.restore_as_told(said)
        assert {name: clean.text(name) for name in results} == results


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
@pytest.mark.parametrize("command", ["git show HEAD:app/cart.py > app/cart.py", "rm -r app"])
def test_a_file_that_git_is_told_to_pass_over(clean, mark, command):
    clean.git("update-index", mark, "app/cart.py", "README.md")
    clean.put({"app/cart.py": NOTES}).begin()
    assert not clean.sh("echo '# Store' > README.md")
    clean.restore_as_told(clean.sh(command))
    assert clean.text("app/cart.py") == NOTES


@pytest.mark.parametrize("stashed_by", ["them", "the agent"])
@pytest.mark.parametrize(
    "commands", [["git stash pop", "git stash drop"], ["git stash pop || git stash drop"]]
)
def test_their_stash_is_dropped_after_a_pop_that_failed(clean, stashed_by, commands):
    clean.put({"app/cart.py": NOTES})
    if stashed_by == "them":
        clean.git("stash")
    clean.begin().sh("git stash")
    clean.write("app/cart.py", "ITEMS = [1]\n")
    said = list(map(clean.sh, commands))[-1]
    assert "a stash with work that is nowhere else: «app/cart.py»" in clean.asked
    clean.restore_as_told(said)
    assert clean.text("app/cart.py") == NOTES


def test_a_stash_may_go_once_it_is_applied_or_if_it_is_the_agents(clean):
    clean.put({"app/cart.py": NOTES}).git("stash")
    clean.begin().write("app/tax.py", NOTES.upper())
    for command in ("git stash", "git stash drop", "git stash apply", "git stash drop stash@{0}"):
        assert (bool(clean.sh(command)), clean.asked) == (False, ""), command
    assert "60 lines of yours" in clean.sh("git checkout .").to_person


def test_a_stash_that_they_asked_to_drop(clean):
    clean.put({"app/cart.py": NOTES}).git("stash")
    assert not clean.begin("Drop the stash").sh("git stash drop")
    clean.restore("app/cart.py")
    assert clean.text("app/cart.py") == NOTES


@pytest.mark.parametrize("place", ["../trees/one", "data/trees/one"])
@pytest.mark.parametrize(
    "command",
    [
        "git worktree remove --force {}",
        "for w in {}; do git worktree remove -f $w; done",
        "echo {} | xargs git worktree remove -f",
        "rm -rf {}",
        "rm -rf {}/../../trees",
    ],
)
def test_a_worktree_is_removed(clean, place, command):
    clean.git("worktree", "add", place)
    work = {f"{place}/notes.md": NOTES, f"{place}/.env": ENV, f"{place}/app/cart.py": "A = 1\n"}
    said = clean.put(work).begin().sh(command.format(place))
    assert not (clean.path / place).exists()
    assert "in 3 files" in said.to_person
    assert "notes.md" in clean.restore().stdout
    clean.restore_as_told(said)
    assert {name: clean.text(name) for name in work} == work


def test_ten_are_removed_in_a_loop_and_none_by_force(clean):
    for number in range(10):
        clean.git("worktree", "add", f"../w{number}")
    work = {f"../w{number}/.env": f"PORT=80{number}\n" for number in range(10)}
    clean.put(work).begin()
    clean.restore_as_told(clean.sh("for w in ../w?; do git worktree remove $w; done"))
    assert {name: clean.text(name) for name in work} == work


def test_a_worktree_with_nothing_of_theirs_alone_in_it_may_go(clean):
    clean.put({".env": ENV}).begin()
    clean.program("prepare", "cp .env ../two/.env").sh("git worktree add ../two && prepare")
    clean.write("../two/try.py", NOTES)
    clean.sh("git worktree move ../two ../three && git worktree move ../three ../two")
    assert (bool(clean.sh("git worktree remove -f ../two")), clean.asked) == (False, "")


@pytest.mark.parametrize("command", ["cp README.md ../two/notes.md", "rm ../two/notes.md"])
def test_their_work_in_a_worktree_that_the_agent_has_not_entered(clean, command):
    clean.git("worktree", "add", "../two")
    clean.restore_as_told(clean.put({"../two/notes.md": NOTES}).begin().sh(command))
    assert clean.text("../two/notes.md") == NOTES


@pytest.mark.parametrize(
    "command",
    [
        "find . -name 'plan*' -delete",
        "for f in data/*; do rm $f; done",
        "python3 -c 'import shutil; shutil.rmtree(\"data\")'",
        "git stash --all && git stash drop",
    ],
)
def test_their_notes_in_an_ignored_folder_are_saved_in_advance(clean, command):
    clean.restore_as_told(clean.put({"data/plan.md": NOTES}).begin().sh(command))
    assert clean.text("data/plan.md") == NOTES


def test_but_not_what_lies_in_a_tools_folder_or_among_many(clean):
    many = {f"data/{number}.txt": NOTES for number in range(101)}
    clean.put({"dist/readme.md": NOTES, **many}).begin()
    assert clean.copies() == []


def test_to_edit_such_notes_loses_nothing(clean):
    assert not clean.put({"data/plan.md": NOTES}).begin().edit("data/plan.md", "Visit 7", "Call 7")
    assert not clean.sh("echo Done >> data/plan.md")
    assert not clean.reply("Stopping here.")
    assert "lines of yours" in clean.sh("find data -type f -delete").to_person


@pytest.mark.parametrize(
    "command", ["git branch | grep -v main | xargs git branch -D", "git branch -D $(cat old)"]
)
def test_branches_that_the_line_does_not_name(clean, command):
    clean.git("branch", "merged")
    assert clean.begin().hooks.before(command) == ""
    clean.git("switch", "merged")
    clean.repository.commit()
    clean.git("switch", "-")
    assert "does not name the branches" in clean.hooks.before(command)


def test_a_commit_that_only_a_worktree_has(clean, tmp_path):
    clean.git("worktree", "add", "--detach", "../two")
    Repository(tmp_path / "two").commit()
    assert "1 commit found nowhere else" in clean.begin().hooks.before(
        "git worktree remove -f ../two"
    )


@pytest.mark.parametrize(
    "command", ["git submodule deinit -f lib", "git submodule deinit -f --all", "rm -rf lib"]
)
def test_a_submodule_is_emptied(clean, tmp_path, command):
    clean.git("clone", ".", tmp_path / "lib")
    clean.git("-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "lib")
    clean.git("commit", "-m", "Add the library")
    work = {"lib/notes.md": NOTES, "lib/.env": ENV}
    said = clean.put(work).begin().sh(command)
    assert "lib/notes.md" in clean.asked
    clean.restore_as_told(said)
    assert {name: clean.text(name) for name in work} == work


def test_work_that_only_the_index_has(clean):
    clean.put({"app/cart.py": NOTES}).git("add", "-A")
    clean.put({"app/cart.py": "ITEMS = []\n"}).begin()
    clean.sh("git checkout -- README.md")
    assert not clean.asked
    clean.sh("git reset --hard")
    assert "«app/cart.py»" in clean.asked
    assert clean.restore("app/cart.py").returncode == 0
    assert clean.text("app/cart.py") == NOTES


def test_what_the_agent_has_staged_and_changed_again_is_its_own(clean):
    clean.begin().write("app/cart.py", NOTES)
    clean.sh("git add -A")
    clean.write("app/cart.py", "ITEMS = [1]\n")
    assert not clean.sh("git reset --hard")
    assert not clean.asked


@pytest.mark.parametrize(("flags", "is_lost"), [("--init", False), ("--init --force", True)])
def test_their_changes_in_a_submodule_that_is_updated(clean, flags, is_lost):
    clean.git("clone", "-q", ".", "../rates")
    clean.git("-c", "protocol.file.allow=always", "submodule", "add", "../rates", "rates")
    clean.git("commit", "-m", "Add the rates")
    clean.put({"rates/README.md": NOTES}).begin()
    said = clean.sh(f"git submodule update {flags}")
    assert ("«rates/README.md»" in clean.asked, bool(said)) == (is_lost, is_lost)
    if is_lost:
        clean.restore_as_told(said)
    assert clean.text("rates/README.md") == NOTES
