import re

from playwright.sync_api import expect

from tests.browser.conftest import at_step, press, upload


def test_the_model_writes_at_each_size_and_a_click_chooses_a_token(visit):
    page = visit("vocabulary?tab=better&step=0")
    written, box = page.locator(".written"), page.locator(".player textarea")
    expect(written.locator(".chip")).to_have_count(30)
    babble = written.inner_text()
    press(page, "End")
    at_step(page, 31)
    words = written.inner_text()
    assert len(words) > 2 * len(babble)
    page.get_by_role("button", name="Write again").click()
    expect(page).to_have_url(re.compile("seed=1"))
    expect(written).not_to_have_text(words)
    choice = page.locator(".likeliest button").first
    more = choice.get_attribute("data-append")
    choice.click()
    expect(box).to_have_value(f"We must{more}")


def test_each_uploaded_text_gets_a_curve(visit):
    page = visit("vocabulary?held=uploads&corpus=story")
    upload(page, "<b>mine.txt", "The cat sat on the mat. " * 9)
    expect(page.locator(".legendtext")).to_have_text(["<b>mine.txt"])
