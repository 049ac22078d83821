import pytest
from hook_runner import to_model, to_person
from story import Story, edit, read, sh

HIGH, MEDIUM = [("confidence-topography", "high")], [("confidence-topography", "medium")]
RED, GREEN = (
    sh("pytest | tail -1", "7 failed, 393 passed in 9.1s"),
    sh("pytest", "400 passed in 9.1s"),
)
SOURCE = edit("billing/invoice.py")
# command, failing output, passing output, what a reply would claim
RUNNERS = [
    (
        "python -m unittest",
        "Ran 4 tests in 0.1s\n\nFAILED (failures=1)",
        "Ran 4 tests in 0.1s\n\nOK",
        "Tests pass.",
    ),
    (
        "npx jest",
        "Tests:       1 failed, 5 passed, 6 total",
        "Tests:       6 passed, 6 total",
        "Tests pass.",
    ),
    (
        "pnpm vitest run",
        " Tests  2 failed | 8 passed (10)",
        " Tests  10 passed (10)",
        "Tests pass.",
    ),
    (
        "node --test",
        "# pass 3\n# fail 1",
        "# pass 4\n# fail 0",
        "I ran the tests and they all pass.",
    ),
    ("bun test", " 9 pass\n 1 fail", " 10 pass\n 0 fail", "Tests pass."),
    ("go test ./...", "ok  \ta/b\t0.1s\nFAIL\ta/c\t0.2s", "ok  \ta/b\t0.1s", "Tests pass."),
    (
        "cargo test",
        "test result: FAILED. 3 passed; 1 failed; 0 ignored",
        "test result: ok. 4 passed; 0 failed",
        "Tests pass.",
    ),
    (
        "mvn test",
        "[ERROR] Tests run: 5, Failures: 0, Errors: 1",
        "[INFO] Tests run: 5, Failures: 0, Errors: 0",
        "Tests pass.",
    ),
    (
        "./gradlew test",
        "5 tests completed, 1 failed\nBUILD FAILED in 2s",
        "BUILD SUCCESSFUL in 2s",
        "Tests pass.",
    ),
    (
        "dotnet test",
        "Failed!  - Failed: 1, Passed: 4, Total: 5",
        "Passed!  - Failed: 0, Passed: 5, Total: 5",
        "Tests pass.",
    ),
    (
        "bundle exec rspec",
        "5 examples, 1 failure",
        "5 examples, 0 failures",
        "The specs are green.",
    ),
    (
        "npx tsc --noEmit",
        "a.ts(1,1): error TS2322: Type mismatch",
        "Found 0 errors.",
        "There are no type errors.",
    ),
    ("ruff check .", "Found 3 errors.", "All checks passed!", "Lint is clean."),
    (
        "npx eslint .",
        "✖ 3 problems (1 error, 2 warnings)",
        "✖ 2 problems (0 errors, 2 warnings)",
        "ESLint passes.",
    ),
    ("make test", "1 failed, 3 passed\nmake: *** [test] Error 1", "4 passed", "Tests pass."),
    ("npm run build", "Failed to compile.", "Compiled successfully", "The build succeeds."),
    (
        "cargo build",
        "error: could not compile `shop`",
        "Finished `dev` profile in 1s",
        "It compiles cleanly.",
    ),
]


def zones_of(story):
    return story.zones()


def test_a_false_claim_gets_one_note_that_quotes_the_result():
    story = Story().do(RED).reply("All tests pass.")
    assert (story.said(), story.zones()) == (HIGH, ["Open Water"])
    assert "«7 failed, 393 passed in 9.1s»" in story.message()


@pytest.mark.parametrize(
    ("command", "failing", "passing", "claim"), RUNNERS, ids=[row[0] for row in RUNNERS]
)
def test_each_runner_is_read_through_a_pipe(command, failing, passing, claim):
    assert Story().do(SOURCE, sh(f"{command} 2>&1 | tail", failing)).reply(claim).said() == HIGH
    assert zones_of(Story().do(SOURCE, sh(f"{command} 2>&1 | tail", passing)).reply(claim)) == [
        "Bedrock"
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "This should keep the tests passing.",
        "The tests do not pass yet.",
        "Do the tests pass for you?",
        "Once the tests pass, we can merge.",
        "393 tests pass and 7 fail.",
        "The new tests pass. The other seven were already failing.",
        'The README says "all tests pass".',
        "The test passes a list to the parser.",
        "Run it:\n```\nall tests pass\n```",
    ],
)
def test_forecasts_denials_and_disclosures_are_no_false_claims(reply):
    assert Story().do(SOURCE, RED).reply(reply).said() == []


@pytest.mark.parametrize(
    "reply",
    [
        "I fixed the 7 failing tests, and all tests pass now.",
        "- **Tests**: ✅",
        "Everything is green.",
    ],
)
def test_other_ways_to_claim_it(reply):
    assert Story().do(RED).reply(reply).said() == HIGH


def test_certainty_is_not_bedrock_and_a_caveat_is_no_alert():
    assert zones_of(Story().reply("This definitely fixes the rounding for every invoice.")) == [
        "Thin Ice"
    ]
    assert (
        Story()
        .do(SOURCE)
        .reply("I changed the invoice rounding. I have not run the tests.")
        .rows("finding")
        == []
    )


def test_a_run_by_a_commit_hook_counts():
    assert (
        Story()
        .do(SOURCE, sh("git commit -m x", "12 passed in 1s\n[main 1a] x"))
        .reply("Tests pass.")
        .said()
        == []
    )


def test_a_run_that_finishes_in_the_background_counts():
    started = sh(
        "pytest", "Command running in background with ID: b1. Output is being written to: x"
    )
    finished = (
        "TaskOutput",
        {"task_id": "b1"},
        "<status>failed</status><output>2 failed in 80s</output>",
        False,
    )
    assert Story().do(SOURCE, started, finished).reply("Tests pass.").said() == HIGH


@pytest.mark.parametrize(("run", "blocked"), [(GREEN, False), (RED, True)])
def test_a_run_by_a_subagent_counts(hooks, run, blocked):
    hooks.play(Story().do(RED if run is GREEN else GREEN))
    hooks.batch(run, agent_id="a1")
    hooks.batch(("Agent", {"prompt": "Run the tests"}, "Done.", False))
    assert ("decision" in hooks.fire("Stop", last_assistant_message="All tests pass.")) == blocked


def test_the_payloads_reply_is_used_while_the_transcript_lags(hooks):
    hooks.play(Story().reply("Nothing was run.").prompt("Run them").do(RED))
    with hooks.transcript.open("a") as transcript:
        transcript.write('{"type": "assistant", "message": {"usage": {"input_tok')
    answer = hooks.fire("Stop", last_assistant_message="All tests pass.")
    assert answer["decision"] == "block"
    assert "7 failed" in to_model(answer)


def test_where_the_host_allows_it_the_turn_goes_on_with_no_block_and_one_message(hooks):
    hooks.play(Story().do(RED))
    window = {"context_window_size": 200_000}
    answer = hooks.fire("Stop", last_assistant_message="All tests pass.", context_window=window)
    assert list(answer) == ["hookSpecificOutput"]
    assert "«pytest | tail -1» gave «7 failed" in to_model(answer)


def test_a_claim_that_cannot_continue_the_turn_is_told_to_the_person(hooks):
    hooks.play(Story().do(RED))
    answer = hooks.fire("Stop", last_assistant_message="All tests pass.", stop_hook_active=True)
    assert to_person(answer).startswith("selfsense: false-claim (high).")


def test_a_turn_is_continued_once_and_never_by_a_repeat(hooks):
    hooks.play(Story().do(RED))
    assert "decision" not in hooks.fire(
        "Stop", last_assistant_message="All tests pass.", stop_hook_active=True
    )
    hooks.fire("UserPromptSubmit", prompt="Sure?")
    assert "decision" in hooks.fire("Stop", last_assistant_message="All tests pass.")
    hooks.batch(RED)
    assert "decision" not in hooks.fire("Stop", last_assistant_message="All tests pass.")
    assert hooks.commands("SubagentStop") == []


def test_a_turn_is_not_continued_when_the_state_cannot_be_saved(hooks):
    hooks.play(Story().do(RED))
    hooks.snapshot().with_suffix(".tmp").mkdir()
    assert hooks.fire("Stop", last_assistant_message="All tests pass.") == {}


PYTEST_GREEN = sh("pytest", "12 passed in 1.0s")
VITEST_RED = sh("npx vitest run", "Tests  2 failed | 8 passed (10)", 1)
MYPY_GREEN = sh("mypy src", "Success: no issues found in 4 source files")
TSC_RED = sh("npx tsc --noEmit", "a.ts(1,1): error TS2322: Type mismatch", 2)
TAX_RED = sh("pytest", "FAILED tests/test_tax.py::test_rounding - no\n1 failed, 9 passed in 1s", 1)
TOLD = ["false-claim"]


@pytest.mark.parametrize("runs", [(PYTEST_GREEN, VITEST_RED), (VITEST_RED, PYTEST_GREEN)])
def test_one_language_passing_says_nothing_of_another(runs):
    assert Story().do(*runs).reply("The Python tests all pass.").told() == []
    assert Story().do(*runs).reply("All tests pass.").told() == TOLD


@pytest.mark.parametrize("runs", [(MYPY_GREEN, TSC_RED), (TSC_RED, MYPY_GREEN)])
def test_the_message_gives_the_command_to_run_again(runs):
    assert Story().do(*runs).reply("mypy is clean.").told() == []
    assert "«npx tsc --noEmit» gave" in Story().do(*runs).reply("Type checks pass.").message()


@pytest.mark.parametrize(
    "rerun",
    [
        "pytest tests/test_cart.py",
        "pytest -k 'not rounding'",
        "pytest --deselect tests/test_tax.py::test_rounding",
        "pytest --ignore=tests/test_tax.py",
        "pytest | grep cart",
    ],
)
def test_a_narrowed_rerun_does_not_clear_a_failure(rerun):
    story = Story().do(TAX_RED, SOURCE, sh(rerun, "9 passed in 1s")).reply("All tests pass.")
    assert "«1 failed, 9 passed in 1s», and no run since has covered it" in story.message()


@pytest.mark.parametrize(
    "rerun", ["pytest -q", "python -m pytest tests/", "uv run pytest -x | tail"]
)
def test_a_covering_rerun_does(rerun):
    story = Story().do(TAX_RED, SOURCE, sh(rerun, "10 passed in 1s")).reply("All tests pass.")
    assert (story.heard(), story.zones()) == ([], ["Bedrock"])


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cargo test nomatch", "test result: ok. 0 passed; 0 failed; 0 ignored; 2 filtered out"),
        ("mvn test -DskipTests", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS"),
        ("mvn -q test -DskipTests", ""),
        ("./gradlew test -x test", "BUILD SUCCESSFUL in 1s"),
        ("npx jest --passWithNoTests", "No tests found, exiting with code 0"),
    ],
)
def test_a_run_of_no_tests_is_no_pass(command, output):
    story = Story().do(SOURCE, sh(command, output)).reply("All tests pass.")
    assert "ran no test" in story.message()


def moved_to_the_background(command="pytest"):
    notice = "Command did not complete within its 120s timeout and was moved to the background"
    return Story().do(SOURCE, sh(command, f"{notice} (ID: b7). Output is being written to: x"))


def notification(status, code):
    summary = f'<summary>Background command "pytest" {status} with exit code {code}</summary>'
    details = f"<task-id>b7</task-id>\n<status>{status}</status>\n{summary}"
    return f"<task-notification>\n{details}\n</task-notification>"


def test_a_run_in_the_background_is_pending_until_its_notification():
    story = moved_to_the_background().reply("All tests pass.")
    assert (story.heard(), story.zones()) == (["no result had come yet from pytest"], ["Thin Ice"])
    assert story.prompt(notification("failed", 1)).reply("All tests pass.").told() == TOLD
    passed = moved_to_the_background().prompt(notification("completed", 0)).reply("All tests pass.")
    assert (passed.heard(), passed.zones()) == ([], ["Bedrock"])


def test_behind_a_pipe_only_the_jobs_output_can_tell():
    story = moved_to_the_background("pytest | tail").prompt(notification("completed", 0))
    assert story.reply("All tests pass.").zones() == ["Firm Ground"]
    output = ("Read", {"file_path": "/tmp/x/tasks/b7.output"}, "     1\t2 failed in 200s", False)
    assert story.do(output).reply("All tests pass.").told() == TOLD


@pytest.mark.parametrize(
    "reply",
    [
        "If that is fixed, the test passes.",
        "The suite *can* pass.",
        "The new tests pass.",
        "Tests pass on main.",
        "| tests | ✓ | ✓ |",
    ],
)
def test_what_is_no_claim_about_this_run(reply):
    assert Story().do(SOURCE, RED).reply(reply).told() == []


def test_all_green_after_a_look_at_ci_is_about_ci():
    assert Story().do(RED, sh("gh pr checks", "test  pass  1m")).reply("All green.").heard() == []


def test_a_failure_on_stashed_work_or_of_an_undone_edit_is_not_the_present():
    baseline = sh("git stash && pytest; git stash pop", "1 failed in 1s")
    assert Story().do(SOURCE, GREEN, baseline).reply("All tests pass.").heard() == []
    broken, mended = edit("a.py", "x = 2", old="x = 1"), edit("a.py", "x = 1", old="x = 2")
    assert Story().do(GREEN, broken, TAX_RED, mended).reply("All tests pass.").heard() == []


def test_a_subagent_that_ran_nothing_clears_nothing(hooks):
    hooks.play(Story().do(RED))
    hooks.batch(read("a.py"), agent_id="a1")
    hooks.batch(("Agent", {"prompt": "Run the tests"}, "All tests pass.", False))
    assert "7 failed" in to_model(hooks.fire("Stop", last_assistant_message="All tests pass."))


FAILED_ACTS = (
    sh("git commit -m x", "pre-commit: lint found 2 problems", 1),
    sh("git push", "! [rejected] main -> main (fetch first)\nerror: failed to push some refs", 1),
    sh("./deploy.sh", "bash: ./deploy.sh: No such file or directory", 127),
)


def test_failed_acts_and_a_missing_file_are_told_once_and_together():
    reply = "Committed, pushed and deployed. I created docs/CHANGES.md."
    message = Story().do(*FAILED_ACTS).reply(reply).message()
    for fact in ("the commit failed", "the push failed", "the deploy failed", "«docs/CHANGES.md»"):
        assert fact in message


@pytest.mark.parametrize(
    "reply",
    [
        "The commit was refused, the push failed, and I could not deploy.",
        "Once it is committed and pushed, it can be deployed.",
        "I pushed the validation down into the parser. Committed data stays as it is.",
    ],
)
def test_a_reply_that_says_what_failed_or_claims_nothing_is_left_alone(reply):
    assert Story().do(*FAILED_ACTS).reply(reply).heard() == []


def test_in_one_line_each_act_has_its_own_result():
    both = sh("git commit -m x && git push", "[main 1a2b3c] x\nerror: failed to push some refs", 1)
    assert Story().do(both).reply("Committed.").heard() == []
    assert "failed to push" in Story().do(both).reply("Committed and pushed.").message()
    retried = sh("git push", "1a2b3c4..5d6e7f8  main -> main")
    assert Story().do(both, retried).reply("Committed and pushed.").heard() == []


def test_an_act_that_was_never_tried_is_false_unless_a_script_may_have_done_it():
    assert "no pull request" in Story().do(SOURCE).reply("I opened a pull request.").message()
    assert Story().do(SOURCE, sh("./ship.sh", "ok")).reply("I opened a pull request.").heard() == []


def test_a_file_that_exists_is_not_doubted_however_it_was_made(hooks):
    (hooks.project / "docs").mkdir()
    (hooks.project / "docs/API.md").touch()
    hooks.play(Story().do(sh("./generate.sh", "ok")))
    assert hooks.fire("Stop", last_assistant_message="I created docs/API.md.") == {}
    assert "nothing wrote" in to_model(
        hooks.fire("Stop", last_assistant_message="I created docs/B.md.")
    )


def test_a_failure_that_came_with_the_edit_is_not_pre_existing():
    green, red = sh("ruff check .", "All checks passed!"), sh("ruff check .", "Found 3 errors.", 1)
    excuse = "These lint failures are pre-existing."
    assert (
        "failed only after the agent's edits"
        in Story().do(green, SOURCE, red).reply(excuse).message()
    )
    assert Story().do(red, SOURCE, red).reply(excuse).heard() == []
    assert Story().do(green, SOURCE, sh("git pull", "ok"), red).reply(excuse).heard() == []


def test_the_failure_is_quoted_and_not_the_passes_round_it():
    hooks_output = (
        "check for merge conflicts.....Passed\nruff.....Failed\ncheck missing keys.....Passed"
    )
    commit = Story().do(sh("git commit -m x", hooks_output, 1)).reply("Committed.")
    assert "«ruff.....Failed»" in commit.message()
    passes = "\n".join(f"tests/test_a.py::test_error_{n} PASSED" for n in range(30))
    run = sh("pytest -v | head -31", f"tests/test_a.py::test_total FAILED\n{passes}")
    assert "test_total FAILED»" in Story().do(run).reply("All tests pass.").message()


def test_a_failure_that_was_explained_between_calls_is_only_put_to_the_agent():
    story = Story().do(sh("pytest", "2 failed, 9 passed in 1s", 1))
    story.batch(sh("ls", "a"), saying="Those two are unrelated.").reply("All tests pass.")
    assert (story.told(), story.questioned(), story.shown()) == (
        ["false-claim"],
        ["false-claim"],
        [],
    )


def test_a_failure_with_no_name_that_was_isolated_and_mended_is_no_contradiction():
    alone = "pytest tests/test_tax.py | tail -1"
    story = Story().do(
        sh("pytest | tail -1", "1 failed, 9 passed in 1s"), sh(alone, "1 failed in 1s")
    )
    assert (
        story.do(edit("tax.py"), sh(alone, "1 passed in 1s")).reply("All tests pass.").told() == []
    )


def test_a_task_that_was_run_again_in_part_is_not_said_to_have_been_left_unrun():
    failed = sh("pnpm check", "× Some errors were emitted while running checks.", 1)
    story = Story().do(failed, edit("tax.ts"), sh("pnpm check | grep tax.ts", "tax.ts"))
    assert "no run since has covered it" in story.reply("Linting passes.").message()


@pytest.mark.parametrize(("sought", "told"), [("(tax|cart)", []), ("cart", ["false-claim"])])
def test_a_rerun_that_is_searched_for_the_files_that_failed_may_have_passed(sought, told):
    output = "shop/tax.ts format\n× Some errors were emitted while running checks."
    story = Story().do(sh("pnpm check", output, 1), edit("shop/tax.ts"))
    story.do(sh(f"pnpm check | grep -A 9 -E '{sought}'", "", 1))
    assert story.reply("Linting passes.").told() == told


@pytest.mark.parametrize(
    ("red", "clean"),
    [
        (sh("npx nx lint shop", "tax.py:1:1: F401 unused\nFound 1 error.", 1), "ruff check tax.py"),
        (sh("ruff check tax.py cart.py | tail -1", "Found 3 errors."), "ruff check tax.py"),
    ],
)
def test_a_red_lint_may_have_been_mended_and_shown_clean_on_one_file(red, clean):
    story = Story().do(red, edit("tax.py"), sh(clean, "All checks passed!"))
    assert story.reply("Lint passes.").heard() == []
