"""The page, in real Chromium."""

import os
import shutil

import pytest
from story import Story, sh

from selfsense.cli.demo import SESSION

MARKUP = "<img src=x onerror=\"document.title='owned'\"></script>{{ 7*7 }}\x1b[31m"
DEAD_END = (sh("tool run x", "unknown command 'run'", 1), sh("tool exec x", "ok"))


@pytest.fixture(scope="module")
def browser():
    required = os.environ.get("SELFSENSE_TEST_CHROMIUM")
    if not required and not shutil.which("chromium"):
        pytest.skip("chromium is absent (.ci/run installs it)")
    if not required:
        pytest.importorskip("playwright", reason="playwright is absent (it is in the dev extra)")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=required or shutil.which("chromium"), args=["--disable-quic"]
        )


def write(hooks, *paths):
    assert hooks.cli("report", *paths, "--output", "page.html").returncode == 0
    return hooks.project / "page.html"


def visit(browser, path, **options):
    page, trouble = browser.new_page(**options), []
    page.on(
        "request",
        lambda request: trouble.append(request.url) if request.url != path.as_uri() else None,
    )
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.goto(path.as_uri())
    assert trouble == []
    return page


def test_dead_ends_that_recur_become_lines_for_claude_md(hooks):
    for name in "ab":
        Story().do(*DEAD_END).save(hooks.project / f"{name}.jsonl")
    page = write(hooks, ".", SESSION).read_text(encoding="utf-8")
    lesson = "- `tool run x` does not work here; use `tool exec x`."
    assert f"In more than one session:</p><pre>{lesson}</pre>" in page
    assert "- The skill `deploy` is out of date: it names `push`" in page


def test_a_transcript_is_never_overwritten(hooks):
    before = Story().save(hooks.transcript).read_bytes()
    assert hooks.cli("report", hooks.transcript, "-o", hooks.transcript).returncode == 3
    assert hooks.transcript.read_bytes() == before


def test_markup_and_escapes_stay_text(hooks, browser):
    story = (
        Story(f"Fix {MARKUP}")
        .prompt(f"Never use {MARKUP}")
        .do(*[sh(f"make {MARKUP}", f"error {MARKUP}", 1)] * 3)
    )
    page = visit(browser, write(hooks, story.save(hooks.project / "<b>.jsonl")))
    assert page.title() == "selfsense report"
    assert page.locator("img").count() == 0
    assert "\x1b" not in page.content()
    assert page.inner_text("h1") == "Fix " + MARKUP.partition("\x1b")[0]


def test_each_warning_has_a_mark_that_leads_to_its_evidence(hooks, browser):
    page = visit(browser, write(hooks, SESSION))
    assert page.locator(".marks a").count() == page.locator(".finding").count()
    assert page.locator("line.compaction").count() == 1
    page.locator(".marks a", has_text="1").click()
    assert "pytest -q | tail -3" in page.inner_text(".finding:target")


def test_the_overview_sorts_and_opens_a_session(hooks, browser):
    for calls in (9, 10, 2):
        Story(f"Session with {calls} calls").do(*[sh(f"echo {n}") for n in range(calls)]).save(
            hooks.project / f"{calls}.jsonl"
        )
    page = visit(browser, write(hooks, "."))
    for expected in (["10", "9", "2"], ["2", "9", "10"]):
        page.get_by_role("button", name="Calls").click()
        assert page.locator("#overview td:nth-child(4)").all_inner_texts() == expected
    page.get_by_role("link", name="Session with 2 calls").click()
    assert "Session with 2 calls" in page.inner_text("details.session[open] > summary")


@pytest.mark.parametrize(
    ("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 23, 28)")]
)
@pytest.mark.parametrize("sessions", [1, 2])
def test_it_fits_a_phone_in_light_and_dark(hooks, browser, scheme, paper, sessions):
    page = visit(
        browser,
        write(hooks, *[SESSION] * sessions),
        color_scheme=scheme,
        viewport={"width": 360, "height": 700},
    )
    for summary in page.locator("summary").all():
        summary.click()
    assert page.locator("html").evaluate("root => root.scrollWidth") == 360
    assert page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor") == paper
