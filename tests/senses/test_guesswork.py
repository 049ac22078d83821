from story import Story, edit, sh

SPEAKS = [("capability-boundary", "medium")]
FACT, OPPOSITE = (
    "The billing service caches invoice totals.",
    "The billing service does not cache invoice totals.",
)
GUESSWORK = (
    "It might be the rounding. Perhaps the invoice cache is stale. "
    "I think billing could be at fault."
)


def test_contradicting_an_earlier_reply_speaks():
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


def test_hedging_alone_is_only_noted():
    story = Story().reply(GUESSWORK)
    assert (story.said(), len(story.noted("capability-boundary"))) == ([], 1)


def test_guesswork_amid_failures_speaks():
    assert (
        Story()
        .do(sh("make", "no compiler", 2), sh("./billing", "crashed", 1))
        .reply(GUESSWORK)
        .said()
        == SPEAKS
    )


def test_citing_a_file_that_a_call_found_missing_speaks():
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
