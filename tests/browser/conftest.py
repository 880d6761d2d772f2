import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import chromium, serving
from bpe_ui.state.session import SEEN_COOKIE
from tests.browser.tabs import USUAL, Tab

MOUNTED = """window.labIsListening && [...document.querySelectorAll("[class*=-player-]")]
    .every(holder => holder.querySelector(".player"))"""
# A page lives for seconds here, too short to repay the work of optimising its JavaScript.
SHORT_VISITS = "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --min-semi-space-size=32"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running.url


@pytest.fixture(scope="package")
def browser():
    with chromium(SHORT_VISITS) as running:
        yield running


@pytest.fixture(scope="package")
def wiped(browser):
    """The tabs that wait for their next visitor. They end with the browser."""
    return []


@pytest.fixture
def visit(browser, server, wiped):
    """Opens a page as a new visitor. No script may fail, and no outside host may be asked."""
    tabs, reusable = [], []

    def open_page(path="", script="", is_new=False, **options):
        address = path if "://" in path else f"{server}/{path}"
        is_cold = is_new or not address.startswith(f"{server}/")
        is_usual = not is_cold and options.keys() <= USUAL.keys()
        tabs.append(tab := wiped.pop() if is_usual and wiped else Tab(browser, **options))
        if is_usual:
            reusable.append(tab)
            tab.set_up(**options)
        if not is_new:
            tab.context.add_cookies([{"name": SEEN_COOKIE, "value": "1", "url": server}])
        if script:
            tab.add_script(script)
        tab.page.goto(address)
        if not path.startswith("file:"):
            settle(tab.page)
        return tab.page

    yield open_page
    faults = []
    for tab in reversed(tabs):
        if tab in reusable and tab.can_be_wiped(server):
            tab.page.title()  # so that every fault until now has been told
            faults += tab.faults
            tab.wipe(server)
            wiped.append(tab)
        else:
            tab.context.close()
            faults += tab.faults
    assert faults == []


def settle(page):
    expect(page.locator(".st-key-lab-page")).to_be_attached()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.locator(".lab, .st-key-reference").first).to_be_attached()
    expect(page.locator(".toast.reconnecting")).to_have_count(0)
    page.wait_for_function(MOUNTED)
    expect(page.locator(".player:is(.loading, .waiting)")).to_have_count(0)
    expect(page.locator("[data-testid=stException], .st-key-mishap")).to_have_count(0)


def next_paint(page):
    """Waits until the browser has handled what is already due, and has drawn the result."""
    page.evaluate("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))")


def at_step(page, step):
    expect(page.locator(".player").first).to_have_attribute("data-step", str(step))


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def choose_corpus(page, name):
    page.get_by_role("combobox", name="Corpus").focus()
    page.get_by_role("combobox", name="Corpus").select_option(name)
    expect(page).to_have_url(re.compile(f"corpus={name}"))


def go_to(page, group, title):
    page.get_by_test_id("stHeader").get_by_text(group, exact=True).locator(
        "visible=true"
    ).first.click()
    page.get_by_role("menuitem", name=title, exact=True).click()
    expect(page).to_have_title(f"{title} · BPE Lab")
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value


def upload(page, name, content):
    content = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    # After an upload, the old box stays until the run that replaces it has ended.
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.locator("input[type=file]")).to_have_count(1)
    page.locator("input[type=file]").set_input_files(file)


def open_panel(page, name, tab=None):
    page.get_by_role("button", name=name).click()
    if tab:
        page.get_by_role("tab", name=tab).click()


def close_panel(page):
    press(page, "Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
    settle(page)
