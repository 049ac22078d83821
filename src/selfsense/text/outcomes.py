"""How a call ended, read from its output: the error in it, and a signature that ignores times and process ids."""

from __future__ import annotations

from selfsense.text.terms import signature

ERROR_WORDS = tuple(
    """error|fail|fatal|panic|exception|denied|refused|rejected|not found|no such|cannot|can't|unable|unknown|invalid
    |timed out|assert|expected|missing|conflict|✗|✕|×""".replace("\n    ", "").split("|")
)
ERROR_OPENINGS = ("error:", "error[", "fatal:", "panic:", "traceback (most recent", "npm err", "make: ***")
WAITING_WORDS = (
    "pending",
    "in_progress",
    "in progress",
    "queued",
    "still running",
    "waiting",
    "not ready",
    "no new output",
)
NOTHING = frozenset(("", "[]", "{}", "null", "0", "(0 rows)", "no results", "no results found", "-- no entries --"))
GAVE_UP = ("error", "timed out", "timeout")
GOOD_TO_LACK = ("issue", "error", "problem", "vulnerab", "warning")
BEFORE_VOLATILE = frozenset("pid process line port attempt try retry after in took at worker thread id job run".split())
TIME_UNITS = frozenset("ms s sec secs second seconds milliseconds min minutes".split())
TEMPORARY = ("/tmp", "/var/folders/", "\\temp\\", "/temp/", "tmp.")


def error_lines(lines: list[str]) -> list[str]:
    """The lines that say what went wrong, or failing that the last few."""
    telling = [line for line in lines if any(map(line.lower().__contains__, ERROR_WORDS)) and "PASS" not in line]
    return telling or lines[-4:]


def opens_with_error(lines: list[str]) -> bool:
    return any(line[:24].lower().startswith(ERROR_OPENINGS) for line in lines[:3] + lines[-12:])


def headline(telling: list[str]) -> str:
    """The last line that states an error: compilers, tracebacks and hooks all end on the point."""
    full = [line for line in telling if len(line) >= 20 and not line.startswith(("hint:", "$ "))] or telling
    stated = [line for line in full if "error:" in line.lower() or line.lower().startswith(ERROR_OPENINGS)]
    return (stated or full or [""])[-1]


def says_waiting(lines: list[str]) -> bool:
    if len(lines) > 30:
        return False
    said = " ".join(word for line in lines for word in line[:300].lower().split() if "/" not in word)
    return any(map(said.__contains__, WAITING_WORDS)) and not any(map(said.__contains__, GAVE_UP))


def futile_line(lines: list[str]) -> str:
    """A line in which a command that succeeded says that it did nothing."""
    short = [line for line in lines[-6:] if len(line) < 100]
    return next((line for line in short if line.lower().startswith("nothing ") or _found_none(line.lower())), "")


def _found_none(line: str) -> bool:
    return line.startswith("no ") and " found" in line and not any(map(line.__contains__, GOOD_TO_LACK))


def is_nothing(output: str) -> bool:
    return len(output) < 80 and output.strip().lower().rstrip(".") in NOTHING


def steady_signatures(lines: list[str]) -> list[int]:
    return sorted({signature(_steady(line)) for line in lines[-12:]})


def _steady(line: str) -> str:
    """Keep small counts, which show progress; drop every other word with a digit, and temporary paths."""
    words = line[:240].lower().replace("=", " ").split()
    kept = []
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        bare = word.strip(",;.()")
        if len(bare) > 5 and not bare.strip("0123456789abcdef"):
            continue  # an id or a hash
        if bare.isalpha():
            kept.append(bare)
        elif bare.isdigit():
            named = before.strip(":([")
            if len(bare) < 4 and not (named in BEFORE_VOLATILE or named.isdigit() or after.strip(",.)") in TIME_UNITS):
                kept.append(bare)
        elif not any(map(word.__contains__, TEMPORARY)):
            kept.append(_without_numbers(bare))
    return " ".join(filter(None, kept))


def _without_numbers(word: str) -> str:
    """`test_a.py:12:` and `test_a.py::case_2` keep their names; `3.2s` and `9f3c1e` have none."""
    parts = word.replace("(", ":").replace("[", ":").split(":")
    return ":".join(p for p in parts if p[:1].isalpha() and sum(map(str.isdigit, p)) * 6 <= len(p))
