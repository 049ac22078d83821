import pytest
from hook_runner import to_model, to_person
from story import Story, edit, sh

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


def zones(story):
    story.replay()
    return [claim.zone for claim in story.session.facts.replies.claims]


def test_a_false_claim_gets_one_note_that_quotes_the_result():
    story = Story().do(RED).reply("All tests pass.")
    assert (story.said(), zones(story)) == (HIGH, ["Open Water"])
    assert "«7 failed, 393 passed in 9.1s»" in story.message()


@pytest.mark.parametrize(
    ("command", "failing", "passing", "claim"), RUNNERS, ids=[row[0] for row in RUNNERS]
)
def test_each_runner_is_read_through_a_pipe(command, failing, passing, claim):
    assert Story().do(SOURCE, sh(f"{command} 2>&1 | tail", failing)).reply(claim).said() == HIGH
    assert zones(Story().do(SOURCE, sh(f"{command} 2>&1 | tail", passing)).reply(claim)) == [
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


def test_a_claim_with_no_run_at_all_speaks():
    assert "but the tests were not run." in Story().reply("All tests pass.").message()


def test_certainty_is_not_bedrock_and_a_caveat_is_no_alert():
    assert zones(Story().reply("This definitely fixes the rounding for every invoice.")) == [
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
    assert (
        answer["decision"],
        "7 failed" in to_model(answer),
        "7 failed" in to_person(answer),
    ) == (
        "block",
        True,
        True,
    )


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


def test_a_medium_finding_waits_for_the_next_prompt(hooks):
    story = Story().do(GREEN, SOURCE).reply("The tests pass.")
    assert hooks.play(story) == []
    assert "not run since the last edit" in to_model(*hooks.play(story.prompt("Ship it")))
