"""What a project's instruction files say already, and the explicit form of a line they lack."""

import os
import re
import shlex

from selfsense.hosts.table import HOSTS
from selfsense.parse.terms import share, terms
from selfsense.rules import instruction_files, sources
from selfsense.rules.matching import ALL_FILES, TEST_FILES
from selfsense.rules.prose import rules_in
from selfsense.rules.rule import HouseRule

FORMS = {
    "command": "ask: {pattern}",
    "path": "protect: {pattern}",
    "stage": "avoid-commit: {pattern}",
    "dependency": "ask: new dependencies",
    "before": "require: {step} before {pattern}",
    "after": "require: {step} after editing {pattern}",
}


class Written:
    """As the files are today. A project that is not on this machine has none."""

    def __init__(self, folder: str) -> None:
        hosts = HOSTS if os.path.isabs(folder) and os.path.isdir(folder) else ()
        found = [instruction_files.find(host.instructions(folder), []) for host in hosts]
        self.text = "\n".join(file.text for each in found for file in each.loaded)
        self.lines = [terms(line) for line in self.text.splitlines()]
        self.rules = {rule.key for each in found for rule in sources.read(each, folder).rules}

    def says(self, line: str, is_a_dead_end: bool) -> bool:
        if is_a_dead_end:
            worked = re.findall(r"; use `+ ?(.*?) ?`+\.$", line)
            return any(command in self.text for command in worked)
        keys = {rule.key for rule in rules_in(line.removeprefix("- "))}
        if keys and keys <= self.rules:
            return True
        return any(share(terms(line), each) >= sources.SAME_RULE for each in self.lines)


def as_a_command(line: str) -> str:
    """The command that adds it as explicit rules, if it can be said exactly so."""
    forms = list(map(_explicit, rules_in(line.removeprefix("- "))))
    return (
        shlex.join(["selfsense", "rules", "add", *forms])
        if 0 < len(forms) <= 3 and all(forms)
        else ""
    )


def _explicit(rule: HouseRule) -> str:
    if (
        rule.kind not in FORMS
        or rule.pattern in (ALL_FILES, TEST_FILES)
        or rule.exact
        or rule.unless[1:]
    ):
        return ""
    form = FORMS[rule.kind].format(pattern=rule.pattern, step="".join(rule.steps))
    form += f" on {', '.join(rule.branches)}" if rule.branches else ""
    allowed = {"new": ["existing"], "existing": ["new"]}.get(rule.files, rule.unless)
    return f"{form} unless {allowed[0]}" if allowed else form
