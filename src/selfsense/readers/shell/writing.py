"""What a shell line may do to files. It says where to look, and git says what happened."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.model.call import FREEDOM
from selfsense.readers.shell import checks, effects, tools
from selfsense.readers.shell.command import SCAFFOLDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Writes
    from selfsense.readers.shell.command import Command, Script

HARMLESS = SCAFFOLDING.difference(("source", ".", "sleep")).union(
    "which type test ps pgrep date whoami uniq tr du df basename dirname realpath sort".split()
)
# With these, a program that only shows things changes them, or runs another.
WRITING_FLAGS = {
    "find": ("-delete", "-exec", "-ok", "-fprint"),
    "fd": ("-x", "-X", "--exec"),
    "sort": ("-o", "--output"),
    **dict.fromkeys(("sed", "awk", "yq"), ("-i", "--in", "-Ei", "-ni", "-ri")),
    "git": ("--output",),
}
HIDING_A_COMMAND = ('"$(', "`", "system(")
GENERATING_VERBS = frozenset("generate gen codegen migrate install add update lock tidy".split())


def of_script(script: Script) -> Writes:
    found = [of_command(command) for command in script.commands]
    if contains_any(script.text, HIDING_A_COMMAND):
        found.append("generated")
    return max(found, key=FREEDOM.index, default="nothing")


def of_command(command: Command) -> Writes:
    flags = WRITING_FLAGS.get(command.program, ())
    # An awk program can write a file by itself.
    is_redirecting = command.program == "awk" and ">" in command.verb and "print" in command.verb
    if is_redirecting or any(word.startswith(flags) for word in command.args):
        return "anything"
    only_sets = not command.program or "=" in command.program
    if only_sets or command.program in HARMLESS or effects.only_views(command):
        return "anything" if command.writes else "nothing"
    if (command.program, command.verb) == ("git", "fetch") and not command.writes:
        return "nothing"
    runs = checks.runs_in(command)
    if command.program == "sleep" or (
        runs and all(run.check in ("tests", "types") for run in runs)
    ):
        return "byproducts"
    is_generating = command.program != "git" and not GENERATING_VERBS.isdisjoint(
        command.operands[:2]
    )
    return "generated" if command.program in tools.TASK_RUNNERS or is_generating else "anything"
