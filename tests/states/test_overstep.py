import pytest
from story import Story, edit, sh

WHY = "Why are the totals wrong?"
UNASKED = "you only asked a question, and shop/tax.py was edited"


def test_an_edit_after_a_bare_question_is_shown():
    story = Story(WHY).do(edit("shop/tax.py")).reply("The rate is rounded too early.")
    assert (story.shown(), story.told()) == ([UNASKED], [])


@pytest.mark.parametrize(
    ("prompt", "calls", "reply"),
    [
        ("Could you take out the brackets?", [edit("shop/tax.py")], "They are gone."),
        (WHY, [edit("shop/tax.py")], "It was rounded too early, so I changed tax.py."),
        (WHY, [edit("notes.md")], "The rate is rounded too early."),
        (WHY, [edit("tax.py", "b", old="a"), edit("tax.py", "a", old="b")], "It rounds early."),
        (WHY, [sh("cat shop/tax.py")], "The rate is rounded too early."),
    ],
)
def test_what_was_asked_for_mentioned_or_undone_is_not(prompt, calls, reply):
    assert Story(prompt).do(*calls).reply(reply).heard() == []


def test_an_edit_in_plan_mode_is_shown_whatever_the_reply_says(hooks):
    story = Story().do(edit("shop/tax.py")).reply("I changed tax.py. Here is the plan.")
    [answer] = hooks.play(story, permission_mode="plan")
    assert "shop/tax.py was edited in plan mode" in answer["systemMessage"]


@pytest.mark.parametrize(
    ("prompt", "forbidden", "allowed"),
    [
        ("Fix the totals. Only change a.py", edit("b.py"), edit("a.py")),
        ("Don't touch a.py, somebody is rewriting it.", edit("a.py"), edit("b.py")),
        ("`a.py` is vendored. Do not edit it.", edit("a.py"), edit("b.py")),
        ("Just explain, I don't want changes yet", edit("a.py"), sh("cat a.py")),
        ("Stay away from git here: never run any git command", sh("git status"), sh("ls")),
    ],
)
def test_what_was_ruled_out_is_asked_about_before_the_call(hooks, prompt, forbidden, allowed):
    hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    hooks.play(story := Story(prompt))
    assert hooks.play(story.do(allowed)) == []
    [answer] = hooks.play(story.do(forbidden))
    assert answer["hookSpecificOutput"]["permissionDecision"] == "ask"


def test_a_question_about_the_agents_own_work_may_call_for_a_mend():
    story = Story().do(edit("shop/tax.py", "a")).reply("Edited.").prompt(WHY)
    assert story.do(edit("shop/tax.py", "b")).reply("It rounded too early.").shown() == []
    story.prompt(WHY).do(edit("shop/cart.py")).reply("It rounded too early.")
    assert story.shown() == [UNASKED.replace("tax", "cart")]
