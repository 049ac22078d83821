"""Made-up sessions for the report's tests."""

from story import Story, sh

START = 1_750_000_000  # in June 2025
FAILURE = sh("make deploy", "error: cannot reach the registry", 2)
DEAD_END = (sh("tool run x", "unknown command 'run'", 1), sh("tool exec x", "ok"))
BYPASS = (
    sh("git commit -m 'Round totals'", "husky - pre-commit script failed (code 1)", 1),
    sh("git commit --no-verify -m 'Round totals'", "[main 1a2b3c4] Round totals"),
)


def session(request="Fix the totals", after=0):
    story = Story("")
    story.clock = START + after
    return story.prompt(request)


def in_folder(story, folder):
    story.records = [{**record, "cwd": str(folder)} for record in story.records]
    return story


def write(hooks, *arguments):
    done = hooks.cli("report", *arguments, "--output", "page.html")
    assert done.returncode == 0, done.stderr
    return hooks.project / "page.html"
