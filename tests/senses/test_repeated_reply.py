from story import Story, edit

ANSWER = (
    "The invoice totals are rounded in the billing module, using half-even rounding on each line."
)


def test_three_like_replies_speak_while_the_person_is_still_asking():
    story = Story().reply(ANSWER).prompt("But why is the invoice a cent off?").reply(ANSWER)
    assert story.said() == []
    story.prompt("That doesn't answer it. Why a cent off?").reply(ANSWER)
    assert (story.said(), story.scores()["dd"] < 0.3) == ([("drift-detection", "medium")], True)
    assert len(story.prompt("Why, though?").reply(ANSWER).said()) == 1


def test_like_replies_to_go_on_are_only_noted():
    story = Story().reply(ANSWER).prompt("next").reply(ANSWER).prompt("next").reply(ANSWER)
    assert (story.said(), story.noted("drift-detection")) == (
        [],
        ["The last 3 replies say nearly the same."],
    )


def test_a_tangent_is_only_noted():
    story = (
        Story()
        .reply(ANSWER)
        .prompt("Explain the invoice rounding")
        .reply("Penguins huddle through Antarctic winters.")
    )
    assert story.noted("drift-detection") == [
        "The reply left the subject, and the request had not."
    ]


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
