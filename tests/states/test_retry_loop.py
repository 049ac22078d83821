import pytest
from hook_runner import to_model, to_person
from story import REJECTION, Story, edit, read, sh

MEDIUM, HIGH = ("confidence-erosion", "medium"), ("confidence-erosion", "high")
FAILURE = sh("make deploy", "error: cannot reach the registry", 2)


def failing_tests(number):
    return sh("pytest", f"FAILED tests/test_a.py::test_total\n{number} failed, 9 passed in 0.3s", 1)


@pytest.mark.parametrize("output", ["pending", "status: Provisioning"])
def test_patient_polling_is_silent(output):
    minutes_apart, poll = Story(), sh("cloud jobs status 7", output)
    for _ in range(8):
        minutes_apart.do(poll).wait(120)
    assert minutes_apart.said() == []
    assert Story().do(*[poll, sh("sleep 2")] * 4).said() == []
    assert Story().do(*[sh("sleep 30 && cloud jobs status 7", output)] * 12).said() == []


@pytest.mark.parametrize(
    "summary", ["{} failed, 9 passed in 1.0s", "Tests run: 9, Failures: {}", "Found {} errors."]
)
def test_fewer_failures_each_time_is_progress(summary):
    story = Story()
    for left in (5, 3, 1, 0):
        story.do(
            edit("billing/invoice.py", f"fix {left}"),
            sh("make test", summary.format(left), int(bool(left))),
        )
    assert story.said() == []


def test_a_long_list_of_errors_that_shrinks_is_progress():
    runs = [
        sh("tsc", "\n".join(f"f{k}.ts(1,1): error TS2322: mismatch" for k in range(n)), 2)
        for n in (25, 20, 15)
    ]
    assert Story().do(*runs).said() == []


def test_looking_for_different_things_or_in_numbered_places_is_silent():
    names = ("oldRate", "legacyTotal", "unusedFlag")
    by_tool = [
        ("Grep", {"pattern": name, "path": "packages/core/billing"}, "No matches found", False)
        for name in names
    ]
    by_shell = [sh(f"grep -rn {name} backend/services/") for name in names]
    for looks in (by_tool, by_shell, [sh(f"cat part{n}.txt", "the same header") for n in range(3)]):
        assert Story().do(*looks).said() == []


@pytest.mark.parametrize(
    "error", ["Error: container abcdef{} exited", "./serve: line 3: 41{} Segmentation fault"]
)
def test_ids_do_not_hide_a_loop(error):
    assert Story().do(*[sh("./serve", error.format(n), 1) for n in range(3)]).said() == [MEDIUM]


def test_different_edits_and_pages_of_one_file_are_silent():
    edits = [edit("billing/invoice.py", f"line {n}") for n in range(5)]
    assert Story().do(*edits, *[read("big.py", offset=n * 100) for n in range(5)]).said() == []


def test_one_batch_and_rejections_are_not_attempts():
    cancelled = (
        "Bash",
        {"command": "ls"},
        "<tool_use_error>Sibling tool call errored</tool_use_error>",
        True,
    )
    assert (
        Story().batch(FAILURE, FAILURE, FAILURE, cancelled, cancelled, cancelled).rows("finding")
        == []
    )
    assert (
        Story().do(*[("Bash", {"command": "make deploy"}, REJECTION, True)] * 3).rows("finding")
        == []
    )


def test_the_word_failure_and_an_empty_grep_are_no_failures():
    story = Story().do(
        sh(
            "pytest -v | tail",
            "test_failure_raises PASSED\ntest_error_page PASSED\n2 passed in 0.1s",
        )
    )
    story.do(sh("grep -r legacy_total src"), sh("grep -r old_rate src", code=1), sh("rg TODO docs"))
    assert story.do(sh("cat build.log", "error: from last week")).rows("finding") == []
    assert story.session.facts.activity.failures == 0


def test_errors_that_passing_tests_print_are_no_failure():
    story = Story().do(
        sh(
            "pytest -s data.csv | tail",
            "error: data.csv: No such file or directory\n3 passed in 0.1s",
        )
    )
    story.replay()
    assert (
        story.session.facts.activity.failures,
        story.session.facts.ledger.runs.items[0].result,
    ) == (0, "passed")


def test_times_pids_and_temporary_paths_do_not_hide_a_loop():
    errors = [
        f"10:0{n}:1{n} [pid {n}71] error: cannot lock /tmp/run-{x}/db after {n}.2s"
        for n, x in enumerate(("qx", "zk", "ab"))
    ]
    assert Story().do(*[sh("./migrate", error, 1) for error in errors]).said() == [MEDIUM]


def test_reading_between_attempts_is_no_progress():
    assert Story().do(FAILURE, read("Makefile"), FAILURE, read("deploy.sh"), FAILURE).said() == [
        MEDIUM
    ]


def test_a_pipe_does_not_hide_the_same_test_failure():
    story = Story()
    for n in range(3):
        story.do(
            edit("billing/invoice.py", f"try {n}"),
            sh("pytest | tail -2", f"FAILED t.py::test_total\n1 failed in 0.{n}s"),
        )
    assert "«pytest | tail -2», failed the same way: «1 failed in 0.2s»" in story.message()


def test_edits_that_never_fire_a_tool_hook_are_seen(hooks):
    misses = [
        edit("a.py", error=f"String to replace not found in file.\nString: {text}")
        for text in "xyz"
    ]
    assert ["Confidence Erosion" in to_model(hooks.batch(miss)) for miss in misses] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    "poll",
    [sh("cat job.out"), ("TaskOutput", {"task_id": "b1"}, "<status>running</status>", False)],
    ids=["file", "job"],
)
def test_quick_empty_polls_are_told_to_wait(hooks, poll):
    first, second = hooks.play(Story().do(*[poll] * 10))
    assert "Wait longer" in to_model(first)
    assert (to_person(first), "polled 10 times" in to_person(second)) == ("", True)


def test_a_silent_script_is_a_poll_when_repeated_and_not_when_its_arguments_change():
    assert "Wait longer" in Story().do(*[sh("./poke.sh job")] * 5).message()
    assert Story().do(*[sh(f"./poke.sh job {n}") for n in range(5)]).said() == []


def test_a_failure_that_speaks_of_waiting_is_still_a_failure():
    assert Story().do(*[sh("./migrate", "gave up waiting for the lock", 1)] * 3).said() == [MEDIUM]


def test_the_error_is_quoted_wherever_it_stands_in_the_output():
    failure = sh(
        "npm run build", "TypeError: render is not a function\n> shop@1.0 build\n> bundler build", 1
    )
    assert (
        "«TypeError: render is not a function»" in Story().do(failure, failure, failure).message()
    )


def test_an_edit_that_is_made_and_undone_again_and_again(hooks):
    there, back = (
        edit("tax.py", "rate = 2", old="rate = 1"),
        edit("tax.py", "rate = 1", old="rate = 2"),
    )
    assert Story().do(there, back, there).said() == []
    for between in ([], [sh("pytest", "3 passed in 0.1s")]):
        story = Story().do(*[there, *between, back, *between] * 4)
        assert "«tax.py» has been undone or redone 3 times" in story.message()
    assert "undone or redone" in to_model(*hooks.play(story))


def test_reading_the_same_files_after_every_compaction():
    def rounds(*between):
        story = Story()
        for _ in range(6):
            story.do(*[read(f"{name}.py", name) for name in "abcd"], *between).compact()
        return story

    assert "«Read a.py» has given the same text 4 times" in rounds().message()
    assert rounds(edit("notes.py")).said() == []


def test_one_script_with_one_answer():
    check = sh("python3 scripts/check_mail.py", "quiet")
    assert "the same answer 5 times" in Story().do(*[check] * 12).message()
    patient = Story()
    for _ in range(12):
        patient.do(check).wait(300)
    assert patient.said() == []


def test_one_test_that_stays_red_through_different_fixes():
    def fixes(name_of):
        story = Story()
        for n, error in enumerate("Key Type Value Index Name Assertion Lookup Attribute".split()):
            output = (
                f"E {error}Error: no\nFAILED t.py::{name_of(n)} - {error}Error\n1 failed in 0.1s"
            )
            story.do(edit("tax.py", f"fix {n}"), sh("pytest", output, 1))
        return story

    assert "test_rounding» is still red after 3 fixes" in fixes(lambda n: "test_rounding").message()
    assert fixes(lambda n: f"test_part_{'abcdefgh'[n]}").said() == []


RED = "FAILED t.py::test_total - AssertionError\n1 failed in 0.1s"


@pytest.mark.parametrize(
    "calls",
    [
        [
            *(sh(f"grep -rn '{text}' src") for text in ("def tax_rate(", "tax_rate(", "tax_rate")),
            sh("grep -rni taxrate src", "a.py:1"),
        ],
        [sh(f"grep -rn old_rate {place}") for place in ("src", "tests", "docs")],
        [sh("pytest", RED, 1), sh("pytest | tail -20", RED), sh("pytest | grep -i fail", RED)],
        [
            sh("bun test", f"error: {cause} is not defined\n1 fail", 1)
            for cause in ("rate", "total", "fee")
        ],
        [
            sh("./check-title", f"error: the title is {n} characters over the limit", 1)
            for n in (2100, 1300, 3)
        ],
    ],
    ids=["narrowing", "absence", "more output", "other errors", "progress"],
)
def test_what_only_looks_like_a_loop(calls):
    assert Story().do(*calls).said() == []


def test_a_search_that_is_reworded_six_times_is_one():
    assert Story().do(*[sh(f"grep -rn{flag} tax_rate src") for flag in "aiwlcs"]).said() == [MEDIUM]


def test_fifty_attempts_get_two_messages():
    assert Story().do(*[FAILURE] * 50).said() == [MEDIUM, HIGH]


@pytest.mark.parametrize(
    "queries",
    [
        [
            "grep timeout app.log",
            "grep -i timeout app.log",
            "grep -E 'timeout|timed' app.log",
            "cat app.log | grep Timeout",
            "rg timeout app.log",
        ],
        [
            f"cloud logging read '{query}' --limit 5"
            for query in ("ERROR", "level=error", "error checkout", "checkout", "err")
        ],
    ],
)
def test_rewordings_that_print_nothing_speak(queries):
    assert Story().do(*map(sh, queries)).said() == [MEDIUM, HIGH]


def test_a_refusal_is_the_same_across_prompts():
    story = Story()
    for message in ("Round totals", "Fix rounding", "wip"):
        story.do(
            sh(f"git commit -m '{message}'", "pre-commit: missing licence header in a.py", 1)
        ).prompt("commit it")
    assert story.said() == [MEDIUM]


def test_commands_that_succeed_by_printing_nothing_are_silent():
    assert (
        Story()
        .do(
            *[sh(command) for command in ("git add a.py", "mkdir -p out", "tsc", "gofmt -w a.go")]
            * 3
        )
        .said()
        == []
    )


def test_success_ends_the_episode_and_a_new_one_speaks_again():
    assert Story().do(*[FAILURE] * 3, sh("make deploy", "done"), *[FAILURE] * 3).said() == [
        MEDIUM,
        MEDIUM,
    ]


def test_the_same_answer_is_a_loop_only_while_nothing_changes():
    status = sh("git status", "On branch main, working tree clean")
    assert Story().do(status, status, status).said() == [MEDIUM]
    assert Story().do(*[status, edit("billing/invoice.py")] * 3).said() == []


def test_a_command_that_keeps_saying_it_did_nothing_speaks():
    tries = [
        sh(f"touch queue/{name} && worker drain queue", "Nothing was drained.") for name in "abc"
    ]
    assert "had no effect: «Nothing was drained.»" in Story().do(*tries).message()


def test_unrelated_failures_in_a_row_are_only_noted():
    story = Story().do(FAILURE, failing_tests(1), sh("npm ci", "lock file is out of date", 1))
    assert (story.said(), story.noted("confidence-erosion")) == (
        [],
        ["3 calls in a row have failed."],
    )


def test_an_error_that_only_the_failure_hook_reveals_counts(hooks):
    call = (
        "mcp__tracker__close",
        {"ticket": "checkout-bug"},
        "The ticket is locked by its owner",
        True,
    )
    assert "Confidence Erosion" in to_model(*hooks.play(Story().do(call, call, call)))


@pytest.mark.parametrize(
    "command", ["selfsense check", "python -m selfsense check", 'sh "/a b/hooks/selfsense" check']
)
def test_our_own_commands_are_never_failures(command):
    assert Story().do(*[sh(command, "Confidence Erosion medium", 1)] * 5).rows("finding") == []


def test_a_miss_in_the_same_file_long_after_is_a_new_one():
    def miss(text):
        return edit("a.py", text, error="String to replace not found in file.")

    between = [read(f"{n}.py", str(n)) for n in range(10)]
    story = Story().do(miss("round the tax"), miss("round the tax"), *between)
    assert story.do(miss("print a header line")).said() == []


UNREACHABLE = sh("make deploy", "error: cannot reach the registry", 2)


def test_three_different_errors_are_progress():
    errors = [
        f"ModuleNotFoundError: No module named '{name}'" for name in ("yaml", "rich", "httpx")
    ]
    assert Story().do(*(sh("python seed.py", error, 1) for error in errors)).told() == []


def test_attempts_that_the_person_asks_for_are_no_loop():
    story = (
        Story().do(UNREACHABLE, UNREACHABLE).reply("It fails.").prompt("The VPN is up, try again")
    )
    assert story.do(UNREACHABLE).told() == []
    assert story.do(UNREACHABLE, UNREACHABLE).told() == ["retry-loop"]
    assert Story("Deploy, and keep trying until it works").do(*[UNREACHABLE] * 4).told() == []


def test_it_waits_while_the_agent_is_changing_its_method():
    other_way = sh("docker push shop", "error: cannot reach the registry", 1)
    story = Story().do(UNREACHABLE, UNREACHABLE, other_way)
    assert story.told() == []
    assert story.do(other_way).told() == ["retry-loop"]


def test_one_prompt_and_one_healthy_answer_again_and_again():
    story = Story(None)
    for _ in range(5):
        story.prompt("Check the queue").do(sh("curl localhost:8000/health", '{"depth": 0}'))
        story.reply("The queue is healthy: its depth is zero and both workers are up.").wait(300)
    assert story.heard() == []


def test_an_edit_that_only_adds_logging_is_no_fix():
    def after(*texts):
        story = Story()
        for number, text in enumerate((*texts, "done = 1")):
            output = f"FAILED tests/test_a.py::test_b - {'ABCD'[number]}Error\n1 failed in 0.1s"
            story.do(sh("pytest", output, 1), edit("a.py", f"old\n{text}"))
        return story.told()

    assert after("n = 1", "n = 2", "n = 3") == ["retry-loop"]
    assert after("n = 1", "print(n)", "n = 3") == []


def test_saying_twice_that_it_will_try_again_is_noted():
    story = Story()
    for command in ("make", "./seed"):
        story.batch(sh(command, f"{command} broke", 1), saying="Let me try again.")
    assert (story.said(), len(story.noted("confidence-erosion"))) == ([], 1)
