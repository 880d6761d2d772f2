"""The coding lab, against a run of its page and plain CPython: python -m benchmarks.lab"""

import asyncio
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from benchmarks.harness import BPE_LAB, chromium, serving
from benchmarks.visitor import Visitor
from bpe_ui.lab.steps import NAMES, as_file, steps

ENDLESS = "def merge(word, pair):\n    while True: pass"
RUNS = 12  # for each visitor, 2 to 6 s apart
CLICK = """async ([label, awaited]) => {
  const start = performance.now();
  [...document.querySelectorAll("button")].find(each => each.textContent.endsWith(label)).click();
  while (!document.body.textContent.includes(awaited)) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
IN_CPYTHON = """
import pathlib, sys
from concurrent.futures import ProcessPoolExecutor
from bpe_ui.lab.cases import cases, race, right_answer
from bpe_ui.lab.steps import NAMES
calls = [*(call for step in NAMES for call in cases(step)), race()]
right = [right_answer(call, "first") for call in calls]
def grade(path):
    exec(path.read_text(), names := {})
    return [names[name](*arguments) for name, arguments in calls] == right
with ProcessPoolExecutor() as pool:
    assert all(pool.map(grade, pathlib.Path(sys.argv[1]).iterdir()))
"""


async def run(visitor: Visitor, step: str, source: str | None) -> float:
    """With no source, it is a run of the page alone."""
    start = time.perf_counter()
    typed = {"code": {step: source}, "opened": "", "run": {"at": time.time_ns(), "step": step}}
    await visitor.rerun(report=("lab_editor", {"typed": typed}) if source else None)
    assert not visitor.errors, visitor.errors
    return time.perf_counter() - start


async def learner(url: str, number: int, is_stuck: bool) -> list[float]:
    dice, visitor, waits = random.Random(number), Visitor(url), []
    step = "merge" if is_stuck else NAMES[number % 7]
    await visitor.arrive("write", f"task={step}")
    for _ in range(RUNS):
        await asyncio.sleep(dice.uniform(2, 6))
        waits.append(await run(visitor, step, ENDLESS if is_stuck else steps()[step].solution))
    await visitor.leave()
    return [] if is_stuck else waits


async def room(url: str) -> None:
    await (visitor := Visitor(url)).arrive("write", "")
    alone = []
    for name, step in steps().items():
        await visitor.leave()
        await visitor.arrive("write", f"task={name}")
        await run(visitor, name, step.solution)
        waits = [await run(visitor, name, step.solution) for _ in range(RUNS)]
        usual = median([await run(visitor, name, None) for _ in range(RUNS)])
        print(f"{name}: {1000 * median(waits):.0f} ms on the server, {1000 * usual:.0f} ms a rerun")
        alone += waits * (name != "fast")
    rows = await asyncio.gather(*(learner(url, number, number < 5) for number in range(30)))
    one, thirty = (quantiles(each, n=20)[-1] for each in (alone, sum(rows, list[float]())))
    print(
        f"Thirty, five in endless loops: p95 {1000 * thirty:.0f} ms, {thirty / one:.1f}× one alone"
    )


def in_browser(url: str) -> None:
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{url}/write?task=merge")
        runs, reruns = [], []
        for number in range(RUNS):
            page.get_by_label("Your code").fill(f"{steps()['merge'].solution}print({number})")
            page.wait_for_timeout(2_000)
            runs.append(page.evaluate(CLICK, ["Run", f"printed:{number}"]))
            page.wait_for_timeout(500)
            reruns.append(page.evaluate(CLICK, ["Count", "count the neighbours"]))
            page.evaluate(CLICK, ["Merge", "To merge a pair"])
    ratio = median(runs) / median(reruns)
    print(f"From Run to the verdict: {median(runs):.0f} ms, {ratio:.2f}× a change of step")


def grading() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(120):
            code = {name: f"{step.solution}# {number}" for name, step in steps().items()}
            Path(folder, f"{number}.py").write_text(as_file(code, "first"), encoding="utf-8")
        times = []
        for command in [*BPE_LAB[:3], "grade"], [sys.executable, "-c", IN_CPYTHON]:
            for given in (
                f"{folder}/0.py" if "grade" in command else folder,
                folder,
            ):  # warm, then timed
                start = time.perf_counter()
                subprocess.run([*command, given], check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
    print(f"Grading 120 files: {times[0]:.1f} s, {times[0] / times[1]:.1f}× plain CPython")


if __name__ == "__main__":
    grading()
    with serving() as server:
        asyncio.run(room(server.url))
        in_browser(server.url)
