"""A call carries its edits, and their text is never stored."""

from story import Story, edit

from selfsense.hosts.claude_code import tools as claude_code
from selfsense.hosts.openclaw import tools as openclaw

PATCH = """*** Begin Patch
*** Update File: /srv/shop/a.py

from __future__ import annotations

 keep
-old
+new
*** Add File: b.py
+fresh
*** Delete File: c.py
*** End Patch"""


def changes(call):
    return [(each.path, each.removed, each.added) for each in call.edits]


def test_every_file_of_a_patch_is_an_edit():
    call = openclaw.call("apply_patch", {"input": PATCH}, {}, False, "/srv/shop")
    assert changes(call) == [
        ("a.py", "keep\nold", "keep\nnew"),
        ("b.py", "", "fresh"),
        ("c.py", "", ""),
    ]


def test_several_changes_to_one_file_are_one_edit():
    edits = [{"old_string": "a", "new_string": "b"}, {"old_string": "c", "new_string": "d"}]
    given = {"file_path": "/srv/shop/a.py", "edits": edits}
    assert changes(claude_code.call("MultiEdit", given, "ok", False, "/srv/shop")) == [
        ("a.py", "a\nc", "b\nd")
    ]


def test_an_edits_text_reaches_neither_the_snapshot_nor_the_spool(hooks):
    hooks.play(Story().do(edit("a.py", "first_private_line")))
    with hooks.lock_held():
        hooks.batch(edit("b.py", "second_private_line"))
    stored = hooks.everything_stored()
    assert "b.py" in stored
    assert "private_line" not in stored
