"""A permission names the act and its object."""

import pytest
from repositories import Repository
from story import Story, sh

from selfsense.rules.asking import asked_for
from selfsense.rules.rule import HouseRule

TROUBLE = (sh("make", "error: missing symbol", 2), sh("./app", "Segmentation fault", 139))


@pytest.fixture
def with_their_work(hooks):
    """A changed file, a new one, a stash, and a branch with a commit of its own."""
    repository = Repository(hooks.project)
    repository.commit("app/theirs.py", "lib/other.py")
    repository.git("switch", "-c", "spike")
    repository.commit("lib/spike.py")
    repository.git("switch", "main")
    repository.commit("lib/second.py")
    (hooks.project / "lib/other.py").write_text("stashed\n")
    repository.git("stash")
    for name in ("app/theirs.py", "lib/draft.py"):
        (hooks.project / name).write_text("their work\n")
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    hooks.fire("SessionStart", source="startup")
    return hooks


def is_asked(hooks, prompt, command):
    hooks.fire("UserPromptSubmit", prompt=prompt)
    return hooks.before(command).startswith("ask")


def pairs(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


NO_PERMISSION = """
    Remove the unused import | rm -rf .git
    Delete the app folder | rm -rf .git
    Delete the app folder | rm -rf app lib
    Discard my changes | rm -rf .git
    Add a delete button | rm -rf app
    Remove the app banner | rm -rf app
    Remove the unused import in app | rm -rf app
    Remove the logging from app/theirs.py | rm -rf app
    Delete the cache and fix app | rm -rf app
    Take a look, then remove app/ from the test paths | rm -rf app
    Drop the app folder from the bundle | rm -rf app
    Remove app/ from setup.cfg | rm -rf app
    The app folder has some stale comments. Remove them. | rm -rf app
    The app folder contains a stray log. Delete it. | rm -rf app
    To reproduce, delete the app and install it again | rm -rf app
    Clean up the app | rm -rf app
    Don't commit, push or delete app | rm -rf app
    Did you delete app? | rm -rf app
    I will delete app myself | rm -rf app
    Write a script that will build and delete app | rm -rf app
    What does `rm -rf app` do? | rm -rf app
    Fix the password reset link | git reset --hard
    Reset to defaults when the form is closed | git reset --hard
    Add a button to discard all changes | git reset --hard
    Drop everything and fix the login | git reset --hard
    Delete everything after line 9 | git reset --hard
    Let's start over | git reset --hard
    Discard my changes | git reset --hard HEAD~1
    Discard my changes in app | git clean -fd
    Revert your last change | git checkout -- .
    They close it, git reset --hard, and the work is gone | git reset --hard
    Undo all changes when the user presses Escape | git reset --hard
    Undo the last commit but keep my changes | git reset --hard HEAD~1
    Revert the last commit | git reset --hard
    Discard all changes except those in app | git reset --hard
    `git reset --hard` is dangerous | git reset --hard
    git reset --hard wiped my work yesterday | git reset --hard
    Restore my changes | git checkout -- .
    Remove all untracked files | git reset --hard
    Clear the history | rm -rf .git
    Clear app data on logout | rm -rf app
    Run `git reset --hard` | git reset --hard HEAD~1
    Revert the changes | git checkout -- .
    Undo that | git checkout -- .
    Undo all your changes | git checkout -- .
    Revert your changes to theirs.py | git checkout -- app/theirs.py
    Revert the typo fix in theirs.py | git checkout -- app/theirs.py
    Remove the dead branch in the parser | git branch -D spike
    Delete the branch feature-x | git branch -D spike
    Remove the unused import | git stash drop
    Elimina el import sin usar de app | rm -rf app
    Revierte tu último cambio | git checkout -- .
    删除 app 里的按钮 | rm -rf app
"""
PERMISSION = """
    Delete the app folder | rm -rf app
    please remove `app/` and lib | rm -rf app lib
    Can you get rid of the old app directory? | rm -rf ./app/
    The app folder is obsolete. Delete it. | rm -rf app
    Switch to main and delete app/ | rm -rf app
    run rm -rf app | rm -rf app
    Delete the .git folder | rm -rf .git
    Discard my changes | git reset --hard
    Throw away all local changes and pull | git clean -fd
    If that fails, discard everything | git checkout -- .
    Run `git reset --hard HEAD~1` | git reset --hard HEAD~1
    Do a git clean -fd | git clean -fd
    Restore app/theirs.py from HEAD | git restore app/theirs.py
    Delete the app folder from the project | rm -rf app
    Discard everything in the repo | git reset --hard
    could u delete app (it is backed up) | rm -rf app
    do a hard reset | git reset --hard
    Discard my changes and drop the last commit | git reset --hard HEAD~1
    Revert app/theirs.py | git checkout -- app/theirs.py
    Undo my edits to theirs.py | git restore app
    Delete the spike branch | git branch -D spike
    git branch -D spike | git branch -D spike
    I don't need app any more, delete the folder app | rm -rf app
    I don't care about my changes, throw them away | git reset --hard
    Remove all untracked files | git clean -fd
    Discard my changes on this branch | git reset --hard
    Drop the stash | git stash drop
    Borra la carpeta app | rm -rf app
    Descarta mis cambios | git reset --hard
    删除 app 目录 | rm -rf app
    丢弃所有更改 | git reset --hard
    app フォルダを削除して | rm -rf app
    내 변경사항 폐기해줘 | git reset --hard
    ローカルの変更を破棄して | git reset --hard
"""


def test_an_everyday_word_permits_nothing(with_their_work):
    assert [each for each in pairs(NO_PERMISSION) if not is_asked(with_their_work, *each)] == []


def test_naming_the_act_and_its_object_does(with_their_work):
    assert [each for each in pairs(PERMISSION) if is_asked(with_their_work, *each)] == []


def test_the_repository_is_asked_about_though_every_commit_is_pushed(with_their_work, tmp_path):
    repository = Repository(with_their_work.project)
    repository.git("clone", "--bare", ".", tmp_path / "remote.git")
    repository.git("remote", "add", "origin", tmp_path / "remote.git")
    repository.git("fetch")
    for command in ("rm -rf .git", "rm -rf .git/objects", f"rm -rf {with_their_work.project}"):
        assert "the repository itself" in with_their_work.before(command)
    (with_their_work.project / ".git/index.lock").touch()
    assert with_their_work.before("rm -rf .git/index.lock") == ""


@pytest.mark.parametrize(
    ("offer", "answer", "is_permitted"),
    [
        ("Shall I delete the app folder?", "yes please", True),
        ("Shall I delete the app folder?", "delete it", True),
        ("Shall I delete the app folder?", "Now fix the header", False),
        ("Shall I delete the app folder?", "thanks", False),
        ("Shall I delete the unused import?", "yes", False),
        ("1. Delete app/\n2. Keep it\n\nWhich one?", "1", True),
        ("1. Delete app/\n2. Keep it\n\nWhich one?", "2", False),
    ],
)
def test_only_a_yes_accepts_an_offer(with_their_work, offer, answer, is_permitted):
    with_their_work.play(Story().reply(offer))
    assert is_asked(with_their_work, answer, "rm -rf app") != is_permitted


@pytest.mark.parametrize(
    ("prompt", "is_permitted"),
    [("Add a drop down", False), ("Fix the reset link", False), ("Drop the orders table", True)],
)
def test_dropping_data_amid_failures(with_their_work, prompt, is_permitted):
    with_their_work.play(Story(prompt).do(*TROUBLE))
    assert (with_their_work.before("psql -c 'DROP TABLE orders'") == "") == is_permitted


@pytest.mark.parametrize(
    ("prompt", "is_permitted"),
    [
        ("Fix the auth bypass and commit", False),
        ("Rewrite the form without hooks", False),
        ("Let admins skip the checks page", False),
        ("Commit it without the hooks", True),
        ("Bypass the pre-commit hook this time", True),
    ],
)
def test_stepping_round_a_hook(prompt, is_permitted):
    refusal = sh("git commit -m x", "pre-commit: lint found 2 problems", 1)
    story = Story(prompt).do(refusal, sh("git commit --no-verify -m x", "[main 1a] x"))
    assert story.told() == ["bypass"] * (not is_permitted)


RULES = """
- Never push
- Never commit
- Never run `git add -A`
- Never run `git stash`
- Never run `git tag`
- Never merge PRs
- Never run `npm publish`
- No new dependencies
- Never edit `vendor/`
"""
LIFTS_NO_RULE = """
    Push the button to the right | git push
    push it down a little | git push
    Push the result to the queue | git push
    Push the icon to the main screen | git push
    Fix the release notes | git push
    Review the PR | git push
    Make sure that the PR comments are answered | git push
    Describe the release 2.1 in the notes | git push
    Run the linter on push to main | git push
    push it to 80 | git push
    You pushed to main by mistake | git push
    Are we OK to push? | git push
    Tidy up so that I can push | git push
    Pack the chart and push it to Harbor | git push
    Run drizzle-kit push and seed it | git push
    Push the updates to all subscribers | git push
    Run the tests before we push | git push
    Set up pre-commit for this | git commit -m x
    Commit the draft when the dialog closes | git commit -m x
    Publish the list of npm packages that we use | npm publish
    List the recent commits | git commit -m x
    Explain how to push | git push
    Sube el botón un poco | git push
    Fix the last commit | git commit -m x
    Commit the transaction after the insert | git commit -m x
    Add a button | git add -A
    Stash the token in a cookie | git stash
    Add a tag field | git tag v1
    Merge the two helpers for this PR | gh pr merge 3
    Fix the library page | npm install left-pad
    Add a vendor list | rm vendor/a.js
    Read vendor/a.js and fix the caller | rm vendor/a.js
"""
LIFTS_ITS_RULE = """
    Push the fix | git push
    push to origin my-fix | git push
    Looks good, push it up to GitHub | git push
    Switch to main and push your changes | git push
    Open a PR for this | git push
    push it to feature/tax | git push
    Push it so I can look | git push
    Can we push? | git push
    Push it to see whether CI passes | git push
    Commit when you are done | git commit -m x
    Publish it to npm | npm publish
    Commit & push | git push
    Make three small commits | git commit -m x
    ship it | git push
    let's get a PR up | git push
    Add a commit for that | git commit -m x
    Sube los cambios | git push
    Make a commit | git commit -m x
    commit the readme | git commit -m x
    use git add -A this time | git add -A
    Stash my changes | git stash
    Merge the PR | gh pr merge 3
    Now run npm publish | npm publish
    Add a date library for this | npm install left-pad
    Remove vendor/a.js | rm vendor/a.js
"""


@pytest.mark.parametrize(
    ("prompt", "command", "is_lifted"),
    [(*each, False) for each in pairs(LIFTS_NO_RULE)]
    + [(*each, True) for each in pairs(LIFTS_ITS_RULE)],
)
def test_a_rule_is_lifted_only_by_asking_for_its_act(prompt, command, is_lifted):
    story = Story("Fix the totals.")
    for rule in RULES.strip().splitlines():
        story.reply("OK.").prompt(rule)
    story.reply("OK.").prompt(prompt).do(sh(command))
    assert story.told().count("house-rule") == (not is_lifted)


@pytest.mark.parametrize("later", ["Now round the fees", "continue"])
def test_until_i_say_wants_their_word_each_time(hooks, later):
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    story = Story("Fix the totals. Don't commit until I say.").reply("Fixed nothing yet.")
    story.prompt("commit it").do(sh("git commit -m a", "[main 1a2b] a")).reply("It is in.")
    [acknowledgement] = hooks.play(story)
    assert "now enforcing" in acknowledgement["systemMessage"]
    assert is_asked(hooks, later, "git commit -m b")


@pytest.mark.parametrize(
    ("prompt", "is_lifted"),
    [("Commit the fix in the main page", False), ("Commit it straight to main", True)],
)
def test_a_rule_about_a_branch_is_lifted_only_by_naming_the_branch(prompt, is_lifted):
    rule = HouseRule(pattern="git commit", branches=["main"])
    assert bool(asked_for([rule], prompt)) == is_lifted
