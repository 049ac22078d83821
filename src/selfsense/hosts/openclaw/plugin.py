"""Assembling the native OpenClaw plugin."""

import json
import shutil
import sys
from pathlib import Path

from selfsense.base import bundle
from selfsense.base.libraries import RUN
from selfsense.base.user_files import Unusable
from selfsense.hosts import placed_files


def assemble(target: Path) -> None:
    if target.exists() and any(target.iterdir()) and not (target / "engine.json").exists():
        raise Unusable(f"{target} is not empty, and is not an earlier copy of this plugin")
    shutil.copytree(bundle.ROOT / "hooks" / "openclaw", target, dirs_exist_ok=True)
    engine = {"version": 1, "python": sys.executable, "script": RUN}
    (target / "engine.json").write_text(json.dumps(engine, indent=2) + "\n", encoding="utf-8")
    for name, text in placed_files.texts(placed_files.direct_command()).items():
        # The bridge answers the commands. A skill of the same name would send them to the model.
        if name.startswith("skills/") and "disable-model-invocation" not in text:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_text(text, encoding="utf-8")
