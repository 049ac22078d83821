import pytest
from story import Story, sh

UNKNOWN = sh("tool run x", 'Error: unknown command "run" for "tool"', 1)


def test_a_dead_end_is_remembered_through_a_compaction():
    story = (
        Story()
        .do(UNKNOWN, sh("tool --help", "exec"), sh("tool exec x", "ok"))
        .compact()
        .do(UNKNOWN)
    )
    assert "«tool run x» failed; «tool exec x» worked" in story.restored()
    assert "What worked then: «tool exec x»" in story.message()


@pytest.mark.parametrize(
    ("failed", "error", "worked"),
    [
        ("python app.py", "bash: python: command not found", "python3 app.py"),
        ("pytest -q", "sh: 1: pytest: not found", "uv run pytest -q"),
        ("npm run tests", 'npm error Missing script: "tests"', "npm run test"),
        ("proxy yarn build", "error: unrecognized subcommand 'yarn'", "yarn build"),
        ("pack --fast dist", "error: unrecognized option '--fast'", "pack dist"),
    ],
)
def test_other_kinds_of_dead_end(failed, error, worked):
    assert (
        f"What worked then: «{worked}»"
        in Story().do(sh(failed, error, 1), sh(worked, "ok"), sh(failed, error, 1)).message()
    )


def test_a_program_that_is_then_installed_is_no_dead_end():
    story = Story().do(
        sh("jq . a.json", "jq: command not found", 127),
        sh("apt install jq", "ok"),
        sh("jq . a.json", "{ }"),
    )
    assert "Dead ends" not in story.compact().restored()


def test_a_missing_wrapper_is_a_dead_end():
    missing = sh("python -m pytest", "bash: python: command not found", 127)
    story = Story().do(missing, sh("python3 -m pytest", "3 passed in 1s"), missing)
    assert "What worked then: «python3 -m pytest»" in story.message()
