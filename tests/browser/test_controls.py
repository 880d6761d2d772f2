"""A control shows the value that the page uses, and only the visitor changes it."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import (
    at_step,
    choose_corpus,
    close_panel,
    next_paint,
    open_panel,
    press,
    settle,
    upload,
)

SPELLING = "Show tokens as tokenizer files write them (Ġ for a space)"
# What each of Streamlit's controls in an element shows, by its label.
SHOWN = """element => [...element.querySelectorAll("input, textarea, [role=radio]")]
  .filter(each => each.closest("[data-testid=stElementContainer]") && each.type !== "file")
  .filter(each => !each.closest(".lab, .player"))
  .map(each => [
    each.ariaLabel ?? each.textContent,
    each.type === "checkbox" ? each.checked : each.ariaChecked ?? each.value,
  ])"""
# Keeps `isAsked` true from a request for a run until that run ends. A quick run may never show in
# the page's own state, so this reads Streamlit's messages, by the tags of their protobuf fields.
RUNS = """{
  const [RERUN_SCRIPT, SCRIPT_FINISHED, SUCCESSFULLY] = [0x5a, 0x30, 0];
  window.WebSocket = class extends WebSocket {
    constructor(...all) {
      super(...all);
      this.addEventListener("message", ({ data }) => {
        const [tag, status] = new Uint8Array(data).slice(-2);
        if (tag === SCRIPT_FINISHED && status === SUCCESSFULLY) window.isAsked = false;
      });
    }
    send(data) {
      if (data[0] === RERUN_SCRIPT) window.isAsked = true;
      super.send(data);
    }
  };
}"""


def answered(page):
    next_paint(page)
    page.wait_for_function("window.isAsked === false")
    next_paint(page)


def address(page):
    return {name: value for name, value in parse_qsl(urlsplit(page.url).query) if name != "tab"}


def figures(page):
    """The page's sentences and pictures outside its tabs."""
    # The player's curves are drawn only when they scroll into view, so take just its sentence.
    left_out = "[data-testid=stTabs] *, [role=dialog] *, .player, :has(.player)"
    return page.locator(f":is(.lab, .say):not({left_out})").all_text_contents()


def look_at_controls(page):
    """Opens and closes each popover. Returns what every control on the page shows."""
    main = page.get_by_test_id("stMain")
    shown = main.evaluate(SHOWN)
    for button in main.get_by_test_id("stPopoverButton").locator("visible=true").all():
        button.click()
        answered(page)
        shown += page.get_by_test_id("stPopoverBody").evaluate(SHOWN)
        press(page, "Escape")
        answered(page)
    return shown


@pytest.mark.parametrize(
    ("path", "corpus", "label", "value"),
    [
        ("?merges=7", "hug", "How words are marked", "None"),
        ("wordpiece?score=likelihood", "hug", "Gain in likelihood", "true"),
        ("unigram?em=plain", "hug", "By plain counts", "true"),
        ("tokenize?spelling=1", "hug", SPELLING, True),
        ("compare?usual=0", "story", "WordPiece scores pairs by", "Pair count alone"),
        ("vocabulary?tab=cost", "hug", "How words are marked", "None"),
        ("experiments?tab=languages", "hug", "How words are marked", "None"),
        ("models?model=", "story", "Start from (the alphabet)", "Bytes"),
        ("learn?chapter=2", None, None, None),
        ("practice?seed=42", None, "Seed", "42"),
        ("check?slip=ties", "hug", "How words are marked", "None"),
    ],
)
def test_looking_around_changes_nothing(visit, path, corpus, label, value):
    """A control that shows another value reports it at the next click, and changes the address."""
    page = visit(f"{path}&corpus=sennrich", RUNS)
    if corpus:
        choose_corpus(page, corpus)
    answered(page)
    settle(page)
    before = address(page), figures(page)
    shown = dict(look_at_controls(page))
    assert shown.get(label) == value
    tabs = page.get_by_role("tab").all()
    for tab in sorted(tabs, key=lambda tab: tab.get_attribute("aria-selected") == "true"):
        tab.click()  # the one that was open comes last
        answered(page)
    settle(page)
    assert address(page) == before[0]
    assert figures(page) == before[1]


LATE_FRAMES = """{
  const usual = fetch, late = (answer) => new Promise(go => setTimeout(go, 700, answer));
  window.fetch = (url, ...rest) => usual(url, ...rest).then(/reel/.test(url) ? late : null);
}"""


def test_the_last_runs_sentence_never_passes_for_the_new_runs(visit):
    page = visit("vocabulary?corpus=sennrich", RUNS + LATE_FRAMES)
    old = page.locator(".say").text_content()
    choose_corpus(page, "slp3")
    answered(page)
    settle(page)
    assert page.locator(".say").text_content() != old


def test_the_score_in_a_popover_follows_the_corpus(visit):
    page = visit("compare?corpus=hug", RUNS)
    score = page.get_by_role("combobox", name="WordPiece scores pairs by")
    for corpus, label in (
        ("story", "Pair count alone"),
        ("hug", "Pair count ÷ counts of its parts"),
        ("story", "Pair count alone"),
    ):
        choose_corpus(page, corpus)
        answered(page)
        open_panel(page, "More options")
        expect(score).to_have_value(label, timeout=5_000)
        close_panel(page)
    page.get_by_role("tab", name="Vocabularies").click()
    expect(page).to_have_url(re.compile("tab="))
    assert "score=" not in page.url


def test_the_size_slider_keeps_its_value_when_its_range_changes(visit):
    page = visit("compare?corpus=story&size=300", RUNS)
    slider = page.get_by_role("slider", name="Vocabulary size")
    lowest = slider.get_attribute("min")
    open_panel(page, "More options")
    page.get_by_text("its usual split and alphabet").click()
    expect(slider).not_to_have_attribute("min", lowest)
    answered(page)
    assert slider.input_value() == page.get_by_label("Or type a size").input_value() == "300"


# The table of counts.


def type_first_word(page, word):
    open_panel(page, "Own corpus", "Table of counts")
    answered(page)
    grid = page.locator(".dvn-scroller")
    grid.click(position={"x": 120, "y": 52})
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_attribute("aria-selected", "true")
    press(page, "Enter")
    page.locator(".gdg-input").fill(word)


def first_word(page):
    return page.get_by_test_id("glide-cell-1-0")


@pytest.mark.parametrize("keys", [[], ["Enter"]])
def test_a_quick_click_outside_keeps_the_cell_that_was_being_edited(visit, keys):
    page = visit("", RUNS)
    type_first_word(page, "zebra")
    for key in keys:
        press(page, key)
    page.mouse.click(20, 400)
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
    answered(page)
    open_panel(page, "Own corpus", "Table of counts")
    expect(first_word(page)).to_have_text("zebra", timeout=10_000)


def test_an_upload_leaves_a_typed_table_until_the_visitor_replaces_it(visit):
    page = visit("", RUNS)
    type_first_word(page, "zebra")
    page.get_by_role("button", name="Use this table").click()
    expect(page.locator(".player")).to_contain_text("zebra")
    page.get_by_role("tab", name="Upload").click()
    upload(page, "other.txt", "some other text")
    expect(page.locator(".about")).to_contain_text("other.txt")
    page.get_by_role("tab", name="Table of counts").click()
    expect(page.get_by_text("These are your earlier edits.")).to_be_visible(timeout=10_000)
    expect(first_word(page)).to_have_text("zebra")
    page.get_by_role("button", name="Start from the current corpus").click()
    expect(first_word(page)).to_have_text("some")


# Tie choices.


def choose_winner(page, pair):
    page.get_by_label("What if another had won?").select_option(label=pair)
    answered(page)


def test_choosing_again_at_an_earlier_tie_offers_the_later_choices_back(visit):
    page = visit("?corpus=sennrich", RUNS)
    choose_winner(page, "s + t")
    expect(page.locator(".say")).to_contain_text("because you chose it")
    press(page, "ArrowRight")
    at_step(page, 1)
    page.get_by_label("What if another had won?").select_option(index=1)
    expect(page.get_by_role("button", name="Undo your 2 tie choices")).to_be_visible()
    settle(page)
    press(page, "Home")
    at_step(page, 0)
    choose_winner(page, "t + </w>")
    expect(page.locator(".st-key-undo")).to_contain_text("your later tie choice.", timeout=10_000)
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_role("button", name="Undo your 2 tie choices")).to_be_visible()


def test_a_choice_belongs_to_the_run_that_offered_it(visit):
    """Until the new run arrives, the player still shows the old one, and its choices."""
    page = visit("?corpus=sennrich&step=1", RUNS)
    old_menu = page.locator(".what-if").evaluate("menu => menu.outerHTML")
    press(page, "Home")
    at_step(page, 0)
    choose_winner(page, "s + t")
    expect(page.locator(".say")).to_contain_text("because you chose it")
    page.locator(".what-if").evaluate("(menu, html) => { menu.outerHTML = html }", old_menu)
    choose_winner(page, "t + </w>")
    expect(page).to_have_url(re.compile(r"picks=1(:|%3A)[0-9]+-[0-9]+(&|$)"), timeout=10_000)
    expect(page.locator(".st-key-undo")).to_contain_text("tie choice")


def test_choosing_the_original_winner_is_no_choice(visit):
    page = visit("?corpus=sennrich", RUNS)
    choose_winner(page, "s + t")
    expect(page).to_have_url(re.compile("picks="))
    choose_winner(page, "e + s")
    expect(page).not_to_have_url(re.compile("picks="), timeout=10_000)
    expect(page.get_by_role("button", name="Undo your")).to_have_count(0)


# A slow connection: while `held` is a list, the server's messages wait in it.
SLOW = """window.WebSocket = class extends WebSocket {
  constructor(...all) {
    super(...all);
    this.addEventListener("message", (event) => {
      window.held?.push(() => this.dispatchEvent(new MessageEvent("message", event)));
      if (window.held) event.stopImmediatePropagation();
    });
  }
};"""


def click_before_any_answer_arrives(page, *controls):
    answered(page)
    page.evaluate("window.held = []")
    for control in controls:
        control.click()
        answered(page)
    page.evaluate("() => { const all = held; held = null; all.forEach(deliver => deliver()) }")
    next_paint(page)
    settle(page)


def test_the_last_of_quick_clicks_on_tabs_wins(visit):
    page = visit("experiments?corpus=story", RUNS + SLOW)
    tabs = [page.get_by_role("tab", name=name) for name in ("Traps for a model", "Odd cuts")]
    click_before_any_answer_arrives(page, *tabs)
    expect(page.locator(".finding:visible")).to_contain_text("four-digit", timeout=10_000)
    expect(page).to_have_url(re.compile("tab=numbers"))


def test_arrow_keys_go_on_through_tabs_whose_run_arrives_slowly(visit):
    page = visit("experiments?corpus=story", RUNS + SLOW)
    tabs = page.get_by_role("tab")
    tabs.first.focus()
    answered(page)
    page.evaluate("window.held = []")
    press(page, "ArrowRight")
    answered(page)
    page.evaluate("() => { window.late = held; held = null }")
    was_disabled = False
    while page.evaluate("late.shift()?.(), late.length"):
        next_paint(page)
        was_disabled |= tabs.nth(1).is_disabled()
    settle(page)
    assert was_disabled, "Streamlit no longer disables tabs, so keepFocusOnTab can go."
    expect(tabs.nth(1)).to_be_focused(timeout=10_000)
    press(page, "ArrowRight")
    expect(tabs.nth(2)).to_have_attribute("aria-selected", "true")


def test_the_last_of_quick_clicks_on_a_fold_out_wins(visit):
    page = visit("extend?model=own&merges=200", RUNS + SLOW)
    title = page.get_by_text("Why not just add tokens?")
    click_before_any_answer_arrives(page, title, title)
    expect(page).to_have_url(re.compile("naive=0"), timeout=10_000)
    expect(page.get_by_text("Add nothing")).to_be_hidden()


def test_a_slider_with_a_new_range_has_a_new_key(visit):
    """Under one key, Streamlit may report the value of the old slider for a move of the new."""
    page = visit("compare?corpus=speeches-100k", RUNS)
    slider = page.get_by_test_id("stElementContainer").filter(has=page.get_by_test_id("stSlider"))
    key, labels = slider.get_attribute("class"), slider.text_content()
    expect(page.get_by_role("slider", name="Vocabulary size")).to_have_value("2000")
    choose_corpus(page, "speeches-1m")
    expect(slider).not_to_have_text(labels)
    expect(page.get_by_role("slider", name="Vocabulary size")).to_have_value("2000")
    assert slider.get_attribute("class") != key


SLOW_PLAYER = """{
  window.held = new Promise(go => { window.release = go; });
  window.Blob = class extends Blob {
    constructor(parts = [], options) {
      const isPlayer = String(parts[0]).includes("followTimeline");
      super(isPlayer ? ["window.isHeld = true; await held;", ...parts] : parts, options);
    }
  };
}"""


def test_a_run_that_comes_while_the_players_script_loads_leaves_the_player(visit):
    page = visit("tokenize?corpus=sennrich", RUNS + SLOW_PLAYER)
    page.get_by_test_id("stHeader").get_by_text("Step through").locator("visible=true").click()
    page.get_by_role("menuitem", name="BPE", exact=True).click()
    page.wait_for_function("window.isHeld")
    choose_corpus(page, "hug")
    answered(page)
    page.evaluate("release()")
    expect(page.locator(".player .say")).to_contain_text("occurs 20 times", timeout=15_000)
