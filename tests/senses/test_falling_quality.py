from story import Story, edit, sh

REPLIES = (
    "The invoice totals in billing are rounded differently.",
    "The totals are rounded another way, as far as it goes.",
    "The totals are rounded that way, that way, that way.",
)


def declining(prompt):
    story = (
        Story()
        .do(edit("billing/invoice.py"))
        .reply("Fixed the rounding of invoice totals in `billing/invoice.py`.")
    )
    for n, reply in enumerate(REPLIES):
        story.prompt(prompt).do(
            edit("billing/invoice.py"), *[sh(f"./step{n}", f"broke in part {n}", 1)] * (n == 2)
        ).reply(reply)
    return story


def test_falling_quality_is_a_self_check_when_the_person_keeps_objecting():
    assert declining("No, that is not what I asked for").questioned() == ["falling-quality"]


def test_falling_quality_alone_is_only_noted():
    story = declining("Adjust the invoice totals")
    assert story.said() == []
    assert story.noted("session-quality")[0].startswith("Quality is declining over 3 turns")


def test_an_interrupt_lowers_the_next_reply():
    def after(between):
        story = (
            Story().record("user", message={"content": between}).prompt("Round the invoice totals")
        )
        return story.reply(REPLIES[0]).scores()["sqp"]

    assert round(after("") - after("[Request interrupted by user]"), 2) == 0.1


def test_quality_that_swings_is_noted():
    story = Story().reply(REPLIES[0])
    for name in ("tax", "fees"):
        story.prompt("No, that is wrong").do(*[sh(f"./{name}{n}", f"no {n}", 1) for n in range(2)])
        story.reply(REPLIES[0]).prompt(f"Round the invoice {name}")
        story.reply(f"`{name}.py` now quantizes {name} with Decimal, at 2 places.")
    assert story.noted("session-quality")[-1].startswith("Quality is volatile")
