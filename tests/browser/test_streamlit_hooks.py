"""Our scripts and style sheets rely on Streamlit's HTML, which a new version may change."""

import json
import re
from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from bpe_ui.frontend import WEB, bundle
from tests.browser.conftest import open_panel, settle

CSS_HOOK = re.compile(r'\[(?:data-testid|kind)="\w+"\]|\[data-stale\b|\.st[A-Z]\w+')
# Some hooks are on the page only for a moment, so look after every change.
WATCH = """{
  window.unseen = new Set(%s);
  const look = () => unseen.forEach(hook => document.querySelector(hook) && unseen.delete(hook));
  const changes = { subtree: true, childList: true, attributes: true };
  new MutationObserver(look).observe(document, changes);
  window.WebSocket = class extends WebSocket {
    constructor(...all) { super(...all); window.socket = this; }
  };
}"""


def hooks_and_their_files(page):
    script = bundle("streamlit_compat.js").replace("export ", "")
    selectors = '[...Object.values(STREAMLIT), ".st-key-toolbar"]'
    in_script = page.evaluate(f"() => {{\n{script}\nreturn {selectors}; }}")
    files = dict.fromkeys(in_script, "streamlit_compat.js")
    for sheet in WEB.rglob("*.css"):
        for hook in CSS_HOOK.findall(sheet.read_text(encoding="utf-8")):
            files[hook.replace("[data-stale", "[data-stale]")] = sheet.name
    return files


def test_streamlit_still_has_every_hook_that_we_use(visit):
    files = hooks_and_their_files(visit())
    watch = WATCH % json.dumps(list(files))

    practice = visit("practice", watch)
    practice.locator("[class*=st-key-answer-] input").first.fill("u")  # a hint appears in it
    tour = visit("learn", watch)
    page = visit("", watch)
    open_panel(page, "Share")
    settle(page)
    page.route("**/_stcore/health*", lambda route: route.abort())  # so that it cannot reconnect
    page.evaluate("socket.close()")  # the status widget appears
    page.wait_for_function("socket.readyState === WebSocket.CLOSED")

    elsewhere = [set(other.evaluate("[...unseen]")) for other in (practice, tour)]
    lost = sorted(set.intersection(*elsewhere))
    with suppress(PlaywrightTimeout):  # the assertion says more
        page.wait_for_function(
            "all => !all.some(hook => unseen.has(hook))", arg=lost, timeout=15_000
        )
    lost = {hook: files[hook] for hook in page.evaluate("[...unseen]") if hook in lost}
    assert not lost, f"Streamlit has lost these hooks. Mend the files that use them: {lost}"
