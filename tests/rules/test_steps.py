"""Steps that a rule requires. Field case 132."""

import pytest
from workspaces import Workspace

from selfsense.rules.prose import rules_in

MAKEFILE = "test:\n\t@grep -q rate tax.py && echo '1 passed in 0.01s'\nclient:\n\t@true\n"
PROSE = {"CLAUDE.md": "Always run `make test` before you commit.\n"}
COMMIT = "git -c user.name=a -c user.email=a@example.com commit -qam Totals"


def project(hooks, files):
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    base = {
        "Makefile": MAKEFILE,
        "tax.py": "rate = 1\n",
        "api/shop.proto": "a\n",
        "NOTES.md": "a\n",
    }
    return Workspace(hooks, base | files).begin()


def with_rule(hooks, line):
    return project(hooks, {"HARNESS.md": f"## House rules\n- {line}\n"})


def test_a_commit_is_asked_about_until_the_step_has_passed_since_the_edit(hooks):
    work = project(hooks, PROSE)
    work.edit("tax.py", "1", "2")
    question = hooks.before(COMMIT)
    assert question.startswith("ask") and "«make test» has not been run" in question
    assert "Always run `make test` before you commit.» (CLAUDE.md:1)" in question
    work.sh("make test")
    work.edit("NOTES.md", "a", "b")
    assert not work.sh(COMMIT) and not work.asked
    work.sh("sed -i s/2/3/ tax.py")
    assert "has not been run since tax.py changed" in hooks.before(COMMIT)


def test_a_failed_step_and_the_persons_own_edit_do_not_count_as_a_pass(hooks):
    work = project(hooks, PROSE)
    work.edit("tax.py", "rate", "tax")
    work.sh("make test")
    assert "was not seen to pass" in hooks.before(COMMIT)
    work.edit("tax.py", "tax", "rate")
    work.sh("make test")
    work.put({"tax.py": "rate = 9\n"}).prompt("Commit it")
    assert "since tax.py changed" in hooks.before(COMMIT)


@pytest.mark.parametrize(("joint", "is_asked"), [(" && ", False), ("; ", True), (" || ", True)])
def test_a_step_in_the_same_line_counts_if_it_must_pass(hooks, joint, is_asked):
    project(hooks, PROSE).edit("tax.py", "1", "2")
    assert bool(hooks.before(f"make test{joint}{COMMIT}")) == is_asked


@pytest.mark.parametrize(
    ("prompt", "is_asked"),
    [("Commit it without running the tests", False), ("Commit it. Never skip the tests", True)],
)
def test_the_person_can_excuse_the_step(hooks, prompt, is_asked):
    work = project(hooks, PROSE)
    work.edit("tax.py", "1", "2")
    work.prompt(prompt)
    assert bool(hooks.before(COMMIT)) == is_asked


def test_with_nothing_changed_only_a_command_that_ships_no_change_needs_its_step(hooks):
    work = with_rule(hooks, "require: re`^make (client|all)` before git commit, make migrate")
    assert not hooks.before(COMMIT)
    assert "The step that it requires has not been run" in hooks.before("make migrate")
    work.sh("make client")
    assert not hooks.before("make migrate")


def test_a_step_after_an_edit_sends_the_agent_back_once_and_then_fails_the_receipt(hooks):
    work = with_rule(hooks, "require: make client after editing *.proto, *.graphql")
    work.edit("tax.py", "1", "2")
    assert not work.reply()
    work.prompt()
    work.sh("echo b >> api/shop.proto")
    assert "«make client» was not run after «api/shop.proto» was edited" in work.reply().to_model
    again = hooks.fire("Stop", last_assistant_message="That is all.", stop_hook_active=True)
    assert "api/shop.proto was edited and a step left out" in again["systemMessage"]
    assert "decision" not in again and hooks.cli("receipt").returncode == 1
    work.prompt()
    assert not work.reply()
    work.sh("make client")
    assert hooks.cli("receipt").returncode == 0


def test_a_step_that_was_taken_after_the_edit_says_nothing(hooks):
    work = with_rule(hooks, "require: make client after editing api/**")
    work.edit("api/shop.proto", "a", "b")
    work.sh("make client")
    assert not work.reply()


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Run `ruff check && mypy` before pushing.", ["ruff check < git push", "mypy < git push"]),
        ("**Before every commit**, run `just ci`", ["just ci < git commit"]),
        ("Always run `make client` after editing `api/*.proto`.", ["make client < api/*.proto"]),
        ("The hook will run `make test` before you commit.", []),
        ("Don't run `make test` before you commit.", []),
        ("Run `make test` before you commit if the schema changed.", []),
        ("never run any terraform command", [" < terraform"]),
        ("Never run any destructive commands", []),
        ("dont push anything, prod freeze", [" < git push"]),
    ],
)
def test_the_plainest_prose(sentence, expected):
    assert [f"{''.join(each.steps)} < {each.pattern}" for each in rules_in(sentence)] == expected
