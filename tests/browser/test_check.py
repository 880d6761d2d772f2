from playwright.sync_api import expect

from tests.browser.conftest import at_step, close_panel, open_panel, press, settle, upload


def test_the_example_opens_at_its_first_difference(visit):
    page = visit("check")
    expect(page.locator(".diagnosis h2")).to_contain_text("another tie rule")
    expect(page.locator(".sentence")).to_contain_text("so this is the tie rule")
    expect(page.locator(".ranking")).to_contain_text("◆ yours")
    expect(page.locator(".ranking")).to_contain_text("★ wins")
    expect(page.locator(".chip.yours").first).to_be_visible()
    press(page, "ArrowLeft")
    expect(page.locator(".sentence")).to_contain_text("You took it too")

    page.get_by_role("button", name="Show a slip").click()
    page.get_by_role("menuitem", name="Word counts ignored").click()
    expect(page.locator(".diagnosis h2")).to_contain_text("word counts ignored")
    expect(page.locator(".sentence")).to_contain_text("you took")


def test_own_merges_are_typed_kept_and_uploaded(visit):
    page = visit("check?corpus=sennrich")
    box = page.locator(".text-box textarea")
    box.fill("e s\nes t\n<b>x")
    expect(page.get_by_role("alert")).to_contain_text("line 3: '<b>x' is not two tokens")
    box.fill("e s\nes t\nl o\nlo w")
    expect(page.locator(".diagnosis h2")).to_contain_text("merge 3. The cause: another word marker")
    at_step(page, 2)
    page.reload()
    settle(page)
    expect(box).to_have_value("e s\nes t\nl o\nlo w")

    open_panel(page, "Upload merges")
    upload(page, "mine.txt", "[('e', 's'), ('es', 't'), ('est', '</w>')]")
    expect(page.locator(".diagnosis")).to_contain_text("All 3 of your merges agree")
    close_panel(page)
    at_step(page, 3)
