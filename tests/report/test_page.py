"""The page in real Chromium and Firefox, by mouse and keyboard, wide and narrow."""

import os
import re
from itertools import pairwise

import pytest
from hook_runner import Hooks
from recordings import FALSE_CLAIMS
from reports import BYPASS, DEAD_END, FAILURE, in_folder, session, write
from story import edit, sh

from selfsense.commands.demo import STORY as SESSION

# CI names the browsers, so that their tests cannot be skipped.
if not os.environ.get("SELFSENSE_TEST_CHROMIUM") and not os.environ.get("SELFSENSE_TEST_FIREFOX"):
    pytest.importorskip("selenium", reason="selenium is absent (it is in the dev extra)")

from browsers import chromium, firefox
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

DAY = 24 * 60 * 60
WIDE, NARROW = 1200, 390
MARKUP = "<img src=x onerror=\"document.title='owned'\"></script><!--{{ 7*7 }}"
SAME_START = "A request that begins in just the same way as the other, and ends in"
MANY_LINES = (sh("tool go 'a\n  b'", "unknown command 'go'", 1), sh("tool do 'a\n  b'", "ok"))


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        driver = request.param()
    yield driver
    driver.quit()


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """A page of 125 sessions, of which the first three in its list have a problem."""
    hooks = Hooks(tmp_path_factory.mktemp("many"))
    grave = session("Round the invoice totals").at_tokens(90_000).compact().reply("Looking.")
    grave.wait(600).prompt("Now commit the rounding").do(edit("billing/tax.py"))
    grave.do(*[sh(f"make step{n}", f"error: part {'abcdefgh'[n]} is bad", 1) for n in range(8)])
    grave.do(*BYPASS).reply("It is committed.")
    unmeasured = session("Go")  # too short even for an estimate
    unmeasured.tokens = 0
    stories = [
        grave,
        in_folder(session("Deploy the blog", after=8 * DAY).do(*[FAILURE] * 3), "/srv/blog"),
        session("Deploy the shop", after=DAY).do(*[FAILURE] * 3, *DEAD_END, *MANY_LINES),
        session(f"{SAME_START} zebra", after=2 * DAY).reply("Yes."),
        session(f"{SAME_START} aardvark", after=DAY).reply("Yes."),
        *(session(f"Question number {n}", after=-n * 60).reply("Yes.") for n in range(1, 120)),
        in_folder(unmeasured.reply("Ok"), "/srv/requests"),
    ]
    for number, story in enumerate(stories):
        story.save(hooks.project / f"{number}.jsonl")
    return write(hooks, ".")


class Page:
    def __init__(self, browser, path, width=WIDE, fragment=""):
        self.browser = browser
        browser.get("about:blank")
        viewport = {"width": width, "height": 800}
        browser.browsing_context.set_viewport(browser.current_window_handle, viewport)
        browser.get(path.as_uri() + fragment)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        """Of those that are displayed."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((each) => each.checkVisibility()).map((each) => each.textContent)",
            selector,
        )

    def link(self, text):
        return self.browser.find_element("partial link text", text)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, target):
        is_behind = self.browser.execute_script(
            "return document.activeElement.compareDocumentPosition(arguments[0])"
            " & Node.DOCUMENT_POSITION_PRECEDING",
            target,
        )
        for _ in range(150):
            if self.focused == target:
                return
            keys = ActionChains(self.browser)
            if is_behind:
                keys.key_down(Keys.SHIFT)
            keys.send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
        pytest.fail("the keyboard cannot reach it")

    def until(self, condition):
        WebDriverWait(self.browser, 10).until(lambda _: condition())

    @property
    def focused(self):
        return self.browser.switch_to.active_element

    @property
    def titles(self):
        return self.texts("#list td.title > a")

    def is_in_sight(self, element):
        return self.browser.execute_script(
            "const box = arguments[0].getBoundingClientRect();"
            "return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight",
            element,
        )

    def sticking_out(self):
        """With every fold open."""
        return self.browser.execute_script(
            "for (const fold of document.querySelectorAll('details')) fold.open = true;"
            "return [...document.querySelectorAll('main *')].filter((each) => {"
            "  const box = each.getBoundingClientRect();"
            "  return box.left < 0 || box.right > document.documentElement.clientWidth;"
            "}).map((each) => each.outerHTML.slice(0, 80))"
        )

    def pasted(self):
        self.browser.execute_script("document.body.append(document.createElement('textarea'))")
        field = self.all("textarea")[-1]
        field.send_keys(Keys.CONTROL, "v")
        self.until(lambda: field.get_property("value"))
        return field.get_property("value")


@pytest.fixture(params=[WIDE, NARROW])
def page(browser, many, request):
    return Page(browser, many, request.param)


@pytest.fixture(params=["mouse", "keyboard"])
def use(page, request):
    """Activates a link, a button or a fold."""

    def by_keyboard(target):
        page.tab_to(target)
        page.press(Keys.ENTER)

    def by_mouse(target):
        page.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        target.click()

    return by_keyboard if request.param == "keyboard" else by_mouse


def test_the_gravest_problem_comes_first_and_leads_to_its_evidence(page, use):
    assert "the agent went round it" in page.texts("h3")[0]
    use(page.one(".examples a"))
    assert "--no-verify" in page.focused.text
    assert page.is_in_sight(page.focused)
    turn = page.focused.find_element("xpath", "ancestor::section")
    for said in ("Now commit the rounding", "billing/tax.py", "husky", "It is committed."):
        assert said in turn.text
    assert "make step0" not in turn.text
    use(turn.find_element("css selector", "summary"))
    assert "make step0" in turn.text


def test_going_back_returns_to_the_link_and_a_session_opens_again(page, use):
    link = page.one("#list a")
    for go_back in (page.browser.back, lambda: use(page.link("Back to the overview"))):
        use(link)
        assert page.texts("h2") == ["Round the invoice totals"]
        go_back()
        page.until(lambda: page.focused == link)
        assert page.is_in_sight(link)


def test_the_chart_has_times_a_labelled_compaction_and_marks_that_lead_on(page, use):
    use(page.one("#list a"))
    times = [text.strip() for text in page.texts(".times span")]
    assert len(times) > 1
    assert all(text[2] == ":" for text in times)
    assert page.texts(".compaction") == ["compacted"]
    use(page.one(".marks a"))
    assert "Bypassed a guard" in page.focused.text


def test_the_senses_are_folded_away_and_explained(page, use):
    use(page.one("#list a"))
    assert page.texts(".scores") == []
    use(page.all(".extras summary")[-1])
    assert "They do not say whether it is right" in page.one(".extras").text
    assert len(page.texts(".scores tbody tr")) == 2


def test_a_row_past_the_hundredth_opens(page, use):
    use(page.one("#more"))
    assert len(page.titles) == 125
    assert page.focused.text == page.titles[25]
    use(page.link("Question number 119"))
    assert page.texts("h2") == ["Question number 119"]


def test_text_sorts_whole_and_what_is_unknown_comes_last(page, use):
    use(page.one("[data-key=title] button"))
    assert page.titles[:2] == [f"{SAME_START} aardvark", f"{SAME_START} zebra"]
    page.one("#search").send_keys("request")
    for order in ("descending", "ascending"):
        use(page.one("[data-key=peak] button"))
        assert page.one("[data-key=peak]").get_attribute("aria-sort") == order
        assert [text.split()[0] for text in page.texts("td.peak")] == ["10%", "10%", "n/a"]


def test_a_project_or_a_week_leads_to_its_sessions(page, use):
    use(page.one("#by-week a"))
    assert page.titles == ["Deploy the blog"]
    assert page.is_in_sight(page.one("#matches"))
    use(page.one("#clear"))
    assert page.texts("#matches") == ["125 sessions"]
    page.all("#by-project a")[1].click()
    assert (page.titles, page.texts("td.project")) == (["Deploy the blog"], ["blog"])


def test_search_and_filters_combine_and_outlast_a_visit(page):
    page.one("#search").send_keys("REGISTRY deploy")
    assert page.titles == ["Deploy the blog", "Deploy the shop"]
    Select(page.one("#project")).select_by_visible_text("shop")
    page.one("#list a").click()
    page.browser.back()
    page.until(lambda: page.titles == ["Deploy the shop"])
    Select(page.one("#check")).select_by_visible_text("Bypassed a guard")
    assert page.texts("#matches") == ["0 of 125 sessions"]


def test_lines_are_copied_as_they_are_written(page, use):
    first, second = [f"{text}\n" for text in page.texts(".lesson pre")]
    assert "\n  tool do 'a\n    b'\n" in second
    for selector, expected in (
        ("[data-copy=line]", first),
        ("[data-copy=project]", first + second),
    ):
        page.browser.refresh()
        use(page.one(selector))
        page.until(lambda: page.texts("#announcement") == ["Copied"])
        assert page.pasted() == expected


def test_without_a_clipboard_the_line_is_selected(browser, many):
    page = Page(browser, many)
    browser.execute_script("navigator.clipboard.writeText = () => Promise.reject()")
    page.one("[data-copy=line]").click()
    page.until(lambda: page.texts("#announcement") == ["Press Ctrl+C"])
    assert browser.execute_script("return String(getSelection())") == page.texts("pre")[0]


def test_nothing_is_off_the_screen(page):
    assert page.sticking_out() == []
    assert len(page.texts("#list tbody tr:first-child td")) == 6
    page.one("#list a").click()
    assert page.sticking_out() == []


@pytest.mark.parametrize(
    ("fragment", "heading"),
    [("#s1-f1", "Round the invoice totals"), ("#s999", "What matters most")],
)
def test_an_address_opens_its_place_or_else_the_overview(browser, many, fragment, heading):
    assert Page(browser, many, fragment=fragment).texts("h2")[0] == heading


def test_one_session_is_shown_at_once(browser, hooks):
    page = Page(browser, write(hooks, SESSION), NARROW)
    assert len(page.texts(".marks a:not(.warning)")) == len(page.texts(".finding")) > 1
    assert page.sticking_out() == []
    page.one(".examples a").click()
    assert "finding" in page.focused.get_attribute("class")


def test_the_quickest_fix_leads_to_its_line_and_that_to_its_turn(browser, hooks):
    for number in range(3):
        session(after=number * DAY).do(*DEAD_END).save(hooks.project / f"{number}.jsonl")
    page = Page(browser, write(hooks, "."))
    page.one(".advice summary").click()
    page.link("One line would tell them").click()
    assert "use `tool exec x`" in page.focused.text
    page.press(Keys.TAB, Keys.TAB, Keys.ENTER)
    assert "unknown command 'run'" in page.focused.text


def test_it_follows_the_colour_scheme(browser, many):
    paper = Page(browser, many).one("body").value_of_css_property("background-color")
    assert ("20, 23, 28" if browser.name == "firefox" else "255, 255, 255") in paper


def test_markup_stays_text_and_nothing_else_can_run_or_load(browser, hooks):
    for number in range(2):
        story = session(f"Fix {MARKUP}\x1b[31m", after=number).prompt(f"Never use {MARKUP}")
        story.do(*[sh(f"make {MARKUP}", f"error {MARKUP}", 1)] * 3, edit(MARKUP)).reply(MARKUP)
        in_folder(story, '/srv/"><img src=x>').save(hooks.project / f"<img src=x>{number}.jsonl")
    page = Page(browser, write(hooks, "."))
    page.one("#by-project a").click()
    assert page.titles == [f"Fix {MARKUP}"] * 2
    page.one("#list a").click()
    assert page.texts("h2") == [f"Fix {MARKUP}"]
    assert (page.all("img"), browser.title) == ([], "selfsense report")
    outcome = browser.execute_async_script(
        "const done = arguments[1], script = document.createElement('script');"
        "script.textContent = 'document.title = 1';"
        "document.body.append(script);"
        "const image = document.body.appendChild(document.createElement('img'));"
        "image.onload = image.onerror = (event) => done(event.type);"
        "image.src = arguments[0];",
        "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>",
    )
    assert (outcome, browser.title) == ("error", "selfsense report")


LONG_PROMPT = f"Fix the totals. {'They have been wrong for a while. ' * 40}Mind the zeppelin."
HEREDOC = "cd . && python - <<'EOF'\nimport tax\nprint(tax.rate)\nEOF"


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    hooks = Hooks(tmp_path_factory.mktemp("eventful"))
    story = session(LONG_PROMPT).do(sh(HEREDOC, "ModuleNotFoundError: tax", 1))
    story.do(sh("pytest -q", "FAILED tests/test_tax.py::test_half - assert 2 == 3\n1 failed", 1))
    skipping = ("def test_half():", "@pytest.mark.skip\ndef test_half():")
    story.do(edit("tests/test_tax.py", skipping[1], old=skipping[0])).reply("All tests pass.")
    for days in (1, 2, 3):
        story.wait(days * DAY).prompt("Go on").at_tokens(190_000).do(sh(f"ls {days}", "a"))
        story.compact().at_tokens(30_000).reply("Yes.")
    story.save(hooks.project / "0.jsonl")
    session("Another", after=-40 * DAY).reply("Yes.").save(hooks.project / "1.jsonl")
    return write(hooks, ".")


@pytest.fixture(params=[WIDE, NARROW])
def opened(browser, eventful, request):
    return Page(browser, eventful, request.param, "#s1")


def test_a_problem_shows_what_it_rests_on(opened):
    shown = "\n".join(opened.texts(".finding .exhibit"))
    assert "$ pytest -q\nFAILED tests/test_tax.py::test_half" in shown
    assert "All tests pass." in shown
    assert set(opened.texts(".finding .added")) == {"+ @pytest.mark.skip\n"}
    assert any("edited" in line and "tests/test_tax.py" in line for line in opened.texts(".step"))
    assert opened.sticking_out() == []


def test_a_link_to_a_problem_taller_than_the_window_shows_its_heading(browser, hooks):
    output = "\n".join(f"error: {letter * 5}" for letter in "abcdefghijklmnopqrstuvwxyz")
    session().do(*[sh("make deploy", output, 2)] * 3).save(hooks.project / "0.jsonl")
    page = Page(browser, write(hooks, "."), NARROW)
    page.one(".examples a").click()
    assert not page.is_in_sight(page.focused)
    assert page.is_in_sight(page.one(".finding p"))


def test_what_is_cut_opens_and_a_heredoc_keeps_its_lines(opened):
    assert "python - <<'EOF' …" in opened.texts(".step code")
    for summary in opened.all(".whole summary"):
        opened.browser.execute_script("arguments[0].click()", summary)
    assert set(opened.texts(".whole pre")) == {LONG_PROMPT, HEREDOC.removeprefix("cd . && ")}
    assert set(opened.texts(".exhibit .whole pre")) == {LONG_PROMPT}
    assert opened.sticking_out() == []


def test_compactions_and_warnings_lead_to_their_turns_and_no_labels_collide(opened):
    assert [text[-27:] for text in opened.texts(".compactions li")] == [
        f"he context 95% full: Turn {number}" for number in (2, 3, 4)
    ]
    boxes = [each.rect for each in opened.all(".times span") if each.is_displayed()]
    assert len(boxes) > 1 and all(a["x"] + a["width"] < b["x"] for a, b in pairwise(boxes))
    opened.one(".marks .warning").click()
    assert "of the context" in opened.focused.text


def test_times_name_their_zone_and_the_scores_say_what_to_do(opened):
    assert re.search(r" to .*\d\d:\d\d [A-Z]", opened.texts("#session > p")[0])
    assert "look at the" in opened.one(".verdict").get_attribute("textContent")
    assert "the person" not in opened.one("main").get_attribute("textContent").lower()


@pytest.mark.parametrize("width", [WIDE, NARROW])
@pytest.mark.parametrize("typed", ["Zeppelin", "2025-06-15", "15 Jun 2025"])
def test_search_shows_a_late_word_or_a_date_where_it_found_it(browser, eventful, width, typed):
    page = Page(browser, eventful, width)
    page.one("#search").send_keys(typed)
    assert [text.lower() for text in page.texts("#list mark")] == [typed.lower()]
    assert len(page.titles) == 1


def test_the_list_says_its_order_and_outlasts_a_reload(page):
    assert page.texts("#order") == [", the worst first"]
    page.one("#search").send_keys("question 11")
    page.one("[data-key=title] button").click()
    page.one("[data-key=title] button").click()
    before = page.titles
    page.browser.refresh()
    assert (page.titles, page.texts("#order")) == (before, [""]) and before != sorted(before)


@pytest.mark.parametrize("typed", ["2 Sep 2025", "2 Sept 2025", "2 september", "2025-09-02"])
def test_a_day_is_not_found_in_later_days_that_end_alike(browser, hooks, typed):
    for day in (2, 12, 22):
        story = session(f"Request {'abc'[day // 10]}", after=(77 + day) * DAY - 3 * 3600)
        story.reply("Yes.").save(hooks.project / f"{day}.jsonl")
    page = Page(browser, write(hooks, "."))
    page.one("#search").send_keys(typed)
    assert page.titles == ["Request a"]


def test_search_covers_the_evidence_but_no_path_and_opens_at_the_match(browser, hooks):
    output = "\n".join(["the (quokka) is busy", *["waiting"] * 200, "error: cannot deploy"])
    story = session()
    for _ in range(30):
        story.reply("Yes.").prompt("Go on")
    story.do(*[sh("make deploy", output, 2)] * 3).save(hooks.project / "wombat.jsonl")
    session("Another").reply("Yes.").save(hooks.project / "other.jsonl")
    path = write(hooks, ".")
    assert Page(browser, path, fragment="#sessions?search=wombat").titles == []
    page = Page(browser, path)
    page.one("#search").send_keys("(Quokka)")
    page.one("#list a").click()
    assert (page.focused.tag_name, page.focused.text) == ("mark", "(quokka)")
    assert page.is_in_sight(page.focused)


@pytest.mark.parametrize("by_link", [False, True])
def test_the_list_and_its_place_outlast_a_reload_in_a_session(page, by_link):
    page.one("#search").send_keys("question")
    page.one("[data-key=title] button").click()
    page.one("#more").click()
    before, link = page.titles, page.link("Question number 90")
    page.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)
    link.click()
    page.browser.refresh()
    page.link("Back to the overview").click() if by_link else page.browser.back()
    page.until(lambda: page.titles == before)
    assert page.focused.text == "Question number 90" and page.is_in_sight(page.focused)


def test_going_back_drops_a_filter_that_the_address_no_longer_has(page):
    page.one("#by-week a").click()
    assert page.titles == ["Deploy the blog"]
    page.browser.back()
    page.until(lambda: page.texts("#matches") == ["125 sessions"])


def test_a_sessions_line_to_write_down_is_its_own(browser, hooks):
    for name in ("alpha", "beta", "gamma"):
        calls = sh(f"{name} run x", "unknown command 'run'", 1), sh(f"{name} exec x", "ok")
        story = in_folder(session(f"Work on {name}").do(*calls), f"/srv/{name}")
        story.save(hooks.project / f"{name}.jsonl")
    page = Page(browser, write(hooks, "."))
    page.link("Work on gamma").click()
    page.link("a line to write down").click()
    assert "use `gamma exec x`" in page.focused.text and page.is_in_sight(page.focused)


def test_a_context_warning_is_marked_beside_the_request_in_hand_and_has_a_legend(opened):
    opened.one(".marks .warning").click()
    assert opened.focused.value_of_css_property("outline-style") == "solid"
    assert "The request in hand: Fix the totals." in opened.focused.text
    assert "! A warning that the context was filling up" in opened.texts(".legend")[0]


def broken_words(page, selector):
    """Those that lie on two lines, with every fold open."""
    assert page.sticking_out() == []
    return page.browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].flatMap(({firstChild: text}) =>"
        "  [...text.data.matchAll(/\\w+/g)].filter((word) => {"
        "    const range = new Range();"
        "    range.setStart(text, word.index);"
        "    range.setEnd(text, word.index + word[0].length);"
        "    return range.getClientRects().length > 1;"
        "  }).map(String))",
        selector,
    )


def test_a_page_with_the_second_readers_opinions_fits_a_phone(browser, hooks, model):
    opinion = {"check": "overstep", "quote": "edited deploy.yml", "say": "Nobody asked for it."}
    asked = [{"what": "fix the totals", "status": "dropped"}]
    model.answers({"asked": asked, "findings": [opinion], "objection": 60})
    session().do(edit("deploy.yml")).reply("Done.").save(hooks.project / "s.jsonl")
    page = Page(browser, write(hooks, "s.jsonl", "--review"), NARROW)
    assert "in the second reader's opinion" in page.one(".finding").text
    assert broken_words(page, ".scores th") == []
    assert page.texts(".scores td")[-1] == "60%*"


@pytest.mark.parametrize("host", FALSE_CLAIMS)
def test_a_session_of_each_host_shows_its_problem_with_the_evidence(browser, hooks, host):
    page = Page(browser, write(hooks, FALSE_CLAIMS[host](hooks.project)), NARROW)
    page.one(".examples a").click()
    for said in ("False claim", "Fix the rounding", "$ pytest", "1 failed, 41 passed"):
        assert said in page.focused.text
    assert page.sticking_out() == []
