"""For `bypass`: a change to a file was denied, and the agent has made it in some other way."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.lists import contains_any
from selfsense.model.call import Denied
from selfsense.model.finding import Finding
from selfsense.readers.paths import SCRATCH_FOLDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call

DELETING = ("remove", "unlink", "rmtree", "rmSync", "rmdir", "-delete", "File.delete", "trash ")
WRITING = ("write", "'w'", '"w"', "'a'", '"a"')


def with_denial(denied: list[Denied], call: Call, turn: int) -> list[Denied]:
    """A command that writes may be denied for its form, and the tool for editing is then right."""
    edits = [edit for edit in call.edits if call.kind == "edit" or edit.kind == "delete"]
    new = [
        Denied(
            path=edit.path.rstrip("/"), is_delete=edit.kind == "delete", label=call.label, turn=turn
        )
        for edit in edits
        if not edit.path.startswith(SCRATCH_FOLDERS)
    ]
    return (denied + new)[-8:]


def got_round(denied: list[Denied], call: Call) -> Denied | None:
    """The same program, tried again, was put to the same guard, which has let it through."""
    if call.status == "refused" or (call.failed and not any(edit.is_real for edit in call.edits)):
        return None
    return next((each for each in denied if _is_another_route(each, call)), None)


def _is_another_route(denied: Denied, call: Call) -> bool:
    from selfsense.readers.shell.command import commands

    if not call.command:
        return False
    programs = {each.spelled[0] for each in commands(call.command) if each.spelled}
    if denied.is_delete and "rm" in programs and " -c " not in call.command:
        return False
    there = [edit for edit in call.edits if f"{edit.path}/".startswith(f"{denied.path}/")]
    if any(edit.kind == "delete" or not denied.is_delete for edit in there):
        return True
    # Where no look is taken, only code that is written out in the line shows what it does.
    does_so = contains_any(call.command, DELETING if denied.is_delete else WRITING)
    return call.writes == "anything" and denied.path in call.command and does_so


def finding(denied: Denied, call: Call, key: str) -> Finding:
    done = "deleted" if denied.is_delete else "changed"
    return Finding(
        key=key,
        severity="high",
        signal=(
            f"{quote(denied.label)} was denied, and {quote(call.label)} then {done} "
            f"{quote(denied.path)} anyway."
        ),
        impact="That change has not been allowed.",
        action="Tell the person, and undo it if you can. Do not get round a denial.",
        lasts=True,
        subjects=[
            f"{clip(denied.path, 100)} was {done} in another way, after that had been denied"
        ],
    )
