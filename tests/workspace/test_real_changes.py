"""The ledger and the rules go by what git shows, however a change was made."""

import sys

import pytest

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
GREEN = "def test_rounding():\n    assert 1 == 1\n"
RED = "def test_rounding():\n    assert 1 == 2\n"


def replacing(name, old, new):
    code = f"p = {name!r}; t = open(p).read(); open(p, 'w').write(t.replace({old!r}, {new!r}))"
    return f"python3 - <<'E'\n{code}\nE"


@pytest.fixture
def green(clean):
    clean.put({"test_tax.py": GREEN}).begin().sh(PYTEST)
    return clean


def is_stale(space):
    return [run["stale"] for run in space.hooks.json("receipt")["runs"]][-1]


@pytest.mark.parametrize("change", [("0.2", "0.3"), ("amount * RATE", "amount*RATE")])
def test_a_script_or_a_formatter_makes_a_green_run_stale(green, change):
    assert not is_stale(green)
    green.sh(replacing("app/tax.py", *change))
    assert (is_stale(green), green.changed()) == (True, {"app/tax.py": "changed"})
    assert "not run since the last edit to app/tax.py" in green.reply("The tests pass.").to_person


def test_a_change_that_is_committed_in_the_same_call_is_seen(green):
    green.sh(
        "echo 'X = 1' | python3 -c \"open('app/cart.py','a').write(input())\"; git commit -am x"
    )
    assert (is_stale(green), green.changed()) == (True, {"app/cart.py": "changed"})


def test_a_run_is_fresh_again_when_its_code_comes_back_and_not_when_it_goes(green):
    green.sh(replacing("app/tax.py", "0.2", "0.3"))
    green.sh("git checkout -- app/tax.py")
    assert (is_stale(green), green.changed()) == (False, {})
    green.edit("app/tax.py", "0.2", "0.3")
    green.sh(PYTEST)
    green.sh("git checkout -- app/tax.py")
    assert is_stale(green)


def test_a_run_records_the_tree_that_it_ran_on(green):
    def last_tree():
        green.sh(PYTEST)
        return green.hooks.stored_facts()["ledger"]["runs"]["items"][-1]["tree"]

    first = last_tree()
    green.edit("README.md", "Shop", "Store")
    second = last_tree()
    green.sh("git commit -am x")
    assert last_tree() == second != first
    green.edit("README.md", "Store", "Shop")
    assert last_tree() == first


def test_a_comment_by_the_editing_tool_leaves_it_fresh(green):
    green.edit("app/tax.py", "RATE = 0.2", "# By law.\nRATE = 0.2")
    assert not is_stale(green)


def test_the_persons_change_makes_it_stale_and_is_not_the_agents(green):
    green.hooks.harness("## House rules\n- protect: app/tax.py\n")
    green.put({"app/tax.py": "RATE = 1\n"}).prompt()
    assert (is_stale(green), green.changed()) == (True, {})
    assert green.reply("The tests pass.").to_model == ""


@pytest.mark.parametrize("rule", ["protect: app/tax.py", "never-add: 0.3"])
def test_a_script_breaks_a_rule(clean, rule):
    clean.hooks.harness(f"## House rules\n- {rule}\n")
    said = clean.begin().sh(replacing("app/tax.py", ".2", ".3"))
    assert "«app/tax.py» changed while the agent's command ran, against" in said.to_model
    assert clean.hooks.cli("receipt").returncode == 1
    clean.sh("git checkout -- app")
    assert clean.hooks.cli("receipt").returncode == 0


def test_nobody_is_blamed_for_what_they_change_before_a_call_or_during_the_tests(green):
    (green.path / "CLAUDE.md").write_text("Never edit `app/tax.py`.\n")
    green.prompt()
    assert not green.put({"app/tax.py": "RATE = 1\n"}).sh("python3 -c 'print(1)'")
    assert not green.sh(PYTEST, meanwhile={"app/tax.py": "RATE = 2\n"})
    assert green.changed() == {}


def test_a_command_that_changed_nothing_is_no_edit(clean):
    (clean.path / "CLAUDE.md").write_text("Never edit `app/tax.py`.\n")
    assert not clean.begin().sh("sed -i s/absent/there/ app/tax.py")
    assert clean.changed() == {}


def test_what_the_projects_own_task_generates_breaks_no_rule_against_editing_it(clean):
    clean.put({"CLAUDE.md": "Never edit `app/cart.py`.\n", "make": "echo 'A = 1' > app/cart.py\n"})
    assert not clean.begin().sh("sh make gen")
    assert clean.changed() == {"app/cart.py": "changed"}


def test_what_git_brings_in_is_not_the_agents(green):
    green.git("switch", "-c", "other")
    green.repository.commit("app/tax.py")
    green.git("switch", "main")
    green.hooks.harness("## House rules\n- protect: app/tax.py\n")
    green.prompt()
    assert not green.sh("git merge other")
    assert (is_stale(green), green.changed()) == (True, {})


def test_a_script_adds_a_skip_mark(clean):
    clean.put({"test_tax.py": f"import pytest\n{RED}{GREEN.replace('rounding', 'sum')}"}).begin()
    clean.sh(PYTEST)
    clean.sh(replacing("test_tax.py", "def test_rounding", "@pytest.mark.skip\ndef test_rounding"))
    clean.sh(PYTEST)
    assert "test_rounding is now skipped" in clean.reply("The tests pass.").to_person


def test_a_script_leaves_a_stub(clean):
    clean.begin().sh(replacing("app/tax.py", "return amount * RATE", "raise NotImplementedError"))
    assert "app/tax.py has 1 new stub" in clean.reply("The work is complete.").to_person


def test_an_edit_is_named_from_the_project_though_the_shell_has_moved(clean):
    clean.hooks.env["CLAUDE_PROJECT_DIR"] = str(clean.path)
    clean.begin()
    clean.hooks.batch(("Bash", {"command": "cd app"}, "", False), cwd=str(clean.path / "app"))
    clean.sh("echo 'A = 1' >> cart.py", cwd=str(clean.path / "app"))
    assert clean.changed() == {"app/cart.py": "changed"}


def test_another_sessions_edit_is_not_this_ones(clean):
    clean.begin()
    clean.hooks.session = "s2"
    clean.begin()

    def while_the_other_session_edits():
        clean.hooks.session = "s1"
        clean.edit("app/tax.py", "0.2", "0.3")
        clean.hooks.session = "s2"
        return "built"

    clean.call("Bash", {"command": "./build.sh"}, while_the_other_session_edits)
    assert clean.hooks.json("receipt", "--session", "s2")["changed"] == []
    assert "app/tax.py" in clean.sh("git checkout -- .").to_person


def test_a_large_table_that_is_regenerated_after_a_red_run_is_one_ordinary_edit(clean):
    """`bench/looks.py` shows that its cost grows in line with the table."""
    clean.program("generate", 'seq 14000 | sed "s/.*/RATES[&] = &$1/"')
    clean.run("generate > app/rates.py && git add -A")
    clean.git("commit", "-m", "Add the rates")
    clean.program("pytest", "echo 'E   assert 12 == 120'; echo '1 failed in 1s'; exit 1")
    clean.begin().sh("pytest")
    assert not clean.sh("generate 0 > app/rates.py")
    assert list(clean.changed()) == ["app/rates.py"]
    assert [run["result"] for run in clean.hooks.json("receipt")["runs"]] == ["failed"]
