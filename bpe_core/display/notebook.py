"""How a run and a tokenizer show themselves: one line at a prompt, and chips in a notebook."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
from markupsafe import Markup

from bpe_core.display.chips import Chips, Vocabulary, chips_css
from bpe_core.display.labels import LONGEST
from bpe_core.display.markup import Child, h, plural, table
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair

FIRST_MERGES, LAST_MERGES = 10, 3
TOKENS_SHOWN, WORDS_SHOWN = 30, 12
# A notebook has its own idea of tables, and its own spacing.
_CSS = """
.lab.notebook { display: grid; gap: 0.4em; grid-template-columns: minmax(0, 1fr); }
.lab.notebook p { margin: 0.3em 0 0; }
.lab.notebook table { width: auto; margin: 0; font-size: inherit; color: inherit; }
.lab.notebook tr { background: none; }
.lab.notebook :is(th, td) { padding-block: 0.1em; text-align: left; white-space: nowrap; }
.lab.notebook .cut { display: inline-block; margin-inline-end: 0.8em; }
"""


class WordEncoder(Vocabulary, Protocol):
    def encode_word(self, word: str) -> list[int]: ...


class Trained(Protocol):
    """What is drawn of a run. One that merges also has `pairs` and their `counts`."""

    algorithm: str
    pipeline: Pipeline
    words: Counter[str]

    @property
    def last_step(self) -> int: ...

    def size_at(self, step: int) -> int: ...

    def tokenizer(self) -> WordEncoder: ...


def about_run(run: Trained) -> str:
    steps = plural(run.last_step, "merge" if hasattr(run, "pairs") else "round")
    size, words = run.size_at(run.last_step), len(run.words)
    return (
        f"{run.algorithm} run: {steps}, {plural(size, 'token')},"
        f" from {plural(words, 'distinct word')}{_about_pipeline(run.pipeline)}"
    )


def about_tokenizer(tokenizer: Vocabulary) -> str:
    size, pipeline = plural(len(tokenizer.tokens), "token"), getattr(tokenizer, "pipeline", None)
    return f"{tokenizer.algorithm} tokenizer: {size}{_about_pipeline(pipeline)}"


def _about_pipeline(pipeline: Pipeline | None) -> str:
    return f" (alphabet: {pipeline.alphabet}, split: {pipeline.split})" if pipeline else ""


def run_html(run: Trained) -> str:
    tokenizer = run.tokenizer()
    chips, words = Chips.of(tokenizer), [word for word, _ in run.words.most_common()]
    cuts = (
        h("span.cut", chips.row(tokenizer.encode_word(words[place][:LONGEST])))
        for place in _spread(len(words), WORDS_SHOWN)
    )
    pairs = getattr(run, "pairs", ())
    return _picture(
        about_run(run),
        h("p.aside", "Words of the corpus as it cuts them, from the commonest to the rarest:"),
        h("div.chips", cuts),
        _merges(chips, pairs, getattr(run, "counts", ())) if pairs else _tokens(chips),
    )


def tokenizer_html(tokenizer: Vocabulary) -> str:
    chips = Chips.of(tokenizer)
    encoder = getattr(tokenizer, "replay_encoder", tokenizer)  # so a real model has merges too
    pairs = getattr(encoder, "pairs", ())
    return _picture(
        about_tokenizer(tokenizer), _tokens(chips), _merges(chips, pairs) if pairs else None
    )


def _spread(total: int, most: int) -> Iterable[int]:
    """Places from the first to the last, closer together at the start."""
    if total <= most:
        return range(total)
    return sorted({round(place) - 1 for place in np.geomspace(1, total, most)})


def _tokens(chips: Chips) -> Child:
    size = len(chips.tokens)
    ids = np.linspace(0, size - 1, min(size, TOKENS_SHOWN)).round().astype(int).tolist()
    which = "Its tokens" if len(ids) == size else f"{len(ids)} of its tokens, evenly spaced"
    return h("p.aside", f"{which}, with their ids:"), h("div.chips", map(chips.with_id, ids))


def _merges(chips: Chips, pairs: Sequence[Pair], counts: Sequence[int] = ()) -> Markup:
    """The first merges and the last. A tokenizer has no counts."""

    def row(index: int) -> list[Child]:
        left, right = pairs[index]
        made = chips.chip(chips.tokens[left].join(chips.tokens[right]))
        count = [f"{counts[index]:,}"] if counts else []
        return [f"{index + 1:,}", chips.pair(pairs[index]), made, *count]

    head = ["Merge", "Pair", "New token", *(["Count"] if counts else [])]
    every = range(len(pairs))
    if len(pairs) <= FIRST_MERGES + LAST_MERGES + 1:
        return table(head, map(row, every))
    gap: list[Child] = ["⋮", *[""] * (len(head) - 1)]
    return table(head, [*map(row, every[:FIRST_MERGES]), gap, *map(row, every[-LAST_MERGES:])])


def _picture(title: str, *body: Child) -> str:
    # The last two classes stop Jupyter from reading a token's dollar signs as mathematics.
    style = h("style", Markup(chips_css() + _CSS))
    return str(
        h("div.lab.notebook.tex2jax_ignore.mathjax_ignore", style, h("p", h("b", title)), body)
    )
