from story import Story, edit, sh

MEDIUM = [("confidence-topography", "medium")]
GREEN = sh("pytest", "400 passed in 9.1s")
SOURCE = edit("billing/invoice.py")


def test_a_source_edit_outdates_a_run_and_a_readme_does_not():
    story = Story().do(GREEN, SOURCE).reply("The tests pass.")
    assert story.said() == MEDIUM
    assert "not run since the last edit" in story.message()
    assert Story().do(GREEN, edit("README.md")).reply("The tests pass.").said() == []
