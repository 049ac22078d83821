"""JSON for the hooks. It drives the C half of `json` directly: the Python half imports `re`, a whole start's worth."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Dialect:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = _json.make_scanner(_Dialect)  # type: ignore[arg-type]
_encode = _json.make_encoder(None, vars, _json.encode_basestring, None, ":", ",", False, False, True)


def decode_at(text: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends. Raises ValueError."""
    try:
        return _scan(text, start)
    except (StopIteration, RecursionError, SystemError) as error:  # SystemError: `json` is not loaded to word it
        raise ValueError("not valid JSON") from error


def loads(data: bytes) -> Any:
    return decode_at(data.decode("utf-8", "replace").lstrip("\ufeff \t\r\n"), 0)[0]


def dumps(value: object) -> bytes:
    """Compact UTF-8; an object is written as its attributes."""
    return "".join(_encode(value, 0)).encode("utf-8", "replace")
