"""The layers, the table of checks and the hosts' protocol."""

import ast
from graphlib import TopologicalSorter

import pytest
from hook_runner import REPOSITORY

from selfsense.config.schema import Settings
from selfsense.config.settings import block_of, key_of
from selfsense.engine.checks import CHECKS
from selfsense.engine.snapshots import KINDS
from selfsense.hosts.table import HOSTS
from selfsense.ledger.finding import TITLES

PACKAGE = REPOSITORY / "src" / "selfsense"
TESTS = REPOSITORY / "tests"
LAYERS = """
    base config parse ledger workspace rules states senses reservoir engine hosts review report
    commands
""".split()
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
    if path.parent != PACKAGE
}


def imported_names(node):
    if isinstance(node, ast.ImportFrom):
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return []


def imports_of(path):
    """Of our own modules, also inside functions and for type checking."""
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    names = {name.removeprefix("selfsense.") for node in nodes for name in imported_names(node)}
    return names & set(MODULES)


IMPORTS = {module: imports_of(path) for module, path in MODULES.items()}
EDGES = [(module, imported) for module in IMPORTS for imported in IMPORTS[module]]


def layer(module):
    return module.partition(".")[0]


def test_each_folder_imports_only_from_those_above_it():
    assert {layer(module) for module in MODULES} == set(LAYERS)
    assert [(a, b) for a, b in EDGES if LAYERS.index(layer(b)) > LAYERS.index(layer(a))] == []


def test_no_modules_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_the_persons_side_and_the_agents_side_do_not_import_each_other():
    assert {layer(b) for a, b in EDGES if layer(a) == "reservoir"} == {
        "base",
        "config",
        "reservoir",
    }
    users = {a for a, b in EDGES if layer(b) == "reservoir" and layer(a) != "reservoir"}
    assert users == {"commands.demo", "commands.reservoir", "engine.live"}


def test_one_runner_starts_git_and_only_two_folders_use_it():
    assert {a for a, b in EDGES if b == "base.git"} >= {"reservoir.history", "workspace.at_risk"}
    assert {layer(a) for a, b in EDGES if b == "base.git"} == {"reservoir", "workspace"}
    assert [a for a in MODULES if "processes.run(" in MODULES[a].read_text("utf-8")] == ["base.git"]


def test_hosts_hold_no_engine_logic_and_no_git():
    used = {b for a, b in EDGES if layer(a) == "hosts"}
    records = {"engine.firing", "engine.session"}
    assert {b for b in used if layer(b) == "engine"} == records
    assert {layer(b) for b in used}.isdisjoint({"states", "senses"})
    assert {b for b in used if layer(b) == "workspace"} == {"workspace.documents"}


def test_the_tests_mirror_the_sources_folders():
    folders = {path.relative_to(TESTS).parent for path in TESTS.rglob("test_*.py")}
    assert [str(folder) for folder in folders if not (PACKAGE / folder).is_dir()] == ["e2e"]


@pytest.mark.parametrize("host", HOSTS, ids=lambda host: host.name)
def test_only_the_table_imports_from_a_hosts_folder(host):
    folder = f"hosts.{host.name.replace('-', '_')}."
    outsiders = {a for a, b in EDGES if b.startswith(folder) and not a.startswith(folder)}
    assert outsiders == set()


def test_no_two_hosts_share_a_hook_name():
    names = [name for host in HOSTS for name in host.hook_names]
    assert len(names) == len(set(names))


def test_every_rule_has_a_check_and_every_checks_keys_are_settings():
    assert {check.rule for check in CHECKS.values()} == set(TITLES)
    for check in CHECKS.values():
        assert {key_of(check.name), *check.keys} <= set(
            type(block_of(check.rule, Settings())).model_fields
        )


def test_every_event_can_be_spooled():
    assert (
        sorted(KINDS)
        == """Answer Calls Compaction Delegated End Instructions Intent
        Interrupt JobEnd Look Narration Prompt Reply Rewind SkillLoad Start Usage Wake""".split()
    )


def test_every_check_in_the_table_has_its_function_and_says_what_it_catches():
    assert [name for name, check in CHECKS.items() if len(check.description()) < 40] == []
