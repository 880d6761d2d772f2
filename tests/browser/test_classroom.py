"""In front of a class: Present for any page, answers that wait, and things that stay in view."""

import re

import pytest
from playwright.sync_api import expect

from bpe_ui import HOME
from tests.browser.conftest import open_panel, press, settle, upload

LESSONS = (HOME / "docs/teaching.md").read_text(encoding="utf-8")
PHONE = {"width": 390, "height": 700}
# What each kind of link is about. The first pattern that fits decides.
SUBJECTS = {
    r"^\?.*guess=1": ".guesses",
    "guess=1": "button:has-text('Show the answer')",
    "tab=why": "[data-picture='The word, merge by merge']",
    "tab=duplicates": "[data-picture='The merge tree'] .chip",
    "tab=numbers": ".js-plotly-plot",
    "tab=space": "[data-picture]",
    "as=chat": ".chats .card",
    "^models": ".aligned",
    "^tokenize": "[data-picture='Your text, cut']",
    "^practice": "table.given",
    "tab=history": ".st-key-reference tbody tr",
    "^learn": ".passage",
    "^write": ".editor .sheet",
    "": ".player .say",
}


@pytest.mark.parametrize("link", re.findall(r"localhost:8501/([^)]*)\)", LESSONS))
def test_a_lessons_link_opens_with_its_subject_in_view(visit, link):
    page = visit(link)
    subject = next(each for pattern, each in SUBJECTS.items() if re.search(pattern, link))
    expect(page.locator(subject).first).to_be_in_viewport(ratio=0.98, timeout=15_000)


@pytest.mark.parametrize(
    ("link", "answer"),
    [
        ("models?as=chat", "is sent 36"),
        ("models?tab=formats", "CSV has the fewest"),
        ("experiments?corpus=story", "the tokens of English"),
    ],
)
def test_an_answer_waits_for_the_guess(visit, link, answer):
    page = visit(f"{link}&guess=1")
    expect(page.get_by_text(answer)).to_have_count(0)
    page.get_by_role("button", name="Show the answer").click()
    expect(page.get_by_text(answer)).to_be_visible()


@pytest.mark.parametrize(
    ("link", "picture"),
    [
        ("compare", ".aligned"),
        ("models?text=unhappy", ".aligned"),
        ("models?as=chat", ".chats .chips"),
        ("tokenize", ".chips.large"),
        ("experiments?tab=numbers", ".js-plotly-plot"),
        ("practice", "table.given"),
    ],
)
def test_p_fills_the_screen_with_the_main_picture_and_escape_leaves(visit, link, picture):
    page = visit(link)
    picture = page.locator(picture).first
    expect(picture).to_be_visible()
    height = picture.bounding_box()["height"]
    press(page, "p")
    expect(page).to_have_url(re.compile("present=1"))
    settle(page)
    assert page.locator(".st-key-stage").bounding_box() == {"x": 0, "y": 0} | page.viewport_size
    expect(picture).to_be_in_viewport(ratio=0.98, timeout=5_000)
    assert picture.bounding_box()["height"] > 1.15 * height
    press(page, "Escape")
    expect(page).not_to_have_url(re.compile("present=1"))
    expect(page.get_by_role("button", name="Share & save")).to_be_in_viewport()


def test_a_link_that_the_player_made_still_presents_the_player(visit):
    expect(visit("models?present=1&step=5").locator(".player.presenting")).to_be_visible()


def test_wordpieces_sentence_fits_after_a_guess(visit):
    page = visit("wordpiece?corpus=hug&guess=1&present=1")
    page.locator(".guesses button").first.click()
    expect(page.locator(".say .sentence")).to_be_visible()
    assert page.locator(".say").evaluate("say => say.scrollHeight <= say.clientHeight")


def test_a_chats_last_line_is_shown(visit):
    chat = '[["user","a"],["assistant","b"],["user","c"],["assistant","d"],["user","e"]]'
    chips = visit(f"models?as=chat&chat={chat}").locator(".chats .chips")
    assert chips.evaluate("all => all.clientHeight > 304 && all.scrollHeight <= all.clientHeight")


def test_a_refused_setup_file_says_so_in_view(visit):
    page = visit()
    open_panel(page, "Share")
    upload(page, "setup.json", "[]")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.98, timeout=10_000)


def test_on_a_phone_the_way_on_and_the_open_tab_are_in_view(visit):
    page = visit("practice?kind=merge&level=3", viewport=PHONE)
    page.locator("[class*=st-key-answer-] input").fill("x y")
    press(page, "Enter")
    expect(page.locator(".working")).to_be_visible()
    expect(page.get_by_role("button", name="Next exercise")).to_be_in_viewport(timeout=5_000)
    for link in "experiments?tab=compression", "tokenize?corpus=hug&tab=export":
        tab = visit(link, viewport=PHONE).get_by_role("tab", selected=True)
        expect(tab).to_be_in_viewport(ratio=0.9, timeout=5_000)


def test_model_tags_can_be_read_in_the_dark(visit):
    page = visit("models", color_scheme="dark")
    tag = page.get_by_test_id("stMultiSelect").locator("[data-tag]").first

    def luminance(name):
        colour = tag.evaluate("(tag, name) => getComputedStyle(tag)[name]", name)
        shares = [((int(each) / 255 + 0.055) / 1.055) ** 2.4 for each in re.findall(r"\d+", colour)]
        return 0.2126 * shares[0] + 0.7152 * shares[1] + 0.0722 * shares[2] + 0.05

    assert luminance("color") / luminance("backgroundColor") >= 4.5
