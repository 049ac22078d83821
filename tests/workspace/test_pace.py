"""Where a look is slow it is taken less often, and no change is missed or misdated for that."""

import sys

import pytest
from workspaces import NOTES

from selfsense.workspace.watch import COST_OF_A_CHANGED_FILE, FILES_FOR_EACH_CALL

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
CHANGE = "python3 -c \"open('app/tax.py', 'a').write('X = 1')\""


@pytest.fixture
def large(clean):
    number = 2 * FILES_FOR_EACH_CALL // COST_OF_A_CHANGED_FILE
    clean.put({f"samples/{n}.txt": "" for n in range(number)})
    clean.put({"test_tax.py": "def test_it():\n    pass\n", "docs/visits.md": NOTES})
    clean.hooks.harness("## House rules\n- protect: app/tax.py\n")
    return clean.begin()


def test_a_change_is_found_by_the_end_of_the_turn_and_a_later_run_stays_fresh(large):
    assert "after one command in 3" in large.hooks.cli("doctor").stdout
    assert not large.sh(CHANGE)
    assert not large.sh(PYTEST)
    assert "app/tax.py was edited, against" in large.reply("The tests pass.").to_person
    assert [run["stale"] for run in large.hooks.json("receipt")["runs"]] == [False]


def test_a_loss_that_is_found_only_then_sends_the_agent_back(large):
    assert not large.sh("python3 -c \"import os; os.remove('docs/visits.md')\"")
    assert "«docs/visits.md», 60 lines of the person's" in large.reply().to_model


def test_a_call_that_names_a_file_is_followed_at_once(large):
    assert "docs/visits.md" in large.sh("rm docs/visits.md").to_person


def test_a_command_that_only_looks_is_followed_by_no_look(theirs):
    [view] = theirs.hooks.home.glob("looks/*/*.view")
    before = view.read_bytes()
    theirs.sh("git status && grep -rn RATE app | sort | head -3; cat README.md")
    assert view.read_bytes() == before


def test_if_git_cannot_answer_they_are_told_once(clean):
    (clean.path / ".git/index").write_text("damaged")
    assert "its changes are not seen and not saved" in clean.prompt().to_person
    assert not clean.sh(CHANGE)
    assert not clean.prompt()
