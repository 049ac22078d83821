"""The script that hooks start, by path. It is compiled on every start, so it only hands over."""

import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("selfsense needs Python 3.9 or later")
package = os.path.dirname(os.path.abspath(__file__))
sys.path = [place for place in sys.path if place != package]
# First, unless it is site-packages, where something else could shadow the standard library.
sys.path.insert(
    len(sys.path) if os.path.dirname(package).endswith("-packages") else 0, os.path.dirname(package)
)

bytecode = os.path.join(package, "__pycache__")
if not os.access(os.path.join(bytecode, ".") if os.path.exists(bytecode) else package, os.W_OK):
    from selfsense.base.system import folder

    sys.pycache_prefix = os.path.join(folder("cache"), "bytecode")


def mend_damaged_bytecode() -> None:
    """Python fails on a .pyc that is cut short. Any module of ours could be the damaged one."""
    loader = type(globals()["__loader__"])  # SourceFileLoader, without the cost of importing it
    usual = loader.get_code

    def get_code(self: object, name: str) -> object:
        try:
            return usual(self, name)
        except (EOFError, ValueError, TypeError):
            damaged = vars(sys.modules[name])["__spec__"].cached
            loader.set_data(self, damaged, b"")  # an empty one is made again
            return usual(self, name)

    loader.get_code = get_code


if __name__ == "__main__":
    mend_damaged_bytecode()
if sys.argv[1:2] == ["hook"]:
    del sys.argv[1]
    from selfsense.hook import main
else:
    from selfsense.__main__ import main
if __name__ == "__main__":  # a worker that `replay` spawns imports this file again
    main()
