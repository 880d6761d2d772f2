"""The Tokenize page's pictures of one text."""

from collections.abc import Collection, Sequence

from markupsafe import Markup

from bpe_core.algorithms.run import Ints
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips, visible
from bpe_core.display.markup import Child, figures, h, joined, listed, plural, table
from bpe_core.metrics.measures import TextTotals
from bpe_core.metrics.round_trip import Changes, Stages
from bpe_core.text.token import UNKNOWN, Token
from bpe_ui.drawing.verdicts import per_unit

PAGE = 400  # tokens drawn at a time
PREVIEW = 120  # items in a picture that is not paged


def _describe(tokenizer: Tokenizer, chips: Chips, id: int, counts: Ints | None) -> str:
    token = tokenizer.tokens[id]
    shown = token.content[:24]
    numbers = (
        f"{' '.join(map(str, shown))}{' …' * (shown != token.content)} (hex"
        f" {shown.hex(' ').upper()})"
    )
    facts = [f"\u2068{chips.label(id)}\u2069", f"id {id}"]
    facts.append(f"bytes {numbers}" if token.content and token.kind != "unknown" else "no bytes")
    replay_encoder = tokenizer.replay_encoder
    if replay_encoder and replay_encoder.replays_merges and token.kind == "text":
        if made := replay_encoder.parts(id):
            facts.append(f"made by merge {made[1]:,}")
        else:
            is_symbol = len(token.content.decode(errors="replace")) <= 1
            facts.append("in the alphabet" if is_symbol else "made by no merge")
    if counts is not None and token.kind != "special":
        facts.append(f"used {plural(int(counts[id]), 'time')} in the corpus")
    return " · ".join(facts)


def linked(
    tokenizer: Tokenizer,
    chips: Chips,
    ids: Sequence[int],
    counts: Ints | None,
    starts: Collection[int] = (),
) -> Markup:
    """Chips above their ids. frontend/chip_pointing.js links the two on hover and on focus."""
    drawn = [
        chips.chip(
            id,
            "starts" * (i in starts),
            data_link=i,
            tabindex=-1 if i else 0,
            role="img",
            aria_label=_describe(tokenizer, chips, id, counts),
        )
        for i, id in enumerate(ids)
    ]
    return h(
        "div.card",
        h(
            "div.chips.large",
            chips.row(ids, drawn) or "No tokens: the text is empty, or the split drops all of it.",
        ),
        h(
            "div.ids",
            (joined(h("span", str(id), data_link=i), " ") for i, id in enumerate(ids)),
            tabindex=0,
        ),
        h(
            "p.info",
            "The numbers are the tokens' ids. Tap or point at a token to learn more about it.",
        ),
        data_picture="Your text, cut",
    )


def described(changes: Changes) -> Markup:
    def change(before: str, after: str) -> Markup:
        was, now = (h("span.chip.symbol", visible(text[:24])) for text in (before, after))
        if before and after:
            return joined(was, " became ", now)
        return joined(was, " was dropped") if before else joined("an extra ", now, " appeared")

    shown = listed([change(*each) for each in changes.found[:5]], max(len(changes.found) - 5, 0))
    return joined(shown, ", with more further on" * changes.goes_on)


def badge(stages: Stages, caveat: str = "") -> Markup:
    if not stages.losses:
        return h(
            "p.note.good",
            h("b", "✓ Exact round trip."),
            " Decoding the ids gives back this very text.",
            caveat,
        )
    losses = (
        joined(f" In {loss.stage}: ", described(loss.changes), ".")
        for loss in stages.losses
        if loss.changes.found
    )
    return h("p.note.problem", h("b", "✕ Not a round trip."), losses, caveat)


def _more(items: Sequence[object], most: int = PREVIEW) -> str:
    return f" … and {len(items) - most:,} more" * (len(items) > most)


def stage_table(chips: Chips, text: str, stages: Stages) -> Markup:
    def as_text(text: str) -> Child:
        return joined(visible(text[:600]), _more(text, 600))

    def as_chips(ids: Sequence[int]) -> Child:
        return h("div.chips", chips.row(ids[:PREVIEW]), _more(ids))

    words = Chips(stages.words[:PREVIEW])
    words.space, words.end = chips.space, chips.end
    rows: list[list[Child]] = [
        ["1. Raw", as_text(text)],
        ["2. Normalised", as_text(stages.normalised)],
        ["3. Split", h("div.chips", words.row(range(len(words.tokens))), _more(stages.words))],
        ["4. Symbols", as_chips(stages.symbols)],
        ["5. Tokens", as_chips(stages.ids)],
        ["6. Ids", h("span.raw", " ".join(map(str, stages.ids[:PREVIEW])), _more(stages.ids))],
        ["7. Decoded", as_text(stages.decoded)],
    ]
    if stages.is_followed:
        return table([], rows)
    reason = "Our replay does not reach this tokenizer's ids, so stages 2 to 4 are left out."
    return joined(table([], [rows[0], *rows[4:]]), h("p.aside", reason))


def totals(counted: TextTotals) -> Markup:
    shown = {
        "Tokens": f"{counted.tokens:,}",
        "Characters": f"{counted.characters:,}",
        "Bytes": f"{counted.bytes:,}",
        "Words between spaces": f"{counted.words:,}",
        f"Tokens per {counted.length.unit}": per_unit(counted.tokens, counted.length),
        "Unknown": f"{counted.unknown:,}",
    }
    return h("div.text-totals", figures(shown.items()))


def extremes(text: str, words: Sequence[str], known: Collection[str] | None, tokens: int) -> Markup:
    """The text as whole words and as single characters: subwords lie between the two."""
    missing = [word for word in words if known is not None and word not in known]
    word_chips = Chips([Token(word.encode()) for word in words[:60]])
    drawn = [
        word_chips.chip(i, "unknown" if known is not None and word not in known else "")
        for i, word in enumerate(words[:60])
    ]
    letters = Chips([Token(character.encode()) for character in text[:PREVIEW]])
    unknown = (
        f", of which {len(missing):,} out of vocabulary (dashed): the corpus never had them, so"
        f" each would be {UNKNOWN.content.decode()}"
    )
    return joined(
        h(
            "p.aside",
            h("b", f"As whole words and punctuation marks: {len(words):,}"),
            unknown if missing else "",
        ),
        h(
            "div.chips",
            word_chips.row(range(len(drawn)), drawn),
            _more(words, 60),
            data_picture="Your text, as whole words",
        ),
        h(
            "p.aside.spaced",
            h("b", f"As characters: {len(text):,}"),
            f", which is {len(text) / tokens:.1f} for each token" if tokens else "",
        ),
        h(
            "div.chips.small",
            letters.row(range(len(letters.tokens))),
            _more(text),
            data_picture="Your text, as characters",
        ),
    )
