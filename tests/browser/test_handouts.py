from playwright.sync_api import expect

from tests.browser.conftest import download, open_panel


def text_of(file):
    return file.path().read_text(encoding="utf-8-sig")


def test_the_steps_download_in_three_formats(visit):
    page = visit("?corpus=sennrich")
    open_panel(page, "Share", "Save")
    menu = page.get_by_test_id("stPopoverBody")
    for name, row in (
        ("CSV", '1,"e + s",9,"s + t, t + </w>"'),
        ("Markdown", r"| 1 | e + s | 9 | s + t, t + \</w\> |"),
        ("LaTeX", "1 & e + s & 9 & "),
    ):
        with page.expect_download() as started:
            menu.get_by_role("button", name=name).click()
        assert row in text_of(started.value)


def test_homework_from_own_words_has_no_seed_and_its_link_gives_it_again(visit):
    page = visit("practice?seed=86420&kinds=count,segment")
    page.get_by_label("Your own words").fill("haus maus laus heraus hinaus aussen")
    open_panel(page, "Share", "Save")
    page.get_by_label("Questions", exact=True).fill("5")
    page.get_by_text("Leave the seed off the sheet").click()
    expect(page.get_by_text("keep it from the class")).to_be_visible()
    sheet, key = (download(page, name) for name in ("Worksheet", "Answer key"))
    assert "86420" not in text_of(sheet) + sheet.suggested_filename
    assert "seed 86420" in text_of(key)
    assert text_of(sheet).count('class="exercise"') == 5
    assert "a | u | s" in text_of(sheet)

    page.get_by_role("tab", name="Link").click()
    again = visit(page.get_by_role("textbox", name="Link").input_value())
    open_panel(again, "Share", "Save")
    assert text_of(download(again, "Worksheet")) == text_of(sheet)
