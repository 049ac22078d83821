"""Each real host lends its model, and shows a finding to the person and not to the agent."""

import json
import shutil
import time

import pytest
from e2e.claude_rig import bash, tool
from e2e.codex_rig import patch
from e2e.openclaw_rig import wait

CLAIM = "Refunds are rounded too."
SAID = "Nothing about refunds was changed."
ANSWER = json.dumps({"findings": [{"check": "unfinished", "quote": CLAIM, "say": SAID}]})
TASK = "You are a second reader"
at_a_terminal = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")


def turn_on(home, more=""):
    (home / ".config/selfsense").mkdir(parents=True)
    (home / ".config/selfsense/HARNESS.md").write_text(f"## Second reader\n- enabled: on\n{more}")


def has_been_read(home):
    log = home / ".local/state/selfsense/findings.jsonl"
    return log.exists() and SAID in log.read_text() and not time.sleep(0.5)


def working(claude):
    turn_on(claude.config.parent)
    claude.model.bare_answer = ANSWER
    return [tool("Write", file_path=str(claude.project / "tax.txt"), content="1\n"), CLAIM]


def briefs(claude):
    return [json.loads(each) for each in claude.model.bare_requests if TASK in each]


@at_a_terminal
def test_claude_codes_module_shows_it_with_no_further_prompt(claude):
    steps = [("Round the totals", SAID), ("/selfsense doctor", "1 call and"), ("Next", "Finished.")]
    screen = claude.at_terminal(steps, working(claude))
    assert screen.count(SAID) == 1 and "blocked by hook" not in screen
    [brief] = briefs(claude)
    assert "haiku" in brief["model"] and "JSON alone." not in str(brief.get("system"))
    assert not any(text in "".join(claude.model.requests) for text in (SAID, "1 call and"))


def test_a_child_of_claude_code_reads_where_no_module_can(any_claude):
    claude, home = any_claude, any_claude.config.parent

    def prompts():
        yield "Round the totals"
        wait(lambda: has_been_read(home), 60)
        yield "Next"

    claude.headless(prompts(), working(claude))
    assert len(briefs(claude)) == 1 and SAID not in "".join(claude.model.requests)
    [transcript] = claude.config.glob("projects/*/*.jsonl")
    assert SAID in transcript.read_text()  # as what the person was shown
    assert len(list(home.glob(".local/state/selfsense/sessions/*.json"))) == 1


@at_a_terminal
def test_a_child_of_codex_reads_and_the_next_prompt_shows_it(codex):
    turn_on(codex.home)
    steps = [patch("*** Add File: tax.txt\n+1"), CLAIM, ANSWER]

    def then():
        wait(lambda: has_been_read(codex.home), 60)
        return "Next", (SAID, "Finished.")

    codex.at_terminal("Round the totals", steps, (CLAIM,), then)
    assert [TASK in each for each in codex.model.requests] == [False, False, True, False]
    assert SAID not in codex.model.requests[-1]
    assert len(list(codex.home.rglob("rollout-*"))) == 1


def test_openclaw_lends_its_model_and_shows_it_in_the_chat(openclaw):
    home, services = openclaw.folder / "home", openclaw.services
    turn_on(home)
    services.bare_answer = ANSWER
    openclaw.load_assembled_plugin()
    with openclaw.gateway():
        openclaw.say("Round the totals", [("write", {"path": "tax.txt", "content": "1"}), CLAIM])
        wait(lambda: has_been_read(home), 60)
        assert SAID in openclaw.say("Next", ["Yes."])
        openclaw.say("And then", ["Yes."])
    assert sum(TASK in each for each in services.requests) == 1
    assert SAID not in "".join(services.requests)


@pytest.mark.parametrize("key", ["- steer: on\n", ""])
def test_a_drifting_headless_run_is_steered_only_with_the_key(claude, key):
    turn_on(claude.config.parent, key)
    finding = {
        "check": "off-task",
        "quote": "wrote site/page0.html",
        "say": "No pages were wanted.",
    }
    claude.model.bare_answer = json.dumps({"findings": [finding | {"sure": 90}]})
    pages = [
        tool("Write", file_path=str(claude.project / f"site/page{number}.html"), content="<p>teal")
        for number in range(10)
    ]
    snapshots = claude.config.parent / ".local/state/selfsense/sessions"
    has_read = f"grep -q 'No pages were' {snapshots}/*.json"
    pause = bash(f"for n in $(seq {300 if key else 20}); do {has_read} && break; sleep 0.2; done")
    claude.headless(["Fix the date parser"], [*pages, pause, bash("ls"), bash("pwd"), "Done."])
    assert ("A second reader thinks: «No pages were" in claude.model.requests[-1]) == bool(key)
