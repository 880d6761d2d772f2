"""The three questions about a vocabulary's size, as timelines."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bpe_core.algorithms.run import Run, Training
from bpe_core.metrics.costs import cost, suggested_size
from bpe_core.metrics.modelling import LONG, SHORT, Modelled
from bpe_core.metrics.sweep import log_sizes, nearest
from bpe_core.text.corpus import Corpus
from bpe_core.text.sampling import even_sample
from bpe_ui.drawing.size_charts import Curve, measure_curves
from bpe_ui.player.sizes import CostTimeline, LengthTimeline, ModelTimeline, Series
from bpe_ui.server import cached
from bpe_ui.server.limits import LIMITS

PROMPT = "We must"  # for the speeches


@dataclass(frozen=True)
class Study:
    trainings: list[Training]  # BPE, whose sizes the slider has, and perhaps another
    held: Corpus | None
    parts: Mapping[str, Corpus]  # of the held-out text, if it has several

    @cached_property
    def sizes(self) -> list[int]:
        return log_sizes(cached.run(self.trainings[0]).sizes)

    @property
    def runs(self) -> list[Run]:
        return [*map(cached.run, self.trainings)]

    @property
    def curves(self) -> dict[str, Curve]:
        return measure_curves(self.trainings[0].corpus, self.held, *self.parts.values())

    def series(self, training: Training, *, held_out: bool = True) -> Series:
        """On the training text if none is held out."""
        swept = cached.sweep(training, self.held, self.sizes)
        points, name = [nearest(swept, size) for size in self.sizes], cached.run(training).algorithm
        if held_out and self.held and points[0].held_out:
            return Series(name, self.held, [point.fairest for point in points])
        return Series(name, training.corpus, [point.train for point in points])

    def of_parts(self) -> list[Series]:
        found = []
        for name, part in self.parts.items():
            swept = cached.sweep_of(self.trainings[-1], part, self.sizes)
            found.append(Series(name, part, [nearest(swept, size).train for size in self.sizes]))
        return found

    def lengths(self, measure: str) -> LengthTimeline:
        training = [self.series(each, held_out=False) for each in self.trainings]
        held = self.of_parts() or [self.series(each) for each in self.trainings if self.held]
        key = "sizes", self, measure
        return LengthTimeline(key, self.sizes, self.runs, self.curves[measure], held, training)

    @cached_property
    def modelled(self) -> Training:
        """Where the model gets only a sample, so does its tokenizer. A vocabulary that had seen
        more text than the model would make the largest size look best."""
        training = self.trainings[-1]
        sample = even_sample(training.corpus.text, LIMITS.model_text)
        is_whole = len(sample) == len(training.corpus.text)
        return training if is_whole else replace(training, corpus=Corpus(sample))

    @cached_property
    def model(self) -> Modelled | None:
        if not (self.held and self.held.text and self.trainings[0].corpus.text):
            return None
        found = cached.models(self.modelled, [self.held, *self.parts.values()], self.sizes)
        found = found._replace(is_sampled=self.modelled is not self.trainings[-1])
        return found if found.bits_per_byte[LONG][0] else None

    def bits(self, model: Modelled) -> dict[str, list[float]]:
        (short, *_), (long, *parts) = (model.bits_per_byte[order] for order in (SHORT, LONG))
        both = {"It sees 1 token back": short, f"It sees {LONG - 1} tokens back": long}
        curves = dict(zip(self.parts, parts, strict=True)) or both
        return {name: bits for name, bits in curves.items() if bits}

    def modelling(self, model: Modelled, seed: int) -> ModelTimeline:
        key, run = ("writing", self, seed), cached.run(self.modelled)
        return ModelTimeline(key, self.sizes, run, model, self.bits(model), seed)

    def costs(self, width: int, layers: int, context: int, tied: bool) -> CostTimeline:
        series = self.series(self.trainings[-1])
        cost_of = partial(cost, width=width, layers=layers, context=context, tied=tied)
        each = [cost_of(m.vocab_size, m.bytes_per_token) for m in series.measures]
        key = "costs", self, width, layers, context, tied
        suggested = suggested_size(width, layers)
        return CostTimeline(key, self.sizes, self.runs[-1], series, each, suggested)
