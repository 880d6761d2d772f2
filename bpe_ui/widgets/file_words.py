"""For a loaded file: how it splits the text, and a check of our replay against its real ids."""

from collections.abc import Iterator

import regex

from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined
from bpe_core.metrics.round_trip import agreement, changes
from bpe_core.text.token import Token
from bpe_core.tokenizer_files.probes import FilePipeline
from bpe_ui.drawing import inspector
from bpe_ui.widgets.messages import aside, draw, note

MAX_CHARACTERS = 2_000  # of the text that `show_words` describes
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


def show_words(replay_encoder: WordTokenizer, text: str) -> None:
    """Show how a loaded file normalises the text and splits it into words."""
    if not isinstance(replay_encoder.pipeline, FilePipeline):
        return
    chips, words = Chips.of(replay_encoder), replay_encoder.words_as_tokens(text[:MAX_CHARACTERS])
    if not words:
        return
    is_all = len(words) <= SHOWN and len(text) <= MAX_CHARACTERS
    lead = (
        "The file turns your text into these words:"
        if is_all
        else "The file's first words for your text:"
    )
    row = (chips.chip(word._replace(ends=False)) for word in words[:SHOWN])
    draw(h("p.aside", lead), h("div.chips", row))
    if remarks := list(_remarks(replay_encoder.pipeline, text[:MAX_CHARACTERS], words, chips)):
        aside([[remark, " "] for remark in remarks])


def compare_ids(tokenizer: Tokenizer, text: str) -> None:
    """Show where the replay encoder's ids differ from the real tokenizer's, if they do."""
    replay_encoder = tokenizer.replay_encoder
    if replay_encoder is None or replay_encoder is tokenizer:
        return
    ours, real = replay_encoder.encode(text), tokenizer.encode(text)
    if ours == real:
        return
    start = agreement(ours, real)
    end = len(real) - agreement(ours[start:][::-1], real[start:][::-1])
    note(
        f"Our replay differs from the real tokenizer, first at token {start + 1:,} of your text."
        " The library's tokens are the real ones. There it gives ",
        Chips.of(tokenizer).row(real[start:end][:SHOWN]) or "no token.",
        " and more." if end - start > SHOWN else "",
    )
