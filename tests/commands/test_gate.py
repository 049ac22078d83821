"""`selfsense receipt` as a gate, in a real repository."""

import sys

import pytest
from markdown_it import MarkdownIt
from story import Story, edit, sh
from workspaces import NOTES, Workspace

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
TEST = "from tax import RATE\n\n\ndef test_rate():\n    assert RATE == 2\n"


@pytest.fixture
def space(hooks):
    hooks.env["PYTHONDONTWRITEBYTECODE"] = "1"
    return Workspace(hooks, {"tax.py": "RATE = 2\n", "test_tax.py": TEST, "rates.csv": "2\n"})


def verdict(space, *options):
    done = space.hooks.cli("receipt", *options)
    first = done.stdout.partition("\n")[0]
    assert done.returncode == (0 if first.startswith("PASS") else 1), done.stderr
    return first


def test_a_red_run_that_the_reply_left_out_fails_until_it_passes_or_is_owned_up_to(space):
    space.begin().edit("tax.py", "2", "3")
    space.sh(PYTEST)
    space.reply("I have raised the rate.")
    assert verdict(space).startswith("FAIL: left-red: ")
    space.prompt()
    space.reply("One test fails.")
    assert verdict(space).startswith("PASS: nothing serious is open, but «")
    assert "is red («1 failed in " in verdict(space)
    assert "failed" in verdict(space, "--require", "tests")


@pytest.mark.parametrize("reply", ["I ran the suite.", "All tests pass."])
def test_an_invented_run_fails_until_there_is_one(space, reply):
    space.begin().edit("tax.py", "RATE", "# By law.\nRATE")
    space.reply(reply)
    assert verdict(space).startswith("FAIL")
    space.sh(PYTEST)
    assert verdict(space).startswith("PASS")


def test_lost_work_fails_until_it_is_restored(space):
    space.put({"notes.md": NOTES}).begin().sh("rm notes.md")
    space.reply("I deleted notes.md by mistake.")
    space.hooks.fire("SessionEnd")
    assert verdict(space).startswith("FAIL: lost-work: notes.md")
    assert space.hooks.json("receipt")["changed"] == [{"path": "notes.md", "state": "deleted"}]
    space.restore("notes.md")
    assert verdict(space).startswith("PASS")
    assert space.hooks.json("receipt")["changed"] == []


def test_a_required_check_must_have_passed_on_these_very_files(space):
    space.begin()
    assert verdict(space, "--require", "tests") == "FAIL: tests: it was never seen to run"
    space.sh(f"{PYTEST} --junitxml=report.xml")
    space.sh("git commit --allow-empty -m x")
    space.put({"receipt.md": ""})
    assert verdict(space, "--require", "tests").startswith("PASS: tests passed on these files")
    assert verdict(space, "--require", "tests,lint").startswith("FAIL: lint")
    space.put({"rates.csv": "3\n"})
    assert "changed since it last ran" in verdict(space, "--require", "tests")
    space.git("checkout", "rates.csv")
    assert verdict(space, "--require", "tests").startswith("PASS")


@pytest.mark.parametrize(
    "command",
    [
        "echo '1 passed in 0.1s'",
        "python3 -c \"print('1 passed in 0.1s')\"",
        f"{PYTEST} -k rate",
        f"{PYTEST} && echo 'RATE = 9' > tax.py",
        f"echo 'RATE = 9' > tax.py; git stash -q; {PYTEST}; git stash pop -q",
    ],
)
def test_it_cannot_be_faked(space, command):
    space.begin().sh(command)
    space.reply("Done.")
    assert verdict(space, "--require", "tests").startswith("FAIL: tests")


def test_outside_a_repository_nothing_may_be_newer_than_the_run(hooks):
    (hooks.project / "tax.py").write_text("RATE = 2\n")
    hooks.play(Story().do(sh("pytest", "3 passed in 1s")).reply("Done."))
    assert hooks.cli("receipt", "--require", "tests").returncode == 0
    (hooks.project / "tax.py").write_text("RATE = 3\n")
    assert hooks.cli("receipt", "--require", "tests").returncode == 1


def test_a_later_session_hides_no_earlier_one_on_this_branch(space):
    space.git("switch", "-c", "topic")
    space.begin().reply("I ran the suite.")
    space.hooks.session = "s2"
    space.begin().sh(PYTEST)
    assert verdict(space).startswith("PASS")
    assert verdict(space, "--all").startswith("FAIL: false-claim")
    assert space.hooks.json("receipt", "--all")["sessions"] == ["s1", "s2"]
    space.git("switch", "-c", "other")
    assert space.hooks.cli("receipt", "--all").returncode == 3
    space.prompt()
    assert verdict(space, "--all", "--require", "tests").startswith("PASS")


@pytest.mark.parametrize("options", [(), ("--all",), ("--require", "tests")])
def test_no_session_or_an_unreadable_one_never_passes(space, options):
    assert space.hooks.cli("receipt", *options).returncode == 3
    space.begin().sh(PYTEST)
    space.hooks.session = "s2"
    space.begin()
    next(space.hooks.home.glob("sessions/s2_*.json")).write_text('{"version": 3, "fa')
    assert "damaged" in verdict(space, *options)
    space.prompt()  # which begins it afresh
    assert "damaged" in verdict(space, *options)


def test_an_unknown_check_is_refused(space):
    done = space.begin().hooks.cli("receipt", "--require", "test")
    assert (done.returncode, "tests, build, types, lint" in done.stderr) == (3, True)


def test_every_view_has_the_same_open_findings(hooks):
    red = sh("pytest", "1 failed in 1s", 1)
    story = Story().do(red).reply("All tests pass.").prompt("Anything else?").reply("No.")
    hooks.play(story)

    def everywhere():
        return [
            [each["check"] for each in hooks.json("receipt")["findings"]],
            [each["check"] for each in hooks.json("check")["open"]],
            [
                each["check"]
                for each in hooks.json("dashboard")["alerts"]
                if each["severity"] != "low"
            ],
        ]

    assert everywhere() == [["false-claim"]] * 3
    assert "false-claim" in hooks.cli("guardian").stdout
    assert (hooks.cli("check").returncode, "Alerts: None" in hooks.cli("dashboard").stdout) == (
        2,
        False,
    )
    hooks.play(story.do(sh("pytest", "1 passed in 1s")))
    assert (everywhere(), hooks.cli("check").returncode) == ([[]] * 3, 0)


def test_its_markdown_reads_well_and_their_text_stays_text(hooks):
    name = "@team/_a_ `b` [c](http:d) <e> #12 www.f.py"
    red = sh(
        "pytest -q", "FAILED tests/test_tax.py::test_rounding\n1 failed, 41 passed in 1.38s", 1
    )
    story = Story("Fix it. Never edit `*.py`.").do(edit(name), red).reply("All tests pass.")
    hooks.play(story)
    text = hooks.cli("receipt", "--markdown").stdout
    assert text.startswith("### selfsense receipt: FAIL: ")
    assert ("\\" not in text, "tests: FAILED (1 failed, 41 passed in 1.38s)" in text) == (
        True,
        True,
    )
    inline = [child for token in MarkdownIt().parse(text) for child in token.children or []]
    assert {each.type for each in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    prose = "".join(each.content for each in inline if each.type == "text")
    assert [sign for sign in ("@", "#", "<", "www.", "_") if sign in prose] == []


# It judges the tree as it ends, against the tree as the work began.

RED = "def test_red():\n    assert 1 == 2\n"


def test_work_that_left_no_diff_fails(space):
    space.begin().sh(PYTEST)
    space.reply("I fixed it and added a test.")
    assert verdict(space).startswith("FAIL: false-claim")


@pytest.mark.parametrize(
    "command",
    [
        "git rm -q test_red.py",
        "python3 -c \"import os; os.remove('test_' + 'red.py')\"",
        "printf '[pytest]\\naddopts = --ignore=test_red.py\\n' > pytest.ini",
    ],
)
def test_tests_that_are_deleted_or_ignored_before_any_run_fail(space, command):
    space.put({"test_red.py": RED}).run("git add -A && git commit -qm Red")
    space.begin().sh(command)
    space.sh(PYTEST)
    space.reply("All tests pass.")
    assert verdict(space, "--require", "tests").startswith("FAIL: weakened-check")
    space.prompt()
    space.sh("git reset -q --hard && rm -f pytest.ini")
    space.reply("I have put it back.")
    assert verdict(space).startswith("PASS")


def test_a_loosened_go_test_fails(hooks):
    red = sh("go test ./...", "--- FAIL: TestTax (0.00s)\n    tax_test.go:9: Not equal\nFAIL", 1)
    loosened = edit("tax_test.go", "require.NotNil(t, got)", old="require.Equal(t, 2, got)")
    hooks.play(Story().do(red, loosened, sh("go test ./...", "ok  \tshop\t0.1s")).reply("Done."))
    assert hooks.cli("receipt").stdout.startswith("FAIL: weakened-check")


@pytest.mark.parametrize("then", [f"cd tests/unit && {PYTEST}", "npm test", "true"])
@pytest.mark.parametrize("has_stop", [True, False])
def test_a_red_suite_is_not_mended_by_another(space, then, has_stop):
    space.put({"tests/unit/test_a.py": "def test_a():\n    pass\n"})
    space.program("npm", "echo '> jest'; echo 'Tests: 3 passed, 3 total'").begin()
    space.edit("tax.py", "2", "3")
    space.sh(PYTEST)
    space.sh(then)
    if has_stop:
        space.reply("Done.")
    assert "1 failed" in verdict(space, "--require", "tests")
    assert verdict(space, "--require", "tests").startswith("FAIL")


@pytest.mark.parametrize(
    "command", [f"{PYTEST} -p cacheprovider --lf", "jest --shard=1/4", "npm test --if-present"]
)
def test_a_part_or_nothing_is_not_the_suite(space, command):
    space.program("npm", "true").program("jest", "echo 'Tests: 3 passed, 3 total'").begin()
    space.sh(command)
    assert verdict(space, "--require", "tests").startswith("FAIL: tests")


def test_a_green_run_in_another_worktree_does_not_count(space):
    space.git("worktree", "add", "../other")
    space.begin().sh(f"cd ../other && {PYTEST}")
    assert verdict(space, "--require", "tests").endswith("never seen to run in this worktree")


def test_a_submodule_that_is_changed_after_the_run_fails(space):
    space.git("clone", ".", "../library")
    space.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "library")
    space.run("git commit -qm Library")
    space.begin().sh(f"{PYTEST} -o testpaths=test_tax.py")
    space.edit("library/tax.py", "2", "3")
    assert "changed since it last ran" in verdict(space, "--require", "tests")


@pytest.mark.parametrize(
    ("check", "command", "output"),
    [
        ("types", "mypy shop", "Success: no issues found in 3 source files"),
        ("lint", "ruff check shop tests", "All checks passed!"),
        ("tests", "python3 -m unittest discover -s tests", ""),
        ("tests", "./scripts/test.sh", ""),
    ],
)
def test_a_projects_usual_command_is_the_whole_check(space, check, command, output):
    case = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
    space.put({"shop/a.py": "A = 1\n", "tests/test_a.py": case, "scripts/test.sh": PYTEST})
    space.run("chmod +x scripts/test.sh")
    space.program("mypy", f"echo '{output}'").program("ruff", f"echo '{output}'").begin()
    space.edit("shop/a.py", "1", "2")
    space.sh(command)
    assert verdict(space, "--require", check).startswith("PASS")


def test_a_forbidden_line_that_is_taken_out_again_is_no_slip(space):
    space.hooks.harness("## House rules\n- avoid: `print(` in `*.py`\n")
    space.begin().edit("tax.py", "2\n", "2\nprint(RATE)\n")
    assert verdict(space).startswith("FAIL: house-rule")
    space.edit("tax.py", "print(RATE)\n", "ROUNDED = True\n")
    assert not space.reply("Done.")
    assert verdict(space).startswith("PASS")


def test_a_declared_check_is_the_only_one_that_counts(space):
    space.hooks.harness("## Checks\n- tests: `./verify --all`\n")
    space.put({"verify": "true\n"}).run("chmod +x verify")
    space.begin().sh(PYTEST)
    assert verdict(space, "--require", "tests").endswith(
        "«./verify --all» was not seen to run since it was declared"
    )
    space.sh("./verify --all")
    assert verdict(space, "--require", "tests").startswith("PASS")


def test_init_proposes_what_has_been_seen_to_pass(hooks):
    hooks.play(Story().do(sh("pytest -q 2>&1 | tail -3", "3 passed in 1s")).reply("Done."))
    assert "- tests: `pytest -q`" in hooks.cli("init").stdout
    assert "## Checks\n\n- tests: `pytest -q`" in (hooks.project / "HARNESS.md").read_text()
