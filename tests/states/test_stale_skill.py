import pytest
from hook_runner import to_model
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
