"""The secrets among a tool's arguments. There a key says what a value is, however it looks."""

from __future__ import annotations

import re

from selfsense.base import files
from selfsense.base.fields import LONGEST_ARGUMENT
from selfsense.base.masking import KEY_KINDS, MASK
from selfsense.base.secret_values import HARMLESS_NAME_ENDINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

SECRET_PARTS = ("passw", "passphrase", "passcode", "secret", "credential", "apikey", "cookie")
SECRET_WORDS = frozenset(
    "auth authorization bearer creds cvv env headers jwt otp pass pat pin psk pw pwd token".split()
)
# Where a key that ends in one of the first names a secret, one of the second holds it.
NAMING_KEYS = (
    *("name", "key", "field", "label", "selector", "locator", "element", "placeholder"),
    *("type", "id", "path"),
)
HOLDING_KEYS = ("value", "values", "text", "string", "data", "content", "body", "input")
LONGEST_NAME = 80
SHORTEST_PART = 4  # a shorter secret is sought only as a whole word
DEEPEST = 100  # below this, everything counts as secret


def secrets_in(arguments: dict[str, Any], tool: str) -> list[str]:
    """The longest first."""
    found = {text for text in _in_object(arguments, 0, _is_secret_name(tool)) if text.strip()}
    return sorted(found, key=len, reverse=True)[:200]


def without(secrets: list[str], text: str) -> str:
    """An error often repeats an argument, perhaps with the escapes of JSON or of a URL."""
    for secret in secrets:
        if len(secret) < SHORTEST_PART:
            text = re.sub(rf"(?<![\w\[]){re.escape(secret)}(?![\w\]])", MASK, text)
        elif secret not in MASK:
            for form in _forms(secret):
                text = text.replace(form, MASK)
    return text


def _forms(secret: str) -> list[str]:
    forms = [secret, secret[:LONGEST_ARGUMENT]]
    if not secret.isalnum():
        from urllib.parse import quote

        escaped = files.to_json(secret).decode()[1:-1]
        credentials = secret.rpartition(" ")[2]  # after "Bearer", say
        forms += [escaped, quote(secret, safe="", errors="replace")]
        forms += [credentials] * (len(credentials) >= SHORTEST_PART)
    return forms


def _is_secret_name(name: str) -> bool:
    return _speaks_of_a_secret(name) and not name.lower().endswith(HARMLESS_NAME_ENDINGS)


def _speaks_of_a_secret(name: str) -> bool:
    name = name[:LONGEST_NAME]
    lower = name.lower()
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    is_a_key = "key" in words and (name.isupper() or not set(KEY_KINDS.split()).isdisjoint(words))
    is_named = any(part in lower for part in SECRET_PARTS) or not SECRET_WORDS.isdisjoint(words)
    return is_named or (is_a_key and len(words) > 1)


def _in_object(fields: dict[str, Any], depth: int, is_about_one: bool) -> Iterator[str]:
    names = [value for key, value in fields.items() if key.lower().endswith(NAMING_KEYS)]
    # A harmless ending does not count here: what is typed into a "password field" is a password.
    is_about_one = is_about_one or any(map(_speaks_of_a_secret, filter(_is_a_name, names)))
    for key, value in fields.items():
        if _is_secret_name(key) or (is_about_one and key.lower().endswith(HOLDING_KEYS)):
            yield from _all_in(value)
        else:
            yield from _in_value(value, depth + 1)


def _is_a_name(value: object) -> bool:
    return isinstance(value, str) and len(value) <= LONGEST_NAME


def _in_value(value: object, depth: int) -> Iterator[str]:
    if depth > DEEPEST:
        yield from _all_in(value)
    elif isinstance(value, dict):
        yield from _in_object(value, depth, is_about_one=False)
    elif isinstance(value, list):
        for before, item in zip([None, *value], value):
            follows_a_word = _is_a_name(before) and " " not in str(before)
            follows_its_name = follows_a_word and _is_secret_name(str(before))
            yield from _all_in(item) if follows_its_name else _in_value(item, depth + 1)
    elif isinstance(value, str) and value.startswith("{"):
        yield from _in_value(files.object_in(value.encode("utf-8", "replace")), depth + 1)


def _all_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
        elif item is not None and not isinstance(item, bool):
            yield str(item)
