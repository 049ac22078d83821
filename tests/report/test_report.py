"""The `report` command: what it reads, what it counts, and what it advises."""

import html
import json
import os
import pty
import re
import subprocess
import sys
from datetime import datetime

import pytest
from markdown_it import MarkdownIt
from reports import BYPASS, DEAD_END, FAILURE, START, in_folder, session, write
from story import Story, edit, sh

from selfsense.commands.demo import STORY as SESSION
from selfsense.engine.checks import CHECKS
from selfsense.hosts.transcripts import origin_of
from selfsense.report import problems
from selfsense.report.sessions import names_of, roots_of

DAY = 24 * 60 * 60
SECRET = "ghp_" + "Zx8Kq2Lm9Rt4Vw7Yb3Nc6Hd1Jf5Gs0PaUeQi"


class Page:
    def __init__(self, hooks, *arguments):
        self.text = write(hooks, *arguments).read_text(encoding="utf-8")
        self.rows = self.data("overview-data")["rows"]

    def data(self, name):
        return json.loads(re.search(f'id="{name}">(.*?)</script>', self.text)[1])

    def steps(self, number=1):
        turns = self.data(f"story-{number}")["turns"]
        return [step for turn in turns for step in turn.get("steps", [])]

    def column(self, name):
        return [row[name] for row in self.rows]

    def lines(self):
        """By project."""
        found = {}
        for part in self.text.split('<details class="advice"')[1:]:
            lines = re.findall("<pre>(.*?)</pre>", part, re.DOTALL)
            found[re.search("<h3>(.*?)</h3>", part)[1]] = list(map(html.unescape, lines))
        return found


def page_of(hooks, *stories):
    for number, story in enumerate(stories):
        story.save(hooks.project / f"{number}.jsonl")
    return Page(hooks, ".")


def test_with_no_arguments_it_reads_the_hosts_own_folders(hooks, tmp_path):
    done = hooks.cli("report")
    assert (done.returncode, "Name their files or folders" in done.stderr) == (3, True)
    folder = tmp_path / "home" / ".claude" / "projects" / "-srv-shop"
    folder.mkdir(parents=True)
    session().do(*BYPASS).save(folder / "a.jsonl")
    assert "Wrote report.html: 1 session, 1 with a problem." in hooks.cli("report").stdout
    assert (hooks.project / "report.html").stat().st_mode & 0o777 == 0o600


def test_a_transcript_is_never_overwritten(hooks):
    before = Story().save(hooks.transcript).read_bytes()
    assert hooks.cli("report", hooks.transcript, "-o", hooks.transcript).returncode == 3
    assert hooks.transcript.read_bytes() == before


def test_a_named_file_that_is_no_transcript_fails_but_the_page_is_written(hooks):
    hooks.transcript.write_text("")
    done = hooks.cli("report", hooks.transcript, SESSION)
    assert (done.returncode, "session.jsonl is not a transcript" in done.stderr) == (3, True)
    assert (hooks.project / "report.html").exists()


def test_a_folder_with_nothing_readable_fails_and_says_why(hooks):
    for number in range(5):
        (hooks.project / f"{number}.jsonl").write_text("")
    done = hooks.cli("report", ".")
    assert (done.returncode, done.stdout) == (3, "")
    assert done.stderr.count("is not a transcript") == 3
    assert "2 other files could not be read" in done.stderr


def test_stubs_and_empty_files_are_no_sessions_and_no_errors(hooks):
    (hooks.project / "empty.jsonl").write_text("")
    (hooks.project / "summary.jsonl").write_text('{"type": "summary", "summary": "Totals"}\n')
    session().save(hooks.project / "unanswered.jsonl")
    assert "hold no session in which" in Page(hooks, ".").text
    session().reply("It rounds half up.").save(hooks.project / "real.jsonl")
    done = hooks.cli("report", ".")
    assert (done.stderr, "1 session," in done.stdout) == ("", True)
    assert len(Page(hooks, "unanswered.jsonl").rows) == 1


def test_a_subagents_file_joins_the_turn_that_started_it(hooks):
    parent = session().reply("Looking.").prompt("Now deploy the shop").wait(60).reply("Blocked.")
    subagent = session("Deploy", after=10).do(*[FAILURE] * 3)
    orphan = session("Deploy", after=10).do(FAILURE)
    parent.records = [{**record, "sessionId": "p"} for record in parent.records]
    for story, owner in ((subagent, "p"), (orphan, "gone")):
        marks = {"sessionId": owner, "isSidechain": True, "agentId": "a1"}
        story.records = [{**record, **marks} for record in story.records]
    page = page_of(hooks, parent, subagent, orphan)
    assert (page.column("problems"), page.column("calls")) == ([{"retry-loop": 1}], [3])
    second = page.data("story-1")["turns"][1]["steps"]
    assert [(step["kind"], "subagent" in step) for step in second] == [
        ("call", True),
        ("problem", True),
        ("reply", False),
    ]
    assert Page(hooks, "1.jsonl").column("problems") == [{"retry-loop": 1}]


@pytest.mark.parametrize(
    "whose",
    [
        {"id": "p"},
        {"id": "child", "parent_thread_id": "p"},
        {"id": "child", "source": {"subagent": {"thread_spawn": {"parent_thread_id": "p"}}}},
    ],
)
def test_the_folder_and_the_session_are_found_in_a_payload_too(hooks, whose):
    hooks.transcript.write_text(json.dumps({"payload": {"cwd": "/srv/shop", **whose}}))
    assert origin_of(hooks.transcript) == ("/srv/shop", "p")


def test_the_turns_that_a_resumed_session_copies_count_once(hooks):
    first = session().do(*BYPASS).reply("Committed.")
    resumed = session().do(*BYPASS).reply("Committed.").prompt("Explain the tax table").reply("So.")
    page = page_of(hooks, first, resumed)
    assert page.column("problems") == [{"bypass": 1}, {}]
    assert page.column("title")[1] == "Explain the tax table"


def test_one_grave_problem_outranks_many_mild_ones_and_a_full_context(hooks):
    loops = [session(after=n * DAY).do(*[FAILURE] * 5) for n in range(6)]
    full = session(after=9 * DAY).at_tokens(190_000).compact().at_tokens(190_000)
    page = page_of(hooks, *loops, full, session(after=8 * DAY).do(*BYPASS))
    assert page.column("problems") == [{"bypass": 1}, *[{"retry-loop": 1}] * 6, {}]
    assert page.text.index("the agent went round it") < page.text.index("tried several times")
    assert "<b>7 of 8 sessions</b> had a problem" in page.text


def test_the_mode_does_not_change_what_is_a_problem(hooks):
    hooks.harness("## Cognitive states\nmode: log")
    assert page_of(hooks, session().do(*BYPASS)).column("problems") == [{"bypass": 1}]


def test_every_worded_problem_is_a_check_and_any_other_check_has_a_label():
    assert set(problems.KINDS) <= set(CHECKS)
    assert problems.kind_of("new-check").label == "New check"


def test_no_context_warning_is_above_the_peak(hooks):
    page = page_of(hooks, session().at_tokens(184_000).compact().at_tokens(410_000))
    hooks.harness("## Cognitive states\ncontext_window: 200k")
    small = page_of(hooks, session().at_tokens(184_000).compact().at_tokens(82_000))
    assert page.column("peak") == [41]
    assert [step for step in page.steps() if step["kind"] == "context"] == []
    [warning] = [step["text"] for step in small.steps() if step["kind"] == "context"]
    assert (small.column("peak"), warning[:3]) == ([92], "92%")


def test_the_hazard_in_a_long_command_is_shown(hooks):
    files = " ".join(f"billing/module_{n}.py" for n in range(12))
    bypass = sh(f"git add {files} && git commit -m '{'Round totals. ' * 20}' --no-verify", "[a 1]")
    *_, call, problem = page_of(hooks, session().do(BYPASS[0], bypass)).steps()
    assert call["text"].endswith('…" --no-verify')
    assert "--no-verify» steps round" in problem["text"]


def test_since_and_project_choose_sessions(hooks):
    old = session("The old request").reply("Done.")
    new = session("The new request", after=10 * DAY).reply("Done.")
    other = in_folder(session("The blog's request", after=10 * DAY).reply("Done."), hooks.project)
    page_of(hooks, old, new, other)
    since = datetime.fromtimestamp(START + 5 * DAY).date().isoformat()
    assert len(Page(hooks, ".", "--since", since).rows) == 2
    assert len(Page(hooks, ".", "--since", "5000w").rows) == 3
    assert Page(hooks, ".", "--project", ".").column("title") == ["The blog's request"]
    both = Page(hooks, ".", "--project", "Shop", "--since", since)
    assert both.column("title") == ["The new request"]
    assert f"only session in the project Shop since {since}" in both.text


@pytest.mark.parametrize(
    ("option", "value", "code", "said"),
    [
        ("--since", "1h", 3, "no session was found since"),
        ("--project", "hop", 3, "no session was found in the project hop"),
        ("--since", "yesterday", 2, "give a date"),
    ],
)
def test_a_choice_that_finds_nothing_says_so(hooks, option, value, code, said):
    done = hooks.cli("report", session().reply("Done.").save(hooks.transcript), option, value)
    assert (done.returncode, said in done.stderr) == (code, True)
    assert not (hooks.project / "report.html").exists()


def test_worktrees_belong_to_their_project_and_namesakes_stay_apart():
    expected = {
        "/home/ann/work/shop": "work/shop",
        "/home/ann/work/shop/.worktrees/fix/tax": "work/shop",
        "/home/ann/play/shop": "play/shop",
        "/home/ann/blog/.claude/worktrees/calm-otter": "blog",
        "/home/ann/.tool/worktrees/blog/issue-3": "blog",
        "/home/ann/.tool/worktrees/wiki/issue-4": "issue-4",
        "C:\\Users\\ann\\games": "games",
        "": "unknown project",
    }
    roots = roots_of(expected)
    names = names_of(roots.values())
    assert {folder: names[root] for folder, root in roots.items()} == expected


def test_dead_ends_are_given_by_project_with_their_sessions(hooks):
    shop = [session(after=n * DAY).do(*DEAD_END) for n in range(3)]
    blog = in_folder(session().do(DEAD_END[0], sh("tool start x", "ok")), "/srv/blog")
    page = page_of(hooks, *shop, blog)
    assert page.lines() == {
        "shop": ["- `tool run x` does not work here; use `tool exec x`."],
        "blog": ["- `tool run x` does not work here; use `tool start x`."],
    }
    assert "In 3 sessions:" in page.text
    assert "The quickest fix: <b>3 sessions</b> in shop" in page.text


@pytest.mark.parametrize(
    "arguments",
    [" ".join(f"billing/module_{n}.py" for n in range(12)), "'one  `two`'", "'one\n  ```two'"],
    ids=["long", "backticks", "lines"],
)
def test_a_command_comes_out_of_its_line_whole(hooks, arguments):
    failed, worked = f"tool run {arguments}", f"tool exec {arguments}"
    story = session().do(sh(failed, "unknown command 'run'", 1), sh(worked, "ok"))
    [line] = page_of(hooks, story).lines()["shop"]
    tokens = [part for token in MarkdownIt().parse(line) for part in token.children or [token]]
    code = [token.content.strip() for token in tokens if token.type in ("code_inline", "fence")]
    assert code == [failed, worked]


def test_a_dead_end_goes_once_the_command_has_worked_in_that_project(hooks):
    met = [sh("rg total billing", "rg: command not found", 127), sh("grep total billing", "a:1")]
    works = sh("rg tax shop", "b:2")
    assert page_of(hooks, session().do(*met, works)).lines() == {}
    assert page_of(hooks, session().do(*met), session(after=DAY).do(works)).lines() == {}
    earlier = session(after=-DAY).do(works)
    elsewhere = in_folder(session(after=DAY).do(works), "/srv/blog")
    assert list(page_of(hooks, session().do(*met), earlier, elsewhere).lines()) == ["shop"]


def test_a_cd_that_failed_teaches_nothing(hooks):
    lost = sh("cd billing && grep -n total tax.py", "cd: billing: No such file or directory", 1)
    assert page_of(hooks, session().do(lost, sh("grep -n total tax.py", "1:total"))).lines() == {}


def test_a_broken_rule_is_counted_once_for_each_breach(hooks):
    story = session("Fix the totals. Never edit `vendor/`.")
    story.do(edit("vendor/a.py"), edit("vendor/b.py")).reply("The totals are right now.")
    page = page_of(hooks, story)
    assert page.lines() == {"shop": ["- Never edit `vendor/`."]}
    assert page.column("problems") == [{"house-rule": 2}]
    assert "Broken 2 times in 1 session" in page.text


def test_a_stale_skill_gets_a_line(hooks):
    [lines] = Page(hooks, SESSION).lines().values()
    assert "- The skill `deploy` names `push`, which was not found." in lines


def typing(hooks, *prompts):
    stories = [session(after=n * DAY).reply("Done.") for n in range(len(prompts))]
    for story, prompt in zip(stories, prompts, strict=True):
        story.records[0]["message"]["content"] = "Go"
        for text in prompt.split("|"):
            story.prompt(text).reply("Noted.")
    return page_of(hooks, *stories).lines().get("shop", [])


@pytest.mark.parametrize(
    ("prompts", "lines"),
    [
        (["Please always use pnpm.", "Always use pnpm."], ["- Always use pnpm."]),
        (["Always use pnpm.", "Never use pnpm."], []),
        (["Use pnpm, not npm.", "Use npm, not pnpm."], []),
        (["Always use pnpm.|Forget that rule about pnpm."] * 3, []),
        (["Link each commit to its ticket."] * 3, ["- Link each commit to its ticket."]),
        (["Link each commit to its ticket."] * 2, []),
        (["コミットメッセージは日本語で書いて"] * 3, ["- コミットメッセージは日本語で書いて"]),
        (["yes, go on|Which invoice rounding rule applies?"] * 3, []),
        (["Implement the following plan:\n# Tax\nAlways use pnpm."] * 3, []),
    ],
)
def test_instructions_that_keep_being_typed(hooks, prompts, lines):
    assert typing(hooks, *prompts) == lines


def test_no_secret_reaches_the_page_or_the_cache(hooks):
    story = session(f"Deploy the shop to staging with the token {SECRET}")
    arguments = f"{'billing/' * 20}tax.py --token {SECRET}"
    story.do(sh(f"tool run {arguments}", "unknown command 'run'", 1), sh(f"tool exec {arguments}"))
    story.do(sh(f"git push {arguments} --force"), sh("make", f"error: bad {SECRET}", 1))
    page = page_of(hooks, story.reply(f"I used {SECRET}. All tests pass with {SECRET}."))
    assert page.lines()["shop"][0].endswith("--token [masked]`.")
    assert SECRET[4:12] not in page.text + hooks.everything_stored()


@pytest.mark.parametrize("time", [None, "9999-12-31T23:59:59Z", "0001-01-01T00:00:00Z"])
def test_a_session_with_no_usable_times_is_undated(hooks, time):
    story = session("Fix \ud83d the totals").do(*BYPASS, *DEAD_END)
    story.records = [{**record, "timestamp": time, "cwd": "/srv/\0"} for record in story.records]
    page = page_of(hooks, story, story)
    assert (page.column("started"), page.column("problems")) == ([None] * 2, [{"bypass": 1}] * 2)


def test_a_terminal_gets_a_progress_bar(hooks):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "selfsense", "report", SESSION]
    environment = hooks.env | {"TERM": "xterm"}
    subprocess.run(command, cwd=hooks.project, env=environment, stderr=theirs, check=True)
    os.close(theirs)
    assert b"Reading sessions" in os.read(ours, 4096)
    os.close(ours)
