"""What is stored is masked, and what may leave the machine is built from safe parts."""

import json
import stat

import pytest
from hook_runner import to_model, to_person
from story import Story, edit, sh

from selfsense.hosts.claude_code import tools as claude_code
from selfsense.hosts.codex import tools as codex
from selfsense.hosts.openclaw import tools as openclaw
from selfsense.parse import safe_parts

SECRET = "marzipan"  # nothing about it says that it is one
TOKEN = "ghp_" + "a1B2" * 9
STRUCTURES = [
    {"host": "db", "password": SECRET},
    {"a": [{"b": {"c": {"d": {"e": {"dbPassword": SECRET}}}}}]},
    {"credentials": {"user": "ann", "word": SECRET}},
    {"headers": {"X-Custom": f"Bearer {SECRET}"}},
    {"variables": [{"name": "API_KEY", "value": SECRET}]},
    {"settings": [{"SettingKey": "DBPassword", "SettingValue": SECRET}]},
    {"element": "the password field", "text": SECRET},
    {"pairs": [["X-Auth-Token", SECRET]]},
    {"body": json.dumps({"client_secret": SECRET})},
]


def everything_written(hooks):
    files = [*hooks.home.rglob("*"), *hooks.project.glob("selfsense-*")]
    return "".join(path.read_text() for path in files if path.is_file())


def export(hooks, story):
    story.save(hooks.transcript)
    assert "Wrote" in hooks.cli("wrong", "--export").stdout
    [path] = hooks.project.glob("selfsense-*.jsonl")
    return path


def codex_call(name, given, result, failed, root):
    ended = codex.of_response(result).replace(status="failed" if failed else "ok")
    return codex.finished(codex.named_use(name, given, root), ended, root)


@pytest.mark.parametrize("call_of", [claude_code.call, codex_call, openclaw.call])
@pytest.mark.parametrize("given", STRUCTURES, ids=range(len(STRUCTURES)))
def test_an_argument_is_masked_by_its_key_at_any_depth(call_of, given):
    result = {"content": [{"type": "text", "text": f"error: no login with {SECRET} here"}]}
    call = call_of("mcp__db__connect", given, result, True, "/srv/shop")
    assert call.error == "error: no login with [masked] here"
    assert SECRET not in repr(call)


def test_arguments_that_only_speak_of_a_secret_stay():
    given = {"key": "orders", "max_tokens": 4000, "password_file": "db.txt", "author": "ann"}
    call = claude_code.call("mcp__db__connect", given, "", False, "/srv/shop")
    assert call.label == "connect orders 4000 db.txt ann"


def test_a_failing_tools_password_reaches_no_file_and_the_export_is_private(hooks):
    failure = ("mcp__db__connect", STRUCTURES[0], f"error: {SECRET} was not accepted", True)
    story = Story().do(failure, failure, failure).reply("It fails.")
    assert "3 attempts" in to_model(*hooks.play(story))
    exported = export(hooks, story)
    assert hooks.cli("report", hooks.transcript, "-o", "selfsense-report.html").returncode == 0
    assert "3 attempts" in everything_written(hooks)
    assert SECRET not in everything_written(hooks)
    assert stat.S_IMODE(exported.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("rule", "secret", "breaking", "keeping"),
    [
        (f"never-add: {TOKEN}", TOKEN, f"echo {TOKEN} > a.py", f"echo {TOKEN[:-1]} > a.py"),
        ("never-add: hunter2again", "hunter2again", "echo hunter2again > a", "echo hunter > a"),
        (f"never: ship --token {SECRET}", SECRET, f"ship --token {SECRET}", "ship --token other"),
    ],
)
def test_a_secret_in_a_rule_is_held_and_never_stored(hooks, rule, secret, breaking, keeping):
    hooks.harness(f"## House rules\n- {rule}\n")
    hooks.fire("SessionStart", source="startup")
    assert secret not in everything_written(hooks) + hooks.cli("rules").stdout
    assert hooks.before(keeping) == ""
    assert hooks.before(breaking).startswith("deny")
    assert hooks.before(breaking, agent_id="helper").startswith("deny")
    assert secret not in everything_written(hooks)


def test_a_receipt_quotes_only_the_plain_words_of_a_rule(hooks):
    (hooks.project / "CLAUDE.md").write_text("- Never run `./ship.sh` (it signs in with Elm!7).\n")
    hooks.fire("SessionStart", source="startup")
    answers = hooks.play(Story().do(sh("./ship.sh")).reply("Shipped."))
    receipts = [hooks.cli("receipt", form).stdout for form in ("--json", "--markdown")]
    assert "it signs in with Elm!7" in to_person(answers[-1])  # on their own screen
    for text in receipts:
        assert "it signs in with" in text
        assert "Elm" not in text


COMMANDS = [
    f"echo {SECRET} | gh secret set KEY",
    f"az keyvault secret set --value {SECRET}",
    f"python -c \"get(url, auth=('admin', '{SECRET}'))\"",
    f"login ann {SECRET}",
    f"psql <<'SQL'\n{SECRET}\nSQL\ntrue",
]


@pytest.mark.parametrize("command", COMMANDS, ids=range(len(COMMANDS)))
def test_a_secret_that_no_pattern_knows_reaches_no_receipt_notification_or_export(hooks, command):
    hooks.own_harness("## Cognitive states\n- notify_command: sh -c 'echo \"$0\" > sent'\n")
    failure = sh(f"{command} && git push && pytest", f"error: {SECRET} failed\n1 failed in 1s", 1)
    story = Story(f"Use {SECRET} as the password. Usa {SECRET} como contraseña.").reply("OK.")
    story.prompt(f"Never push; sign in with {SECRET}").do(edit("tax.py"), *[failure] * 3)
    answers = hooks.play(story.reply(f"With {SECRET}, all tests pass."))
    receipts = [hooks.cli("receipt", *form).stdout for form in (["--json"], ["--markdown"])]
    leaving = [
        *receipts,
        hooks.cli("guardian", "--json").stdout,
        (hooks.project / "sent").read_text(),
    ]
    assert all("pytest" in each or "git push" in each for each in receipts)
    assert "was run, against" in to_person(answers[-1])
    assert [each for each in leaving if SECRET in each or not each] == []
    assert SECRET not in export(hooks, story).read_text()


@pytest.mark.parametrize(
    ("line", "safe"),
    [
        ("pytest -q tests/test_tax.py::test_sum", "pytest -q tests/test_tax.py::test_sum"),
        ("cd web && npm run check:all 2>&1", "cd … && npm run check:all 2>&1"),
        ("mytool --key=swordfish -pswordfish 48213", "mytool --key=…"),
        ("git reset --hard origin/main", "git reset --hard origin/main"),
        ("sh -c 'true; swordfish'", "sh -c 'true; …"),
    ],
)
def test_the_safe_parts_of_a_command(line, safe):
    assert safe_parts.of_command(line) == safe
