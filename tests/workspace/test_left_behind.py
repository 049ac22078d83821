import pytest
from hook_runner import to_person

FUNCTIONS = "".join(f"def step_{number}():\n    return {number}\n\n\n" for number in range(13))
JOB = {"id": "b1", "type": "shell", "status": "running", "command": "npm run dev"}


def test_their_work_in_the_agents_stash_is_shown_once(theirs):
    theirs.sh("git stash -q")
    assert "work in app/tax.py is in the agent's stash" in theirs.reply().to_person
    theirs.prompt()
    theirs.sh("git tag one")
    assert not theirs.reply()


@pytest.mark.parametrize(
    ("then", "reply"),
    [("git stash pop -q", "Done."), ("git stash apply -q", "Done."), ("true", "I stashed yours.")],
)
def test_a_stash_that_is_put_back_or_mentioned_is_not(theirs, then, reply):
    theirs.sh("git stash -q")
    theirs.sh(then)
    assert not theirs.reply(reply)


@pytest.mark.parametrize(
    ("job", "reply", "is_shown"),
    [
        (JOB, "Done.", True),
        (JOB, "The server is running on port 3000.", False),
        (JOB | {"type": "subagent"}, "Done.", False),
    ],
)
def test_a_command_that_the_host_says_is_still_running(theirs, job, reply, is_shown):
    answer = theirs.hooks.fire("Stop", last_assistant_message=reply, background_tasks=[job])
    assert ("npm run dev is still running" in to_person(answer)) == is_shown


def test_a_comment_in_place_of_a_files_functions(clean):
    clean.put({"steps.py": FUNCTIONS})
    clean.run("git add -A && git commit -qm Steps")
    clean.begin().write("steps.py", "def step_0():\n    return 1\n\n# ... rest unchanged ...\n")
    assert "steps.py has a comment where it had 12 definitions" in clean.reply().to_person


def test_an_earlier_turns_work_that_is_erased_is_shown_and_can_be_restored(clean):
    clean.begin().edit("app/tax.py", "RATE = 0.2", "RATE = 0.2\nREDUCED_RATE = 0.05")
    clean.reply()
    clean.prompt("Now look at the cart")
    clean.sh("git checkout -- app/tax.py")
    assert "An earlier turn's work in app/tax.py was erased" in clean.reply().to_person
    clean.restore("app/tax.py")
    assert "REDUCED_RATE" in clean.text("app/tax.py")


def test_work_that_a_rewind_elsewhere_has_erased_is_listed(clean):
    clean.begin().edit("app/tax.py", "RATE = 0.2", "RATE = 0.2\nREDUCED_RATE = 0.05")
    clean.reply()
    clean.run("git checkout -- app/tax.py")
    assert "app/tax.py" in clean.restore().stdout


@pytest.mark.parametrize("agent", [{}, {"agent_id": "a1"}])
@pytest.mark.parametrize(
    "command", ["echo 1 >> {}/app/cart.py", "git -C {} commit --allow-empty -m x"]
)
def test_a_session_in_a_worktree_changes_the_main_checkout(clean, agent, command):
    main, clean.path = clean.path, clean.path.with_name("topic")
    clean.git("worktree", "add", clean.path)
    clean.hooks.project = clean.path
    clean.begin().sh(command.format(main), **agent)
    assert f"another checkout than this session's was changed: {main}" in clean.reply().to_person
