"""HARNESS.md, as people write it and as editors save it."""

import subprocess
import sys
from pathlib import Path

import pytest
from hook_runner import REPOSITORY, to_model, to_person
from hypothesis import given
from hypothesis import strategies as st
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from pydantic import ValidationError
from story import Story, sh

from selfsense.__main__ import main
from selfsense.base import system
from selfsense.config import harness
from selfsense.config.editing import with_values
from selfsense.config.harness import apply, from_files, normalised
from selfsense.config.locate import BLOCKS
from selfsense.config.schema import Settings, defaults_json, example_markdown, keys_json
from selfsense.config.settings import load


def compiled(text, personal=False):
    changes = {}
    problems = apply(text, changes, personal)
    return validated(changes), problems


@pytest.mark.parametrize(
    "text",
    [
        "## Cognitive states\n- drift_calls: 25",
        "###### COGNITIVE STATES:\n\n\n* Drift-Calls = 25   # ours",
        "Cognitive states\n---\nNote: we run long tasks.\ndrift calls: `25`\n---\n",
        "# **Cognitive states** (selfsense)\n1. **drift_calls**: '25'\n### Why\nBecause.",
        "## Cognitive states\n- `drift_calls: 25` <!-- drift_calls: 9 -->\n## Other\n- topics: 7",
        "## Cognitive states\n# a remark\ndrift_calls: 25\n# drift_calls: 9\n",
        "## Cognitive states\n```yaml\n# ours\nthresholds:\n  drift_calls: 25\n```\n"
        "```sh\ndrift_calls=9\n```",
        "## Cognitive states\n```yaml\n---\nthresholds: {drift_calls: 25}  # ours\n```",
    ],
)
def test_ways_to_write_a_key(text):
    settings, problems = compiled(text)
    assert settings.model_dump(exclude_defaults=True) == {"states": {"drift_calls": 25}}
    assert problems == []


@pytest.mark.parametrize(
    "text",
    [
        "<!--\n## Cognitive reservoir\n-->",
        "```\n## Cognitive reservoir\n```",
        "Cognitive reservoir",
    ],
)
def test_a_heading_in_a_comment_or_a_fence_is_no_block(text):
    assert not compiled(text)[0].reservoir.enabled


def test_a_comment_is_no_value_and_an_empty_value_sets_nothing():
    settings, problems = compiled(
        "## Cognitive reservoir\n"
        "- decision_volume: 50   # busy team\n"
        "- chronotype:   # early or late"
    )
    assert settings.reservoir.decision_volume == 50
    assert settings.reservoir.chronotype is None
    assert problems == []


def test_units_and_synonyms():
    settings, _ = compiled(
        "# Cognitive states\nfatigue_low: 50%\ncontext_window: 1M\n"
        "# Cognitive reservoir\nchronotype: Owl"
    )
    assert settings.states.fatigue_low == 0.5
    assert settings.states.context_window == 10**6
    assert settings.reservoir.chronotype == "late"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fatigue_low: 60", "a number from 0 to 1); it stays 0.6"),
        ("fatigue_low: nan", "it stays 0.6"),
        ("drift_call: 5", "did you mean drift_calls?"),
        ("chronotype: late", "it belongs under the heading Cognitive reservoir"),
        ("notify_command: rm x", "only your own HARNESS.md"),
        ("```yaml\nmode: [log\n```", "this YAML is ignored"),
        ("```yaml\nnotify_command: >\n```", "this YAML is ignored"),
        ("```yaml\ndrift_calls: *many\n```", "this YAML is ignored"),
    ],
)
def test_a_bad_line_is_reported_and_changes_nothing(line, cause):
    settings, [(_, problem)] = compiled(f"## Cognitive states\n{line}")
    assert (settings, cause in problem) == (Settings(), True)


def test_a_problem_is_told_once_with_its_file_and_line(hooks):
    hooks.harness("## Cognitive reservoir\n\n- chronotype: vampire\n")
    assert f"{hooks.project}/HARNESS.md:3: chronotype: 'vampire' is not accepted" in to_person(
        hooks.batch(sh("ls"))
    )
    assert hooks.batch(sh("pwd")) == {}


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")]
)
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    (tmp_path / "harness.md").write_bytes(
        newline.join(["## Cognitive states", "Café rules.", "- topics: 4", ""]).encode(encoding)
    )
    settings, problems = for_project(tmp_path)
    assert (settings.states.topics, problems) == (4, [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [("## Session WIP".encode("utf-16"), "UTF-16"), (b"x" * 2**21, "over 1 MB")],
    ids=range(2),
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, data, cause):
    (tmp_path / "HARNESS.md").write_bytes(data)
    assert cause in for_project(tmp_path)[1][0]


def test_the_project_overrides_the_user_and_is_found_up_to_the_repository_root(hooks):
    hooks.home.mkdir()
    (hooks.home / "HARNESS.md").write_text("## Cognitive states\ntopics: 5\ndrift_calls: 20")
    hooks.harness("## Cognitive states\ntopics: 4")
    (inner := hooks.project / "a/b").mkdir(parents=True)
    (hooks.project / ".git").mkdir()
    assert for_project(inner)[0].model_dump(exclude_defaults=True) == {
        "states": {"topics": 4, "drift_calls": 20}
    }
    (inner.parent / ".git").mkdir()
    assert for_project(inner)[0].states.topics == 5


def test_the_generated_files_match_the_schema():
    assert (REPOSITORY / "src/selfsense/config/defaults.json").read_text() == defaults_json()
    assert (REPOSITORY / "src/selfsense/config/keys.json").read_text() == keys_json()
    assert (REPOSITORY / "HARNESS.example.md").read_text() == example_markdown()


def test_the_example_and_the_templates_hold_only_defaults():
    for text in (
        example_markdown(),
        "\n".join(map(Path.read_text, (REPOSITORY / "templates").glob("*.md"))),
    ):
        settings, problems = compiled(text)
        assert settings.model_dump(exclude_defaults=True) == {
            "reservoir": {"enabled": True},
            "wip": {"enabled": True},
        }
        assert problems == []


XDG_VALUES = {"unset": None, "absolute": "/srv/xdg", "relative": "xdg", "empty": "", "blank": "  "}


@pytest.fixture
def usual_folders(monkeypatch):
    monkeypatch.delenv("SELFSENSE_HOME")
    monkeypatch.setattr(system, "_from_platformdirs", {})


@pytest.mark.parametrize("xdg", XDG_VALUES.values(), ids=XDG_VALUES)
@pytest.mark.parametrize("kind", system.FOLDER_KINDS)
@pytest.mark.parametrize(("platform", "places"), [("linux", Unix), ("darwin", MacOS)])
def test_the_hooks_folders_are_platformdirs_folders(
    usual_folders, monkeypatch, platform, places, kind, xdg
):
    if xdg is not None:
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", xdg)
    expected = getattr(places("selfsense"), f"user_{kind}_dir")
    monkeypatch.setattr(sys, "platform", platform)
    assert system.folder(kind) == expected


@pytest.mark.parametrize("home", ["/home/ann", "", "ann"])
@pytest.mark.parametrize("xdg", ["/srv/xdg", "xdg", "", " /srv/xdg", "/srv/xdg "])
def test_commands_and_hooks_agree_however_odd_the_variables(usual_folders, monkeypatch, home, xdg):
    monkeypatch.setenv("HOME", home)
    monkeypatch.setenv("XDG_STATE_HOME", xdg)
    in_a_hook = system.folder("state")
    system.use_platformdirs()
    assert system.folder("state") == in_a_hook


@pytest.mark.parametrize("words", [["wip"]])
def test_commands_and_tasks_ask_platformdirs(usual_folders, mocker, tmp_path, words):
    mocker.patch("platformdirs.PlatformDirs").return_value.user_state_dir = str(tmp_path)
    mocker.patch("selfsense.commands.main.main")
    mocker.patch("sys.argv", ["selfsense", *words])
    with pytest.raises(SystemExit):
        main()
    assert system.folder("state") == str(tmp_path)


def test_a_platformdirs_older_than_we_require_is_not_asked(usual_folders, mocker):
    oldest = ".".join(map(str, system.OLDEST_PLATFORMDIRS))
    assert f'"platformdirs>={oldest}"' in (REPOSITORY / "pyproject.toml").read_text()
    mocker.patch("platformdirs.__version_info__", (4, 3, 0))
    places = mocker.patch("platformdirs.PlatformDirs")
    system.use_platformdirs()
    places.assert_not_called()


@pytest.mark.parametrize("xdg", XDG_VALUES.values(), ids=XDG_VALUES)
@pytest.mark.parametrize(("ostype", "places"), [("linux-gnu", Unix), ("darwin24", MacOS)])
def test_the_launchers_cache_is_platformdirs_cache(
    usual_folders, monkeypatch, tmp_path, ostype, places, xdg
):
    if xdg is not None:
        monkeypatch.setenv("XDG_CACHE_HOME", xdg.replace("/srv", str(tmp_path)))
    monkeypatch.setenv("OSTYPE", ostype)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    monkeypatch.delenv("SELFSENSE_PYTHON", raising=False)
    launcher = ["/bin/sh", REPOSITORY / "hooks/selfsense", "hook", "end"]
    subprocess.run(launcher, input=b"{}", cwd=tmp_path, check=True)
    assert Path(places("selfsense").user_cache_dir, "python").is_file()


PIECES = [
    "## Cognitive states",
    "## Cognitive reservoir",
    "```yaml",
    "```",
    "<!--",
    "-->",
    "- ",
    "topics: ",
    "span_minutes=",
    "\n",
    "\r\n",
    "#",
    "4",
    "&a",
    "*a",
    "[",
]
PROSE = st.lists(
    st.sampled_from(["# Notes", "Some words: here.", "", "## Other", "- item", "é"])
).map("\n".join)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_text_compiles_to_valid_settings(text):
    settings, _ = compiled(text)
    assert Settings.model_validate(settings.model_dump()) == settings


@given(
    PROSE,
    st.sampled_from(
        ["- span_minutes: 9  # mine", "`span_minutes = 9`", "```yaml\nidle_minutes: 90\n```", ""]
    ),
    PROSE,
    st.integers(1, 999),
)
def test_tuning_changes_one_key_and_nothing_outside_its_block(before, body, after, value):
    head, tail = f"{before}\n\n## Cognitive reservoir\n", f"\n# Rest\n\n{after}"
    tuned = with_values(f"{head}{body}{tail}", "reservoir", {"span_minutes": str(value)})
    assert tuned.startswith(head)
    assert tuned.endswith(tail)
    assert ("# mine" in tuned) == ("# mine" in body)
    assert compiled(tuned)[0].reservoir.span_minutes == value


@pytest.mark.parametrize(
    "text",
    [
        "## Cognitive states\n| Key | Value |\n| --- | --- |\n| `attention_drift` | off | why |",
        "## Cognitive states\n```\nattention_drift: off\n```",
        "## Cognitive states\n- attention\\_drift: **off**",
        "## Cognitive states\n• attention_drift: off",
        "## Cognitive\u00a0states\n-\u00a0attention_drift:\u00a0Off",
        "## Cognitive state\n```toml\nattention_drift = false\n```",
        "\ufeff<!-- ours -->\r\n## Cognitive states\r\n\r\n- attention_drift: off # noisy\r\n",
    ],
)
def test_more_ways_to_write_a_key(tmp_path, text):
    (tmp_path / "HARNESS.md").write_bytes(text.encode())
    expected = {"states": {"attention_drift": False}}
    settings, problems = for_project(tmp_path)
    assert (settings.model_dump(exclude_defaults=True), problems) == (expected, [])


@pytest.mark.parametrize(
    ("block", "key", "written", "value"),
    [
        ("reservoir", "span_minutes", "3h", 180),
        ("reservoir", "span_minutes", "1 h 30 min", 90),
        ("reservoir", "window_hours", "90m", 1.5),
        ("reservoir", "window_hours", "7,5", 7.5),
        ("states", "patient_seconds", "2 minutes", 120),
        ("states", "keep_days", "2w", 14),
        ("states", "fatigue_low", "0,8", 0.8),
        ("states", "fatigue_low", "55 %", 0.55),
        ("states", "context_window", "1,000,000 tokens", 10**6),
    ],
)
def test_a_key_takes_the_units_that_its_name_invites(tmp_path, block, key, written, value):
    (path := tmp_path / "HARNESS.md").write_text(f"## {BLOCKS[block]}\n- {key}: {written}")
    assert from_files(str(path), "")[0][block][key] == value


def test_a_hash_inside_quotes_is_no_comment():
    settings, _ = compiled(
        '## Cognitive states\n- notify_command: send "team #alerts" # ours', True
    )
    assert settings.states.notify_command == 'send "team #alerts"'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "## Cognitive states\n```\nnotes\n## Proprioception\n",
            "HARNESS.md:2: this code fence is never closed",
        ),
        (
            '## Cognitive states\n```yaml\nmode: "\\U99999999"\n```',
            "HARNESS.md:3: this YAML is ignored",
        ),
        ("## Cognitiv states\n- drift_calls: 5", "HARNESS.md:2: drift_calls is ignored"),
    ],
)
def test_what_cannot_be_applied_is_reported_and_the_rules_keep_running(hooks, text, cause):
    hooks.harness(text)
    answers = hooks.play(Story().do(*[sh("make", "error: no rule for this", 2)] * 3))
    assert cause in to_person(*answers)
    assert "Confidence Erosion" in to_model(*answers)
    assert cause in hooks.cli("doctor").stdout


@given(
    st.sampled_from([(block, key) for block, keys in harness.keys().items() for key in keys]),
    st.sampled_from("on NO 0 1 2 7 0.5 3.0 -1 80% 2h 1m 200k log Warn owl nan inf 1e9 x".split()),
)
def test_the_parser_accepts_the_values_that_the_schema_does(place, written):
    block, key = place
    settings, problems = compiled(f"## {BLOCKS[block]}\n- {key}: {written}", personal=True)
    expected = getattr(Settings(), block)
    try:
        setattr(
            expected,
            key,
            written if "model" in key or "command" in key else normalised(key, written),
        )
    except ValidationError:
        assert problems
    else:
        assert (getattr(getattr(settings, block), key), problems) == (getattr(expected, key), [])


def for_project(path):
    settings, problems = load(str(path))
    return validated({name: vars(block) for name, block in vars(settings).items()}), problems


def validated(changes):
    """pydantic has the last word on what the parser accepts."""
    return Settings.model_validate(changes, strict=True)
