"""Work survives a reload, a lost session and a restart."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from benchmarks.harness import free_port, serving
from bpe_core import train_bpe
from bpe_ui import samples
from tests.browser.conftest import (
    at_step,
    close_panel,
    go_to,
    next_paint,
    open_panel,
    press,
    settle,
    upload,
)

SOCKETS = """window.sockets = []; window.WebSocket = class extends WebSocket {
  constructor(...all) { super(...all); sockets.push(this); } }"""
DENIED = """for (const name of ["sessionStorage", "localStorage", "indexedDB"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } })"""
STORED_FILES = """() => new Promise(resolve => {
  const opening = indexedDB.open("bpe-lab");
  opening.onsuccess = () => {
    const all = opening.result.transaction("visits").objectStore("visits").getAll();
    all.onsuccess = () => resolve(all.result.reduce((sum, each) => sum + each.files.size, 0));
    opening.result.close();
  };
})"""


def text_box(page):
    return page.get_by_role("textbox", name="Text to cut")


def reload(page):
    page.reload()
    settle(page)


def wait_for_files(page, count):
    until_stored = f"async count => {{ while (await ({STORED_FILES})() !== count); return true; }}"
    page.wait_for_function(until_stored, arg=count)


def type_corpus(page, text):
    open_panel(page, "Own corpus", "Type or paste")
    page.get_by_label("Text, or a word and its count").fill(text)
    page.get_by_role("button", name="Use this text").click()
    expect(page.locator(".about")).to_contain_text("Your typed corpus: read as")
    close_panel(page)


def follow_the_lesson(page):
    page.get_by_label("What if another had won?").select_option(label="o + w")
    expect(page.locator(".say")).to_contain_text("because you chose it")
    text_box(page).fill("slow glow")
    page.get_by_label("Scrubber").fill("10")
    expect(page).to_have_url(re.compile("(?=.*step=10)(?=.*picks=)"))


def carries_on(page):
    page.get_by_role("button", name="Next", exact=True).click()
    at_step(page, 11)
    expect(page.locator(".toast.reconnecting")).to_have_count(0)
    text_box(page).press_sequentially("!")  # only a server that knows the run can cut this
    expect(page.locator(".cut")).to_contain_text("slow</w>[UNK]low[UNK]</w>")
    page.get_by_label("Scrubber").fill("3")
    expect(page.locator(".say")).to_contain_text(re.compile(r"o \+ w.*because you chose it"))
    assert "glow" not in page.url


def is_forgotten_after_a_break(page):
    ticket = page.evaluate("labKeeper.mount.data.ticket")
    page.context.set_offline(True)
    page.evaluate("sockets.forEach(socket => socket.close())")
    page.wait_for_function("sockets.every(socket => socket.readyState === WebSocket.CLOSED)")
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached()
    with suppress(PlaywrightTimeout):
        page.wait_for_function(
            "old => labKeeper.mount.data.ticket !== old", arg=ticket, timeout=15_000
        )
        return True
    return False


def test_a_reload_keeps_a_typed_corpus_its_settings_the_text_and_the_step(visit):
    page = visit()
    type_corpus(page, "z9y 7\nzy 1\nzz 3")
    open_panel(page, "Settings")
    page.get_by_text("Each digit apart").click()
    expect(page).to_have_url(re.compile("digits=1"))
    close_panel(page)
    wait_for_files(page, 1)
    text_box(page).fill("zz zy")
    page.get_by_label("Scrubber").fill("1")
    for _ in range(2):  # the first comes before the player has told the page
        reload(page)
        at_step(page, 1)
        expect(page.locator(".cut .chip")).to_have_text(["zz", "z", "y"])
        expect(page.locator(".of")).to_have_text("of 2")
    assert "zz" not in page.url
    page.evaluate("history.replaceState(null, '')")  # as when the step moves during a reload
    reload(page)
    at_step(page, 1)
    expect(page.get_by_text("defaults are shown")).to_have_count(0)
    open_panel(page, "Own corpus", "Type or paste")
    expect(page.get_by_label("Text, or a word and its count")).to_have_value("z9y 7\nzy 1\nzz 3")


def test_a_restart_keeps_a_lessons_tie_choice_step_and_text(visit):
    port = free_port()
    with serving(port=port) as first:
        page = visit(f"{first.url}/?corpus=sennrich&step=3")
        follow_the_lesson(page)
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    with serving(port=port):
        expect(page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached()
        carries_on(page)


@pytest.mark.parametrize("script", ["", DENIED], ids=["with storage", "storage denied"])
def test_a_lost_session_does_too(visit, script):
    with serving(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0"}) as server:
        page = visit(f"{server.url}/?corpus=sennrich&step=3", f"{SOCKETS};{script}")
        if script:
            page.get_by_role("alert").filter(has_text="a reload will lose").get_by_text(
                "OK"
            ).click()
        follow_the_lesson(page)
        # A busy server notices late that the page has gone, so one break may not be enough.
        assert any(is_forgotten_after_a_break(page) for _ in range(3))
        carries_on(page)
        expect(page.get_by_role("alert")).to_have_count(0)  # it was said once


def test_uploads_at_the_limit_survive_a_restart_and_then_a_reload(visit):
    port, line = free_port(), samples.load("story").text[:999].encode("ascii", "replace") + b"\n"
    with serving(port=port) as first:
        page = visit(f"{first.url}/tokenize?corpus=hug&algorithm=file&text=abab")
        upload(page, "mine.json", train_bpe("ab", 1, convention="plain").tokenizer().to_json())
        expect(page.locator(".card .chip")).to_have_text(["ab", "ab"])
        open_panel(page, "Own corpus")
        book = {"name": "book.txt", "mimeType": "text/plain", "buffer": line * 20_000}
        page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(book)
        expect(page.get_by_role("combobox", name="Corpus")).to_have_value("custom")
        close_panel(page)
        wait_for_files(page, 3)
        ticket = page.evaluate("labKeeper.mount.data.ticket")
    with serving(port=port):
        page.wait_for_function("old => labKeeper.mount.data.ticket !== old", arg=ticket)
        settle(page)
        text_box(page).fill("bab")
        expect(page.locator(".card .chip")).to_have_text(["b", "ab"])
        reload(page)
        expect(page.locator(".card .chip")).to_have_text(["b", "ab"])
        go_to(page, "Step through", "BPE")
        expect(page.locator(".about")).to_contain_text(re.compile("book.txt.*20,000,000 bytes"))


def test_two_tabs_stay_apart_and_a_new_link_wins(visit, server):
    first = visit("tokenize?corpus=hug")
    text_box(first).fill("my secret")
    second = first.context.new_page()
    second.goto(first.url)
    settle(second)
    expect(text_box(second)).to_have_value("bug mug hugs")
    text_box(second).fill("another")
    for page, text in (first, "my secret"), (second, "another"):
        reload(page)
        expect(text_box(page)).to_have_value(text)
    first.goto(f"{server}/tokenize?corpus=sennrich")
    settle(first)
    reload(first)
    expect(text_box(first)).to_have_value("lowest newer")


def test_start_again_leaves_nothing_for_the_next_student(visit):
    page = visit()
    type_corpus(page, "my secret words")
    wait_for_files(page, 1)
    open_panel(page, "Start again")
    with page.expect_navigation():
        page.get_by_role("button", name="Clear my work").click()
    settle(page)
    expect(page.get_by_role("button", name="Take the tour")).to_be_visible()
    wait_for_files(page, 0)
    assert "secret" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_the_practice_score_survives_a_reload(visit):
    page = visit("practice?level=2")
    page.get_by_label("Type a whole number").fill("11")
    press(page, "Enter")
    expect(page.get_by_text("1 of 1")).to_be_visible()
    settle(page)
    reload(page)
    expect(page.get_by_text("1 of 1")).to_be_visible()


def test_several_tokenizers_and_a_chosen_split_survive_a_reload(visit):
    page = visit("models?corpus=hug&model=&text=1234")
    open_panel(page, "Upload")
    upload(page, "vocab.json", '{"1": 0, "2": 1, "3": 2, "4": 3, "12": 4, "34": 5, "1234": 6}')
    expect(page.get_by_role("alert").filter(has_text="Add its merges.txt")).to_be_visible()
    upload(page, "merges.txt", "1 2\n3 4\n12 34\n")
    expect(page.locator(".names small").first).to_have_text("1 token")
    upload(page, "vocab.txt", "[UNK]\n12\n##34\n")
    titles = ["merges.txt + vocab.json", "vocab.txt", "Trained here†"]
    expect(page.locator(".names b")).to_have_text(titles)
    close_panel(page)
    menu = page.get_by_role("combobox", name="Split into words").first
    menu.evaluate("menu => menu.scrollIntoView({block: 'center'})")
    next_paint(page)  # a scroll that ends after the click would close the menu
    menu.click()
    page.get_by_role("option", name="Qwen's regex").click()
    expect(page.locator(".names small").first).to_have_text("4 tokens")
    settle(page)
    page.reload()
    expect(page.locator(".names b")).to_have_text(titles)
    expect(page.locator(".names small").first).to_have_text("4 tokens")
