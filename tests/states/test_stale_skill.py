import pytest
from hook_runner import to_model
from repositories import Repository
from story import Story, sh

BODY = (
    "# Release\n\nRun `./scripts/tag.sh`, "
    "then:\n\n```sh\npackager build --legacy\nuploader send\n```\n"
)


@pytest.mark.parametrize(
    ("command", "error", "line"),
    [
        ("./scripts/tag.sh v2", "bash: ./scripts/tag.sh: No such file or directory", 3),
        ("packager build --legacy", "error: unknown option '--legacy'", 6),
        ("uploader send 2>&1 | tail", "zsh: command not found: uploader", 7),
    ],
)
def test_what_is_missing_stands_in_the_skill(command, error, line):
    message = (
        Story().skill("release", BODY).do(sh(command, error, int("|" not in command))).message()
    )
    assert f"«/srv/shop/.claude/skills/release/SKILL.md», line {line} of its body" in message


@pytest.mark.parametrize(
    "failure",
    [
        sh("packager build --legacy", "error: the disk is full", 1),
        sh("cat notes/todo.txt", "cat: notes/todo.txt: No such file or directory", 1),
        sh("uploader send", "uploader: Not Found (HTTP 404)", 1),
        sh("other --legacy", "unknown option --legacy", 1),
    ],
)
def test_any_other_failure_is_only_noted(failure):
    story = Story().skill("release", BODY).do(failure)
    assert (story.said(), len(story.noted("skill-staleness"))) == ([], 1)


def test_a_typed_skill_is_read_from_its_file(hooks):
    (folder := hooks.project / ".claude/skills/release").mkdir(parents=True)
    (folder / "SKILL.md").write_text(f"---\nname: release\n---\n{BODY}")
    hooks.fire("UserPromptSubmit", prompt="/release")
    assert "SKILL.md», line 10)" in to_model(
        hooks.batch(sh("uploader send", "uploader: command not found", 127))
    )


def test_looking_for_a_path_that_need_not_exist_is_no_staleness():
    story = Story().skill("setup", "See whether `config/local.yml` exists.")
    missing = sh("ls config/local.yml", "ls: config/local.yml: No such file or directory", 1)
    assert story.do(missing).said() == []


def test_nor_is_such_a_look_among_other_commands():
    story = Story().skill("setup", "See whether `config/local.yml` exists.")
    error = "ls: config/local.yml: No such file or directory"
    assert story.do(sh("make info; ls config/local.yml", error, 1)).said() == []


NO_SCRIPT = 'npm error Missing script: "{}"'


def after(hooks, instructions, command, error):
    (hooks.project / "CLAUDE.md").write_text(f"# Shop\n\n{instructions}\n")
    return to_model(*hooks.play(Story().do(sh(command, error, 1))))


@pytest.mark.parametrize(
    ("instructions", "line"),
    [
        ("Check it with `npm run verify`.", 3),
        ("```sh\nnpm ci\nnpm run verify  # all checks\n```", 5),
    ],
)
def test_a_stale_command_in_an_instruction_file_is_named_with_its_line(hooks, instructions, line):
    message = after(hooks, instructions, "npm run verify 2>&1", NO_SCRIPT.format("verify"))
    assert f"«CLAUDE.md», line {line}, says «npm run verify" in message


@pytest.mark.parametrize(
    ("instructions", "command", "error"),
    [
        ("Run `npm run check` to `verify` it.", "npm run verify", NO_SCRIPT.format("verify")),
        ("Run `cd web && npm run verify`.", "npm run verify", NO_SCRIPT.format("verify")),
        ("Never run `python app.py`.", "python app.py", "sh: python: command not found"),
        ("Start it with `uv run python app.py`.", "python app.py", "sh: python: command not found"),
    ],
)
def test_the_agents_own_mistake_is_not_the_files(hooks, instructions, command, error):
    assert "stale-skill" not in after(hooks, instructions, command, error)


def unknown(name):
    return "Skill", {"skill": name}, f"<tool_use_error>Unknown skill: {name}</tool_use_error>", True


@pytest.mark.parametrize(
    "naming",
    ["Use the `ops:tag` skill.", "Then run /ops:tag.", "Load the skill **ops:tag** first."],
)
def test_a_skill_that_names_an_unknown_skill(naming):
    story = Story().skill("release", f"# Release\n{naming}")
    assert "line 2 of its body) says «ops:tag»" in story.do(unknown("ops:tag")).message()


def test_a_name_that_the_agent_made_up_is_not_the_skills():
    assert (
        Story().skill("release", "This skill will tag a release.").do(unknown("tag")).said() == []
    )


def test_nobody_is_told_to_edit_a_plugins_cache():
    cached = "/home/me/.claude/plugins/cache/market/ops/1.0/skills/release"
    missing = sh("uploader send", "uploader: command not found", 127)
    message = Story().skill("release", BODY, cached).do(missing).message()
    assert ("correct" in message, "leave its files alone" in message) == (False, True)


def test_the_audit_reads_instruction_files_and_knows_a_projects_tasks(hooks):
    Repository(hooks.project)
    (hooks.project / "web").mkdir()
    (hooks.project / "web/package.json").write_text('{"scripts": {"build": "vite"}}')
    (hooks.project / "Makefile").write_text("lint test: deps\n\ttrue\n")
    (hooks.project / "AGENTS.md").write_text(
        "Use `npm run build` and `make test`.\nThen `npm run verify`.\n\n"
        "Never use `make clean`.\n\n```sh\nmake docs\n./scripts/gone.sh\n```\n"
    )
    found = hooks.json("skills")["stale"]
    assert [(each["line"], each["name"]) for each in found if each["kind"] != "program"] == [
        (2, "npm run verify"),
        (7, "make docs"),
        (8, "./scripts/gone.sh"),
    ]
