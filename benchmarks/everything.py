"""Every public function, command and page: python -m benchmarks.everything PART TEXT [CHECKOUT]

PART is library, commands or pages. Each is timed on the text's first 100 kB and first 10 MB.
With the folder of another checkout, each time is also given as a ratio to that one's.
A page that shows a refusal, as for a text past its limits, gets nan.
"""

import asyncio
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from urllib.parse import parse_qsl
from urllib.request import Request, urlopen

import psutil

from benchmarks.harness import serving
from benchmarks.large import OURS, timed
from benchmarks.visitor import Visitor
from bpe_ui import HOME
from bpe_ui.server import hub
from bpe_ui.state.params import ALL_PAGES

Times = Iterator[tuple[str, float]]
PAGES = [
    *(page for page in ALL_PAGES if page != "write"),  # benchmarks/lab.py times that
    "vocabulary?tab=better",
]
COMMANDS = [
    "count text.txt --output counts.parquet",
    "train text.txt --vocab-size {size} --output bpe.json",
    "train text.txt --vocab-size {size} --algorithm wordpiece --score frequency --output w.json",
    "train text.txt --vocab-size {size} --algorithm unigram --output unigram.json",
    "train text.txt --from gpt2.json --merges 1000 --output more.json",
    "sweep text.txt --vocab-size {size}",
    "compare text.txt bpe.json gpt2.json",
    "check text.txt bpe.json",
    "walkthrough text.txt --merges 1000",
]
LIBRARY = """
import json, pathlib, sys, time
from bpe_core import *
def timed(name, function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    times[name] = time.perf_counter() - start
    return result
times, size, data = {}, int(sys.argv[1]), pathlib.Path("text.txt").read_bytes()
text = timed("read_corpus", read_corpus, data).text
timed("count_words", count_words, "text.txt", convention="gpt2")
gpt2 = timed("load_tokenizer", load_tokenizer, pathlib.Path("gpt2.json").read_bytes())
run = timed("train_bpe", train_bpe, text, vocab_size=size, convention="gpt2")
pieces = timed("train_wordpiece", train_wordpiece, text, size, score="frequency")
tokenizers = {
    "BPE": run.tokenizer(),
    "WordPiece": pieces.tokenizer(),
    "Unigram": timed("train_unigram", train_unigram, text, size).tokenizer(),
    "GPT-2": gpt2,
}
for name, tokenizer in tokenizers.items():
    ids = timed(f"encode, {name}", tokenizer.encode, text)
    timed(f"decode, {name}", tokenizer.decode, ids)
    timed(f"measure, {name}", measure, tokenizer, text)
timed("sweep", sweep, run, text[: len(text) // 10])
timed("extend_bpe", extend_bpe, gpt2, text, 1000)
timed("unreachable_tokens", unreachable_tokens, gpt2)
timed("check_merges", check_merges, text, run.merges[:1000], convention="gpt2")
part = text[:100_000]
timed("check_ids", check_ids, run.merges, part, tokenizers["BPE"].encode(part), convention="gpt2")
def train(path, vocab_size, specials):
    text = pathlib.Path(path).read_bytes().decode()
    return train_bpe(text, vocab_size=vocab_size, convention="gpt2").merges
timed("check_trainer", check_trainer, train, convention="gpt2")
pathlib.Path("times.json").write_text(json.dumps(times))
"""


def _size(text: str) -> int:
    return 16_000 if len(text) > 1_000_000 else 4_000


def _from(checkout: Path) -> str:
    return f"import sys; sys.path.insert(0, {str(checkout)!r})\n"


def library(checkout: Path, text: str) -> Times:
    timed(_from(checkout) + LIBRARY, _size(text))
    yield from json.loads(Path("times.json").read_text()).items()


def commands(checkout: Path, text: str) -> Times:
    for line in COMMANDS:
        words = line.format(size=_size(text)).split()
        has_own = "compare" in words or "--from" in words or "--algorithm" in words
        yield (
            " ".join(words),
            timed(_from(checkout) + OURS, *words, *["--convention=gpt2"] * (not has_own))[0],
        )


async def _first_visit(url: str, address: str, text: str) -> float:
    """The text is handed over as a browser does after a reload. No cache has seen it."""
    visitor, (page, _, query) = Visitor(url), address.partition("?")
    await visitor.arrive("practice", "")
    keeper = visitor.components["lab_keeper"][1]
    own = {"custom": {"digest": "text", "about": {"name": "text"}}, "shared": {"corpus": "custom"}}
    copy = keeper["copy"] | own | {"edits": {}, "pages": {page: dict(parse_qsl(query))}}
    for name, content in ("text", f"{address} {text}"), ("copy", copy):
        data = json.dumps(content).encode()
        urlopen(Request(f"{url}/lab/visit/{keeper['ticket']}/{name}", data, method="PUT")).close()
    start = time.perf_counter()
    await visitor.open(page)
    if player := visitor.components.get("lab_player"):
        await visitor.fetch("/0", player[1]["view"]["text"])
    seconds = time.perf_counter() - start
    await visitor.leave()
    return float("nan") if visitor.errors else seconds


def pages(checkout: Path, text: str) -> Times:
    with serving(folder=checkout, env={"BPE_LAB_CACHE_DIR": "off"}) as server:
        for address in PAGES:
            while psutil.Process(server.pid).cpu_percent(1) > 5 or psutil.cpu_percent(1) > 30:
                pass  # until the examples are prepared, and the last page's work is over
            yield f"/{address}", asyncio.run(_first_visit(server.url, address, text))


def main(part: str, path: str, other: str = "") -> None:
    measure: Callable[[Path, str], Times] = {f.__name__: f for f in (library, commands, pages)}[
        part
    ]
    checkouts, data = [HOME, *[Path(other).resolve()] * bool(other)], Path(path).read_bytes()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("gpt2.json").write_bytes(hub.fetch(hub.GPT2))
        for size in sorted({min(each, len(data)) for each in (100_000, 10_000_000)}):
            text = data[:size].decode(errors="ignore")
            Path("text.txt").write_bytes(text.encode())
            print(f"{size:,} bytes")
            ours, *theirs = (dict(measure(checkout, text)) for checkout in checkouts)
            for name, seconds in ours.items():
                ratios = [f", {seconds / each[name]:.2f}× ({each[name]:.2f} s)" for each in theirs]
                print(f"  {name}: {seconds:.2f} s{''.join(ratios)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
