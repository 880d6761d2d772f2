"""The corpus and settings that all pages share, read from the session's parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import regex

from bpe_core import Pipeline
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.links import settings_params
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus, WordCounts
from bpe_core.text.pipeline import END_MARKED
from bpe_core.text.token import Pair
from bpe_ui import samples
from bpe_ui.samples import SAMPLES, Sample
from bpe_ui.server import cached
from bpe_ui.state import params, session

TITLES = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
SMALL = 2_000  # bytes; a corpus under this is an example to work by hand
_CHOICE = regex.compile("([0-9]{1,5}):([0-9]{1,5})-([0-9]{1,5})")


def pick_tie(step: int, written: str) -> None:
    """Take another tied pair at `step`. `written` is all the choices, as in a link."""
    session.keep_corpus()
    others = [
        pick for pick in session.text(params.PICKS).split(",") if pick.split(":")[0] != str(step)
    ]
    session.edit(params.PICKS, ",".join(others))  # only the later ones can be lost
    session.put(params.PICKS, written or None)
    session.push(params.STEP, step)


@dataclass(frozen=True)
class Settings:
    name: str
    sample: Sample
    corpus: Corpus
    is_comparing: bool = False  # several algorithms, so the defaults must be fair to all
    usual_convention: str = ""  # the page's own default, if it has one

    @property
    def text(self) -> str:
        return session.text(params.TEXT, self.sample.text)

    @property
    def merges(self) -> int:
        size = self.corpus.stored
        usual = 1_000 if size < 50_000 else 2_000 if size < 500_000 else 8_000
        return session.number(params.MERGES, usual)

    @property
    def preset(self) -> Mapping[str, str]:
        """A published example's own settings, until another convention is chosen."""
        own = self.sample.settings
        return own if session.raw(params.CONVENTION) in (None, own.get("convention")) else {}

    def convention_name(self, algorithm: str) -> str:
        """A convention's name, or "usual" for an algorithm that has a pipeline of its own."""
        named = self.usual_convention or ("plain" if self.corpus.stored < SMALL else "gpt2")
        fallback = "usual" if ALGORITHMS[algorithm].about.usual_split else named
        return session.choice(params.CONVENTION, self.preset.get("convention", fallback))

    def named_convention(self, algorithm: str) -> Convention:
        row = ALGORITHMS[algorithm]
        usual = replace(row.usual, equals=row.about.usual_split)
        return CONVENTIONS.get(self.convention_name(algorithm), usual)

    def defaults(self, algorithm: str) -> Convention:
        base = self.named_convention(algorithm)
        boundary = self.preset.get("boundary", base.pipeline.boundary)
        marker = self.preset.get("marker", base.pipeline.end_marker)
        pipeline = replace(base.pipeline, boundary=boundary, end_marker=marker)
        if self.is_comparing and not self.preset and session.raw(params.CONVENTION) is None:
            pipeline = replace(pipeline, alphabet="characters")  # WordPiece needs every byte twice
        return replace(base, pipeline=pipeline)

    @property
    def specials(self) -> tuple[str, ...]:
        typed = session.text(params.SPECIALS)
        if isinstance(self.corpus, WordCounts):
            theirs = self.corpus.convention.pipeline.specials
            if typed == " ".join(theirs):  # one of them may hold a space
                return theirs
        return tuple(typed.split())

    def convention(self, algorithm: str = params.HOME_PAGE) -> Convention:
        base = self.defaults(algorithm)
        usual = base.pipeline
        split = session.choice(params.SPLIT, usual.split)
        alphabet = session.choice(params.ALPHABET, usual.alphabet)
        pipeline = Pipeline(
            normalise=session.choice(params.NORMALISE, usual.normalise),
            split=split,
            pattern=session.text(params.PATTERN) if split == "custom" else "",
            digits=session.flag(params.DIGITS),
            alphabet=alphabet,
            byte_order=usual.byte_order,
            byte_fallback=session.flag(params.FALLBACK) and alphabet == "characters",
            boundary=session.choice(params.BOUNDARY, usual.boundary),
            end_marker=session.text(params.MARKER, usual.end_marker),
            specials=self.specials,
        )
        pipeline = self._unmarked(pipeline, algorithm)
        if params.TIES.name in ALGORITHMS[algorithm].ignores:
            return replace(base, pipeline=pipeline)
        ties = session.choice(params.TIES, base.ties)
        return Convention(pipeline, ties, session.number(params.MIN_COUNT, base.min_count))

    def _unmarked(self, pipeline: Pipeline, algorithm: str) -> Pipeline:
        """Unigram puts ▁ in place of an end marker, but that would split counted words again."""
        is_replaced = pipeline.boundary in END_MARKED and ALGORITHMS[algorithm].for_end_marker
        is_split = self.corpus.split_by is not None
        return replace(pipeline, boundary="none") if is_replaced and is_split else pipeline

    # The options score, picks and seeds. ALGORITHMS says which of them each algorithm takes.

    @property
    def score(self) -> str:
        """WordPiece's score. The ratio that courses teach learns rare, useless tokens on real text,
        so it is the default only for lessons and tiny corpora.
        """
        usual = "frequency" if self.is_comparing else "likelihood"
        is_lesson = session.current().page in params.STEP_PAGES or self.corpus.stored < SMALL
        return session.choice(params.SCORE, "ratio" if is_lesson else usual)

    @property
    def has_ratio_handicap(self) -> bool:
        return self.score == "ratio" and self.corpus.stored >= SMALL

    @property
    def picks(self) -> Mapping[int, Pair] | None:
        """The visitor's tie choices. `picks=0:4-9` takes the tokens with ids 4 and 9 at step 0."""
        if self.name != session.current().corpus_shown:  # they hold only for that corpus
            return None
        found = [_CHOICE.fullmatch(part) for part in session.text(params.PICKS).split(",") if part]
        if not all(found):
            session.reject(params.PICKS)
            return None
        return {int(match[1]): (int(match[2]), int(match[3])) for match in found if match} or None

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
        return training, run.nearest(session.number(params.VOCAB, run.smallest_size + self.merges))

    def rival(self, algorithm: str, corpus: Corpus, *, usual: bool = False) -> Training:
        """For a fair comparison: all on one pipeline, or else each on its usual one."""
        row = ALGORITHMS[algorithm]
        convention = row.usual if usual else self.convention()
        convention = replace(convention, pipeline=self._unmarked(convention.pipeline, algorithm))
        training = Training(algorithm, corpus, convention)
        return training.with_options(score=self.score) if "score" in row.options else training


def chosen_algorithm() -> str:
    """While a file is the current tokenizer, the settings are still the first algorithm's."""
    chosen = session.choice(params.ALGORITHM)
    return chosen if chosen in ALGORITHMS else params.HOME_PAGE


def current_settings(default: str) -> Settings:
    """Until the visitor chooses a corpus, each page opens on the one that suits it."""
    current = session.current()
    if session.raw(params.CORPUS) == "custom" and current.custom is None:
        current.open(current.page, {}, None)
        current.before = None
        current.notices.append(
            "That address was for a typed or uploaded corpus, which it does not hold, so the "
            "defaults are shown. “Share & save” makes a link that does."
        )
    name = current.corpus_shown = session.choice(params.CORPUS, default)
    if name == "custom" and current.custom:
        sample = Sample(current.custom.name, text=_excerpt(current.custom))
        return Settings(name, sample, current.custom)
    return Settings(name, SAMPLES[name], samples.load(name))


def use_settings_of(counts: WordCounts) -> None:
    for parameter in params.CONVENTION, params.SPECIALS:
        session.put(parameter, None)
    session.current().shared |= {params.CORPUS.name: "custom"} | settings_params(counts.convention)


def use_a_corpus_that_knows(text: str) -> None:
    """English speeches, as bytes: no character is unknown to them."""
    session.current().corpus_shown = "speeches-100k"
    session.put(params.CONVENTION, None)
    session.put(params.ALPHABET, "bytes")
    session.edit(params.TEXT, text)
    session.current().revision += 1


def _excerpt(corpus: Corpus) -> str:
    """Something to segment: a few words from the middle, past any title page."""
    middle = corpus.text[len(corpus.text) // 2 :][:400] if len(corpus.text) > 1_000 else ""
    sentence = regex.split(r"[.!?。]", middle, maxsplit=1)[-1]
    start = " ".join(islice(filter(str.strip, corpus.parts), 3))
    found = sentence.strip() or middle.strip() or start
    return " ".join(found.split(maxsplit=8)[:8])[:50]
