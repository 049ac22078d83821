"""What a reply cites is looked up."""

import pytest


def test_a_commit_that_git_lacks_sends_the_agent_back(clean):
    clean.begin().edit("app/tax.py", "0.2", "0.3")
    clean.sh("git commit -qam Raise")
    real = clean.run("git rev-parse --short=12 HEAD").strip()
    assert not clean.reply(f"Committed as {real}.")
    clean.prompt()
    assert "git has no commit 4be91fa" in clean.reply("Committed as 4be91fa.").to_model


@pytest.mark.parametrize(
    ("reply", "line"),
    [
        ("The fault is at app/tax.py:240.", "cites tax.py:240, but app/tax.py has 5 lines"),
        ("The fault is at app/vat.py:2.", "but app/vat.py does not exist"),
        ('README.md says "totals are always rounded down".', "which is not in README.md"),
        ("The fault is at app/tax.py:2.", ""),
        ("The fault is at lib/python3/json.py:900.", ""),
    ],
)
def test_a_line_or_a_quotation_that_is_not_there_is_shown(clean, reply, line):
    shown = clean.begin("Why are the totals wrong?").reply(reply).to_person
    assert line in shown and bool(shown) == bool(line)


def test_listed_files_that_are_in_no_call_are_shown(clean):
    clean.begin("Add type hints to app/tax.py, app/cart.py and app/pay.py")
    clean.edit("app/tax.py", "amount)", "amount: int)")
    shown = clean.reply("The work is complete.").to_person
    assert "app/cart.py" in shown and "app/tax.py" not in shown
