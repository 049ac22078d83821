"""The command line. Only the module of the command that was asked for is imported."""

from __future__ import annotations

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from importlib import import_module

from selfsense import __version__
from selfsense.base.console import REFUSED, Unusable, say
from selfsense.commands.options import DECLARED, Option, command, option

GROUPS = {
    "Every day": "dashboard receipt restore handoff rules reservoir report doctor",
    "When it has said something": "explain wrong snooze",
    "More about this session": "check claims annotate goal pins review",
    "Other sessions": "replay wip guardian scan",
    "Set-up": "demo install uninstall setup init skills statusline forget",
}
COMMANDS = " ".join(GROUPS.values()).split()
WITH_LIBRARIES = "scan report replay demo guardian install uninstall init skills".split()
# Any other command is in the module of its own name.
MODULES = {
    "annotate": "dashboard",
    "claims": "dashboard",
    "goal": "pins",
    "snooze": "explain",
    "uninstall": "install",
    "statusline": "main",
}
NEEDS_LIBRARIES = (
    "this needs libraries that are not installed. Run /selfsense setup to install them."
)


def main(words: list[str], has_libraries: bool = True) -> int:
    """Returns the exit code."""
    name = "".join(words[:1])
    if not has_libraries and name in (*WITH_LIBRARIES, "", "--help", "-h"):
        others = ", ".join(each for each in COMMANDS if each not in WITH_LIBRARIES)
        say(f"selfsense: {NEEDS_LIBRARIES} These work without: {others}.")
        return 0 if "--exit-zero" in words else REFUSED
    try:
        return _run(words) if name in COMMANDS else _list_commands(words)
    except (OSError, Unusable) as error:
        say(f"selfsense: {error}", err=True)
    except ModuleNotFoundError:
        say(f"selfsense: {NEEDS_LIBRARIES}", err=True)
    except KeyboardInterrupt:
        return 130
    return REFUSED


def _run(words: list[str]) -> int:
    name, *rest = words
    _declare(name)
    if rest[:1] == ["try"] and name == "rules" and rest[1:] not in ([], ["--help"]):
        rest = ["try", " ".join(["", *rest[1:]])]  # as one word, whatever flags it has
    run, options = DECLARED[name]
    rest = _with_values_attached(rest, options)
    first = next((word for word in rest if not word.startswith("-")), "")
    if f"{name} {first}" in DECLARED:
        rest.remove(first)
        name = f"{name} {first}"
        inherited = [each for each in options if each[0][0].startswith("-")]
        run, options = DECLARED[name][0], (*inherited, *DECLARED[name][1])
    given = _parsed(name, options, rest)
    code = run(given) or 0
    return 0 if getattr(given, "exit_zero", False) else code


def _with_values_attached(words: list[str], options: tuple[Option, ...]) -> list[str]:
    """argparse would take a value that begins with a dash, as a reply may, for another option."""
    valued = {name for names, how in options if "action" not in how for name in names}
    attached: list[str] = []
    for word in words:
        if (
            attached
            and attached[-1] in valued
            and attached[-1].startswith("--")
            and "--" not in attached
        ):
            attached[-1] += "=-- " if word == "--" else f"={word}"  # it drops a bare `--`
        else:
            attached.append(word)
    return attached


def _parsed(name: str, options: tuple[Option, ...], words: list[str]) -> Namespace:
    below = [each for each in DECLARED if each.startswith(f"{name} ")]
    about = DECLARED[name][0].__doc__
    parser = _parser(f"selfsense {name}", about, _listed("commands", below) if below else "")
    for names, how in options:
        parser.add_argument(*names, **how)
    return parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)


def _list_commands(words: list[str]) -> int:
    """`--help`, `--version`, or a word that is no command."""
    about = "Notices when an agent's session goes wrong. By default it calls no model."
    parser = _parser("selfsense", about, "")
    parser.usage = "selfsense COMMAND [--help]"
    parser.add_argument("--version", action="version", version=f"selfsense {__version__}")
    parser.add_argument("command", metavar="COMMAND", choices=COMMANDS, help=SUPPRESS)
    if words in ([], ["--help"], ["-h"]):
        for name in COMMANDS:
            _declare(name)
        listed = [_listed(title, each.split()) for title, each in GROUPS.items()]
        parser.description = "\n\n".join([about, *listed])
    if words:
        parser.parse_args(words)
    parser.print_help(sys.stderr)
    return 2


def _declare(name: str) -> None:
    import_module(f"selfsense.commands.{MODULES.get(name, name)}")


def _parser(name: str, about: str | None, ending: str) -> ArgumentParser:
    layout = RawDescriptionHelpFormatter
    return ArgumentParser(name, None, about, ending, formatter_class=layout, allow_abbrev=False)


def _listed(title: str, names: list[str]) -> str:
    rows = [f"  {name.split()[-1]:12}{DECLARED[name][0].__doc__}" for name in names]
    return "\n".join([f"{title}:", *rows])


@command("statusline", option("--after", "Your own status line's command; ours is appended to it."))
def run_statusline(options: Namespace) -> None:
    """Print one line for Claude Code's status line, from the JSON on standard input."""
    # It runs as a hook does, and comes here only for its help.
