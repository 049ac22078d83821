"""A prompt that is taken back. The records are as the real host writes them: see tests/e2e."""

import pytest
from hook_runner import to_model
from story import Story, sh

RULE = "Never push. Move the invoices to the new ledger schema."


def prompt(story, text, follows):
    story.prompt(text).records[-1] |= {"parentUuid": follows}
    return story


@pytest.fixture
def story():
    story = prompt(Story(""), "Fix the rounding. Always use tabs.", None).reply("Fixed.")
    prompt(story, RULE, "first reply").reply("Moved.")
    return prompt(story, "Rename the audit table too", "second reply").reply("Renamed.")


@pytest.mark.parametrize(
    ("follows", "kept"),
    [
        ("third reply", ["tabs", "Never push", "audit"]),
        ("second reply", ["tabs", "Never push"]),
        ("first reply", ["tabs"]),
        (None, []),
    ],
)
@pytest.mark.parametrize("has_a_call", [False, True])
def test_it_does_not_come_back_after_a_compaction(hooks, story, follows, kept, has_a_call):
    prompt(story, "Add a test for refunds", follows).do(*[sh("ls", "a")] * has_a_call)
    given_back = to_model(*hooks.play(story.compact()))
    assert [each for each in ("tabs", "Never push", "audit") if each in given_back] == kept
    assert "Add a test for refunds" in given_back
    assert bool(hooks.before("git push")) == ("Never push" in kept)


def test_nor_if_the_compaction_comes_at_once(hooks, story):
    story.compact().records[-1] |= {"parentUuid": None, "logicalParentUuid": "first reply"}
    given_back = to_model(*hooks.play(story))
    assert ("tabs" in given_back, "push" in given_back, "audit" in given_back) == (
        True,
        False,
        False,
    )
