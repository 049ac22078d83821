import json
import subprocess
import sys

import pytest
from hook_runner import to_model, to_person
from story import Story, sh

FATIGUE = "context-fatigue"


def window(size):
    return {"context_window": {"context_window_size": size}}


def test_178k_of_a_million_is_silent(hooks):
    assert hooks.play(Story().at_tokens(178_000), **window(1_000_000)) == []


def test_a_million_token_window_is_taken_to_compact_near_400k(hooks):
    assert "78% of the context is used (310k tokens of a 400k window)" in to_person(
        *hooks.play(Story().at_tokens(310_000), **window(1_000_000))
    )


def test_use_past_400k_shows_that_the_whole_window_is_available(hooks):
    assert hooks.play(Story().at_tokens(450_000), **window(1_000_000)) == []
    assert hooks.json("check")["context"]["window"] == 1_000_000


def test_an_unknown_window_is_called_assumed_and_never_overfull(hooks):
    story = Story().at_tokens(194_000)
    assert "97% of the context is used (194k tokens of an assumed 200k window)" in to_person(
        *hooks.play(story)
    )
    assert hooks.play(story.at_tokens(210_000)) == []
    assert (
        "52% of the context is used (210k tokens of an assumed 400k window)"
        in hooks.cli("check").stdout
    )


def test_lines_of_one_message_are_not_summed(hooks):
    story = Story()
    story.tokens = 50_000
    hooks.play(story.batch(sh("ls a"), sh("ls b"), saying="Looking."))
    story.replay()
    assert hooks.json("check")["context"]["tokens"] == story.session.facts.context.tokens == 50_000


def test_iterations_are_not_summed_and_synthetic_messages_are_skipped():
    usage = {
        "input_tokens": 300_000,
        "iterations": [{"type": "message", "input_tokens": n} for n in (260_000, 40_000)],
    }
    story = Story().record(
        "assistant",
        message={"id": "a", "content": [{"type": "text", "text": "Hi"}], "usage": usage},
    )
    story.record(
        "assistant", message={"model": "<synthetic>", "usage": {"input_tokens": 9}}
    ).replay()
    assert story.session.facts.context.tokens == 40_000


def test_usage_from_before_a_compaction_is_stale(hooks):
    story = Story().at_tokens(170_000)
    hooks.play(story, **window(200_000))
    answers = hooks.play(story.compact().at_tokens(0), **window(200_000))
    assert "Fatigue" not in to_model(*answers)
    assert "Fatigue" in to_model(*hooks.play(story.at_tokens(160_000), **window(200_000)))


def test_a_transcript_that_was_rewritten_is_read_afresh(hooks):
    for tokens in (110_000, 120_000):
        Story().at_tokens(tokens).save(hooks.transcript)
        hooks.batch(sh("ls"))
    assert hooks.json("check")["context"]["tokens"] == 120_000


def test_a_subagent_has_its_own_context(hooks):
    hooks.play(Story().at_tokens(170_000), **window(200_000))
    (folder := hooks.transcript.with_suffix("") / "subagents").mkdir(parents=True)
    Story().at_tokens(20_000).save(folder / "agent-a1.jsonl")
    assert hooks.batch(sh("ls", "a"), agent_id="a1", **window(200_000)) == {}
    assert hooks.json("check")["context"]["tokens"] == 170_000


def test_the_model_is_not_hurried_and_the_person_gets_the_figures(hooks):
    answers = hooks.play(Story().at_tokens(160_000), **window(200_000))
    assert "Save the key decisions" in to_model(*answers)
    assert "carry on" in to_model(*answers)
    assert not any(map(str.isdigit, to_model(*answers)))
    assert "80%" in to_person(*answers)
    assert "new session" in to_person(*answers)


def test_the_model_is_warned_once_for_a_filling_and_the_person_again(hooks):
    story = Story()
    for tokens in [*range(125_000, 175_000, 1000), *range(181_000, 190_000, 1000)]:
        story.at_tokens(tokens)
    assert story.said() == [(FATIGUE, "medium")]
    first, second = hooks.play(Story().at_tokens(160_000).at_tokens(185_000), **window(200_000))
    assert ("Fatigue" in to_model(first), to_model(second)) == (True, "")
    assert "92%" in to_person(second)


def test_the_setting_comes_first_then_where_the_session_last_compacted():
    story = Story().at_tokens(100_000).compact("auto").at_tokens(80_000)
    assert story.said() == [(FATIGUE, "high"), (FATIGUE, "medium")]
    assert story.said(context_window=500_000) == []


def test_where_it_compacted_says_nothing_of_a_model_with_a_larger_window(hooks):
    story = Story().at_tokens(167_000).compact("auto").at_tokens(30_000)
    hooks.play(story, **window(200_000))
    assert hooks.play(story.at_tokens(155_000), **window(1_000_000)) == []


def test_nor_in_a_replay():
    story = Story().at_tokens(167_000).compact("auto").at_tokens(155_000)
    replies = [each["message"] for each in story.records if each["type"] == "assistant"]
    replies[0]["model"], replies[-1]["model"] = "claude-sonnet-4-5", "claude-opus-5"
    assert story.said() == []


@pytest.mark.parametrize("variable", ["DISABLE_COMPACT", "DISABLE_AUTO_COMPACT"])
def test_with_compaction_off_the_whole_window_is_there(hooks, variable):
    hooks.env[variable] = "1"
    assert hooks.play(Story().at_tokens(385_000), **window(1_000_000)) == []


def test_without_usage_the_tokens_are_called_an_estimate(hooks):
    hooks.harness("## Cognitive states\ncontext_window: 10k")
    assert "an estimated 8k tokens" in to_person(hooks.batch(sh("cat big.txt", "word " * 6400)))


def test_turns_that_keep_growing_are_only_noted():
    story = Story()
    for tokens in (22_000, 26_000, 32_000, 42_000, 60_000):
        story.at_tokens(tokens).prompt("go on")
    assert story.at_tokens(61_000).noted(FATIGUE) == [
        "Each of the last turns used more tokens than the one before."
    ]


def test_the_hosts_own_flag_is_honoured(hooks):
    waiting = [sys.executable, "-c", "input()", "--autocompact", "1m"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE) as host:
        hooks.env["CLAUDE_PID"] = str(host.pid)
        assert hooks.play(Story().at_tokens(395_000), **window(1_000_000)) == []
        host.communicate(b"\n")


@pytest.mark.parametrize("way", ["variable", "setting"])
def test_so_is_a_smaller_window_that_it_was_given(hooks, way):
    if way == "variable":
        hooks.env["CLAUDE_CODE_AUTO_COMPACT_WINDOW"] = "150000"
    else:
        (hooks.project / ".claude").mkdir()
        (hooks.project / ".claude/settings.json").write_text(
            json.dumps({"autoCompactWindow": 150_000})
        )
    told = to_person(*hooks.play(Story().at_tokens(120_000), **window(1_000_000)))
    assert "120k tokens of a 150k window" in told


def test_a_replay_learns_one_window_from_the_whole_file():
    story = Story()
    for tokens in range(100_000, 420_000, 10_000):
        story.at_tokens(tokens)
    assert story.said() == []


@pytest.mark.parametrize(("model", "said"), [("claude-sonnet-4-5", 1), ("claude-opus-5", 0)])
def test_a_small_window_is_assumed_only_for_a_model_that_has_one(model, said):
    story = Story().at_tokens(160_000)
    for record in story.records:
        record["message"]["model"] = model
    assert len(story.said()) == said


def test_the_status_line_shows_no_figure_from_before_a_compaction(hooks):
    hooks.play(Story().at_tokens(170_000).compact(), **window(200_000))
    stale = {"context_window_size": 200_000, "current_usage": {"input_tokens": 170_000}}
    line = hooks.cli("statusline", input=hooks.payload("Status", context_window=stale).decode())
    assert "ctx 0%" in line.stdout


def test_an_assumed_window_is_no_problem_to_the_doctor(hooks):
    story = Story().do(sh("ls"), sh("pwd"), sh("date")).at_tokens(20_000).do(sh("id"))
    story.save(hooks.transcript)
    hooks.play(story)
    notes = [note for note in hooks.json("doctor")["notes"] if "context-fatigue" in note["text"]]
    assert [("assumes" in note["text"], note["mend"]) for note in notes] == [(True, None)]
