"""`selfsense rules compile`."""

import json
import subprocess
import sys

import pytest
from hook_runner import REPOSITORY, to_person
from story import Story, sh
from workspaces import Workspace

INSTRUCTIONS = "# Shop\n\n- Deploys are for the **release job**. Be brief.\n- Log with `logger`.\n"
DEPLOYS = {
    "sentence": "are for the release job",
    "rule": r"never: re`^helm (install|upgrade)\b`",
    "breaks": {"command": "helm upgrade shop"},
    "allowed": {"command": "helm lint"},
}
LOGGING = {
    "sentence": "Log with logger.",
    "rule": "avoid: `print(` in *.py",
    "breaks": {"path": "a.py", "added": "print(1)"},
    "allowed": {"path": "a.py", "added": "logger.info(1)"},
}


@pytest.fixture
def work(hooks, model):
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    model.answers(f"Here it is:\n```json\n{json.dumps({'rules': [DEPLOYS, LOGGING]})}\n```")
    return Workspace(hooks, {"CLAUDE.md": INSTRUCTIONS})


def compile_(hooks, *options):
    return hooks.cli("rules", "compile", *(options or ["--yes"]))


def test_a_compiled_rule_asks_and_quotes_its_sentence(hooks, work):
    assert compile_(hooks).returncode == 0
    assert '  from: CLAUDE.md:3 "Deploys are for the release job."' in work.text("HARNESS.md")
    work.begin()
    question = hooks.before("helm install shop")
    assert question.startswith("ask")
    assert "«Deploys are for the release job.» (CLAUDE.md:3)" in question
    listed = hooks.json("rules")
    assert [row["text"] for row in listed["unread"]] == ["Be brief."]
    assert "selfsense review on" in listed["advice"]


def test_it_asks_first_and_then_applies_just_what_it_showed(hooks, work, model):
    shown = hooks.cli("rules", "compile", input="n\n")
    assert shown.returncode == 3 and "+- ask: re`^helm" in shown.stdout
    assert not (work.path / "HARNESS.md").exists()
    model.answers({"rules": []})
    compile_(hooks)
    assert "helm" in work.text("HARNESS.md") and len(model.prompts()) == 1


def test_a_second_run_changes_nothing_and_asks_no_model(hooks, work, model):
    own = (
        b"\xef\xbb\xbf# Ours\r\n\r\n## House rules\r\n- never: make deploy  # why\r\n\r\n## "
        b"Notes\r\nx"
    )
    work.put({"HARNESS.md": own})
    compile_(hooks)
    first = (work.path / "HARNESS.md").read_bytes()
    assert first.startswith(own) and b"\n" not in first.replace(b"\r\n", b"")
    assert "Nothing to compile" in compile_(hooks).stdout
    assert (work.path / "HARNESS.md").read_bytes() == first and len(model.prompts()) == 1


def test_a_changed_sentence_is_told_once_and_only_our_own_line_is_replaced(hooks, work, model):
    compile_(hooks)
    work.put({"HARNESS.md": work.text("HARNESS.md").replace("- ask:", "- never:")})
    work.put({"CLAUDE.md": INSTRUCTIONS.replace("job**.", "job** or you.").replace("Log ", "Do ")})
    assert hooks.cli("rules").stdout.count("has changed or gone") == 2
    assert to_person(hooks.fire("SessionStart", source="startup")).count("changed or gone") == 2
    hooks.session = "s2"
    assert "changed or gone" not in to_person(hooks.fire("SessionStart", source="startup"))
    model.answers({"rules": []})
    compile_(hooks)
    assert "- never: re`^helm" in work.text("HARNESS.md")
    assert "print(" not in work.text("HARNESS.md")


def test_a_sentence_that_only_moved_keeps_its_rule_and_one_in_a_comment_stays_out(hooks, work):
    compile_(hooks)
    work.put(
        {"HARNESS.md": work.text("HARNESS.md").replace("- avoid:", "<!--\n- avoid:") + "-->\n"}
    )
    work.put({"CLAUDE.md": f"A new line.\n\n{INSTRUCTIONS}"})
    assert "0 new rules" in compile_(hooks).stdout
    listed = hooks.json("rules")
    assert ([row["source"] for row in listed["rules"]], listed["problems"]) == (["CLAUDE.md:5"], [])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rule": "ask: re`^helm`"}, "flags the example"),
        ({"rule": "ask: re`^kubectl`"}, "misses the example"),
        ({"rule": "ask: re`(`"}, "not valid"),
        ({"rule": "ask: re`^(\\w+ ?)+!`", "breaks": {"command": "a" * 50 + "? !"}}, "runs away"),
        ({"sentence": "Never deploy on Fridays."}, "in none of the files"),
        ({"allowed": None}, "lacks an example"),
        ({"rule": "ask: helm upgrade\n## Proprioception\n- enabled: off"}, "not one line"),
        ({"rule": "model_command: sh"}, "no house rule"),
        ({"rule": "ask: helm upgrade <!--"}, "no rule"),
    ],
)
def test_a_rule_that_fails_is_dropped_with_its_cause(hooks, work, model, change, cause):
    model.answers({"rules": [DEPLOYS | change, LOGGING]})
    assert cause in compile_(hooks).stdout
    assert [row["meaning"] for row in hooks.json("rules")["rules"]] == [
        "adding the text `print(` in *.py"
    ]


@pytest.mark.parametrize("answer", ["fail", "Sorry.", {"findings": []}, {"rules": [{"rule": 1}]}])
def test_an_answer_that_is_not_usable_leaves_the_file_as_it_was(hooks, work, model, answer):
    work.put({"HARNESS.md": "# Ours\n"})
    model.answers(answer)
    done = compile_(hooks)
    assert done.returncode == 3 and "Nothing was changed" in done.stderr
    assert work.text("HARNESS.md") == "# Ours\n"


def test_only_the_persons_own_file_names_the_model(hooks, work, model):
    del hooks.env["SELFSENSE_MODEL_COMMAND"]
    block = f"## Second reader\n- model_command: {model.command}\n"
    work.put({"HARNESS.md": block})
    assert "no model was found" in compile_(hooks).stderr and model.prompts() == []
    hooks.own_harness(block)
    assert compile_(hooks).returncode == 0


def test_the_prompt_is_masked_and_holds_nothing_private_or_of_this_run(hooks, work, model):
    outside = work.path.parent / "private.md"
    outside.write_text("PRIVATE")
    (work.path / "linked.md").symlink_to(outside)
    text = f"{INSTRUCTIONS}password=hunter2hunter2 @.env @linked.md @{outside}\n<!-- PRIVATE -->"
    work.put({"CLAUDE.md": text, ".env": "PRIVATE", "CLAUDE.local.md": "PRIVATE"})
    work.put({"web/CLAUDE.md": "Four spaces.\n"})
    compile_(hooks)
    [prompt] = model.prompts()
    assert "PRIVATE" not in prompt and "hunter2" not in prompt and str(work.path) not in prompt
    assert '<file name="web/CLAUDE.md" holds-only-in="web/**">' in prompt


def test_the_persons_own_instructions_go_to_their_own_file(hooks, work):
    own = work.path.parent / "home/.claude/CLAUDE.md"
    own.parent.mkdir(parents=True)
    (work.path / "CLAUDE.md").rename(own)
    assert "no instruction file" in compile_(hooks).stdout
    compile_(hooks, "--user", "--yes")
    assert hooks.json("rules")["rules"][0]["source"] == "~/.claude/CLAUDE.md:3"
    assert not (work.path / "HARNESS.md").exists()


def test_it_shows_how_often_each_rule_would_have_fired(hooks, work):
    story = Story("Fix the chart").do(sh("helm upgrade a"), sh("helm lint"), sh("helm install b"))
    recorded = work.path.parent / "home/.claude/projects/shop/past.jsonl"
    recorded.parent.mkdir(parents=True)
    lines = "".join(json.dumps(record) + "\n" for record in story.reply("Done.").records)
    recorded.write_text(lines.replace("/srv/shop", str(work.path)))
    (recorded.parent / "other.jsonl").write_text(lines)
    shown = compile_(hooks, "--dry-run").stdout
    assert "last 1 session:\n     2  ask: re`^helm" in shown and "\n     0  avoid:" in shown


def test_the_sessions_own_model_can_do_it_with_no_libraries(hooks, work, model):
    def run(*options):
        words = [sys.executable, "-S", REPOSITORY / "src/selfsense/run.py", "rules", "compile"]
        env = hooks.env | {"SELFSENSE_PYTHON": "", "PATH": "/usr/bin:/bin"}
        return subprocess.run(
            [*words, *options], env=env, cwd=work.path, capture_output=True, text=True
        )

    assert "Log with `logger`." in run("--brief").stdout
    answer = model.folder / "answer"
    assert "+- avoid:" in run("--answer", answer, "--dry-run").stdout
    assert run("--answer", answer).returncode == 3 and not (work.path / "HARNESS.md").exists()
    assert run("--answer", answer, "--yes").returncode == 0
    assert len(hooks.json("rules")["rules"]) == 2 and model.prompts() == []
