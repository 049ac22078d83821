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
    elif command == "task":
        _run_task(arguments)
    else:
        _run_command()


def _run_task(arguments: list[str]) -> None:
    if arguments == ["chat"]:
        from selfsense.cli import chat

        use_platformdirs()
        words = chat.command_line()
        if isinstance(words, str):
            print(words)
            return
        sys.argv[1:] = words
        main()
    else:
        from selfsense.entrypoints import tasks

        tasks.main(*arguments)


def _run_command() -> None:
    """In this interpreter if it has the libraries, or else in one that has."""
    from selfsense.base import libraries

    if libraries.here():
        from selfsense.cli import app

        use_platformdirs()
        app.run()
        return
    if python := libraries.ask("interpreter"):
        import subprocess

        sys.exit(subprocess.call([python, "-E", libraries.RUN, *sys.argv[1:]]))
    from selfsense.cli import without_libraries

    sys.exit(without_libraries.main(sys.argv[1:]))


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
