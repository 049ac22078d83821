import os

import pytest
from hook_runner import GIT_FORMAT, Hooks
from hypothesis import HealthCheck, settings
from models import ScriptedModel

from selfsense.base import env_files
from selfsense.base.masking import use_fingerprints

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    max_examples=60,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def throwaway_home(tmp_path, monkeypatch):
    """No test may see the settings or sessions of whoever runs it."""
    for name in [
        name
        for name in os.environ
        if name.startswith(("CLAUDE", "CODEX", "OPENCLAW", "XDG_", "GIT_"))
    ]:
        monkeypatch.delenv(name)
    env_files.begin([])
    use_fingerprints([])
    for name, value in GIT_FORMAT.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SELFSENSE_HOME", str(tmp_path / "selfsense-home"))


@pytest.fixture
def hooks(tmp_path):
    return Hooks(tmp_path)


@pytest.fixture
def model(hooks, tmp_path):
    scripted = ScriptedModel(tmp_path)
    hooks.env["SELFSENSE_MODEL_COMMAND"] = scripted.command
    return scripted
