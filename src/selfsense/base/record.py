"""Typed records, stored as JSON. They stand in for `dataclasses`, whose import doubles a hook.

A subclass lists its fields, each with a default. Every record gets its own copy of a default list,
map or record, and a field that stored data lacks gets its default, however deeply it is nested.
JSON that others wrote is read field by field, with the functions at the end.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar, TypeVar

    from typing_extensions import Self, dataclass_transform

    Kind = TypeVar("Kind", bound="Record")

    @dataclass_transform(kw_only_default=True, eq_default=False)
    class _Typed:
        """Tells mypy that the fields are the constructor's keywords."""

else:
    _Typed = object


class Record(_Typed):
    UNSTORED: ClassVar[tuple[str, ...]] = ()  # fields that never reach the disk
    _defaults: ClassVar[dict[str, Any]] = {}
    _factories: ClassVar[dict[str, Callable[[], Any]]] = {}

    def __init_subclass__(cls) -> None:
        names = [name for name in cls.__annotations__ if name.islower()]
        cls._defaults = cls._defaults | {name: getattr(cls, name) for name in names}
        cls._factories = {}
        for name, default in cls._defaults.items():
            if isinstance(default, _Nested):
                cls._factories[name] = default.container
            elif isinstance(default, (list, dict)):
                cls._factories[name] = default.copy
            elif isinstance(default, Record):
                cls._factories[name] = type(default)

    def __init__(self, **fields: Any) -> None:
        self._fill(fields)

    def _fill(self, fields: dict[str, Any]) -> None:
        values = self._defaults | fields
        for name, factory in self._factories.items():
            if name not in fields:
                values[name] = factory()
        self.__dict__ = values

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def replace(self, **fields: Any) -> Self:
        """A shallow copy, with these fields changed."""
        return type(self)(**vars(self) | fields)

    def stored(self) -> dict[str, Any]:
        if not self.UNSTORED:
            return vars(self)
        return {name: value for name, value in vars(self).items() if name not in self.UNSTORED}

    @classmethod
    def load(cls, stored: object) -> Self:
        """Raises ValueError if a field has the wrong type. A field of a later release is kept."""
        if not isinstance(stored, dict):
            raise ValueError(f"{cls.__name__} is not an object")
        fields = dict(stored)
        defaults = cls._defaults
        for name, value in stored.items():
            default = defaults.get(name)
            if default is not None and type(value) is not type(default):
                fields[name] = _converted(name, value, default)
        record = cls.__new__(cls)
        record._fill(fields)
        return record


class _Nested:
    """The default of a field that holds records: an empty list, an empty map or None."""

    def __init__(self, kind: type[Record], container: Callable[[], Any]) -> None:
        self.kind = kind
        self.container = container

    def load(self, value: Any) -> Any:
        if self.container is list and isinstance(value, list):
            return [self.kind.load(item) for item in value]
        if self.container is dict and isinstance(value, dict):
            return {key: self.kind.load(item) for key, item in value.items()}
        if self.container in (list, dict):
            raise ValueError(f"a collection of {self.kind.__name__} has the wrong type")
        return None if value is None else self.kind.load(value)


def list_of(kind: type[Kind]) -> list[Kind]:
    return _Nested(kind, list)  # type: ignore[return-value]


def dict_of(kind: type[Kind]) -> dict[str, Kind]:
    return _Nested(kind, dict)  # type: ignore[return-value]


def optional(kind: type[Kind]) -> Kind | None:
    return _Nested(kind, lambda: None)  # type: ignore[return-value]


def _converted(name: str, value: object, default: object) -> object:
    if isinstance(default, (_Nested, Record)):
        return default.load(value)
    if isinstance(default, float) and isinstance(value, int):
        return value
    raise ValueError(f"{name} has the wrong type")


# Reading a payload's fields when any of them may be missing or of the wrong type.

if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict  # so that it needs no import of its own for types

# Bounds on what is read of a tool's arguments.
DEEPEST_ARGUMENT = 4
MOST_ARGUMENTS = 30
LONGEST_ARGUMENT = 4000


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        return []
    return [each for each in value if isinstance(each, dict)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object) -> int:
    if isinstance(value, (int, float)) and 0 < value < 1e15:
        return int(value)
    return 0


def blocks(message: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    """The blocks of one type in a message's content."""
    return [block for block in mappings(message.get("content")) if block.get("type") == kind]


def content_text(content: object) -> str:
    """The text of a message's content, be it a string or a list of blocks."""
    if isinstance(content, str):
        return content
    texts = [block.get("text") for block in mappings(content)]
    return "\n".join(text for text in texts if isinstance(text, str))


def all_text(value: object, depth: int = 0) -> str:
    """The strings and numbers in a tool's arguments."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list) and depth < DEEPEST_ARGUMENT:
        return " ".join(all_text(item, depth + 1) for item in value[:MOST_ARGUMENTS])
    if isinstance(value, (str, int)) and not isinstance(value, bool):
        return str(value)[:LONGEST_ARGUMENT]
    return ""


def tagged(text: str, tag: str) -> str:
    """What stands in the first `<tag>` of a text."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def both_ends(text: str, most: int = 16_000, between: str = "\n\n") -> str:
    """A long text's start and end, which is where it says what it wants and how it went."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}{between}{text[-most // 2 :]}"
