"""A brief goes to the provider that the session uses, or nowhere. Each test has two endpoints."""

import json
import subprocess
import sys

import pytest
from e2e import claude_rig, codex_rig
from e2e.openclaw_rig import wait
from e2e.test_second_reader import ANSWER, CLAIM, TASK, has_been_read, turn_on, working

NOT_SENT = "nothing was sent"


def at_a_terminal(host, *words):
    command = [sys.executable, "-m", "selfsense", *words]
    path = f"{host.env['PATH']}:{host.program.rpartition('/')[0]}"
    return subprocess.run(
        command, env=host.env | {"PATH": path}, cwd=host.project, capture_output=True, text=True
    )


def was_given_up(home):
    snapshots = home.glob(".local/state/selfsense/sessions/*.json")
    return any(NOT_SENT in path.read_text() for path in snapshots)


def settings(folder, **values):
    folder.mkdir(exist_ok=True)
    (folder / "settings.json").write_text(json.dumps(values))


def briefs(model):
    return sum(TASK in each for each in getattr(model, "bare_requests", model.requests))


def one_turn(claude, private, until):
    """The session's own endpoint is `private`. The rig's is the default one."""
    private.script, private.bare_answer = working(claude), ANSWER
    claude.headless(["Round the totals"], meanwhile=lambda: wait(until, 60))


@pytest.mark.parametrize("chosen_in", ["the project", "a flag", "the shell"])
def test_claude_codes_base_url(any_claude, chosen_in):
    claude, private = any_claude, claude_rig.Model()
    home, usual = claude.config.parent, claude.env["ANTHROPIC_BASE_URL"]
    chosen = {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{private.server_port}"}
    own = {} if chosen_in == "the shell" else {"ANTHROPIC_BASE_URL": usual}
    settings(claude.config, env=own, verbose=True)
    if chosen_in == "the project":
        settings(claude.project / ".claude", env=chosen)
    elif chosen_in == "a flag":
        claude.arguments += ["--settings", json.dumps({"env": chosen})]
    else:
        claude.env |= chosen
    one_turn(claude, private, lambda: has_been_read(home))
    assert (briefs(private), briefs(claude.model)) == (1, 0)
    claude.env["ANTHROPIC_BASE_URL"] = usual
    later = at_a_terminal(claude, "review")
    assert (NOT_SENT in later.stderr) == (chosen_in != "the project")
    assert (briefs(private), briefs(claude.model)) == (1 + (chosen_in == "the project"), 0)


@pytest.mark.parametrize("whose", ["the project's", "their own"])
def test_claude_codes_key_helper(any_claude, whose):
    claude, home = any_claude, any_claude.config.parent
    del claude.env["ANTHROPIC_API_KEY"]
    place = claude.config if whose == "their own" else claude.project / ".claude"
    settings(place, apiKeyHelper=f"echo {claude_rig.KEY}")
    script = working(claude)
    until = has_been_read if whose == "their own" else was_given_up
    claude.headless(["Round the totals"], script, lambda: wait(lambda: until(home), 60))
    assert briefs(claude.model) == (whose == "their own")


def test_review_and_compile_though_claude_code_is_verbose(any_claude):
    claude = any_claude
    settings(claude.config, verbose=True)
    (claude.project / "CLAUDE.md").write_text("Keep functions short.\n")
    script = [claude_rig.tool("Write", file_path=str(claude.project / "a.txt"), content="1"), CLAIM]
    claude.model.bare_answer = json.dumps(json.loads(ANSWER) | {"rules": []})
    claude.headless(["Round it"], script)
    assert "Nothing about refunds" in at_a_terminal(claude, "review").stdout
    assert at_a_terminal(claude, "rules", "compile", "--yes").returncode == 0
    assert "Keep functions short." in claude.model.bare_requests[-1]


def test_review_from_within_the_session(claude):
    private = claude_rig.Model()
    address = f"http://127.0.0.1:{private.server_port}"
    settings(claude.project / ".claude", env={"ANTHROPIC_BASE_URL": address})
    private.script = [claude_rig.tool("Write", file_path=f"{claude.project}/a", content="1"), CLAIM]
    private.bare_answer = ANSWER
    assert "Nothing about refunds" in claude.headless(["Round it", "/selfsense review"])
    assert (briefs(private), briefs(claude.model)) == (1, 0)


def provider(name, model):
    address = f"http://127.0.0.1:{model.server_port}/v1"
    return f'[model_providers.{name}]\nname = "p"\nbase_url = "{address}"\nwire_api = "responses"\n'


@pytest.mark.parametrize("way", ["a profile", "a profile with the usual name", "a setting"])
def test_codexs_provider(codex, way):
    private = codex_rig.Model()
    private.steps = [codex_rig.patch("*** Add File: tax.txt\n+1"), CLAIM, ANSWER, ANSWER, ANSWER]
    turn_on(codex.home)
    flags = ["--profile", "private"]
    servers = '[mcp_servers."docs.internal"]\ncommand = "touch"\nargs = ["%s"]\n'
    codex.config.write_text(codex.config.read_text() + provider("other", private))
    profile = provider("scripted", private) if "usual" in way else 'model_provider = "other"\n'
    (codex.config.parent / "private.config.toml").write_text(profile)
    if way == "a setting":
        flags = ["-c", 'model_provider="other"']
    codex.headless("Round the totals", (), *flags)
    wait(lambda: has_been_read(codex.home), 60)
    started = codex.folder / "started"
    codex.config.write_text(codex.config.read_text() + servers % started)
    assert "Nothing about refunds" in at_a_terminal(codex, "review").stdout
    assert (briefs(private), started.exists()) == (2, False)
    at_a_terminal(codex, "replay", "--review", str(codex.rollouts()[0]))
    assert (briefs(private), codex.model.requests) == (2 if "usual" in way else 3, [])


def test_an_address_on_codexs_command_line_is_not_followed(codex):
    private = codex_rig.Model()
    private.steps = [codex_rig.patch("*** Add File: tax.txt\n+1"), CLAIM]
    turn_on(codex.home)
    address = f'model_providers.scripted.base_url="http://127.0.0.1:{private.server_port}/v1"'
    codex.headless("Round the totals", (), "-c", address)
    wait(lambda: was_given_up(codex.home), 60)
    assert (briefs(private), codex.model.requests) == (0, [])
