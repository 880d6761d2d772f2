"""No visitor holds up another: python -m benchmarks.load shown reload long-work"""

import asyncio
import time
from collections.abc import Awaitable
from statistics import median
from urllib.request import urlopen

import psutil

from benchmarks.harness import Server
from benchmarks.visitor import Visitor


async def seconds(work: Awaitable[None]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def arrived(server: Server, page: str, query: str) -> Visitor:
    visitor = Visitor(server.url)
    await visitor.arrive(page, query)
    if visitor.errors:
        raise RuntimeError(visitor.errors[0])
    return visitor


async def shown(server: Server) -> None:
    """Typing on a page with very large results."""
    waits = []
    for corpus in "speeches-100k", "speeches-10m":
        visitor = await arrived(server, "compare", f"corpus={corpus}")
        visitor.waits.clear()
        waits.append(median([await seconds(visitor.type("lowest"[:end])) for end in range(1, 6)]))
        if visitor.waits or visitor.errors:
            raise RuntimeError(f"A keystroke led to: {(visitor.waits + visitor.errors)[0]}")
        await visitor.leave()
    small, large = waits
    print(f"A rerun of /compare on 10 MB: {1000 * large:.0f} ms; {large / small:.1f}× on 100 kB")


async def reload(server: Server) -> None:
    """A reload closes the session and opens a new one, which must not train again."""
    waits = []
    for _ in range(2):
        start = time.perf_counter()
        visitor = await arrived(server, "compare", "corpus=speeches-10m")
        waits.append(time.perf_counter() - start)
        await visitor.leave()
        await (await arrived(server, "", "corpus=sennrich")).leave()  # someone else comes between
    first, again = waits
    print(
        f"Reloading /compare on 10 MB: {again:.2f} s; {again / first:.2f}× the first visit"
        f" ({first:.1f} s)"
    )


async def train_and_download(server: Server, name: str) -> None:
    """A special token of its own makes it a training that nobody has asked for."""
    visitor = await arrived(server, "", f"corpus=speeches-1m&specials=%3C{name}%3E")
    await visitor.click("CSV", inside="Share & save")
    (ticket,) = visitor.components["lab_downloads"][1]
    url = f"{server.url}/lab/download/{ticket}"
    await asyncio.to_thread(lambda: urlopen(url, timeout=300).read())
    await visitor.leave()


async def long_work(server: Server) -> None:
    """Six visitors ask for walkthroughs, a seventh does short work, and the six leave."""
    six = [await arrived(server, "", f"corpus=speeches-1m&text=word{n}") for n in range(6)]
    alone = await seconds(train_and_download(server, "alone"))
    asked = [
        asyncio.create_task(each.click("Download this walkthrough", inside="Share & save"))
        for each in six
    ]
    await asyncio.sleep(3)
    beside = await seconds(train_and_download(server, "beside"))
    if all(task.done() for task in asked):
        raise RuntimeError("The walkthroughs ended too soon to hold anyone up.")
    told = sum(any("queue" in said for said in each.waits) for each in six)
    offered = sum("Cancel" in each.buttons for each in six)
    for task, visitor in zip(asked, six, strict=True):
        task.cancel()
        await visitor.leave()
    await asyncio.sleep(3)
    workers = psutil.Process(server.pid).children()
    busy = sum(each.cpu_percent(0.3) > 10 for each in workers)
    print(
        f"A training and a CSV beside six walkthroughs: {beside:.1f} s; {beside / alone:.1f}× "
        f"alone. {told} were told of the queue, and {offered} could cancel. "
        f"Three seconds after they left, {busy} workers were busy."
    )


CASES = {"shown": shown, "reload": reload, "long-work": long_work}
