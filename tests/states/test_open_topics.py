import pytest
from story import Story, edit, sh

TOPICS = (
    ("Fix the rounding of invoice totals", "billing/invoice.py"),
    ("Write a Dockerfile for the nightly backup job", "ops/Dockerfile"),
    ("Translate the onboarding emails into Spanish", "mail/welcome.html"),
)


def three_topics(after_each=lambda story: story, path=None):
    story = Story(None)
    for request, own_path in TOPICS:
        after_each(story.prompt(request).do(edit(path or own_path)).reply("Done."))
    return story


@pytest.mark.parametrize(
    "close",
    [lambda s: s.do(sh("git commit -m done", "[main 1] done")), lambda s: s.prompt("Thanks!")],
)
def test_a_commit_or_a_sign_off_closes_a_topic(close):
    story = three_topics(close)
    assert (story.said(), story.noted("context-fragmentation")) == (
        [],
        ["3 topics in one session."],
    )


def test_topics_that_share_their_files_are_not_apart():
    assert three_topics(path="app.py").noted("context-fragmentation") == [
        "3 topics in one session."
    ]


@pytest.mark.parametrize(
    "prompt",
    [
        "yes",
        "commit and push, then open a draft",
        "Does that handle negative refunds too?",
        "2, with banker's rounding",
    ],
)
def test_a_follow_up_is_the_same_topic(prompt):
    assert Story().reply("Done.").prompt(prompt).rows("turn")[-1]["topic"] == "same"


def test_alternating_skills_are_only_noted():
    story = Story()
    for name in ("deploy", "translate") * 2:
        story.skill(name, "Do it.")
    assert story.do(sh("ls", "a")).noted("context-fragmentation") == [
        "The skills «deploy» and «translate» alternate."
    ]


def test_three_open_topics_with_their_own_files_are_a_self_check():
    story = three_topics()
    assert [turn["topic"] for turn in story.rows("turn")] == ["first", "new", "new"]
    assert story.questioned() == ["open-topics"]
    assert "«Translate the onboarding emails into Spanish»" in story.message()
    assert "`/selfsense handoff`" in story.message()


def test_without_files_it_takes_four():
    story = Story(None)
    for request, _ in TOPICS:
        story.prompt(request).reply("I have begun.")
    assert story.questioned() == []
    assert story.prompt("Also, speed up the image thumbnails").questioned() == ["open-topics"]
