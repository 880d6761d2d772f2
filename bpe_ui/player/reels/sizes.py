"""The reel whose steps are vocabulary sizes."""

from collections.abc import Iterator, Mapping, Sequence

import plotly.graph_objects as go

from bpe_core.analysis.measures import MOST_UNKNOWN, RARE
from bpe_core.analysis.sweep import Point, nearest
from bpe_core.base.run import Run
from bpe_ui.player.reel import Frame, Reel
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, joined, plural
from bpe_ui.render.prose.labels import TEXT_TITLE
from bpe_ui.render.results import size_charts


class SizeReel(Reel):
    unit = "Vocabulary size"
    text_title = TEXT_TITLE

    def __init__(
        self, sizes: Sequence[int], results: Mapping[str, tuple[Run, list[Point]]], key: object
    ) -> None:
        self.sizes, self.results = sizes, dict(results)
        self.key, self.last = ("sizes", key, list(results)), len(sizes) - 1

    def outline(self) -> dict[str, object]:
        return super().outline() | {"values": list(self.sizes)}

    def frames(self, steps: range) -> Iterator[Frame]:
        name, (_, points) = next(iter(self.results.items()))
        for step in steps:
            point = nearest(points, self.sizes[step])
            said = (
                f"With {point.size:,} tokens, {name} packs {point.train.bytes_per_token:.2f} bytes"
                " of its training text into a token"
            )
            if held := point.held_out:
                said += (
                    f", and {held.bytes_per_token:.2f} of held-out text, which it has never seen"
                )
            said += f". {point.train.rare:.0%} of its tokens occur under {RARE} times in training."
            for other, (_, theirs) in self.results.items():
                near = nearest(theirs, self.sizes[step])
                if (lost := near.fairest.unknown) > MOST_UNKNOWN:
                    said += f" {lost:.0%} of {other}'s tokens are unknown, which only looks short."
            yield Frame(joined(said), cursor=self.sizes[step])

    def texts(self, steps: range, text: str) -> Iterator[str]:
        for step in steps:
            rows = []
            for name, (run, _) in self.results.items():
                tokenizer = run.sized(size := run.nearest(self.sizes[step]))
                ids = tokenizer.encode(text)
                at = "" if size == self.sizes[step] else f" at {size:,}"
                rows.append(
                    h(
                        "div.line",
                        h("span.total", h("b", name), at, " ", plural(len(ids), "token")),
                        Chips.of(tokenizer).text(ids),
                    )
                )
            yield joined(rows)

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        series = {name: points for name, (_, points) in self.results.items()}
        return size_charts.curves(series, self.sizes[-1])
