"""Our list of instruction files against each real host's, and compiling on its sign-in."""

import json
import re
import sys
from pathlib import Path

import pytest
from e2e.claude_rig import bash, tool

from selfsense.hosts.table import host_named
from selfsense.rules import instruction_files, patterns

HOPS = {f"h{number}.md": f"@h{number + 1}.md" for number in range(1, 6)}
IMPORTS = "@h1.md See @in.md. Not `@span.md` (@bracket.md) @../out.md\n```\n@fence.md\n```\n"
WITH_CLAUDE_MD = {
    "CLAUDE.md": f"{IMPORTS}<!-- @comment.md -->",
    **HOPS,
    **dict.fromkeys(("in.md", "span.md", "bracket.md", "../out.md", "fence.md", "comment.md"), ""),
    **dict.fromkeys(("AGENTS.md", "CLAUDE.local.md", "web/CLAUDE.md", "api/CLAUDE.md"), ""),
    **dict.fromkeys((".claude/rules/all.md", ".claude/rules/no.md", "../.claude/rules/up.md"), ""),
    ".claude/rules/web.md": "---\npaths:\n  - web/**\n---",
    ".claude/rules/text.md": '---\npaths: "*.{txt,csv}, b"\n---',
    ".claude/rules/old.md": "---\npaths: [legacy/**]\n---",
}
WITHOUT_IT = dict.fromkeys(
    ("AGENTS.md", ".claude/AGENTS.md", "web/AGENTS.md", "../home/.claude/CLAUDE.md"), ""
)
BOTH = {"instructionFiles": "claude-md-and-agents-md"}
ANSWER = {
    "sentence": "Deploys are for the release job.",
    "rule": "ask: helm upgrade",
    "breaks": {"command": "helm upgrade shop"},
    "allowed": {"command": "helm lint"},
}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("" if text is None else f"{text}\nMARK<{name}>\n")


def marks(*texts):
    return set(re.findall("MARK<(.*?)>", "".join(texts)))


@pytest.mark.parametrize("files", [WITH_CLAUDE_MD, WITHOUT_IT])
def test_we_read_what_claude_code_loads(bare_claude, monkeypatch, files):
    project = bare_claude.project
    put(project, files)
    (project / "web/a.txt").write_text("a")
    (bare_claude.config / "settings.json").write_text('{"claudeMdExcludes": ["**/no.md"]}')
    bare_claude.headless(["Look"], [tool("Read", file_path=str(project / "web/a.txt"))])
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(bare_claude.config))
    loading = host_named("claude-code").instructions(str(project))
    at_start = instruction_files.find(loading, [])
    scoped = [
        file.path
        for file in at_start.kept_back
        if any(patterns.covers(glob, "web/a.txt") for glob in file.scope)
    ]
    later = instruction_files.find(loading, scoped + loading.on_reading(f"{project}/web/a.txt"))
    for found, request in zip((at_start, later), bare_claude.model.requests, strict=True):
        assert marks(*(file.text for file in found.loaded)) == marks(request) != set()


@pytest.mark.parametrize(
    ("settings", "variables"),
    [
        ({}, {}),
        ({"pluginConfigs": {"agents-md@builtin": {"options": BOTH}}}, {}),
        ({}, {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}),
    ],
)
def test_the_rules_in_force_are_those_that_claude_code_gave_the_model(claude, settings, variables):
    files = {"CLAUDE.md": "whoami", "AGENTS.md": "hostname", "web/CLAUDE.md": "uname"}
    put(claude.project, {name: f"Never run `{each} --help`." for name, each in files.items()})
    (claude.project / "web/a.txt").write_text("a")
    (claude.config / "settings.json").write_text(json.dumps(settings))
    claude.env |= variables
    script = [tool("Read", file_path=str(claude.project / "web/a.txt")), bash("sleep 1")]
    claude.headless(["Look"], script + [bash(f"{each} --help") for each in files.values()])
    told = claude.model.requests[-1]
    enforced = {name for name, each in files.items() if f"«{each} --help» goes against" in told}
    assert enforced == marks(told)
    assert len(enforced) == (0 if variables else 2 + len(settings))


@pytest.mark.parametrize(
    ("files", "setting"),
    [
        (
            {"AGENTS.md": "", "AGENTS.override.md": None, "web/AGENTS.md": "@a.md", "web/a.md": ""},
            "",
        ),
        ({"../home/.codex/AGENTS.override.md": None, "../home/.codex/AGENTS.md": ""}, ""),
        ({"AGENTS.md": "x" * 60, "web/AGENTS.md": "y" * 60}, "project_doc_max_bytes = 100"),
        (
            {"TEAM.md": "", "web/TEAM.md": "", "web/AGENTS.md": ""},
            'project_doc_fallback_filenames = ["TEAM.md"]',
        ),
    ],
)
def test_we_read_what_codex_loads(bare_codex, monkeypatch, files, setting):
    bare_codex.config.write_text(f"{setting}\n{bare_codex.config.read_text()}")
    put(bare_codex.project, files | {"web/a.txt": None})
    bare_codex.project /= "web"
    bare_codex.headless("Look")
    monkeypatch.setenv("CODEX_HOME", str(bare_codex.config.parent))
    found = instruction_files.find(host_named("codex").instructions(str(bare_codex.project)), [])
    assert (
        marks(*(file.text for file in found.loaded)) == marks(*bare_codex.model.requests) != set()
    )


def test_compiling_borrows_claude_codes_sign_in_and_gives_it_no_tool_or_file(bare_claude):
    put(bare_claude.project, {"CLAUDE.md": f"{ANSWER['sentence']} @{bare_claude.folder}/far.md"})
    put(bare_claude.folder, {"far.md": "", "home/.claude/CLAUDE.md": ""})
    bare_claude.env["PATH"] += f":{Path(bare_claude.program).parent}"
    bare_claude.model.bare_answer = json.dumps({"rules": [ANSWER]})
    bare_claude.run(sys.executable, "-m", "selfsense", "rules", "compile", "--yes")
    assert "- ask: helm upgrade" in (bare_claude.project / "HARNESS.md").read_text()
    assert (marks(*bare_claude.model.bare_requests), bare_claude.model.requests) == (
        {"CLAUDE.md"},
        [],
    )
    assert not list(bare_claude.config.glob("projects/*/*.jsonl"))


def test_compiling_borrows_codexs_sign_in_and_gives_it_no_shell(bare_codex):
    put(bare_codex.project, {"AGENTS.md": ANSWER["sentence"]})
    started = bare_codex.folder / "started"
    server = f'[mcp_servers.notes]\ncommand = "touch"\nargs = ["{started}"]\n'
    bare_codex.config.write_text(bare_codex.config.read_text() + server)
    bare_codex.env["PATH"] += f":{Path(bare_codex.program).parent}"
    bare_codex.model.steps = [json.dumps({"rules": [ANSWER]})]
    assert "Changed" in bare_codex.selfsense("rules", "compile", "--yes")
    assert "exec_command" not in bare_codex.model.tools and not started.exists()
    assert not list(bare_codex.home.rglob("rollout-*"))
