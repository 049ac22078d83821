"""A setting's value as people write it, and as it is shown back to them."""

from __future__ import annotations

import re

UNSET = ("", "null", "none", "unset", "~")
SYNONYMS = {"lark": "early", "morning": "early", "owl": "late", "evening": "late"}
# By a unit's first letter, which is also that of the key's last word.
SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
TIME_KEYS = ("_seconds", "_minutes", "_hours", "_days")
TOKENS_IN = {"": 1, "k": 1000, "m": 1_000_000}
NUMBER = r"\d{1,12}(?:\.\d{1,6})?|\.\d{1,6}"
DURATION = (
    rf"({NUMBER}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z]) ?"
)


def normalised(key: str, written: str) -> str:
    """Without units or synonyms. What is not understood is left as it is, to be refused."""
    text = " ".join(written.lower().split())
    if text[:1].isalpha():
        return SYNONYMS.get(text, text)
    text = re.sub(r"(?<=\d)[,_ ](?=\d{3}\b)", "", text) if key == "context_window" else text
    text = re.sub(r"^(\d{1,3}),(\d{1,2})\b", r"\1.\2", text)  # a decimal comma
    amount = _amount(key, text)
    return text if amount is None else f"{amount:.10g}"


def _amount(key: str, text: str) -> float | None:
    if percent := re.fullmatch(rf"({NUMBER}) ?%", text):
        return float(percent[1]) / 100
    if key == "context_window" and (
        size := re.fullmatch(rf"({NUMBER}) ?([km]?)(?: tokens)?", text)
    ):
        return float(size[1]) * TOKENS_IN[size[2]]
    if key.endswith(TIME_KEYS) and re.fullmatch(rf"(?:{DURATION}){{1,3}}", text):
        seconds = sum(float(n) * SECONDS_IN[unit[0]] for n, unit in re.findall(DURATION, text))
        return seconds / SECONDS_IN[key.rpartition("_")[2][0]]
    return None


def shown(value: object) -> str:
    if value is None:
        return "unset"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:g}"
    return str(value)
