"""The tabs “Why this cut?” and “Random cuts”: how each algorithm encodes one word.

Also why a comparison lost text, with the cure.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import regex
import streamlit as st

from bpe_core import InputError
from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.algorithms.wordpiece_encoding import WordPieceTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, plural, table
from bpe_core.metrics.measures import Measures
from bpe_core.metrics.round_trip import agreement, changes
from bpe_core.metrics.verdicts import MOST_LOST
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.token import Token
from bpe_core.tokenizer_files.probes import FilePipeline
from bpe_ui.drawing import inspector
from bpe_ui.drawing.workings import n_best_table, replay_table, trace_table
from bpe_ui.player import lattice
from bpe_ui.state import params, session
from bpe_ui.state.params import Number
from bpe_ui.widgets import controls, downloads, player
from bpe_ui.widgets.messages import aside, draw, finding, note

DRAWS = 200  # random segmentations of a word
MAX_SYMBOLS = 120  # in a word that is explained

DROPPED = (
    "The vocabulary has no token for any symbol of this word, and no unknown token. So the word is"
    " left out."
)

MAX_CHARACTERS = 2_000  # of the text that `show_words` describes
SHOWN = 40  # words or tokens in a row
MAX_MENU_WORDS = 200

# An algorithm that is missing here still shows its tokens, with no explanation.
Explainer = Callable[[Any, str], None]


def offer_bytes(results: Iterable[tuple[Training, Measures]], *switch_off: params.Switch) -> None:
    """If unknown characters spoil a comparison, one click gives every algorithm the bytes."""
    if not any(
        training.convention.pipeline.alphabet == "characters"
        and measures.unknown_rate
        and measures.lost_ignoring_case > MOST_LOST
        for training, measures in results
    ):
        return

    def use_bytes() -> None:
        session.put(params.ALPHABET, "bytes")
        for switch in switch_off:
            session.put(switch, None)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Use the byte alphabet", on_click=use_bytes, type="primary")
        aside("The held-out text has characters that training never saw. Bytes can spell them all.")


def check_fits(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"That word has {size:,} symbols, and the picture holds {limit}. Pick a shorter one."
        )


def show_samples(tokenizer: WordTokenizer, drawn: Sequence[tuple[Iterable[int], int]]) -> None:
    chips, segmentations = Chips.of(tokenizer), [(list(ids), times) for ids, times in drawn]
    finding(
        f"{DRAWS} draws gave {plural(len(segmentations), 'segmentation')}. The commonest came"
        f" {segmentations[0][1] / DRAWS:.0%} of the time."
    )
    rows = (
        [str(n), h("meter", value=n, max=DRAWS, aria_label="Share of the draws"), chips.text(ids)]
        for ids, n in segmentations[:12]
    )
    draw(table(["Times", "Share", "Segmentation"], rows))
    if len(segmentations) > 12:
        aside("The 12 commonest are shown, and the download has all.")
    labels = [" ".join(map(chips.label, ids)) for ids, _ in segmentations]
    downloads.csv_button(
        "segmentations", {"Segmentation": labels, "Times": [n for _, n in segmentations]}
    )


def sampling_controls(label: str, parameter: Number) -> tuple[float, int]:
    """A share, from a slider in per cent, and a seed."""
    with st.container(horizontal=True, gap="medium"):
        percent = controls.slider(label, parameter, format="%d%%")
        return percent / 100, controls.number("Seed", params.DRAW_SEED, width=140)


# BPE replays its merges. With dropout, it skips some at random.


def _broken_character(tokenizer: BPETokenizer, ids: list[int]) -> str:
    """The first character whose bytes are spread over several tokens, or ""."""
    contents = [tokenizer.tokens[id].content for id in ids]
    whole = b"".join(contents)
    boundaries = set(accumulate(map(len, contents)))
    start = 0
    for character in whole.decode(errors="surrogateescape"):  # a file can drop some bytes
        end = start + len(character.encode(errors="surrogateescape"))
        if boundaries.intersection(range(start + 1, end)):
            return character
        start = end
    return ""


def explain_bpe(tokenizer: BPETokenizer, word: str) -> None:
    chips, symbols = Chips.of(tokenizer), tokenizer.alphabet.symbols(word)
    if not symbols:
        finding(DROPPED)
        return
    check_fits(len(symbols), MAX_SYMBOLS)
    ids = tokenizer.merged(symbols.copy())
    if (whole := tokenizer.whole(word)) is None:
        turns = len(symbols) - len(ids)
        finding(
            "BPE replays its merges in the order in which it learned them. ",
            f"Here that takes {plural(turns, 'turn')}, and leaves "
            if turns
            else "None of them applies here, so the word stays as ",
            chips.row(ids),
        )
    else:
        finding("The whole word is in the vocabulary, so no merge runs: ", chips.chip(whole))
        aside(
            "The file asks for this with its setting ignore_merges. Without it, the merges below"
            " would ",
            "reach the same token." if ids == [whole] else ["leave ", chips.row(ids)],
        )
    if tokenizer.pipeline.alphabet == "bytes" and (broken := _broken_character(tokenizer, ids)):
        aside(
            "This tokenizer starts from bytes, not from characters. ",
            h("bdi", broken),
            f" is {len(broken.encode())} bytes in UTF-8, and the merges here do not join them all,"
            " so it is spread over several tokens. That is usual for characters that were rare in"
            " the training text.",
        )
    if any(tokenizer.tokens[id].kind == "fallback" for id in symbols):
        aside("Byte fallback: a character that the vocabulary lacks is written as its bytes.")
    draw(replay_table(tokenizer, word))
    aside("The merge tree of each token:")
    forest = h("div.forest", (chips.tree(id, tokenizer.parts) for id in ids))
    draw(h("div.scroll", forest, tabindex=0, data_picture="The merge trees"))


def vary_bpe(tokenizer: BPETokenizer, word: str) -> None:
    if not (symbols := tokenizer.alphabet.symbols(word)):
        finding(DROPPED)
        return
    check_fits(len(symbols), MAX_SYMBOLS // 2)
    aside(
        "BPE-dropout overlooks each possible merge with some probability, so that a model in"
        " training sees many cuts of one word.",
        " It always uses the merges, even for a word that this file would take whole."
        if tokenizer.whole(word) is not None
        else "",
    )
    probability, seed = sampling_controls("Dropout probability", params.DROPOUT)
    show_samples(tokenizer, tokenizer.dropout(word, probability, seed, DRAWS).most_common())


# WordPiece tries prefixes, longest first.


def explain_wordpiece(tokenizer: WordPieceTokenizer, word: str) -> None:
    ids = tokenizer.encode_word(word)
    row = Chips.of(tokenizer).row(ids)
    if tokenizer.too_long(word):
        return finding(
            f"The word has over {tokenizer.longest_word} symbols, so WordPiece gives ",
            row,
            " without trying.",
        )
    check_fits(len(tokenizer.alphabet.symbols(word)), MAX_SYMBOLS)
    if ids == [tokenizer.unknown]:
        finding(
            "At one place not even a single symbol fits. The pieces found so far are thrown away,"
            " and the whole word becomes ",
            row,
        )
    else:
        finding("WordPiece takes the longest piece that fits, then goes on from its end: ", row)
    return draw(trace_table(tokenizer, word))


# Unigram searches a lattice, and can sample a path from it at random.


def explain_unigram(tokenizer: UnigramTokenizer, word: str) -> None:
    check_fits(len(tokenizer.units(word)), lattice.MAX_WORD)
    timeline = lattice.LatticeTimeline(tokenizer, word)
    player.play(timeline, param=params.POSITION, start=timeline.last)
    if (ids := tokenizer.encode_word(word)) != [edge.id for edge in tokenizer.best_path(word)]:
        rule = (
            "each unknown character is written as its bytes"
            if tokenizer.alphabet.fallback
            else "unknown characters that stand together become one token"
        )
        aside(f"After the search, {rule}. So the word ends as ", Chips.of(tokenizer).row(ids))
    n = controls.number("The best segmentations: how many", params.BEST, width=260)
    draw(n_best_table(tokenizer, word, n))


def vary_unigram(tokenizer: UnigramTokenizer, word: str) -> None:
    check_fits(len(tokenizer.units(word)), MAX_SYMBOLS)
    aside(
        "Subword regularisation draws a cut by its probability. Above 100%, unlikely cuts come more"
        " often; near 0, only the best."
    )
    temperature, seed = sampling_controls("Temperature", params.TEMPERATURE)
    drawn = tokenizer.sample(word, temperature, seed, DRAWS).most_common()
    show_samples(tokenizer, [([edge.id for edge in path], times) for path, times in drawn])


# For a loaded file: how it splits the text, and a check of our replay against its real ids.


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


WHY: dict[str, Explainer] = {
    "BPE": explain_bpe,
    "WordPiece": explain_wordpiece,
    "Unigram": explain_unigram,
}
VARY: dict[str, Explainer] = {"BPE": vary_bpe, "Unigram": vary_unigram}


@shared_regex_budget()
def choose_word(tokenizer: WordTokenizer, text: str) -> str:
    """A menu of the text's words. The default is a long word that takes several tokens."""
    pipeline, chips = tokenizer.pipeline, Chips.of(tokenizer)
    parts = (part for part, is_special in pipeline.segments(text) if not is_special)
    words = list(dict.fromkeys(word for part in parts for word in pipeline.words(part)))
    if not words:
        raise InputError("There is no word to explain. Type some text above.")
    if len(words) > MAX_MENU_WORDS:
        label = (
            f"Your text has {len(words):,} different words, and the menu holds"
            f" {MAX_MENU_WORDS}. Find one"
        )
        query = controls.search(label, params.FIND)
        words = [word for word in words if query.strip().lower() in word.lower()]
        words = sorted(words, key=len)[:MAX_MENU_WORDS] if query else words[:MAX_MENU_WORDS]
        if not words:
            raise InputError("No word of your text holds that. Try a shorter part of it.")

    def interest(word: str) -> tuple[bool, bool, int, int]:
        pieces = len(tokenizer.encode_word(word))
        return word.strip().isalpha(), len(word) < 14, min(pieces, 2), len(word)

    hardest = max(words, key=interest)
    options = {word: chips.label(Token(word.encode())) for word in words}
    if session.raw(params.WORD) not in options:
        session.edit(params.WORD, None)  # the text has changed since it was picked
    return controls.select("A word of your text", params.WORD, options, hardest, width=320)


def why(tokenizer: Tokenizer, text: str) -> None:
    """The tab that explains how one word of the text is encoded."""
    if (encoder := tokenizer.replay_encoder) is None:
        return _cannot_replay(tokenizer)
    show_words(encoder, text)
    compare_ids(tokenizer, text)
    word = choose_word(encoder, text)
    if explainer := WHY.get(encoder.algorithm):
        return explainer(encoder, word)
    return finding(
        f"{encoder.algorithm} cuts it into ", Chips.of(encoder).row(encoder.encode_word(word))
    )


def vary(tokenizer: Tokenizer, text: str) -> None:
    """The tab that samples random segmentations of one word of the text."""
    if (encoder := tokenizer.replay_encoder) is None:
        return _cannot_replay(tokenizer)
    compare_ids(tokenizer, text)
    word = choose_word(encoder, text)
    if explainer := VARY.get(encoder.algorithm):
        return explainer(encoder, word)
    return aside(
        f"{encoder.algorithm} always cuts a word the same way. BPE has dropout, and Unigram can"
        " sample."
    )


def _cannot_replay(tokenizer: Tokenizer) -> None:
    aside(
        f"BPE Lab cannot replay this {tokenizer.algorithm} tokenizer step by step. The"
        " tokens that are shown for your text are its real ones."
    )
