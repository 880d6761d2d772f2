"""The reel whose steps are vocabulary sizes."""

from collections.abc import Iterator, Mapping, Sequence

import plotly.graph_objects as go

from bpe_core.analysis.findings import Entry
from bpe_core.analysis.measures import lost_share
from bpe_core.analysis.sweep import Point, nearest
from bpe_core.base.run import Run
from bpe_ui.player.reel import Frame, Reel
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, joined, plural
from bpe_ui.render.prose import verdicts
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
                f"With a vocabulary of {point.size:,}, {name} packs"
                f" {point.train.bytes_per_token:.2f} bytes"
                " of its training text into a token"
            )
            if held := point.held_out:
                packing = verdicts.marked(f"{held.bytes_per_token:.2f}", Entry(name, 0, held.lost))
                said += f", and {packing} of the held-out text"
            said += f". {verdicts.rare_tokens(point.train.rare)}"
            for other, (_, theirs) in self.results.items():
                if (entry := Entry(other, 0, theirs[0].fairest.lost)).lost_text:
                    said += f" {other}{verdicts.LOST_MARK} loses {verdicts.percent(entry.lost)}"
                    said += " of the measured text."
            yield Frame(joined(said), cursor=self.sizes[step])

    def texts(self, steps: range, text: str) -> Iterator[str]:
        for step in steps:
            rows, has_loss = [], False
            for name, (run, _) in self.results.items():
                tokenizer = run.sized(size := run.nearest(self.sizes[step]))
                ids = tokenizer.encode(text)
                at = "" if size == self.sizes[step] else f" at {size:,}"
                entry = Entry(name, len(ids), lost_share(tokenizer, text, ids))
                length = verdicts.marked(plural(len(ids), "token"), entry)
                has_loss |= entry.lost_text
                rows.append(
                    h(
                        "div.line",
                        h("span.total", h("b", name), at, " ", length),
                        Chips.of(tokenizer).text(ids),
                    )
                )
            yield joined(rows, h("p.key", verdicts.LOST_KEY) if has_loss else None)

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        series = {name: points for name, (_, points) in self.results.items()}
        return size_charts.curves(series, self.sizes[-1])
