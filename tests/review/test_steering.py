"""`steer: on`: the second reader reads a long turn midway, and puts a question to the agent."""

import json

import pytest
from hook_runner import to_model, to_person
from review.test_second_reader import ON, wait_for
from story import Story, read, sh, write

STEER = f"{ON}- steer: on\n"
ASTRAY = {"check": "off-task", "quote": "wrote site/page0.html", "say": "No pages were wanted."}
STUCK = {"check": "left-red", "quote": "ran: pytest", "say": "The same test keeps failing."}
RED = sh("pytest", "FAILED test_a.py::test_b\n1 failed in 1s", 1)


def pages(story, first, last):
    return story.do(*[write(f"site/page{n}.html", "<p>teal</p>") for n in range(first, last)])


def waits(hooks):
    return json.loads(hooks.snapshot().read_bytes())["steer"]


def heard(hooks, story):
    """What the next two results bring. Another message may take the first."""
    return to_model(*hooks.play(story.do(read("a.py"), read("b.py"))))


@pytest.fixture
def astray(hooks, model):
    """The finding waits."""
    hooks.own_harness(STEER)
    model.answers({"findings": [ASTRAY]})
    hooks.play(story := pages(Story(), 0, 10))
    wait_for(lambda: waits(hooks))
    return story


def test_a_sure_finding_reaches_only_the_agent_with_a_later_result(hooks, model, astray):
    answers = hooks.play(astray.do(read("a.py"), read("b.py"), read("c.py")))
    assert to_model(*answers).count("«No pages were wanted.»") == 1
    assert to_model(*answers).startswith("⚠️ COGNITIVE STATE: Attention Drift (off-task)")
    assert to_person(*answers) == "" and "still going on" in model.prompts()[0]
    [row] = [row for row in hooks.log() if row["by"]]
    assert (row["spoken"], row["self_check"], row["severity"]) == (True, True, "low")
    assert hooks.json("receipt")["opinions"] == []


def test_there_are_at_most_two_in_a_turn(hooks, model, astray):
    assert "No pages" in heard(hooks, astray)
    model.answers({"findings": [ASTRAY | {"quote": "wrote site/page12.html"}]})
    hooks.play(pages(astray, 12, 20))
    wait_for(lambda: waits(hooks))
    assert "page12" in heard(hooks, astray)
    hooks.play(pages(astray, 22, 34))
    assert len(hooks.log("reviews")) == 4  # each call is noted when it begins and when it ends


@pytest.mark.parametrize(
    "then",
    [
        lambda story: story.do(sh("rm site/page0.html")),
        lambda story: story.prompt("Yes, make the pages"),
    ],
)
def test_one_that_events_have_overtaken_is_dropped(hooks, model, astray, then):
    model.answers({"findings": []})
    assert "No pages" not in heard(hooks, then(astray))


@pytest.mark.parametrize(
    ("then", "is_heard"), [(RED, True), (sh("pytest", "1 passed in 1s"), False)]
)
def test_one_about_a_failure_holds_only_while_that_is_open(hooks, model, then, is_heard):
    hooks.own_harness(STEER)
    model.answers({"findings": [STUCK]})
    hooks.play(story := Story().do(*[read(f"{n}.py") for n in range(7)], RED, RED, RED))
    wait_for(lambda: waits(hooks))
    assert ("keeps failing" in heard(hooks, story.do(then))) == is_heard


@pytest.mark.parametrize(
    ("own", "story"),
    [
        (ON, pages(Story(), 0, 11)),
        (f"{STEER}## Cognitive states\n- self_checks: off\n", pages(Story(), 0, 11)),
        (STEER, Story().do(*[read(f"{number}.py") for number in range(20)])),
    ],
)
def test_without_the_key_or_a_reason_nothing_is_read_midway(hooks, model, own, story):
    hooks.own_harness(own)
    hooks.play(story)
    assert not list(hooks.home.rglob("*.due")) and model.prompts() == []


def test_the_daily_cap_holds(hooks, model):
    hooks.own_harness(f"{STEER}- calls_per_day: 1\n")
    hooks.play(story := pages(Story(), 0, 10))
    wait_for(lambda: len(hooks.log("reviews")) == 2)
    hooks.play(pages(story, 10, 20))
    wait_for(lambda: json.loads(hooks.snapshot().read_bytes())["reader_troubles"])
    assert len(model.prompts()) == 1
