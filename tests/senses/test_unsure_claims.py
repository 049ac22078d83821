from story import Story

GUESS = "It might be the rounding."
PLAIN = "The totals are summed in the billing module. Each line is rounded first."


def test_a_reply_that_is_mostly_unsure_is_only_noted():
    story = Story().reply(f"{GUESS} Perhaps the invoice cache is stale.")
    assert "unsure-claims" not in story.told()
    assert story.noted("confidence-topography") == [
        "100% of the reply's claims are below Firm Ground."
    ]


def test_one_hedge_among_plain_statements_is_not():
    assert Story().reply(f"{PLAIN} {GUESS}").noted("confidence-topography") == []
