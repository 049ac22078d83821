"""What can be read from a script: most of Codex's models call their tools from JavaScript."""

from __future__ import annotations

from selfsense.base.patterns import Pattern
from selfsense.hosts.codex.results import PATCH_FAILURE, json_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMMAND = "tools.exec_command("
PATCH = "apply_patch"
LITERAL = r"""["']?\s{0,9}:\s{0,9}(["'`])((?:\\[\s\S]|(?!\1)[^\\]){0,20000})\1\s{0,99}[,}]"""
FIELDS = {name: Pattern(name, rf"\b{name}{LITERAL}") for name in ("cmd", "workdir")}
JOB = Pattern('"session_id":', r'(?<!\\)"session_id": ?(\d{1,20})')
FAILED_PATCH = Pattern(PATCH_FAILURE, PATCH_FAILURE + r"(.{1,1000})")
FAILED_FILE = Pattern(":", r"(?:lines in|to update|' in) (.{1,500}?)(?::|$)")
MOST_COMMANDS = 50


def count_commands(script: str) -> int:
    return script.count(COMMAND)


def commands(script: str) -> list[dict[str, Any]]:
    """The arguments of each command. Those that the script computes are empty."""
    return [
        {name: _literal(pattern, code) for name, pattern in FIELDS.items()}
        for code in script.split(COMMAND)[1:][:MOST_COMMANDS]
    ]


def _literal(pattern: Pattern, code: str) -> str:
    found = pattern.search(code)
    if found is None or (found[1] == "`" and "${" in found[2]):
        return ""
    mark, body = found.groups()
    if mark != '"':
        body = body.replace(f"\\{mark}", mark).replace('"', '\\"')
    return str(json_object(f'{{"text": "{body}"}}').get("text", ""))


def jobs(output: str) -> list[str]:
    """The commands that had not ended when the script printed their results."""
    return [found[1] for found in JOB.matches(output)][:MOST_COMMANDS]


def failed_patch(script: str, output: str) -> tuple[str, str] | None:
    """The file and the error, if a patch did not apply."""
    failure = FAILED_PATCH.search(output) if PATCH in script else None
    if failure is None:
        return None
    named = FAILED_FILE.search(failure[1])
    return named[1] if named else "", failure[1]
