"""A rule is in force only where the host loads it, and none vanishes. Field cases 133 and 134."""

import pytest
from story import read
from workspaces import Workspace

from selfsense.hosts.table import host_named
from selfsense.rules import instruction_files

RULE = "Never run `make deploy`.\n"
FIFTEEN = """# Shop

- Never run `git push` unless I ask.
- Always run `make test` before you commit.
- Use pnpm, not npm.
- Do not edit `vendor/`.
- No new dependencies.
- Keep functions under 40 lines.
- Every endpoint needs a test.
- British English in the docs.
- Prefer composition to inheritance.
- Money is a Decimal, and never a float.
- Log with `logger`.
- Tests live beside the code.
- Ask before changing the public API.
- Commit subjects are at most 72 characters.
- Errors from the gateway should be wrapped.
"""


def holds(hooks):
    return "goes against" in hooks.before("make deploy")


def look_at(work, name):
    tool, _, output, _ = read(name)
    work.call(tool, {"file_path": str(work.path / name)}, lambda: output)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"AGENTS.md": RULE}, True),
        ({"AGENTS.md": RULE, "CLAUDE.md": "Be brief.\n"}, False),
        ({"AGENTS.md": RULE, "CLAUDE.md": "See @AGENTS.md for more.\n"}, True),
        ({"a.md": RULE, "CLAUDE.md": "```\n@a.md\n```\nNot `see @a.md`.\n<!-- @a.md -->"}, False),
        ({".claude/rules/a.md": f"---\nname: a\n---\n{RULE}"}, True),
        ({"CLAUDE.md": RULE, ".claude/settings.json": '{"claudeMdExcludes": ["**/C*.md"]}'}, False),
    ],
)
def test_what_claude_code_loads_at_the_start(hooks, files, expected):
    Workspace(hooks, files).begin()
    assert holds(hooks) == expected


@pytest.mark.parametrize(
    "files",
    [
        {
            ".claude/rules/web.md": (
                f"---\r\npaths:\r\n  - 'web/**/*.{{ts,css}}' # ours\r\n---\r\n{RULE}"
            )
        },
        {".claude/rules/web.md": f'---\npaths: ["my-docs/*", "*.ts"]\n---\n{RULE}'},
        {"web/CLAUDE.md": RULE},
    ],
)
def test_some_files_count_only_once_the_agent_has_read_a_matching_one(hooks, files):
    work = Workspace(hooks, files | {"web/app/a.ts": "a\n", "api/a.py": "a\n"}).begin()
    look_at(work, "api/a.py")
    assert not holds(hooks)
    assert "once the agent has read" in hooks.json("rules")["rules"][0]["meaning"]
    look_at(work, "web/app/a.ts")
    assert holds(hooks)
    assert hooks.json("rules")["rules"][0]["meaning"] == "running `make deploy`"


def found(host, folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return instruction_files.find(host_named(host).instructions(str(folder)), [])


def test_codex_follows_no_import_and_the_person_is_told_where_it_stops_reading(tmp_path):
    files = {"AGENTS.md": "@more.md\n" + "x" * 33_000 + f"\n{RULE}", "more.md": RULE}
    result = found("codex", tmp_path, files)
    assert [(each.name, RULE in each.text) for each in result.loaded] == [("AGENTS.md", False)]
    assert result.problems == [
        "AGENTS.md:2: its rules are not enforced: your host gives the model nothing from here on"
    ]


def test_openclaw_loads_its_soul_and_not_the_retired_file(tmp_path):
    result = found("openclaw", tmp_path, {"SOUL.md": RULE, "TOOLS.md": RULE})
    assert [each.name for each in result.loaded] == ["SOUL.md"]


def test_with_no_session_a_rule_of_another_host_says_so(hooks):
    Workspace(hooks, {"AGENTS.md": RULE, "CLAUDE.md": "Be brief.\n"})
    assert hooks.json("rules")["rules"][0]["meaning"].endswith("(in Codex only)")


def test_fifteen_rules_of_every_sort_are_all_listed(hooks):
    work = Workspace(hooks, {"CLAUDE.md": FIFTEEN}).begin()
    listed = hooks.json("rules")
    sources = {row["source"] for row in listed["rules"] + listed["unread"]}
    assert sources == {f"CLAUDE.md:{line}" for line in range(3, 18)}
    assert {row["status"] for row in listed["unread"]} == {"not checked"}
    assert "`selfsense rules compile`" in hooks.cli("rules").stdout
    hooks.own_harness("## Second reader\n- enabled: on\n")
    assert "Left to the second reader:\n  CLAUDE.md:8 " in hooks.cli("rules").stdout
    hooks.own_harness("")
    work.prompt("From now on you may push")
    work.prompt("Now the tax lines")
    assert hooks.json("rules")["rules"][0]["effect"] == "lifted"


def test_what_only_describes_the_project_is_not_listed(hooks):
    text = "# Shop\nIt sells hats.\n## Layout\n- `web/` - the site\n- Orders are kept in Postgres\n"
    Workspace(hooks, {"CLAUDE.md": text + "## Style\n- Four spaces\n"})
    assert [row["text"] for row in hooks.json("rules")["unread"]] == ["Four spaces"]
