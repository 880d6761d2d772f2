"""A word's lattice as a picture, with Viterbi filling it in."""

from collections.abc import Iterator

from markupsafe import Markup

from bpe_core.algorithms.unigram_encoding import Edge, UnigramTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined
from bpe_core.text.token import Token
from bpe_ui.player.timeline import Frame, Timeline

MAX_WORD = 30  # symbols that fit in one picture
STRIDE, MARGIN, RISE = 76, 44, 30  # pixels: between nodes, at each side, between levels of arcs


def signed(score: float) -> str:
    return f"{score:z.2f}".replace("-", "−")


def addition(before: float, score: float) -> str:
    """With an equals sign only if the figures add up as they are shown."""
    terms, total = f"{signed(before)} − {abs(score):.2f}", signed(before + score)
    if signed(round(before, 2) + round(score, 2)) == total:
        return f"{terms} = {total}"
    return f"{terms} ≈ {total} (each figure is rounded)"


class LatticeTimeline(Timeline):
    unit = "Position"
    main_title = "The lattice: each arc is a piece, and each path is a way to cut the word"

    def __init__(self, tokenizer: UnigramTokenizer, word: str) -> None:
        # Only the word's own pieces are kept, or the timeline would hold a whole vocabulary.
        edges = list(tokenizer.lattice(word))
        chips = Chips.of(tokenizer)
        units = tokenizer.units(word)
        self.edges, self.last = edges, len(units)
        self.best, self.into = tokenizer.viterbi(word)
        self.paths = [tokenizer.best_path(word, end) for end in range(self.last + 1)]
        self.labels = {edge.id: chips.label(edge.id) for edge in edges}
        self.chips = {edge.id: chips.chip(edge.id) for edge in edges}
        self.symbols = [
            chips.label(Token(u.encode() if isinstance(u, str) else bytes([u]))) for u in units
        ]
        self.key = "lattice", edges, self.labels, self.symbols

    def frames(self, steps: range) -> Iterator[Frame]:
        return (Frame(self.sentence(step), main=self.picture(step)) for step in steps)

    def sentence(self, position: int) -> Markup:
        if position == 0:
            return joined(
                "Viterbi starts with a score of 0. Each piece adds its log-probability, which is"
                " the same as multiplying the probabilities. Each position keeps only the best"
                " total that reaches it."
            )
        edge, ways = self.into[position], sum(edge.end == position for edge in self.edges)
        total = addition(self.best[edge.start], edge.score)
        lead = (
            "One piece ends here: " if ways == 1 else f"{ways:,} pieces end here, and none beats "
        )
        sentence = joined(lead, self.chips[edge.id], f", with {total}.")
        if position < self.last:
            return sentence
        path = [self.chips[edge.id] for edge in self.paths[-1]]
        return joined(sentence, " Following the winners back gives ", path)

    def picture(self, position: int) -> Markup:
        levels = sorted({edge.end - edge.start for edge in self.edges})
        base = 22 + RISE * len(levels)

        def arc(edge: Edge) -> Markup:
            left, right = (MARGIN + STRIDE * at for at in (edge.start, edge.end))
            rise = RISE * (1 + levels.index(edge.end - edge.start))
            if edge in self.paths[position]:
                kind = "best"
            elif edge.end == position:
                kind = "tried"
            else:
                kind = "seen" if edge.end < position else "unseen"
            curve = f"M{left} {base} Q{(left + right) / 2} {base - 2 * rise} {right} {base}"
            label = h("text", self.labels[edge.id], x=(left + right) / 2, y=base - rise - 4)
            return h(
                f"g.{kind}",
                h("path", d=curve),
                label,
                h("title", f"log-probability {signed(edge.score)}"),
            )

        def node(at: int) -> Markup:
            x = MARGIN + STRIDE * at
            score = signed(self.best[at]) if at <= position else "?"
            return h(
                "g.node.here" if at == position else "g.node",
                h("circle", cx=x, cy=base, r=7, data_in_view="" if at == position else None),
                h("text.score", score, x=x, y=base + 30),
                (
                    h("text.symbol", self.symbols[at], x=x + STRIDE / 2, y=base + 6)
                    if at < self.last
                    else None
                ),
            )

        arcs = map(arc, sorted(self.edges, key=lambda edge: edge in self.paths[position]))
        size = {"width": 2 * MARGIN + STRIDE * self.last, "height": base + 40}
        svg = h(
            "svg.lattice",
            arcs,
            map(node, range(self.last + 1)),
            role="img",
            aria_label="The word's lattice",
            **size,
        )
        return h("div.scroll", svg, tabindex=0)
