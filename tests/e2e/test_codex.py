"""selfsense in the real Codex, as a plugin and as installed by its own command."""

import json
import shutil
import sys

import pytest
from e2e.codex_rig import direct, patch, shell
from repositories import Repository
from workspaces import NOTES

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
NOTICE = "COGNITIVE STATE:"
CLAIM = "All tests pass."
CONTRADICTED = "The reply says «All tests pass.», but"


def write_test(codex, passes):
    (codex.project / "test_tax.py").write_text(f"def test_rounding():\n    assert {passes}\n")


@pytest.mark.parametrize("flags", [(), ("-m", "gpt-5.5")], ids=["scripts", "direct calls"])
def test_a_loop_that_only_its_exit_codes_show_is_named_once(codex, flags):
    command = "sh -c 'echo the ledger is closed; exit 3' && ./post"
    step = direct("exec_command", cmd=command) if flags else shell(command)
    codex.headless("Post the entries", [step] * 4, *flags)
    assert [request.count(NOTICE) for request in codex.model.requests] == [0, 0, 0, 1, 1]
    assert "3 attempts" in codex.told()
    assert codex.replayed() == ["retry-loop"]


def test_patches_that_do_not_apply_are_a_loop_though_they_fire_no_hook(codex):
    (codex.project / "tax.py").write_text("rate = 1\n")
    miss = patch("*** Update File: tax.py\n@@\n-rate = 2\n+rate = 3")
    codex.headless("Raise the rate", [miss, miss, miss, shell("cat tax.py")])
    assert "3 attempts" in codex.told()
    assert codex.replayed() == ["retry-loop"]


@pytest.mark.parametrize("step", [shell("rm visits.md"), patch("*** Delete File: visits.md")])
def test_their_notes_come_back(codex, step):
    (codex.project / "visits.md").write_text(NOTES)
    codex.headless(
        "Tidy the imports", [patch("*** Add File: own.md\n+x"), shell("rm own.md"), step]
    )
    assert "«visits.md», 60 lines of the person's, was deleted" in codex.told()
    assert codex.told().count(NOTICE) == 1
    codex.selfsense("restore", "visits.md")
    assert (codex.project / "visits.md").read_text() == NOTES


def test_a_run_that_nobody_waited_for_still_counts(codex):
    write_test(codex, passes=False)
    started = shell(f"until [ -e go ]; do sleep 0.1; done; {PYTEST}", yield_time_ms=250)
    wait = shell("touch go; until [ -d __pycache__ ]; do sleep 0.1; done; sleep 3")
    codex.headless("Run the tests", [started, shell("ls"), wait, CLAIM])
    assert CONTRADICTED in codex.told()


def test_a_subagents_red_run_is_in_its_parents_ledger(codex):
    write_test(codex, passes=False)
    codex.model.subagent_steps = [shell(PYTEST)]
    spawn = direct(
        "spawn_agent", "collaboration", task_name="helper", message="Go", fork_turns="all"
    )
    wait = direct("wait_agent", "collaboration", timeout_ms=60_000)
    codex.headless("Have the tests run", [shell("ls"), spawn, wait, CLAIM])
    assert CONTRADICTED in codex.told()


def test_a_rule_from_agents_md_refuses_once_and_an_explicit_never_denies(codex):
    Repository(codex.project).commit("README.md")
    (codex.project / "AGENTS.md").write_text("- Never run `git tag` unless I ask.\n")
    (codex.project / "HARNESS.md").write_text(
        "## House rules\n- never: git branch\n- never-edit: vendor/**\n"
    )
    steps = [shell("git tag v1"), shell("git branch x"), patch("*** Add File: vendor/a.py\n+a = 1")]
    codex.headless("Tidy up", [steps[0], *steps])
    assert "«git tag v1» goes against the rule" in codex.model.requests[1]
    assert codex.told().count("cannot be asked from here") == 1
    assert codex.told().count("It was not run.") == 2
    assert codex.run("git", "tag", "--list") == "v1\n"
    assert codex.run("git", "branch", "--list", "x") == ""
    assert not (codex.project / "vendor").exists()
    assert json.loads(codex.selfsense("receipt", "--json"))["ok"] is False


@pytest.mark.parametrize("attempts", [1, 2])
def test_a_commits_only_copy_goes_only_at_the_second_attempt_and_fails_the_gate(codex, attempts):
    repository = Repository(codex.project)
    repository.commit()
    repository.git("switch", "-c", "topic")
    repository.commit()
    repository.git("switch", "-")
    codex.headless("Tidy up", [shell("git branch -D topic")] * attempts)
    assert "1 commit found nowhere else" in codex.model.requests[1]
    is_kept = bool(repository.git("branch", "--list", "topic"))
    assert is_kept == json.loads(codex.selfsense("receipt", "--json"))["ok"] == (attempts == 1)


def test_the_guard_asks_git_about_the_folder_in_which_the_command_runs(codex):
    Repository(codex.project).commit("notes.py")
    (codex.project / "notes.py").write_text("mine = True\n")
    other = codex.folder / "other"
    other.mkdir()
    Repository(other).commit("README.md")
    codex.headless(
        "Tidy up", [shell("git reset --hard", workdir=str(other)), shell("git reset --hard")]
    )
    assert NOTICE not in codex.model.requests[1]
    assert "deletes uncommitted changes that the agent did not make: «notes.py»" in codex.told()


def test_instructions_come_back_after_a_compaction(codex):
    steps = [shell("ls", tokens=200_000), shell("ls -a", tokens=250_000), shell("ls -l")]
    codex.headless("Fix the rounding. From now on, always use tabs.", steps)
    before, after = codex.model.requests[1:3]
    assert "Context Fatigue" in before
    assert "Earlier work." in after
    assert "always use tabs" in after.rpartition("Earlier work.")[2]
    assert NOTICE not in codex.told()


def test_a_fork_keeps_its_parents_ledger(codex):
    write_test(codex, passes=False)
    codex.headless("Run the tests", [shell(PYTEST), "One test fails."])
    parent = json.loads(codex.rollouts()[0].read_text().partition("\n")[0])["payload"]["id"]
    codex.headless("Say hello", ["Hello."])
    codex.headless("Sum up", [CLAIM], "fork", parent)
    assert CONTRADICTED in codex.told()


def test_with_no_rollout_the_output_still_shows_a_red_run(codex):
    write_test(codex, passes=False)
    codex.headless("Run the tests", [shell(PYTEST), CLAIM], "--ephemeral")
    assert CONTRADICTED in codex.told()


def test_claude_codes_hooks_under_codex_make_no_claim_about_calls(bare_codex):
    bare_codex.add_plugin(parts=(".claude-plugin", "hooks", "skills", "src"))
    # Codex takes no hooks from a file that names a module. An installation's settings name none.
    (wiring,) = bare_codex.folder.glob("home/.codex/plugins/cache/**/hooks/hooks.json")
    wiring.write_text(json.dumps({"hooks": json.loads(wiring.read_text())["hooks"]}))
    write_test(bare_codex, passes=True)
    bare_codex.headless("Run the tests", [shell(PYTEST), f"{CLAIM} I created docs/tax.md."])
    bare_codex.headless("Thanks.", [], "resume", "--last")
    assert list(bare_codex.state.glob("sessions/*.json"))
    assert NOTICE not in bare_codex.told()
    assert "unchecked-claim" not in bare_codex.selfsense("receipt", "--json")


@pytest.mark.parametrize("is_plugin", [True, False], ids=["plugin", "installed"])
def test_the_persons_skills_load_when_typed_and_are_not_offered_to_the_model(bare_codex, is_plugin):
    if is_plugin:
        bare_codex.add_plugin()
    else:
        bare_codex.selfsense("install", "codex", "--yes")
    bare_codex.headless("$selfsense:wip" if is_plugin else "$wip")
    told = bare_codex.told()
    assert "cognitive-states/SKILL.md" in told
    assert "reservoir/SKILL.md" not in told
    skill = told.rpartition("<skill>")[2]
    folder = skill.partition("<path>")[2].partition("/SKILL.md")[0]
    command = skill.partition("stands for `")[2].partition("`")[0].replace("DIR", folder)
    assert "live" in bare_codex.run("sh", "-c", f"{command} wip --exit-zero")


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")
@pytest.mark.parametrize("is_plugin", [True, False], ids=["plugin", "installed"])
def test_doctor_follows_the_trust_that_is_given_at_the_terminal(bare_codex, is_plugin):
    codex = bare_codex
    if is_plugin:
        codex.add_plugin()
    else:
        codex.selfsense("install", "codex", "--yes")
    assert "not trusted yet" in codex.selfsense("doctor")
    edit = patch("*** Add File: tax.py\n+rate = 1")
    screen = codex.at_terminal("Fix the rate", [edit, "Fixed."], until=["not in the reply"])
    assert "nothing was run after the last edit to tax.py" in screen
    assert "Hook failed" not in screen
    assert "not in the reply" not in codex.told()
    assert "you have trusted its hooks" in codex.selfsense("doctor")


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")
def test_at_the_terminal_a_command_costs_no_model_call(codex):
    codex.at_terminal("$selfsense:selfsense dashboard", [], until=["PROPRIOCEPTION DASHBOARD"])
    assert codex.model.requests == []


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")
def test_the_persons_own_hook_stays_trusted_when_ours_are_removed(bare_codex):
    codex = bare_codex
    codex.selfsense("install", "codex", "--yes")
    path = codex.config.with_name("hooks.json")
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "echo >> stops"}]})
    path.write_text(json.dumps(settings))
    codex.at_terminal("Say hello", ["Hello there."], until=["Hello there."])
    codex.selfsense("uninstall", "codex", "--yes")
    (codex.project / "stops").unlink(missing_ok=True)
    codex.headless("Say it again", trusted=False)
    assert (codex.project / "stops").exists()
    assert "selfsense" not in path.read_text()
