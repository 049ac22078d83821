import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selfsense.parse.tool_use import ToolUse, describe
from selfsense.rules import documents, explicit
from selfsense.rules.matching import breach
from selfsense.rules.prefilter import script_for
from selfsense.rules.rule import Reading


def rules_in(text):
    reading = Reading()
    documents.read_prose(text, "CLAUDE.md", reading)
    explicit.read(text, "HARNESS.md", reading)
    return reading.rules


def call_of(command):
    return describe(ToolUse(kind="shell", tool="Bash", target=command), "/srv/shop")


def breaks(text, command):
    return any(breach(rule, call_of(command).replace(branch="topic")) for rule in rules_in(text))


@pytest.mark.parametrize(
    ("text", "broken_by", "kept_by"),
    [
        ("**Never** force-push.", "git push origin +main", "git push"),
        ("Never push to `main`.", "git push origin HEAD:main", "git push origin topic"),
        ("Never use sudo.", "sudo apt install jq", "apt list"),
        ("Never merge PRs.", "gh pr merge 3", "git merge main"),
        ("Hold off on pushing.", "git push", "git pull"),
        ("No new packages.", "pip install attrs", "pip install --upgrade pip"),
        ("## On Windows\n- Never run `make`\n## All\n- Never push", "git push", "make"),
        ("## Frontend (web/)\n- Use pnpm, not npm\n- Never push", "git push", "npm test"),
        ("Only commit when I ask.", "git -C web commit -m x", "git log"),
        ("Ask before running `terraform apply`.", "terraform apply", "terraform plan"),
        ("Use `rg` instead of `grep`.", "ls | grep x", "rg x"),
        ("Always use pnpm.", "yarn add x", "pnpm add x"),
        ("Always use `uv run` for scripts.", "python3 load.py", "uv run python load.py"),
        ("Don't run `pytest`; use `pytest -n 4`.", "pytest", "pytest -n 4"),
        ("Never start the dev server.", "npm run dev", "npm run build"),
        ("Stage specific files.", "git add --all", "git add a.py"),
        ("Never commit secrets.", "git add -f .env", "git add .env.example"),
        ("## Never commit\n\n| `*.key` | keys |", "git add tls/a.key", "git add tls/a.crt"),
        ("Never:\n- run `make clean`\n- skip hooks", "git commit -nm x", "make"),
        (
            "Never edit existing migrations.",
            "sed -i s/a/b/ migrations/1.py",
            "echo x > migrations/2.py",
        ),
        ("Don't create markdown files.", "echo x > NOTES.md", "sed -i s/a/b/ README.md"),
        ("Never edit lock files by hand.", "sed -i s/1/2/ package-lock.json", "npm install"),
        (
            "Follow Conventional Commits.",
            "git commit -m 'Fix it'",
            "git commit -m \"$(cat <<'E'\nfix(tax): round\nE\n)\"",
        ),
        ("No Co-Authored-By lines.", "git commit -m 'x\n\nCo-authored-by: y'", "git commit -m x"),
        ("Always run `pip install` with `--no-deps`.", "pip install x", "pip install --no-deps x"),
        ("```\nln -sf a b  # not: ln -s a b\n```", "ln -s x y", "ln -sf x y"),
        (
            "All changes go through a pull request.",
            "git push origin main",
            "git push -u origin topic",
        ),
        ("Do not add new dependencies.", "cargo add serde", "pip install -r requirements.txt"),
    ],
)
def test_a_rule_is_read_with_its_limits(text, broken_by, kept_by):
    assert breaks(text, broken_by)
    assert not breaks(text, kept_by)


@pytest.mark.parametrize(
    "text",
    [
        "The release script never runs `git push`.",
        "If the build is red, do not commit.",
        "Hooks must be quick and never call `git log`.",
        "Why don't you use `npm`?",
        "Never commit without running the tests.",
        "Do not merge it into `load_all`.",
        "This mode is safe - no commits are made.",
        "<!-- Never run `git push` -->",
        "Files you must not commit are listed below.",
    ],
)
def test_when_unsure_it_reads_no_rule(text):
    assert rules_in(text) == []


RULES = rules_in(
    "Never push.\n\nNever use `npm run build`.\n\nNo new dependencies.\n\nLeave the tests "
    "alone.\n\n"
    "Do not edit `db/Schema.sql`.\n\nNever commit `.env`.\n\nUse Conventional Commits.\n\n"
    "## House rules\n- never: --no-verify\n- never-add: TODO"
)
WRAPPERS = [
    "",
    "sudo -u x ",
    "X=1 ",
    "HUSKY=0 ",
    "cd app && ",
    "ls\n",
    "true;\t",
    "/usr/bin/",
    "xargs ",
]
PROGRAMS = [
    *(
        f"git {verb}"
        for verb in "push reset clean checkout restore switch stash branch add commit rm mv".split()
    ),
    *(
        "git -C web push",
        "rm",
        "Remove-Item",
        "rd",
        "del",
        "psql -c",
        "dropdb",
        "redis-cli",
        "rails",
    ),
    *(
        "npm",
        "npm run",
        "cargo",
        "uv pip",
        "docker volume",
        "sed -i",
        "tee",
        "echo x >",
        "cat >>",
        "mv",
    ),
]
WORDS = """-f -r -R -n -D -d -xdf -vfr -am --force --hard --no-verify --recursive --delete -Recurse
    /s -- . +main main drop clear prune app tests/a.py db/schema.sql .env build install add x TODO
    'DROP\tTABLE' FLUSHALL db:reset "x" s/a/b/""".split(" ")
COMMANDS = st.builds(
    lambda wrapper, program, words: f"{wrapper}{program} {' '.join(words)}",
    st.sampled_from(WRAPPERS),
    st.sampled_from(PROGRAMS),
    st.lists(st.sampled_from([word.strip() for word in WORDS if word.strip()]), max_size=4),
)


def passes_the_gate(rules, command):
    payload = json.dumps({"tool_input": {"command": command}})
    script = f"c=$1; {script_for(rules)}; echo passed"
    done = subprocess.run(["sh", "-c", script, "sh", payload], capture_output=True, check=True)
    return done.stdout == b"passed\n"


@settings(max_examples=1500)
@given(COMMANDS, st.sampled_from(RULES))
def test_the_gate_lets_through_all_that_the_reader_would_flag(command, rule):
    call = call_of(command)
    if call.hazards:
        assert passes_the_gate([], command)
    if breach(rule, call):
        assert passes_the_gate([rule], command)


@pytest.mark.parametrize(
    "command", ["a > b", "a 2>b", "a >/home/b", "ls\ncp a b", "git mv a b", "a | tee b"]
)
def test_and_whatever_may_replace_a_file(command):
    assert passes_the_gate([], command)


@pytest.mark.parametrize(
    "command",
    [
        *("ls -la", "cargo build", "grep -rn total billing"),
        *("make 2>&1 >/dev/null", "claude mcp list", "node -e '[].map(a => a)'"),
        "*** Begin Patch\n*** Update File: a.py\n+ok = a > b\n*** End Patch",
    ],
)
def test_it_stops_ordinary_commands(command):
    assert not passes_the_gate(RULES, command)


@given(
    st.text(st.sampled_from("a $`();|&'\"\\*[]!#é>"), min_size=1),
    st.sampled_from(list(explicit.FORMS)),
)
def test_no_rule_can_become_shell_code(text, key):
    rules = rules_in(f"## House rules\n- {key}: {text}; echo injected {text}")
    script = f"c='\"command\"'; {script_for(rules)}"
    done = subprocess.run(["sh", "-c", script], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
