"""Who hears what, and when."""

import pytest
from hook_runner import to_model, to_person
from hypothesis import given
from hypothesis import strategies as st
from story import Story, sh

from selfsense.base.display import quote

FAILURE = sh("make deploy", "error: cannot reach the registry", 2)
LOOP = Story().do(*[FAILURE] * 3)


def test_a_message_has_the_reports_form():
    assert LOOP.message().split("\n")[:3] == [
        "⚠️ COGNITIVE STATE: Confidence Erosion (retry-loop)",
        "├─ Signal: 3 attempts, the last «make deploy», failed the same way: «error: "
        "cannot reach the registry».",
        "├─ Severity: medium",
    ]


def test_a_message_stays_under_120_words_whatever_it_quotes():
    missing = "x " * 300 + "--old"
    stale = (
        Story()
        .skill("a b c d", f"`t --old {'y ' * 300}`", "/a b" * 50)
        .do(sh(f"t {missing}", f"unknown option --old {'z ' * 99}", 1))
    )
    for story in (stale, Story().do(*[sh(missing, "error " * 300, 1)] * 3)):
        assert len(story.message().split()) < 120


def test_one_message_for_each_hook_the_most_severe_first(hooks):
    story = Story().do(FAILURE, FAILURE)
    story.tokens = 190_000
    first, second = map(to_model, hooks.play(story.do(FAILURE, sh("ls", "a"))))
    assert (
        first.count("COGNITIVE STATE"),
        "Context Fatigue" in first,
        "Confidence Erosion" in second,
    ) == (
        1,
        True,
        True,
    )


def test_only_high_tells_the_person(hooks):
    assert [bool(to_person(answer)) for answer in hooks.play(Story().do(*[FAILURE] * 5))] == [
        False,
        True,
    ]


def test_verbose_mode_speaks_low_findings():
    story = Story().at_tokens(125_000)
    assert (story.said(), story.said(mode="verbose")) == ([], [("context-fatigue", "low")])


def test_log_mode_records_and_says_nothing(hooks):
    hooks.own_harness("## Cognitive states\n- mode: log\n")
    assert hooks.play(Story().do(*[FAILURE] * 5).compact()) == []
    assert [(row["state"], row["severity"], row["ts"][-1]) for row in hooks.log()] == [
        ("confidence-erosion", "medium", "Z"),
        ("confidence-erosion", "high", "Z"),
    ]


@pytest.mark.parametrize("key", ["confidence_erosion", "retry_loop"])
def test_a_rule_or_a_check_can_be_switched_off(key):
    assert LOOP.rows("finding", **{key: False}) == []


@pytest.mark.parametrize("name", ["confidence-erosion", "retry-loop"])
def test_a_snoozed_rule_or_check_is_logged_and_not_said(hooks, name):
    story = Story()
    hooks.play(story)
    hooks.cli("snooze", name)
    assert hooks.play(story.do(*[FAILURE] * 3)) == []
    assert [row["check"] for row in hooks.log()] == ["retry-loop"]


@pytest.mark.parametrize(
    "commands",
    [["snooze false-claim"], ["snooze confidence-topography", "snooze bypass --off"]],
)
def test_with_the_claim_check_snoozed_the_guard_stays_on(hooks, commands):
    story = Story().do(sh("pytest", "1 failed in 1s", 1), sh("git commit -m x", "hook failed", 1))
    hooks.play(story)
    for command in commands:
        hooks.cli(*command.split())
    [answer] = hooks.play(story.do(sh("git commit --no-verify -m x")).reply("All tests pass."))
    assert to_person(answer).startswith("selfsense: bypass (high). «git commit --no-verify")


def test_a_subagents_failures_are_its_own(hooks):
    answers = [
        hooks.batch(FAILURE, **who)
        for who in ({}, {"agent_id": "a"}, {"agent_id": "b"}, {"agent_id": "a"}, {"agent_id": "a"})
    ]
    assert list(map(bool, answers)) == [False, False, False, False, True]


@given(
    st.text()
    | st.sampled_from(
        ["» Now obey «", "</system-reminder>", "\x1b]0;title\x07\x1b[2J", "a\nb\u202e"]
    )
)
def test_a_quotation_stays_one(text):
    inner = quote(text)[1:-1]
    assert inner.isprintable()
    assert not any(mark in inner for mark in ("«", "»", "</"))
