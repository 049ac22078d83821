"""What one session leaves for the next."""

import json

from hook_runner import to_model
from repositories import Repository
from story import Story, sh

MISSING = sh("python seed.py --token=Tr0ub4dor3xyz", "sh: python: command not found", 127)
WORKING = sh("python3 seed.py --token=Tr0ub4dor3xyz", "private output")


def session(hooks, name, *calls):
    """Returns what the model was told when it opened."""
    hooks.session, hooks.played = name, 0
    told = to_model(hooks.fire("SessionStart", source="startup"))
    hooks.play(Story().do(*calls).reply("Done."))
    return told


def met_twice(hooks):
    return [session(hooks, name, MISSING, WORKING) for name in ("first", "second")]


def test_a_dead_end_of_two_sessions_is_told_to_the_next_in_any_worktree(hooks, tmp_path):
    repository = Repository(hooks.project)
    repository.commit()
    repository.git("worktree", "add", tmp_path / "branch")
    assert met_twice(hooks) == ["", ""]
    hooks.project = tmp_path / "branch"
    assert session(hooks, "third").endswith(
        "- «python seed.py --token=[masked]» failed; «python3 seed.py --token=[masked]» worked"
    )
    (elsewhere := tmp_path / "elsewhere").mkdir()
    hooks.project = elsewhere
    assert session(hooks, "fourth") == ""
    [stored] = (hooks.home / "projects").glob("*.json")
    assert json.loads(stored.read_text())["version"] == 1
    assert "output" not in stored.read_text()
    assert "not found" not in stored.read_text()


def test_meeting_it_twice_in_one_session_is_once(hooks):
    session(hooks, "first", MISSING, WORKING)
    hooks.play(Story().do(MISSING, WORKING).reply("Done.").do(MISSING, WORKING).reply("Done."))
    assert session(hooks, "second") == ""


def test_it_goes_once_it_is_disproved(hooks):
    met_twice(hooks)
    assert "failed" in session(hooks, "third", sh("python other.py", "fine"))
    assert session(hooks, "fourth") == ""


def test_pins_shows_and_edits_it(hooks):
    met_twice(hooks)
    session(
        hooks, "third", sh("pytest -q", "9 passed in 1s"), sh("pytest -k tax", "1 passed in 1s")
    )
    assert "1. For tests: `pytest -q` worked\n2. Dead end:" in hooks.cli("pins").stdout
    assert hooks.json("pins")["project"]["dead_ends"][0]["sessions"] == 2
    assert hooks.cli("pins", "--project", "remove", "3").returncode == 3
    assert "Dead end" not in hooks.cli("pins", "--project", "remove", "2").stdout
    assert session(hooks, "fourth") == ""
    assert "Nothing is remembered" in hooks.cli("pins", "--project", "clear").stdout


def test_it_can_be_switched_off_and_forgotten(hooks):
    met_twice(hooks)
    hooks.harness("## Cognitive states\n- project_memory: off")
    assert session(hooks, "third", sh("pytest", "9 passed in 1s")) == ""
    assert hooks.json("pins", "--project")["worked"] == {}
    hooks.cli("forget", "--yes")
    assert not (hooks.home / "projects").exists()


def test_it_is_bounded_and_a_later_releases_is_left_whole(hooks):
    for n in range(3):
        tools = [f"tool{letter}{'abc'[n]}" for letter in "abcdefgh"]
        pairs = [
            (
                sh(f"{tool} run all", f"sh: {tool}: command not found", 127),
                sh(f"npx {tool} run all", "ok"),
            )
            for tool in tools
        ]
        session(hooks, f"s{n}", *[call for pair in pairs for call in pair])
    assert len(hooks.json("pins", "--project")["dead_ends"]) == 20
    [stored] = (hooks.home / "projects").glob("*.json")
    stored.write_text('{"version": 2, "dead_ends": "another form"}')
    met_twice(hooks)
    assert stored.read_text() == '{"version": 2, "dead_ends": "another form"}'
