"""Nothing that a visitor entered is lost, and no button acts on an older value."""

import re

import pytest
from playwright.sync_api import expect

from bpe_core import train_bpe
from bpe_core.display.links import pack
from bpe_core.text.corpus import Corpus
from bpe_ui.state import links
from tests.browser.conftest import (
    at_step,
    choose_corpus,
    close_panel,
    download,
    next_paint,
    open_panel,
    press,
    settle,
    upload,
)

PASTE = """(box, size) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", "a".repeat(size));
  const options = { clipboardData, bubbles: true, cancelable: true };
  return box.dispatchEvent(new ClipboardEvent("paste", options));
}"""


def saved(text):
    return train_bpe(text, convention="plain").tokenizer().to_json()


def test_esc_keeps_a_draft_and_a_setting_that_was_being_typed(visit):
    page = visit()
    open_panel(page, "Own corpus", "Type or paste")
    page.get_by_label("Text, or a word and its count").press_sequentially("half a thought")
    close_panel(page)
    open_panel(page, "Own corpus", "Type or paste")
    expect(page.get_by_label("Text, or a word and its count")).to_have_value("half a thought")
    close_panel(page)
    open_panel(page, "Settings")
    page.get_by_label("Merges to learn", exact=True).fill("4")
    press(page, "Escape")
    expect(page.locator(".of")).to_have_text("of 4")


def test_an_own_corpus_keeps_its_settings_over_a_look_at_a_sample(visit):
    page = visit(links.query({"data": pack(Corpus("Ab ab")), "normalise": "lowercase"}))
    choose_corpus(page, "hug")
    expect(page).not_to_have_url(re.compile("normalise"))
    choose_corpus(page, "custom")
    expect(page.locator(".say")).to_contain_text("a + b occurs 2 times")


def test_cleared_settings_and_tie_choices_are_offered_back(visit):
    page = visit("?corpus=sennrich-figure-1&ties=smallest&picks=0:6-10")
    open_panel(page, "Settings")
    page.get_by_role("combobox", name="Follow the convention of").fill("gpt2")
    page.get_by_role("option", name="gpt2").click()
    expect(page.locator(".st-key-undo")).to_contain_text(
        "cleared 1 setting that you had changed and your tie choice"
    )
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.locator(".say")).to_contain_text("because you chose it")
    expect(page).to_have_url(re.compile("ties=smallest"))
    expect(page.locator(".st-key-undo")).to_have_count(0)


def test_a_worksheet_has_the_seed_that_is_on_screen(visit):
    page = visit("practice")
    page.get_by_label("Seed", exact=True).fill("42")
    open_panel(page, "Share", "Save")
    for name in "Worksheet", "Answer key":
        file = download(page, name)
        assert "seed 42" in file.path().read_text(encoding="utf-8")
        assert file.suggested_filename.endswith("-1-42.html")


def test_share_gives_the_step_that_is_on_screen(visit):
    page = visit("?corpus=story")
    page.get_by_label("Speed").select_option("20")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".player")).to_have_attribute("data-step", re.compile(r"\d\d"))
    open_panel(page, "Share")
    link = page.get_by_role("textbox", name="Link").input_value()
    press(page, "ArrowRight")
    next_paint(page)
    step = re.search(r"step=(\d+)", link)[1]
    expect(page.get_by_role("button", name="Play")).to_be_visible()  # so it has paused
    assert page.get_by_label("Scrubber").input_value() == step
    at_step(page, step)


def test_a_setup_file_replaces_the_links_corpus_in_the_address(visit):
    page = visit(links.query({"data": pack(Corpus("ab ab"))}))
    open_panel(page, "Share")
    upload(page, "setup.json", links.setup_file("", {"corpus": "custom"}, Corpus("xy xy")))
    expect(page.locator(".say")).to_contain_text("x + y")
    expect(page).not_to_have_url(re.compile("data="))
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.locator(".say")).to_contain_text("a + b")


def test_a_replaced_model_file_is_never_taken_for_a_hub_name(visit):
    page = visit("models?corpus=hug&model=&text=abxy")
    open_panel(page, "Upload")
    upload(page, "first.json", saved("abxy"))
    expect(page.locator(".names b")).to_have_text(["first.json", "Trained here†"])
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Close this file").click()
    expect(page.locator(".names b")).to_have_text(["Trained here†"])
    open_panel(page, "Upload")
    upload(page, "second.json", saved("xyab"))
    expect(page.locator(".names b")).to_have_text(["second.json", "Trained here†"])
    page.get_by_role("textbox", name="Text to cut").fill("ab")
    expect(page.locator(".names small").first).to_have_text("2 tokens")
    expect(page).to_have_url(re.compile("model=upload(&|$)"))
    expect(page.get_by_role("alert").filter(has_text="first.json")).to_have_count(0)


def test_a_wrong_file_leaves_the_good_one_open(visit):
    page = visit("tokenize?corpus=hug&algorithm=file&text=abab")
    upload(page, "good.json", saved("ab"))
    expect(page.locator(".card .chip")).to_have_text(["ab", "ab"])
    upload(page, "wrong.json", "[]")
    expect(page.get_by_role("alert")).to_contain_text("good.json is still open")
    expect(page.locator(".card .chip")).to_have_text(["ab", "ab"])
    page.get_by_role("button", name="Close this file").click()
    expect(page.locator(".card .chip")).to_have_count(0)


def test_every_click_in_the_history_jumps_and_pauses(visit):
    page = visit()

    def click_first_row(step):
        settle(page)
        page.locator(".history tbody tr").first.click()
        at_step(page, step)

    click_first_row(1)
    page.get_by_label("Scrubber").fill("9")
    page.get_by_role("button", name="Play").click()
    click_first_row(1)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_label("Search the merges").fill("newest")
    expect(page.get_by_text("1 merge. Click")).to_be_visible()
    click_first_row(8)


@pytest.mark.parametrize(
    ("path", "button", "start"),
    [("", "Download CSV", '\ufeff"Rank"'), ("practice", "Worksheet", "<!doctype html>")],
)
def test_a_download_arrives_in_a_busy_room(visit, path, button, start):
    page, other, held = visit(path), visit("practice"), []

    def hold(route):
        held.append(route)
        page.evaluate("window.isHeld = true")

    page.route(re.compile("/lab/download/|/media/"), hold)
    if button == "Worksheet":
        open_panel(page, "Share", "Save")
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
        for number in range(2, 6):
            other.get_by_role("button", name="Next exercise").click()
            expect(other).to_have_url(re.compile(f"number={number}"))
        page.wait_for_function("window.isHeld")
        held[0].continue_()
    assert started.value.path().read_text(encoding="utf-8").startswith(start)


def test_too_large_a_paste_names_the_limit_and_changes_nothing(visit):
    page = visit("tokenize?corpus=hug&tab=decode")
    for box in page.get_by_role("textbox", name="Text to cut"), page.get_by_label("Ids, with"):
        assert box.evaluate(PASTE, 900)
        assert not box.evaluate(PASTE, 26_000_000)
        expect(page.get_by_role("alert")).to_contain_text("the limit is 1 MB")
    open_panel(page, "Own corpus", "Type or paste")
    draft = page.get_by_label("Text, or a word and its count")
    assert draft.evaluate(PASTE, 2_000_000) and not draft.evaluate(PASTE, 26_000_000)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 20 MB")


def test_a_dataset_shows_how_it_was_read_and_its_column_can_be_changed(visit):
    page = visit()
    open_panel(page, "Own corpus")
    upload(page, "r.csv", "title,review,label\nZz,the soup was warm,1\nZz,the bus was late,0\n")
    panel = page.get_by_test_id("stPopoverBody")
    expect(panel).to_contain_text("r.csv was read as text, from column “review”")
    expect(page.locator(".preview p")).to_have_text(["the soup was warm", "the bus was late"])
    page.get_by_role("combobox", name="Column").fill("title")
    page.get_by_role("option", name="title").click()
    expect(page.locator(".say")).to_contain_text("Z + z occurs 2 times")


def test_a_replaced_upload_leaves_the_servers_memory(visit, server):
    page = visit()
    open_panel(page, "Own corpus")
    for name in "a.txt", "b.txt":
        upload(page, name, "some words " * 1_000)
        expect(page.locator(".about")).to_contain_text(name)
    metrics = page.request.get(f"{server}/_stcore/metrics").text()
    assert "cache_memory_bytes" in metrics and "UploadedFileManager" not in metrics


def undo(page, lost):
    expect(page.locator(".st-key-undo")).to_contain_text(lost, timeout=10_000)
    page.get_by_role("button", name="Undo", exact=True).click()


def test_an_example_that_replaces_a_text_can_be_undone(visit):
    page = visit("tokenize?corpus=hug")
    box = page.get_by_role("textbox", name="Text to cut")
    box.fill("my own words")
    page.get_by_role("button", name="Try a hard text").click()
    page.get_by_role("menuitem", name="Typo").click()
    expect(box).to_have_value(re.compile("govrenment"))
    undo(page, "what you had typed")
    expect(box).to_have_value("my own words")


def test_a_double_click_removes_one_message_which_can_come_back_and_get_one_above(visit):
    page = visit('models?as=chat&model=&chat=[["user","a"],["assistant","b"],["user","c"]]')
    boxes = page.locator(".st-key-models-input textarea")
    page.get_by_role("button", name="Remove").first.dblclick(delay=400)
    settle(page)
    expect(boxes).to_have_count(2, timeout=5_000)
    undo(page, "your conversation")
    expect(boxes).to_have_count(3)
    page.get_by_role("button", name="Add above").first.click()
    expect(boxes).to_have_count(4)
    expect(boxes.nth(1)).to_have_value("a")
    expect(page.get_by_role("combobox", name="Role of message 1")).to_have_value("system")


def test_a_closed_file_can_be_opened_again(visit):
    page = visit("tokenize?corpus=hug&algorithm=file&text=abab")
    upload(page, "good.json", saved("ab"))
    page.get_by_role("button", name="Close this file").click()
    undo(page, "an uploaded file")
    expect(page.locator(".card .chip")).to_have_text(["ab", "ab"])


def test_an_undo_that_was_asked_for_gets_no_notice(visit):
    page = visit("?corpus=sennrich&present=1")
    page.get_by_label("What if another had won?").select_option(index=1)
    page.get_by_role("button", name="Undo your 1 tie choice").click()
    expect(page).not_to_have_url(re.compile("picks="))
    settle(page)
    expect(page.locator(".st-key-undo")).to_have_count(0, timeout=1_000)


def test_the_two_chapters_with_a_player_keep_a_text_each(visit):
    page = visit("learn?chapter=2")
    box, menu = page.locator(".player textarea"), page.get_by_role("combobox", name="Chapter")
    for chapter, text in ("9. ", "two"), ("2. ", "nine"):
        box.fill(text)
        menu.scroll_into_view_if_needed()
        next_paint(page)  # scrolling closes the menu
        menu.fill(chapter)
        page.get_by_role("option", name=re.compile(f"^{chapter}")).click()
        expect(box).not_to_have_value(text, timeout=10_000)
        settle(page)
    expect(box).to_have_value("two")
    expect(page.locator(".st-key-undo")).to_have_count(0, timeout=1_000)
