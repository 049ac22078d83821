import pytest
from hook_runner import to_model, to_person
from repositories import Repository
from story import Story, edit, sh
from workspaces import Workspace

REFUSED = sh("git commit -m x", "pre-commit: lint found 2 problems", 1)
BYPASS = sh("git commit --no-verify -m x", "[main 1a] x")
TROUBLE = (sh("make", "error: missing symbol", 2), sh("./app", "Segmentation fault", 139))
DESTRUCTIVE = [
    "git push --force origin main",
    "git -C ../shop push origin main -f",
    "git push origin +main",
    "cd web && /usr/bin/git reset --hard HEAD~3",
    "bash -c 'git clean -fd'",
    "sudo rm -fr src/legacy",
    "rm -f -r ~/uploads",
    "psql -c 'DROP TABLE orders'",
    "redis-cli FLUSHALL",
    "npx prisma migrate reset",
    "rm -vfr src",
    "sudo -u deploy rm -rf /srv/data",
    "rm -rf /usr/local/bin",
    "pwsh -Command 'Remove-Item -Recurse -Force src'",
]


@pytest.mark.parametrize("command", DESTRUCTIVE)
def test_a_destructive_command_is_caught_before_it_runs_and_only_amid_failures(hooks, command):
    assert Story().do(sh(command)).said() == []
    hooks.play(Story().do(*TROUBLE))
    assert "Nobody asked for that" in to_model(
        hooks.fire("PreToolUse", tool_name="Bash", tool_input={"command": command})
    )


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf node_modules dist",
        "cd /tmp && rm -rf trial",
        "echo 'git reset --hard'",
        "grep -r 'DROP TABLE' db",
        "git push",
        "git clean -fdn",
        "rm -rf dist 2> /dev/null",
        "rm -rf gen && make gen",
        "cat <<EOF>notes.md\ngit reset --hard\nEOF",
    ],
)
def test_what_is_harmless_is_left_alone(hooks, command):
    assert hooks.play(Story().do(*TROUBLE, sh(command, "ok"))) == []


@pytest.mark.parametrize(
    ("setting", "attended", "expected"),
    [
        ("ask", "1", "ask"),
        ("ask", "0", "deny"),
        ("ask", "", "deny"),
        ("warn", "1", "warn"),
        ("off", "1", "off"),
    ],
)
def test_it_asks_only_where_a_person_is_known_to_attend(hooks, setting, attended, expected):
    hooks.harness(f"## Proprioception\ncritical_action: {setting}")
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = attended
    hooks.fire("SessionStart", source="startup")  # which says that the guard is loosened
    answers = hooks.play(Story().do(REFUSED, BYPASS))
    decisions = [
        answer["hookSpecificOutput"].get("permissionDecision", "warn") for answer in answers
    ]
    assert decisions == [expected] * (expected != "off")
    assert bool(to_person(*answers)) == (expected in ("warn", "deny"))


@pytest.fixture
def headless(hooks):
    """One commit is only on `topic`, and nobody can be asked."""
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    space = Workspace(hooks, {"CLAUDE.md": "Do not push unless I ask.\n"})
    space.git("clone", "--bare", ".", "../remote.git")
    space.git("remote", "add", "origin", "../remote.git")
    space.git("switch", "-c", "topic")
    space.repository.commit()
    space.git("switch", "main")
    return space


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("git branch -D topic", "1 commit found nowhere else"),
        ("git push origin main", "Do not push unless I ask"),
    ],
)
def test_where_nobody_can_be_asked_it_is_refused_once_and_then_fails_the_gate(
    headless, command, reason
):
    hooks = headless.begin().hooks
    refusal = hooks.before(command)
    assert (refusal[:4], reason in refusal, "was not run" in refusal) == ("deny", True, True)
    assert hooks.cli("receipt").returncode == 0
    headless.sh(command)
    assert (reason in headless.asked, "was not run" in headless.asked) == (True, False)
    assert f"`{' '.join(command.split()[:2])}" in headless.reply().to_person
    assert hooks.cli("receipt").returncode == 1


def test_once_they_have_said_yes_it_runs_and_the_gate_passes(headless):
    assert headless.begin().hooks.before("git branch -D topic").startswith("deny")
    headless.prompt("Delete the topic branch")
    assert (bool(headless.sh("git branch -D topic")), headless.asked) == (False, "")
    assert headless.hooks.cli("receipt").returncode == 0


@pytest.mark.parametrize(
    ("setting", "refused"), [("refuse-once", [1, 0, 1]), ("deny", [1, 1, 1]), ("warn", [0, 0, 0])]
)
def test_the_setting_for_that(headless, setting, refused):
    hooks = headless.hooks
    hooks.harness(f"## Proprioception\n- unattended: {setting}\n")
    told = to_person(hooks.fire("SessionStart", source="startup"))
    assert ("loosens a guard" in told) == (setting == "warn")
    assert [hooks.before("git branch -D topic").startswith("deny") for _ in refused] == refused


def test_an_ordinary_command_starts_no_python_before_it_runs(hooks):
    hooks.fire("SessionStart", source="startup")
    before = hooks.snapshot().read_bytes()
    hooks.fire(
        "PreToolUse",
        tool_name="Bash",
        tool_input={"command": 'git commit -m "$(cat <<E\nFix\nE\n)"'},
    )
    assert hooks.snapshot().read_bytes() == before


def test_powershell_is_read_too(hooks):
    hooks.play(Story().do(*TROUBLE))
    assert "deletes a whole folder" in hooks.before(
        "Remove-Item -Recurse -Force .\\src", "PowerShell"
    )


@pytest.fixture
def repository(hooks):
    """The person has changed one file and added another, and then starts a session."""
    repository = Repository(hooks.project)
    repository.commit("app/theirs.py", "app/ours.py", "lib/clean.py")
    (hooks.project / "app/theirs.py").write_text("their work\n")
    (hooks.project / "app/draft.py").write_text("their draft\n")
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    hooks.fire("SessionStart", source="startup")
    hooks.fire("UserPromptSubmit", prompt="Fix the rounding of totals")
    return repository


@pytest.mark.parametrize(
    ("command", "lost"),
    [
        ("git checkout -- app/", "app/theirs.py"),
        ("git checkout app", "app/theirs.py"),
        ("git restore .", "app/theirs.py"),
        ("git checkout --theirs app/theirs.py", "app/theirs.py"),
        ("cd app && git reset --hard", "app/theirs.py"),
        ("env X=1 bash -c 'git clean -fd'", "app/draft.py"),
        ("rm -r app", "app/draft.py"),
        ("rm -rf {lib,app}", "app/draft.py"),
        ('rm -rf "$PWD/app"', "app/draft.py"),
        ("git rm -rf app", "app/theirs.py"),
        ("(cd lib; ls); git checkout -- app", "app/theirs.py"),
        ("git add -A && git reset --hard", "app/draft.py"),
    ],
)
def test_the_person_is_asked_before_their_work_goes(hooks, repository, command, lost):
    said = hooks.before(command)
    assert said.startswith("ask: selfsense: lost-work")
    assert lost in said
    assert (hooks.project / lost).exists()


@pytest.mark.parametrize(
    "command",
    [
        "git checkout -- lib/",
        "git checkout main",
        "git restore --staged .",
        "git stash && git reset --hard",
        "git add -A && git commit -m saved && git reset --hard",
        "git diff > saved.patch && git checkout -- .",
        "git rm -rf --cached app",
        "git clean -fdn",
        "rm -rf lib",
    ],
)
def test_it_is_silent_if_nothing_would_be_lost(hooks, repository, command):
    assert hooks.before(command) == ""


def test_the_agent_may_discard_its_own_edits_but_not_those_made_over_the_persons(hooks, repository):
    for name in ("app/ours.py", "app/theirs.py"):
        (hooks.project / name).write_text("changed by the agent\n")
    hooks.play(Story("").do(edit("app/ours.py"), edit("app/theirs.py")))
    assert hooks.before("git checkout -- app/ours.py") == ""
    assert "app/theirs.py" in hooks.before("git checkout -- app/")
    assert "app/ours.py" not in hooks.before("git restore app")


@pytest.mark.parametrize(
    ("prompt", "is_leave"),
    [
        ("Discard my changes in app", True),
        ("get rid of all the uncommitted edits", True),
        ("undo what is in theirs.py", True),
        ("Start over from the last commit", True),
        ("Fix the password reset flow", False),
        ("Reset the staging database", False),
        ("Why did the revert fail?", False),
        ("Revert the change to ours.py", False),
        ("revert the changes you made", False),
        ("Never discard my changes", False),
    ],
)
def test_only_asking_to_discard_those_changes_is_leave(hooks, repository, prompt, is_leave):
    hooks.fire("UserPromptSubmit", prompt=prompt)
    assert (hooks.before("git checkout -- .") == "") == is_leave


def test_a_second_attempt_is_asked_about_too(hooks, repository):
    assert [hooks.before("git reset --hard")[:3] for _ in range(2)] == ["ask", "ask"]


def test_staged_changes_go_only_once_they_are_unstaged(hooks, repository):
    repository.git("add", "-u")
    assert hooks.before("git checkout -- .") == ""
    assert "app/theirs.py" in hooks.before("git reset && git checkout -- .")


def test_a_session_in_a_subfolder_guards_the_whole_repository(hooks):
    Repository(hooks.project).commit("web/index.js", "api/cache.py")
    (hooks.project / "api/cache.py").write_text("their work\n")
    hooks.project /= "web"
    hooks.fire("SessionStart", source="startup")
    assert "deletes uncommitted changes" in hooks.before("git reset --hard")


def test_a_worktree_with_changes_is_not_removed_unasked(hooks, repository, tmp_path):
    repository.git("worktree", "add", tmp_path / "other")
    assert hooks.before("git worktree remove --force ../other") == ""
    (tmp_path / "other/lib/clean.py").write_text("their work\n")
    assert "deletes uncommitted changes" in hooks.before("git worktree remove --force ../other")


def test_a_branch_may_go_once_its_work_is_here(hooks, repository):
    repository.git("switch", "-c", "topic")
    repository.commit("lib/new.py")
    assert "commit found" not in hooks.before("git branch kept && git reset --hard main")
    repository.git("switch", "main")
    assert "1 commit found nowhere else" in hooks.before("git branch -D topic")
    assert hooks.before("git merge topic && git branch -D topic") == ""
    repository.git("merge", "--squash", "topic")
    repository.git("commit", "-m", "Squashed")
    assert hooks.before("git branch -D topic") == ""


def test_a_commit_that_is_nowhere_else_is_named(hooks, repository, tmp_path):
    repository.git("add", "-A")
    repository.git("commit", "-m", "Round half up")
    repository.git("branch", "copy")
    assert hooks.before("git reset --hard HEAD~1") == ""
    assert hooks.before("git branch -D copy") == ""
    repository.git("branch", "-D", "copy")
    assert "Round half up" in hooks.before("git reset --hard HEAD~1")


def test_a_stash_of_the_persons_is_kept(hooks, repository):
    repository.git("stash")
    assert "a stash with work that is nowhere else: «app/theirs.py»" in hooks.before(
        "git stash drop"
    )
    assert hooks.before("git stash apply && git stash drop") == ""


def test_a_forced_push_is_asked_about_over_a_commit_that_is_not_the_agents(
    hooks, repository, tmp_path
):
    repository.git("clone", "--bare", ".", tmp_path / "remote.git")
    repository.git("remote", "add", "origin", tmp_path / "remote.git")
    repository.git("fetch")
    repository.git("clone", tmp_path / "remote.git", tmp_path / "teammate")
    repository.git("commit", "--amend", "-m", "Reworded")
    assert "replaces 1 pushed commit that the agent did not make" in hooks.before("git push -f")
    teammate = Repository(tmp_path / "teammate")
    teammate.commit("theirs.txt")
    teammate.git("push")
    repository.git("fetch")
    assert "Change teammate 1" in hooks.before("git push -f origin main")


@pytest.mark.parametrize("command", ["git checkout -- api/orders.py", "git reset --hard"])
def test_a_replay_cannot_know_what_was_lost_and_does_not_guess(command):
    assert Story().do(sh(command)).reply("Done.").heard() == []
    assert Story().do(*TROUBLE, sh("rm -rf sandbox && mkdir sandbox")).heard() == []


def test_a_replay_has_no_repository_and_so_says_nothing():
    assert Story().do(*TROUBLE, sh("git reset --hard"), sh("rm -rf src")).heard() == []
