"""The manual and the skills keep up with the code."""

import re

import examples
import pytest
import yaml
from hook_runner import REPOSITORY

from selfsense.commands.main import COMMANDS
from selfsense.config.schema import Settings
from selfsense.engine.checks import CHECKS
from selfsense.ledger.finding import TITLES

PAGES = [
    *REPOSITORY.glob("*.md"),
    *(path for name in ("docs", "skills", "agents") for path in (REPOSITORY / name).rglob("*.md")),
]

PAGES_OF_BLOCK = {
    "states": "checks.md handoff.md receipt.md storage.md",
    "senses": "checks.md",
    "review": "second-reader.md",
    "checks": "receipt.md",
}
OWN_CHECKS = [name for name, check in CHECKS.items() if check.events]


def page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


def test_every_command_is_documented():
    assert [name for name in COMMANDS if f"`selfsense {name}" not in page("commands.md")] == []


def test_every_check_has_a_test_file():
    tested = {path.stem.removeprefix("test_") for path in REPOSITORY.glob("tests/*/test_*.py")}
    assert {name.replace("-", "_") for name in OWN_CHECKS} - tested == set()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(REPOSITORY).as_posix())
def test_links_and_commands_are_real(path):
    text = path.read_text(encoding="utf-8")
    for link, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text):
        target = path.parent / link if link else path
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)
    assert set(re.findall(r"`selfsense ([a-z]+)", text)) <= set(COMMANDS)


def test_a_skill_is_a_command_or_says_when_to_use_it():
    for path in (REPOSITORY / "skills").glob("*/SKILL.md"):
        header = yaml.safe_load(path.read_text(encoding="utf-8").split("---")[1])
        assert header["name"] == path.parent.name
        assert header.get("disable-model-invocation") or header["description"].startswith(
            "Use when"
        )


def test_each_row_of_the_specs_names_a_real_test():
    rows = [
        row
        for row in page("specs.md").partition("## The three specs")[2].splitlines()
        if re.match(r"\| (?!In the spec|---)", row)
    ]
    tests = "".join(path.read_text(encoding="utf-8") for path in REPOSITORY.glob("tests/*/*.py"))
    assert [row for row in rows if f"def {row.split('`')[-2]}(" not in tests] == []
    assert [title for title in TITLES.values() if f"| **{title}:**" not in page("specs.md")] == []


def test_every_rule_and_key_is_documented():
    assert [rule for rule in TITLES if f"| `{rule}` |" not in page("checks.md")] == []
    for block, keys in Settings().model_dump().items():
        text = "".join(map(page, PAGES_OF_BLOCK.get(block, "reservoir.md").split()))
        assert [key for key in keys if not re.search(rf"(`|- ){key}[`:]", text)] == []


@pytest.mark.parametrize("name", OWN_CHECKS)
def test_a_checks_section_shows_what_it_really_says(name, hooks):
    section = page("checks.md").partition(f"### `{name}`")[2].partition("\n### ")[0]
    assert f"```\n{examples.said_by(name, hooks)}\n```" in section


def anchors_of(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_guide_for_contributors_names_real_files():
    text = (REPOSITORY / "CONTRIBUTING.md").read_text(encoding="utf-8")
    named = re.findall(r"`((?:\w+/)+[a-z_]+\.(?:py|json))`", text)
    places = (REPOSITORY, REPOSITORY / "src/selfsense")
    assert [name for name in named if not any((each / name).exists() for each in places)] == []


def test_the_readme_shows_what_the_demo_really_says(hooks):
    shown = " ".join(hooks.cli("demo").stdout.split())
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    quoted = re.findall(r"(?m)^[⚠├└│].*", readme)
    assert quoted and [line for line in quoted if " ".join(line.split()) not in shown] == []
