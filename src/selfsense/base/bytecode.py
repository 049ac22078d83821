"""The hooks' compiled modules, kept together in one file.

A hook imports about a hundred small modules, and finding and opening each one costs more than
running it. The file lies among Python's own bytecode, and is as safe to delete. A module whose
source has changed is imported in the usual way, and then replaced in the file.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any
else:
    ModuleSpec = type(__spec__)  # importing it by name would load more than this file saves

PACKAGE = "selfsense."


class Pack:
    """An import finder and loader."""

    def __init__(self) -> None:
        folder = os.path.dirname(__spec__.cached or "")
        self.path = os.path.join(folder, f"hooks.{sys.implementation.cache_tag}.pack")
        self.missed: list[str] = []
        # For each module: its source's path, that file's stamp, and its code.
        self.modules: dict[str, tuple[str, tuple[int, int], bytes]] = {}
        try:
            with open(self.path, "rb") as file:
                origin, modules = marshal.loads(file.read())
        except (OSError, ValueError, EOFError, TypeError):
            return
        if origin == _origin():
            self.modules = modules

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not name.startswith(PACKAGE):
            return None
        source, stamp, _ = self.modules.get(name, ("", None, b""))
        if not source or stamp != _stamp(source):
            self.missed.append(name)
            return None
        spec = ModuleSpec(name, self, origin=source)  # type: ignore[arg-type]
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None  # the usual kind

    def exec_module(self, module: ModuleType) -> None:
        source, _, code = self.modules[module.__name__]
        module.__file__ = source
        exec(marshal.loads(code), vars(module))

    def save(self) -> None:
        """Add the modules that had to be imported in the usual way."""
        specs: list[Any] = [
            sys.modules[name].__spec__ for name in self.missed if name in sys.modules
        ]
        if not specs or sys.dont_write_bytecode:
            return
        from selfsense.base import files

        try:
            for spec in specs:
                # The stamp comes first, so that a change meanwhile makes the entry stale.
                stamp = _stamp(spec.origin)
                code = marshal.dumps(spec.loader.get_code(spec.name))
                self.modules[spec.name] = (spec.origin, stamp, code)
            files.replace(self.path, marshal.dumps((_origin(), self.modules)))
        except (OSError, SyntaxError):
            pass  # hooks are only slower without it


def _origin() -> str:
    """A copy of the package must not run the code of the folder that it was copied from."""
    return f"{__file__} {sys.version}"


def _stamp(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_mtime_ns, status.st_size
