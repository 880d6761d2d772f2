"""What the first visitors meet on a fresh server: python -m benchmarks.arrivals [part ...]"""

import argparse
import asyncio
import random
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median, quantiles

from playwright.sync_api import Browser

from benchmarks.harness import chromium, serving
from benchmarks.load import EVERY_PAGE
from benchmarks.visitor import Visitor
from bpe_ui import HOME
from bpe_ui.server import disk_cache
from bpe_ui.state.session import SEEN_COOKIE

UP_FOR = 15  # seconds
SERVERS = 3
VISITORS = 30
WITHIN = 10  # seconds
# The page has run to its end, and each player shows a step.
DRAWN = """() => window.labIsListening
    && document.querySelector("[data-test-script-state=notRunning]")
    && [...document.querySelectorAll("[class*=-player-]")]
        .every(holder => holder.querySelector(".player:not(.loading)"))"""


def drawn_after(browser: Browser, url: str, path: str) -> float:
    """Seconds, for a new visitor with an empty browser cache."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.add_cookies([{"name": SEEN_COOKIE, "value": "1", "url": url}])
        page, start = context.new_page(), time.perf_counter()
        page.goto(f"{url}/{path}", wait_until="commit")
        page.wait_for_function(DRAWN, polling=20, timeout=120_000)
        return time.perf_counter() - start


def first_visits() -> None:
    """The pages come in another order on each server, since one may do some of another's work."""
    times: dict[str, list[tuple[float, float]]] = {page: [] for page in EVERY_PAGE}
    with chromium() as browser:
        for seed in range(SERVERS):
            with serving() as server:
                time.sleep(UP_FOR)
                for page in random.Random(seed).sample(EVERY_PAGE, len(EVERY_PAGE)):
                    first, second = (drawn_after(browser, server.url, page) for _ in range(2))
                    times[page].append((first, second))
    for page, pairs in times.items():
        first, second = map(median, zip(*pairs, strict=True))
        print(f"/{page}: {first:.2f} s; {first / second:.2f}× the second visit ({second:.2f} s)")


async def arriving(url: str) -> float:
    """The 95th percentile of the waits of a class, each of whom opens one of the lesson's links."""
    lesson = (HOME / "docs" / "teaching.md").read_text(encoding="utf-8")
    links = re.findall(r"\(http://localhost:8501/(\w*)\??([^)]*)\)", lesson)

    async def arrive(seed: int) -> float:
        await asyncio.sleep(random.Random(seed).uniform(0, WITHIN))
        visitor, start = Visitor(url), time.perf_counter()
        await visitor.arrive(*links[seed % len(links)])
        waited = time.perf_counter() - start
        await visitor.leave()
        if visitor.errors:
            raise RuntimeError(visitor.errors[0])
        return waited

    return quantiles(await asyncio.gather(*map(arrive, range(VISITORS))), n=20)[-1]


def a_class(up_for: float) -> None:
    pairs = []
    for _ in range(SERVERS):
        with serving() as server:
            time.sleep(up_for)
            pairs.append([asyncio.run(arriving(server.url)) for _ in range(2)])
    fresh, warm = map(median, zip(*pairs, strict=True))
    print(
        f"Thirty on a server that has been up for {up_for} s, with no error: 95th percentile"
        f" {fresh:.2f} s; {fresh / warm:.1f}× with warm caches ({warm:.2f} s)"
    )


def after_a_restart() -> None:
    """The disk cache has what an earlier server stored while it served the same class."""
    pairs = []
    with tempfile.TemporaryDirectory() as folder:
        env = {disk_cache.SETTING: folder}
        with serving(env=env) as server:
            asyncio.run(arriving(server.url))
        for _ in range(SERVERS):
            with serving(env=env) as server:
                pairs.append([asyncio.run(arriving(server.url)) for _ in range(2)])
    restarted, warm = map(median, zip(*pairs, strict=True))
    print(
        f"Thirty from the first instant of a restarted server: 95th percentile {restarted:.2f} s;"
        f" {restarted / warm:.1f}× with warm caches ({warm:.2f} s)"
    )


PARTS: dict[str, Callable[[], None]] = {
    "first-visits": first_visits,
    "class": partial(a_class, UP_FOR),
    "first-start": partial(a_class, 0),
    "restart": after_a_restart,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.arrivals")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default, all")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"{min(unknown)} is not a part. Choose from {', '.join(PARTS)}.")
    for part in parts:
        PARTS[part]()
