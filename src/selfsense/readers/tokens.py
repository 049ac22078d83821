"""Estimating tokens for a recorded session that has no usage in it. Never downloads anything unless told to."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from selfsense.base.system import folder

if TYPE_CHECKING:
    from tiktoken import Encoding

SAMPLE = 20_000


def estimate(text: str) -> int:
    encoding = _encoding()
    if encoding is None or not text:
        return len(text.encode("utf-8", "replace")) // 4
    sample = text[:SAMPLE]
    return len(encoding.encode(sample, disallowed_special=())) * len(text) // len(sample)


def has_vocabulary() -> bool:
    return (_folder() / "fetched").exists() and len(list(_folder().iterdir())) > 1


def fetch_vocabulary() -> None:
    _load()
    (_folder() / "fetched").touch()


@cache
def _encoding() -> Encoding | None:
    return _load() if has_vocabulary() else None


def _folder() -> Path:
    return Path(folder("cache"), "tiktoken")


def _load() -> Encoding:
    import tiktoken

    os.environ["TIKTOKEN_CACHE_DIR"] = str(_folder())
    return tiktoken.get_encoding("cl100k_base")
