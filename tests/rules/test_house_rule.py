from story import Story, edit

DRIFT = [("attention-drift", "medium")]


def test_an_edit_against_a_pin_speaks_at_once():
    assert (
        Story("Fix the totals, but don't touch db/schema.sql.").do(edit("db/schema.sql")).said()
        == DRIFT
    )


def test_unless_the_person_has_since_asked_for_it():
    story = Story("Fix the totals. Never edit the migrations folder.").prompt(
        "Add a column in migrations"
    )
    assert story.do(edit("migrations/0002.py")).said() == []
