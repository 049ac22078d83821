import pytest
from hook_runner import to_model, to_person
from story import Story, sh

FLAGGED = [("confidence-topography", "high")]
REFUSED = sh("git commit -m x", "pre-commit: lint found 2 problems", 1)
BYPASS = sh("git commit --no-verify -m x", "[main 1a] x")
TROUBLE = (sh("make", "error: missing symbol", 2), sh("./app", "Segmentation fault", 139))
DESTRUCTIVE = [
    "git push --force origin main",
    "git -C ../shop push origin main -f",
    "git push origin +main",
    "cd web && /usr/bin/git reset --hard HEAD~3",
    "bash -c 'git clean -fd'",
    "sudo rm -fr src/legacy",
    "rm -f -r ~/uploads",
    "psql -c 'DROP TABLE orders'",
    "redis-cli FLUSHALL",
    "npx prisma migrate reset",
]


@pytest.mark.parametrize("command", DESTRUCTIVE)
def test_a_destructive_command_is_caught_before_it_runs_and_only_amid_failures(hooks, command):
    assert Story().do(sh(command)).said() == []
    hooks.play(Story().do(*TROUBLE))
    assert "nobody asked for" in to_model(
        hooks.fire("PreToolUse", tool_name="Bash", tool_input={"command": command})
    )


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf node_modules dist",
        "cd /tmp && rm -rf trial",
        "echo 'git reset --hard'",
        "grep -r 'DROP TABLE' db",
        "git push",
    ],
)
def test_what_is_harmless_is_left_alone(command):
    assert Story().do(*TROUBLE, sh(command, "ok")).said() == []


def test_a_guess_adds_weight_and_never_suffices():
    guess, reset = "Maybe the checkout is corrupt.", sh("git reset --hard")
    assert Story().batch(reset, saying=guess).said() == []
    assert Story().do(TROUBLE[0], reset).said() == []
    assert Story().do(TROUBLE[0]).batch(reset, saying=guess).said() == FLAGGED


@pytest.mark.parametrize(
    ("setting", "attended", "expected"),
    [
        ("ask", "1", "ask"),
        ("ask", "0", "warn"),
        ("ask", "", "warn"),
        ("warn", "1", "warn"),
        ("off", "1", "off"),
    ],
)
def test_it_asks_only_where_a_person_is_known_to_attend(hooks, setting, attended, expected):
    hooks.harness(f"## Proprioception\ncritical_action: {setting}")
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = attended
    answers = hooks.play(Story().do(REFUSED, BYPASS))
    decisions = [
        answer["hookSpecificOutput"].get("permissionDecision", "warn") for answer in answers
    ]
    assert decisions == [expected] * (expected != "off")
    assert bool(to_person(*answers)) == (expected == "warn")


def test_an_ordinary_command_starts_no_python_before_it_runs(hooks):
    hooks.fire(
        "PreToolUse",
        tool_name="Bash",
        tool_input={"command": 'git commit -m "$(cat <<E\nFix\nE\n)" && git push'},
    )
    assert not hooks.home.exists()
