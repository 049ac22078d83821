import os
import time
from datetime import datetime
from unittest import mock

import pytest
from hook_runner import to_model, to_person
from repositories import ME, TEAMMATE, Repository, needs_git
from story import sh

from selfsense.config.schema import Reservoir
from selfsense.reservoir import once, reading, turns


@pytest.fixture
def repository(hooks):
    return Repository(hooks.project)


def counts(repository, **limits):
    """(span, decisions, switches)"""
    return tuple(
        proxy.value for proxy in reading.take(str(repository.path), Reservoir(**limits)).proxies[:3]
    )


def commit_at(repository, *minutes):
    for ago in minutes:
        repository.commit(minutes_ago=ago)


def test_a_gap_cuts_the_span(repository):
    commit_at(repository, 425, 5)
    assert counts(repository) == (0, 2, 1)


def test_the_span_is_the_run_that_is_still_going_on(repository):
    commit_at(repository, 600, 400, 260, 180, 100, 60)
    assert counts(repository) in [(199, 5, 1), (200, 5, 1)]
    assert counts(repository, idle_minutes=50)[0] == 0


def test_a_pull_is_not_the_persons_work(repository, tmp_path):
    upstream = Repository(tmp_path / "upstream")
    for n in range(11):
        upstream.commit(f"area{n}/a.py", minutes_ago=200 - n * 19, author=TEAMMATE)
    repository.git("pull", upstream.path, "main")
    assert counts(repository) == (0, 0, 0)


def test_a_rebase_of_old_work_and_a_bisect_are_no_decisions(repository):
    commit_at(repository, 3000)
    repository.git("checkout", "-b", "feature", minutes_ago=2900)
    for n in range(9):
        repository.commit(f"area{n}/a.py", minutes_ago=2000 - n)
    repository.git("checkout", "main", minutes_ago=1500)
    commit_at(repository, 1400)
    repository.git("rebase", "main", "feature")
    for step in (("start", "feature", "main"), ("good",), ("good",), ("bad",), ("reset",)):
        repository.git("bisect", *step)
    assert counts(repository) == (0, 0, 0)


def test_every_branch_and_worktree_counts(repository, tmp_path):
    commit_at(repository, 1000)
    for name in ("one", "two", "three"):
        repository.git("checkout", "-b", name, "main")
        commit_at(repository, 0, 0, 0)
    repository.git("checkout", "main")
    repository.git("worktree", "add", "--detach", tmp_path / "tree")
    commit_at(tree := Repository(tmp_path / "tree"), 0, 0, 0)
    assert counts(repository) == counts(tree) == (0, 12, 4)


def test_branches_committed_to_count_without_any_switch(repository, tmp_path):
    commit_at(repository, 1)
    for name in ("one", "two"):
        repository.git("worktree", "add", "-b", name, tmp_path / name)
        Repository(tmp_path / name).commit()
    assert counts(repository)[1:] == (3, 3)


def test_one_commit_is_one_stream(repository):
    repository.commit("src/a.py", "tests/a.py", "docs/a.md", "README.md", "setup.cfg")
    assert counts(repository)[2] == 1
    repository.commit("docs/b.md")
    assert counts(repository)[2] == 2


def test_a_merge_is_a_decision_and_a_cherry_pick_is_not_another(repository):
    commit_at(repository, 1000)
    repository.git("checkout", "-b", "side")
    commit_at(repository, 30)
    repository.git("checkout", "main")
    commit_at(repository, 20)
    repository.git("cherry-pick", "side", minutes_ago=10)
    repository.git("merge", "side", "-m", "Merge")
    assert counts(repository)[1] == 3


def test_empty_detached_and_shallow_repositories_are_read(repository, tmp_path):
    assert counts(repository) == (0, 0, 0)
    commit_at(repository, 2, 1)
    repository.git("clone", "--depth=1", f"file://{repository.path}", tmp_path / "shallow")
    repository.git("checkout", "--detach")
    commit_at(repository, 0)
    assert (counts(repository)[1], counts(Repository(tmp_path / "shallow"))[1]) == (3, 1)


@pytest.mark.parametrize(
    ("chronotype", "bands"),
    [
        ("early", "SSSSSS........dd....SSSS"),
        ("late", "SSSSSSSSS..............."),
        ("intermediate", "SSSSSS.......dd.......SS"),
    ],
)
def test_the_hour_has_a_band_only_for_a_declared_chronotype(chronotype, bands):
    for hour, letter in enumerate(bands):
        now = datetime(2026, 3, 2, hour, 59)
        declared, undeclared = (
            reading.take(None, Reservoir(chronotype=word), now).hour for word in (chronotype, None)
        )
        assert declared.band == {"S": "suboptimal", "d": "dip", ".": "typical"}[letter]
        assert declared.crossed == (letter == "S")
        assert (undeclared.band, undeclared.crossed, undeclared.flag) == (None, False, "asked")


def test_an_inference_appears_only_over_a_count(repository):
    commit_at(repository, 2, 1)
    quiet, crossed = (
        reading.take(str(repository.path), Reservoir(decision_volume=n)) for n in (3, 2)
    )
    assert (reading.advisory(quiet), "nferred" in reading.report(quiet)) == ("", False)
    assert "| Decision volume | 2 | 2 | observed | yes |" in reading.report(crossed)
    assert "decision volume 2, threshold 2 [observed]" in reading.advisory(crossed)
    assert not any(
        word in reading.report(crossed).lower()
        for word in ("score", "deplet", "judges", "switching")
    )


@needs_git(2, 36)
def test_a_repository_that_git_refuses_is_unavailable_and_not_zero(hooks, repository):
    opted_in(hooks, repository)
    hooks.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    hooks.env["GIT_CONFIG_NOSYSTEM"] = "1"
    assert "safe.directory" in hooks.json("reservoir")["unavailable"]
    report = hooks.cli("reservoir").stdout
    assert "| Decision volume | unavailable | 2 | — | — |" in report
    assert "No threshold is crossed" not in report


def test_a_damaged_repository_is_unavailable(repository):
    commit_at(repository, 2, 1)
    first = repository.git("rev-parse", "HEAD~").strip()
    (repository.path / ".git/objects" / first[:2] / first[2:]).unlink()
    assert "git cannot read" in reading.take(str(repository.path), Reservoir()).unavailable


@pytest.mark.parametrize("configured", [ME, "old@example.com", "laptop@example.com"])
def test_every_alias_in_the_mailmap_counts_whichever_is_configured(repository, configured):
    mailmap = f"Me <{ME}> <old@example.com>\nMe <{ME}> <Laptop@example.com>\n"
    (repository.path / ".mailmap").write_text(mailmap)
    repository.git("config", "user.email", configured)
    for author in (ME, "old@example.com", "laptop@example.com", TEAMMATE):
        repository.commit(author=author)
    assert counts(repository)[1] == 3


def at(minutes_ago):
    return mock.patch("time.time", return_value=time.time() - minutes_ago * 60)


def turn(repository, began, ended=None, session="s1"):
    """The person spoke, and the agent worked, so many minutes ago."""
    with at(began):
        turns.begin(session, str(repository.path), window_hours=8)
    if ended is not None:
        with at(ended):
            turns.finish(session, window_hours=8)


def test_all_that_the_agent_does_in_one_turn_is_one_decision_and_no_span(hooks, repository):
    hooks.harness("## Cognitive reservoir\n")
    turn(repository, began=245)
    for n in range(10):
        repository.git("checkout", "-b", f"part{n}", minutes_ago=240 - n * 26)
        repository.commit(f"area{n}/a.py", minutes_ago=240 - n * 26)
    assert hooks.fire("Stop", last_assistant_message="Done.") == {}
    hooks.fire("UserPromptSubmit", prompt="Thanks")
    assert hooks.fire("Stop", last_assistant_message="You are welcome.") == {}
    assert counts(repository) == (0, 1, 1)


def test_a_turn_that_began_before_the_window_is_still_one_decision(repository):
    turn(repository, began=700)
    commit_at(repository, 400, 60, 30, 1)
    assert counts(repository) == (0, 1, 1)


def test_a_person_who_keeps_asking_has_a_span_and_a_decision_for_each_turn(repository):
    for began in (200, 140, 80, 20):
        turn(repository, began, ended=began - 10)
        if began != 140:
            commit_at(repository, began - 2, began - 4)
    assert counts(repository) in [(179, 3, 1), (180, 3, 1)]


def test_their_own_commits_between_turns_count_one_by_one(repository):
    turn(repository, began=60, ended=50)
    commit_at(repository, 55, 54, 40, 30, 20)
    assert counts(repository)[1] == 4


def test_a_turn_covers_the_repositorys_worktrees_and_no_other_repository(repository, tmp_path):
    commit_at(repository, 1000)
    repository.git("worktree", "add", "--detach", tmp_path / "tree")
    tree, other = Repository(tmp_path / "tree"), Repository(tmp_path / "other")
    turn(tree, began=60)
    for each in (repository, other):
        commit_at(each, 30, 20)
    assert (counts(repository)[1], counts(other)[1]) == (1, 2)


def test_work_that_goes_on_after_a_stop_with_no_prompt_is_the_same_turn(hooks, repository):
    hooks.harness("## Cognitive reservoir\n")
    turn(repository, began=60, ended=50)
    commit_at(repository, 55, 30, 20)
    hooks.batch(sh("git commit -m more"))
    hooks.fire("Stop")
    assert counts(repository)[1] == 1


def test_the_hour_is_not_held_against_someone_who_has_left(repository, mocker):
    mocker.patch("selfsense.reservoir.reading.advisory", return_value="hour 03")
    turn(repository, began=240)
    assert once.advisory("s1", str(repository.path), Reservoir()) == ""
    turn(repository, began=0)
    assert once.advisory("s1", str(repository.path), Reservoir()) == "hour 03"


def turn_markers(hooks):
    return list(hooks.home.glob("reservoir/turn-*"))


@pytest.mark.parametrize("ending", ["Stop", "SessionEnd"])
def test_a_prompt_leaves_one_empty_marker_that_expires_with_the_window(hooks, repository, ending):
    hooks.harness("## Cognitive reservoir\n")
    hooks.fire("UserPromptSubmit", prompt="Fix the totals")
    hooks.fire(ending)
    [marker] = turn_markers(hooks)
    assert marker.stat().st_size == 0
    assert round((marker.stat().st_mtime - time.time()) / 3600) == 8
    os.utime(marker, (0, 0))
    hooks.fire("Stop")
    assert (turn_markers(hooks), hooks.log("faults")) == ([], [])


def test_no_time_is_kept_without_the_block_or_for_a_prompt_that_no_person_typed(hooks, repository):
    hooks.fire("UserPromptSubmit", prompt="Fix the totals")
    hooks.harness("## Cognitive reservoir\n")
    hooks.fire("UserPromptSubmit", prompt="<task-notification>done</task-notification>")
    hooks.fire("UserPromptSubmit", prompt="Search the code", agent_id="a1")
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    hooks.fire("UserPromptSubmit", prompt="Fix the rounding")
    assert turn_markers(hooks) == []


def opted_in(hooks, repository):
    hooks.harness("## Cognitive reservoir\n- decision_volume: 2\n")
    commit_at(repository, 2, 1)


def test_ten_stops_give_one_advisory_and_only_to_the_person(hooks, repository):
    opted_in(hooks, repository)
    answers = []
    for _ in range(10):
        answers.append(hooks.fire("Stop", last_assistant_message="Done."))
        repository.commit()
    assert to_person(*answers).count("Cognitive reservoir") == 1
    assert to_person(*answers).count("\n") == 0
    assert to_model(*answers) == ""
    hooks.session = "another"
    assert hooks.fire("Stop") == {}


def test_once_the_window_is_over_another_session_may_hear_it(hooks, repository):
    opted_in(hooks, repository)
    hooks.fire("Stop")
    [marker] = (hooks.home / "reservoir").glob("repository-*")
    assert round((marker.stat().st_mtime - time.time()) / 3600) == 8
    os.utime(marker, (0, 0))
    repository.commit()
    assert hooks.fire("Stop") == {}
    hooks.session = "another"
    assert "Cognitive reservoir" in to_person(hooks.fire("Stop"))


@pytest.mark.parametrize(
    "env", [{"CLAUDE_CODE_SESSION_ATTENDED": "0"}, {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}]
)
def test_it_is_silent_when_nobody_attends(hooks, repository, env):
    opted_in(hooks, repository)
    hooks.env |= env
    assert (hooks.fire("Stop"), (hooks.home / "reservoir").exists()) == ({}, False)


def test_it_is_silent_without_the_block(hooks, repository):
    commit_at(repository, *range(9))
    assert (hooks.fire("Stop"), hooks.json("reservoir")) == ({}, {"opted_in": False})


def test_git_is_read_again_only_when_it_has_moved(repository, mocker):
    ask = mocker.patch("selfsense.reservoir.reading.advisory", return_value="")
    mocker.patch("time.localtime", return_value=time.localtime())
    for moves in (True, False, False, True):
        if moves:
            repository.commit()
        once.advisory("s", str(repository.path), Reservoir())
    assert ask.call_count == 2


def test_nothing_but_empty_markers_is_written(hooks, repository):
    opted_in(hooks, repository)
    hooks.wiring = {"Stop": [{"hooks": hooks.wiring["Stop"][0]["hooks"][1:]}]}
    assert "Cognitive reservoir" in to_person(hooks.fire("Stop"))
    assert hooks.json("reservoir")["proxies"]["decision_volume"]["value"] == 2
    written = [
        path for path in hooks.home.rglob("*") if path.is_file() and path.parent.name != "settings"
    ]
    assert {(path.parent.name, path.stat().st_size) for path in written} == {("reservoir", 0)}


@pytest.mark.libraries
def test_tune_shows_a_diff_asks_and_changes_only_its_block(hooks):
    before = (
        b"\xef\xbb\xbf# Caf\xe9\r\n\r\n## Cognitive reservoir\r\n- span_minutes: 180  # mine\r\n"
    )
    before += b"\r\n## Other\r\n- span_minutes: 1\r\n"
    (path := hooks.project / "HARNESS.md").write_bytes(before)
    assert (
        "+- span_minutes: 240  # mine"
        in hooks.cli("reservoir", "tune", "span_minutes=240", "--dry-run").stdout
    )
    for refused in (("span_minutes=240",), ("span_minutes=soon", "--yes"), ("colour=red", "--yes")):
        assert hooks.cli("reservoir", "tune", *refused, input="n\n").returncode == 3
        assert path.read_bytes() == before
    hooks.cli("reservoir", "tune", "span_minutes=240", "chronotype=owl", input="y\n")
    assert path.read_bytes() == before.replace(
        b"180  # mine\r\n", b"240  # mine\r\n- chronotype: late\r\n"
    )


@pytest.mark.libraries
def test_tune_creates_the_block(hooks):
    hooks.cli("reservoir", "tune", "decision_volume=20", "--yes")
    assert (
        hooks.project / "HARNESS.md"
    ).read_text() == "## Cognitive reservoir\n\n- decision_volume: 20\n"


def test_an_agents_own_commits_outside_a_turn_are_no_decisions_of_the_persons(repository):
    """Field case 137."""
    turn(repository, began=300, ended=299)
    for ago in range(280, 0, -28):
        message = "Tidy\n\nCo-Authored-By: Claude <noreply@anthropic.com>"
        repository.git("commit", "--allow-empty", "-m", message, minutes_ago=ago)
    assert counts(repository) == (0, 0, 0)
    message = "Pair\n\nCo-authored-by: A Teammate <teammate@example.com>"
    repository.git("commit", "--allow-empty", "-m", message)
    assert counts(repository)[1] == 1


def test_nor_are_those_of_a_run_that_nobody_attends(hooks, repository):
    hooks.harness("## Cognitive reservoir\n")
    commit_at(repository, 30)
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    hooks.fire("UserPromptSubmit", prompt="Work through the backlog")
    time.sleep(1)  # no model answers within git's one second
    commit_at(repository, *[0] * 10)
    hooks.fire("Stop", last_assistant_message="Done.")
    assert hooks.json("reservoir")["proxies"]["decision_volume"]["value"] == 1


def test_a_commit_in_the_second_that_such_a_run_begins_is_still_yours(repository, mocker):
    repository.commit()
    mocker.patch("time.time", return_value=int(repository.git("log", "--format=%at")) + 0.5)
    turns.run_goes_on("s1", str(repository.path), 8, is_new=True, has_ended=False)
    assert counts(repository)[1] == 1


def typed(hooks, arguments=""):
    command = {
        "command_name": "selfsense:reservoir",
        "command_args": arguments,
        "prompt_id": arguments or "p",
    }
    return hooks.fire("UserPromptExpansion", **command)["reason"]


def test_asking_for_a_reading_is_consent_to_that_one(hooks):
    Repository(hooks.project).commit()
    assert "Decision volume: 1" in typed(hooks)
    kept = [path for path in hooks.home.rglob("*") if path.is_file() and "cache" not in path.parts]
    assert kept == []
    assert hooks.json("reservoir") == {"opted_in": False}


def test_on_and_off_change_only_your_own_file(hooks):
    Repository(hooks.project).commit()
    hooks.own_harness(mine := "# Mine\n\n## Proprioception\n- annotations: on\n")
    for switch, is_on in (("on", True), ("OFF", False), ("On", True)):
        assert f"advisory is {switch.lower()}" in typed(hooks, switch)
        assert hooks.json("reservoir")["opted_in"] is is_on
    assert (hooks.home / "HARNESS.md").read_text().startswith(mine)
    assert not (hooks.project / "HARNESS.md").exists()
