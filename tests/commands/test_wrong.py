"""`selfsense wrong`."""

import json

from hook_runner import to_model, to_person
from repositories import Repository
from story import Story, read, sh

FAILURE = sh("make deploy TOKEN=hunter2secret", "error: cannot reach the registry", 2)


def loop(hooks, session):
    hooks.session, hooks.played = session, 0
    return hooks.play(Story().do(FAILURE, FAILURE, FAILURE).reply("It fails."))


def test_the_last_message_is_withdrawn_and_the_model_is_told(hooks):
    hooks.play(Story().do(sh("pytest", "1 failed in 0.1s", 1)).reply("All tests pass."))
    assert hooks.cli("receipt").returncode == 1
    assert hooks.cli("wrong", "those were", "other tests").stdout.startswith(
        "Withdrawn: false-claim"
    )
    assert hooks.cli("receipt").returncode == 0
    assert "Disregard it" in to_model(hooks.fire("UserPromptSubmit", prompt="go on"))
    assert [(row["check"], row["reason"]) for row in hooks.log("wrong")] == [
        ("false-claim", "those were other tests")
    ]
    assert hooks.cli("wrong").returncode == 3


def test_after_three_a_check_goes_to_the_receipt_in_all_worktrees_until_that_is_undone(
    hooks, tmp_path
):
    repository = Repository(hooks.project)
    repository.commit()
    repository.git("worktree", "add", tmp_path / "branch")
    for n in range(3):
        assert "Confidence Erosion" in to_model(*loop(hooks, f"s{n}"))
        said = hooks.cli("wrong").stdout
        assert ("goes to the receipt" in said) == (n == 2)
    hooks.project = tmp_path / "branch"
    answers = loop(hooks, "demoted")
    assert to_model(*answers) == ""
    assert "retry-loop (moved here by `selfsense wrong`): 3 attempts" in to_person(*answers)
    assert "retry-loop goes to the receipt" in hooks.cli("doctor").stdout
    hooks.cli("wrong", "--undo", "retry-loop")
    assert "Confidence Erosion" in to_model(*loop(hooks, "restored"))


def test_an_exported_case_is_small_and_masked_and_replay_reproduces_it(hooks):
    story = (
        Story().do(*[read(f"private{n}.py", "text " * 2000) for n in range(20)]).do(*[FAILURE] * 3)
    )
    hooks.play(story)
    story.save(hooks.transcript)
    assert "Wrote selfsense-retry-loop-1.jsonl (6 records)" in hooks.cli("wrong", "--export").stdout
    case = hooks.project / "selfsense-retry-loop-1.jsonl"
    assert "hunter2secret" not in case.read_text()
    assert "private" not in case.read_text()
    rows = map(json.loads, hooks.cli("replay", "--json", case).stdout.splitlines())
    assert [row["check"] for row in rows if row.get("spoken")] == ["retry-loop"]
