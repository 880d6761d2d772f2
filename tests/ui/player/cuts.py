"""What the file's encoder is held to, in Node and in a browser."""

import html
import random
import re

from bpe_core.algorithms.merging import MergeRun
from bpe_ui import frontend
from bpe_ui.player import encoder_data, walkthrough
from bpe_ui.player.timeline import own_text
from tests.conftest import TEXTS

# Where JavaScript and Python part: spaces, case, normal forms, and characters newer than either.
ODD = [
    *"\x1c\x1f\x85\xa0\u180e\u200b\u2028\u3000\ufeff\t\r\n\0\u200d\ufe0f\ue000\U0010ffff",
    *"ΣςİıſKẞǅ\ua7cb\u1c89\U00010d50\U00010400ﬁ²½Ⅷ٣\U00011f50\U0001e030\U0001ccd6\U00031350",
    *["e\u0301", "\u0301", "a\u0897\u0323", "\U000105d2\u0307", "\u1100\u1161", "한", "\U0001e4ec"],
    *["'S", "'ſ", "'LL", "'re", "’s", "  ", " \n ", "\r\n", "12345", "[UNK]", "<s>", "<s>>", "$&"],
    *["שלום", "مرحبا", "🦊", "猫", "##", "</w>", "▁", "_", "`", "\\", "aaaa", "abab", "x" * 101],
]
SPECIALS = "<s>", "<s>>", "<|endoftext|>", "$&", "🦊"
RUN = (
    frontend.bundle("player/replay/picture.js").replace("export ", "")
    + """
return jobs.map(({ sent, cases }) => {
  const encoder = new ReplayEncoder(sent);
  return cases.map(([text, step]) => encoder.picture(text, step));
});"""
)


def texts(corpus, seed, count=25):
    dice = random.Random(seed)

    def part():
        start = dice.randrange(len(corpus))
        anything = chr(dice.choice([dice.randrange(0xD800), dice.randrange(0xE000, 0x20000)]))
        return dice.choice([corpus[start : start + 12], " ", anything, *dice.sample(ODD, 2)])

    made = ["".join(part() for _ in range(dice.randrange(1, 14)))[:300] for _ in range(count)]
    return ["", " ", *TEXTS.values(), *made]


def job(run, texts):
    steps = sorted({0, min(1, run.last_step), run.last_step // 2, run.last_step})
    cases = [(text, step) for step in steps for text in texts]
    return {"sent": encoder_data.encoder_data(walkthrough.timeline_of(run, None)), "cases": cases}


def differences(run, cases, pictures):
    """The count and the chips must be the app's own HTML."""
    tokenizers = {step: run.tokenizer(step) for step in {step for _, step in cases}}
    found = []
    for (text, step), picture in zip(cases, pictures, strict=True):
        tokenizer = tokenizers[step]
        is_merge = step and isinstance(run, MergeRun)
        new = run.tokens[run.alphabet_size + step - 1] if is_merge else None
        ours, theirs = str(own_text(tokenizer, text, new)), re.split("<p class", picture)[0]
        has_unknown = tokenizer.alphabet.unknown in tokenizer.encode(text)
        if html.unescape(ours) != html.unescape(theirs) or has_unknown != (
            "unknown-note" in picture
        ):
            found.append((text, step, ours, picture))
    return found
