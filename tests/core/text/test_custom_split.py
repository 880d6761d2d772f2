"""The time limit of a custom regex. The clock is a pretend one, so no test depends on speed."""

from itertools import islice

import pytest
import regex

from bpe_core import InputError, Pipeline, train_bpe
from bpe_core.metrics import comparison
from bpe_core.metrics.measures import Tally, exact_round_trips
from bpe_core.metrics.modelling import model_sizes
from bpe_core.metrics.round_trip import stages
from bpe_core.metrics.sweep import measure_sizes
from bpe_core.text import custom_split
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import shared_regex_budget, split_custom
from bpe_ui.lessons.experiments.audit import audit
from bpe_ui.lessons.experiments.languages import parity
from bpe_ui.lessons.experiments.morphemes import morpheme_score
from bpe_ui.lessons.experiments.rare_words import fragmentation, long_tail
from tests.pretend_regex import PretendRegex

GOOD = r"\w+|[^\w\s]+"
PIPELINE = Pipeline(split="custom", pattern=GOOD, specials=("<s>",))
WORDS = [f"ab{'c' * length}" for length in range(30)]
SEGMENTS, LINES = "<s>".join(WORDS), "\n".join(WORDS)
RUN = train_bpe(LINES, 3, pipeline=PIPELINE)
TOKENIZER = RUN.tokenizer()
COUNTS = dict.fromkeys(WORDS, 1)
FEW = Corpus("<s>".join(WORDS[:6]))  # within the limit when it is split once, but not twice


@pytest.mark.parametrize(
    "pattern", [GOOD, r"(?<=a)b|^.|\b\w", r"\w*?", r"\G\w|(?m:^\s)", r"a\Kb|(?<!\w)\d|$", r"\X"]
)
def test_other_threads_change_neither_the_verdict_nor_the_words(pattern, mixed, monkeypatch):
    text = "abab ab, 12\n" + mixed[:3000]
    expected = split_custom(pattern, text)
    assert "".join(expected) == text

    class Interrupted:
        """Other threads use up the library's timeout after every third match."""

        def finditer(self, text, pos=0, **options):
            matches = regex.compile(pattern).finditer(text, pos=pos)
            yield from islice(matches, 3)
            if next(matches, None):
                raise TimeoutError

    monkeypatch.setattr(custom_split, "compile_custom", lambda _: Interrupted())
    monkeypatch.setattr(custom_split, "thread_time", lambda: 0.0)
    assert split_custom(pattern, text) == expected


def test_a_turn_that_others_took_whole_is_given_again(monkeypatch):
    PretendRegex(monkeypatch, seconds=0.01, stolen_turns=5)
    assert split_custom(GOOD, "a b") == ["a", " ", "b"]


def test_a_search_that_never_ends_gets_one_short_turn(monkeypatch):
    pretend = PretendRegex(monkeypatch, seconds=1000)
    with pytest.raises(InputError, match="too slow"):
        split_custom(GOOD, "a b")
    assert pretend.clock == pytest.approx(0.25, abs=0.01)


LOOPS = {
    "encode": lambda: TOKENIZER.encode(SEGMENTS),
    "uncut": lambda: TOKENIZER.words_as_tokens(SEGMENTS),
    "stages": lambda: stages(TOKENIZER, FEW.text),
    "digits": lambda: Pipeline(split="custom", pattern=GOOD, digits=True).words("1".join(WORDS)),
    "counts": lambda: train_bpe(COUNTS, pipeline=PIPELINE),
    "Tally": lambda: Tally(Corpus(SEGMENTS), PIPELINE),
    "model": lambda: model_sizes(RUN, SEGMENTS, [Corpus(LINES)], [RUN.sizes[0]], [2]),
    "sweep": lambda: measure_sizes(RUN, FEW, FEW, RUN.sizes),
    "round trips": lambda: exact_round_trips(TOKENIZER, Corpus(LINES)),
    "audit": lambda: audit(TOKENIZER, Corpus(counts=COUNTS), {"English": ["ab"]}),
    "disputed": lambda: comparison.disputed([TOKENIZER], COUNTS, 1),
    "compare": lambda: comparison.compare([TOKENIZER] * 2, FEW, FEW),
    "languages": lambda: parity(TOKENIZER, {"English": WORDS}),
    "fragmentation": lambda: fragmentation(TOKENIZER, WORDS),
    "long tail": lambda: long_tail(TOKENIZER, {w: 2 ** len(w) for w in WORDS}),
    "morphemes": lambda: morpheme_score(TOKENIZER, [f"a-{w}" for w in WORDS]),
}


@pytest.mark.parametrize("loop", LOOPS)
def test_many_small_splits_share_one_second(loop, monkeypatch):
    pretend = PretendRegex(monkeypatch, seconds=0.1)
    with pytest.raises(InputError, match="too slow"):
        LOOPS[loop]()
    assert pretend.clock == pytest.approx(1, abs=0.05)


def test_easy_text_saves_no_time_for_hard_text(monkeypatch):
    pretend = PretendRegex(monkeypatch, seconds=0)
    with shared_regex_budget(), pytest.raises(InputError, match="too slow"):
        split_custom(GOOD, "a" * 1_000_000)
        pretend.seconds = 0.1
        TOKENIZER.encode(SEGMENTS)
    assert pretend.clock == pytest.approx(1, abs=0.05)


def test_a_slow_regex_harms_neither_another_regex_nor_the_next_call(monkeypatch):
    PretendRegex(monkeypatch, seconds=0.1)
    with shared_regex_budget():
        with pytest.raises(InputError, match="too slow"):
            TOKENIZER.encode(SEGMENTS)
        assert split_custom(".", "ab") == ["a", "b"]
    assert split_custom(GOOD, "ab") == ["ab"]
