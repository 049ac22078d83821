from story import Story, edit, read, sh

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


def test_edits_that_have_left_the_request_are_noted():
    story = Story().do(*READING, *STRAYS)
    assert story.said() == []
    assert "«web/carousel.css»" in story.noted("attention-drift")[-1]
    assert "«Fix the rounding of invoice totals in billing»" in story.noted("attention-drift")[-1]


def test_edits_on_the_to_do_list_are_on_goal():
    todos = (
        "TodoWrite",
        {"todos": [{"content": "Restyle the navbar, sidebar and carousel"}]},
        "ok",
        False,
    )
    assert "no link" not in str(Story().do(todos, *READING, *STRAYS).noted("attention-drift"))


def test_edits_that_a_result_pointed_to_are_on_goal():
    complaints = sh(
        "stylecheck", "web/navbar.css:1 bad\nweb/sidebar.css:4 bad\nweb/carousel.css:9 bad"
    )
    assert "no link" not in str(Story().do(complaints, *READING, *STRAYS).noted("attention-drift"))
