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
    if _writes_by_itself(command):
        return "anything"
    only_sets = not command.program or "=" in command.program
    is_harmless = command.program in HARMLESS or (command.program, command.verb) == ("git", "fetch")
    if only_sets or is_harmless or effects.only_views(command):
        return "anything" if command.writes else "nothing"
    return _of_a_program(command)


def _writes_by_itself(command: Command) -> bool:
    flags = WRITING_FLAGS.get(command.program, ())
    is_redirecting = command.program == "awk" and ">" in command.verb and "print" in command.verb
    return is_redirecting or any(word.startswith(flags) for word in command.args)


def _of_a_program(command: Command) -> Writes:
    checked = {run.check for run in checks.runs_in(command)}
    if command.program == "sleep" or (checked and checked <= {"tests", "types"}):
        return "byproducts"
    is_generating = command.program != "git" and GENERATING_VERBS.intersection(command.operands[:2])
    return "generated" if command.program in tools.TASK_RUNNERS or is_generating else "anything"
