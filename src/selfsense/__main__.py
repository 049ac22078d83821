"""The `selfsense` command. What needs no libraries is done before they are looked for."""

from __future__ import annotations

import sys

from selfsense.base.system import RUN, use_platformdirs


def main() -> None:
    command = "".join(sys.argv[1:2])
    arguments = sys.argv[2:]
    if command == "statusline" and not {"--help", "-h"}.intersection(arguments):
        from selfsense import hook

        hook.main()
    elif command == "remember":
        _remember(*arguments)
    elif command == "read-turn":
        from selfsense.review.reader import read_turn

        read_turn(*arguments)
    elif command == "has-libraries":
        from selfsense.base import libraries

        sys.exit(not libraries.here())
    elif command == "task":
        _run_from_chat()
    else:
        _run_command()


def _run_command() -> None:
    """In this interpreter if it has the libraries, or else in one that has, if there is one."""
    import io
    import subprocess

    from selfsense.base import libraries
    from selfsense.commands import main

    words = sys.argv[1:]
    has_libraries = libraries.here()
    if not has_libraries and words[:1] != ["setup"] and (python := libraries.interpreter()):
        sys.exit(subprocess.call([python, "-E", RUN, *words]))
    use_platformdirs()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(main.main(words, has_libraries))


def _remember(memo: str) -> None:
    """Tell the plugin's launcher which interpreter works."""
    import os

    from selfsense.base import files

    try:
        files.replace(memo, os.fsencode(sys.executable) + b"\n")
    except OSError:
        pass  # it will ask again


def _run_from_chat() -> None:
    from selfsense.commands import chat

    use_platformdirs()
    words = chat.command_line()
    if isinstance(words, str):
        print(words)
        return
    sys.argv[1:] = words
    main()


if __name__ == "__main__":
    main()
