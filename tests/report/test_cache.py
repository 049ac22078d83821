"""A transcript is replayed once, until it or anything else that its story depends on changes."""

import os
import time
import zlib

import pytest
from examples import STORIES
from reports import BYPASS, DEAD_END, session

from selfsense.base.system import DAY
from selfsense.commands.demo import STORY as DEMO
from selfsense.commands.main import main
from selfsense.config.schema import Settings
from selfsense.report import cache
from selfsense.report.replay import Replay
from selfsense.report.timeline import tell


@pytest.fixture
def replayed(hooks, mocker, monkeypatch):
    """Makes a report of two sessions, and returns the names of those that it had to replay."""
    monkeypatch.chdir(hooks.project)
    session().do(*BYPASS, *DEAD_END).reply("All tests pass.").save(hooks.project / "a.jsonl")
    session("Explain the tax table").reply("It has two rates.").save(hooks.project / "b.jsonl")
    tell = mocker.spy(cache, "tell")

    def make():
        tell.reset_mock()
        assert main(["report", str(hooks.project)]) == 0
        return "".join(call.args[0].transcript.path.stem for call in tell.call_args_list)

    assert make() == "ab"
    return make


def entries(hooks):
    return sorted((hooks.home / "cache" / "reports").iterdir())


def test_a_second_report_replays_nothing_and_is_the_same(hooks, replayed):
    first = (hooks.project / "report.html").read_bytes()
    assert replayed() == ""
    assert (hooks.project / "report.html").read_bytes() == first


def test_a_changed_file_is_read_again_even_with_its_old_size_and_date(hooks, replayed):
    path = hooks.project / "b.jsonl"
    before = path.stat()
    path.write_text(path.read_text().replace("two rates", "six rates"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert replayed() == "b"
    assert "six rates" in (hooks.project / "report.html").read_text(encoding="utf-8")
    assert len(entries(hooks)) == 2


def test_a_changed_setting_analysis_or_format_reads_all_again(hooks, replayed, mocker):
    hooks.harness("## Cognitive states\nloop_attempts: 4")
    assert replayed() == "ab"
    mocker.patch.object(cache, "ANALYSIS", 99)
    assert replayed() == "ab"
    mocker.patch.object(cache, "VERSION", 99)
    assert replayed() == "ab"


@pytest.mark.parametrize("damage", [b"", b'{"turns": [{"at"', b'{"turns": 3}', b"\xff"])
def test_a_damaged_entry_is_made_again(hooks, replayed, damage):
    for entry in entries(hooks):
        entry.write_bytes(entry.read_bytes().partition(b"\n")[0] + b"\n" + damage)
    assert [replayed(), replayed()] == ["ab", ""]


def test_a_cache_that_cannot_be_written_only_costs_time(hooks, replayed, monkeypatch):
    monkeypatch.setenv("SELFSENSE_HOME", str(hooks.project / "a.jsonl"))
    assert [replayed(), replayed()] == ["ab", "ab"]


def test_entries_are_private_and_go_with_forget(hooks, replayed):
    assert [entry.stat().st_mode & 0o777 for entry in entries(hooks)] == [0o600] * 2
    assert entries(hooks)[0].parent.stat().st_mode & 0o777 == 0o700
    hooks.cli("forget", "--yes")
    assert hooks.everything_stored() == ""


def test_an_entry_that_no_report_uses_expires(hooks, replayed):
    (hooks.project / "a.jsonl").unlink()
    long_ago = time.time() - 31 * DAY
    for entry in entries(hooks):
        os.utime(entry, (long_ago, long_ago))
    assert replayed() == ""
    assert ["two rates" in entry.read_text() for entry in entries(hooks)] == [True]


def test_the_cache_is_bounded(hooks, replayed, mocker):
    mocker.patch.object(cache, "LARGEST", max(entry.stat().st_size for entry in entries(hooks)))
    replayed()
    assert len(entries(hooks)) == 1


def test_a_release_that_reads_sessions_as_before_keeps_the_cache(replayed, mocker):
    mocker.patch("selfsense.__version__", "9.9.9")
    assert replayed() == ""


def test_stories_change_only_with_the_version_of_the_analysis(tmp_path):
    """If this fails, raise `cache.ANALYSIS`, and then put both new values here."""
    paths = [story.save(tmp_path / f"{name}.jsonl") for name, story in sorted(STORIES.items())]
    stories = [tell(Replay(path, Settings())) for path in (*paths, DEMO)]
    said = [
        (step.kind, step.text, step.result, step.detail, step.evidence)
        for story in stories
        for step in story.steps()
    ]
    assert (cache.ANALYSIS, zlib.crc32(repr(said).encode())) == (1, 1049740919)
