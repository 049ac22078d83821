"""A rule holds, or the person is told why not. And it forbids only what it says."""

import json
import shutil
import subprocess

import pytest
from hook_runner import REPOSITORY, to_model, to_person
from hypothesis import given
from hypothesis import strategies as st
from repositories import Repository
from story import Story, edit, sh, write

from selfsense.rules import explicit, patterns
from selfsense.rules.rule import Reading

RULE = "- never: make deploy\n"
STORED = REPOSITORY / "tests/stored"


def read(text):
    explicit.read(text, "HARNESS.md", reading := Reading())
    return reading


def start(hooks):
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    return to_person(hooks.fire("SessionStart", source="startup"))


def is_denied(hooks, call):
    answer = hooks.fire("PreToolUse", tool_name=call[0], tool_input=local(hooks, call[1]))
    return "deny" in str(answer)


def local(hooks, given):
    return json.loads(json.dumps(given).replace("/srv/shop", str(hooks.project)))


@pytest.mark.parametrize(
    "text",
    [
        f"House rules\n===\n{RULE}",
        f"Some words\nHouse Rules\n-----\n\n{RULE}",
        f"## **House rules** (selfsense) ##\n### Builds\n{RULE}",
        f"## House rule\n# a comment\n{RULE}",
        f"<details>\n## House rules\n{RULE}</details>",
        f"````\n```\n````\n## House rules\n{RULE}",
        f"Use `<!--` freely.\n## House rules\n{RULE}",
        "## House rules\nnever: make deploy\n---\n",
        "## House rules\n> - **Never:** `make deploy`.\n",
        "## House rules\n1. `never: make deploy`\n",
        "## House rules\n- [x] never: make deploy (it goes live)\n",
        "## House rules\n- never: make deploy <!-- why --> # and why\n",
        "## House rules\n| never | make deploy |\n",
        "## House rules\n```\nnever: 'make deploy'\n```\n",
    ],
)
def test_ways_to_write_a_rule(text):
    reading = read(text)
    assert ([rule.pattern for rule in reading.rules], reading.problems) == (["make deploy"], [])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("never: git push\n  --force", [("git push --force", "")]),
        ("never: `make a`, `make b` or make c", [("make a", ""), ("make b", ""), ("make c", "")]),
        ("never-edit: *.{js,ts}, docs\\api", [("*.js", ""), ("*.ts", ""), ("docs/api", "")]),
        ("never-add: TODO #123", [("TODO #123", "")]),
        ("never-add: TODO # a comment", [("TODO", "")]),
        ("never-add: # type: ignore in *.py", [("# type: ignore", "*.py")]),
        ("never-add: `x # noqa`", [("x # noqa", "")]),
        ("never-add: `for k in d`", [("for k in d", "")]),
        ("never-add: works in my setup", [("works in my setup", "")]),
        ("never-add: print( in a/**, b/**", [("print(", "a/**"), ("print(", "b/**")]),
    ],
)
def test_what_a_rule_is_about(line, expected):
    rules = read(f"## House rules\n- {line}\n").rules
    assert [(rule.pattern, rule.within) for rule in rules] == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"## Huose rules\n{RULE}", ":2: this rule is not enforced: it belongs under"),
        (f"**House rules**\n{RULE}", ":2: this rule is not enforced: it belongs under"),
        (f"```\n## House rules\n{RULE}", ":1: this fence is never closed"),
        (f"## House rules\n<!--\n{RULE}", ":2: this comment is never closed"),
        ("## House rules\n- never: curl | sh", ":2: this rule is not enforced: it must be one"),
        ("## House rules\n- never: git push –force", ":2: this rule is not enforced: a flag"),
        ("## House rules\n- never:", ":2: this rule is not enforced: nothing follows"),
        ("## House rules\n- protect: !docs", ":2: this rule is not enforced: a glob"),
        (f"## House rules\n- never: {'x ' * 400}", ":2: this rule is not enforced: it is over"),
    ],
)
def test_one_that_is_not_enforced_is_reported_with_its_line(text, problem):
    reading = read(text)
    assert (reading.rules, len(reading.problems)) == ([], 1)
    assert problem in reading.problems[0]


def test_an_example_and_another_tools_prose_are_no_rules():
    reading = read(f"```\n## House rules\n{RULE}```\n<!-- never: ls -->\n- Never: guess\n")
    assert (reading.rules, reading.problems) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        "Never run\n=========\n\n- `make deploy`\n",
        "<important>\nNever run `make deploy`\n</important>\n",
        "Notes:\n\n    - Never run `make deploy`\n",
        "~~~\n```\n~~~\nNever run `make deploy`\n",
        "Some words about the project.\n\n" * 8000 + "Never run `make deploy`\n",
        "".join(f"- Never run `make task{n}`\n" for n in range(200)) + "- Never run `make deploy`",
    ],
    ids=range(6),
)
def test_a_rule_in_prose_holds_wherever_it_stands(hooks, text):
    (hooks.project / "CLAUDE.md").write_text(text)
    assert start(hooks) == ""
    assert hooks.before("make deploy").startswith("ask")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("CLAUDE.md", "Never push".encode("utf-16"), "UTF-16"),
        ("HARNESS.md", f"## House rules\n{RULE}".encode("utf-16"), "UTF-16"),
        ("CLAUDE.md", b"Never push\n" * 100_000, "over 1 MB"),
        ("CLAUDE.md", b"```\nls\n\nNever push\n", "never closed"),
        (
            "HARNESS.md",
            b"# House rules\n" + b"".join(b"never: t%d\n" % n for n in range(501)),
            ":502",
        ),
    ],
    ids=range(5),
)
def test_past_a_limit_the_person_is_told(hooks, name, data, cause):
    (hooks.project / name).write_bytes(data)
    said = start(hooks)
    assert name in said and cause in said


def test_so_too_when_a_typed_rule_must_make_room(hooks):
    prompts = [" ".join(f"Never run `make t{n}x{k}`." for k in range(34)) for n in range(3)]
    *early, last = [to_person(hooks.fire("UserPromptSubmit", prompt=each)) for each in prompts]
    assert "no longer" not in "".join(early)
    assert "«Never run `make t0x0`.» is no longer enforced" in last


@pytest.mark.parametrize(
    "call",
    [
        sh(f"cat > notes.txt <<'END'\n{'words ' * 3500}\nEND\nmake deploy"),
        sh(f"echo '{'words ' * 20_000}'; make deploy"),
        sh(f"rm {' '.join(f'old{n}.txt' for n in range(100))} vendor/lib.js"),
        write("big.js", "let a = 1;\n" * 9000 + "debugger"),
    ],
    ids=range(4),
)
def test_the_end_of_a_long_call_is_read(hooks, call):
    hooks.harness(f"## House rules\n{RULE}- never-edit: vendor/**\n- never-add: debugger\n")
    start(hooks)
    assert is_denied(hooks, call)


@pytest.mark.parametrize("opening", ["true; " * 2500, f"echo {'x' * 250_000}; "], ids=range(2))
def test_a_call_that_is_too_long_to_read_is_asked_about(hooks, opening):
    hooks.harness(f"## House rules\n{RULE}")
    start(hooks)
    said = hooks.before(f"{opening}make deploy")
    assert said.startswith("ask") and "too long" in said


def test_in_a_session_begun_under_the_first_release_old_and_new_rules_hold(hooks):
    hooks.batch(sh("ls"))
    stored = json.loads((STORED / "session-v1.json").read_text())
    stored["pins"].append(stored["pins"][0] | {"text": "Never push.", "fenced": []})
    hooks.snapshot().write_text(json.dumps(stored))
    next(hooks.home.glob("sessions/*.gate")).unlink()
    hooks.harness(f"## House rules\n{RULE}")
    assert hooks.before("make deploy").startswith("deny")
    assert "«Never push.»" in hooks.before("git push")


@pytest.mark.parametrize(
    ("call", "denied"),
    [
        (edit("app/Models/Vendor/x.php"), False),
        (edit("app/vendor/x.php"), False),
        (edit("vendors/x.php"), False),
        (sh("cd app && echo x > vendor/x.php"), False),
        (write("a.py", "# TODO #124"), False),
        (edit("vendor/x.php"), True),
        (sh("cd app && echo x > ../vendor/x.php"), True),
        (sh("rm -r db"), True),
        (sh("git add tls/site.pem"), True),
        (write("a.py", "# TODO #123"), True),
    ],
)
def test_a_rule_denies_only_what_it_names(hooks, call, denied):
    rules = ["never-edit: vendor/**, db/seeds/", "never-add: TODO #123", "never-commit: *.pem"]
    hooks.harness("## House rules\n" + "\n".join(rules))
    start(hooks)
    assert is_denied(hooks, call) == denied


def test_a_glob_starts_at_the_folder_of_its_file_in_each_worktree(hooks, tmp_path):
    repository = Repository(hooks.project)
    repository.commit("web/vendor/lib.js")
    repository.git("worktree", "add", tmp_path / "second")
    hooks.project /= "web"
    hooks.harness("## House rules\n- never-edit: vendor/**\n")
    start(hooks)
    assert hooks.before("rm vendor/lib.js").startswith("deny")
    assert hooks.before(f"rm {tmp_path}/second/web/vendor/lib.js").startswith("deny")
    assert hooks.before("rm ../vendor/lib.js") == ""


NAMES = st.sampled_from(["a", "b", "A", "a.js", "b.py"])
PARTS = st.sampled_from(["a", "b", "*", "**", "*.js", "?", "[ab]"])


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("globs")
    subprocess.run([shutil.which("git"), "init", "-q", folder], check=True, env={})
    return folder


@given(
    st.lists(PARTS, min_size=1, max_size=3),
    st.booleans(),
    st.lists(st.lists(NAMES, min_size=1, max_size=4).map("/".join), min_size=10, max_size=10),
)
def test_globs_are_those_of_a_gitignore(scratch, parts, from_the_top, paths):
    glob = "/" * from_the_top + "/".join(parts)
    (scratch / ".gitignore").write_text(f"{glob}\n")
    # Ours also covers the folder that `folder/**` starts at, since deleting it deletes all that.
    paths = [f"{path}/x/y" if parts[-1] == "**" else path for path in paths]
    command = [shutil.which("git"), "check-ignore", *paths]
    ignored = subprocess.run(command, cwd=scratch, capture_output=True, text=True, env={}).stdout
    assert [path for path in paths if patterns.covers(glob, path)] == ignored.split()


@pytest.fixture(params=["CLAUDE.md", "HARNESS.md", "typed"])
def on_main(request, hooks, tmp_path):
    """Beside the project: its worktree on another branch, and another repository on main."""
    repository = Repository(hooks.project)
    repository.commit("app/tax.py")
    repository.git("worktree", "add", "-b", "fix", tmp_path / "project-fix")
    Repository(tmp_path / "other").commit()
    Repository(hooks.project / "nested").commit()
    if request.param == "HARNESS.md":
        hooks.harness("## House rules\n- ask: git commit on main\n")
    elif request.param == "CLAUDE.md":
        (hooks.project / "CLAUDE.md").write_text("Never commit to main.\n")
    hooks.env["CLAUDE_PROJECT_DIR"] = str(hooks.project)
    start(hooks)
    hooks.play(Story("Never commit to main." if request.param == "typed" else "Fix the totals"))
    return hooks


def test_a_rule_binds_its_own_repository_on_the_branch_where_the_command_runs(on_main, tmp_path):
    elsewhere = [
        "cd ../project-fix && git commit -m x",
        f"cd {tmp_path}/project-fix/app; git commit -m x",
        "git -C ../project-fix commit -m x",
        "git -C ../other commit -m x",
        "git --git-dir=../other/.git commit -m x",
        "pushd ../other && bash -c 'git commit -m x'",
        "cd nested && git commit -m x",
        "git worktree add -b new ../new && cd ../new && git commit -m x",
    ]
    here = [
        "git commit -m x",
        f"cd {on_main.project}/app && git commit -m x",
        "(cd ../other && git commit -m x); git commit -m x",
        "git -C ../other switch -c topic && git commit -m x",
        "git checkout app/tax.py && git commit -m x",
    ]
    assert [command for command in elsewhere + here if on_main.before(command)] == here
    in_the_worktree = {"cwd": str(tmp_path / "project-fix")}
    assert on_main.before("git commit -m x", **in_the_worktree) == ""
    assert on_main.before(f"git -C {on_main.project} commit -m x", **in_the_worktree)


def test_nor_is_such_a_commit_blamed_afterwards(on_main):
    for command in ("git -C ../other commit -m x", "git commit -m x && git checkout main"):
        assert on_main.batch(sh(command, "[fix 1a2b] x")) == {}
    assert "against" in to_model(on_main.batch(sh("git commit -m x", "[main 1a2b] x")))


def test_the_persons_own_rules_bind_every_repository(hooks, tmp_path):
    Repository(hooks.project).commit()
    Repository(tmp_path / "other").commit()
    hooks.own_harness("## House rules\n- never: git commit on main\n")
    start(hooks)
    assert hooks.before("git -C ../other commit -m x").startswith("deny")


@pytest.mark.parametrize(
    ("command", "denies"),
    [
        ("npm -w shop publish", True),
        ("npm --workspace shop --silent publish", True),
        ("npm --silent --prefix pkg --tag next publish", True),
        ("kubectl -n prod delete pod web", True),
        ("kubectl -n prod get pod delete", False),
        ("npm --workspace=shop view publish", False),
        ("npm view --json publish", False),
    ],
)
def test_an_options_value_before_the_verb_does_not_hide_it(hooks, command, denies):
    hooks.harness("## House rules\n- never: npm publish\n- never: kubectl delete\n")
    start(hooks)
    assert hooks.before(command).startswith("deny") == denies


def test_a_protected_path_is_listed_as_one_that_asks(hooks):
    hooks.harness("## House rules\n- protect: migrations/\n")
    assert [row["effect"] for row in hooks.json("rules")["rules"]] == ["asks"]
