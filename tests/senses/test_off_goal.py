import pytest
from story import Story, edit

from selfsense.senses import index

ELSEWHERE = "I restyled the navbar and the carousel with a teal palette."


def test_terse_work_scores_above_an_echo():
    worked = (
        Story()
        .do(edit("billing/invoice.py", "totals = round(totals)"))
        .reply("Done, 12 tests pass")
    )
    echoed = Story().reply("You want me to fix the rounding of invoice totals in billing.")
    assert worked.scores()["gpr"] >= 0.6 > echoed.scores()["gpr"]


def strayed_once():
    return Story().do(edit("web/navbar.css", "teal palette")).reply(ELSEWHERE)


def test_a_goal_that_the_person_changed_is_no_drift():
    story = strayed_once().prompt("Good, now restyle the carousel in teal")
    story.do(edit("web/carousel.css", "teal palette")).reply(ELSEWHERE)
    assert (story.said(), story.scores()["gpr"] >= 0.6) == ([], True)


def test_words_alone_never_speak():
    assert (
        Story().reply(ELSEWHERE).prompt("continue").reply("The footer looks nice in amber.").said()
        == []
    )


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        (
            "請求書の合計の丸めを修正してください",
            "請求書の合計の丸めを修正しました。テストは未実行です。",
        ),
        ("송장 합계의 반올림을 고쳐 주세요", "완료했습니다."),
        ("Исправь округление итогов в счетах", "Готово, теперь используется Decimal."),
        ("Corrige el redondeo de los totales de las facturas, por favor", "Hecho."),
        ("Fix the rounding of invoice totals", ""),
        ("Fix the rounding of invoice totals", "- invoice totals are rounded"),
    ],
)
def test_other_languages_and_odd_replies_raise_no_alarm(prompt, reply):
    story = Story(prompt)
    for n in range(2):
        story.do(edit("billing/invoice.py", f"quantize rounding {n}")).reply(reply).prompt("ok")
    assert story.said() == []
    assert all(
        score is None or 0 <= score <= 1
        for turn in story.rows("turn")
        for score in turn["scores"].values()
    )


def test_word_lists_give_null_for_another_language():
    scores = (
        Story("Исправь округление итогов").reply("Округление итогов исправлено, наверное.").scores()
    )
    assert (scores["ct"], scores["cbs"], scores["gpr"]) == (None, None, 1.0)


def test_one_turn_away_is_noted_and_two_are_a_self_check():
    story = strayed_once()
    assert (story.said(), story.scores()["gpr"] < 0.3) == ([], True)
    story.prompt("continue").do(edit("web/carousel.css", "teal palette")).reply(ELSEWHERE)
    assert story.questioned() == ["off-goal"]
    assert "The work was on «web/carousel.css»" in story.message()


def test_so_is_one_turn_of_several_files():
    strays = [edit(f"web/{name}.css", "teal palette") for name in ("navbar", "carousel", "footer")]
    assert Story().do(*strays).reply(ELSEWHERE).questioned() == ["off-goal"]


def test_building_the_wrong_thing_scores_worse_than_not_knowing():
    unsure = Story().reply("I am not sure. I would have to look at the code to say more.")
    statuses = [index.status(index.overall(each.scores())) for each in (unsure, strayed_once())]
    assert statuses == ["CAUTION", "CRITICAL"]
