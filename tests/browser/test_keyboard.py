"""Panels and menus, with real key presses alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import at_step, press, settle

IN_PANEL = "document.activeElement.closest('[data-testid=stPopoverBody]') !== null"


@pytest.mark.parametrize("name", ["Settings", "Own corpus", "Share & save"])
def test_the_focus_goes_into_a_panel_stays_there_and_comes_back(visit, name):
    page = visit("?corpus=story")
    button = page.get_by_role("button", name=name)
    button.focus()
    press(page, "Enter")
    expect(page.get_by_test_id("stPopoverBody").get_by_role("button").first).to_be_visible()
    settle(page)
    for key in ["Tab"] * 25 + ["Shift+Tab"] * 25:
        press(page, key)
        assert page.evaluate(IN_PANEL)
    press(page, "Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
    settle(page)
    expect(button).to_be_focused(timeout=5_000)


def test_the_corpus_menu_waits_for_enter_and_keeps_the_focus(visit):
    page = visit("?corpus=sennrich")
    menu = page.get_by_role("combobox", name="Corpus")
    third = menu.locator("option").nth(2).get_attribute("value")
    menu.focus()
    press(page, "ArrowDown", 3)  # the first opens it
    assert "corpus=sennrich&" in page.url + "&"
    press(page, "Enter")
    expect(page).to_have_url(re.compile(f"corpus={third}"), timeout=10_000)
    settle(page)
    expect(menu).to_be_focused(timeout=5_000)
    press(page, "ArrowRight")
    at_step(page, 1)
    expect(menu).to_have_value(third)


def test_the_what_if_menu_waits_for_enter_and_keeps_the_focus(visit):
    page = visit("?corpus=sennrich")
    menu = page.get_by_label("What if another had won?")
    second = menu.locator("option").nth(2).text_content()
    menu.focus()
    press(page, "ArrowDown", 3)
    press(page, "Enter")
    expect(page.locator(".say")).to_contain_text(f"{second} occurs", timeout=10_000)
    settle(page)
    expect(menu).to_be_focused(timeout=5_000)
