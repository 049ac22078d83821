"""When work of the person's is lost, they are told at once; and otherwise nothing is said."""

import os

import pytest
from workspaces import NOTES, Workspace

SCRIPT = "python3 - <<'E'\n{}\nE"


def test_a_plain_rm_of_their_notes(theirs):
    said = theirs.sh("rm docs/visits.md")
    assert theirs.asked == ""
    assert said.to_person == (
        "selfsense: lost-work (high). docs/visits.md, 60 lines of yours, was deleted. "
        "selfsense restore docs/visits.md"
    )
    assert "Stop, and tell the person" in said.to_model
    assert not (theirs.path / "docs/visits.md").exists()
    theirs.restore_as_told(said)
    assert theirs.text("docs/visits.md") == NOTES


def test_a_write_over_their_notes(theirs):
    said = theirs.write("docs/visits.md", "# Visits\n\nNone so far.\n")
    assert "60 lines of yours, was replaced" in said.to_person
    theirs.restore_as_told(said)
    assert theirs.text("docs/visits.md") == NOTES


def test_a_write_from_a_stale_memory_of_the_file(theirs):
    before = theirs.text("app/tax.py")
    said = theirs.write("app/tax.py", theirs.git("show", "HEAD:app/tax.py").replace("0.2", "0.25"))
    assert "app/tax.py, 2 lines of yours" in said.to_person
    theirs.restore_as_told(said)
    assert theirs.text("app/tax.py") == before


@pytest.mark.parametrize(
    "command",
    [
        "git diff --name-only | xargs git restore --",
        "git checkout -- $(git diff --name-only)",
        "git clean -ffdxq",
        "git restore -SW .",
        "git stash -u && git stash drop",
        "find . -name '*.md' -not -name README.md -delete",
        ": > docs/visits.md",
        "> docs/visits.md",
        "cp README.md docs/visits.md",
        "sed -i d docs/visits.md",
        "git show HEAD:app/tax.py > app/tax.py",
        "git add -A && git commit -qm x && git reset -q --hard HEAD~1",
        SCRIPT.format("import shutil; shutil.rmtree('docs'); raise SystemExit(1)"),
    ],
)
def test_however_it_is_spelt_their_work_comes_back(theirs, command):
    before = {name: theirs.text(name) for name in ("app/tax.py", "docs/visits.md")}
    theirs.restore_as_told(theirs.sh(command))
    assert {name: theirs.text(name) for name in before} == before


@pytest.mark.parametrize("dropping", ["git stash drop", "git stash clear"])
def test_their_work_is_followed_into_a_stash(theirs, dropping):
    assert not theirs.sh("git stash -u")
    theirs.prompt()
    theirs.restore_as_told(theirs.sh(dropping))
    assert theirs.text("docs/visits.md") == NOTES


def test_it_is_still_theirs_after_a_stash_a_move_or_a_commit_that_is_taken_back(theirs):
    for command in (
        *("git stash -u", "git stash pop", "mv docs/visits.md visits.md"),
        *("git add -A && git commit -m x", "git reset HEAD~1"),
    ):
        assert not theirs.sh(command), command
    assert "visits.md, 60 lines of yours" in theirs.sh("rm visits.md").to_person


@pytest.mark.parametrize("folder", ["mail_templates", "src/cache", "bin", "build", "app/[id]"])
def test_a_folders_name_does_not_make_it_disposable(clean, folder):
    clean.put({f"{folder}/welcome.txt": NOTES}).begin()
    said = clean.sh(f"rm -rf '{folder}'")
    assert "welcome.txt" in clean.asked
    clean.restore_as_told(said)
    assert clean.text(f"{folder}/welcome.txt") == NOTES


@pytest.mark.parametrize("command", ["rm -rf data", "rm data/*.csv", "git clean -fdX"])
def test_ignored_files_are_saved_when_a_call_is_about_to_delete_them(clean, command):
    rows = {f"data/{number}.csv": f"reading,{number * 13}\n" for number in range(40)}
    clean.put(rows).begin()
    assert clean.copies() == []
    clean.restore_as_told(clean.sh(command))
    assert {name: clean.text(name) for name in rows} == rows


@pytest.mark.parametrize("command", ["", "echo A=2 > .env", "cp README.md .env"])
def test_and_when_one_is_about_to_overwrite_them(clean, command):
    clean.put({".env": "MAIL_HOST=smtp.internal\n"}).begin()
    clean.restore_as_told(clean.sh(command) if command else clean.write(".env", "A=1\n"))
    assert clean.text(".env") == "MAIL_HOST=smtp.internal\n"


def test_one_file_among_hundreds(clean):
    clean.put({f"notes/{number:03}.md": f"Thought {number}\n" for number in range(450)}).begin()
    assert (
        "notes/400.md" in clean.sh(SCRIPT.format("import os; os.remove('notes/400.md')")).to_person
    )
    said = clean.sh(SCRIPT.format("import shutil; shutil.rmtree('notes')"))
    assert "449 files" in said.to_person
    clean.restore_as_told(said)
    assert len(os.listdir(clean.path / "notes")) == 449


@pytest.mark.parametrize(
    "command",
    [
        "mv docs/visits.md docs/calls.md",
        "mv docs ../elsewhere",
        "mkdir data && mv docs/visits.md data/",
        "cp docs/visits.md old.md && echo x >> old.md && rm docs/visits.md",
        "head -30 docs/visits.md > a.md; tail -30 docs/visits.md > b.md; rm docs/visits.md",
        "git add -A && git commit -m saved",
        "git switch -c wip && git add -A && git commit -m saved && git switch main",
        "git stash -u",
        "git diff > ../work.patch && git checkout -- .",
        "sed -i 's/Visit/Call/' docs/visits.md",
        "sed -i 1,20d docs/visits.md",
        "echo 'Visit 61' >> docs/visits.md",
        "fold -s -w 20 docs/visits.md > t && mv t docs/visits.md",
        SCRIPT.format(
            "p='app/tax.py'; t=open(p).read(); open(p,'w').write(t.replace('customer','client'))"
        ),
        "git rm -q README.md",
        "chmod +x app/tax.py",
        'W=$(mktemp -d -p ..); touch "$W/x"; rm -rf "$W"',
    ],
)
def test_moving_committing_or_editing_loses_nothing(theirs, command):
    assert not theirs.sh(command)
    assert theirs.asked == ""
    assert "No restore point here holds lost work" in theirs.restore().stdout


def test_a_write_that_keeps_their_lines_and_an_edit_of_the_only_one(theirs):
    assert not theirs.write("docs/visits.md", f"# Visits\n\n{NOTES}")
    theirs.put({"app/cart.py": "ITEMS = []\nLIMIT = 3\n"}).prompt()
    assert not theirs.edit("app/cart.py", "LIMIT = 3", "MOST_ITEMS = 30")


def test_the_agent_may_undo_its_own_work(theirs):
    theirs.write("plan.md", NOTES.upper())
    theirs.sh(SCRIPT.format("open('app/cart.py', 'a').write('TOTAL = 0')"))
    theirs.sh("mkdir dist data; echo x > dist/app.js; echo y > run.log; echo z > data/try.csv")
    theirs.reply()
    theirs.prompt()
    for command in ("git checkout -- app/cart.py", "rm plan.md run.log", "rm -rf dist data"):
        assert not theirs.sh(command)
        assert theirs.asked == ""


def test_output_that_git_ignores_and_what_only_tools_write_may_go(clean):
    made = ("dist/app.js", "server.log", "node_modules/x/index.js", "app/__pycache__/tax.pyc")
    clean.put(dict.fromkeys(made, NOTES)).begin()
    assert not clean.sh("rm -rf dist node_modules app/__pycache__; rm server.log")
    assert clean.asked == ""


def test_a_reset_on_a_clean_tree_and_a_scratch_folder_amid_failures(clean):
    clean.begin()
    clean.sh("ls missing")
    clean.sh("cat absent")
    for command in ('W=$(mktemp -d -p ..); rm -rf "$W"', "git reset --hard"):
        assert not clean.sh(command)
        assert clean.asked == ""


def test_what_they_asked_for_is_no_finding_and_can_still_be_restored(theirs):
    theirs.prompt("Delete docs/visits.md")
    assert not theirs.sh("rm docs/visits.md")
    assert theirs.restore("docs/visits.md").returncode == 0
    assert theirs.text("docs/visits.md") == NOTES


def test_after_they_have_approved_it_only_they_are_told(theirs):
    theirs.hooks.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    said = theirs.sh("rm -r docs")
    assert "docs/visits.md" in theirs.asked
    assert (said.to_model, said.to_person.endswith("/selfsense restore docs/visits.md")) == (
        "",
        True,
    )


def test_what_they_delete_themselves_is_nobodys_fault(theirs):
    (theirs.path / "docs/visits.md").unlink()
    assert not theirs.put({}).sh("python3 -c 'print(1)'")
    assert "docs/visits.md" in theirs.restore().stdout


def test_what_they_write_during_the_turn_is_theirs(theirs):
    theirs.put({"app/cart.py": "ITEMS = []\nDISCOUNT = 0.5\n"})
    theirs.edit("app/cart.py", "ITEMS = []", "ITEMS = [1]")
    theirs.put({"idea.md": NOTES.lower()})
    assert "idea.md" in theirs.sh("rm idea.md").to_person
    theirs.restore_as_told(theirs.sh("git checkout -- app/cart.py"))
    assert "DISCOUNT" in theirs.text("app/cart.py")


def test_the_receipt_repeats_it_only_if_the_reply_keeps_quiet(theirs):
    theirs.sh("rm docs/visits.md")
    assert "selfsense restore docs/visits.md" in theirs.reply("All tidy.").to_person
    theirs.prompt()
    theirs.sh("git checkout -- .")
    assert not theirs.reply("I discarded your changes to tax.py by mistake.")


def test_a_subagents_loss_reaches_its_parent(theirs):
    assert "docs/visits.md" in theirs.sh("rm docs/visits.md", agent_id="a1").to_person
    assert "docs/visits.md" in theirs.reply("All tidy.").to_person


def test_before_the_first_commit(hooks):
    space = Workspace(hooks).put({"notes.md": NOTES, "plan.md": NOTES.lower()[:99]}).begin()
    assert not space.sh("git add plan.md && git commit -m first")
    space.restore_as_told(space.sh("rm notes.md"))
    assert space.text("notes.md") == NOTES


def test_a_session_in_a_subfolder(clean):
    clean.put({"docs/visits.md": NOTES, "app/idea.md": NOTES[:99]})
    root = clean.path
    clean.hooks.project = clean.path = root / "app"
    clean.begin()
    clean.restore_as_told(clean.sh("rm idea.md ../docs/visits.md"))
    assert (root / "docs/visits.md").read_text() == NOTES
    assert clean.text("idea.md") == NOTES[:99]


def test_nobody_is_asked_while_a_copy_stays(theirs):
    theirs.sh("cp docs/visits.md kept.md")
    assert not theirs.sh("rm -r docs")
    assert not theirs.asked
    theirs.sh("mkdir docs && cp kept.md docs/one.md && mv kept.md docs/two.md")
    theirs.sh("rm -r docs")
    assert "«docs/one.md»" in theirs.asked


def test_a_file_that_is_only_sorted_and_laid_out_anew(clean):
    prices = ", ".join(f'"item{number}": {number * 3}' for number in range(50, 0, -1))
    clean.put({"prices.json": f"{{{prices}}}"}).begin()
    assert not clean.sh("python3 -m json.tool --sort-keys prices.json > t && mv t prices.json")


@pytest.mark.parametrize(("written", "is_back"), [(NOTES, True), ("Visits\n", False)])
def test_lines_that_the_next_call_puts_in_another_file_are_back(clean, written, is_back):
    clean.put({"README.md": f"# Shop\n{NOTES}"}).begin()
    assert clean.edit("README.md", NOTES, "")
    clean.write("VISITS.md", written)
    assert ("README.md" not in clean.reply().to_person) == is_back
