"""What the replay of another tool's file adds: its words, and a check against its real ids."""

from collections.abc import Iterator
from itertools import takewhile

import regex

from bpe_core.analysis.round_trip import changes
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.library.preparing import FilePipeline
from bpe_core.text.token import Token
from bpe_ui.elements.messages import aside, draw, note
from bpe_ui.render import inspector
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, h, joined

READ = 2_000  # characters that the remarks are about
SHOWN = 40  # words or tokens in a row


def _remarks(
    pipeline: FilePipeline, text: str, words: list[Token], chips: Chips
) -> Iterator[Child]:
    file = pipeline.preparer.file
    if file.normalisers:
        # Spaces are left out: the row of words shows what became of them.
        read = "".join(part for part, _ in pipeline.segments(text))
        before, after = (regex.sub(r"[\s▁]+", "", each) for each in (text, read))
        if before != after and not file.maps_bytes_first:
            yield joined(
                "First its normaliser acts: ", inspector.described(changes(before, after)), "."
            )
    han = (word for word in words if regex.fullmatch(r"\p{Han}", word.content.decode()))
    if file.sets_han_apart and (example := next(han, None)):
        yield joined(
            "BERT's normaliser sets each Han (Chinese) character apart, such as ",
            chips.chip(Token(example.content)),
            ". Each is a word of its own, so no token can hold two of them.",
        )
    if example := next((word for word in words if word.kind == "special"), None):
        yield joined(
            "An added token, such as ",
            chips.chip(example),
            f", is found before the split, and {file.algorithm} never cuts it.",
        )
    if not file.has_split:
        yield (
            "The file has no split. But no token of it reaches over the space before a word, so"
            " each word can be replayed by itself."
            if pipeline.parts_at_spaces
            else "The file has no split, so a token can reach over a space."
        )


def show_words(replica: WordTokenizer, text: str) -> None:
    """The way from the text to its words, if a file decides it."""
    if not isinstance(replica.pipeline, FilePipeline):
        return
    chips, words = Chips.of(replica), replica.uncut(text[:READ])
    if not words:
        return
    is_all = len(words) <= SHOWN and len(text) <= READ
    lead = (
        "The file turns your text into these words:"
        if is_all
        else "The file's first words for your text:"
    )
    row = (chips.chip(word._replace(ends=False)) for word in words[:SHOWN])
    draw(h("p.aside", lead), h("div.chips", row))
    if remarks := list(_remarks(replica.pipeline, text[:READ], words, chips)):
        aside([[remark, " "] for remark in remarks])


def _alike(ours: list[int], real: list[int]) -> int:
    """How many ids two lists start with alike."""
    return sum(1 for _ in takewhile(lambda ids: ids[0] == ids[1], zip(ours, real, strict=False)))


def compare_ids(tokenizer: Tokenizer, text: str) -> None:
    """Show where the replica cuts the text differently. We do not know why, so give no reason."""
    replica = tokenizer.replica
    if replica is None or replica is tokenizer:
        return
    ours, real = replica.encode(text), tokenizer.encode(text)
    if ours == real:
        return
    start = _alike(ours, real)
    end = len(real) - _alike(ours[start:][::-1], real[start:][::-1])
    note(
        f"Our replay differs from the real tokenizer, first at token {start + 1:,} of your text."
        " The library's tokens are the real ones. There it gives ",
        Chips.of(tokenizer).row(real[start:end][:SHOWN]) or "no token.",
        " and more." if end - start > SHOWN else "",
    )
