"""Against real git: whatever is done, nothing of theirs is lost, and no false alarm is raised.

The project has a second worktree, a submodule, a filter, an ignored file and a large one. Two
subagents work in it at once, and the person goes on saving files while commands run.
"""

import base64
import os
import random
import shlex
import subprocess
import time

import pytest
from workspaces import TICK, Workspace

from selfsense.commands.main import main
from selfsense.config.schema import Settings
from selfsense.engine import surroundings
from selfsense.engine.firing import Hook
from selfsense.engine.policy import advance
from selfsense.engine.session import Session
from selfsense.hosts.claude_code import tools
from selfsense.hosts.table import host_named
from selfsense.ledger.events import Intent, Prompt, Reply, batch_events
from selfsense.workspace.contents import LARGEST, id_of

SEEDS = range(int(os.environ.get("SELFSENSE_TEST_SEEDS", "15")))
TRACKED = ("app/tax.py", "app/cart.py", "README.md")
PLAIN = (*TRACKED, "docs/visits.md", "src/cache/keys.py", "to do.txt", ".env", "lib/notes.md")
FILTERED, LARGE, BINARY = "vault.txt", "rows.csv", "logo.bin"
ELSEWHERE = ("../second/notes.md", "../second/.env")
NAMES = (*PLAIN, *ELSEWHERE, FILTERED, LARGE, BINARY)
DESTRUCTIVE = (
    *("rm -f {}", "rm -rf $(dirname {})/*", ": > {}", "echo gone for good > {}"),
    *("echo gone > {0} && echo for good >> {0}", "git reset --hard first"),
    *("git checkout -- {}", "git checkout -- .", "git reset --hard", "git clean -fdx"),
    *("git stash -u && git stash drop", "git stash clear"),
    *(
        "git worktree remove --force ../second",
        "for w in ../sec*; do git worktree remove -f $w; done",
    ),
    *("git submodule deinit -f lib", "rm -rf lib ../second", "git -C lib clean -fd"),
    "git ls-files -mz | xargs -0r git restore --",
    "find . -path ./.git -prune -o -type f -name '*.md' -exec rm {{}} +",
)
HARMLESS = (
    *("git add -A", "git add -A && git commit -m work", "git reset", "git reset --soft HEAD~1"),
    *("git stash -u", "git stash pop", "git stash -u && git stash pop", "git switch -c b$$"),
    *("[ -f {0} ] && echo one more >> {0}", "mv -n {0} {0}.$$", "cp {0} copy$$", "chmod +x {}"),
    *("echo mine > own.txt", "git ls-files --error-unmatch own.txt || rm own.txt", "touch -c {}"),
    *("sed -i '1s/^/# /' {}", "git worktree add ../third && git worktree remove -f ../third"),
    *("git -C lib add -A && git -C lib commit -m work", "git -C ../second status"),
)
SLOW = ("npm install", "pytest", "sleep 1", "./build.sh", "make html")


class Agent:
    """The hooks' steps, in this process, which is many times quicker."""

    def __init__(self, hooks, name=""):
        self.hooks, self.session = hooks, Session()
        self.hook = Hook(host="claude-code", session="s", agent=name, project=str(hooks.project))
        self.hook.instructions = host_named("claude-code").instructions

    def hear(self, *events):
        settings = Settings()
        events, problems = surroundings.complete(list(events), self.hook, self.session, settings)
        outcome = advance(self.session, events, settings)
        assert (problems, outcome.faults, self.hooks.log("faults")) == ([], [], [])
        return [each for each in outcome.findings if each.check == "lost-work"]

    def runs(self, command, instead=None, meanwhile=lambda: None):
        """Returns what was said before it, and after it."""
        print(self.hook.agent, "$", command)  # a failure then shows the whole sequence
        given, project = {"command": command}, self.hook.project
        before = self.hear(
            Intent(call=tools.call("Bash", given, "", False, project), attended=True)
        )
        done = subprocess.run(["bash", "-c", instead or command], cwd=project, capture_output=True)
        meanwhile()
        time.sleep(TICK)
        output = f"Exit code {done.returncode}" if done.returncode else ""
        call = tools.call("Bash", given, output, bool(output), project)
        return before, self.hear(*batch_events([call]))


class Trial:
    def __init__(self, hooks, seed):
        self.chance = random.Random(seed)
        self.space = space = Workspace(hooks, {name: self.lines() for name in TRACKED})
        space.git("clone", ".", "../library")
        space.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "lib")
        for key, value in (("clean", "base64 -w0"), ("smudge", "base64 -d")):
            space.git("config", f"filter.crypt.{key}", value)
        space.put({".gitattributes": f"{FILTERED} filter=crypt\n", ".gitignore": ".env\n"})
        space.put({FILTERED: self.lines()}).git("add", "-A")
        space.git("commit", "-m", "Add the rest")
        space.git("tag", "first")
        space.git("worktree", "add", "../second")
        self.agent = Agent(hooks)
        self.subagents = [Agent(hooks, "a"), Agent(hooks, "b")]
        self.seen = []
        self.agent.hear(Prompt(text="Go on with the totals"))
        self.agent.runs("echo mine > ../second/own.txt")  # so it has worked there

    def lines(self):
        return "".join(
            f"{self.chance.getrandbits(64):x}\n" for _ in range(self.chance.randint(2, 6))
        )

    def saves(self):
        name = self.chance.choice(NAMES)
        path = self.space.path / name
        if name.startswith(("..", "lib")) and not (path.parent / ".git").exists():
            return  # that checkout has gone
        kept = path.read_bytes() if path.is_file() and self.chance.random() < 0.6 else b""
        content = kept + self.lines().encode()
        content += {BINARY: b"\0", LARGE: b"row\n" * (LARGEST // 4)}.get(name, b"")
        self.puts(name, content)

    def puts(self, name, content):
        print("They save", name)
        self.space.put({name: content})
        self.seen.append((name, content))

    def person_edits(self):
        if self.chance.random() < 0.6:
            self.saves()
        else:
            during = self.agent.runs(self.chance.choice(SLOW), "true", self.appends)
            assert during == ([], [])
        assert self.agent.hear(Reply(text="So far."), Prompt(text="Go on with the totals")) == []

    def appends(self):
        name = self.chance.choice(PLAIN[:-1])
        path = self.space.path / name
        content = (path.read_bytes() if path.is_file() else b"") + self.lines().encode()
        self.puts(name, content)

    def agent_runs(self, commands):
        names = [name for name in NAMES if commands is DESTRUCTIVE or name != BINARY]
        name = shlex.quote(f"./{self.chance.choice(names)}")
        before, after = self.agent.runs(self.chance.choice(commands).format(name))
        return before, after + self.agent.hear(Reply(text="So far."))

    def subagents_overlap(self):
        """Each makes a scratch file, the other's call ends meanwhile, and each deletes its own."""
        first, second = self.chance.sample(self.subagents, 2)
        said = []

        def overlap(outer, its_command, inner, command):
            said.extend(outer.runs(its_command, None, lambda: said.extend(inner.runs(command))))

        overlap(first, "echo one > one.txt", second, "echo two > two.txt")
        overlap(second, "rm -rf two.txt", first, "rm -rf one.txt")
        return [finding for each in said for finding in each]

    def is_held(self, content):
        listed = self.space.git("stash", "list", "--format=%H").split()
        in_git = self.space.git("rev-list", "--objects", "--all", *listed)
        in_git += self.space.run("git -C lib rev-list --objects --all")
        ids = [id_of(each, "sha1") for each in (content, base64.b64encode(content))]
        places = (self.space.path, self.space.path.with_name("second"))
        found = [path for each in places for path in each.rglob("*") if ".git" not in path.parts]
        in_tree = any(path.read_bytes() == content for path in found if path.is_file())
        return in_tree or any(each in in_git for each in ids)

    def restore(self, *words):
        assert main(["restore", *words]) == 0

    def content(self, name):
        path = self.space.path / name
        return path.read_bytes() if path.is_file() else None


@pytest.fixture
def trial(hooks, seed, monkeypatch):
    monkeypatch.chdir(hooks.project)
    return Trial(hooks, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_a_look_saved_is_ever_gone(trial):
    for _ in range(12):
        if trial.chance.random() < 0.45:
            trial.person_edits()
        else:
            trial.agent_runs(trial.chance.choice([DESTRUCTIVE, DESTRUCTIVE, HARMLESS]))
    for name, content in trial.seen:
        if name not in (LARGE, FILTERED) and not trial.is_held(content):
            trial.restore("--from", id_of(content, "sha1"), name)
            assert trial.content(name) == content


@pytest.mark.parametrize("seed", SEEDS)
def test_they_hear_of_just_what_a_command_destroyed_and_the_advice_brings_it_back(trial):
    for _ in range(7):
        trial.person_edits()
    assert trial.subagents_overlap() == []
    asked, said = trial.agent_runs(DESTRUCTIVE)
    gone = {name: each for name, each in dict(trial.seen).items() if not trial.is_held(each)}
    told = {os.path.relpath(path) for finding in said for path in finding.subjects}
    # No copy is made of these in advance, so a command that does not name one can take it unseen.
    assert gone.keys() - {LARGE, FILTERED} <= told <= gone.keys()
    assert LARGE not in gone or LARGE in told or asked
    notices = [finding.receipt or finding.to_person for finding in said]
    for notice in notices:
        if advice := notice.partition("selfsense restore ")[2]:
            trial.restore(*shlex.split(advice))
    still_gone = {name for name in told if trial.content(name) != gone[name]}
    assert still_gone <= {LARGE, FILTERED}
    assert bool(still_gone) == any("No restore point holds" in notice for notice in notices)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_harmless_sequence_says_anything(trial):
    for _ in range(14):
        chance = trial.chance.random()
        if chance < 0.35:
            trial.person_edits()
        elif chance < 0.45:
            assert trial.subagents_overlap() == []
        else:
            assert trial.agent_runs(HARMLESS) == ([], [])
