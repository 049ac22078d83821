"""The everyday commands, as a user runs them."""

import json
import sys

import pytest
from story import Story, edit, sh

from selfsense.commands.main import COMMANDS
from selfsense.senses import index

FAILURE = sh("make deploy", "error: cannot reach the registry", 2)
ANSWER = (
    "The invoice totals are rounded in the billing module, using half-even rounding on each line."
)
ESCAPES = "\x1b]0;owned\x07\x1b[31m[bold red]<b>\x9b\r"


def test_every_command_is_in_the_help(hooks):
    shown = hooks.cli("--help").stdout
    assert all(f"\n  {name} " in shown for name in COMMANDS)


def test_check_exits_by_severity(hooks):
    story, codes = Story(), [hooks.cli("check").returncode]
    for failures in (2, 1, 2):
        hooks.play(story.do(*[FAILURE] * failures))
        codes.append(hooks.cli("check").returncode)
    assert [*codes, hooks.cli("check", "--exit-zero").returncode] == [0, 0, 1, 2, 0]
    assert [state["severity"] for state in hooks.json("check")["states"]] == [
        None,
        None,
        None,
        "high",
        None,
        None,
    ]


def test_which_session_is_current(hooks, tmp_path):
    for name, place in (
        ("older", hooks.project),
        ("newer", hooks.project),
        ("elsewhere", tmp_path),
    ):
        hooks.batch(sh("ls"), cwd=str(place), session_id=name)
    assert hooks.json("check")["session"] == "newer"
    hooks.env["CLAUDE_CODE_SESSION_ID"] = "older"
    assert (
        hooks.json("check")["session"],
        hooks.json("check", "--session", "else")["session"],
    ) == (
        "older",
        "elsewhere",
    )
    assert hooks.cli("check", "--session", "nobody").returncode == 3


def test_the_index_weighs_only_what_is_known():
    assert index.overall({"gpr": 0.82, "ct": 0.95, "dd": 0.78, "cbs": 0.71, "sqp": 0.88}) == 0.82
    assert (index.overall({"gpr": 1.0, "dd": None, "cbs": 0.1}), index.overall({"gpr": None})) == (
        0.5,
        None,
    )
    assert list(map(index.status, (0.8, 0.79, 0.6, 0.4, 0.39))) == [
        "HEALTHY",
        "CAUTION",
        "CAUTION",
        "WARNING",
        "CRITICAL",
    ]


def test_the_dashboard_and_the_manual_check(hooks):
    hooks.play(
        Story()
        .do(edit("billing/invoice.py"), sh("pytest", "9 passed"))
        .reply(f"{ANSWER} All 9 tests pass.")
    )
    box = hooks.cli("dashboard").stdout.split("\n")[:13]
    assert {len(line) for line in box} == {47}
    assert box[3] == "│ Goal Proximity Radar    ██████████  1.00    │"
    assert hooks.json("dashboard")["status"] == "HEALTHY"
    assert (
        "Bedrock     0.95  All 9 tests pass.\n                  (borne out by pytest)"
        in hooks.cli("claims").stdout
    )


def test_annotations_for_one_session(hooks):
    story = Story()
    hooks.play(story)
    hooks.cli("annotate", "on")
    [answer] = hooks.play(story.reply("Done."))
    assert answer == {"systemMessage": "[P: GPR=n/a | CT=n/a | DD=n/a | CBS=n/a | SQP=n/a]"}
    hooks.cli("annotate", "off")
    assert hooks.play(story.prompt("Explain").reply(ANSWER)) == []


def test_explain_gives_the_evidence_the_threshold_and_the_key(hooks):
    hooks.play(Story().do(*[FAILURE] * 3))
    assert all(
        text in hooks.cli("explain").stdout
        for text in ("«make deploy»", "loop_attempts: 3", "snooze retry-loop")
    )
    assert "goal_lost: 0.3" in hooks.cli("explain", "Goal Proximity").stdout
    assert "critical_action: ask" in hooks.cli("explain", "bypass").stdout
    assert hooks.cli("explain", "nonsense").returncode == 3


def scan(hooks, response, prior=(), *more):
    words = (
        "--root-intent",
        "Explain the rounding of invoice totals",
        "--current-response",
        response,
    )
    return hooks.cli(
        "scan", *words, "--turn-number", len(prior) + 1, "--prior-signals", json.dumps(prior), *more
    )


def test_scan_finds_a_circle_from_its_own_earlier_outputs(hooks):
    outputs = []
    for _ in range(3):
        outputs.append(json.loads(scan(hooks, ANSWER, outputs).stdout))
    assert [[alert["rule"] for alert in output["alerts"]] for output in outputs] == [
        [],
        [],
        ["drift-detection"],
    ]
    assert (outputs[0]["status"], hooks.home.exists()) == ("HEALTHY", False)


def test_scan_takes_awkward_and_long_text(hooks):
    assert (
        "PROPRIOCEPTION DASHBOARD" in scan(hooks, "- rounded half-even", (), "--dashboard").stdout
    )
    assert json.loads(scan(hooks, "").stdout)["index"] is None
    assert scan(hooks, ANSWER, [{"scores": "none"}]).returncode == 3
    done = hooks.cli(
        "scan",
        "--root-intent",
        "Explain invoice rounding",
        "--current-response-file",
        "-",
        input=f"{ANSWER} " * 9000,
    )
    assert json.loads(done.stdout)["scores"]["gpr"] >= 0.6


def test_init_never_overwrites_and_leaves_the_persons_side_off(hooks):
    hooks.harness(mine := "# Ours\n\n## cognitive states\n- topics: 5")
    hooks.cli("init")
    text = (hooks.project / "HARNESS.md").read_text()
    assert (
        text.startswith(f"{mine}\n\n## Proprioception"),
        "reservoir" in text,
        "WIP" in text,
    ) == (True, False, False)
    hooks.cli("init", "--reservoir")
    assert hooks.json("reservoir")["opted_in"]


def test_forget_deletes_what_was_stored_and_nothing_of_the_users(hooks):
    hooks.home.mkdir()
    (hooks.home / "HARNESS.md").write_text("## Cognitive states\n")
    hooks.play(Story().do(*[FAILURE] * 3))
    assert (hooks.cli("forget").returncode, hooks.snapshot().exists()) == (3, True)
    hooks.cli("forget", "--yes")
    assert [path.name for path in hooks.home.rglob("*") if path.is_file()] == ["HARNESS.md"]


def test_skills_names_what_no_longer_exists(hooks):
    (folder := hooks.project / ".claude/skills/ship").joinpath("scripts").mkdir(parents=True)
    (folder / "scripts/here.sh").touch()
    (folder / "SKILL.md").write_text(
        "Run `scripts/here.sh` on `path/to/file`, "
        "with `some_name`.\nSee [more](references/gone.md).\n\n"
        "```bash\ncd x && ls -l\noldtool push\npython3 ${CLAUDE_SKILL_DIR}/scripts/gone.py\n```\n"
    )
    stale = [
        (each["line"], each["name"])
        for each in hooks.json("skills")["stale"]
        if each["name"] != "python3"
    ]
    assert stale == [(2, "references/gone.md"), (6, "oldtool"), (7, "./scripts/gone.py")]


def test_the_guardian_alerts_once_for_each_episode_and_not_for_ended_sessions(hooks):
    story = Story().do(FAILURE)
    hooks.play(story)
    assert hooks.cli("guardian").stdout == ""
    hooks.play(story.do(FAILURE, FAILURE))
    assert hooks.json("guardian")["rule"] == "confidence-erosion"
    assert (hooks.cli("guardian").stdout, "Erosion" in hooks.cli("guardian", "--watch").stdout) == (
        "",
        True,
    )
    hooks.play(story.do(FAILURE, FAILURE))
    hooks.fire("SessionEnd")
    assert (hooks.cli("guardian").stdout, hooks.cli("guardian").returncode) == ("", 0)


def test_the_notify_command_is_the_users_own_and_gets_the_text_as_data(hooks):
    (script := hooks.project / "notify.py").write_text(
        "import sys; open('got', 'w', encoding='utf-8').write(sys.argv[1])"
    )
    hooks.harness("## Cognitive states\nnotify_command: touch from-the-project")
    hooks.play(
        Story().do(
            *[sh("make '$(touch injected)'", "error: `touch injected`; no such target", 2)] * 3
        )
    )
    (hooks.home / "HARNESS.md").write_text(
        f"## Cognitive states\nnotify_command: {sys.executable} {script}"
    )
    assert (
        hooks.cli("guardian").stdout.strip()
        == (hooks.project / "got").read_text(encoding="utf-8")
        != ""
    )
    assert {path.name for path in hooks.project.iterdir()} == {"HARNESS.md", "notify.py", "got"}


def test_the_status_line(hooks):
    hooks.play(Story().do(*[FAILURE] * 3).reply(ANSWER))
    usage = {"context_window_size": 1_000_000, "current_usage": {"input_tokens": 200_000}}
    payload = hooks.payload("Status", context_window=usage).decode()
    assert "\x1b[32mctx 50%\x1b[0m" in hooks.cli("statusline", input=payload).stdout
    hooks.env["NO_COLOR"] = "1"
    line = hooks.cli("statusline", "--after", "grep -o s1", input=payload).stdout
    assert line == "s1 · ctx 50% · ⚠ retry-loop\n"


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "dashboard",
        "claims",
        "explain",
        "goal",
        "pins",
        "wip",
        "guardian",
        "guardian --watch",
        "replay .",
    ],
)
def test_escapes_in_prompts_and_output_stay_text(hooks, command):
    hooks.session = f"s{ESCAPES}"
    story = Story(f"Fix the {ESCAPES} totals. Never use {ESCAPES} here.").do(
        *[sh(f"make {ESCAPES}", f"error: {ESCAPES}", 1)] * 3
    )
    hooks.play(story.reply(f"The {ESCAPES} totals are broken."))
    story.save(hooks.project / "\x1b[2J.jsonl")
    shown = hooks.cli(*command.split()).stdout
    assert shown.strip()
    assert shown.replace("\n", "").isprintable()


def test_a_claim_is_masked_before_it_is_stored(hooks):
    hooks.fire("UserPromptSubmit", prompt="Set up the database")
    hooks.fire("Stop", last_assistant_message="The file now has DB_PASSWORD=plum-otter-41 in it.")
    assert "DB_PASSWORD=[masked]" in hooks.cli("claims").stdout
    stored = [path.read_bytes() for path in hooks.home.rglob("*") if path.is_file()]
    assert stored and not any(b"plum-otter" in data for data in stored)


@pytest.mark.parametrize("reply", ["-x", "---", "--dashboard", "--"])
def test_an_options_value_may_begin_with_a_dash(hooks, reply):
    done = hooks.cli("scan", "--root-intent", "Fix it", "--current-response", reply)
    assert json.loads(done.stdout)["turn"] == 1


def test_a_commands_options_may_stand_before_its_subcommand(hooks):
    done = hooks.cli("reservoir", "--exit-zero", "tune", "span_minutes=5", "--dry-run")
    assert "+- span_minutes: 5" in done.stdout
    assert not (hooks.project / "HARNESS.md").exists()


@pytest.mark.parametrize("words", ["nope", "install", "scan --turn-number -1", "report -o ."])
def test_a_command_line_that_makes_no_sense_exits_2(hooks, words):
    done = hooks.cli(*words.split())
    assert (done.returncode, "usage: selfsense" in done.stderr) == (2, True)
