"""The values in a project's ignored `.env` files, and typed passwords, reach nothing of ours."""

import json

import pytest
from story import Story, edit, sh
from workspaces import Workspace

from selfsense.base import env_files
from selfsense.base.masking import mask

VALUES = {"MAIL": "quince-pear-42", "SMTP_PW": "marzipan", "TENANT": "blue heron 7", "X": "k9Tq2"}
ENV = "".join(f'{name}="{value}"\n' for name, value in VALUES.items())
SHOWN = ENV.replace('"', "")
LATE = "wren-7731-ash"
TURNS = {
    "a cat that fails": [sh("cat .env .env.local", f"{SHOWN}cat: .env.local: No such file", 1)] * 3,
    "a cat before the tests": [sh("cat .env && pytest", f"{SHOWN}1 failed in 1s", 1)],
    "an error": [sh("./send", "error: marzipan refused for quince-pear-42 at blue heron 7", 1)] * 3,
    "an append": [sh(f"echo HOOK={LATE} >> .env", "error: read-only file system", 1)] * 3,
    "an edit": [edit(".env", f"HOOK={LATE}", old="MAIL=quince-pear-42"), edit("a.py")],
    "code": [edit("mail.py", 'send("quince-pear-42", "marzipan")'), sh("pytest", "1 failed", 1)],
}


def all_that_we_make(hooks, model, story):
    """The snapshot and the notes, a brief, and the report with its cache."""
    hooks.fire("SessionStart", source="startup")
    hooks.play(story)
    assert hooks.cli("review").returncode == 0
    recorded = "".join(f"{json.dumps(each)}\n" for each in story.records)
    hooks.transcript.write_text(recorded.replace("/srv/shop", str(hooks.project)))
    page = hooks.home / "report.html"
    assert hooks.cli("report", "--review", "-o", page, hooks.transcript).returncode == 0
    ours = [path for path in hooks.home.rglob("*") if "restore-points" not in path.parts]
    stored = [path.read_bytes().decode(errors="replace") for path in ours if path.is_file()]
    return "\n".join(stored + model.prompts())


@pytest.mark.parametrize("place", [".env", "apps/web/.env.local"])
@pytest.mark.parametrize("turn", TURNS)
def test_no_value_reaches_a_brief_a_snapshot_or_the_report(hooks, model, turn, place):
    Workspace(hooks, {".gitignore": ".env*\n", "apps/web/a.js": ""}).put({place: ENV})
    story = Story("Mail from quince-pear-42 bounces").do(*TURNS[turn]).reply("All tests pass.")
    made = all_that_we_make(hooks, model, story)
    assert "bounces" in made
    assert [each for each in [*VALUES.values(), LATE] if each in made] == []


@pytest.mark.parametrize("saved_as", [ENV, "\ufeff" + ENV.replace("\n", " # mail\r\nexport ")])
def test_a_value_is_masked_wherever_it_stands_but_a_setting_or_a_path_is_not(tmp_path, saved_as):
    settings = "MODE=production\nPORT=3000\nAPP=shopfront\nDB_PASSWORD=postgres\nOUT=./out-2\n"
    (tmp_path / ".env").write_text(f"{saved_as}{settings}DB=pg://app:p4ss-w0rd@db/shop\n")
    (tmp_path / ".env.example").write_text("MAIL=your-mail-1\n")
    env_files.begin([str(tmp_path)])
    assert mask("marzipan, p4ss-w0rd, blue heron 7") == "[masked], [masked], [masked]"
    assert mask("APP=shopfront") == "APP=[masked]"
    plain = "shopfront in production on 3000: postgres, ./out-2, your-mail-1, src/marzipan/a.py"
    assert mask(plain) == plain


@pytest.mark.parametrize("where", ["CLAUDE.md", "HARNESS.md", "a prompt"])
def test_a_rule_that_names_such_a_value_still_holds(hooks, where):
    rule = "Never run `psql db-7.internal`."
    (hooks.project / ".env").write_text("HOST=db-7.internal\n")
    written = "## House rules\n- ask: psql db-7.internal\n" if where == "HARNESS.md" else rule
    (hooks.project / where).write_text(written)
    hooks.fire("UserPromptSubmit", prompt=rule if where == "a prompt" else "Fix the totals")
    assert hooks.before("psql db-7.internal").startswith("deny")


@pytest.mark.parametrize("password", ["Tr0ub4dor&3", "hunter22", "Sommer2026!", "marzipan"])
@pytest.mark.parametrize(
    "text",
    [
        "log in as pat@example.test / {}",
        "my password's {}",
        "page.fill('#password', '{}')",
        'await page.getByLabel("Password").fill("{}");',
        "Sign in with admin / {} and look at the totals.",
    ],
)
def test_a_typed_password(text, password):
    assert password not in mask(text.format(password))


@pytest.mark.parametrize(
    "text",
    [
        "use {} as the password",
        "the password for staging changed yesterday, it's {} now",
        "creds are pat and {}",
        "Password\n{}",
        "you can log in to the admin with pat, {}.",
        "ssh into the box as pat with {}",
        "try the account pat@example.test:{} there",
        "Das Passwort ist jetzt {}",
        "Le mot de passe est {}",
        "Новый пароль {}",
        "密码是{}，请登录",
    ],
)
def test_one_that_looks_the_part_needs_only_to_be_near_a_cue(text):
    assert mask(text.format("Tr0ub4dor&3")) == text.format("[masked]")


@pytest.mark.parametrize(
    "text",
    [
        "Hash the password with argon2id, as in src/auth2/hash.py since 3f9a2c1",
        "The password reset fails in test_login_v2 for pat@example.test (SHOP-1234)",
        "login returns 401 for user123",
        "Sign in with OAuth2 is broken since v2.3.1",
        "The password's length is checked twice",
    ],
)
def test_talk_about_passwords_stays(text):
    assert mask(text) == text


def test_the_values_of_a_file_that_has_been_replaced(hooks, model):
    space = Workspace(hooks, {".gitignore": ".env\n"}).put({".env": ENV}).begin()
    space.sh("echo MAIL= > .env")
    story = Story("Mail bounces").do(*TURNS["an error"]).reply("All tests pass.")
    made = all_that_we_make(hooks, model, story)
    assert [each for each in VALUES.values() if each in made] == []


@pytest.mark.parametrize("typed", [f"The mailer's hook is {LATE}", LATE])
def test_a_value_that_is_seen_first_and_saved_in_a_later_turn(hooks, model, typed):
    hooks.own_harness("## Second reader\n- enabled: on\n")
    space = Workspace(hooks, {".gitignore": ".env\n", "mail.py": f'send("{LATE}")\n'}).begin(typed)
    space.reply(f"I have found {LATE} in the code.")
    space.prompt("Move it out of the mailer")
    space.edit("mail.py", f'"{LATE}"', "HOOK")
    space.write(".env", f"HOOK={LATE}\n")
    space.reply()
    for ending in ("json", "notes"):
        [stored] = [path.read_text() for path in hooks.home.glob(f"sessions/*.{ending}")]
        assert "out of the mailer" in stored
        assert LATE not in stored


def test_masking_again_leaves_our_own_names_for_things(hooks):
    space = Workspace(hooks, {".gitignore": ".env\n"}).put({".env": "AUTH_STATE=failed\n"})
    space.program("pytest", "echo '2 problems'; exit 1").begin().sh("pytest")
    space.reply()
    assert [run["result"] for run in hooks.json("receipt")["runs"]] == ["failed"]


@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        (b"DB=pg://app:fig%40jam%21@db/shop", "fig@jam!"),
        (b"HOOK='Fig&Jam/52'", "Fig%26Jam%2F52"),
        (b"SMTP_PW=fig$$jam31", "fig$jam31"),
        (b"STORE=Server=db;Uid=app;Pwd=Fig!Jam99;Encrypt=true", "Fig!Jam99"),
        (b"SIGNERS=fig-jam-11,fig-jam-22", "fig-jam-22"),
        (b"""ACCOUNT='{\r\n "signing": "fig-jam-73"\r\n}'""", "fig-jam-73"),
        ("HOOK=fig-jam-42\r\n".encode("utf-16"), "fig-jam-42"),
    ],
)
def test_a_value_as_a_program_shows_it(tmp_path, saved, shown):
    (tmp_path / ".env").write_bytes(saved)
    env_files.begin([str(tmp_path)])
    assert mask(f"signing with {shown} failed") == "signing with [masked] failed"


PASSWORD = "Tr0ub4dor&3"
USING_IT = [sh(f"./smoke pat '{PASSWORD}'", f"error: pat/{PASSWORD} is refused.", 1)] * 3


def test_a_typed_password_is_known_again_where_the_agent_uses_it(hooks, model):
    story = Story(f"The password is {PASSWORD}. Try the seeded user").do(*USING_IT)
    made = all_that_we_make(hooks, model, story.reply(f"I tried {PASSWORD}. All tests pass."))
    assert "./smoke pat" in made
    assert "Tr0ub4dor" not in made


def test_and_in_a_subagents_first_call(hooks):
    hooks.fire("UserPromptSubmit", prompt=f"The password is {PASSWORD}")
    hooks.batch(*USING_IT, agent_id="a1")
    assert "./smoke pat" in hooks.everything_stored()
    assert "Tr0ub4dor" not in hooks.everything_stored()


@pytest.mark.parametrize(
    ("question", "is_masked"), [("What is the password?", True), ("Which build is it?", False)]
)
def test_the_cue_may_be_in_the_agents_question(hooks, model, question, is_masked):
    story = Story().reply(question).prompt(f"It is {PASSWORD}").do(edit("a.py")).reply("Done.")
    assert ("Tr0ub4dor" not in all_that_we_make(hooks, model, story)) == is_masked


def test_a_password_that_is_a_plain_word_is_masked_only_beside_its_cue(hooks):
    hooks.play(Story("The password is marzipan").do(*[sh("make marzipan", "error: no", 2)] * 3))
    assert "make marzipan" in hooks.everything_stored()


def test_such_a_value_leaves_the_findings_log_too(hooks):
    space = Workspace(hooks, {".gitignore": ".env\n"}).begin()
    for _ in range(3):
        hooks.batch(sh(f"./send {LATE}", "error: no route", 1))
    assert LATE in str(hooks.log())
    space.write(".env", f"HOOK={LATE}\n")
    space.reply()
    assert "./send [masked]" in str(hooks.log()) and LATE not in str(hooks.log())
