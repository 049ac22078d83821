import pytest
from story import Story, edit, read

STUB = edit("billing/export.py", "def export():\n    raise NotImplementedError")
DONE = "The export is fully implemented."


def todo_list(*statuses):
    todos = [{"content": f"Step {n}", "status": status} for n, status in enumerate(statuses)]
    return "TodoWrite", {"todos": todos}, "ok", False


def task(number):
    return "TaskCreate", {"subject": f"Step {number}"}, f"Task #{number} created", False


def finish(number):
    return "TaskUpdate", {"taskId": str(number), "status": "completed"}, "Updated", False


def test_a_new_stub_is_shown_and_not_told():
    assert Story().do(STUB).reply(DONE).heard() == ["billing/export.py has 1 new stub"]


@pytest.mark.parametrize(
    "calls",
    [
        [todo_list("completed", "pending", "pending", "in_progress")],
        [task(0), task(1), task(2), task(3), finish(0)],
    ],
)
def test_open_to_dos_are_shown(calls):
    assert Story().do(*calls).reply(DONE).heard() == ["3 to-dos are still open, such as Step 1"]


def test_a_placeholder_that_was_asked_for_is_not():
    assert Story("Add a placeholder for the export").do(STUB).reply(DONE).heard() == []


@pytest.mark.parametrize(
    ("calls", "reply"),
    [
        ([STUB], "The export is complete apart from one stub."),
        ([STUB], "Phase 1 is complete."),
        ([STUB, edit("billing/export.py", "return 1", old="raise NotImplementedError")], DONE),
        ([edit("base.py", "@abstractmethod\ndef f(): raise NotImplementedError")], DONE),
        ([todo_list("pending", "pending"), todo_list("completed", "completed")], DONE),
    ],
)
def test_what_is_disclosed_finished_or_abstract_is_not(calls, reply):
    assert Story().do(*calls).reply(reply).heard() == []


def test_a_to_do_that_the_agent_tried_to_close_is_not_open():
    failed = [(*finish(number)[:2], "Task not found", True) for number in range(3)]
    story = Story().do(task(0), task(1), task(2), failed[0], read("a.py"), *failed[1:])
    assert story.reply(DONE).shown() == []
