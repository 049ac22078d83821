"""tiktoken downloads with no timeout, so only a request may let it."""

import os
from pathlib import Path

import pytest

from selfsense.hosts.moments import _encoding, estimated_tokens, fetch_vocabulary


@pytest.fixture
def get_encoding(mocker, monkeypatch):
    def download(name):
        Path(os.environ["TIKTOKEN_CACHE_DIR"]).mkdir(parents=True, exist_ok=True)
        Path(os.environ["TIKTOKEN_CACHE_DIR"], name).touch()
        return mocker.Mock(encode=lambda text, **_: text.split())

    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    _encoding.cache_clear()
    yield mocker.patch("tiktoken.get_encoding", side_effect=download)
    _encoding.cache_clear()


def test_without_the_vocabulary_the_estimate_is_bytes_over_four(get_encoding):
    assert (estimated_tokens("é" * 10 + " " + "a" * 19), get_encoding.call_count) == (10, 0)


def test_once_it_is_fetched_tiktoken_counts(get_encoding):
    fetch_vocabulary()
    assert estimated_tokens("é" * 10 + " " + "a" * 19) == 2
