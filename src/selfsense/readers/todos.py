"""A to-do list, in the forms that hosts give it."""

from __future__ import annotations

from selfsense.base.fields import mappings, string
from selfsense.base.secrets.masking import excerpt
from selfsense.model.todo import Todo

CLOSED = ("completed", "done", "deleted", "cancelled")


def todo(identity: str, text: object, status: object) -> Todo:
    return Todo(
        id=identity[:20],
        text=excerpt(string(text), 60),
        open=status not in CLOSED,
    )


def whole_list(items: object, text_field: str) -> list[Todo]:
    return [
        todo(str(number), item.get(text_field), item.get("status"))
        for number, item in enumerate(mappings(items)[:30])
    ]
