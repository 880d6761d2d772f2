"""From a typed character to its chips, against a run of the page: python -m benchmarks.keystrokes

The peer is the same page on the same server, in a browser whose fetches of the picture fail at
once. Its text box then reports 120 ms after a key, and a run of the page draws the chips.
"""

from statistics import median, quantiles

from playwright.sync_api import Browser, Page

from benchmarks.harness import chromium, serving

PAGES = {  # and where each shows the chips of one tokenizer
    "tokenize": ".card .chip",
    "compare": ".cell:nth-child(2) .chip",
    "models": ".cell:nth-child(2) .chip",
}
ROUNDS = 5
PHRASES = ["slowly rising tides", "a clever young wombat", "unhappiest of readers"]
KEY_GAP_MS = 150  # 80 words a minute
NO_FETCH = """{
  const real = fetch;
  window.fetch = (url, options) =>
    String(url).includes("/lab/typed/") ? Promise.reject(new TypeError()) : real(url, options);
}"""
# For each of the next letters, the milliseconds from its key to the end of the first frame that
# has it in a chip. Marks such as ␣ are in <i>, and are not counted.
PROBE = """([selector, count]) => {
  const letters = () => [...document.querySelectorAll(selector)]
    .flatMap(chip => [...chip.childNodes].filter(node => node instanceof Text))
    .map(node => node.data).join("").replace(/[^a-z]/g, "").length;
  const before = letters(), pressed = [], waits = [];
  const heard = (event) => /^[a-z]$/.test(event.key) && pressed.push(event.timeStamp);
  addEventListener("keydown", heard, { capture: true });
  window.timings = (async () => {
    while (waits.length < count) {
      await new Promise(requestAnimationFrame);
      const shown = letters() - before;
      if (shown <= waits.length) continue;
      await scheduler.postTask(() => {}, { priority: "user-blocking" }); // that frame is done
      while (waits.length < shown) waits.push(performance.now() - pressed[waits.length]);
    }
    removeEventListener("keydown", heard, { capture: true });
    return waits;
  })();
}"""


def opened(browser: Browser, url: str, chips: str, script: str) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(script)
    page.goto(url)
    page.wait_for_selector(chips, timeout=180_000)
    rest(page)
    return page


def rest(page: Page) -> None:
    """Until the page has been told of the text, and has run."""
    page.wait_for_timeout(900)
    page.wait_for_selector("[data-test-script-state=notRunning]", state="attached", timeout=180_000)
    page.wait_for_timeout(200)


def timed(page: Page, chips: str, keys: str) -> list[float]:
    page.evaluate(PROBE, [chips, sum(map(str.isalpha, keys))])
    page.keyboard.type(keys, delay=KEY_GAP_MS)
    waits: list[float] = page.evaluate("window.timings")
    rest(page)
    return waits


def measure(browser: Browser, url: str, chips: str, rounds: int) -> dict[str, list[list[float]]]:
    """Our waits and the peer's, by the way of typing. They take turns, to share any load."""
    pages = [opened(browser, url, chips, script) for script in ("", NO_FETCH)]
    sentence = pages[0].locator(".text-box textarea").input_value()
    waits: dict[str, list[list[float]]] = {"one key": [[], []], "steady typing": [[], []]}
    for turn in range(rounds):
        phrase = PHRASES[turn % len(PHRASES)]
        for side, page in enumerate(pages):
            page.locator(".text-box textarea").fill(f"{sentence} ")
            rest(page)
            waits["one key"][side] += timed(page, chips, phrase[0])
            waits["steady typing"][side] += timed(page, chips, phrase[1:])
    for page in pages:
        page.close()
    return waits


def main(rounds: int = ROUNDS) -> None:
    with serving() as server, chromium() as browser:
        for path, chips in PAGES.items():
            measured = measure(browser, f"{server.url}/{path}", chips, rounds)
            for way, (ours, peer) in measured.items():
                p95 = quantiles(ours, n=20, method="inclusive")[-1]
                print(
                    f"/{path}, {way}: {median(ours):.0f} ms (p95 {p95:.0f} ms);"
                    f" {median(peer) / median(ours):.1f}× sooner than a run of the page"
                    f" ({median(peer):.0f} ms)",
                    flush=True,
                )


if __name__ == "__main__":
    main()
