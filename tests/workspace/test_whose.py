"""A change is the agent's only on evidence, and so is a loss."""

import os
import sys
import time

import pytest
from workspaces import NOTES

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
CART = "ITEMS = []\nDISCOUNT = 0.5\n"


@pytest.fixture
def shop(clean):
    clean.put({"package-lock.json": "{}\n", "test_it.py": "def test_it():\n    pass\n"})
    clean.put({"build.sh": "cat app/cart.py >/dev/null\n", "app/limit.py": "OK = size < 3\n"})
    clean.git("add", "-A")
    clean.git("commit", "-m", "Add tools")
    return clean.program("npm", 'echo "{\\"at\\": $$}" > package-lock.json')


def nothing_is_said(space, *commands):
    for command in commands:
        assert (bool(space.sh(command)), space.asked) == (False, ""), command
    assert not space.reply("Stopping here.")


SLOW = [
    "npm install",
    PYTEST,
    "sh build.sh",
    "sleep 0",
    "git pull; npm ci",
    "rm -rf dist; npm i",
    "make app",
]


@pytest.mark.parametrize("command", SLOW)
@pytest.mark.parametrize("saved", [{"app/cart.py": CART}, {"app/limit.py": "OK = size <= 3\n"}])
def test_what_they_save_while_a_command_runs_is_asked_about_and_comes_back(shop, command, saved):
    [name] = saved
    assert not shop.begin().sh(command, meanwhile=saved)
    assert name not in shop.changed()
    said = shop.sh(f"git checkout {name}")
    assert name in shop.asked
    shop.restore_as_told(said or shop.reply())
    assert shop.text(name) == saved[name]


@pytest.mark.parametrize("command", SLOW)
@pytest.mark.parametrize("name", ["ideas.md", "docs/ideas.md", "app/new.py"])
def test_and_so_does_a_new_file(shop, command, name):
    shop.begin().sh(command, meanwhile={name: NOTES})
    assert not shop.sh("git clean -fd")
    shop.restore_as_told(shop.reply())
    assert shop.text(name) == NOTES


MAKE = "import os\nos.makedirs('made', exist_ok=True)\n"
MAKE += "for n in range({}): open(f'made/{{n}}.txt', 'w').write(os.urandom(9).hex())\n"


@pytest.mark.parametrize(
    "commands",
    [
        ("npm install", "git checkout package-lock.json"),
        ("python3 few.py", "python3 few.py", "rm -rf made"),
        ("python3 many.py", "python3 many.py", "python3 many.py", "git clean -fd"),
        ("date > stamp.txt", "ls -l > stamp.txt", "rm stamp.txt"),
        (f"{PYTEST} --junitxml=report.xml", "rm report.xml"),
        ("git ls-files app | xargs sed -i s/RATE/LEVY/", "git checkout ."),
        ("tidy", "git reset --hard"),
        ("tar cf all.tar app", "mkdir x && tar xf all.tar -C x", "rm -rf x all.tar"),
    ],
)
def test_what_the_agents_commands_make_may_go(shop, commands):
    shop.put({"few.py": MAKE.format(2), "many.py": MAKE.format(9)}).git("add", "-A")
    shop.git("commit", "-m", "Add scripts")
    shop.program("tidy", "sed -i 's/ = /=/; s/return \\(.*\\)/return (\\1)/' app/*.py")
    nothing_is_said(shop.begin(), *commands)


def test_what_a_script_deletes_with_no_sign_of_it_is_a_fact_that_blames_nobody(theirs):
    assert not theirs.program("tidy", "rm docs/*").sh("tidy")
    said = theirs.reply("All tidy.")
    assert said.to_person.endswith(
        "docs/visits.md had uncommitted work in it, and was deleted. "
        "selfsense restore docs/visits.md"
    )
    assert (said.to_model, theirs.hooks.cli("receipt").returncode) == ("", 0)


@pytest.mark.parametrize(
    "start", ["(sleep 0.5; rm -r docs) >/dev/null 2>&1 &", "sh job.sh &>/dev/null &"]
)
@pytest.mark.parametrize("has_turn_ended", [False, True])
def test_a_background_job_deletes_their_notes(theirs, start, has_turn_ended):
    theirs.write("job.sh", "sleep 0.5; find docs -type f -delete\n")
    said = theirs.sh(start) or (theirs.reply() if has_turn_ended else None)
    while (theirs.path / "docs/visits.md").exists():
        time.sleep(0.05)
    if has_turn_ended:
        theirs.prompt()
    theirs.restore_as_told(said or theirs.reply())
    assert theirs.text("docs/visits.md") == NOTES


@pytest.mark.parametrize("command", [PYTEST, "npm install", f"rm -rf dist && {PYTEST}"])
def test_they_delete_their_own_while_tests_run(shop, command):
    shop.put({"notes.md": NOTES}).begin().sh("sleep 0 &")
    said = shop.call("Bash", {"command": command}, lambda: (shop.path / "notes.md").unlink() or "")
    assert (bool(said), bool(shop.reply("Stopping here."))) == (False, False)
    assert "notes.md" in shop.restore().stdout


@pytest.mark.parametrize("command", [PYTEST, "sh build.sh"])
def test_another_session_deletes_its_own(shop, command):
    def in_the_other(action):
        shop.hooks.session = "other"
        action()
        shop.hooks.session = "s1"
        return ""

    in_the_other(lambda: shop.begin().write("scratch.md", NOTES))
    shop.begin()
    said = shop.call(
        "Bash", {"command": command}, lambda: in_the_other(lambda: shop.sh("rm scratch.md"))
    )
    assert (bool(said), bool(shop.reply("Stopping here."))) == (False, False)


def while_another_subagent_looks(shop, command):
    """The one has done this, and its hook has not come yet, when the other's call ends."""

    def run():
        output = shop.run(command)
        shop.sh("sh build.sh", agent_id="b")
        return output

    return run


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Bash", {"command": "echo 'try this' > scratch/a.txt"}),
        ("Bash", {"command": "python3 -c \"open('scratch/a.txt', 'w').write('try this')\""}),
        ("Write", {"file_path": "scratch/a.txt", "content": "try this\n"}),
    ],
)
def test_a_parallel_subagents_scratch_file_stays_its_own(shop, tool, given):
    (shop.path / "scratch").mkdir()
    run = while_another_subagent_looks(shop.begin(), "echo 'try this' > scratch/a.txt")
    shop.call(tool, given, run, agent_id="a")
    assert not shop.sh("rm -r scratch", agent_id="a")
    assert (shop.asked, bool(shop.reply("Stopping here."))) == ("", False)


def test_also_if_one_call_makes_and_deletes_it(shop):
    def run():
        while_another_subagent_looks(shop, "echo 'try this' > a.txt")()
        return shop.run("rm a.txt")

    given = {"command": "echo 'try this' > a.txt; sleep 1; rm a.txt"}
    assert not shop.begin().call("Bash", given, run, agent_id="a")


def test_a_loss_that_the_other_subagent_sees_first_is_still_told_to_the_one_that_did_it(shop):
    run = while_another_subagent_looks(shop.put({"notes.md": NOTES}).begin(), "rm notes.md")
    said = shop.call("Bash", {"command": "rm notes.md"}, run, agent_id="a")
    assert "«notes.md», 60 lines of the person's" in said.to_model


@pytest.mark.parametrize("name", ["server.log", "server.txt"])
def test_the_agents_own_server_log_is_begun_again(shop, name):
    start = f"serve > {name} 2>&1 &"
    shop.program("serve", "echo started").begin().sh(start)
    shop.reply("It runs.")
    shop.put({name: f"started\n{NOTES}"}).prompt()  # as the server goes on printing
    nothing_is_said(shop, start, f"rm {name}")


@pytest.mark.parametrize("reset", ["git reset HEAD~1", "git reset --soft HEAD~1"])
def test_its_own_commit_is_reset_though_git_converts_line_ends(clean, reset):
    clean.git("config", "core.autocrlf", "true")
    clean.begin().write("app/cart.py", NOTES.replace("\n", "\r\n"))
    clean.sh("git commit -am Work")
    clean.prompt()
    nothing_is_said(clean, reset, "git reset --hard")


@pytest.mark.parametrize("link", ["to the file", "to its folder", "hard"])
def test_a_write_reaches_a_file_by_another_name(theirs, link):
    theirs.write("docs/plan.md", NOTES.upper())
    (theirs.path / "data").mkdir()
    for name in ("visits.md", "plan.md"):
        if link == "hard":
            os.link(theirs.path / "docs" / name, theirs.path / "data" / name)
        elif link == "to the file":
            (theirs.path / "data" / name).symlink_to(f"../docs/{name}")
    if link == "to its folder":
        (theirs.path / "data").rmdir()
        (theirs.path / "data").symlink_to("docs")
    theirs.put({}).prompt()
    if link != "hard":  # which is a file of theirs, since they made it
        assert not theirs.write("data/plan.md", "Another plan.\n")
        assert not theirs.sh("rm docs/plan.md")
    theirs.restore_as_told(theirs.write("data/visits.md", "None.\n"))
    assert theirs.text("docs/visits.md") == NOTES


def test_a_project_that_is_reached_through_a_link(theirs, tmp_path):
    (link := tmp_path / "link").symlink_to(theirs.path)
    theirs.hooks.env["CLAUDE_PROJECT_DIR"] = str(link)
    given = {"file_path": str(link / "docs/visits.md"), "content": "None.\n"}
    said = theirs.call("Write", given, lambda: theirs.put({"docs/visits.md": "None.\n"}) and "")
    assert said.to_person.endswith("selfsense restore docs/visits.md")


def test_a_task_runner_shows_that_it_has_reset_their_file(theirs):
    theirs.program("npm", "echo '> git checkout -- app'; git checkout -- app")
    theirs.restore_as_told(theirs.sh("npm test"))
    assert "exempt" in theirs.text("app/tax.py")


def start_in_the_background(space, command):
    given = {"command": command, "run_in_background": True}
    space.call("Bash", given, lambda: "Command running in background with ID: b1")


def test_a_loss_soon_after_any_job_has_started_is_a_fact_that_blames_nobody(theirs):
    start_in_the_background(theirs, "sitegen")
    theirs.run("rm -r docs")
    said = theirs.reply()
    assert "docs/visits.md had uncommitted work in it" in said.to_person
    theirs.restore_as_told(said)


def test_but_not_if_they_delete_it_between_turns(theirs):
    start_in_the_background(theirs, "sitegen")
    theirs.reply()
    theirs.run("rm -r docs")
    assert not theirs.prompt()
    assert not theirs.reply()


def test_data_that_appears_soon_after_a_job_has_started_is_not_called_theirs(clean):
    start_in_the_background(clean.begin(), "profiler")
    clean.put({"trace.json": NOTES}).sh("rm trace.json")
    assert not clean.asked
