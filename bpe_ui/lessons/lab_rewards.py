"""What a learner sees when a step of the lab passes: their own code at work on their own text."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from bpe_core import InputError, train_bpe
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.run import Training
from bpe_core.display.markup import h, joined, plural, table
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.token import printable
from bpe_core.textbook import bpe
from bpe_ui import samples
from bpe_ui.lab.cases import Call, right_answer, spell_bytes, words_of
from bpe_ui.lab.pictures import chip, drawn, numbered
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.server import cached, hub
from bpe_ui.state import models, params
from bpe_ui.widgets import player
from bpe_ui.widgets.messages import aside, draw, finding

MERGES = 200  # that are learned from the story
PLAYED = 15


class Reward(NamedTuple):
    calls: Sequence[Call]  # for the learner's code
    show: Callable[..., None]  # is given their results


@cache
def _learned() -> tuple[list[bpe.Pair], list[str]]:
    story = samples.load("story")
    merges = [(m.left, m.right) for m in train_bpe(story, MERGES, convention="sennrich").merges]
    return merges, bpe.make_vocabulary(words_of(story.text), merges)


def _card(*children: Any) -> None:
    draw(h("div.card.large.call", h("div.chips", children)))


def _words(words: Sequence[bpe.Word]) -> None:
    _card(h("span.item", map(chip, word)) for word in words)


def _counts(text: str) -> Reward:
    def show(counts: dict[bpe.Pair, int]) -> None:
        finding("Your code counted the pairs of this text. These are the most frequent.")
        _card(drawn(dict(sorted(counts.items(), key=lambda item: -item[1])[:12]), "count_pairs"))

    return Reward([Call("count_pairs", (words_of(text),))], show)


def _merged(text: str) -> Reward:
    [pair] = bpe.train(words_of(text), 1)

    def show(*words: bpe.Word) -> None:
        finding("Your code merged this text's commonest pair, ", drawn(pair, "pair"), ".")
        _words(words)

    return Reward([Call("merge", (bpe.spell(word), pair)) for word in text.split()], show)


def _played(function: str, text: str, ties: str) -> Reward:
    corpus, rule = samples.load("sennrich"), "greatest-spelled" if ties == "greatest" else ties
    training = Training("bpe", corpus, Convention(CONVENTIONS["sennrich"].pipeline, rule), PLAYED)

    def show(merges: Sequence[bpe.Pair]) -> None:
        run = cached.run_as(BPERun, training)
        assert [(each.left, each.right) for each in run.merges] == list(merges)
        finding(f"Your code learned these {len(merges)} merges from four words. Step through them.")
        player.play(MergeTimeline(run, training), text, text_param=params.LAB_TEXT)

    words = {bpe.spell(word): count for word, count in corpus.parts.items()}
    return Reward([Call(function, (words, PLAYED))], show)


def _encoded(text: str) -> Reward:
    def show(*words: bpe.Word) -> None:
        tokens = plural(sum(map(len, words)), "token")
        finding(f"Your code cut this text into {tokens}, with {MERGES} merges from a short story.")
        _words(words)

    return Reward([Call("encode", (bpe.spell(w), _learned()[0])) for w in text.split()], show)


def _ids(text: str) -> Reward:
    merges, vocabulary = _learned()
    there = Call("encode_text", (text, merges, vocabulary))

    def show(ids: Sequence[int], back: str) -> None:
        lost = " The story lacks some of your characters." * (bpe.UNKNOWN in back)
        finding("Your code made these ids, and decoded them as ", drawn(back, ""), ".", lost)
        _card(numbered(vocabulary[id], id) for id in ids)

    return Reward([there, Call("decode", (right_answer(there, "first"), vocabulary))], show)


def _bytes(text: str) -> Reward:
    def show(symbols: bpe.Word, back: str) -> None:
        made = plural(len(symbols), "byte")
        finding(f"Your code made {made}, and got back ", drawn(back, ""), ". Try an emoji.")
        _card(map(chip, symbols))

    return Reward([Call("spell_bytes", (text,)), Call("decode_bytes", (spell_bytes(text),))], show)


def _gpt2(text: str) -> Reward:
    try:
        name, model = "GPT-2", models.load(hub.GPT2)
    except InputError:
        training = Training("bpe", samples.load("speeches-100k"), CONVENTIONS["gpt2"], 2_000)
        name, model = "Our tokenizer", cached.sized(training, 2_256)
    encoder, content = model.replay_encoder, text.encode()
    assert isinstance(encoder, BPETokenizer)
    # A merge whose token is nowhere in the text can change nothing, and 50,000 would be slow.
    tokens = encoder.tokens
    spelled = {id: printable(t.content) for id, t in enumerate(tokens) if t.content in content}
    pairs = (pair for pair, rank in encoder.ranks.items() if encoder.made[rank] in spelled)
    merges = [(spelled[left], spelled[right]) for left, right in pairs]
    ids = {token: id for id, token in spelled.items()}

    def show(theirs: Sequence[int]) -> None:
        real = model.encode(text, specials=False)
        finding(f"{name} gives {'the same' if real == list(theirs) else 'other'} ids as your code.")
        rows = {"Your code": theirs, name: real}.items()
        chips = [[title, joined(numbered(spelled[id], id) for id in row)] for title, row in rows]
        draw(h("div.large", table([], chips, "plain.lists")))
        aside(
            "GPT-2 could not be fetched, so a tokenizer that was trained here stands in. "
            * (name != "GPT-2"),
            f"Of its {len(encoder.ranks):,} merges, your code was given the {len(merges):,} whose"
            " token occurs in this text.",
        )

    words = CONVENTIONS["gpt2"].pipeline.words(text)
    return Reward([Call("encode_gpt2", (list(words), merges, ids))], show)


def reward(step: str, text: str, ties: str) -> Reward:
    if step in ("train", "fast"):
        return _played("train" if step == "train" else "train_fast", text, ties)
    by_step = {"count_pairs": _counts, "merge": _merged, "encode": _encoded, "ids": _ids}
    return (by_step | {"bytes": _bytes, "gpt2": _gpt2})[step](text)
