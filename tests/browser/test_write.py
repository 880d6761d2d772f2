import pytest
from playwright.sync_api import expect

from bpe_ui.lab.steps import steps
from tests.browser.conftest import close_panel, download, open_panel, press, settle, upload

pytestmark = pytest.mark.usefixtures("compiled")


def editor(page):
    return page.get_by_label("Your code")


def test_from_the_first_step_to_gpt2s_ids(visit):
    page = visit("write")
    for name, step in steps().items():
        expect(editor(page)).to_have_value(step.starter)
        editor(page).fill(step.solution)
        editor(page).press("Control+Enter")
        expect(page.locator(".diagnosis.agreed")).to_be_visible(timeout=180_000)
        expect(page.get_by_role("button", name=f"✓ {step.title}")).to_be_visible()
        if name == "train":
            expect(page.locator(".player")).to_contain_text("of 15")
        if name == "gpt2":
            page.get_by_label("Your own text").fill("Hello world")
            expect(page.locator("table.lists tr").first).to_contain_text("Hello15496Ġworld995")
        if name != "fast":
            page.get_by_role("button", name="Next step").click()


def test_a_wrong_result_is_shown_in_chips_and_stays_text(visit):
    page = visit("write?task=merge&hints=0")
    editor(page).fill("def merge(word, pair):\n    print('<b>hi')\n    return ('<img>',)")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".diagnosis tr", has_text="yours").locator(".chip")).to_have_text(
        "<img>", timeout=180_000
    )
    expect(page.locator("pre.output")).to_have_text("<b>hi")
    expect(page.get_by_role("button", name="Show a hint")).to_have_count(0)


def test_the_keys_indent_and_there_is_a_way_out(visit):
    page = visit("write")
    editor(page).fill("")
    editor(page).press_sequentially("if a:\nb\n")
    for key in "Backspace", "c", "Enter", "Tab", "d", "Shift+Tab", "Escape", "Tab":
        press(page, key)
    expect(editor(page)).to_have_value("if a:\n    b\nc\nd")
    expect(page.get_by_role("button", name="Run")).to_be_focused()


@pytest.mark.parametrize("script", ["", "Object.defineProperty(window, 'localStorage', {})"])
def test_code_outlives_other_steps_the_solution_and_a_reload(visit, script):
    page = visit("write?task=encode", script)
    editor(page).fill("mine = 1")
    for label in "Show a hint", "Show a hint", "Show the solution", "Merge", "Encode":
        page.get_by_role("button", name=label).click()
        page.wait_for_timeout(300)
        settle(page)
    expect(page.get_by_test_id("stCode")).to_be_visible()
    page.reload()
    expect(editor(page)).to_have_value("mine = 1")


def test_the_last_key_outlives_the_tab_and_the_file_opens_again(visit):
    first = visit("write")
    editor(first).fill("mine = 1")
    page, address = first.context.new_page(), first.url
    first.close()
    page.goto(address)
    expect(editor(page)).to_have_value("mine = 1")
    editor(page).fill("mine = 2")
    open_panel(page, "Your file")
    saved = download(page, "Download my_bpe.py").path().read_bytes()
    close_panel(page)
    editor(page).fill("mine = 3")
    open_panel(page, "Your file")
    upload(page, "my_bpe.py", saved)
    expect(editor(page)).to_have_value("mine = 2\n")
    close_panel(page)
    page.get_by_role("button", name="Undo").click()
    expect(editor(page)).to_have_value("mine = 3")


def test_undo_stays_in_its_step_and_ticks_come_back_with_the_code(visit):
    page = visit("write")
    editor(page).fill(solution := steps()["count_pairs"].solution)
    editor(page).press("Control+Enter")
    page.get_by_role("button", name="Next step").press("Enter", timeout=180_000)
    expect(editor(page)).to_have_value(steps()["merge"].starter)
    expect(editor(page)).to_be_focused()
    press(page, "Control+a")
    press(page, "Delete")
    page.get_by_role("button", name="✓ Count").click()
    expect(editor(page)).to_have_value(solution)
    editor(page).press("Control+z")
    expect(editor(page)).to_have_value(solution)
    page.evaluate("sessionStorage.clear()")
    page.goto(page.url.partition("?")[0] + "?task=encode")
    expect(page.get_by_role("button", name="✓ Count")).to_be_visible()
