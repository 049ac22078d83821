"""The `selfsense` command. What needs no libraries is done before they are looked for."""

from __future__ import annotations

import sys

from selfsense.base.system import use_platformdirs


def main() -> None:
    command = "".join(sys.argv[1:2])
    arguments = sys.argv[2:]
    wants_help = "--help" in arguments
    if command == "statusline" and not wants_help:
        from selfsense.entrypoints import boundary

        boundary.main()
    elif command == "setup" and not wants_help:
        from selfsense.cli import plugin_libraries

        sys.exit(plugin_libraries.main(arguments))
    elif command == "remember":
        _remember(*arguments)
    elif command == "read-turn":
        from selfsense.entrypoints import second_reader

        second_reader.read_turn(*arguments)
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

    from selfsense.base import libraries
    from selfsense.cli import session

    if not libraries.here() and (python := libraries.interpreter()):
        import subprocess

        sys.exit(subprocess.call([python, "-E", libraries.RUN, *sys.argv[1:]]))
    use_platformdirs()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    name = "".join(sys.argv[1:2])
    if name in session.COMMANDS:
        from selfsense.cli.session import main as in_session

        in_session.main(name, sys.argv[2:])
    elif libraries.here():
        from selfsense.cli import app

        app.run()
    else:
        from selfsense.base.console import REFUSED
        from selfsense.cli.session.main import NEEDS_LIBRARIES

        print(f"selfsense: {NEEDS_LIBRARIES} These work without: {', '.join(session.COMMANDS)}.")
        sys.exit(0 if "--exit-zero" in sys.argv else REFUSED)


def _remember(memo: str) -> None:
    """Tell the plugin's launcher which interpreter works."""
    import os

    from selfsense.base import files

    try:
        files.replace(memo, os.fsencode(sys.executable) + b"\n")
    except OSError:
        pass  # it will ask again


if __name__ == "__main__":
    main()


def _run_from_chat() -> None:
    from selfsense.cli import chat

    use_platformdirs()
    words = chat.command_line()
    if isinstance(words, str):
        print(words)
        return
    sys.argv[1:] = words
    main()
