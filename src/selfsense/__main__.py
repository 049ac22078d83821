"""The `selfsense` command. What needs no libraries is done before they are looked for."""

from __future__ import annotations

import sys

NEEDS_LIBRARIES = "selfsense: this command needs libraries that are not installed. Run /selfsense setup to install them."


def main() -> None:
    word, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    if word == "statusline" and "--help" not in arguments:
        from selfsense.entrypoints import boundary

        return boundary.main()
    if word == "remember":
        return _remember(*arguments)
    if sys.argv[1:] == ["task", "chat"]:
        from selfsense.cli import chat

        return chat.main()
    if word == "task":
        from selfsense.entrypoints import tasks

        return tasks.main(*arguments)
    if word == "setup" and "--help" not in arguments:
        from selfsense.cli import plugin_libraries

        sys.exit(plugin_libraries.main(arguments))

    from selfsense.base import libraries

    if libraries.here():
        from selfsense.cli.app import run

        return run()
    if python := libraries.ask("interpreter"):
        import subprocess

        sys.exit(subprocess.call([python, "-E", libraries.RUN, *sys.argv[1:]]))
    print(NEEDS_LIBRARIES)
    sys.exit(0 if "--exit-zero" in arguments else 3)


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
