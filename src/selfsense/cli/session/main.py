"""Running one of those commands."""

import sys
from argparse import ArgumentParser
from importlib import import_module
from types import ModuleType

from selfsense.base.console import refuse
from selfsense.base.user_files import Unusable

NEEDS_LIBRARIES = (
    "this needs libraries that are not installed. Run /selfsense setup to install them."
)


def module_of(name: str) -> ModuleType:
    return import_module(f"selfsense.cli.session.{name}")


def main(name: str, words: list[str]) -> None:
    command = module_of(name)
    parser = ArgumentParser(
        f"selfsense {name}", description=command.run.__doc__, allow_abbrev=False
    )
    command.arguments(parser)
    if [name, *words[:1]] == ["rules", "try"] and words[1:] not in ([], ["--help"]):
        words = ["try", " ".join(["", *words[1:]])]  # as one word, whatever flags it has
    # Options may stand among the words, except where the first word chooses a parser.
    is_in_order = "--" in words or parser.get_default("has_subcommands")
    options = parser.parse_args(words) if is_in_order else parser.parse_intermixed_args(words)
    try:
        code = command.run(options)
    except (OSError, Unusable) as error:
        refuse(str(error))
    except ModuleNotFoundError:
        refuse(NEEDS_LIBRARIES)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(0 if getattr(options, "exit_zero", False) else code)
