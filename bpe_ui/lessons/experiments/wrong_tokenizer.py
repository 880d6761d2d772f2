"""Ids mean nothing without the tokenizer that made them."""

from bpe_core.algorithms.run import Training
from bpe_core.display.chips import Chips, visible_bytes
from bpe_core.display.markup import h, table
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.lessons.experiments.bench import NO_SETTINGS, Bench
from bpe_ui.server import cached
from bpe_ui.state import params
from bpe_ui.widgets import controls, text_boxes
from bpe_ui.widgets.messages import aside, draw, finding

QUESTION = "What if the ids are decoded with another tokenizer?"
ENCODED = 300  # characters of the text


def sentence(count: int, same: int, size: int, *, are_equal: bool) -> str:
    """Of `count` ids, `same` stand for one token in both vocabularies."""
    if not count:
        return "Type some text, to see how the other tokenizer reads its ids."
    if are_equal:
        return "These two tokenizers are the same, so nothing goes wrong. Choose another one."
    valid = f"Both have {size:,} tokens, so every id is valid and no error appears."
    if same == count:
        return (
            f"{valid} This text even comes back unchanged, because it uses only ids that mean the"
            " same to both. Try longer words."
        )
    if count == 1:
        which = "this id means something else to the other one"
    elif same:
        verb = "means" if same == 1 else "mean"
        which = f"only {same:,} of these {count:,} ids {verb} the same to both"
    else:
        which = f"none of these {count:,} ids means the same to both"
    return f"{valid} But {which}: an id is just a place in one list."


def show(bench: Bench) -> None:
    others = {name: samples.SAMPLES[name].label for name in params.OTHER.options or ()}
    other = controls.select("Decode with one trained on", params.OTHER, others, width=340)
    corpora = bench.prose(), samples.load(other)
    trainings = [Training("bpe", corpus, CONVENTIONS["gpt2"], 800) for corpus in corpora]
    bench.caption(trainings[0], f"{NO_SETTINGS}BPE encodes the text. ")
    text = text_boxes.text_box(bench.settings.text, rows=1)
    runs = [cached.run(training) for training in trainings]
    right, wrong = (run.tokenizer(min(each.last_step for each in runs)) for run in runs)
    ids = right.encode(text[:ENCODED])
    same = sum(right.tokens[id] == wrong.tokens[id] for id in ids)
    finding(sentence(len(ids), same, right.vocab_size, are_equal=right.tokens == wrong.tokens))
    if not ids:
        return
    if len(text) > ENCODED:
        aside(f"Only the first {ENCODED} characters of your text are used here.")
    rows = [
        ["Encoded", Chips.of(right).text(ids)],
        ["Ids", h("span.raw", " ".join(map(str, ids)))],
        ["Read by the other", Chips.of(wrong).text(ids)],
        ["Decoded", visible_bytes(wrong.decode_bytes(ids))],
    ]
    draw(table([], rows))
    aside(f"The other tokenizer is trained in the same way, on {samples.SAMPLES[other].title}.")
