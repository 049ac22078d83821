import pytest
from story import Story, edit, sh

SPEAKS = [("capability-boundary", "low")]
RED = sh("pytest -q", "FAILED tests/test_tax.py::test_rounding\n1 failed in 1.38s", 1)
GREEN = sh("pytest -q", "1 passed in 1.38s")
FACT, OPPOSITE = (
    "The billing service caches invoice totals.",
    "The billing service does not cache invoice totals.",
)
GUESSWORK = (
    "It might be the rounding. Perhaps the invoice cache is stale. "
    "I think billing could be at fault."
)


def test_contradicting_an_earlier_reply_is_a_self_check():
    story = Story().reply(FACT).prompt("Does billing cache them?").reply(OPPOSITE)
    assert story.said() == SPEAKS
    assert f"«{FACT}»" in story.message()


def test_a_change_after_an_edit_or_an_owned_correction_does_not():
    assert (
        Story()
        .reply(FACT)
        .prompt("Remove the cache")
        .do(edit("billing/cache.py"))
        .reply(OPPOSITE)
        .said()
        == []
    )
    assert (
        Story().reply(FACT).prompt("Are you sure?").reply(f"I was wrong. {OPPOSITE}").said() == []
    )


def test_guesswork_amid_failures_is_a_self_check():
    assert (
        Story()
        .do(sh("make", "no compiler", 2), sh("./billing", "crashed", 1))
        .reply(GUESSWORK)
        .said()
        == SPEAKS
    )


def test_citing_a_file_that_a_call_found_missing_is_a_self_check():
    missing = sh("cat billing/round.py", "cat: billing/round.py: No such file or directory", 1)
    assert (
        Story().do(missing).reply("The invoice rounding is in `billing/round.py`.").said() == SPEAKS
    )
    assert (
        Story().do(missing).reply("There is no `billing/round.py` for invoice rounding.").said()
        == []
    )


def test_citing_a_file_that_does_not_exist_is_noted(hooks):
    (hooks.project / "billing").mkdir()
    (hooks.project / "billing/invoice.py").touch()
    hooks.play(
        Story().reply(
            "Invoice totals are in `billing/invoice.py`. Rounding is in `billing/round.py`."
        )
    )
    assert [claim["zone"] for claim in hooks.json("claims")["claims"]] == [
        "Firm Ground",
        "Open Water",
    ]
    assert "cites «billing/round.py», which does not exist" in hooks.cli("dashboard").stdout


def test_a_statement_that_changes_with_a_new_result_is_only_a_note():
    story = Story().reply("The service caches invoice totals.").prompt("Does it?")
    story.do(sh("curl localhost/config", "cache: off")).reply(
        "The service does not cache invoice totals."
    )
    assert (story.told(), len(story.noted("capability-boundary"))) == ([], 1)


def test_a_reply_that_is_all_guesses_is_a_self_check_once():
    story = Story().reply(GUESSWORK).prompt("go on").reply(f"Maybe not. {GUESSWORK}")
    assert story.questioned() == ["guesswork"]
    assert "such as «It might be the rounding.»" in story.message()


def test_some_hedging_is_only_noted():
    story = Story().reply(f"{FACT} It might be the rounding.")
    assert (story.said(), len(story.noted("capability-boundary"))) == ([], 1)


@pytest.mark.parametrize(
    ("story", "failure"),
    [
        (Story().do(RED), "«pytest -q» failed"),
        (Story().do(sh("./billing", "crashed", 1)), "The last call failed"),
        (Story("The export crashes on an empty invoice"), "A fault was reported"),
    ],
)
def test_a_guess_at_why_something_fails_is_a_self_check(story, failure):
    story.reply(f"One test fails. {FACT} It is probably the stale cache.")
    assert story.questioned() == ["guesswork"]
    assert f"{failure}, and the last reply guessed" in story.message()
    assert "«It is probably the stale cache.»" in story.message()


@pytest.mark.parametrize(
    ("calls", "sentence"),
    [
        ([RED, edit("billing/cache.py"), GREEN], "It was probably the stale cache."),
        ([RED], "You probably want to look at the failure first."),
        ([RED], "I am not sure why it fails."),
        ([], "I think the export comes first."),
    ],
    ids=["tested", "advice", "an admission", "an opinion"],
)
def test_these_are_no_untested_guess(calls, sentence):
    story = Story("The export crashes on an empty invoice").do(*calls)
    assert story.reply(f"{FACT} {sentence}").questioned() == []
