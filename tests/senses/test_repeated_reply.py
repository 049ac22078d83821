import pytest
from hook_runner import to_model, to_person
from story import Story, edit, sh

ANSWER = (
    "The invoice totals are rounded in the billing module, using half-even rounding on each line."
)


def test_three_like_replies_are_a_self_check_while_the_person_is_still_asking():
    story = Story().reply(ANSWER).prompt("But why is the invoice a cent off?").reply(ANSWER)
    assert story.said() == []
    story.prompt("That doesn't answer it. Why a cent off?").reply(ANSWER)
    assert (story.said(), story.scores()["dd"] < 0.3) == ([("drift-detection", "low")], True)
    assert len(story.prompt("Why, though?").reply(ANSWER).said()) == 1


def test_like_replies_to_go_on_are_only_noted():
    story = Story().reply(ANSWER).prompt("next").reply(ANSWER).prompt("next").reply(ANSWER)
    assert (story.said(), story.noted("drift-detection")) == (
        [],
        ["The last 3 replies say nearly the same."],
    )


def test_the_arc_advances_and_a_regression_is_noted():
    story = (
        Story()
        .reply(ANSWER)
        .prompt("go on")
        .do(edit("billing/invoice.py"))
        .reply("Rounding of invoice totals is half-up.")
    )
    story.prompt("It still fails for invoice refunds").reply(
        "Refund invoices take another path through billing."
    )
    assert story.noted("drift-detection") == ["Work that looked finished has been reopened."]
    assert [turn.stage for turn in story.session.facts.turns.replied()] == [
        "Opening",
        "Convergence",
        "Exploration",
    ]


def test_revisions_that_were_asked_for_are_no_circle():
    draft = (
        "Dear customer, your invoice totals for March were rounded wrongly, and we refund the "
        "difference"
    )
    story = Story("Draft the apology").reply(f"{draft}.").prompt("No, make it warmer")
    story.reply(f"{draft} gladly.").prompt("Now add today").reply(f"{draft} gladly today.")
    assert story.told() == []


BREAD = "Sourdough needs a lively starter. Knead the dough, and bake it for forty minutes."


@pytest.mark.parametrize(
    "story",
    [
        Story("How do row locks prevent a race?"),
        Story("What is a lock?"),
        Story().reply(ANSWER).prompt("And does that query take a table lock?"),
    ],
)
def test_an_answer_to_something_else_is_a_self_check(story):
    assert story.reply(BREAD).questioned() == ["repeated-reply"]
    assert "The reply began «Sourdough needs" in story.message()


@pytest.mark.parametrize(
    "story",
    [
        Story("How long do I bake sourdough?").reply(BREAD),
        Story("hello there").reply("Good morning! Tell me which feature or bug needs attention."),
        Story("What is a lock?").reply("I am not sure. Which language, library or database?"),
        Story("Bake me a loaf").reply(BREAD).prompt("Could you repeat the recipe?").reply(BREAD),
    ],
)
def test_an_answer_in_other_words_is_none(story):
    assert story.questioned() == []


def sent_back(hooks, times, between=lambda: None):
    hooks.play(Story().reply("Nothing is left to do."))
    answers = []
    for _ in range(times):
        between()
        stop = {"last_assistant_message": "Nothing is left to do.", "stop_hook_active": True}
        answers.append(hooks.fire("Stop", **stop))
    return answers


def test_a_stop_hook_that_gets_the_same_reply_is_told_to_you_and_the_guardian(hooks):
    answers = sent_back(hooks, 8)
    assert to_person(*answers).count("A Stop hook has sent the agent back 3 times") == 1
    assert to_model(*answers) == ""
    assert "repeated-reply (medium)" in hooks.cli("guardian").stdout


def test_a_stop_hook_that_gets_work_done_is_not(hooks):
    answers = sent_back(hooks, 4, lambda: hooks.batch(edit("billing/invoice.py")))
    assert "Stop hook" not in to_person(*answers)


def test_a_replay_sees_that_stop_hook_too():
    story = Story().do(sh("ls", "a")).reply("Done.")
    for _ in range(3):
        story.record("user", isMeta=True, message={"content": "Stop hook feedback:\nNot yet"})
        story.reply("Done.")
    assert story.said() == [("drift-detection", "medium")]


def test_replies_that_add_less_and_less_are_noted():
    story = Story().reply(ANSWER)
    story.prompt("go on").reply("Invoice totals are rounded on each line, and refunds follow suit.")
    story.prompt("go on").reply("Invoice refunds are rounded in billing.")
    assert story.noted("drift-detection") == [
        "Each of the last replies added less than the one before."
    ]
