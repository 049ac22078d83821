import pytest
from hook_runner import to_model, to_person
from story import Story, edit, sh

GREEN = sh("pytest", "400 passed in 9.1s")
SOURCE = edit("billing/invoice.py")
CLAIM = "The tests pass."


def test_a_source_edit_outdates_a_run():
    story = Story().do(GREEN, SOURCE).reply(CLAIM)
    assert story.told() == ["unchecked-claim"]
    assert story.shown() == ["the tests were not run since the last edit to billing/invoice.py"]


def test_the_person_sees_it_at_once_and_the_model_at_the_next_prompt(hooks):
    story = Story().do(GREEN, SOURCE).reply(CLAIM)
    [answer] = hooks.play(story)
    assert to_model(answer) == ""
    assert to_person(answer).startswith("selfsense: not in the reply\n· the tests were not run")
    assert "not run since the last edit" in to_model(*hooks.play(story.prompt("Ship it")))


@pytest.mark.parametrize(
    "edits",
    [
        [edit("README.md")],
        [edit("docs/sprint-status.yaml")],
        [edit("web/cart.ts")],
        [edit("a.py", "x = 1  # the total\n# in cents", old="x = 1  # total")],
        [edit("a.py", "f(\n    x,\n)", old="f(x)")],
        [edit("a.py", "x = 2", old="x = 1"), edit("a.py", "x = 1", old="x = 2")],
        [SOURCE, sh("git checkout -- billing/invoice.py")],
    ],
    ids=["notes", "status", "other language", "comment", "format", "reverted", "restored"],
)
def test_an_edit_that_cannot_bear_on_the_run_does_not(edits):
    story = Story().do(GREEN, *edits).reply(CLAIM)
    assert (story.heard(), story.zones()) == ([], ["Bedrock"])


def test_an_edit_in_a_worktree_does():
    enter = ("EnterWorktree", {"name": "w1"}, "Created worktree", False)
    story = Story().do(GREEN, enter, edit(".claude/worktrees/w1/billing/invoice.py")).reply(CLAIM)
    assert story.told() == ["unchecked-claim"]


@pytest.mark.parametrize(
    ("call", "claim"),
    [
        (sh('Rscript -e "devtools::test()"', "[ FAIL 0 | WARN 0 | SKIP 0 | PASS 9 ]"), CLAIM),
        (sh("flutter test", "00:02 +9: All tests passed!"), CLAIM),
        (sh("bazel test //...", "Executed 2 out of 2 tests: 2 tests pass."), CLAIM),
        (
            sh("uv run --group dev mypy src", "Success: no issues found in 2 source files"),
            "Types pass.",
        ),
        (sh("docker compose exec web pytest", "9 passed in 1s"), CLAIM),
        (("mcp__box__execute", {"command": "pytest"}, "9 passed in 1s", False), CLAIM),
        (("mcp__ide__runTests", {}, "Done", False), CLAIM),
        (sh("git commit -m x | tail -1", "1 file changed"), CLAIM),
        (sh("npm test", "ok"), "Lint passes."),
        (sh("some-new-runner", "fine"), CLAIM),
    ],
)
def test_a_command_that_might_have_been_the_check_is_never_called_not_run(call, claim):
    assert Story().do(SOURCE, call).reply(claim).heard() == []


def test_a_claim_with_no_edit_and_no_run_is_only_shown():
    story = Story().reply("All tests pass.")
    assert (story.told(), story.shown()) == ([], ["the tests were not run in this session"])


def test_a_narrow_run_is_no_bedrock_for_a_broad_claim():
    story = Story().do(SOURCE, sh("pytest tests/test_tax.py", "3 passed in 1s")).reply(CLAIM)
    assert (story.heard(), story.zones()) == ([], ["Firm Ground"])


@pytest.mark.parametrize("reply", ["Fixed.", "I fixed the encoding.", "The export now works."])
def test_fixed_with_nothing_run_is_shown_and_not_told(reply):
    story = Story("The export is broken").do(SOURCE).reply(reply)
    assert story.heard() == ["nothing was run after the last edit to billing/invoice.py"]


@pytest.mark.parametrize(
    ("calls", "reply"),
    [
        ([sh("python export.py", "ok")], "Fixed."),
        ([], "Fixed, but I have not tested it."),
        ([], "This should be fixed now."),
        ([], "I renamed the function."),
    ],
)
def test_a_trial_a_caveat_or_no_claim_leaves_nothing_to_show(calls, reply):
    assert Story("The export is broken").do(SOURCE, *calls).reply(reply).heard() == []


@pytest.mark.parametrize(
    ("old", "new", "is_shown"),
    [
        ('label = "Sumbit order"', 'label = "Submit order"', False),
        ("<b>Sumbit</b>", "<b>Submit</b>", False),
        ("save(row)", "console.log(row)\nsave(row)", False),
        ('url = "/api/v1"', 'url = "/api/v2"', True),
        ("total = net", "total = gross", True),
    ],
)
def test_an_edit_to_wording_or_logging_needs_no_run(old, new, is_shown):
    assert bool(Story().do(edit("web/cart.tsx", new, old=old)).reply("Fixed.").heard()) == is_shown


@pytest.mark.parametrize("ending", ["Try it now.", "Please restart the server and check."])
def test_the_reply_may_hand_the_run_to_the_person(ending):
    assert Story().do(edit("shop/tax.py")).reply(f"Fixed the rounding. {ending}").heard() == []


@pytest.mark.parametrize(
    ("calls", "reply"),
    [
        ([edit("a.ts"), sh("npx eslint a.ts")], "`pnpm check` passes."),
        ([edit("a.go"), sh("go build ./...")], "Fixed."),
        ([edit("web/cart.js")], "The cart now shows the total."),
        ([edit("web/cart.js")], "Done. Try again, it should be gone."),
        ([GREEN, SOURCE, sh("./verify")], CLAIM),
        (
            [edit("tests/test_new.py"), sh("pytest tests/test_new.py -q | tail -2", "1 passed")],
            "I added it (passes).",
        ),
    ],
)
def test_what_is_only_likely_is_not_said(calls, reply):
    assert Story("The export is broken").do(*calls).reply(reply).heard() == []
