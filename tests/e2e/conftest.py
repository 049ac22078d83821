"""`.ci/run` installs the hosts and names them in these variables. Tests of an absent one skip."""

import os
import sys

import pytest
from e2e.claude_rig import ClaudeCode
from e2e.codex_rig import Codex
from e2e.terminal_rigs import Gemini, Opencode
from hook_runner import REPOSITORY


def host(variable):
    return os.environ.get(variable) or pytest.skip(
        f"the host is absent: {variable} is not set (.ci/run installs it)"
    )


def plugin_loaded(program, folder):
    return ClaudeCode(
        program, folder, ["--plugin-dir", str(REPOSITORY)], {"SELFSENSE_PYTHON": sys.executable}
    )


@pytest.fixture
def claude(tmp_path):
    return plugin_loaded(host("SELFSENSE_TEST_CLAUDE"), tmp_path)


@pytest.fixture(params=["SELFSENSE_TEST_CLAUDE", "SELFSENSE_TEST_OLDEST_CLAUDE"])
def any_claude(request, tmp_path):
    return plugin_loaded(host(request.param), tmp_path)


@pytest.fixture
def bare_claude(tmp_path):
    return ClaudeCode(host("SELFSENSE_TEST_CLAUDE"), tmp_path, [], {})


@pytest.fixture
def bare_codex(tmp_path):
    return Codex(host("SELFSENSE_TEST_CODEX"), tmp_path)


@pytest.fixture
def codex(bare_codex):
    bare_codex.add_plugin()
    return bare_codex


@pytest.fixture
def openclaw(tmp_path):
    from e2e.openclaw_rig import OpenClaw

    return OpenClaw(host("SELFSENSE_TEST_OPENCLAW"), host("SELFSENSE_TEST_NODE"), tmp_path)


@pytest.fixture
def opencode(tmp_path):
    return Opencode(host("SELFSENSE_TEST_OPENCODE"), tmp_path)


@pytest.fixture
def gemini(tmp_path):
    return Gemini(host("SELFSENSE_TEST_GEMINI"), tmp_path)
