"""From a key press to the picture, against a plain Streamlit page: python -m benchmarks.player"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.core import seconds
from benchmarks.harness import chromium, serving, streamlit_run
from bpe_core import train_bpe
from bpe_ui import samples

PRESSES = 30
LABELS = "[class*=ranking] :is(.label, .ytick)"  # ours, and Plotly's on the plain page
# Milliseconds from the next input to the end of the first frame that shows new words, and new bars.
PROBE = """labels => {
  const text = (all) => [...document.querySelectorAll(all)].map(e => e.textContent).join();
  const start = new Promise(resolve => {
    const heard = (event) => resolve(event.timeStamp);
    for (const type of ["keydown", "click"]) addEventListener(type, heard, { capture: true });
  });
  window.timings = Promise.all([".sentence", labels].map(async selector => {
    const before = text(selector);
    const began = await start;
    do await new Promise(requestAnimationFrame); while ([before, ""].includes(text(selector)));
    // That frame is done when a task runs, or when the next frame starts ahead of it.
    const task = scheduler.postTask(() => {}, { priority: "user-blocking" });
    await Promise.race([task, new Promise(requestAnimationFrame)]);
    return performance.now() - began;
  }));
}"""


def timed(page: Page, act: Callable[[], None]) -> tuple[float, float]:
    page.wait_for_timeout(1_000)  # the player has told the page its last step by now
    page.evaluate(PROBE, LABELS)
    act()
    words, chart = page.evaluate("window.timings")
    return words, chart


def opened(page: Page, url: str, act: Callable[[], None]) -> tuple[float, float]:
    page.goto(url)
    page.wait_for_selector(LABELS, timeout=60_000)
    page.wait_for_timeout(2_000)
    words, charts = zip(*(timed(page, act) for _ in range(PRESSES)), strict=True)
    return median(words), median(charts)


def main() -> None:
    plain = streamlit_run(Path(__file__).parent / "peer_pages" / "plain.py")
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        with serving(plain, Path(folder)) as server:  # elsewhere, so it has Streamlit's defaults
            click = page.get_by_role("button", name="Next").click
            peers = {
                kind: opened(page, f"{server.url}/?{kind}=1", click) for kind in ("plain", "tuned")
            }
        with serving() as server:
            page.wait_for_timeout(15_000)  # until the server's warm-up is over
            ours = opened(
                page,
                f"{server.url}/?corpus=speeches-1m",
                partial(page.keyboard.press, "ArrowRight"),
            )
            page.get_by_label("Jump to step").evaluate("box => { box.focus(); box.select(); }")
            page.keyboard.type("7000")
            jump = max(timed(page, partial(page.keyboard.press, "Enter")))
    for index, what in enumerate(("Merge", "Chart")):
        ratios = (
            f"{times[index] / ours[index]:.1f}× sooner than the {kind} page ({times[index]:.0f} ms)"
            for kind, times in peers.items()
        )
        print(f"{what} shown: {ours[index]:.0f} ms; {', '.join(ratios)}")
    train = partial(train_bpe, samples.load("speeches-1m"), 8_000, convention="gpt2")
    training = 1000 * min(seconds(train) for _ in range(3))
    print(f"Jump to 7,000: {jump:.0f} ms; {jump / training:.2f}× the training ({training:.0f} ms)")


if __name__ == "__main__":
    main()
