"""Where the hooks, skills, agents and templates are: in the wheel, or at a checkout's top."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
IN_WHEEL = PACKAGE / "bundle"
CHECKOUT = PACKAGE.parents[1]
ROOT = IN_WHEEL if IN_WHEEL.is_dir() else CHECKOUT
