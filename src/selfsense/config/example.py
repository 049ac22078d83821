"""The files that are made from the schema.

In a checkout, `python -m selfsense.config.example` rewrites them.
"""

import json
from pathlib import Path

from selfsense.config.compile import shown
from selfsense.config.locate import BLOCKS
from selfsense.config.schema import PERSONAL_KEYS, Settings

INTRODUCTION = """# HARNESS.md

Every selfsense setting, at its default. Copy the blocks that you want into a `HARNESS.md`, and
keep only the keys that you change. The first two blocks are on without a file. The others are off
until their heading is there.
"""


def defaults_json() -> str:
    return json.dumps(Settings().model_dump(), indent=1) + "\n"


def example_markdown() -> str:
    parts = [INTRODUCTION]
    for name, block in Settings():
        lines = []
        for key, info in type(block).model_fields.items():
            value = True if key == "enabled" else getattr(block, key)
            line = (
                f"- {key}: {'' if value is None else shown(value)}".ljust(34)
                + f"# {info.description}"
            )
            lines.append(f"<!-- {line} -->" if key in PERSONAL_KEYS else line)
        parts.append(f"## {BLOCKS[name]}\n\n" + "\n".join(lines) + "\n")
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("defaults.json").write_text(defaults_json(), encoding="utf-8")
    Path("HARNESS.example.md").write_text(example_markdown(), encoding="utf-8")
