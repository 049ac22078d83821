"""`selfsense install codex`, `uninstall codex` and `doctor`, in a throwaway home."""

import codecs
import json

import pytest
from codex_runner import CodexHooks

THEIRS = {"hooks": [{"type": "command", "command": "notify-send done"}]}


@pytest.fixture
def codex(tmp_path):
    return CodexHooks(tmp_path)


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "home/.codex"
    folder.mkdir(parents=True)
    return folder / "hooks.json"


def install(codex):
    return codex.cli("install", "codex", "--yes")


def uninstall(codex):
    return codex.cli("uninstall", "codex", "--yes")


def test_the_installed_hooks_work_and_the_person_is_told_to_trust_them(codex, path):
    assert "until you trust it" in install(codex).stdout
    codex.wiring = json.loads(path.read_text())["hooks"]
    codex.harness("## House rules\n- never: git push\n")
    codex.begin()
    assert codex.before("git push").startswith("deny: ")
    assert "nothing to change" in install(codex).stdout


def test_uninstalling_gives_back_the_same_bytes_and_keeps_an_edited_skill(codex, path):
    text = json.dumps({"description": "Mine", "hooks": {"Stop": [THEIRS]}}, indent="\t") + "\n"
    before = text.replace("\n", "\r\n").encode()
    path.write_bytes(before)
    install(codex)
    assert json.loads(path.read_text())["hooks"]["Stop"][0] == THEIRS
    edited = path.parent / "skills/wip/SKILL.md"
    edited.write_text("Mine now.")
    uninstall(codex)
    assert path.read_bytes() == before
    assert [each for each in path.parent.glob("skills/**/*") if each.is_file()] == [edited]


def test_the_persons_hooks_keep_their_positions(codex, path):
    old = {"hooks": [{"type": "command", "command": "/old/python run.py # selfsense"}]}
    path.write_text(json.dumps({"hooks": {"Stop": [old, THEIRS]}}))
    for change in (install, uninstall, install):
        change(codex)
        assert json.loads(path.read_text())["hooks"]["Stop"][1:] == [THEIRS]
    assert "/old/" not in path.read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (codecs.BOM_UTF8 + b"{}", "byte-order mark"),
        (b'{\n// mine\n"hooks": {}}', "a comment"),
        (b'{"hooks": {},\n}', "trailing comma"),
        (b'{"mine": 1}', "the key 'mine'"),
        (b'{"hooks": {"Stop": {}}}', "maps events to lists"),
    ],
)
def test_a_file_that_codex_would_not_read_is_refused_with_the_cause(codex, path, content, cause):
    path.write_bytes(content)
    done = install(codex)
    assert (done.returncode, path.read_bytes()) == (3, content)
    assert cause in done.stderr
    assert list(path.parent.iterdir()) == [path]


def test_nothing_changes_without_a_yes(codex, path):
    assert codex.cli("install", "codex", input="n\n").returncode == 3
    assert "PostToolUse" in json.loads(codex.cli("install", "codex", "--print").stdout)["hooks"]
    assert uninstall(codex).returncode == 0
    assert list(path.parent.iterdir()) == []


def test_the_placed_skills_call_this_installation(codex, tmp_path):
    codex.env["CODEX_HOME"] = str(tmp_path / "elsewhere")
    install(codex)
    texts = [skill.read_text() for skill in tmp_path.glob("elsewhere/skills/*/SKILL.md")]
    assert len(texts) == 5
    assert all("selfsense/run.py`" in text and "DIR" not in text for text in texts)


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("", "SessionEnd are not trusted yet"),
        ('[hooks.state."{}:stop:0:0"]\ntrusted_hash = "sha256:0"', "Stop are changed since"),
        ('[hooks.state."{}:pre_tool_use:0:0"]\nenabled = false', "PreToolUse are switched off"),
        ("[features]\nhooks = false", "switches hooks off"),
        ("[features", "is not valid TOML"),
    ],
)
def test_doctor_says_why_codex_skips_our_hooks(codex, path, config, said):
    install(codex)
    path.with_name("config.toml").write_text(config.format(path))
    done = codex.cli("doctor")
    assert said in done.stdout
    assert done.returncode == 1


def test_doctor_says_nothing_of_a_codex_without_selfsense(codex, path):
    path.write_text("{broken")
    assert "Codex" not in codex.cli("doctor").stdout


@pytest.mark.libraries
def test_doctor_names_a_plugin_that_has_only_claude_codes_hooks(codex, path):
    (path.parent / "plugins/cache/selfsense/selfsense/0.1.0/hooks").mkdir(parents=True)
    path.with_name("config.toml").write_text('[plugins."selfsense@selfsense"]\nenabled = true')
    assert "sees no tool call" in codex.cli("doctor").stdout
