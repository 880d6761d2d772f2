"""Glitch tokens: those that a model hardly ever sees while it is trained."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import Ints, Training
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, plural, table
from bpe_core.metrics.measures import RARE, measure_corpus, ratio
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui.drawing import captions
from bpe_ui.drawing.table_files import by_column
from bpe_ui.drawing.verdicts import percent
from bpe_ui.lessons.experiments.bench import Bench, in_sentences, start_of
from bpe_ui.server import cached, hub
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import models, params
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import aside, draw, explained, finding, note, paragraph

QUESTION = "Where do glitch tokens come from?"
CLEAN = 100_000  # characters that the junk is added to
BUDGET = 500  # merges
JUNK = (
    "\nPosted by xXMoonGoblinXx | Unsubscribe | Cookie preferences | zqxv_trackingPixel "
    "| CLICKHERE for FreeShippingDealz\n"
)


REAL_CASE = " SolidGoldMagikarp"
ROWS = 8
FALL = 10  # an intermediate token's count has fallen by at least this factor


def show(bench: Bench) -> None:
    paragraph(
        ["A ", h("b", "glitch token")],
        " is in the vocabulary, but hardly ever in the text that the model learns from. The"
        " model never learns what it means, and may answer strangely when it meets one.",
    )
    left, right = st.columns(2, gap="medium")
    with left:
        _repeated_junk(bench.settings)
    _intermediates(bench)
    note(
        "A tokenizer alone cannot prove that a token is a glitch. That depends on the model's"
        " training text, which is usually not the tokenizer's. These tokens are only suspects."
        " Land and Bartolo (2024, arXiv 2405.05417) test such tokens with the model's own weights."
    )
    with right, explained():  # last, since it may wait for a download
        _real_case()


class Junk(NamedTuple):
    won: list[int]  # the ids of tokens that are part of the junk, and that the clean run lacks
    merges: int
    before: int  # tokens of clean held-out text
    after: int

    @property
    def change(self) -> float:
        return ratio(self.after - self.before, self.before)


def junk_effect(clean: MergeRun, dirty: MergeRun, junk: str, test: Corpus) -> Junk:
    known = {token.content for token in clean.tokens}
    merged = enumerate(dirty.tokens[dirty.alphabet_size :], dirty.alphabet_size)
    won = [id for id, t in merged if t.content not in known and t.content in junk.encode()]
    before, after = (measure_corpus(run.tokenizer(), test).tokens for run in (clean, dirty))
    return Junk(won, dirty.last_step, before, after)


def junk_sentence(found: Junk, copies: int) -> str:
    if not copies:
        return "With no copies of the junk, every merge comes from the clean text. Add some copies."
    taken = f"{len(found.won):,}" if found.won else "none"
    if found.before == found.after:
        effect = f"Clean held-out text still needs {plural(found.after, 'token')}."
    else:
        size = f"{abs(found.change):.1%}" if abs(found.change) >= 0.001 else "under 0.1%"
        effect = (
            f"Clean held-out text needs {size} {'more' if found.change > 0 else 'fewer'} tokens"
            f" ({found.after:,} against {found.before:,})."
        )
    return in_sentences(
        f"With {'1 copy' if copies == 1 else f'{copies:,} copies'}, the junk takes {taken} of the"
        f" {plural(found.merges, 'merge')}.",
        effect,
    )


def _repeated_junk(settings: Settings) -> None:
    st.subheader("Repeated junk", anchor=False)
    copies = controls.slider("Copies of one junk line in the corpus", params.COPIES, step=10)
    bench = Bench(settings)
    corpus, part = start_of(bench.prose(), CLEAN)
    train, test = cached.held_out(corpus)
    trainings = [
        Training("bpe", Corpus(train.text + JUNK * n), CONVENTIONS["gpt2"], BUDGET)
        for n in (0, copies)
    ]
    clean, dirty = (cached.run_as(BPERun, training) for training in trainings)
    found = RESULTS.remember(
        ("junk", trainings, test), lambda: junk_effect(clean, dirty, JUNK, test or train)
    )
    finding(junk_sentence(found, copies))
    chips, won = Chips(dirty.tokens), set(found.won)
    if won:
        draw(h("div.chips.small", (chips.chip(id, "marked") for id in found.won)))
        aside(
            "The clean text alone makes none of these tokens. If the junk is removed before the"
            " model is trained, many of them become glitch tokens."
        )
    every = range(dirty.alphabet_size, len(dirty.tokens))
    merges = (chips.chip(id, "marked" if id in won else "plain") for id in every)
    summary = h("summary", "The junk line, and all the merges in order")
    draw(h("details.method", summary, h("p.aside", JUNK), h("div.chips.small", merges)))
    added = "the junk and " if copies else ""
    lead = "This part does not use Settings. "
    bench.heading = st.container()  # under the result, in this column
    bench.caption(trainings[1], lead, f"{added}nine tenths of {part}")


def _real_case() -> None:
    st.subheader("A real case", anchor=False)
    model = models.load(hub.GPT2)
    chips, ids, encoder = Chips.of(model), model.encode(REAL_CASE), model.replay_encoder
    assert encoder
    finding(
        map(chips.chip, ids),
        f" is GPT-2's token {', '.join(map(str, ids))}. These merges made it.",
    )
    trees = (chips.tree(id, encoder.parts) for id in ids)
    draw(h("div.scroll.compact", trees, tabindex=0, data_picture="The merge tree"))
    aside(
        "It is a user name from Reddit, which must have been frequent in the tokenizer's corpus."
        " GPT-3 has the"
        " same tokenizer. Asked to repeat the name, it gave other words"
        " (Rumbelow and Watkins, 2023)."
    )


class Intermediate(NamedTuple):
    id: int
    then: int  # its count when it was made
    now: int
    longer: int  # the token whose merge took most of its occurrences


def intermediate_tokens(run: MergeRun, step: int, usage: Ints) -> list[Intermediate]:
    """The tokens that later merges have all but used up, with the steepest fall first."""
    taken: defaultdict[int, Counter[int]] = defaultdict(Counter)  # of each token, by each merge
    for rank, pair in enumerate(run.pairs[:step]):
        for part in pair:
            taken[part][run.alphabet_size + rank] += run.lengths[rank] - run.lengths[rank + 1]
    found = [
        Intermediate(id, then, int(usage[id]), taken[id].most_common(1)[0][0])
        for id, then in enumerate(run.counts[:step], run.alphabet_size)
        if id in taken and usage[id] < RARE and FALL * usage[id] <= then
    ]
    return sorted(found, key=lambda token: token.now - token.then)


def intermediates_sentence(found: Sequence[Intermediate], merges: int) -> str:
    learned = plural(merges, "learned token")
    if not found:
        return f"After {plural(merges, 'merge')}, no token has been used up. Try more merges."
    gone = sum(not token.now for token in found)
    served = "steps to longer ones, and now hardly occur" if found[1:] else "a step to a longer one"
    return in_sentences(
        f"{len(found):,} of the {learned} ({percent(len(found) / merges)}) served as {served}.",
        f"{gone:,} {'does' if gone == 1 else 'do'} not occur at all." if gone else "",
    )


def _intermediates(bench: Bench) -> None:
    st.subheader("Tokens that were only steps to longer ones", anchor=False)
    training = bench.settings.training("bpe")
    run = cached.run_as(BPERun, training)
    size = run.nearest(run.smallest_size + bench.settings.merges)
    step, chips = size - run.smallest_size, Chips(run.tokens, run.pipeline)
    usage = cached.usage(training, size)
    tokens = RESULTS.remember(
        ("intermediate", training, size), lambda: intermediate_tokens(run, step, usage)
    )
    finding(intermediates_sentence(tokens, step))
    head = ["Token", "Count when it was made", "Count at the end", "Most often merged into"]
    rows = [
        [chips.chip(token.id), f"{token.then:,}", f"{token.now:,}", chips.chip(token.longer)]
        for token in tokens[:ROWS]
    ]
    if rows:
        draw(table(head, rows, "lists"))
    aside(
        f"BPE on {bench.corpus_title}, {captions.how_trained(training)}. A token is listed if"
        f" it now occurs fewer than {RARE} times, and its count fell to at most 1/{FALL}. BPE never"
        " removes a token, so these stay in the vocabulary."
    )
    if rows:
        table_rows = [(chips.label(t.id), t.then, t.now, chips.label(t.longer)) for t in tokens]
        downloads.csv_button("intermediate-tokens", by_column(head, table_rows))
