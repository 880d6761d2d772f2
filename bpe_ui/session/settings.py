"""The corpus and settings that all pages share, read from the visit's parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

import regex

from bpe_core import Pipeline
from bpe_core.limits import MAX_COUNT, MAX_VOCAB_SIZE
from bpe_core.text.conventions import BERT, CONVENTIONS, TIE_RULES, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import CHOICES
from bpe_core.text.token import Pair
from bpe_core.wordpiece.scores import SCORES
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.tasks import ALGORITHMS, Training
from bpe_ui.samples import SAMPLES, Sample
from bpe_ui.session import visits

USUAL = {"bpe": CONVENTIONS["gpt2"], "wordpiece": BERT, "unigram": CONVENTIONS["sentencepiece"]}


@dataclass(frozen=True)
class Lab:
    name: str
    sample: Sample
    corpus: Corpus

    @property
    def text(self) -> str:
        return visits.text("text", self.sample.text)

    @property
    def merges(self) -> int:
        usual = (
            1_000
            if self.corpus.stored < 50_000
            else 2_000
            if self.corpus.stored < 500_000
            else 8_000
        )
        return visits.number("merges", usual, 0, MAX_VOCAB_SIZE)

    @property
    def score(self) -> str:
        """WordPiece's. On real text the teaching ratio learns junk, and would rig comparisons."""
        is_lesson = visits.visit().page == "wordpiece" or self.corpus.stored < 2_000
        return visits.choice("score", SCORES, "ratio" if is_lesson else "likelihood")

    @property
    def preset(self) -> Mapping[str, str]:
        """A published example's own settings, until another convention is chosen."""
        own = self.sample.settings
        return own if visits.raw("convention") in (None, own.get("convention")) else {}

    def convention_name(self, algorithm: str) -> str:
        """A convention's name, or "usual" for WordPiece's and Unigram's own pipelines."""
        is_small = self.corpus.stored < 2_000
        fallback = ("plain" if is_small else "gpt2") if algorithm == "bpe" else "usual"
        return visits.choice("convention", CONVENTIONS, self.preset.get("convention", fallback))

    def defaults(self, algorithm: str) -> Convention:
        base = CONVENTIONS.get(self.convention_name(algorithm), USUAL[algorithm])
        boundary = self.preset.get("boundary", base.pipeline.boundary)
        marker = self.preset.get("marker", base.pipeline.end_marker)
        return replace(base, pipeline=replace(base.pipeline, boundary=boundary, end_marker=marker))

    def convention(self, algorithm: str) -> Convention:
        base = self.defaults(algorithm)
        chosen = {
            name: visits.choice(name, CHOICES[name], getattr(base.pipeline, name))
            for name in ("normalise", "split", "alphabet", "boundary")
        }
        pipeline = Pipeline(
            normalise=chosen["normalise"],
            split=chosen["split"],
            pattern=visits.text("pattern", DEFAULT_PATTERN) if chosen["split"] == "custom" else "",
            digits=visits.flag("digits"),
            alphabet=chosen["alphabet"],
            byte_order=base.pipeline.byte_order,
            byte_fallback=visits.flag("fallback") and chosen["alphabet"] == "characters",
            boundary=chosen["boundary"],
            end_marker=visits.text("marker", base.pipeline.end_marker),
            specials=tuple(visits.text("specials").split()),
        )
        ties = visits.choice("ties", TIE_RULES, base.ties)
        return Convention(pipeline, ties, visits.number("min", base.min_count, 1, MAX_COUNT))

    def training(self, algorithm: str) -> Training:
        """The run that holds every size."""
        training = Training(algorithm, self.corpus, self.convention(algorithm))
        if algorithm == "bpe":
            is_shown = self.name == visits.visit().corpus_shown  # and not a stand-in for it
            return replace(training, picks=tuple(picks().items()) if is_shown else ())
        if algorithm == "wordpiece":
            return replace(training, score=self.score)
        seeds = (
            self.sample.seeds
            if training.convention == self.defaults(algorithm) and self.preset
            else None
        )
        return replace(training, seeds=seeds)

    def own(self) -> tuple[Training, int]:
        """The visitor's current tokenizer: its training, and its vocabulary size."""
        chosen = visits.choice("algorithm", [*ALGORITHMS, "file"])
        training = self.training(chosen if chosen in ALGORITHMS else "bpe")
        run = cached.run(training)
        return training, run.nearest(
            visits.number("vocab", run.smallest_size + self.merges, 0, MAX_VOCAB_SIZE)
        )

    def rival(self, algorithm: str, corpus: Corpus, *, usual: bool = False) -> Training:
        """For a fair comparison: on BPE's pipeline, or else each on its usual one."""
        convention = USUAL[algorithm] if usual else self.convention("bpe")
        score = self.score if algorithm == "wordpiece" else "ratio"
        return Training(algorithm, corpus, convention, score=score)


DEFAULT_PATTERN = r"\w+|[^\w\s]+"


def current(default: str) -> Lab:
    """Until the visitor chooses a corpus, each page opens on the one that suits it."""
    visit = visits.visit()
    if visits.raw("corpus") == "custom" and visit.custom is None:
        visit.open(visit.page, {}, None)
        visit.notices.append(
            "That address was for a typed or uploaded corpus, which it does not hold, so the "
            "defaults are shown. “Share” makes a link that does."
        )
    name = visit.corpus_shown = visits.choice("corpus", [*SAMPLES, "custom"], default)
    if name == "custom" and visit.custom:
        return Lab(name, Sample(visit.custom.name, text=_excerpt(visit.custom)), visit.custom)
    return Lab(name, SAMPLES[name], samples.load(name))


def _excerpt(corpus: Corpus) -> str:
    """Something to segment: a few words from the middle, past any title page."""
    middle = corpus.text[len(corpus.text) // 2 :][:400] if len(corpus.text) > 1_000 else ""
    sentence = regex.split(r"[.!?。]", middle, maxsplit=1)[-1]
    start = " ".join(islice(filter(str.strip, corpus.parts), 3))
    found = sentence.strip() or middle.strip() or start
    return " ".join(found.split(maxsplit=8)[:8])[:50]


def picks() -> dict[int, Pair]:
    """`picks=0:4-9` takes the tokens with ids 4 and 9 at step 0."""
    found = [
        regex.fullmatch("([0-9]{1,5}):([0-9]{1,5})-([0-9]{1,5})", p)
        for p in visits.text("picks").split(",")
        if p
    ]
    if not all(found):
        visits.reject("picks")
        return {}
    return {int(match[1]): (int(match[2]), int(match[3])) for match in found if match}


def pick(step: int, pair: str) -> None:
    """Take another tied pair. Choices at later steps belonged to the old future."""
    earlier = [f"{at}:{left}-{right}" for at, (left, right) in picks().items() if at < step]
    visits.visit().shared["corpus"] = visits.visit().corpus_shown
    visits.put("picks", ",".join([*earlier, f"{step}:{pair}"]))
    visits.push("step", step)
