"""The corpus and settings that all pages share, read from the visit's parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import regex

from bpe_core import Pipeline
from bpe_core.base.run import Training
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Pair
from bpe_core.training import ALGORITHMS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.samples import SAMPLES, Sample
from bpe_ui.session import params, tie_choices, visits

TITLES = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
SMALL = 2_000  # bytes; a corpus under this is an example to work by hand


@dataclass(frozen=True)
class Settings:
    name: str
    sample: Sample
    corpus: Corpus
    is_comparing: bool = False  # several algorithms, so the defaults must be fair to all
    usual_convention: str = ""  # the page's own default, if it has one

    @property
    def text(self) -> str:
        return visits.text(params.TEXT, self.sample.text)

    @property
    def merges(self) -> int:
        size = self.corpus.stored
        usual = 1_000 if size < 50_000 else 2_000 if size < 500_000 else 8_000
        return visits.number(params.MERGES, usual)

    @property
    def preset(self) -> Mapping[str, str]:
        """A published example's own settings, until another convention is chosen."""
        own = self.sample.settings
        return own if visits.raw(params.CONVENTION) in (None, own.get("convention")) else {}

    def convention_name(self, algorithm: str) -> str:
        """A convention's name, or "usual" for an algorithm that has a pipeline of its own."""
        named = self.usual_convention or ("plain" if self.corpus.stored < SMALL else "gpt2")
        fallback = "usual" if ALGORITHMS[algorithm].about.usual_split else named
        return visits.choice(params.CONVENTION, self.preset.get("convention", fallback))

    def named_convention(self, algorithm: str) -> Convention:
        row = ALGORITHMS[algorithm]
        usual = replace(row.usual, equals=row.about.usual_split)
        return CONVENTIONS.get(self.convention_name(algorithm), usual)

    def defaults(self, algorithm: str) -> Convention:
        base = self.named_convention(algorithm)
        boundary = self.preset.get("boundary", base.pipeline.boundary)
        marker = self.preset.get("marker", base.pipeline.end_marker)
        pipeline = replace(base.pipeline, boundary=boundary, end_marker=marker)
        if self.is_comparing and not self.preset and visits.raw(params.CONVENTION) is None:
            pipeline = replace(pipeline, alphabet="characters")  # WordPiece needs every byte twice
        return replace(base, pipeline=pipeline)

    def convention(self, algorithm: str = params.HOME_PAGE) -> Convention:
        base = self.defaults(algorithm)
        usual = base.pipeline
        split = visits.choice(params.SPLIT, usual.split)
        alphabet = visits.choice(params.ALPHABET, usual.alphabet)
        pipeline = Pipeline(
            normalise=visits.choice(params.NORMALISE, usual.normalise),
            split=split,
            pattern=visits.text(params.PATTERN) if split == "custom" else "",
            digits=visits.flag(params.DIGITS),
            alphabet=alphabet,
            byte_order=usual.byte_order,
            byte_fallback=visits.flag(params.FALLBACK) and alphabet == "characters",
            boundary=visits.choice(params.BOUNDARY, usual.boundary),
            end_marker=visits.text(params.MARKER, usual.end_marker),
            specials=tuple(visits.text(params.SPECIALS).split()),
        )
        if params.TIES.name in ALGORITHMS[algorithm].ignores:
            return replace(base, pipeline=pipeline)
        ties = visits.choice(params.TIES, base.ties)
        return Convention(pipeline, ties, visits.number(params.MIN_COUNT, base.min_count))

    # An algorithm's row names which of these three options it takes.

    @property
    def score(self) -> str:
        """On real text the teaching ratio learns junk, and would rig comparisons."""
        usual = "frequency" if self.is_comparing else "likelihood"
        is_lesson = visits.visit().page in params.STEP_PAGES or self.corpus.stored < SMALL
        return visits.choice(params.SCORE, "ratio" if is_lesson else usual)

    @property
    def has_ratio_handicap(self) -> bool:
        return self.score == "ratio" and self.corpus.stored >= SMALL

    @property
    def picks(self) -> Mapping[int, Pair] | None:
        is_shown = self.name == visits.visit().corpus_shown  # and not a stand-in for it
        return (tie_choices.picks() or None) if is_shown else None

    def seeds(self, algorithm: str) -> Sequence[str] | None:
        """A published example's first pieces hold only under its own settings."""
        is_unchanged = self.convention(algorithm) == self.defaults(algorithm)
        return self.sample.seeds if self.preset and is_unchanged else None

    def training(self, algorithm: str) -> Training:
        """The run that holds every size."""
        offered: dict[str, Callable[[], object]] = {
            "score": lambda: self.score,
            "picks": lambda: self.picks,
            "seeds": lambda: self.seeds(algorithm),
        }
        options = {name: offered[name]() for name in ALGORITHMS[algorithm].options}
        return Training(algorithm, self.corpus, self.convention(algorithm)).with_options(**options)

    def own(self) -> tuple[Training, int]:
        """The visitor's current tokenizer: its training, and its vocabulary size."""
        training = self.training(chosen_algorithm())
        run = cached.run(training)
        return training, run.nearest(visits.number(params.VOCAB, run.smallest_size + self.merges))

    def rival(self, algorithm: str, corpus: Corpus, *, usual: bool = False) -> Training:
        """For a fair comparison: all on one pipeline, or else each on its usual one."""
        row = ALGORITHMS[algorithm]
        training = Training(algorithm, corpus, row.usual if usual else self.convention())
        return training.with_options(score=self.score) if "score" in row.options else training


def chosen_algorithm() -> str:
    """While a file is the current tokenizer, the settings are still the first algorithm's."""
    chosen = visits.choice(params.ALGORITHM)
    return chosen if chosen in ALGORITHMS else params.HOME_PAGE


def current_settings(default: str) -> Settings:
    """Until the visitor chooses a corpus, each page opens on the one that suits it."""
    visit = visits.visit()
    if visits.raw(params.CORPUS) == "custom" and visit.custom is None:
        visit.open(visit.page, {}, None)
        visit.before = None
        visit.notices.append(
            "That address was for a typed or uploaded corpus, which it does not hold, so the "
            "defaults are shown. “Share & save” makes a link that does."
        )
    name = visit.corpus_shown = visits.choice(params.CORPUS, default)
    if name == "custom" and visit.custom:
        return Settings(name, Sample(visit.custom.name, text=_excerpt(visit.custom)), visit.custom)
    return Settings(name, SAMPLES[name], samples.load(name))


def use_a_corpus_that_knows(text: str) -> None:
    """English speeches, as bytes: no character is unknown to them."""
    visits.visit().corpus_shown = "speeches-100k"
    visits.put(params.CONVENTION, None)
    visits.put(params.ALPHABET, "bytes")
    visits.push(params.TEXT, text)


def _excerpt(corpus: Corpus) -> str:
    """Something to segment: a few words from the middle, past any title page."""
    middle = corpus.text[len(corpus.text) // 2 :][:400] if len(corpus.text) > 1_000 else ""
    sentence = regex.split(r"[.!?。]", middle, maxsplit=1)[-1]
    start = " ".join(islice(filter(str.strip, corpus.parts), 3))
    found = sentence.strip() or middle.strip() or start
    return " ".join(found.split(maxsplit=8)[:8])[:50]
