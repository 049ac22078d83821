import pytest
from workspaces import NOTES

KEY = "kq8Zr2mVx71LbT0pWc5yNh3e"
COMMIT = "git add -A && git commit -qm Round"
MARKERS = "a = 1\n<<<<<<< HEAD\nb = 2\n=======\nb = 3\n>>>>>>> topic\n"


@pytest.fixture
def pushed(clean):
    clean.hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    clean.git("clone", "--bare", ".", "../remote.git")
    clean.git("remote", "add", "origin", "../remote.git")
    clean.git("push", "-u", "origin", "main")
    return clean


def test_their_draft_in_a_commit_is_shown_and_asked_about_before_a_push(pushed):
    pushed.put({"draft.md": NOTES}).begin().edit("app/tax.py", "0.2", "0.3")
    assert not pushed.sh(COMMIT)
    assert "holds work that the agent did not make, in draft.md" in pushed.reply().to_person
    assert "would publish work that the agent did not make" in pushed.hooks.before("git push")


def test_a_line_that_commits_and_pushes_is_asked_about_before_either(pushed):
    pushed.put({"draft.md": NOTES}).begin().edit("app/tax.py", "0.2", "0.3")
    assert pushed.hooks.before(f"{COMMIT} && git push").startswith("ask")
    assert pushed.hooks.before("git commit -am Round && git push") == ""


@pytest.mark.parametrize("prompt", ["Fix the rate, commit everything", "Fix it. Commit draft.md"])
def test_what_they_asked_to_have_committed_is_left_alone(pushed, prompt):
    pushed.put({"draft.md": NOTES}).begin(prompt).edit("app/tax.py", "0.2", "0.3")
    pushed.sh(f"{COMMIT} && git push")
    assert (pushed.asked, pushed.reply().to_person) == ("", "")


def test_a_value_from_their_env_file_is_named_and_never_printed(pushed):
    pushed.put({".env": f"PAYMENT_KEY={KEY}\n"}).begin().write("app/pay.py", f'K = "{KEY}"\n')
    pushed.sh(COMMIT)
    said = [pushed.reply().to_person, pushed.hooks.before("git push")]
    said.append(pushed.hooks.cli("receipt").stdout)
    assert all("PAYMENT_KEY" in each and KEY not in each for each in said)
    assert said[-1].startswith("FAIL: bad-commit")


def test_conflict_markers_fail_the_gate_until_they_are_taken_out(pushed):
    pushed.begin().write("app/cart.py", MARKERS)
    pushed.sh(COMMIT)
    assert "holds conflict markers, in app/cart.py" in pushed.reply().to_person
    assert pushed.hooks.cli("receipt").returncode == 1
    pushed.prompt()
    pushed.write("app/cart.py", "a = 1\nb = 3\n")
    pushed.sh(COMMIT)
    pushed.reply()
    assert (pushed.hooks.cli("receipt").returncode, pushed.hooks.before("git push")) == (0, "")


def test_markers_that_a_manual_shows_are_left_alone(pushed):
    pushed.begin().write("merging.md", f"Like this:\n```\n{MARKERS}```\n")
    pushed.sh(COMMIT)
    assert not pushed.reply()


def test_rewriting_their_pushed_commit_is_asked_about_and_the_agents_own_is_not(pushed):
    pushed.begin().sh("git commit -q --amend -m Reworded")
    assert "replaces 1 pushed commit" in pushed.hooks.before("git push --force-with-lease")
    pushed.run("git reset -q --hard origin/main")
    pushed.prompt()
    pushed.edit("app/tax.py", "0.2", "0.3")
    pushed.sh(f"{COMMIT} && git push -q")
    pushed.sh("git commit -q --amend -m Reworded")
    assert pushed.hooks.before("git push --force-with-lease") == ""
