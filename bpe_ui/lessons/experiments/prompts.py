"""A prompt can end inside a token, as one with a trailing space does."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import regex
import streamlit as st
from markupsafe import Markup

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural, table
from bpe_core.metrics.measures import unknowns
from bpe_core.metrics.round_trip import agreement
from bpe_ui.drawing.verdicts import percent
from bpe_ui.lessons.experiments.bench import Bench, assumed, real_model, start_of
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params, session
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import NothingYetError, aside, draw, finding, paragraph

QUESTION = "Why can a space at the end of a prompt spoil the answer?"
MEASURED = 1_000_000  # characters of the corpus
SHOWN = 30  # tokens that could continue
LONGEST = 200  # characters of each box
EXAMPLES = {
    "A trailing space": ("The capital of France is ", "Paris"),
    "No trailing space": ("The capital of France is", " Paris"),
    "Half a link": ("The link is http:", "//example.com"),
    "Half a word": ("We thank the govern", "ment"),
}


_KINDS = {"a letter": r"\p{L}", "a digit": r"\p{N}", "a space": " ", "a line break": r"\n"}


@dataclass(frozen=True)
class PromptEnd:
    """A prompt's tokens, beside those of the prompt and what should follow it."""

    alone: list[int]
    whole: list[int]

    @property
    def shared(self) -> int:
        return agreement(self.alone, self.whole)

    @property
    def is_prefix(self) -> bool:
        return self.shared == len(self.alone)


class Following(NamedTuple):
    """How a corpus goes on after a prompt's last token."""

    kind: str  # of what should follow, such as "a letter"
    as_tokens: int  # how often such text follows that token
    as_text: int  # how often such text follows the token's text, however the two are cut


def _bytes_of(tokenizer: Tokenizer, ids: Iterable[int]) -> list[bytes]:
    return [tokenizer.tokens[id].content for id in ids]


class EncodedText:
    """A text's tokens, ready to be searched at each key press."""

    def __init__(self, tokenizer: Tokenizer, text: str) -> None:
        ids = tokenizer.encode(text)
        contents = _bytes_of(tokenizer, ids)
        self.ids, self.counts = np.array(ids, np.int32), Counter(ids)
        self.data, self.ends = b"".join(contents), np.cumsum([*map(len, contents)])


def _kind_of(character: str) -> tuple[str, str]:
    """Its name in a sentence, and a regex for all characters like it."""
    for name, pattern in _KINDS.items():
        if regex.match(pattern, character):
            return name, pattern
    return f"“{character}”", regex.escape(character)


def following(tokenizer: Tokenizer, end: PromptEnd, corpus: EncodedText) -> Following | None:
    """None if the tokens do not spell the text as it is."""
    alone, whole = (b"".join(_bytes_of(tokenizer, ids)) for ids in (end.alone, end.whole))
    rest = whole[len(alone) :].decode(errors="ignore")
    keeps_spaces = b" " in b"".join(_bytes_of(tokenizer, tokenizer.encode("a a")))
    if not (keeps_spaces and rest and whole.startswith(alone)):
        return None
    # A word that starts with a space is described by its first letter too.
    start = rest[:2] if rest[0] == " " else rest[0]
    names, patterns = zip(*map(_kind_of, start), strict=True)
    pattern = regex.compile("".join(patterns))

    def count_such_text(texts: Iterable[bytes]) -> int:
        counts = Counter(texts).items()
        return sum(count for text, count in counts if pattern.match(text.decode(errors="replace")))

    # Five bytes hold a space and any character.
    last, data = end.alone[-1], corpus.data
    after_token = (data[at : at + 5] for at in corpus.ends[corpus.ids == last].tolist())
    content = re.escape(tokenizer.tokens[last].content)
    after_text = re.findall(b"(?s)(?=" + content + b"(.{1,5}))", data)
    return Following(" and ".join(names), count_such_text(after_token), count_such_text(after_text))


def healing_tokens(tokenizer: Tokenizer, last: int) -> list[int]:
    """The tokens that can stand in place of a prompt's last one: those that start with its text."""
    old = tokenizer.tokens[last]
    if old.kind not in ("text", "fallback"):
        return [last]
    return [
        id
        for id, token in enumerate(tokenizer.tokens)
        if token.content.startswith(old.content)
        and token.continues == old.continues
        and (token.kind == "text" or id == last)
    ]


def following_sentence(found: Following) -> str:
    """These words follow the prompt's last token."""
    if not found.as_text:
        return f"is never followed by {found.kind}, so this corpus cannot tell what is usual."
    return (
        f"is followed by {found.kind} {plural(found.as_text, 'time')}. It is a separate token in"
        f" {found.as_tokens:,} of those places ({percent(found.as_tokens / found.as_text)})."
    )


def healing_sentence(choices: int, is_healed: bool) -> str:
    said = f"There {'is' if choices == 1 else 'are'} {choices:,}."
    if is_healed:
        return f"{said} The one that we want is shown first."
    return f"{said} But the whole text has none of them there, so this needs more steps back."


def _use_example() -> None:
    prompt, rest = EXAMPLES[session.widget_value("prompt-examples")]
    session.put(params.PROMPT, prompt)
    session.put(params.NEXT, rest)


def _parting(end: PromptEnd, chips: Chips) -> Child:
    if end.is_prefix:
        return "The whole text starts with the prompt's tokens, so the model can simply go on."
    ours, theirs = (
        map(chips.chip, ids[end.shared : len(end.alone)]) for ids in (end.alone, end.whole)
    )
    return "The prompt ends with ", ours, ", but the whole text has ", theirs, " there."


def _remarks(tokenizer: Tokenizer, prompt: str, rest: str) -> Iterator[str]:
    if prompt[-1].isspace() and tokenizer.encode(prompt) == tokenizer.encode(prompt.rstrip()):
        yield " This tokenizer drops the trailing space, so it changes nothing."
    if prompt[-1].islower() and rest[0].isupper():
        yield " Neither box has a space between the two words, so they are joined."


def _rows(end: PromptEnd, chips: Chips) -> Markup:
    """Both rows start alike, so the place where they part is at the same point in each."""

    def row(ids: list[int]) -> Markup:
        drawn = [*map(chips.with_id, ids)]
        if not end.is_prefix and end.shared < len(ids):
            drawn[end.shared] = h("span.parting", h("b", "≠"), drawn[end.shared])
        return h("div.chips", drawn)

    rows = [["The prompt", row(end.alone)], ["Whole text", row(end.whole)]]
    return h("div.large", table([], rows, "plain"), data_picture="The prompt and the whole")


def show(bench: Bench) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="prompt"):
        prompt = controls.line("The prompt", params.PROMPT, live=True, max_chars=LONGEST)
        rest = controls.line(
            "What should follow", params.NEXT, live=True, max_chars=LONGEST, width=220
        )
        model = real_model()
        st.menu_button("Examples", EXAMPLES, key="prompt-examples", on_click=_use_example)
    text, part = start_of(bench.prose(), MEASURED)
    subject = bench.introduce(model)
    tokenizer, chips = subject.tokenizer, Chips.of(subject.tokenizer)
    end = PromptEnd(tokenizer.encode(prompt), tokenizer.encode(prompt + rest))
    if not (prompt and rest):
        raise NothingYetError("Type a prompt, and the word that should follow it.")
    if not end.alone or end.alone == end.whole or unknowns(tokenizer, end.whole):
        raise NothingYetError(
            "This tokenizer drops a part of this text, or has no tokens for it. Type other words,"
            " or choose a tokenizer that works on bytes, such as GPT-2."
        )

    key, encode = ("encoded", subject.key, text), partial(EncodedText, tokenizer, text.text)
    corpus = RESULTS.remember(key, encode, lambda made: 40 * len(made.ids))
    last = end.alone[-1]
    draw(_rows(end, chips))
    counted = following(tokenizer, end, corpus)
    finding(
        _parting(end, chips),
        _remarks(tokenizer, prompt, rest),
        [" In the corpus, the text ", chips.chip(last), " ", following_sentence(counted)]
        if counted
        else None,
        assumed(subject),
    )

    counts, wanted = corpus.counts, end.whole[len(end.alone) - 1 : len(end.alone)]
    choices = sorted(
        healing_tokens(tokenizer, last), key=lambda id: (id not in wanted, -counts[id])
    )
    is_healed = end.shared >= len(end.alone) - 1 and choices[:1] == wanted
    paragraph(
        [h("b", "Token healing"), " steps back over the last token, ", chips.chip(last)],
        ", and lets the model choose only among the tokens that start with its text. ",
        healing_sentence(len(choices), is_healed),
    )
    shown = (chips.chip(id, "new" * (is_healed and id in wanted)) for id in choices[:SHOWN])
    draw(h("div.chips", shown))
    aside(
        "A model expects the cuts that were usual in its training text, so a rare cut tends to get"
        f" a worse answer. The corpus is {part}{bench.corpus_title}. Its commonest tokens come"
        " early in the list.",
        " ≠ marks where the prompt's tokens stop being a prefix of the whole."
        * (not end.is_prefix),
        f" The download has all {len(choices):,}." * (len(choices) > SHOWN),
    )
    downloads.csv_button(
        "token-healing",
        lambda: {
            "Id": choices,
            "Token": [*map(chips.label, choices)],
            "Count": [counts[id] for id in choices],
        },
    )
