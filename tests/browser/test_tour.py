import re

from playwright.sync_api import expect

from tests.browser.conftest import settle

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
SPILLING = """selector => [...document.querySelectorAll(selector)]
    .filter(each => each.scrollWidth > each.clientWidth + 2).map(each => each.textContent)"""


def at_chapter(page, title):
    expect(page.get_by_role("heading", name=title, exact=True, level=2)).to_be_in_viewport()
    settle(page)


def test_back_and_forward_go_by_chapter_and_each_starts_at_its_top(visit):
    page = visit("learn?chapter=3")
    page.locator(".st-key-tour-option-2 button").click()
    expect(page).to_have_url(re.compile("answer=2"))
    mark = page.evaluate("history.state.labVisit")
    page.get_by_role("button", name="Next chapter:").click()
    at_chapter(page, "Cutting new text")
    page.get_by_role("button", name="Next chapter", exact=True).click()
    at_chapter(page, "Ids and decoding")

    page.go_back()
    at_chapter(page, "Cutting new text")
    page.get_by_text("What to remember").scroll_into_view_if_needed()
    page.go_back()
    at_chapter(page, "Ties")
    expect(page.locator(".verdict")).to_contain_text("Right")
    page.go_forward()
    at_chapter(page, "Cutting new text")
    page.go_forward()
    at_chapter(page, "Ids and decoding")
    expect(page).to_have_url(re.compile(r"learn\?chapter=5$"))
    assert mark and page.evaluate("history.state.labVisit") == mark


def test_back_from_a_chapter_with_a_player_returns_to_the_first(visit):
    page = visit("learn")
    page.get_by_role("button", name="Next chapter:").click()
    at_chapter(page, "Count, then merge")
    page.get_by_role("button", name="Next chapter:").click()
    at_chapter(page, "Ties")
    page.go_back()
    at_chapter(page, "Count, then merge")
    page.go_back()
    at_chapter(page, "Why not words, or characters?")


def test_a_picture_steps_and_keeps_its_place_through_an_answer(visit):
    page = visit("learn?chapter=5", **PHONE)
    slides = page.locator(".slides").first
    for _ in range(2):
        slides.get_by_role("button", name="Next step").tap()
    expect(slides.locator(".shown .subject")).to_have_text("1, 8, 6")
    page.get_by_role("button", name="pugs").tap()
    expect(page.locator(".verdict")).to_contain_text("5, 8, 6")
    slides.get_by_role("button", name="Show again").tap()
    expect(slides.locator(".shown .subject")).to_have_text("bugs")


def test_no_picture_or_formula_is_cut_off_on_a_phone(visit):
    page = visit("learn?chapter=4", **PHONE)
    assert page.evaluate(SPILLING, ".figure, .merges > *") == []
    page.get_by_role("tab", name="Formulas").tap()
    expect(page.locator(".katex-display").first).to_be_visible()
    assert page.evaluate(SPILLING, ".katex-display") == []
