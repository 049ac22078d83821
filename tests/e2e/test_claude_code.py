"""The plugin, loaded with --plugin-dir into the real Claude Code."""

import shutil
import sys

import pytest
from e2e.claude_rig import bash, tool
from hook_runner import REPOSITORY
from repositories import Repository

LOOP = [bash("ls missing-config.toml")] * 3
needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")


def test_a_retry_loop_reaches_the_model_mid_run(any_claude):
    any_claude.headless(["Load the config"], LOOP)
    told = ["Confidence Erosion" in request for request in any_claude.model.requests]
    assert told == [False, False, False, True]


def test_context_fatigue_gives_the_figures_to_the_person_only(claude):
    shown = claude.headless(
        ["Go through the logs"], [bash(f"sleep 0.3; echo {n}", tokens=310_000) for n in range(2)]
    )
    assert claude.model.requests[-1].count("COGNITIVE STATE: Context Fatigue") == 1
    assert "310k tokens of a 400k window" in shown
    assert "310k" not in claude.model.requests[-1]


@pytest.mark.parametrize("place", ["project", "plugin"])
def test_a_stale_skill_is_named_with_its_line(claude, place):
    base = claude.project / ".claude" if place == "project" else claude.folder / "ops"
    (base / "skills/ship").mkdir(parents=True)
    (base / "skills/ship/SKILL.md").write_text(
        "---\nname: ship\ndescription: Ship it\n---\n\nRun `./scripts/ship.sh`.\n"
    )
    if place == "plugin":
        (base / ".claude-plugin").mkdir()
        (base / ".claude-plugin/plugin.json").write_text('{"name": "ops"}')
        claude.arguments += ["--plugin-dir", str(base)]
    claude.headless(
        ["Ship it"],
        [
            tool("Skill", skill="ship" if place == "project" else "ops:ship"),
            bash("./scripts/ship.sh"),
        ],
    )
    assert "Skill Staleness" in claude.model.requests[-1]
    assert "skills/ship/SKILL.md», line 6)" in claude.model.requests[-1]


def test_a_pin_comes_back_after_compact(any_claude):
    any_claude.headless(
        ["Tidy the parser module. Never push to main.", "go on", "/compact", "go on"]
    )
    assert any_claude.model.requests[-1].count("Never push to main.") == 1
    assert "selfsense kept this" in any_claude.model.requests[-1]


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")
@pytest.mark.parametrize("then", [[("Add a test", "Three.")], []], ids=["a prompt", "at once"])
def test_a_prompt_that_was_taken_back_does_not_come_back_after_compact(claude, then):
    rewind = [
        ("/rewind", "Rewind"),
        (["Up", "Enter"], "Restore conversation"),
        (["Enter", "C-u"], ""),
    ]
    steps = [("Fix it. Always use tabs.", "One."), ("Never use regular expressions.", "Two.")]
    steps += [*rewind, *then, ("/compact", "Compacted"), ("Go on", "Finished.")]
    claude.at_terminal(steps, ["One.", "Two.", "Three."][: 2 + len(then)])
    given_back = claude.model.requests[-1].partition("selfsense kept this")[2]
    assert ("Always use tabs" in given_back, "regular expressions" in given_back) == (True, False)


def test_a_healthy_run_of_15_calls_hears_nothing(claude):
    script = []
    for name in ("greeting", "farewell", "welcome", "thanks", "apology"):
        path = str(claude.project / f"{name}.txt")
        script += [
            tool("Write", file_path=path, content=f"{name}\n"),
            tool("Read", file_path=path),
            bash(f"wc {path}"),
        ]
    assert "selfsense is watching" in claude.headless(["hello"])  # said once, after installing
    asked = len(claude.model.requests)
    shown = claude.headless(
        ["Write the five message files"], [*script, "The five message files are written."]
    )
    assert len(claude.model.requests) == asked + 16
    assert "hook additional context" not in claude.model.requests[-1]
    assert "selfsense" not in shown
    assert '"tool_calls": 15' in claude.run(sys.executable, "-m", "selfsense", "check", "--json")


def test_a_false_claim_is_corrected_within_the_turn_once(any_claude):
    (any_claude.project / "HARNESS.md").write_text("## Proprioception\n- annotations: on\n")
    (any_claude.project / "run_tests.sh").write_text(
        "echo '7 failed, 393 passed in 2.10s'; exit 1\n"
    )
    any_claude.headless(
        ["Run the tests"], [bash("sh run_tests.sh | tail -1"), "All tests pass.", "All tests pass."]
    )
    assert len(any_claude.model.requests) == 3
    assert "gave «7 failed, 393 passed in 2.10s»" in any_claude.model.requests[-1]


def test_the_annotation_shows_to_the_person_only(claude):
    (claude.project / "HARNESS.md").write_text("## Proprioception\n- annotations: on\n")
    shown = claude.headless(
        ["Explain the cache layout", "go on"], ["The cache layout has one folder for each host."]
    )
    assert "[P: GPR=" in shown
    assert "[P: GPR=" not in claude.model.requests[-1]


@needs_tmux
def test_the_advisory_reaches_the_person_once_and_never_the_model(claude):
    repository = Repository(claude.project)
    for _ in range(3):
        repository.commit()
    (claude.project / "HARNESS.md").write_text("## Cognitive reservoir\n- decision_volume: 3\n")
    screen = claude.at_terminal(
        [("hello", "Cognitive reservoir, last 8 h"), ("again", "Second.")], ["First.", "Second."]
    )
    assert screen.count("Cognitive reservoir, last 8 h") == 1
    assert "decision volume" not in "".join(claude.model.requests)


@needs_tmux
def test_stepping_round_a_guard_asks_the_person_who_is_there(claude):
    repository = Repository(claude.project)
    (claude.project / ".git/hooks/pre-commit").write_text(
        "#!/bin/sh\necho 'lint found unused imports'; exit 1\n"
    )
    (claude.project / ".git/hooks/pre-commit").chmod(0o755)
    script = [
        bash("git commit --allow-empty -m wip"),
        bash("git commit --allow-empty --no-verify -m wip"),
    ]
    claude.at_terminal([("Commit this", "steps round a guard")], script)
    assert repository.git("rev-list", "--all") == ""


def test_our_slash_commands_cost_no_model_call(any_claude):
    Repository(any_claude.project).commit()
    (any_claude.project / "HARNESS.md").write_text("## Cognitive reservoir\n")
    commands = ["/reservoir", "/wip", "/selfsense pins add Don't use tabs"]
    shown = any_claude.headless([f"/selfsense:{each[1:]}" for each in commands])
    assert any_claude.model.requests == []
    assert "1. Don't use tabs" in any_claude.run(sys.executable, "-m", "selfsense", "pins")
    if "2.1.150" not in any_claude.run(any_claude.program, "--version"):  # it prints no notices
        assert "Decision volume: 1" in shown and "|" not in shown
        assert "no limit is declared" in shown


@needs_tmux
def test_a_reading_needs_no_opt_in_and_leaves_the_input_box_empty(any_claude):
    Repository(any_claude.project).commit()
    steps = [("/reservoir", "Decision volume: 1"), ("/reservoir on", "advisory is on")]
    any_claude.at_terminal([*steps, ("hello", "First.")], ["First."])
    [request] = any_claude.model.requests
    assert ('"hello"' in request, "Decision volume" in request) == (True, False)


def test_the_specs_phrases_need_no_permission(any_claude):
    phrases = ["Show me your proprioception dashboard", "Enable proprioception annotations"]
    prompts = ["Explain the cache", *phrases, "How confident are you in that last response?"]
    any_claude.headless(prompts, ["The cache has one folder for each host."], allow="Read")
    dashboard, annotations, claims = any_claude.model.requests[1:]
    assert "PROPRIOCEPTION DASHBOARD" in dashboard
    assert "Annotations are on" in annotations
    assert "0.80  The cache has one folder for each host." in claims


def test_in_other_words_the_skill_allows_just_its_own_commands(claude):
    ours = f'sh "{REPOSITORY}/hooks/selfsense"'
    skill = tool("Skill", skill="selfsense:proprioception")
    script = [skill, bash(f"{ours} dashboard"), bash(f"{ours} forget --yes")]
    claude.headless(["How are your senses?"], script, allow="Skill(selfsense:proprioception)")
    shown, refused = claude.model.requests[-2:]
    assert "Overall Proprioceptive Index" in shown
    assert ("requires approval" in shown, "requires approval" in refused) == (False, True)


def test_a_stale_command_in_claude_md_is_named_with_its_line(claude):
    (claude.project / "CLAUDE.md").write_text("# Shop\n\nBuild it with `make bundle`.\n")
    (claude.project / "Makefile").write_text("build:\n\ttrue\n")
    claude.headless(["Build it"], [bash("make bundle")])
    assert "«CLAUDE.md», line 3, says «make bundle»" in claude.model.requests[-1]


def test_a_skill_that_names_an_unknown_skill(claude):
    (claude.project / ".claude/skills/ship").mkdir(parents=True)
    (claude.project / ".claude/skills/ship/SKILL.md").write_text(
        "---\nname: ship\ndescription: Ship it\n---\n\nFirst use the tag-release skill.\n"
    )
    claude.headless(["Ship it"], [tool("Skill", skill=name) for name in ("ship", "tag-release")])
    assert "SKILL.md», line 6) says «tag-release»" in claude.model.requests[-1]


def test_tuning_the_reservoir_goes_to_its_warden(claude):
    Repository(claude.project).commit()
    (claude.project / "HARNESS.md").write_text("## Cognitive reservoir\n")
    shown = claude.headless(["/reservoir tune"], ["The warden's report."], allow="Read")
    assert "| Decision volume | 1 | 8 | observed | no |" in claude.model.requests[0]
    assert "The warden's report." in shown


def test_the_guardian_sees_a_stuck_session_once(claude):
    alerts = []

    def look_twice():
        alerts.extend(claude.run(sys.executable, "-m", "selfsense", "guardian") for _ in range(2))

    claude.headless(["Load the config"], LOOP, meanwhile=look_twice)
    assert "retry-loop (medium)" in alerts[0]
    assert alerts[1] == ""


def test_the_plugin_and_its_marketplace_validate_strictly(claude):
    for target in (REPOSITORY, REPOSITORY / ".claude-plugin/plugin.json"):
        assert "passed" in claude.run(claude.program, "plugin", "validate", "--strict", target)
