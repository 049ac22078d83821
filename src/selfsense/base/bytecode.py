"""The hooks' compiled modules, kept together in one file.

A hook imports over a hundred small modules, ours and the standard library's, and finding and
opening each one costs more than running it. The file lies among Python's own bytecode, and is as
safe to delete. A module whose source has changed, or whose code here is damaged, is imported in the
usual way, and then replaced.
"""

from __future__ import annotations

import marshal
import os
import sys
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    # The source's path and stamp, and the start, size and checksum of its code in the file.
    Entry = tuple[str, tuple[int, int], int, int, int]
else:
    ModuleSpec = type(__spec__)  # importing it by name would load more than this file saves

PACKED = (
    *("selfsense", "json", "re", "enum", "functools", "collections", "operator", "types"),
    *("keyword", "reprlib", "copyreg", "fnmatch", "glob", "subprocess", "signal", "threading"),
    *("selectors", "contextlib", "locale", "warnings"),
)
NUMBER_BYTES = 4  # the file begins with the size and the checksum of its index
LARGEST_INDEX = 1024 * 1024


class Pack:
    """An import finder and loader."""

    def __init__(self) -> None:
        folder = os.path.dirname(__spec__.cached or "")
        self.path = os.path.join(folder, f"hooks.{sys.implementation.cache_tag}.pack")
        self.missed: list[str] = []
        self.index: dict[str, Entry] = {}
        self.checked: dict[str, bytes] = {}  # the code of modules that are about to be loaded
        try:
            self.file = open(self.path, "rb", buffering=0)  # noqa: SIM115 (until the hook exits)
            self._read_index()
        except OSError:
            pass  # `save` makes it

    def _read_index(self) -> None:
        size = int.from_bytes(self.file.read(NUMBER_BYTES), "big")
        checksum = int.from_bytes(self.file.read(NUMBER_BYTES), "big")
        header = self.file.read(min(size, LARGEST_INDEX))
        if not header or crc32(header) != checksum:
            return  # unmarshalling damaged data can crash the interpreter
        origin, index = marshal.loads(header)
        if origin == _origin():
            self.index = index
            self.code_start = self.file.tell()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not self._is_current(name):
            if name.partition(".")[0] in PACKED:
                self.missed.append(name)
            return None
        source = self.index[name][0]
        spec = ModuleSpec(name, self, origin=source)  # type: ignore[arg-type]
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None  # the usual kind

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.index[module.__name__][0]
        imports, code = marshal.loads(self.checked.pop(module.__name__))
        for name in imports:
            if name not in sys.modules:
                self._load_ahead(name)
        exec(code, vars(module))

    def _load_ahead(self, name: str) -> None:
        """What a module is about to import.

        Going round the import system halves the cost of each.
        """
        package, _, last_part = name.rpartition(".")
        if package not in sys.modules or not self._is_current(name):
            return
        if self.index[name][0].endswith("__init__.py"):
            return
        module = sys.modules[name] = type(sys)(name)
        try:
            self.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        setattr(sys.modules[package], last_part, module)

    def _is_current(self, name: str) -> bool:
        if name not in self.index or self.index[name][1] != _stamp(self.index[name][0]):
            return False
        self.checked[name] = self._code(name)
        return bool(self.checked[name])

    def save(self) -> None:
        """Add the modules that had to be imported in the usual way."""
        specs = [getattr(sys.modules.get(name), "__spec__", None) for name in self.missed]
        sources = [spec for spec in specs if spec and str(spec.origin).endswith(".py")]
        if not sources or sys.dont_write_bytecode:
            return
        from selfsense.base import files

        try:
            files.replace(self.path, self._with(sources))
        except (OSError, SyntaxError):
            pass  # hooks are only slower without it

    def _code(self, name: str) -> bytes:
        """Nothing, if it is damaged."""
        _, _, start, size, checksum = self.index[name]
        self.file.seek(self.code_start + start)
        code = self.file.read(size)
        return code if crc32(code) == checksum else b""

    def _with(self, specs: list[Any]) -> bytes:
        modules = {name: (*entry[:2], self._code(name)) for name, entry in self.index.items()}
        for spec in specs:
            # The stamp comes first, so that a change meanwhile makes the entry stale.
            stamp = _stamp(spec.origin)
            modules[spec.name] = spec.origin, stamp, marshal.dumps(_compiled(spec))
        index = {}
        codes = bytearray()
        for name, (source, stamp, code) in modules.items():
            if code:
                index[name] = (source, stamp, len(codes), len(code), crc32(code))
                codes += code
        header = marshal.dumps((_origin(), index))
        numbers = [each.to_bytes(NUMBER_BYTES, "big") for each in (len(header), crc32(header))]
        return b"".join([*numbers, header, codes])


def _compiled(spec: Any) -> tuple[list[str], Any]:
    """The modules of ours that it may import at its top, and its code without docstrings."""
    import ast

    if not spec.name.startswith("selfsense"):
        return [], spec.loader.get_code(spec.name)
    tree = ast.parse(spec.loader.get_data(spec.origin))
    imports = []
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("selfsense."):
            imports += [
                str(node.module),
                *(f"{node.module}.{each.name}" for each in node.names if each.name.islower()),
            ]
    return imports, compile(tree, spec.origin, "exec", dont_inherit=True, optimize=2)


def _origin() -> str:
    """A copy of the package must not run the code of the folder that it was copied from."""
    return f"{__file__} {_stamp(__file__)} {sys.version} {os.__file__}"


def _stamp(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_mtime_ns, status.st_size
