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
    REPOSITORY / "README.md",
    *(path for name in ("docs", "skills", "agents") for path in (REPOSITORY / name).rglob("*.md")),
]

PAGE_OF_BLOCK = {"review": "second-reader.md", "checks": "ledger.md"}
OWN_CHECKS = [name for name, check in CHECKS.items() if check.events]


def page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


def test_every_rule_check_and_key_is_documented():
    assert [rule for rule in TITLES if f"| `{rule}` |" not in page("checks.md")] == []
    assert [name for name in OWN_CHECKS if f"(checks/{name}.md)" not in page("checks.md")] == []
    of_checks = "".join(page(f"checks/{name}.md") for name in OWN_CHECKS) + page("checks.md")
    for block, keys in Settings().model_dump().items():
        own_page = page(PAGE_OF_BLOCK.get(block, "reservoir.md"))
        text = of_checks if block in ("states", "senses") else own_page
        assert [key for key in keys if f"`{key}`" not in text] == []


@pytest.mark.parametrize("name", OWN_CHECKS)
def test_a_checks_page_shows_what_it_really_says(name, hooks):
    assert f"```\n{examples.said_by(name, hooks)}\n```" in page(f"checks/{name}.md")


def test_every_command_is_documented():
    assert [name for name in COMMANDS if f"`selfsense {name}" not in page("commands.md")] == []


def test_every_check_has_a_test_file():
    tested = {path.stem.removeprefix("test_") for path in REPOSITORY.glob("tests/*/test_*.py")}
    assert {name.replace("-", "_") for name in OWN_CHECKS} - tested == set()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(REPOSITORY).as_posix())
def test_links_and_commands_are_real(path):
    text = path.read_text(encoding="utf-8")
    assert [
        link for link in re.findall(r"\]\(([\w./-]+)", text) if not (path.parent / link).exists()
    ] == []
    assert set(re.findall(r"`selfsense ([a-z]+)", text)) <= set(COMMANDS)


def test_a_skill_is_a_command_or_says_when_to_use_it():
    for path in (REPOSITORY / "skills").glob("*/SKILL.md"):
        header = yaml.safe_load(path.read_text(encoding="utf-8").split("---")[1])
        assert header["name"] == path.parent.name
        assert header.get("disable-model-invocation") or header["description"].startswith(
            "Use when"
        )


def test_the_architecture_names_real_files_and_each_checks_own():
    text = page("architecture.md")
    named = re.findall(r"`((?:\w+/)+[a-z_]+\.(?:py|json))`", text)
    places = (REPOSITORY, REPOSITORY / "src/selfsense")
    assert [name for name in named if not any((each / name).exists() for each in places)] == []
    for name in OWN_CHECKS:
        path = CHECKS[name].module.removeprefix("selfsense.").replace(".", "/")
        assert re.search(rf"`{name}`.*\| `{path}.py`", text)


def test_each_row_of_the_specs_names_a_real_test():
    rows = [
        row for row in page("specs.md").splitlines() if re.match(r"\| (?!In the spec|---)", row)
    ]
    tests = "".join(path.read_text(encoding="utf-8") for path in REPOSITORY.glob("tests/*/*.py"))
    assert [row for row in rows if f"def {row.split('`')[-2]}(" not in tests] == []
    assert [title for title in TITLES.values() if f"| **{title}:**" not in page("specs.md")] == []
