"""A first visit, against a one-line Streamlit page: python -m benchmarks.first_visit"""

import json
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.harness import chromium, serving, streamlit_run

VISITS = 11
ONE_LINE = 'import streamlit as st; st.write("Hello")'
# Milliseconds from the start of the visit to the end of the first frame that shows the words.
PROBE = """async ([selector, words]) => {
  const isShown = (element) =>
    element?.textContent.includes(words) && element.checkVisibility({ visibilityProperty: true });
  do await new Promise(requestAnimationFrame); while (!isShown(document.querySelector(selector)));
  await scheduler.postTask(() => {}, { priority: "user-blocking" });
  window.shownAt = performance.now();
}"""


def first_visit(browser: Browser, url: str, selector: str, words: str) -> float:
    """A new context has an empty cache."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.add_init_script(f"({PROBE})({json.dumps([selector, words])})")
        page.goto(url, wait_until="commit")
        shown = page.wait_for_function("window.shownAt", polling=200, timeout=60_000)
        milliseconds = float(shown.json_value())
        page.wait_for_timeout(500)  # or what is left of this visit would slow the next
        return milliseconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)  # elsewhere, so that the peer has Streamlit's defaults
        script = folder / "one_line.py"
        script.write_text(ONE_LINE, encoding="utf-8")
        with (
            serving(streamlit_run(script), folder) as peer,
            serving() as lab,
            chromium() as browser,
        ):
            pages = [
                (f"{lab.url}/?corpus=sennrich", ".ranking", "★ wins"),
                (peer.url, "[data-testid=stMain]", "Hello"),
            ]
            rounds = [[first_visit(browser, *page) for page in pages] for _ in range(1 + VISITS)]
    # The first round only warms the servers.
    ours, theirs = map(median, zip(*rounds[1:], strict=True))
    print(f"First visit: {ours:.0f} ms; {ours / theirs:.2f}× a one-line page ({theirs:.0f} ms)")


if __name__ == "__main__":
    main()
