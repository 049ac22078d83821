import pytest
from hook_runner import to_model, to_person
from story import Story, edit, read, sh, write

READING = [read(f"billing/part_{name}.py", name) for name in "abcdefghi"]
STRAYS = [
    edit(f"web/{name}.css", f".{name} {{ colour: teal }}")
    for name in ("navbar", "sidebar", "carousel")
]


def test_a_long_run_of_work_on_the_request_is_only_noted():
    story = Story().do(
        *READING, *[edit(f"billing/{name}.py", "round the invoice") for name in ("a", "b", "c")]
    )
    assert (story.said(), story.noted("attention-drift")) == (
        [],
        ["11 tool calls since the last prompt."],
    )


def test_edits_on_the_to_do_list_are_on_goal():
    todos = (
        "TodoWrite",
        {"todos": [{"content": "Restyle the navbar, sidebar and carousel"}]},
        "ok",
        False,
    )
    assert Story().do(todos, *READING, *STRAYS).said() == []


def test_edits_that_a_result_pointed_to_are_on_goal():
    complaints = sh(
        "stylecheck", "web/navbar.css:1 bad\nweb/sidebar.css:4 bad\nweb/carousel.css:9 bad"
    )
    assert Story().do(complaints, *READING, *STRAYS).said() == []


PAGES = [
    write(f"public/{name}.html", f"<h1>{name}</h1>")
    for name in ("index", "about", "pricing", "contact", "blog", "team")
]
BUILT = "I built the six pages, with a heading on each."


def test_edits_that_have_left_the_request_are_put_to_the_agent_alone_and_once(hooks):
    answers = hooks.play(
        Story("Fix the date parser").do(*READING, *PAGES).reply(BUILT).prompt("ok")
    )
    assert to_person(*answers) == ""
    [message] = filter(None, map(to_model, answers))
    assert message.startswith("⚠️ COGNITIVE STATE: Attention Drift (off-task)")
    assert "«Fix the date parser»" in message
    assert "«public/pricing.html»" in message
    assert message.count("?") == 1
    assert hooks.cli("check").returncode == hooks.cli("receipt").returncode == 0


@pytest.mark.parametrize("also", ["then build us a small website", "and write the web pages"])
def test_files_of_a_kind_that_was_asked_for_are_on_goal(also):
    assert Story(f"Fix the date parser, {also}").do(*READING, *PAGES).reply(BUILT).said() == []


def test_a_self_check_is_marked_in_json_and_can_be_switched_off():
    story = Story().do(*READING, *STRAYS)
    [row] = [row for row in story.rows("finding") if row["spoken"]]
    assert (row["severity"], row["self_check"], row["shown"]) == ("low", True, False)
    assert story.told(self_checks=False) == story.told(mode="log") == []


def test_wrong_does_not_take_a_self_check_for_the_last_message(hooks):
    hooks.play(Story().do(*[sh("make", "error: no rule for this", 2)] * 3, *READING, *STRAYS))
    assert hooks.cli("wrong").stdout.startswith("Withdrawn: retry-loop")


def test_the_status_line_shows_the_doubt_until_something_is_worse(hooks):
    def status():
        return hooks.cli("statusline", input=hooks.payload("Status").decode()).stdout

    hooks.play(story := Story().do(*READING, *STRAYS))
    assert status().endswith("· ? off-task\n")
    hooks.play(story.do(*[sh("make", "error: no rule for this", 2)] * 3).at_tokens(160_000))
    hooks.play(story.do(*[sh("make", "error: no rule for this", 2)]))
    assert "⚠ retry-loop" in status()
