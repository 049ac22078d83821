"""Against real git: whatever is done, each version of theirs that a look saw can be had again."""

import os
import random
import subprocess

import pytest
from workspaces import Workspace

from selfsense.config.schema import Settings
from selfsense.engine.policy import advance
from selfsense.engine.session import Session
from selfsense.entrypoints import surroundings
from selfsense.hosts.claude_code import tools
from selfsense.hosts.hook import Hook
from selfsense.model.events import Intent, Prompt, batch_events
from selfsense.views import restore
from selfsense.workspace.version import id_of

SEEDS = range(int(os.environ.get("SELFSENSE_TEST_SEEDS", "15")))
TRACKED = ("app/tax.py", "app/cart.py", "README.md")
NAMES = (*TRACKED, "docs/visits.md", "src/cache/keys.py", "to do.txt", "logo.bin")
DESTRUCTIVE = (
    *("rm -f {}", "rm -rf $(dirname {})/*", ": > {}", "echo gone for good > {}"),
    *("git checkout -- {}", "git checkout -- .", "git reset --hard", "git clean -fdx"),
    *(
        "git stash -u && git stash drop",
        "git stash clear",
        "git ls-files -mz | xargs -0r git restore --",
    ),
    *(
        "find . -path ./.git -prune -o -type f -name '*.md' -exec rm {{}} +",
        "git reset --hard first",
    ),
)
HARMLESS = (
    *("git add -A", "git add -A && git commit -m work", "git reset", "git reset --soft HEAD~1"),
    *("git stash -u", "git stash pop", "git stash -u && git stash pop", "git switch -c b$$"),
    *("[ -f {0} ] && echo one more >> {0}", "mv -n {0} {0}.$$", "cp {0} copy$$", "chmod +x {}"),
    *("echo mine > own.txt", "git ls-files --error-unmatch own.txt || rm own.txt", "touch {}"),
)


class Trial:
    """The hooks' steps, in this process, which is many times quicker."""

    def __init__(self, hooks, seed):
        self.chance = random.Random(seed)
        self.space = Workspace(hooks, {name: self.lines() for name in TRACKED})
        self.space.git("tag", "first")
        self.session, self.settings = Session(), Settings()
        self.hook = Hook(host="claude-code", session="s", project=str(hooks.project))
        self.seen = []
        self.hear(Prompt(text="Go on with the totals"))

    def lines(self):
        return "".join(
            f"{self.chance.getrandbits(64):x}\n" for _ in range(self.chance.randint(1, 6))
        )

    def hear(self, *events):
        events, problems = surroundings.complete(
            list(events), self.hook, self.session, self.settings
        )
        outcome = advance(self.session, events, self.settings)
        assert (problems, outcome.faults, self.space.hooks.log("faults")) == ([], [], [])
        return [each for each in outcome.findings if each.check == "lost-work"]

    def person_edits(self):
        name = self.chance.choice(NAMES)
        path = self.space.path / name
        kept = path.read_bytes() if path.is_file() and self.chance.random() < 0.6 else b""
        content = kept + self.lines().encode() + (b"\0" if name.endswith(".bin") else b"")
        self.space.put({name: content})
        self.seen.append((name, content))
        assert self.hear(Prompt(text="Go on with the totals")) == []

    def agent_runs(self, commands):
        """Returns what was said before it, and after it."""
        names = [name for name in NAMES if commands is DESTRUCTIVE or not name.endswith(".bin")]
        command = self.chance.choice(commands).format(f"'./{self.chance.choice(names)}'")
        call = tools.call("Bash", {"command": command}, "", False, self.hook.project)
        before = self.hear(Intent(call=call))
        done = subprocess.run(["bash", "-c", command], cwd=self.space.path, capture_output=True)
        output = f"Exit code {done.returncode}" if done.returncode else ""
        call = tools.call("Bash", {"command": command}, output, bool(output), self.hook.project)
        return before, self.hear(*batch_events([call]))

    def is_held(self, content):
        listed = self.space.git("stash", "list", "--format=%H").split()
        in_git = self.space.git("rev-list", "--objects", "--all", *listed)
        found = [path for path in self.space.path.rglob("*") if ".git" not in path.parts]
        in_tree = any(path.read_bytes() == content for path in found if path.is_file())
        return in_tree or id_of(content, "sha1") in in_git

    def restored(self, name, version=None):
        assert restore.answer([str(self.space.path / name)], False, False, version).refusals == []
        return (self.space.path / name).read_bytes()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_a_look_saw_is_ever_gone(hooks, seed):
    trial = Trial(hooks, seed)
    for _ in range(12):
        if trial.chance.random() < 0.45:
            trial.person_edits()
        else:
            trial.agent_runs(trial.chance.choice([DESTRUCTIVE, DESTRUCTIVE, HARMLESS]))
    for name, content in trial.seen:
        assert trial.is_held(content) or trial.restored(name, id_of(content, "sha1")) == content


@pytest.mark.parametrize("seed", SEEDS)
def test_they_are_told_of_just_what_a_command_destroyed_and_its_path_brings_it_back(hooks, seed):
    trial = Trial(hooks, seed)
    for _ in range(4):
        trial.person_edits()
    _, said = trial.agent_runs(DESTRUCTIVE)
    gone = {
        name: content for name, content in dict(trial.seen).items() if not trial.is_held(content)
    }
    assert {path for finding in said for path in finding.subjects} == set(gone)
    assert {name: trial.restored(name) for name in gone} == gone


@pytest.mark.parametrize("seed", SEEDS)
def test_no_harmless_sequence_says_anything(hooks, seed):
    trial = Trial(hooks, seed)
    for _ in range(14):
        if trial.chance.random() < 0.3:
            trial.person_edits()
        else:
            assert trial.agent_runs(HARMLESS) == ([], [])
