"""The files that are made from the schema.

In a checkout, `python -m selfsense.config.example` rewrites them.
"""

import json
from pathlib import Path
from typing import Any

from selfsense.config.locate import BLOCKS, OPT_IN_BLOCKS
from selfsense.config.schema import Settings
from selfsense.config.trust import is_personal
from selfsense.config.values import shown

INTRODUCTION = """# HARNESS.md

Every selfsense setting, at its default. Copy the blocks that you want into a `HARNESS.md`, and
keep only the keys that you change. The first two blocks are on without a file. The second reader
is off until you turn it on, and the others until their heading is there. A `House rules` block has
a form of its own: see docs/house-rules.md.
"""


def defaults_json() -> str:
    return json.dumps(Settings().model_dump(), indent=1) + "\n"


def keys_json() -> str:
    """For the parser, which has no pydantic: a line for each key."""
    blocks = []
    for name, block in Settings():
        schemas = type(block).model_json_schema()["properties"]
        lines = [f'  "{key}": {json.dumps(_essentials(each))}' for key, each in schemas.items()]
        blocks.append(f' "{name}": {{\n' + ",\n".join(lines) + "\n }")
    return "{\n" + ",\n".join(blocks) + "\n}\n"


def _essentials(schema: dict[str, Any]) -> dict[str, Any]:
    whole = schema | schema.get("anyOf", [{}])[0]
    return {name: whole[name] for name in sorted(whole) if name not in ("anyOf", "title")}


def example_markdown() -> str:
    parts = [INTRODUCTION]
    for name, block in Settings():
        lines = []
        for key, info in type(block).model_fields.items():
            value = True if key == "enabled" and name in OPT_IN_BLOCKS else getattr(block, key)
            line = (
                f"- {key}: {'' if value is None else shown(value)}".ljust(34)
                + f"# {info.description}"
            )
            lines.append(f"<!-- {line} -->" if is_personal(name, key) else line)
        parts.append(f"## {BLOCKS[name]}\n\n" + "\n".join(lines) + "\n")
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("defaults.json").write_text(defaults_json(), encoding="utf-8")
    Path(__file__).with_name("keys.json").write_text(keys_json(), encoding="utf-8")
    Path("HARNESS.example.md").write_text(example_markdown(), encoding="utf-8")
