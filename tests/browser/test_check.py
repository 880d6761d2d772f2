from playwright.sync_api import expect

from bpe_core import train_bpe
from tests.browser.conftest import at_step, close_panel, open_panel, press, settle, upload


def test_the_example_opens_at_its_first_difference(visit):
    page = visit("check")
    expect(page.locator(".diagnosis h2")).to_contain_text("another tie rule")
    expect(page.locator(".sentence")).to_contain_text("Both occur")
    expect(page.locator(".ranking")).to_contain_text("◆ yours")
    expect(page.locator(".ranking")).to_contain_text("★ wins")
    expect(page.locator(".chip.yours").first).to_be_visible()
    press(page, "ArrowLeft")
    expect(page.locator(".sentence")).to_contain_text("You took it too")

    page.get_by_role("button", name="Show a mistake").click()
    page.get_by_role("menuitem", name="Word counts ignored", exact=True).click()
    expect(page.locator(".diagnosis h2")).to_contain_text("word counts ignored")
    expect(page.locator(".sentence")).to_contain_text("you took")


def test_own_merges_are_typed_kept_and_uploaded(visit):
    page = visit("check?corpus=sennrich&convention=sennrich")
    box = page.locator(".text-box textarea")
    box.fill("e s\nes t\n<b>x")
    expect(page.get_by_role("alert")).to_contain_text("line 3: '<b>x' is not two tokens")
    box.fill("e s\nes t\nl o\nlo w")
    headline = "merge 3. A possible cause: another word marker"
    expect(page.locator(".diagnosis h2")).to_contain_text(headline)
    expect(page.locator(".text-box span")).to_have_text("Your merges, typed or printed by Python")
    at_step(page, 2)
    page.reload()
    settle(page)
    expect(box).to_have_value("e s\nes t\nl o\nlo w")

    open_panel(page, "Upload")
    upload(page, "mine.txt", "[('e', 's'), ('es', 't'), ('est', '</w>')]")
    expect(page.locator(".diagnosis")).to_contain_text("All 3 of your merges agree")
    close_panel(page)
    at_step(page, 3)


def test_the_trap_corpus_is_downloaded_and_checked_against(visit):
    page = visit("check")
    open_panel(page, "Trap corpus")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download traps.txt").click()
    text = download.value.path().read_bytes().decode()
    page.get_by_role("button", name="Check against it").click()
    expect(page.locator("input[aria-label='Target size'][value='500']")).to_be_visible()
    close_panel(page)
    run = train_bpe(text, vocab_size=500, convention="cs336", specials=["<|endoftext|>"])
    page.locator(".text-box textarea").fill(
        repr([(m.left_bytes, m.right_bytes) for m in run.merges])
    )
    expect(page.locator(".diagnosis")).to_contain_text("All 243 of your merges agree")
    expect(page.locator(".diagnosis h2")).to_have_text("✓ They agree")
