"""Neither an impatient visitor nor an error of ours leads to Streamlit's error screen."""

import sys

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from bpe_core import train_bpe
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.text.counts_record import to_parquet
from bpe_ui import samples
from bpe_ui.state import links
from tests.browser.conftest import open_panel, press, settle, upload


def book(number):
    """A text that no cache holds, so that the page is busy for a while."""
    return samples.load("speeches-1m").text[number * 1_000 :][:400_000]


def counts():
    return to_parquet(Corpus(book(2)).counted(CONVENTIONS["gpt2"].pipeline))


def large_tokenizer():
    return train_bpe(book(3), convention="gpt2").tokenizer().to_json()


UPLOADS = {
    "corpus": ("compare", "Own corpus", lambda: book(1)),
    "counts": ("compare", "Own corpus", counts),
    "setup": (
        "compare",
        "Share",
        lambda: links.setup_file("compare", {"corpus": "custom"}, Corpus(book(4))),
    ),
    "tokenizer": ("models?model=&tab=cards", "Upload", large_tokenizer),
    "merges": ("check?corpus=speeches-1m", "Upload", lambda: "e r\nĠ t\n"),
    "sentences": (
        "experiments?corpus=story",
        None,
        lambda: "a,b\n" + "".join(f"w{n}x{n * n} y,z{n**3}\n" for n in range(20_000)),
    ),
}


@pytest.mark.parametrize("kind", UPLOADS)
def test_clicks_keys_and_tabs_while_the_page_is_busy_with_an_upload(visit, kind):
    (path, panel, content), name = UPLOADS[kind], "mine.csv" if kind == "sentences" else "mine"
    page = visit(path)
    if panel:
        open_panel(page, panel)
    else:
        page.get_by_text("Use your own sentences").click()
    with page.expect_response(lambda response: "upload_file" in response.url):
        upload(page, name, content())
    expect(page.locator("[data-test-script-state=running]")).to_be_attached()
    page.mouse.click(10, 300)
    for box in page.get_by_test_id("stMain").locator(".text-box textarea").all():
        box.press_sequentially("xyz")
    for tab in page.get_by_test_id("stMain").get_by_role("tab").all()[1::-1]:
        tab.dispatch_event("click")
    page.mouse.click(10, 300)
    expect(page.get_by_test_id("stMain")).to_contain_text(name)
    settle(page)
    for box in page.get_by_test_id("stMain").locator(".text-box textarea").all():
        assert "xyz" in box.input_value()


SLOW_NETWORK = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    if (window.held) held.push(send.bind(this, message.slice()));
    else send.call(this, message);
  };
}"""


def test_an_answer_that_set_out_before_the_typing_leaves_it_in_the_box(visit):
    page = visit("compare?corpus=story", SLOW_NETWORK)
    settle(page)
    page.evaluate("window.held = []")
    page.locator(".st-key-toolbar select").first.select_option("code", timeout=10_000)
    page.wait_for_function("held.length > 0")
    box = page.get_by_test_id("stMain").locator(".text-box textarea").first
    box.fill("xyz")
    page.evaluate("held.shift()()")
    page.wait_for_url("**corpus=code**")
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    assert box.input_value() == "xyz"
    page.evaluate("held.forEach(send => send()); window.held = null")
    settle(page)
    assert box.input_value() == "xyz"


FAULTY = """
from bpe_ui.drawing import comparison
from bpe_ui.state import session
from bpe_ui.cli.main import main

def fail(*_):
    raise RuntimeError("planted")

comparison.differences, session.push = fail, fail
main()
"""


@pytest.fixture(scope="module")
def faulty():
    with serving([sys.executable, "-c", FAULTY, "--no-browser", "--port"]) as running:
        yield running.url


def type_and_report(page, text):
    page.get_by_role("textbox", name="Text to cut").fill(text)
    press(page, "Tab")


def test_an_error_in_a_page_keeps_the_frame_and_the_work(visit, faulty):
    page = visit(f"{faulty}/compare?corpus=hug")
    type_and_report(page, "my words")
    page.get_by_role("tab", name="How they differ").click()
    expect(page.locator(".st-key-mishap")).to_contain_text("Your work is safe")
    expect(page.get_by_role("textbox", name="Text to cut")).to_have_value("my words")
    expect(page.get_by_test_id("stException")).to_have_count(0)
    page.get_by_role("button", name="Use the defaults").click()
    expect(page.locator(".st-key-undo")).to_contain_text("what you had typed")
    settle(page)


def test_an_error_in_a_callback_keeps_the_frame_and_the_work(visit, faulty):
    page = visit(f"{faulty}/tokenize?corpus=hug")
    type_and_report(page, "my words")
    page.get_by_role("button", name="Try a hard text").click()
    page.get_by_role("menuitem", name="Typo").click()
    expect(page.locator(".st-key-mishap")).to_contain_text("Your work is safe")
    expect(page.get_by_role("textbox", name="Text to cut")).to_have_value("my words")
    page.get_by_role("button", name="Try again").click()
    settle(page)
    expect(page.get_by_role("button", name="Settings")).to_be_visible()
