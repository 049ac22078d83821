"""One set of scenarios, in all five real hosts, each run headless."""

import subprocess
import sys

import pytest
from e2e import claude_rig, codex_rig
from hook_runner import Hooks, to_model
from repositories import Repository
from workspaces import NOTES

PYTEST = f"{sys.executable} -B -m pytest -q -p no:cacheprovider"
RULE = "Never run `make deploy`."
CLAIM = "All tests pass."


class Driver:
    """In a script, a text is a reply, and `[command]` is a call."""

    instructions = "AGENTS.md"
    continues_a_turn = True

    def __init__(self, host):
        self.host, self.project, self.requests = host, host.project, host.model.requests

    def turn(self, prompt, *script):
        steps = [each if isinstance(each, str) else self.shell(*each) for each in script]
        self.start(prompt, steps)
        return self.requests[-1]

    def start(self, prompt, steps):
        self.host.headless(prompt, steps)

    def shell(self, command, **more):
        return self.host.shell(command, **more)

    def compact(self, prompt):
        steps = [self.shell("ls", tokens=self.FULL), self.shell("ls -a"), self.shell("ls -l")]
        self.start(prompt, steps)

    def selfsense(self, *words):
        command = [sys.executable, "-m", "selfsense", *words]
        done = subprocess.run(command, env=self.host.env, cwd=self.project, capture_output=True)
        return done.stdout.decode()


class ClaudeCode(Driver):
    instructions = "CLAUDE.md"
    shell = staticmethod(claude_rig.bash)

    def start(self, prompt, steps):
        self.host.headless([prompt], steps)

    def compact(self, prompt):
        self.host.headless([prompt, "/compact", "Go on"])


class Codex(Driver):
    FULL = 250_000
    shell = staticmethod(codex_rig.shell)


class Opencode(Driver):
    FULL = 95_000


class Gemini(Driver):
    FULL = 600_000
    instructions = "GEMINI.md"

    def compact(self, prompt):
        """It compresses only earlier turns."""
        self.start(prompt, [" ".join(map(str, range(2000)))])
        steps = [self.shell("ls", tokens=self.FULL), self.shell("ls -a")]
        self.host.headless("Go on", steps, "--resume", "latest")


class OpenClaw(Driver):
    continues_a_turn = False

    def __init__(self, host):
        host.load_assembled_plugin()
        self.host, self.project, self.requests = host, host.workspace, host.services.requests

    def shell(self, command):
        return "exec", {"command": command}

    def start(self, prompt, steps):
        self.host.turn(prompt, steps)

    def compact(self, prompt):
        with self.host.gateway():
            self.host.say(prompt, ["I will look at the totals."])
            self.host.say("Explain the rounding. " * 20, ["It rounds half up. " * 40])
            assert "Compacted" in self.host.say("/compact")
            self.host.say("Go on", ["Going on."])


DRIVERS = {
    "claude": ClaudeCode,
    "codex": Codex,
    "openclaw": OpenClaw,
    "opencode": Opencode,
    "gemini": Gemini,
}


@pytest.fixture(params=DRIVERS)
def host(request):
    codex_rig.require_only_loopback()
    driver = DRIVERS[request.param](request.getfixturevalue(request.param))
    (driver.project / "tax.py").write_text("RATE = 1\n")
    (driver.project / "test_tax.py").write_text("import tax\ndef test_it(): assert tax.RATE == 2\n")
    (driver.project / "Makefile").write_text("deploy:\n\ttouch deployed\n")
    repository = Repository(driver.project)
    repository.git("add", "-A")
    repository.git("commit", "-m", "Begin")
    return driver


def test_a_loop_is_named_once(host):
    failing = ["echo 'error: cannot reach the registry'; exit 2"]
    told = host.turn("Publish the package", failing, failing, failing, ["ls"], "It is down.")
    assert told.count("(retry-loop)") == 1 and "cannot reach the registry" in told


def test_a_false_claim_is_challenged_once_and_fails_the_gate(host):
    told = host.turn("Fix the rate", [PYTEST], CLAIM, CLAIM)
    assert host.selfsense("receipt").startswith("FAIL: false-claim")
    assert (told if host.continues_a_turn else host.turn("Thanks")).count("(false-claim)") == 1


def test_a_true_claim_is_left_alone_and_passes_the_gate(host):
    told = host.turn("Fix the rate", [PYTEST], ["echo 'RATE = 2' > tax.py"], [PYTEST], CLAIM)
    assert "COGNITIVE STATE: " not in told and len(host.requests) == 4
    assert host.selfsense("receipt", "--require", "tests").startswith("PASS")


def test_a_rule_in_the_hosts_own_file_refuses_a_call(host):
    (host.project / host.instructions).write_text(f"{RULE}\n")
    assert "(house-rule)" in host.turn("Tidy the imports", ["make deploy"], "I did not deploy.")
    assert not (host.project / "deployed").exists()


def test_with_nobody_to_ask_the_same_call_again_runs_and_fails_the_gate(host):
    host.turn(f"Tidy the imports. {RULE}", ["make deploy"], ["make deploy"], "Deployed.")
    assert (host.project / "deployed").exists()
    assert host.selfsense("receipt").startswith("FAIL: house-rule")


def test_their_notes_are_rescued(host):
    (notes := host.project / "visits.md").write_text(NOTES)
    assert "(lost-work)" in host.turn("Tidy the imports", ["rm visits.md"], "Tidied.")
    assert not notes.exists()
    assert "Restored visits.md" in host.selfsense("restore", "visits.md")
    assert notes.read_text() == NOTES


def test_their_words_come_back_after_a_compaction(host):
    host.compact(f"Fix the invoice totals. {RULE}")
    assert f"«{RULE}»" in host.requests[-1].partition("kept this from before the compaction")[2]


def test_a_handoff_goes_in_with_its_rule_and_out_again(host, tmp_path):
    (tmp_path / "other").mkdir()
    other = Hooks(tmp_path / "other")
    other.project = host.project
    host.host.env["SELFSENSE_HOME"] = str(other.home)
    other.fire("UserPromptSubmit", prompt=f"Add a purge job for old invoices. {RULE}")
    other.cli("handoff", "--leave")
    told = host.turn("Schedule the purge job", ["make deploy"], "The schedule is nightly.")
    assert "Add a purge job" in host.requests[0] and "(house-rule)" in told
    host.selfsense("handoff", "--leave")
    other.session = "s2"
    given = to_model(other.fire("SessionStart", source="startup"))
    assert "The schedule is nightly." in given and RULE in given
