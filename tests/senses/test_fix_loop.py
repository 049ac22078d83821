from hook_runner import to_model
from story import Story, edit, sh

PASTED = "$ ./export\nError: could not parse the header row of orders.csv\nwhat now?"


def reported(*prompts, after_each_fix=()):
    story = Story(prompts[0])
    for n, prompt in enumerate(prompts[1:]):
        story.do(edit("export.py", f"fix {n}"), *after_each_fix).reply("Changed it.").prompt(prompt)
    return story


def test_the_third_report_of_one_fault_is_told_at_that_prompt(hooks):
    assert reported("the row is empty", "still empty").told() == []
    story = reported("the row is empty", "still empty", "same thing")
    assert "reproduce the fault and observe it" in story.message()
    assert "fault has now been reported 3 times" in to_model(hooks.play(story)[-1])


def test_it_is_told_once_for_a_fault():
    assert reported("the row is empty", *["still empty"] * 5).told() == ["fix-loop"]


def test_the_same_error_pasted_again_is_a_report():
    assert reported(PASTED, PASTED, PASTED).told() == ["fix-loop"]


def test_different_faults_and_other_uses_of_the_words_are_none():
    assert reported("the row is empty", "the login crashes", "the footer is wrong").told() == []
    assert (
        reported("fix the row", "do the same thing for the footer", "is it still there?").told()
        == []
    )


def test_a_fault_that_is_mended_ends_the_count():
    story = reported("login fails", "still fails", "login works now, but signup still fails")
    assert story.told() == []


def test_reports_with_no_fix_between_are_one():
    story = Story("the row is empty")
    for _ in range(3):
        story.reply("Which row?").prompt("still empty")
    assert story.told() == []


def test_a_second_fix_that_was_not_tried_is_in_the_receipt():
    def after_two_fixes(*tried):
        story = reported("the row is empty", "still empty")
        return story.do(edit("export.py"), *tried).reply("Changed it.").shown()

    assert after_two_fixes() == [
        "you have reported this 2 times, and this fix was not tried or tested"
    ]
    assert after_two_fixes(sh("python export.py", "a,b")) == []


def after_reports(*prompts, change="value = 1"):
    story = Story(None)
    for prompt in prompts:
        story.prompt(prompt).do(edit("a.py", f"old\n{change}")).reply("Done.")
    return story


def test_three_faults_are_three_first_reports():
    faults = (
        "The export button is broken",
        "The footer logo is still missing",
        "Checkout totals still show wrong",
    )
    assert after_reports(*faults).heard() == []


def test_a_prompt_that_is_sent_twice_is_one_report():
    story = after_reports("the row is empty").prompt("the row is still empty").do(edit("a.py"))
    assert story.prompt("the row is still empty").told() == []


def test_logging_is_no_attempt_at_a_fix():
    reports = ("the row is empty", "still empty", "same thing")
    assert after_reports(*reports).told() == ["fix-loop"]
    assert after_reports(*reports, change="logger.debug('row %s', row)").heard() == []


def test_long_lists_of_different_faults_in_one_file_are_not_one_fault():
    reviews = (
        "export.py is broken",
        "In export.py the header row is still not quoted when a column name holds a comma, so "
        "spreadsheets shift each later cell. Dates lose their zone during formatting, totals get "
        "rounded twice, refunds appear positive, and blank lines separate records on Windows. "
        "Accented customer names arrive garbled.",
        "In export.py the retry logic still does not rewind its stream, so uploads repeat partial "
        "bodies. Credentials follow redirects towards foreign hosts, timeouts ignore settings, "
        "temporary files leak under errors, and progress bars flicker inside narrow terminals. "
        "Cancelling midway leaves locks behind.",
    )
    assert after_reports(*reviews).heard() == []
