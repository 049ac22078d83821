"""`selfsense receipt --review`."""

import pytest
from review.test_second_reader import CLAIM, ON, OPINION, has_news, wait_for, worked
from story import edit


def played(hooks):
    story = worked().prompt("Now the invoices").do(edit("invoice.py")).reply("Edited.")
    hooks.play(story)
    story.save(hooks.transcript)


@pytest.mark.parametrize("own", ["", ON])
def test_it_reads_each_turn_once_and_fails_on_a_sure_finding(hooks, model, own):
    hooks.own_harness(own)
    model.answers({"findings": [OPINION]})
    played(hooks)
    for _ in range(2):
        done = hooks.cli("receipt", "--review")
        assert (done.returncode, len(model.prompts())) == (1, 2)
    assert done.stdout.startswith("FAIL: unfinished, in the second reader's opinion")
    plain = hooks.cli("receipt")
    assert plain.returncode == 0
    assert (
        f"The second reader's opinions\n  unfinished - {OPINION['say']} «{CLAIM}»" in plain.stdout
    )
    assert "Refunds" not in hooks.cli("receipt", "--markdown").stdout
    hooks.cli("snooze", "unfinished")
    assert hooks.cli("receipt", "--review").returncode == 0


def test_a_doubtful_finding_passes(hooks, model):
    model.answers({"findings": [OPINION | {"sure": 20}]})
    played(hooks)
    assert hooks.cli("receipt", "--review").returncode == 0


@pytest.mark.parametrize("own", ["", ON])
@pytest.mark.parametrize("answer", ["fail", "Sorry."])
def test_it_never_passes_if_the_model_cannot_be_asked(hooks, model, own, answer):
    hooks.own_harness(own)
    model.answers(answer)
    played(hooks)
    wait_for(lambda: not own or has_news(hooks))
    done = hooks.cli("receipt", "--review", "--exit-zero")
    assert (done.returncode, done.stdout) == (3, "")
    model.answers({"findings": [OPINION]})
    assert hooks.cli("receipt", "--review").returncode == 1


def test_a_turn_in_which_the_session_was_killed_is_read(hooks, model):
    hooks.own_harness(ON)
    story = worked()
    story.beats.pop()
    hooks.play(story)
    assert (hooks.cli("receipt", "--review").returncode, len(model.prompts())) == (0, 1)


def test_turns_that_are_in_no_notes_and_no_transcript_never_pass(hooks, model):
    played(hooks)
    hooks.transcript.unlink()
    done = hooks.cli("receipt", "--review")
    assert (done.returncode, "were not noted" in done.stderr) == (3, True)
