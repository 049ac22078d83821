"""The forms of an explicit rule: from its key and what follows the colon, to rules."""

from __future__ import annotations

import re

from selfsense.base.display import clip
from selfsense.base.masking import mask
from selfsense.base.secret_values import MASK
from selfsense.base.system import portable
from selfsense.parse.shell import simple_commands
from selfsense.rules.patterns import cues_of, expression_in, without_braces
from selfsense.rules.rule import HouseRule, is_pattern

FORMS = {
    "never": HouseRule(denies=True),
    "ask": HouseRule(),
    "protect": HouseRule(kind="path"),
    "never-edit": HouseRule(kind="path", denies=True),
    "avoid-commit": HouseRule(kind="stage"),
    "never-commit": HouseRule(kind="stage", denies=True),
    "avoid": HouseRule(kind="content"),
    "never-add": HouseRule(kind="content", denies=True),
    "require": HouseRule(kind="before"),
}
PATTERN = r"\bre`[^`]+`"
QUOTED = r"""`[^`]+`|"[^"]+"|'[^']+'"""
CLAUSE = r" (unless in|unless|on|in)(?= )"
ANY_OF = r",\s(?:or |and )?| or "
ALL_OF = r",\s(?:and )?| and | && "
REMARK = r" \(| [-–—] "  # after a command or a path
# Letters and digits in one long word may be a credential that no pattern knows.
OPAQUE_WORD = r"(?=[A-Za-z]*\d)(?=\d*[A-Za-z])(?!(?:\d*[A-Z][a-z]{3,}){2})\b[A-Za-z\d]{10,}"
LONGEST_VALUE = 600
LONGEST_TEXT = 160
REQUIRE_FORMS = "write `COMMAND before COMMAND`, or `COMMAND after editing GLOB`"


class NotARule(Exception):
    """The message says why."""


def rules_of(key: str, value: str) -> list[HouseRule]:
    if len(value) > LONGEST_VALUE:
        raise NotARule(f"it is over {LONGEST_VALUE} characters")
    form = FORMS[key].replace(base="")
    value = _without_remarks(value, is_text=form.kind == "content")
    if not value.strip("`\"' "):
        raise NotARule("nothing follows its colon")
    if re.search(r"(?:^|\s)re`", _hidden(value)):
        raise NotARule("a pattern in it is empty, or lacks its closing backtick")
    subject, clauses = _with_clauses(_without_outer_marks(value, form), form)
    rules = [each for rule in _about(subject, form) for each in _limited(rule, clauses)]
    text = re.sub(f"({PATTERN})|`", r"\1", f"{key}: {value}")
    return [_masked(_with_cues(rule), text) for rule in rules]


def _hidden(value: str) -> str:
    """With each quoted part blanked out, so that a mark is sought only outside them."""
    return re.sub(f"{PATTERN}|{QUOTED}", lambda match: "_" * len(match[0]), value)


def _without_remarks(value: str, is_text: bool) -> str:
    """Text may hold a `#`, as in `TODO #12`. There a comment's has a space after it."""
    remark = re.search(r"\s#(?:\s|$)" if is_text else rf"\s#|{REMARK}", _hidden(value))
    value = value[: remark.start()].rstrip() if remark else value
    ends_a_sentence = re.search(r"`\.$" if is_text else r"[\w`]\.$", value)
    return value[:-1] if ends_a_sentence else value


def _parted(value: str, word: str) -> tuple[str, str]:
    """What stands before and after the last such word."""
    position = _hidden(value).rfind(f" {word} ")
    if position < 0:
        return value, ""
    return value[:position].strip(), value[position + len(word) + 2 :].strip()


def _split(value: str, separator: str) -> list[str]:
    marks = [match.span() for match in re.finditer(separator, _hidden(value))]
    starts = [0, *(end for _, end in marks)]
    ends = [*(start for start, _ in marks), len(value)]
    return [value[start:end].strip() for start, end in zip(starts, ends)]


def _listed(value: str) -> list[str]:
    return list(map(_unquoted, _split(value, ANY_OF)))


def _unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(QUOTED, value) else value


def _is_quoted(value: str) -> bool:
    return re.match(f"{PATTERN}|{QUOTED}", value) is not None


def _without_outer_marks(value: str, form: HouseRule) -> str:
    """People put them round the clauses too."""
    if form.kind != "content":
        return _unquoted(value)
    return value.strip("`") if re.fullmatch(r"`[^`]+ in [^` ]*[*/][^` ]*`", value) else value


def _with_clauses(value: str, form: HouseRule) -> tuple[str, dict[str, str]]:
    """What the rule is about, and what follows each `on`, `in`, `unless` and `unless in`."""
    clauses: dict[str, str] = {}
    for match in reversed(list(re.finditer(CLAUSE, _hidden(value)))):
        word, rest = match[1], value[match.end() :].strip()
        if word in clauses and _is_quoted(value):
            raise NotARule(f"`{word}` stands twice; put commas between its parts")
        if word in clauses or not (_is_quoted(value) or _is_a_clause(word, rest, form)):
            break
        clauses[word], value = rest, value[: match.start()]
    return value.strip(), clauses


def _is_a_clause(word: str, rest: str, form: HouseRule) -> bool:
    """With no quotes round a text or a command, the word may be one of its own."""
    if word in ("on", "unless"):
        return form.kind != "content" or (word == "unless" and _is_quoted(rest))
    are_paths = not any(" " in each for each in _listed(rest))
    return are_paths and (form.kind == "content" or any(mark in rest for mark in "/*"))


def _about(subject: str, form: HouseRule) -> list[HouseRule]:
    if form.kind == "content":
        return [form.replace(pattern=text) for text in _texts(subject)]
    if form.kind == "before":
        return _about_steps(subject, form)
    if form.kind != "command":
        return [form.replace(pattern=glob) for glob in _globs(subject)]
    if subject.lower() == "new dependencies":
        return [form.replace(kind="dependency")]
    return [form.replace(pattern=_command(each)) for each in _listed(subject)]


def _texts(value: str) -> list[str]:
    """A comma is part of a text, except between patterns."""
    listed = _listed(value)
    return listed if all(map(is_pattern, listed)) else [_unquoted(value)]


def _about_steps(subject: str, form: HouseRule) -> list[HouseRule]:
    steps, paths = _parted(subject, "after editing")
    if paths:
        needing = [form.replace(kind="after", pattern=glob) for glob in _globs(paths)]
    else:
        steps, commands = _parted(subject, "before")
        if not commands:
            raise NotARule(REQUIRE_FORMS)
        needing = [form.replace(pattern=_command(each)) for each in _listed(commands)]
    each_of = [part for each in _split(steps, ALL_OF) for part in _chained(each)]
    choices = [[_command(_unquoted(one)) for one in _split(each, " or ")] for each in each_of]
    return [rule.replace(steps=one_of) for rule in needing for one_of in choices]


def _chained(commands: str) -> list[str]:
    return _split(_unquoted(commands), " && ")


def _limited(rule: HouseRule, clauses: dict[str, str]) -> list[HouseRule]:
    named = _listed(clauses.get("on", ""))
    rule.branches = [name for each in named for name in each.replace(",", " ").split()]
    rule.outside = _globs(clauses["unless in"]) if "unless in" in clauses else []
    if unless := clauses.get("unless"):
        _add_exceptions(rule, unless)
    globs = _globs(clauses["in"]) if "in" in clauses else [""]
    return [rule.replace(within=glob) for glob in globs]


def _add_exceptions(rule: HouseRule, unless: str) -> None:
    if rule.kind == "path" and unless in ("new", "existing"):
        rule.files = "existing" if unless == "new" else "new"
    elif rule.kind in ("path", "stage", "after"):
        rule.outside = rule.outside + _globs(unless)
    elif rule.kind == "content":
        rule.exceptions = _texts(unless)
    else:
        rule.exceptions = list(map(_command, _listed(unless)))


def _with_cues(rule: HouseRule) -> HouseRule:
    patterns = filter(is_pattern, (rule.pattern, *rule.steps, *rule.exceptions))
    return rule.replace(cues={pattern: _cues_of(pattern) for pattern in patterns})


def _cues_of(pattern: str) -> list[list[str]]:
    import warnings

    if not re.fullmatch(PATTERN, pattern):
        raise NotARule("only a comma or a clause can follow a pattern")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # as for `[[:space:]]`, which means something else here
            re.compile(expression_in(pattern))
        return cues_of(expression_in(pattern))
    except (re.error, Warning, OverflowError, RecursionError, ValueError) as error:
        raise NotARule(f"its pattern is not valid: {clip(mask(str(error)), 80)}") from error


def _command(written: str) -> str:
    if is_pattern(written):
        return written
    if re.search(r"\s[–—]\w", written):
        raise NotARule("a flag in it begins with a long dash, in place of `-` or `--`")
    simple = simple_commands(written.replace("`", ""))
    if len(simple) != 1:
        raise NotARule("it must be one command, with no `|`, `;`, `&` or brackets")
    return " ".join(simple[0][0])


def _globs(value: str) -> list[str]:
    if is_pattern(value):
        raise NotARule("paths are given by a glob, and not by a pattern")
    globs = [portable(each) for written in _listed(value) for each in without_braces(written)]
    if any(not glob or glob.startswith("!") or "{" in glob for glob in globs):
        raise NotARule("a glob can have `*`, `**`, `?`, `[ab]` and one `{a,b}`, and no `!`")
    return globs


def _masked(rule: HouseRule, text: str) -> HouseRule:
    is_of_paths = rule.kind in ("path", "stage")
    if rule.cues and not _holds_a_secret(text):
        return rule.replace(text=clip(text, LONGEST_TEXT))
    text = mask(text) if is_of_paths else without_secrets(text)
    rule.text = clip(text, LONGEST_TEXT)
    if MASK not in text and (is_of_paths or without_secrets(rule.pattern) == rule.pattern):
        return rule

    def shown(written: str) -> str:
        """Without its quotes, a secret may no longer look like one."""
        words = without_secrets(written).split()
        return " ".join(word if word in text else MASK for word in words)

    return rule.replace(
        pattern=shown(rule.pattern),
        steps=list(map(shown, rule.steps)),
        exceptions=list(map(shown, rule.exceptions)),
        cues={},
        has_secret=True,
        unmasked=rule,
    )


def _holds_a_secret(text: str) -> bool:
    """A pattern that looks for passwords holds none. Only its plain parts could."""
    plain = re.sub(PATTERN, lambda match: " ".join(map("".join, _cues_of(match[0]))), text)
    return MASK in mask(plain) or re.search(OPAQUE_WORD, text) is not None


def without_secrets(text: str) -> str:
    return re.sub(OPAQUE_WORD, MASK, mask(text))
